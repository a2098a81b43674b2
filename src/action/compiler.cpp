#include "action/compiler.hpp"

namespace tactus::detail {
namespace {

constexpr std::size_t most_shared_programs = 256;
constexpr std::size_t longest_shared_program = 32;

}  // namespace

Compiler::~Compiler() {
    if (taken_) return;
    for (std::size_t i = 0; i < steps_.size(); ++i) core_.discard(steps_[i].object);
}

bool Compiler::has_room() noexcept {
    if (steps_.size() == max_steps) reject(ErrorCode::limit_reached, "an action has at most 1,000,000 steps");
    return !fault_;
}

TACTUS_NOINLINE Operand Compiler::reserve(std::size_t size) noexcept {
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

TACTUS_NOINLINE Operand Compiler::add_parameter(Slot slot, std::string_view name) noexcept {
    if (goal_ == Goal::play) reject(unbound.code, unbound.text, name);
    if (fault_) return 0;
    slot.name = core_.names.intern(name);
    slot.key = name_key(name);
    for (const Slot& known : slots_) {
        const bool same_use = known.use == slot.use && known.subject == slot.subject &&
                              known.format.offset == slot.format.offset &&
                              known.format.size == slot.format.size;
        if (known.name == slot.name && known.maker == 0 && same_use) return known.operand;
    }
    if (slots_.size() - own_slots_ == max_parameters)
        reject(ErrorCode::limit_reached, "an action has at most 1,024 parameters");
    if (slot.use == Slot::Use::message)
        slot.earlier_message = std::exchange(last_message_, static_cast<std::uint32_t>(slots_.size() + 1));
    return add_slot(slot);
}

TACTUS_NOINLINE Operand Compiler::extra_argument(const Input& input, const Slot& slot,
                                                 const ValueType* type) noexcept {
    return argument(input, slot, type);
}

TACTUS_NOINLINE Operand Compiler::add_entity() noexcept {
    return extra_argument(entity, {.use = Slot::Use::entity});
}

TACTUS_NOINLINE Ref Compiler::keep(const Source& source) noexcept {
    if (fault_ || source.empty()) return 0;
    traits_ |= Program::has_objects;
    return goal_ == Goal::define ? core_.keep_for_good(source) : core_.keep(source);
}

void Compiler::add_leaf(Instruction& step, bool needs_entity) noexcept {
    if (entity.given()) step.entity = add_entity();
    if (needs_entity && step.entity == 0) traits_ |= Program::uses_own_entity;
    step.end = static_cast<std::uint32_t>(steps_.size()) + 1;
    steps_.push_back(step);
    if (!traits_of(step.op).in_timeline || !traits_of(step.motion).in_timeline) note_no_timeline();
}

TACTUS_NOINLINE void Compiler::add_message(const StepSpec& spec, Instruction& step) noexcept {
    step.subject = core_.names.type_id(spec.message.topic);
    if (step.subject == 0)
        return reject(ErrorCode::unknown_name,
                      "a signal is null or another runtime's, or there are too many types");
    if (spec.op != Op::send) return;
    const Type* type = core_.names.type(step.message_type()).type;
    const void* contents = spec.message.object;
    if (!spec.name.empty()) {
        const Binding* binding = find_binding(bindings, spec.name);
        if (binding == nullptr) {
            step.value = add_parameter({.use = Slot::Use::message, .subject = step.subject}, spec.name);
        } else if (binding->type == nullptr || !same_type(binding->type, type)) {
            return reject(misfit.code, misfit.text, spec.name);
        }
        contents = binding != nullptr ? binding->data : nullptr;
    }
    if (contents != nullptr) step.object = keep({.type = type, .object = const_cast<void*>(contents)});
}

TACTUS_FLATTEN void Compiler::leaf(const StepSpec& spec) noexcept {
    if (!has_room()) return;
    Instruction step{.op = spec.op};
    if (spec.op == Op::wait || spec.op == Op::send) step.time = time(spec.time);
    if (spec.op == Op::wait && !spec.time.given()) reject(ErrorCode::bad_time, "a wait needs a time");
    if (spec.op == Op::mark) step.subject = core_.names.intern(spec.name);
    const OpTraits& traits = traits_of(spec.op);
    TACTUS_ASSERT(traits.children == 0 && spec.op != Op::tween);
    if (traits.has_message) add_message(spec, step);
    if (traits.needs_object && spec.object.empty() && (spec.formula == nullptr || !traits.of_trees))
        reject(ErrorCode::bad_value, "a function is null");
    if (traits.needs_object || spec.op == Op::wait_for || spec.op == Op::mark)
        step.object = keep(spec.object);
    if (spec.mode != 0 || spec.formula != nullptr || traits.of_trees) add_extras(spec, step);
    add_leaf(step, traits.has_message && !step.has(StepFlag::published));
    if (step.details != 0) note_no_timeline();
}

// What only the steps of trees and of scene files have. The step has its object.
TACTUS_NOINLINE void Compiler::add_extras(const StepSpec& spec, Instruction& step) noexcept {
    const OpTraits& traits = traits_of(spec.op);
    if (spec.prepare != nullptr) spec.prepare(core_);
    if (traits.has_message) {
        step.mode = static_cast<RepeatMode>(spec.mode);
    } else if (spec.mode != 0 && !traits.of_trees) {
        reject(ErrorCode::bad_definition, "only a wait_for can wait for what is published");
    }
    if (fault_) return;
    if (spec.formula != nullptr) {
        const bool has_data = (traits.instant && spec.op != Op::remove) || spec.op == Op::process;
        if (!has_data && (step.object != 0 || (!traits.needs_object && spec.op != Op::option) ||
                          spec.op == Op::wait_until))
            return reject(ErrorCode::bad_definition, "a step cannot have this expression");
        step.details = (this->*scratch_.trees.add_formula)(*spec.formula);
    }
    if (traits.of_trees && !fault_) (this->*scratch_.trees.add_step)(spec, step);
}

bool Compiler::open(const StepSpec& spec) noexcept {
    if (depth_ == max_nesting) reject(ErrorCode::limit_reached, "steps nest at most 256 deep");
    if (!has_room()) return false;
    TACTUS_ASSERT(has_children(spec.op));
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
    } else if (traits_of(spec.op).needs_object && spec.object.empty() && spec.formula == nullptr) {
        reject(ErrorCode::bad_value, "a function is null");
    }
    if (fault_) return false;
    const bool of_trees = traits_of(spec.op).of_trees;
    if (spec.op == Op::repeat || spec.op == Op::option || traits_of(spec.op).needs_object)
        step.object = keep(spec.object);
    if (step.object != 0 || spec.formula != nullptr || of_trees) step.entity = add_entity();
    if (spec.formula != nullptr || of_trees) add_extras(spec, step);
    steps_.push_back(step);
    if (fault_) return false;
    open_ = static_cast<std::uint32_t>(steps_.size());
    if (step.object != 0 || !traits_of(spec.op).in_timeline) note_no_timeline();
    if (traits_of(spec.op).counts) traits_ |= Program::counts;
    ++depth_;
    return true;
}

void Compiler::close() noexcept {
    const std::uint32_t pc = open_ - 1;
    Instruction& step = steps_[pc];
    open_ = std::exchange(step.end, static_cast<std::uint32_t>(steps_.size()));
    --depth_;
    if (step.op == Op::race && step.end == pc + 1)
        reject(ErrorCode::bad_definition, "a race needs at least one step");
    if (traits_of(step.op).of_trees) (this->*scratch_.trees.close_step)(step, pc);
    if (!fault_ && traits_of(step.op).children != OpTraits::any) check_group(step, pc);
}

void Compiler::check_group(Instruction& step, std::uint32_t pc) noexcept {
    int children = 0;
    for (std::uint32_t child = pc + 1; child < step.end; child = steps_[child].end) ++children;
    if (children != traits_of(step.op).children)
        reject(ErrorCode::bad_definition, "a step has the wrong number of children");
    if (step.op != Op::repeat) return;
    const auto count = load_value<std::int64_t>(constant(step.value));
    const std::uint32_t endless_before = std::exchange(step.subject, 0);
    if (count == 0) last_endless_ = endless_before;
    if (step.mode != RepeatMode::restart) {
        if (last_no_timeline_ > pc)
            reject(ErrorCode::not_a_timeline,
                   "yoyo and flip need a timeline: tweens, sets, waits, calls, sends, sequences, parallels "
                   "and repeats");
        // There is nothing to retrace if the first pass is the only one, or never ends.
        if (count < 2 || last_endless_ > pc) step.mode = RepeatMode::restart;
    }
    if (count == endless) last_endless_ = pc + 1;
}

void Compiler::action(std::uint32_t number) noexcept {
    const Ref ref(number);
    if (scratch_.defined.find(ref) == 0) return reject(unknown_action.code, unknown_action.text);
    const auto& program = core_.object<Program>(ref);
    if (depth_ == 0) sole_name_ = program.name;
    restate(properties_, program, *this);
}

// Gives the steps their places for first values, and returns the program's header.
Program Compiler::lay_out(TextId name) noexcept {
    Program header{.step_count = static_cast<std::uint32_t>(steps_.size()),
                   .locals_size = parameters_size_,
                   .slots = in_constants + static_cast<Operand>(constants_.size() * 8),
                   .slot_count = static_cast<std::uint32_t>(slots_.size()),
                   .last_message = last_message_,
                   .name = name != 0 ? name : sole_name_,
                   .users = 1,
                   .traits = traits_};
    if (header.has(Program::timeline)) header.first_values = owning_tweens_;
    const std::uint32_t number_size = header.first_values > 1 ? sizeof(std::uint32_t) : 0;
    for (Instruction& step : steps_) {
        if (header.first_values == 0 || step.op != Op::tween || step.additive()) continue;
        step.first = in_locals + header.locals_size + number_size;
        header.locals_size += number_size + padded(step.format.size, 4);
    }
    header.locals_size += number_size;
    header.locals_at = header.has(Program::counts) ? sizeof(std::int64_t) : 0;
    if (header.locals_at + header.locals_size > sizeof Strand::room) header.locals_at = Program::locals_apart;
    return header;
}

// The slots and the rest of the header follow from these.
bool Compiler::equals(const Program& header, const Program& program) noexcept {
    return program.step_count == header.step_count && program.slots == header.slots &&
           program.name == header.name &&
           std::memcmp(program.steps(), steps_.begin(), steps_.size() * sizeof(Instruction)) == 0 &&
           (constants_.empty() ||
            std::memcmp(program.constants(), constants_.begin(), constants_.size() * 8) == 0);
}

TACTUS_FLATTEN Ref Compiler::take_program(TextId name, SharedPrograms* shared) {
    TACTUS_ASSERT(!fault_ && depth_ == 0 && !steps_.empty());
    taken_ = true;
    const Program header = lay_out(name);
    // Objects must go with their last play, and the others are seldom the same twice.
    constexpr unsigned particular = Program::has_objects | Program::has_details | Program::uses_pointers;
    if ((traits_ & particular) != 0 || steps_.size() > longest_shared_program) shared = nullptr;
    std::uint64_t hash = header.name;
    if (shared != nullptr) {
        const auto add = [&](std::uint64_t word) { hash = (hash + word) * 0x9E3779B97F4A7C15U; };
        for (const Instruction& step : steps_) {
            for (std::size_t i = 0; i < sizeof step / 8; ++i) add(component<std::uint64_t>(&step, i));
        }
        for (const std::uint64_t word : constants_) add(word);
        const Ref known = shared->by_hash.find(hash);
        if (known != 0 && equals(header, core_.object<Program>(known)))
            return ++core_.object<Program>(known).users, known;
    }

    const std::size_t size = sizeof header + (steps_.size() * sizeof(Instruction)) + (constants_.size() * 8) +
                             (slots_.size() * sizeof(Slot));
    const Ref ref = goal_ == Goal::define ? as_permanent(core_.names.library.allocate(size))
                                          : core_.state.objects.allocate(size);
    if (goal_ == Goal::define) scratch_.defined.set(ref, 1);
    auto* program = ::new (core_.object(ref)) Program(header);
    void* end = std::ranges::copy(steps_, reinterpret_cast<Instruction*>(program + 1)).out;
    end = std::ranges::copy(constants_, static_cast<std::uint64_t*>(end)).out;
    std::ranges::copy(slots_, static_cast<Slot*>(end));
    if (shared == nullptr) return ref;
    if (shared->all.size() == most_shared_programs) {
        while (!shared->all.empty()) release_program(core_, shared->all.pop_back());
        shared->by_hash.clear();
    }
    ++program->users;
    shared->all.push_back(ref);
    shared->by_hash.set(hash, ref);
    return ref;
}

}  // namespace tactus::detail
