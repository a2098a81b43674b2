#include "action/program_save.hpp"

#include "action/formula.hpp"
#include "core/report.hpp"

namespace tactus::detail {
namespace {

// The bytes may lie at any alignment.
template <class T, class Visit>
void visit_bytes(void* bytes, Visit visit) {
    T value = load_value<T>(bytes);
    visit(value);
    std::memcpy(bytes, &value, sizeof value);
}

template <class T>
void visit_bytes(Codec& codec, std::string_view name, void* bytes) {
    visit_bytes<T>(bytes, [&](T& value) { codec(name, value); });
}

void visit_number(Codec& codec, const Format& number, void* bytes) {
    if (number.scalar == Scalar::f32) return visit_bytes<float>(codec, {}, bytes);
    if (number.scalar == Scalar::f64) return visit_bytes<double>(codec, {}, bytes);
    if (number.scalar == Scalar::i64) return visit_bytes<std::int64_t>(codec, {}, bytes);
    auto whole = static_cast<std::int64_t>(decode(number, bytes)[0]);
    codec({}, whole);
    if (codec.loading()) encode(number, {static_cast<double>(whole)}, bytes);
}

// The contents of a message that an action keeps. Loading makes them; false if it cannot.
bool visit_contents(Codec& codec, Core& core, TypeId id, void*& contents, Ref& made) {
    const Type* type = core.names.type(id).type;
    if (!codec.object("contents", made, Use::data(type).or_none())) return false;
    contents = made != 0 ? core.object(made) : nullptr;
    return made == 0 || codec.require(type != nullptr && type->copy != nullptr,
                                      "an action holds a message that it cannot send");
}

std::optional<NameKind> named_by(Op op) noexcept {
    if (op == Op::apply || op == Op::remove) return NameKind::effect;
    return op == Op::cooldown ? std::optional(NameKind::cooldown) : std::nullopt;
}

std::optional<NameKind> named_by(TermOp op) noexcept {
    switch (op) {
        case TermOp::value:
        case TermOp::value_of: return NameKind::property;
        case TermOp::query: return NameKind::query;
        case TermOp::stacks: return NameKind::effect;
        case TermOp::ready: return NameKind::cooldown;
        default: return std::nullopt;
    }
}

void visit_quantity(Codec& codec, Quantity& quantity) {
    codec.choice("kind", quantity.kind, Quantity::Kind::entity);
    if (quantity.kind == Quantity::Kind::entity) return void(codec("entity", quantity.entity));
    if (quantity.kind == Quantity::Kind::absent) return;
    codec.number("size", quantity.size, 1, 4);
    codec.list("numbers", quantity.size, [&](std::size_t i) {
        if (i < quantity.size) codec({}, quantity.numbers[i]);
    });
}

// Visits one step, and holds what a loaded one points to.
class StepCodec {
public:
    StepCodec(Codec& codec, Core& core, Properties& properties, CompilerScratch& scratch) noexcept
        : codec_(codec), core_(core), properties_(properties), scratch_(scratch) {}

    // `contents` is the message of a send. False if the step could not be loaded.
    bool visit(Spelling& spelling, Ref& contents) {
        used_ = 0;
        StepSpec& step = spelling.step;
        codec_.choice("op", step.op, last_op);
        input<Entity>("entity", spelling.entity);
        if (step.op == Op::tween) return tween(spelling);
        input<Duration>("time", step.time);
        if (step.op == Op::repeat) codec_("mode", step.mode)("count", step.count);
        if (step.op == Op::mark || step.op == Op::send) codec_.text("name", step.name);
        if (step.op != Op::repeat && codec_.has("flags", step.mode != 0)) codec_("flags", step.mode);
        if (traits_of(step.op).of_trees) tree_step(step);
        if (codec_.has("formula", step.formula != nullptr))
            codec_.record("formula", [&] { formula(spelling); });
        TypeId type(step.message.topic.signal);
        if (traits_of(step.op).has_message && !codec_.type("type", type)) return false;
        step.message.topic = Inner::make<Signal>(type);
        switch (step.op) {
            case Op::send: return visit_contents(codec_, core_, type, step.message.object, contents);
            case Op::wait_for:
                return object("filter", step.object, Use::handler(core_.names.type(type).type).or_none());
            case Op::process:
                return object("process", step.object, Use::process()) &&
                       codec_.require(core_.type_of(Ref(step.object.kept))->copy != nullptr,
                                      "a step's process cannot be copied");
            case Op::mark:
                return !codec_.has("data", !step.object.empty()) ||
                       object("data", step.object, Use::data(nullptr));
            case Op::call:
                return object("callback", step.object,
                              (step.formula != nullptr ? Use::function() : Use::callback()).or_none());
            case Op::check:
            case Op::watch_until:
            case Op::let:
            case Op::while_true:
            case Op::option:
            case Op::wait_until:
            case Op::repeat:
            case Op::branch: return object("callback", step.object, Use::callback().or_none());
            default: return true;
        }
    }

private:
    void tree_step(StepSpec& step) {
        if (codec_.has("name", !step.name.empty())) codec_.name_of(named_by(step.op), "name", step.name);
        if (codec_.has("count", step.count != 0)) codec_("count", step.count);
        if (codec_.has("number", step.number != 0)) codec_("number", step.number);
        if (step.op == Op::let) codec_.choice("gives", step.gives, Scalar::i64);
    }

