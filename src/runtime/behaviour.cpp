// The calls for variables, queries and marks with data.

#include "action/variables.hpp"
#include "runtime/engine.hpp"

namespace tactus {

using namespace detail;

void detail::use_trees(Core& core) {
    core.engine->trees();
}

std::uint32_t Runtime::add_variable(std::string_view name, const ValueType& type, const void* initial,
                                    Blend blend, Where where) {
    return detail::add_variable(Internals::engine(*this).actions().playback.properties, name, type, initial,
                                blend, where);
}

bool Runtime::add_query(std::string_view name, const Source& function, const QueryShape& shape, Where where) {
    Core& core = Internals::core(*this);
    if (!check_name(core, name, where)) return false;
    core.names.add_query({core.names.intern(name), core.keep_for_good(function), shape});
    return true;
}

void Runtime::set_mark_handler(std::string_view name, const Source& handler, Where where) {
    Core& core = Internals::core(*this);
    if (!check_name(core, name, where) || !check_given(core, handler, where)) return;
    const Ref kept = core.keep_for_good(handler);
    if (const Takes takes = core.type_of(kept)->takes; takes != Takes::nothing && takes != Takes::object)
        return void(refuse(core, ErrorCode::wrong_type, where, {"a mark's data is a struct"}));
    if (core.mark_handlers.find(core.names.intern(name)) == 0)
        core.handled_marks.push_back(core.names.intern(name));
    core.mark_handlers.set(core.names.intern(name), kept);
    core.call_mark_handler = [](Core& own, Ref callback, Context&& context, const MarkData& data) {
        call_with_data(own, callback, std::move(context), data.object,
                       data.fields != nullptr ? *data.fields : std::span<const NamedQuantity>());
    };
}

void Controller::wake_watchers(Entity entity, const Target& target, Where where) {
    Internals::engine(*this).actions().note_change(entity, target, where);
}

std::optional<double> Context::field(std::string_view name) const {
    const Engine& engine = Internals::engine(*this);
    const Delivery* const delivery = engine.messages.current;
    const Quantity value = delivery != nullptr ? field_of(engine.core, *delivery, name) : Quantity();
    return value.size == 1 ? std::optional(value.numbers[0]) : std::nullopt;
}

}  // namespace tactus
