#include "runtime/engine.hpp"

#include <tactus/detail/scripting.hpp>

namespace tactus::detail {
namespace {

using NameKind = GameName::Kind;

bool can_be_called(const Type& type) noexcept {
    return type.invoke != nullptr && !type.makes_task &&
           (type.takes == Takes::nothing ||
            (type.takes == Takes::object && type.argument->construct != nullptr));
}

bool can_be_run(const Type* type) noexcept {
    return type != nullptr && type->hooks != nullptr && type->construct != nullptr && type->copy != nullptr;
}

// One run of such an action. Its locals last as long as this does.
class Spot : Fixed {
public:
    Spot(Context& context, const Program& program, const SpotOptions& options)
        : context_(context),
          options_(options),
          locals_(program.locals_size != 0 ? core_.state.objects.allocate(program.locals_size) : 0),
          script_(program,
                  locals_ != 0 ? std::memset(core_.object(locals_), 0, program.locals_size) : nullptr) {}
    ~Spot() { core_.discard(locals_); }

    bool run() {
        std::uint32_t pc = 0;
        for (; script_[pc].op == Op::let; ++pc) {
            if (!compute(pc)) return false;
        }
        const Instruction& step = script_[pc];
        Scratch<NamedQuantity> fields(playback_.stored);
        Quantity result;
        if (step.op != Op::tween && step.details != 0 && !evaluate(step, result)) return false;
        if (step.op == Op::check) return is_true(result);
        const std::span<const NamedQuantity> data(fields.begin(), fields.size());
        if (step.op == Op::send) return send(step, data);

        const Index entity = core_.find(subject(step));
        const bool is_about_effect = traits_of(step.op).of_trees;
        if (entity == 0 && (step.entity != 0 || step.op == Op::tween || is_about_effect)) return false;
        if (is_about_effect)
            return engine_.trees().change_effect(step, entity, context_.entity(), data, Where::here());
        if (step.op == Op::tween) {
            const Field field = playback_.field(script_, step, entity);
            return engine_.actions().write(field, entity, script_.at(step.value), Where::here());
        }
        if (step.op == Op::call) return call_with_data(core_, step.object, context_of(step), 0, data);
        TACTUS_ASSERT(step.op == Op::mark);
        announce_mark(core_, context_of(step), core_.names.text(TextId(step.subject)), {0, &data});
        return true;
    }

private:
    [[nodiscard]] Entity subject(const Instruction& step) const noexcept {
        return step.entity != 0 ? script_.get<Entity>(step.entity) : self_;
    }
    [[nodiscard]] Context context_of(const Instruction& step) const noexcept {
        Origin origin = Internals::origin(context_);
        if (step.entity != 0 || options_.entity) origin.subject = subject(step);
        return Context(origin);
    }
    bool fault(Pieces text) {
        // An exit list runs also when its entity is destroyed, and is not at fault for reading that.
        if (self_ && core_.find(self_) == 0) return false;
        return complain(core_, Internals::self(context_), ErrorCode::bad_value, text), false;
    }

    bool evaluate(const Instruction& step, Quantity& result) {
        FormulaScope scope{script_, context_of(step), subject(step), self_,
                           options_.has_message ? engine_.messages.current : nullptr};
        const std::pmr::string wrong = engine_.trees().formulas.evaluate(scope, step.details, result);
        return wrong.empty() || fault({wrong});
    }

    bool compute(std::uint32_t pc) {
        Quantity result;
        if (!evaluate(script_[pc], result)) return false;
        const std::pmr::string wrong = fill_slots(playback_.properties, script_, pc, result);
        return wrong.empty() || fault({wrong});
    }

    bool send(const Instruction& step, std::span<const NamedQuantity> data) {
        const bool is_published = step.has(StepFlag::published);
        const Address address{.to = is_published ? Entity() : subject(step), .published = is_published};
        const SendOptions options{.after = step.time != 0 ? script_.get<Duration>(step.time) : Duration(),
                                  .clock = options_.clock};
        const Entity from = context_.entity();
        const Where where = Where::here();
        return static_cast<bool>(
            data.empty()
                ? engine_.messages.store.send(address, {message_topic(core_, step)}, from, options, where)
                : engine_.trees().send_fields(address, step.message_type(), data, from, options, where));
    }

