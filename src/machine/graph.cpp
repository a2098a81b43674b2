// In both languages a state is known by its number, and users' names appear only as escaped labels.

#include "machine/definition.hpp"
#include "machine/graph_labels.hpp"

#include <algorithm>
#include <utility>

namespace tactus::detail {
namespace {

using Text = std::pmr::string;

class Drawing {
public:
    Drawing(const Core& core, const Definition& chart, GraphFormat format, Each<std::string_view> append)
        : core_(core), chart_(chart), mermaid_(format == GraphFormat::mermaid), append_(append) {}

    void draw() {
        if (mermaid_) {
            line(0, {"stateDiagram-v2"});
            mermaid_root();
        } else {
            line(0, {"digraph chart {"});
            line(1, {"compound=true; labelloc=t; label=\"", escaped(core_.names.text(chart_.name)), "\";"});
            line(1, {"node [shape=box, style=rounded];"});
            if (has_own_node(0)) line(1, {"s0 [label=\"any state\", shape=plaintext];"});
            graphviz_inside(0);
        }
        for (StateId id = 1; id < chart_.size(); ++id) {
            if (!chart_[id].is_history()) continue;
            for (const StateId target : chart_[id].initial) arrow(id, target, "default");
        }
        for (const TransitionDef& transition : chart_.transitions) {
            const Text label = label_of(transition);
            for (const StateId target : transition.targets) arrow(transition.source, target, label);
            const StateId other = transition.change == Change::push ? transition.pushed : transition.source;
            if (transition.targets.empty()) arrow(transition.source, other, label);
        }
        if (!mermaid_) line(0, {"}"});
    }

private:
    [[nodiscard]] Text text(Pieces pieces) const { return join(core_.memory, pieces); }
    void line(std::uint32_t indent, Pieces pieces) const {
        append_(Text(std::size_t{2} * indent, ' ', &core_.memory).append(text(pieces)).append("\n"));
    }

    [[nodiscard]] Text escaped(std::string_view name) const {
        return mermaid_ ? mermaid_label(core_.memory, name) : graphviz_label(core_.memory, name);
    }

    [[nodiscard]] Text caption(StateId id) const {
        const Form form = chart_[id].form;
        const char* mark = form == Form::deep_history ? " (H*)" : form == Form::shallow_history ? " (H)" : "";
        return escaped(text({core_.names.text(chart_[id].name), mark}));
    }

    [[nodiscard]] Text seconds(Duration time) const {
        const Flicks second = Duration(std::chrono::seconds(1)).flicks();
        const Flicks micros = ((time.flicks() % second * 1'000'000) + (second / 2)) / second;
        Text out = text({(time.flicks() / second) + (micros / 1'000'000), "."});
        out.append(text({1'000'000 + (micros % 1'000'000)}), 1);
        out.erase(out.find_last_not_of('0') + 1);
        if (out.back() == '.') out.pop_back();
        return out;
    }

    [[nodiscard]] Text trigger_of(const TransitionDef& transition) const {
        const char* const published = transition.hears_published() ? "published " : "";
        switch (transition.trigger) {
            case Trigger::message: return text({published, core_.names.type_name(transition.message_type())});
            case Trigger::handler:
                return text({"handles ", published, core_.names.type_name(transition.message_type())});
            case Trigger::watch:
            case Trigger::condition: return text({"when"});
            case Trigger::always: return text({"always"});
            case Trigger::success: return text({"success"});
            case Trigger::failure: return text({"failure"});
            case Trigger::end: return text({"end"});
            case Trigger::final: return text({"final"});
            default:
                return transition.chooser != nullptr ? text({"after a time"})
                                                     : text({"after ", seconds(transition.time), " s"});
        }
    }

    [[nodiscard]] Text label_of(const TransitionDef& transition) const {
        const bool handles = transition.trigger == Trigger::handler;
        const bool own_guard = handles || transition.trigger == Trigger::condition;
        Text label = trigger_of(transition);
        if (transition.guards.size() > (own_guard ? 1U : 0U)) label += " [if]";
        if (transition.change == Change::push) label += " / push";
        if (transition.change == Change::pop) label += " / pop";
        if (transition.change == Change::back) label += " / back";
        if (transition.change == Change::go && transition.targets.empty() && !handles) label += " / stay";
        return escaped(label);
    }

