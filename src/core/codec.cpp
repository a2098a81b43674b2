#include "core/codec.hpp"

#include "core/report.hpp"

namespace tactus::detail {
namespace {

bool fits(const Type& type, const Use& use) noexcept {
    switch (use.as) {
        case Use::As::data: return use.type == nullptr || same_type(use.type, &type);
        case Use::As::process: return type.hooks != nullptr;
        case Use::As::task: return type.makes_task && type.takes == Takes::nothing;
        case Use::As::callback: break;
    }
    const bool takes_it = type.takes == use.takes && same_type(type.argument, use.type);
    return type.invoke != nullptr && !type.makes_task && (takes_it || type.takes == Takes::nothing) &&
           (use.result_size == 0 || use.result_size == type.result_size);
}

}  // namespace

std::pmr::string Codec::quoted(std::string_view name) const {
    constexpr std::size_t longest = 100;
    std::pmr::string text("\"", &core_.memory);
    for (const char c : name.substr(0, longest)) text += static_cast<unsigned char>(c) < ' ' ? '?' : c;
    text += name.size() > longest ? "...\"" : "\"";
    return text;
}

void Codec::corrupt(std::string_view why) {
    if (loading() && std::exchange(ok_, false)) refuse_save(why);
}

void Codec::unknown(std::string_view what, std::string_view name, Remedy remedy) {
    mismatch(join(core_.memory, {"the game has no ", what, " ", quoted(name)}), remedy);
}

void Codec::out_of_range(std::string_view name) {
    corrupt(join(core_.memory, {name.empty() ? "an element" : name, " is out of range"}));
}

std::int64_t Codec::whole(std::string_view name, std::int64_t value, std::int64_t low, std::int64_t high) {
    archive_.integer(name, value);
    if (!loading() || (value >= low && value <= high)) return value;
    out_of_range(name);
    return low;
}

// Ordinary numbers count up from 1 in a save, and urgent ones down from -1.
void Codec::seq(std::string_view name, std::uint64_t& value) {
    const auto saved = [](std::uint64_t seq) {
        return seq >= first_ordinary_seq ? static_cast<std::int64_t>(seq - first_ordinary_seq + 1)
                                         : -static_cast<std::int64_t>(seq);
    };
    const Timeline& timeline = core_.timeline();
    const std::int64_t number =
        whole(name, saved(value), saved(timeline.next_urgent_seq) + 1, saved(timeline.next_seq) - 1);
    value = number > 0 ? first_ordinary_seq + static_cast<std::uint64_t>(number - 1)
                       : static_cast<std::uint64_t>(-number);
}

void Codec::order(std::string_view name, std::uint64_t& value) {
    seq(name, value);
    if (loading()) link_in_order(value);
}

void Codec::interned(std::string_view name, TextId& value) {
    std::string_view view = core_.names.text(value);
    text(name, view);
    if (loading()) value = core_.names.intern(view);
}

void Codec::kept_text(std::string_view name, Ref& value) {
    std::string_view view = core_.text(value);
    text(name, view);
    if (loading()) value = core_.keep_text(view);
}

void Codec::node(std::string_view name, Index& value) {
    number(name, value.number, 0, core_.state.nodes.slots.size() - 1);
}

bool Codec::expect(Index node, KindId kind) {
    const bool sound = !core_.node(node).ended() && core_.node(node).kind == kind;
    return require(sound, "a node refers to one that is gone, or of another kind");
}

void Codec::clock(std::string_view name, ClockIndex& value) {
    if (checking()) return;
    std::uint32_t saved = loading() ? 0 : room_.clock_numbers[value];
    number(name, saved, 0, core_.timeline().clocks.size() - 1);
    if (loading()) value = ClockIndex(saved);
}

bool Codec::type(std::string_view name, TypeId& value, Remedy remedy) {
    Registry& names = core_.names;
    const TypeInfo info = names.type(loading() ? 0 : value);
    std::string_view type_name = names.text(info.name);
    bool is_signal = info.type == nullptr;
    record(name, [&] {
        if (!loading()) return text(is_signal ? "signal" : "type", type_name);
        is_signal = !archive_.text("type", type_name) && archive_.text("signal", type_name);
    });
    if (!loading()) {
        if (for_save() && info.name == 0)
            obstacle(join(core_.memory, {"message ", names.type_name(value), " needs register_type"}));
        return true;
    }
    if (!require(!type_name.empty(), "a type has no name")) return false;
    value = names.find_type(type_name);
    // A signal is made on first use, so the game may not have come to it yet.
    if (value == 0 && is_signal && names.type_count() < max_types / 2) value = names.add_signal(type_name);
    if (value == 0) unknown(is_signal ? "room for the signal" : "type", type_name, remedy);
    return value != 0;
}

bool Codec::contents(const Type& type, void* object, Remedy remedy) {
    if (purpose_ == Purpose::check_snapshot && !type.trivial && type.copy == nullptr)
        obstacle(join(core_.memory, {core_.names.type_name(type), " cannot be copied"}));
    if (checking() || type.visit == nullptr) return true;
    return changeable(&type, remedy, [&] { type.visit(object, visitor_); });
}

bool Codec::still_fits(const Type* type, Remedy remedy) {
    const std::string_view why = take_mismatch();
    if (why.empty()) return true;
    const std::string_view name = type != nullptr ? core_.names.type_name(*type) : "a property's type";
    mismatch(join(core_.memory, {name, " has changed: ", why}), remedy);
    return false;
}

bool Codec::check_fields() {
    if (!loading()) return true;
    if (const std::string_view why = take_mismatch(); !why.empty()) corrupt(why);
    return ok_;
}

bool Codec::object(std::string_view name, Ref& value, const Use& use, Remedy remedy) {
    if (!loading()) {
        record(name, [&] { write_object(value); });
        return true;
    }
    value = 0;
    bool loaded = true;
    record(name, [&] { loaded = load_object(value, use, remedy); });
    return loaded && require(value != 0 || use.optional, "an object is missing");
}

void Codec::write_object(Ref value) {
    if (value == 0 || (purpose_ == Purpose::check_snapshot && value >= permanent_bit)) return;
    const Registry& names = core_.names;
    if (const TextId function = names.function_name(value)) {
        std::string_view name = names.text(function);
        return text("function", name);
    }
    const Type& type = *core_.type_of(value);
    std::string_view name = names.text(names.type(names.find_type(type)).name);
    text("type", name);
    if (!for_save() || !name.empty()) {
        contents(type, core_.object(value));
    } else if (type.invoke != nullptr) {
        obstacle("its function has no name from Runtime::function or register_type");
    } else {
        obstacle(join(core_.memory, {names.type_name(type), " needs register_type"}));
    }
}

bool Codec::load_object(Ref& value, const Use& use, Remedy remedy) {
    const Registry& names = core_.names;
    std::string_view name;
    const bool is_object = archive_.text("type", name);
    if (!is_object && !archive_.text("function", name)) return true;
    const Ref function = is_object ? 0 : names.find_function(name);
    const Type* type = function != 0 ? core_.type_of(function) : nullptr;
    if (is_object) type = names.type(names.find_type(name)).type;
    if (type == nullptr) {
        unknown(is_object ? "type" : "function", name, remedy);
        return false;
    }
    const bool is_called = use.as == Use::As::callback || use.as == Use::As::task;
    if (!fits(*type, use) || (!is_object && !is_called)) {
        mismatch(join(core_.memory, {quoted(name), " no longer fits the way in which it is used"}), remedy);
        return false;
    }
    value = core_.keep({.type = is_object ? type : nullptr, .kept = function});
    if (!is_object || contents(*type, core_.object(value), remedy)) return true;
    core_.discard(std::exchange(value, {}));
    return false;
}

}  // namespace tactus::detail