    Context& context_;
    const SpotOptions& options_;
    Engine& engine_ = Internals::engine(context_);
    Core& core_ = engine_.core;
    Playback& playback_ = engine_.actions().playback;
    Entity self_ = options_.entity ? options_.entity : context_.entity();
    Ref locals_;
    Script script_;
};

}  // namespace

void list_names(const Runtime& runtime, Each<GameName> function) {
    Engine& engine = Internals::engine(runtime);
    const Registry& names = engine.core.names;
    const Properties& properties = engine.actions().playback.properties;
    for (PropertyId id{1U}; id < properties.size(); ++id) {
        if (properties[id].name == 0) continue;
        const ValueType& type = *properties[id].access.type;
        function({properties[id].is_variable ? NameKind::variable : NameKind::property, properties.name(id),
                  type.scalar != Scalar::custom ? type.count : 0, same_type(&type, &value_type<Entity>)});
    }
    for (TypeId id{1U}; id < names.type_count(); ++id) {
        const TypeInfo& info = names.type(id);
        const NameKind kind = can_be_run(info.type)  ? NameKind::process
                              : info.type != nullptr ? NameKind::type
                                                     : NameKind::signal;
        if (info.name != 0) function({kind, names.text(info.name)});
    }
    for (const TextId name : names.function_list()) {
        if (can_be_called(*engine.core.type_of(names.find_function(names.text(name)))))
            function({NameKind::function, names.text(name)});
    }
    for (const EffectDefinition* effect : engine.effects().definitions())
        function({NameKind::effect, names.text(effect->name)});
    for (const QueryInfo& query : names.queries())
        function({.kind = NameKind::query, .name = names.text(query.name), .shape = query.shape});
}

void list_fields(Runtime& runtime, const GameName& holder, Each<NamedValue> function) {
    Core& core = Internals::core(runtime);
    const TypeInfo info = holder.kind == NameKind::function
                              ? TypeInfo{core.type_of(core.names.find_function(holder.name))->argument}
                              : core.names.type(core.names.find_type(holder.name));
    auto visit = [&](const NamedQuantity& field) { function({core.names.text(field.name), field.value}); };
    if (info.type != nullptr) list_fields(core, *info.type, Each<NamedQuantity>(visit));
    if (info.defaults == 0) return;
    for (const FieldBlock::Item& item : core.object<FieldBlock>(info.defaults).items())
        visit({item.name, Quantity::of(item.value)});
}

void declare_fields(Runtime& runtime, Signal signal, std::span<const NamedValue> defaults) {
    Registry& names = Internals::core(runtime).names;
    const TypeId id = names.type_id(signal);
    TACTUS_ASSERT(id != 0 && names.type(id).type == nullptr);
    if (const Ref old = names.type(id).defaults) names.library.free(in_store(old));
    const Ref block = make_field_block(names.library, defaults.size());
    std::ranges::transform(defaults, static_cast<FieldBlock*>(names.library.get(block))->items().begin(),
                           [&](const NamedValue& field) {
                               return FieldBlock::Item{names.intern(field.name), field.value.numbers[0]};
                           });
    names.set_defaults(id, as_permanent(block));
}

void stand_in_for_query(Runtime& runtime, std::string_view name, const Quantity& answer) {
    Core& core = Internals::core(runtime);
    auto query = [answer](Context& /*context*/, const QueryCall& call) { *call.result = answer; };
    core.names.add_query({core.names.intern(name), core.keep_for_good(moved(query))});
}

StepSpec call_by_name(const Runtime& runtime, std::string_view name) {
    const Core& core = Internals::core(runtime);
    if (const Ref function = core.names.find_function(name);
        function != 0 && can_be_called(*core.type_of(function))) {
        // Data makes the argument, so a function that takes one gets some, though it is empty.
        static constexpr FormulaSpec no_data;
        const bool takes_data = core.type_of(function)->argument != nullptr;
        return {.op = Op::call, .object = {.kept = function}, .formula = takes_data ? &no_data : nullptr};
    }
    const Type* const type = core.names.type(core.names.find_type(name)).type;
    return {.op = Op::process, .object = {.type = can_be_run(type) ? type : nullptr}};
}

Action define_unnamed(Runtime& runtime, StepRef step) {
    return Inner::make<Action>(Internals::engine(runtime).actions().define({}, step, Where::here()).number);
}

bool run_on_the_spot(Context& context, Action action, const SpotOptions& options) {
    Core& core = Internals::core(context);
    const Calling calling(core);
    return action && Spot(context, core.object<Program>(Ref(Inner::of(action))), options).run();
}

}  // namespace tactus::detail