    [[nodiscard]] bool is_group(StateId id) const noexcept {
        return !chart_[id].is_leaf() && !chart_[id].is_history();
    }
    [[nodiscard]] bool has_own_node(StateId id) const noexcept {
        return chart_[id].transitions.front() != chart_[id].transitions.back();
    }

    void arrow(StateId from, StateId to, std::string_view label) const {
        if (mermaid_) return line(1, {"s", from, " --> s", to, " : ", label});
        // An edge can stop at a cluster's border only if its other end is outside.
        const auto border = [&](const char* attribute, StateId id, StateId other) {
            const bool clipped = id != 0 && id != other && is_group(id) && !chart_.holds(id, other);
            return clipped ? text({attribute, id}) : text({});
        };
        line(1, {"s", from, " -> s", to, " [label=\"", label, "\"", border(", ltail=cluster", from, to),
                 border(", lhead=cluster", to, from), "];"});
    }

    // A group's arrows meet at its dot, from which the arrows to its initial states start as well.
    void graphviz_inside(StateId id) const {
        const StateDef& state = chart_[id];
        const std::uint32_t indent = state.depth + 1;
        const char* dot = id == 0 ? "start" : "s";
        line(indent, {dot, id, " [shape=point];"});
        for (StateId child = id + 1; child < state.end; child = chart_[child].end) {
            if (!is_group(child)) {
                const char* look = chart_[child].is_history()          ? ", shape=ellipse"
                                   : chart_[child].form == Form::final ? ", peripheries=2"
                                                                       : "";
                line(indent, {"s", child, " [label=\"", caption(child), "\"", look, "];"});
                continue;
            }
            line(indent, {"subgraph cluster", child, " {"});
            line(indent + 1, {"label=\"", caption(child),
                              "\"; style=", state.form == Form::parallel ? "dashed;" : "rounded;"});
            graphviz_inside(child);
            line(indent, {"}"});
        }
        for (const StateId target : state.initial) {
            line(indent, {dot, id, " -> s", target,
                          is_group(target) ? text({" [lhead=cluster", target, "];"}) : text({";"})});
        }
    }

    // Mermaid draws regions only inside a state.
    void mermaid_root() const {
        const bool parallel = chart_[0].form == Form::parallel;
        if (parallel) line(1, {"state \"", escaped(core_.names.text(chart_.name)), "\" as s0 {"});
        if (!parallel && has_own_node(0)) line(1, {"state \"any state\" as s0"});
        mermaid_inside(0, parallel ? 2 : 1);
        if (parallel) line(1, {"}"});
    }

    // Mermaid puts a state into the last group that mentions it, so an arrow to a deeper state comes before
    // that state's own group.
    void mermaid_inside(StateId id, std::uint32_t indent) const {
        const StateDef& state = chart_[id];
        const bool parallel = state.form == Form::parallel;
        Vec<StateId> starts(core_.memory);
        for (const StateId target : state.initial) starts.push_back(target);
        std::ranges::sort(starts);
        auto start = starts.begin();
        bool has_region = false;
        for (StateId child = id + 1; child < state.end; child = chart_[child].end) {
            // A history is no region, so it is drawn beside one.
            const bool is_region = parallel && !chart_[child].is_history();
            if (is_region && std::exchange(has_region, true)) line(indent, {"--"});
            for (; start != starts.end() && *start < chart_[child].end; ++start) {
                if (*start != child || (parallel && !is_region)) line(indent, {"[*] --> s", *start});
            }
            line(indent, {"state \"", caption(child), "\" as s", child, is_group(child) ? " {" : ""});
            if (chart_[child].form == Form::final) line(indent, {"s", child, " --> [*]"});
            if (!is_group(child)) continue;
            mermaid_inside(child, indent + 1);
            line(indent, {"}"});
        }
        if (parallel) return;
        for (const StateId target : starts) {
            if (chart_[target].parent == id) line(indent, {"[*] --> s", target});
        }
    }

    const Core& core_;
    const Definition& chart_;
    bool mermaid_;
    Each<std::string_view> append_;
};

}  // namespace

void draw(const Core& core, const Definition& chart, GraphFormat format, Each<std::string_view> append) {
    Drawing(core, chart, format, append).draw();
}

}  // namespace tactus::detail