    void formula(Spelling& spelling) {
        FormulaSpec& spec = spelling.formula;
        codec_.text("text", spec.text);
        if (codec_.loading()) scratch_.terms.clear();
        codec_.records("terms", spec.size, [&](std::size_t i) {
            TermSpec term = codec_.loading() ? TermSpec() : spec.term(spec.source, i);
            codec_.choice("op", term.op, last_term_op);
            if (codec_.has("count", term.count != 0)) codec_("count", term.count);
            if (codec_.has("name", !term.name.empty())) codec_.name_of(named_by(term.op), "name", term.name);
            if (term.op == TermOp::constant) visit_quantity(codec_, term.constant);
            if (codec_.loading()) scratch_.terms.push_back(term);
        });
        if (codec_.loading()) spelling.step.formula = &(spec = FormulaSpec::of(spec.text, scratch_.terms));
    }

    // An absent input has no field. `constant(bytes)` visits one that is no parameter.
    template <class Constant>
    void input(std::string_view name, Input& input, Constant constant) {
        if (!codec_.has(name, input.given())) return;
        codec_.record(name, [&] {
            if (codec_.has("parameter", !input.parameter.empty())) codec_.text("parameter", input.parameter);
            if (!input.parameter.empty()) return;
            if (codec_.loading()) input.data = (storage_[used_++] = {}).data();
            constant(const_cast<void*>(input.data));
        });
    }
    template <class T>
    void input(std::string_view name, Input& given) {
        input(name, given, [&](void* bytes) { visit_bytes<T>(codec_, "value", bytes); });
    }

    bool target(Spelling& spelling) {
        const Target& target = spelling.shape.target;
        std::string_view name =
            codec_.loading() ? std::string_view() : properties_.name(PropertyId(target.property));
        std::uint8_t component = target.component;
        codec_.name_of(NameKind::property, "property", name);
        codec_("component", component);
        if (!codec_.loading()) return true;
        const PropertyId property = properties_.find(name);
        if (property == 0) return codec_.unknown("property", name), false;
        const ValueType& type = *properties_[property].access.type;
        if (component != whole_value && (component >= type.count || type.scalar == Scalar::custom))
            return codec_.mismatch(join(core_.memory, {"property \"", name, "\" has fewer components"}),
                                   Remedy::drop_work),
                   false;
        spelling.aim_at(properties_, property, component);
        return true;
    }

    bool easing(EasingData& easing) {
        codec_.choice("curve", easing.curve, Curve::function);
        codec_("variant", easing.variant);
        if (easing.curve == Curve::function) {
            std::string_view name = core_.names.text(core_.names.easing_name(easing.function));
            if (name.empty() && codec_.for_save())
                codec_.obstacle("its easing function needs register_easing");
            codec_.name_of(NameKind::easing, "function", name);
            if (codec_.loading() && (easing.function = core_.names.find_easing(name)) == nullptr)
                return codec_.unknown("easing", name), false;
            easing.call = call_easing;
        } else if (easing.curve == Curve::sampled) {
            scratch_.samples.clear();
            scratch_.samples.append(easing.samples);
            codec_.list("samples", scratch_.samples.size(), [&](std::size_t i) {
                if (codec_.loading()) scratch_.samples.push_back(0);
                codec_({}, scratch_.samples[i]);
            });
            easing.samples = scratch_.samples;
        } else if (easing.curve != Curve::named) {
            codec_("numbers", easing.numbers);
        }
        return true;
    }

