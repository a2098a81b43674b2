#include "core/codec.hpp"

namespace tactus::detail {

bool Use::fits(const Type& given) const noexcept {
    switch (as) {
        case As::data: return type == nullptr || same_type(type, &given);
        case As::process: return given.hooks != nullptr;
        case As::task: return given.makes_task && given.takes == Takes::nothing;
        case As::function:
            return given.invoke != nullptr && !given.makes_task &&
                   (given.takes == Takes::nothing || given.takes == Takes::object);
        case As::callback: break;
    }
    const bool takes_it = given.takes == takes && same_type(given.argument, type);
    return given.invoke != nullptr && !given.makes_task && (takes_it || given.takes == Takes::nothing) &&
           (result_size == 0 || result_size == given.result_size);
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

void Codec::order(std::string_view name, std::uint64_t& value) {
    seq(name, value);
    if (loading()) link_in_order(value);
}

void Codec::interned(std::string_view name, TextId& value, std::optional<NameKind> kind) {
    if (!has(name, value != 0)) return;
    std::string_view view = core_.names.text(value);
    name_of(kind, name, view);
    if (loading()) value = core_.names.intern(view);
}

void Codec::kept_text(std::string_view name, Ref& value, std::optional<NameKind> kind) {
    if (!has(name, value != 0)) return;
    std::string_view view = core_.text(value);
    name_of(kind, name, view);
    if (loading()) value = core_.keep_text(view);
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
        if (!loading()) return known_text(is_signal ? "signal" : "type", info.name);
        is_signal = comes_next("signal");
        text(is_signal ? "signal" : "type", type_name);
    });
    if (!loading()) {
        if (for_save() && info.name == 0)
            obstacle(join(core_.memory, {"message ", names.type_name(value), " needs register_type"}));
        return true;
    }
    if (!require(!type_name.empty(), "a type has no name")) return false;
    value = is_signal ? names.find_or_add_signal(names.present_name(NameKind::signal, type_name))
                      : names.find_type(type_name);
    if (value == 0) unknown(is_signal ? "room for the signal" : "type", type_name, remedy);
    return value != 0;
}

bool Codec::contents(const Type& type, void* object, Remedy remedy) {
    if (purpose_ == Purpose::check_snapshot && !type.trivial && type.copy == nullptr)
        obstacle(join(core_.memory, {core_.names.type_name(type), " cannot be copied"}));
    if (checking() || type.visit == nullptr) return true;
    return changeable(&type, remedy, [&] { type.visit(object, visitor_); });
}

bool Codec::begin_changeable(const Type* type) {
    if (!check_fields()) return false;
    take_notes(type != nullptr ? core_.names.type_name(*type) : "an animated value");
    return true;
}

bool Codec::still_fits(const Type* type, Remedy remedy) {
    take_notes({});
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

TACTUS_INLINE void Codec::write_object(Ref value) {
    if (value == 0 || (purpose_ == Purpose::check_snapshot && value >= permanent_bit)) return;
    const Registry& names = core_.names;
    if (const TextId function = value >= permanent_bit ? names.function_name(value) : 0)
        return known_text("function", function);
    const Type& type = *core_.type_of(value);
    const TextId name = names.type(names.find_type(type)).name;
    known_text("type", name);
    if (!for_save() || name != 0) {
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
    const bool is_object = comes_next("type");
    if (!archive_.text(is_object ? "type" : "function", name)) return true;
    const Ref function = is_object ? 0 : names.find_function(names.present_name(NameKind::function, name));
    const Type* type = function != 0 ? core_.type_of(function) : nullptr;
    if (is_object) type = names.type(names.find_type(name)).type;
    if (type == nullptr) {
        unknown(is_object ? "type" : "function", name, remedy);
        return false;
    }
    const bool is_called = use.as != Use::As::data && use.as != Use::As::process;
    if (!use.fits(*type) || (!is_object && !is_called)) {
        mismatch(join(core_.memory, {quoted(name), " no longer fits the way in which it is used"}), remedy);
        return false;
    }
    value = core_.keep({.type = is_object ? type : nullptr, .kept = function});
    if (!is_object || contents(*type, core_.object(value), remedy)) return true;
    core_.discard(std::exchange(value, {}));
    return false;
}

}  // namespace tactus::detail
