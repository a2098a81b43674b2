// An action's steps as users see them: for the inspector, and as a drawing.

#include "machine/graph_labels.hpp"
#include "runtime/engine.hpp"

#include <tactus/inspect.hpp>

namespace tactus {

using namespace detail;

namespace {

std::string_view subject_of_step(const Playback& playback, const Instruction& step) {
    const Core& core = playback.core;
    if (step.op == Op::tween) return playback.properties.name(step.property());
    if (traits_of(step.op).has_message) return core.names.type_name(step.message_type());
    if (traits_of(step.op).named) return core.names.text(TextId(step.subject));
    return step.op == Op::process ? core.object_name(step.object)
                                  : core.names.text(core.names.function_name(step.object));
}

// Calls `visit(pc, info)` for each step, parents first. A `let` is only how a step gets its values.
template <class Visit>
void each_step(const Playback& playback, const Script& script, Visit visit) {
    Scratch<std::uint32_t> ends(playback.core.number_scratch);
    for (std::uint32_t pc = 0; pc < script.program().step_count; ++pc) {
        const Instruction& step = script[pc];
        while (!ends.empty() && ends[ends.size() - 1] <= pc) ends.pop_back();
        if (step.op == Op::let) continue;
        StepInfo info{.depth = static_cast<std::uint32_t>(ends.size()),
                      .what = traits_of(step.op).name,
                      .name = subject_of_step(playback, step)};
        if (step.op == Op::tween && step.time == 0 && step.motion == Motion::line) info.what = "set";
        if (step.op == Op::send && step.has(StepFlag::published)) info.what = "publish";
        if (step.details != 0 && (traits_of(step.op).of_trees || step.op == Op::branch))
            info.condition = playback.core.names.text(script.formula(step).text);
        visit(pc, info);
        ends.push_back(step.end);
    }
}

// What a running play knows of one of its steps.
enum Known : std::uint8_t { is_active = 1, was_asked = 2, has_held = 4 };

void note_answers(Core& core, const Script& script, std::uint32_t pc, Index vigil, Vec<std::uint8_t>& known) {
    const Vigil& own = core.vigil(vigil);
    const bool has_branches = script[pc].op == Op::priority || script[pc].op == Op::best;
    std::uint32_t at = has_branches ? pc + 1 : pc;
    for (unsigned bit = 1; bit <= own.asked && at < script[pc].end; bit <<= 1U, at = script[at].end) {
        if ((own.asked & bit) != 0) known[at] |= (own.held & bit) != 0 ? was_asked | has_held : was_asked;
    }
}

}  // namespace

void detail::list_steps(const Controller& runtime, Handle play, Each<StepInfo> function) {
    Core& core = Internals::core(runtime);
    const NodeRef top = core.find(play);
    if (top == 0 || top->kind != KindId::play) return;
    const Playback& playback = Internals::engine(runtime).actions().playback;
    const Script script = playback.script(playback.strand(top));
    Vec<std::uint8_t> known(core.memory);
    known.resize(script.program().step_count + 1, 0);
    if (top->has(Node::begun) && playback.strand(top).doing != Doing::resting) {
        playback.each_strand(top, [&](Index node) {
            const std::uint32_t pc = playback.strand(node).pc;
            known[pc] |= is_active;
            if (const Index vigil = find_vigil(core, node)) note_answers(core, script, pc, vigil, known);
        });
    }
    each_step(playback, script, [&](std::uint32_t pc, StepInfo info) {
        // Sequences and branches have no strands of their own.
        for (std::uint32_t at = pc; at < script[pc].end && !info.active; ++at)
            info.active = (known[at] & is_active) != 0;
        if ((known[pc] & was_asked) != 0) info.answer = (known[pc] & has_held) != 0;
        function(info);
    });
}

void detail::list_variables(const Controller& runtime, Entity entity, Each<VariableInfo> function) {
    Core& core = Internals::core(runtime);
    const Index node = core.find(entity);
    Actions& actions = Internals::engine(runtime).actions();
    const Properties& properties = actions.playback.properties;
    for (PropertyId id{1U}; node != 0 && id < properties.size(); ++id) {
        Value value;
        if (!properties[id].is_variable) continue;
        const Field field = actions.playback.field(id, whole_value, node);
        if (!actions.plays.tweens.value(field, value)) continue;
        VariableInfo info{.name = properties.name(id)};
        Point numbers{};
        if (field.format.numeric()) {
            numbers = decode(field.format, value.data());
            info.numbers = std::span<const double>(numbers).first(field.format.count);
        } else if (same_type(properties[id].access.type, &value_type<Entity>)) {
            info.entity = load_value<Entity>(value.data());
        }
        function(info);
    }
}

bool Runtime::draw_action(Action action, GraphFormat format, Each<std::string_view> append) const {
    Core& core = Internals::core(*this);
    const Actions& actions = Internals::engine(*this).actions();
    const Ref program(Inner::of(action));
    if (actions.compiler_scratch.defined.find(program) == 0) return false;
    const bool is_mermaid = format == GraphFormat::mermaid;
    const auto line = [&](Pieces pieces) { append(detail::join(core.memory, pieces).append("\n")); };
    line({is_mermaid ? "flowchart LR"
                     : "digraph action {\n  rankdir=LR; ordering=out; node [shape=box, style=rounded];"});

    Vec<std::uint32_t> path(core.memory);
    each_step(actions.playback, Script(core.object<Program>(program), nullptr),
              [&](std::uint32_t pc, const StepInfo& info) {
                  std::pmr::string text(info.what, &core.memory);
                  if (!info.name.empty() && info.name != info.condition) text.append(" ").append(info.name);
                  if (!info.condition.empty()) text.append(": ").append(info.condition);
                  is_mermaid ? line({"  s", pc, "[\"", mermaid_label(core.memory, text), "\"]"})
                             : line({"  s", pc, " [label=\"", graphviz_label(core.memory, text), "\"];"});
                  path.truncate(info.depth);
                  if (!path.empty())
                      line({"  s", path[info.depth - 1], is_mermaid ? " --> s" : " -> s", pc,
                            is_mermaid ? "" : ";"});
                  path.push_back(pc);
              });
    if (!is_mermaid) line({"}"});
    return true;
}

}  // namespace tactus