    bool tween(Spelling& spelling) {
        TweenShape& shape = spelling.shape;
        TweenSpec& spec = spelling.tween;
        input<Duration>("time", spec.time);
        input<double>("speed", spec.speed);
        if (shape.target.pointer != nullptr) {
            if (codec_.for_save()) codec_.obstacle("it has a pointer target; use a property");
            return true;
        }
        if (!target(spelling) || !easing(shape.easing)) return false;
        codec_.choice("motion", shape.motion, last_motion);
        codec_.choice("aim", shape.aim, Aim::current);
        codec_.choice("blend", shape.blend, static_cast<Blend>(blend_traits.size() - 1));
        const Format format(*shape.target.type);
        const auto value = [&](void* bytes) {
            visit_value(codec_, "value", *shape.target.type, format, bytes);
        };
        input("to", spec.to, value);
        input("from", spec.from, value);
        codec_("count", shape.count);
        if (shape.motion == Motion::line) return true;

        codec_("closed", shape.closed)("constant_speed", shape.constant_speed);
        codec_("damping", shape.damping)("seed", shape.seed);
        input("height", spec.height, value);
        input("velocity", spec.velocity, value);
        codec_.flag("centripetal", shape.centripetal).flag("inherits_velocity", shape.inherits_velocity);
        input<Entity>("leader", spec.leader);
        scratch_.points.clear();
        scratch_.points.append({static_cast<const std::byte*>(spec.points), spec.point_count * format.size});
        spec.point_count = codec_.list("points", spec.point_count, [&](std::size_t i) {
            if (codec_.loading()) scratch_.points.resize((i + 1) * format.size, {});
            visit_value(codec_, {}, *shape.target.type, format, &scratch_.points[i * format.size]);
        });
        spec.points = scratch_.points.data();
        return shape.motion != Motion::follow ||
               object("goal", spec.goal, Use::giving(format.size).or_none());
    }

    bool object(std::string_view name, Source& source, const Use& use) {
        Ref ref(source.kept);
        const bool known = codec_.object(name, ref, use);
        source.kept = ref;
        return known;
    }

