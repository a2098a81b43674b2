#include "action/program.hpp"

namespace tactus::detail {
namespace {

Input input(const Core& core, const Script& script, Operand operand) noexcept {
    if (operand < in_locals) return {operand != 0 ? script.at(operand) : nullptr};
    const std::span<const Slot> slots = script.slots();
    const auto slot = std::ranges::lower_bound(slots, operand, {}, &Slot::operand);
    const auto at = static_cast<std::size_t>(slot - slots.begin());
    return {nullptr, slot->name != 0 ? core.names.text(slot->name) : unnamed_parameters.substr(at, 1)};
}

// The steps and the constants, from which all else follows but the names.
std::string_view bytes_of(const Program& program) noexcept {
    return {reinterpret_cast<const char*>(program.steps()),
            (program.step_count * sizeof(Instruction)) + (program.slots - in_constants)};
}

}  // namespace

bool equal_but_for_objects(const Program& one, const Program& other) noexcept {
    const auto same_step = [](Instruction a, const Instruction& b) {
        a.object = b.object;
        return std::memcmp(&a, &b, sizeof a) == 0;
    };
    const std::size_t steps_size = one.step_count * sizeof(Instruction);
    return one.name == other.name && std::ranges::equal(one.all_steps(), other.all_steps(), same_step) &&
           bytes_of(one).substr(steps_size) == bytes_of(other).substr(steps_size) &&
           std::ranges::equal(Script(one, nullptr).slots(), Script(other, nullptr).slots(), {}, &Slot::name,
                              &Slot::name);
}

bool operator==(const Program& one, const Program& other) noexcept {
    return equal_but_for_objects(one, other) &&
           std::ranges::equal(one.all_steps(), other.all_steps(), {}, &Instruction::object,
                              &Instruction::object);
}

std::uint64_t hash_of(const Program& program) noexcept {
    std::uint64_t hash = hash_of(bytes_of(program)) + program.name.number;
    for (const Slot& slot : Script(program, nullptr).slots()) hash = mix(hash) + slot.name.number;
    return mix(hash);
}

TACTUS_RARE Spelling::Spelling(const Properties& properties, const Program& program,
                               std::uint32_t pc) noexcept {
    const Core& core = properties.core();
    const Script script(program, nullptr);
    const Instruction& own = script[pc];
    const auto given = [&](Operand operand) { return input(core, script, operand); };
    entity = given(own.entity);
    step = {.op = own.op, .mode = static_cast<std::uint8_t>(own.mode), .time = given(own.time)};
    if (own.op == Op::repeat || own.op == Op::retry || own.op == Op::need)
        step.count = script.get<std::int64_t>(own.value);
    if ((own.op == Op::best || own.op == Op::option) && own.value != 0)
        step.number = script.get<double>(own.value);
    if (own.op == Op::let) step.gives = own.format.scalar, step.count = own.format.count;
    if (own.op != Op::tween && own.details != 0) {
        const FormulaHead& head = script.formula(own);
        properties_ = &properties;
        program_ = &program;
        terms_ = head.terms().data();
        step.formula = &(formula = {core.names.text(head.text), head.size, this, term_at});
    }
    if (traits_of(own.op).named || own.op == Op::let) step.name = core.names.text(TextId(own.subject));
    if (traits_of(own.op).has_message) step.message.topic = message_topic(core, own);
    if (own.op == Op::send) {
        step.name = given(own.value).parameter;
        if (own.object != 0) step.message.object = core.object(own.object);
    } else {
        step.object.kept = own.object;
    }
    if (own.op != Op::tween) return;

    shape = {
        .motion = own.motion, .aim = own.aim, .blend = own.blend, .easing = Inner::of(script.easing(own))};
    aim_at(properties, own.property(), own.component);
    if (own.pointer != 0) shape.target.pointer = pointer_of(script.get<Key>(own.pointer));
    tween = {.shape = &shape, .to = given(own.value), .from = given(own.from), .goal = step.object};
    (own.at_speed ? tween.speed : tween.time) = step.time;
    if (own.details == 0) return;
    const Details& details = script.details(own);
    shape.closed = details.closed;
    shape.constant_speed = details.constant_speed;
    shape.centripetal = details.centripetal;
    shape.inherits_velocity = details.inherits_velocity;
    shape.count = details.count;
    shape.damping = details.damping;
    shape.seed = details.seed;
    tween.height = given(details.height);
    tween.velocity = given(details.velocity);
    tween.leader = given(details.leader);
    tween.points = given(details.given_points).data;
    tween.point_count = details.point_count;
}

TermSpec Spelling::term_at(const void* self, std::size_t position) noexcept {
    const auto& spelling = *static_cast<const Spelling*>(self);
    const Core& core = spelling.properties_->core();
    const Script script(*spelling.program_, nullptr);
    const Term& term = spelling.terms_[position];
    TermSpec spec{term.op, term.count};
    if (term.op == TermOp::constant) {
        spec.constant = script.get<Quantity>(term.operand);
    } else if (term.op == TermOp::parameter) {
        spec.name = input(core, script, term.operand).parameter;
    } else if (term.op == TermOp::value || term.op == TermOp::value_of) {
        spec.name = spelling.properties_->name(PropertyId(term.subject));
    } else {
        spec.name = core.names.text(TextId(term.subject));
    }
    return spec;
}

void Spelling::aim_at(const Properties& properties, PropertyId property, std::uint8_t component) noexcept {
    const Format format = properties.format(property, component);
    component_type_ = {.scalar = format.scalar, .count = 1, .size = format.size};
    shape.target = {property, component,
                    component == whole_value ? properties[property].access.type : &component_type_};
}

bool Spelling::emit(Emitter& out) const noexcept {
    const Input outer = out.entity;
    if (entity.given()) out.entity = entity;
    bool opened = false;
    if (step.op == Op::tween) {
        out.tween(tween);
    } else if (!has_children(step.op)) {
        out.leaf(step);
    } else {
        opened = out.open(step);
    }
    out.entity = outer;
    return opened;
}

void restate(const Properties& properties, const Program& program, Emitter& out, std::uint32_t pc) {
    if (!Spelling(properties, program, pc).emit(out)) return;
    for (std::uint32_t child = pc + 1; child < program.steps()[pc].end; child = program.steps()[child].end)
        restate(properties, program, out, child);
    out.close();
}

void release_program(Core& core, Ref ref) noexcept {
    if (ref == 0 || ref >= permanent_bit) return;
    auto& program = core.object<Program>(ref);
    if (--program.users != 0) return;
    if (program.has(Program::has_objects))
        for (const Instruction& step : program.all_steps()) core.discard(step.object);
    core.discard(ref);
}

}  // namespace tactus::detail
