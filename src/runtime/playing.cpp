// The calls for properties and actions.

#include "core/control.hpp"
#include "runtime/engine.hpp"

namespace tactus {

using namespace detail;

namespace {

Actions& actions_of(const Starter& caller) noexcept {
    return Internals::engine(caller).actions();
}

// Zero for what is not a play, or has ended.
Index play_of(const Starter& caller, Handle work) noexcept {
    return Internals::core(caller).find(work, KindId::play);
}

}  // namespace

std::uint32_t Runtime::add_property(std::string_view name, const Access& access, const Source& accessor,
                                    Blend blend, Where where) {
    return actions_of(*this).playback.properties.add(name, access, accessor, blend, where);
}

std::uint32_t Controller::property_id(std::string_view name, const ValueType& type) const noexcept {
    Properties& properties = actions_of(*this).playback.properties;
    return properties.resolve({.property = properties.find(name), .type = &type});
}

std::optional<PropertyInfo> Runtime::property_info(std::string_view name) const noexcept {
    const Properties& properties = actions_of(*this).playback.properties;
    const ValueType* type = properties[properties.find(name)].access.type;
    if (type == nullptr) return {};
    return PropertyInfo{type->scalar, type->count};
}

void Runtime::list_properties(Each<std::string_view> function) const {
    const Properties& properties = actions_of(*this).playback.properties;
    for (PropertyId id{1U}; id < properties.size(); ++id) {
        if (properties[id].name != 0) function(properties.name(id));
    }
}

Action Runtime::add_action(std::string_view name, StepRef step, Where where) {
    if (!check_name(Internals::core(*this), name, where)) return {};
    return Inner::make<Action>(actions_of(*this).define(name, step, where));
}

Action Controller::find_action(std::string_view name) const noexcept {
    return Inner::make<Action>(actions_of(*this).find(name));
}

Started Starter::start_play(StepRef step, Entity entity, const PlayOptions& options, Where where) {
    return Internals::start(*this, entity, options, where, [&](Engine& engine, const Launch& launch) {
        return engine.actions().play(launch, step, options);
    });
}

bool Starter::may_rest(Handle play, Where where) const {
    Core& core = Internals::core(*this);
    const Index node = core.find(play);
    if (node == 0 ||
        (core.node(node).kind == KindId::play && actions_of(*this).playback.strand(node).has(Strand::kept)))
        return true;
    return refuse(core, ErrorCode::wrong_kind, where,
                  {"on_rest is for plays with the option keep, and not for ", describe(core, node)});
}

bool Controller::finish(Handle play, Where where) {
    const Index node = actions_of(*this).find_play(play, "finish", where);
    return node != 0 && actions_of(*this).finish(node);
}

std::size_t Controller::finish_all(const Select& select) {
    Core& core = Internals::core(*this);
    Scratch<Index> found(core.scratch);
    detail::select(core, select, found);
    std::size_t count = 0;
    for (std::size_t i = 0; i < found.size(); ++i) {
        if (core.node(found[i]).kind == KindId::play && actions_of(*this).finish(found[i])) ++count;
    }
    return count;
}

bool Controller::seek(Handle play, Duration position, Where where) {
    Actions& actions = actions_of(*this);
    if (!check_time(Internals::core(*this), position, "the position", where)) return false;
    const Index node = actions.find_timeline(play, "seek", where);
    return node != 0 && actions.seek(node, position.flicks(), where);
}

bool Controller::set_direction(Handle play, Direction direction, Where where) {
    Actions& actions = actions_of(*this);
    const Index node = actions.find_timeline(play, "reversing", where);
    return node != 0 && actions.turn(node, direction, where);
}

bool Controller::reverse(Handle play, Where where) {
    const bool forward = direction(play) == Direction::forward;
    return set_direction(play, forward ? Direction::backward : Direction::forward, where);
}

Direction Controller::direction(Handle play) const noexcept {
    const Index node = play_of(*this, play);
    return node != 0 ? actions_of(*this).direction(node) : Direction::forward;
}

Duration Controller::position(Handle play) const noexcept {
    const Index node = play_of(*this, play);
    return Duration::from_flicks(node != 0 ? actions_of(*this).position(node) : 0);
}

std::optional<Duration> Controller::length(Handle play) const {
    const Index node = play_of(*this, play);
    const std::optional<Flicks> flicks = node != 0 ? actions_of(*this).length(node) : std::nullopt;
    if (!flicks) return {};
    return Duration::from_flicks(*flicks);
}

std::optional<float> Controller::progress(Handle play) const {
    if (status(play) == Status::succeeded) return 1.0F;
    const std::optional<Duration> whole = length(play);
    if (!whole || *whole == forever) return {};
    if (*whole == Duration()) return at_rest(play) ? 1.0F : 0.0F;
    return static_cast<float>(
        std::min(static_cast<double>(position(play).flicks()) / static_cast<double>(whole->flicks()), 1.0));
}

bool Controller::at_rest(Handle play) const noexcept {
    const Index node = play_of(*this, play);
    return node != 0 && actions_of(*this).playback.strand(node).doing == Doing::resting;
}

std::array<float, 4> Controller::heading(Handle play) const {
    std::array<float, 4> way{};
    if (const Index node = play_of(*this, play))
        encode(Format(value_type<decltype(way)>), actions_of(*this).heading(node), &way);
    return way;
}

bool Controller::aim(Handle play, const Target& target, const void* goal, Keep keep, Where where) {
    const Index node = actions_of(*this).find_play(play, "retarget", where);
    return node != 0 && actions_of(*this).retarget(node, target, goal, keep, where);
}

void Controller::read(Entity entity, const Target& target, void* value, Where where) const {
    actions_of(*this).read(entity, target, value, where);
}

bool Controller::write(Entity entity, const Target& target, const void* value, Where where) {
    return actions_of(*this).write(entity, target, value, where);
}

}  // namespace tactus
