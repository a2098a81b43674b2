#include "action/compiler.hpp"

#include <cmath>

namespace tactus::detail {
namespace {

constexpr std::uint32_t padded(std::size_t size) noexcept {
    return static_cast<std::uint32_t>((size + 7) / 8 * 8);
}

bool is_simple(const Properties& properties, const Instruction& step) noexcept {
    if (step.op != Op::tween || (step.details | step.from | step.entity | step.pointer) != 0 ||
        step.at_speed || step.blend != Blend::linear || step.component != whole_value) {
        return false;
    }
    const PropertyRecord& property = properties[step.subject];
    return property.access != nullptr && property.access->find != nullptr &&
           property.type->scalar == Scalar::f32;
}

}  // namespace

std::uint32_t size_of(const Properties& properties, const Slot& slot) noexcept {
    return slot.use == Slot::Use::value ? properties.format(slot.subject, slot.component).size : 8;
}

Fault convert_argument(const Properties& properties, const Slot& slot, const Binding& binding,
                       void* out) noexcept {
    const Fault mismatch{ErrorCode::wrong_type, "the value's type does not fit its use", binding.name};
    if (slot.use == Slot::Use::time || slot.use == Slot::Use::entity) {
        if (!(slot.use == Slot::Use::time ? binding.is_time : binding.is_entity)) return mismatch;
        std::memcpy(out, binding.data, 8);
        if (slot.use == Slot::Use::entity) return {};
        const auto time = load_value<Duration>(out);
        if (!time.valid()) return {ErrorCode::bad_time, "a time is NaN or too long", binding.name};
        return time.flicks() < 0 ? Fault{ErrorCode::bad_time, "a time is negative", binding.name} : Fault{};
    }
    const bool is_speed = slot.use == Slot::Use::speed;
    const Format format =
        is_speed ? Format(value_type<double>) : properties.format(slot.subject, slot.component);
    if (binding.value == nullptr || !format.takes(Format(*binding.value))) return mismatch;
    const bool finite = is_finite(Format(*binding.value), binding.data);
    convert(Format(*binding.value), binding.data, format, out);
    if (is_speed && !(finite && load_value<double>(out) > 0)) {
        return {ErrorCode::bad_speed, "a speed must be positive and finite", binding.name};
    }
    return finite ? Fault{} : Fault{ErrorCode::bad_value, "a value is NaN or infinite", binding.name};
}

Compiler::Compiler(Core& core, Properties& properties, CompilerScratch& scratch, Goal goal) noexcept
    : core_(core),
      properties_(properties),
      scratch_(scratch),
      steps_(scratch.steps),
      constants_(scratch.constants),
      slots_(scratch.slots),
      defined_(scratch.defined),
      goal_(goal) {}

Compiler::~Compiler() {
    if (frame_ != 0) release_frame(core_, core_.object<Program>(shared_), frame_);
    if (taken_) return;
    for (std::size_t i = 0; i < steps_.size(); ++i) core_.discard(steps_[i].object);
}

bool Compiler::has_room() noexcept {
    if (steps_.size() == max_steps) reject(ErrorCode::limit_reached, "an action has at most 1,000,000 steps");
    return !fault_;
}

Operand Compiler::reserve(std::size_t size) noexcept {
    const std::size_t offset = constants_.size() * 8;
    if (size > max_constant_bytes - offset) {
        reject(ErrorCode::limit_reached, "an action's values take at most 256 MiB");
        return 0;
    }
    for (std::size_t done = 0; done < size; done += 8) constants_.push_back(0);
    return in_constants + static_cast<Operand>(offset);
}

Operand Compiler::add_constant(const void* data, std::size_t size) noexcept {
    const Operand operand = size != 0 ? reserve(size) : 0;
    if (operand != 0) std::memcpy(constant(operand), data, size);
    return operand;
}

Operand Compiler::add_slot(Slot slot, std::string_view name) noexcept {
    if (goal_ == Goal::play)
        reject(ErrorCode::unbound_parameter, "a parameter has no value; give it one with with()", name);
    if (fault_) return 0;
    slot.name = core_.names.intern(name);
    for (const Slot& known : slots_) {
        const bool same_use =
            known.use == slot.use && known.subject == slot.subject && known.component == slot.component;
        if (known.name == slot.name && same_use) return known.operand;
    }
    if (slots_.size() == max_parameters)
        reject(ErrorCode::limit_reached, "an action has at most 1,024 parameters");
    slot.operand = in_frame + frame_size_;
    frame_size_ += padded(size_of(properties_, slot));
    slots_.push_back(slot);
    return slot.operand;
}

const Binding* Compiler::find_binding(std::string_view name) const noexcept {
    const Binding* binding = bindings;
    while (binding != nullptr && binding->name != name) binding = binding->outer;
    return binding;
}

Operand Compiler::argument(const Input& input, const Slot& slot, const ValueType* type) noexcept {
    if (!input.given()) return 0;
    const Binding given{.data = input.data, .value = type, .is_time = true, .is_entity = true};
    const Binding* binding = input.data != nullptr ? &given : find_binding(input.parameter);
    if (binding == nullptr) return add_slot(slot, input.parameter);
    const Operand operand = reserve(size_of(properties_, slot));
    if (operand == 0) return 0;
    if (const Fault fault = convert_argument(properties_, slot, *binding, constant(operand)))
        reject(fault.code, fault.text, fault.subject);
    return operand;
}

const Binding* Compiler::message_binding(std::string_view name, TypeId type) noexcept {
    const Binding* binding = find_binding(name);
    if (binding == nullptr || (binding->type != nullptr && binding->type == core_.names.type(type).type))
        return binding;
    reject(ErrorCode::wrong_type, "the value's type does not fit its use", name);
    return nullptr;
}

Ref Compiler::keep(const Source& source) noexcept {
    if (fault_ || source.empty()) return 0;
    traits_ |= Program::has_objects;
    return goal_ == Goal::define ? core_.keep_for_good(source) : core_.keep(source);
}

void Compiler::add_leaf(Instruction step, bool needs_entity) noexcept {
    step.entity = argument(entity, {.use = Slot::Use::entity});
    if (needs_entity && step.entity == 0) traits_ |= Program::uses_own_entity;
    step.end = static_cast<std::uint32_t>(steps_.size()) + 1;
    step.simple = is_simple(properties_, step);
    const bool polls = step.op == Op::wait_until || (step.op == Op::tween && step.motion == Motion::follow);
    steps_.push_back(step);
    if (polls || step.op == Op::wait_for || step.op == Op::process) note_no_timeline();
}

void Compiler::add_message(const StepSpec& spec, Instruction& step) noexcept {
    step.subject = core_.names.type_id(spec.message.topic);
    if (step.subject == 0)
        return reject(ErrorCode::unknown_name,
                      "a signal is null or another runtime's, or there are too many types");
    if (spec.op != Op::send) return;
    const void* contents = spec.message.object;
    if (!spec.name.empty()) {
        const Binding* binding = message_binding(spec.name, step.subject);
        if (binding == nullptr)
            step.value = add_slot({.use = Slot::Use::message, .subject = step.subject}, spec.name);
        contents = binding != nullptr ? binding->data : nullptr;
    }
    const Type* type = core_.names.type(step.subject).type;
    if (contents != nullptr) step.object = keep({.type = type, .object = const_cast<void*>(contents)});
}

void Compiler::leaf(const StepSpec& spec) noexcept {
    if (!has_room()) return;
    Instruction step{.op = spec.op};
    if (spec.op == Op::wait || spec.op == Op::send) step.time = time(spec.time);
    if (spec.op == Op::wait && !spec.time.given()) reject(ErrorCode::bad_time, "a wait needs a time");
    if (spec.op == Op::mark) step.subject = core_.names.intern(spec.name);
    const bool has_message = spec.op == Op::send || spec.op == Op::wait_for;
    if (has_message) add_message(spec, step);
    const bool needs_object = spec.op == Op::call || spec.op == Op::wait_until || spec.op == Op::process;
    if (needs_object && spec.object.empty()) reject(ErrorCode::bad_value, "a function is null");
    if (needs_object || spec.op == Op::wait_for) step.object = keep(spec.object);
    add_leaf(step, has_message);
}

bool Compiler::open(const StepSpec& spec) noexcept {
    if (depth_ == max_nesting) reject(ErrorCode::limit_reached, "steps nest at most 256 deep");
    if (!has_room()) return false;
    Instruction step{.op = spec.op, .end = open_};
    if (spec.op == Op::timeout) {
        step.time = time(spec.time);
        if (!spec.time.given()) reject(ErrorCode::bad_time, "a timeout needs a time");
    } else if (spec.op == Op::repeat) {
        if (spec.count < 0) reject(ErrorCode::bad_value, "a repeat's count is negative");
        if (spec.mode > static_cast<std::uint8_t>(RepeatMode::flip))
            reject(ErrorCode::bad_value, "a repeat's mode is unknown");
        step.mode = static_cast<RepeatMode>(spec.mode);
        step.subject = last_endless_;  // until it is closed
        step.value = add_constant(&spec.count, sizeof spec.count);
    } else if (spec.op == Op::branch && spec.object.empty()) {
        reject(ErrorCode::bad_value, "a function is null");
    }
    if (fault_) return false;
    if (spec.op == Op::repeat || spec.op == Op::branch) step.object = keep(spec.object);
    if (step.object != 0) step.entity = argument(entity, {.use = Slot::Use::entity});
    steps_.push_back(step);
    open_ = static_cast<std::uint32_t>(steps_.size());
    if (step.object != 0 || (spec.op > Op::parallel && spec.op != Op::repeat)) note_no_timeline();
    ++depth_;
    return true;
}

void Compiler::close() noexcept {
    const std::uint32_t pc = open_ - 1;
    Instruction& step = steps_[pc];
    open_ = std::exchange(step.end, static_cast<std::uint32_t>(steps_.size()));
    --depth_;
    if (!fault_ && step.op > Op::parallel) check_group(step, pc);
}

void Compiler::check_group(Instruction& step, std::uint32_t pc) noexcept {
    std::uint32_t children = 0;
    for (std::uint32_t child = pc + 1; child < step.end; child = steps_[child].end) ++children;
    if (step.op == Op::race && children == 0)
        reject(ErrorCode::bad_definition, "a race needs at least one step");
    if (step.op >= Op::repeat && children != (step.op == Op::branch ? 2 : 1)) {
        reject(ErrorCode::bad_definition, "a step has the wrong number of children");
    }
    if (step.op != Op::repeat) return;
    const auto count = load_value<std::int64_t>(constant(step.value));
    const std::uint32_t endless_before = std::exchange(step.subject, 0);
    if (count == 0) last_endless_ = endless_before;
    if (step.mode != RepeatMode::restart) {
        if (last_no_timeline_ > pc) {
            reject(ErrorCode::not_a_timeline,
                   "yoyo and flip need a timeline: tweens, sets, waits, calls, sends, sequences, parallels "
                   "and repeats");
        }
        // There is nothing to retrace if the first pass is the only one, or never ends.
        if (count < 2 || last_endless_ > pc) step.mode = RepeatMode::restart;
    }
    if (step.mode != RepeatMode::restart) traits_ |= Program::retraces;
    if (count == endless) last_endless_ = pc + 1;
}

void Compiler::action(Ref ref) noexcept {
    if (defined_.find(ref) == 0) {
        return reject(ErrorCode::unknown_name, "an action is null, or is another runtime's");
    }
    const auto& program = core_.object<Program>(ref);
    if (depth_ == 0) sole_name_ = program.name;
    if (goal_ != Goal::play || depth_ != 0 || entity.given())
        return restate(core_, properties_, program, *this);
    shared_ = ref;
    traits_ = program.traits;
    bind_frame(program);
}

void Compiler::bind_frame(const Program& program) noexcept {
    frame_ = blank_frame(core_, program);
    const Script script(program, frame_ != 0 ? core_.object(frame_) : nullptr);
    for (const Slot& slot : script.slots()) {
        const std::string_view name = core_.names.text(slot.name);
        const bool is_message = slot.use == Slot::Use::message;
        const Binding* binding = is_message ? message_binding(name, slot.subject) : find_binding(name);
        if (binding == nullptr) {
            add_slot(slot, name);
        } else if (is_message) {
            const Ref contents =
                core_.keep({.type = binding->type, .object = const_cast<void*>(binding->data)});
            std::memcpy(script.variable(slot.operand), &contents, sizeof contents);
        } else if (const Fault fault =
                       convert_argument(properties_, slot, *binding, script.variable(slot.operand))) {
            reject(fault.code, fault.text, fault.subject);
        }
    }
}

Ref Compiler::take_program(TextId name) {
    taken_ = true;
    share_if_solo();
    if (shared_ != 0) return shared_;

    if (has(Program::timeline)) {
        const std::uint32_t parameters_size = frame_size_;
        for (Instruction& step : steps_) {
            if (step.op != Op::tween || step.additive()) continue;
            step.first = in_frame + frame_size_;
            frame_size_ += padded(sizeof(FirstRead) + properties_.format(step.subject, step.component).size);
        }
        if (frame_size_ != parameters_size) frame_size_ += sizeof(FirstRead);
    }

    const std::size_t steps_size = steps_.size() * sizeof(Instruction);
    const std::size_t constants_size = constants_.size() * 8;
    const std::size_t size = sizeof(Program) + steps_size + constants_size + (slots_.size() * sizeof(Slot));
    const Ref ref = goal_ == Goal::define ? core_.names.library.allocate(size) | permanent_bit
                                          : core_.state.objects.allocate(size);
    if (goal_ == Goal::define) defined_.set(ref, 1);
    auto* program =
        ::new (core_.object(ref)) Program{.step_count = static_cast<std::uint32_t>(steps_.size()),
                                          .frame_size = frame_size_,
                                          .slots = in_constants + static_cast<Operand>(constants_size),
                                          .slot_count = static_cast<std::uint32_t>(slots_.size()),
                                          .name = name != 0 ? name : sole_name_,
                                          .users = 1,
                                          .traits = traits_};
    Instruction* steps_end =
        std::copy(steps_.begin(), steps_.end(), reinterpret_cast<Instruction*>(program + 1));
    std::uint64_t* constants_end =
        std::copy(constants_.begin(), constants_.end(), reinterpret_cast<std::uint64_t*>(steps_end));
    std::copy(slots_.begin(), slots_.end(), reinterpret_cast<Slot*>(constants_end));
    return ref;
}

Ref Compiler::take_frame(const Program& program) {
    return shared_ != 0 ? std::exchange(frame_, 0) : blank_frame(core_, program);
}

}  // namespace tactus::detail
