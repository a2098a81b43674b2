#include "runtime/recorded_intake.hpp"

namespace tactus::detail {
namespace {

// These names are in files.
// clang-format off
constexpr std::array<std::string_view, 20> verb_names{
    "send", "publish", "reply", "call", "pause_work", "pause_clock", "pause_entity", "pause_owned", "resume_work",
    "resume_clock", "resume_entity", "resume_owned", "cancel_work", "cancel_owned", "cancel_message",
    "finish_work", "finish_owned", "skip", "set_scale", "advance"};
// clang-format on
static_assert(verb_names.size() == static_cast<std::size_t>(Intake::Verb::advance) + 1);

// What a post carries.
struct PostContents {
    const char* sort = "";
    TextId name = 0;
    const Type* type = nullptr;
    void* object = nullptr;
};

PostContents contents_of(const Registry& names, const Intake& intake) noexcept {
    const bool is_call = intake.verb == Intake::Verb::call;
    if (is_call && intake.callback.kept != 0)
        return {"function", names.function_name(Ref(intake.callback.kept))};
    const Type* const type = is_call ? intake.callback.type : intake.letter.topic.type;
    if (type != nullptr)
        return {"type", names.type(names.find_type(*type)).name, type,
                is_call ? intake.callback.object : intake.letter.object};
    const std::uint32_t signal = is_call ? 0 : intake.letter.topic.signal;
    return {"signal", signal < names.type_count() ? names.type(TypeId(signal)).name : 0};
}

// A field that has its usual value is left out.
void visit_arguments(Intake& intake, Visitor& visitor) {
    const auto field = [&]<class T>(std::string_view name, T& value) {
        if (visitor.loading() || value != T{}) visitor(name, value);
    };
    SendOptions& options = intake.options;
    field("id", intake.id);
    field("from", options.from);
    field("after", options.after);
    field("clock", options.clock);
    field("merge", options.merge);
    field("merge_key", options.merge_key);
    field("skip_sender", options.skip_sender);
    field("scale", intake.scale);
    field("time", intake.time);
    if (options.merge > Merge::restart) visitor.reject("merge");
}

void visit_value(const Type& type, void* object, Visitor& visitor, Archive& archive) {
    if (type.visit == nullptr || !archive.open_record("value")) return;
    type.visit(object, visitor);
    archive.close();
}

}  // namespace

std::pmr::string obstacle_to_recording(Core& core, const Intake& intake) {
    const PostContents contents = contents_of(core.names, intake);
    if (!intake.is_post() || contents.name != 0) return std::pmr::string(&core.memory);
    if (intake.verb == Intake::Verb::call)
        return join(core.memory,
                    {"a call from the inbox has no name from Runtime::function or register_type"});
    if (contents.type == nullptr) return join(core.memory, {"a signal from the inbox is null"});
    return join(core.memory,
                {"message ", core.names.type_name(*contents.type), " from the inbox needs register_type"});
}

void write_intake(Core& core, const Intake& intake, Visitor& visitor, Archive& archive) {
    std::string_view verb = verb_names[static_cast<std::size_t>(intake.verb)];
    archive.text("verb", verb);
    Intake arguments = intake;
    visit_arguments(arguments, visitor);
    if (!intake.is_post()) return;
    const PostContents contents = contents_of(core.names, intake);
    std::string_view name = core.names.text(contents.name);
    archive.text(contents.sort, name);
    if (contents.type != nullptr) visit_value(*contents.type, contents.object, visitor, archive);
}

RecordedIntake::~RecordedIntake() {
    if (object_ != 0) objects_.free(object_);
}

Result RecordedIntake::read(WireReader& reader) {
    const Calling calling(core_);
    Visitor visitor(reader);
    std::string_view verb;
    reader.text("verb", verb);
    const auto known = static_cast<std::size_t>(std::ranges::find(verb_names, verb) - verb_names.begin());
    if (known == verb_names.size())
        return {ErrorCode::bad_recording,
                join(core_.memory, {"there is no call ", quoted(core_.memory, verb)})};
    intake.verb = static_cast<Intake::Verb>(known);
    visit_arguments(intake, visitor);
    if (reader.fault() != WireFault::none)
        return {ErrorCode::bad_recording, join(core_.memory, {reader.message()})};
    if (Result result = intake.is_post() ? read_contents(visitor, reader) : Result(); !result) return result;
    if (reader.fault() != WireFault::none)
        return {ErrorCode::save_mismatch, join(core_.memory, {reader.message()})};
    return {};
}

Result RecordedIntake::read_contents(Visitor& visitor, Archive& archive) {
    Registry& names = core_.names;
    std::string_view name;
    const auto lacks = [&](const char* what) {
        return Result{ErrorCode::save_mismatch, join(core_.memory, {"the game has no such ", what, " as ",
                                                                    quoted(core_.memory, name)})};
    };
    const bool is_call = intake.verb == Intake::Verb::call;
    if (is_call && archive.text("function", name)) {
        const Ref function = names.find_function(names.present_name(NameKind::function, name));
        intake.callback.kept = function.number;
        return function != 0 && Use::callback().fits(*core_.type_of(function)) ? Result() : lacks("function");
    }
    if (!is_call && archive.text("signal", name)) {
        const TypeId signal = names.find_or_add_signal(names.present_name(NameKind::signal, name));
        intake.letter.topic.signal = signal.number;
        return signal != 0 ? Result() : lacks("signal");
    }
    archive.text("type", name);
    const Type* const type = names.type(names.find_type(name)).type;
    if (type == nullptr || type->construct == nullptr || (is_call && !Use::callback().fits(*type)))
        return lacks("type");
    object_ = objects_.make({.type = type});
    void* const object = objects_.get(object_);
    visit_value(*type, object, visitor, archive);
    intake.letter = {.topic = type, .object = object, .movable = true};
    intake.callback = {.type = type, .object = object, .movable = true};
    return {};
}

}  // namespace tactus::detail