    Codec& codec_;
    Core& core_;
    Properties& properties_;
    std::array<Value, 8> storage_;
    std::size_t used_ = 0;
    CompilerScratch& scratch_;
};

Ref load_program(Codec& codec, Core& core, Properties& properties, CompilerScratch& scratch, TextId name) {
    Compiler compiler(properties, scratch, Compiler::Goal::load);
    StepCodec steps(codec, core, properties, scratch);
    Scratch<std::uint32_t> open_ends(core.number_scratch);
    bool loaded = true;
    const std::size_t count = codec.records("steps", 0, [&](std::size_t pc) {
        Spelling spelling;
        Ref contents = 0;
        std::uint32_t end = 0;
        loaded = loaded && !compiler.fault() && steps.visit(spelling, contents) && codec.ok();
        if (loaded && has_children(spelling.step.op))
            codec.number("end", end, static_cast<std::uint32_t>(pc) + 1,
                         open_ends.empty() ? max_steps : open_ends[open_ends.size() - 1]);
        if (loaded && codec.ok() && spelling.emit(compiler)) open_ends.push_back(end);
        core.discard(contents);
        for (; loaded && !open_ends.empty() && open_ends[open_ends.size() - 1] == pc + 1;
             open_ends.pop_back())
            compiler.close();
    });
    if (compiler.fault())
        codec.mismatch(join(core.memory,
                            {"an action is no longer valid: ", compiler.fault().text,
                             compiler.fault().subject.empty() ? "" : ": ",
                             compiler.fault().subject.empty() ? "" : codec.quoted(compiler.fault().subject)}),
                       Remedy::drop_work);
    if (!loaded || compiler.fault() ||
        !codec.require(count != 0 && open_ends.empty(), "an action is cut short"))
        return 0;
    return codec.ok() ? compiler.take_program(name) : 0;
}

void visit_slot(Codec& codec, Core& core, const Properties& properties, const Slot& slot, void* bytes) {
    switch (slot.use) {
        case Slot::Use::entity: return visit_bytes<Entity>(codec, "value", bytes);
        case Slot::Use::time:
            return visit_bytes<Flicks>(bytes, [&](Flicks& time) { codec.time("value", time); });
        case Slot::Use::speed:
            return visit_bytes<double>(bytes, [&](double& speed) {
                codec.real("value", speed, slot.maker != 0 ? 0 : std::numeric_limits<double>::denorm_min());
            });
        case Slot::Use::quantity:
            return visit_bytes<Quantity>(bytes, [&](Quantity& value) { visit_quantity(codec, value); });
        case Slot::Use::message:
            return visit_bytes<Ref>(bytes, [&](Ref& ref) {
                void* contents = nullptr;
                visit_contents(codec, core, slot.message_type(), contents, ref);
            });
        case Slot::Use::value:
            if (properties[slot.property()].name == 0) return;
            visit_value(codec, "value", *properties[slot.property()].access.type, slot.format, bytes);
            codec.require(is_finite(slot.format, bytes), "a parameter is NaN or infinite");
    }
}

// The first step from `from` on that keeps a first value. A long way to it is gone once for all plays.
std::uint32_t next_with_first_value(Codec& codec, const Script& script, Ref program, std::uint32_t from) {
    constexpr std::uint32_t short_way = 16;
    const std::uint64_t key = std::uint64_t{from} << 32 | program.number;
    std::uint32_t pc = from;
    while (script[pc].first == 0) {
        if (++pc - from == short_way) pc = std::max(pc, codec.recall(KindId::play, key));
    }
    if (pc - from > short_way) codec.remember(KindId::play, key, pc);
    return pc;
}

}  // namespace

bool visit_value(Codec& codec, std::string_view name, const ValueType& type, const Format& format,
                 void* value, Remedy remedy) {
    if (!format.numeric()) {
        constexpr std::string_view unvisited = "the type that it animates needs a visit function";
        if (const auto visit = type.visit) {
            return codec.changeable(nullptr, remedy, [&] { visit(codec.visitor(), name, value); });
        }
        if (codec.loading()) {
            codec.mismatch(unvisited, remedy);
        } else if (codec.for_save()) {
            codec.obstacle(unvisited);
        }
        return !codec.loading();
    }
    Format number = format;
    number.count = 1;
    number.size = static_cast<std::uint8_t>(format.size / format.count);
    std::size_t count = 0;
    const bool fits = codec.changeable(nullptr, remedy, [&] {
        count = codec.list(name, format.count, [&](std::size_t i) {
            if (i < format.count)
                visit_number(codec, number, static_cast<std::byte*>(value) + (i * number.size));
        });
    });
    if (fits && count != format.count) codec.mismatch("a property has another number of components", remedy);
    return fits && count == format.count;
}

void visit_program(Codec& codec, Core& core, Properties& properties, CompilerScratch& scratch, Ref& ref) {
    TextId name = codec.loading() ? 0 : core.object<Program>(ref).name;
    codec.interned("name", name);
    if (codec.loading()) {
        ref = load_program(codec, core, properties, scratch, name);
        return;
    }
    const auto& program = core.object<Program>(ref);
    StepCodec steps(codec, core, properties, scratch);
    codec.records("steps", program.step_count, [&](std::size_t pc) {
        Spelling spelling(properties, program, static_cast<std::uint32_t>(pc));
        Instruction step = program.steps()[pc];
        steps.visit(spelling, step.object);
        if (has_children(step.op)) codec("end", step.end);
    });
}

void visit_locals(Codec& codec, const Playback& playback, Strand& root) {
    const Script script = playback.script(root);
    const Program& program = script.program();
    if (program.locals_size == 0) return;
    const std::size_t given = codec.records("parameters", program.slot_count, [&](std::size_t i) {
        if (i < program.slot_count)
            visit_slot(codec, playback.core, playback.properties, script.slots()[i],
                       script.local(script.slots()[i].operand));
    });
    codec.require(given == program.slot_count, "a play has the wrong number of parameters");

    // First values hinder no snapshot, and work that is checked for a save has not read any.
    if (codec.checking()) return;

    // Each tween has a record, read or not, so the locals are never larger than the save justifies.
    const std::size_t tweens = program.first_values;
    std::uint32_t pc = 0;
    const std::size_t listed = codec.records("first_values", tweens, [&](std::size_t i) {
        if (i >= tweens) return;
        pc = next_with_first_value(codec, script, root.program, i == 0 ? 0 : pc + 1);
        const Instruction* const step = &script[pc];
        std::uint32_t read = first_read(root, script, *step);
        codec.number("read", read, 0, max_steps);
        if (read != 0 && codec.loading()) set_first_read(root, script, *step, read);
        if (read != 0 && step->pointer == 0)
            visit_value(codec, "value", *playback.properties[step->property()].access.type, step->format,
                        script.local(step->first));
    });
    codec.require(listed == tweens, "a play has the wrong number of first values");
}

}  // namespace tactus::detail
