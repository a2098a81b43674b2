#include "machine/chart_save.hpp"

#include <cstdio>

namespace tactus::detail {
namespace {

// In bytes, for Codec::afford.
constexpr std::uint64_t cost_of_timeout = 64;

// These numbers are in saves.
enum class SavedForm : std::uint8_t { ordinary, parallel, final, shallow_history, deep_history };

SavedForm saved_form(Form form) noexcept {
    switch (form) {
        case Form::parallel: return SavedForm::parallel;
        case Form::final: return SavedForm::final;
        case Form::shallow_history: return SavedForm::shallow_history;
        case Form::deep_history: return SavedForm::deep_history;
        default: return SavedForm::ordinary;
    }
}

// What an outline has of a state, apart from its timeouts.
struct StateOutline {
    TextId name = 0;
    StateId parent = 0;
    SavedForm form = SavedForm::ordinary;
    bool body = false;
    std::uint8_t awaited = 0;

    void visit(Codec& codec, StateId id) {
        codec.interned("name", name);
        if (codec.has("parent", parent != 0)) codec.number("parent", parent, 0, std::max(id, 1U) - 1);
        if (codec.has("form", form != SavedForm::ordinary))
            codec.choice("form", form, SavedForm::deep_history);
        codec.flag("body", body);
        if (codec.has("awaited", awaited != 0))
            codec.number("awaited", awaited, 0, body_success | body_failure | completion);
    }
};

// The same of a timeout, apart from the states that it leads to.
struct TimeoutOutline {
    TextId name = 0;
    bool chosen = false;
    Flicks time = 0;
    Change change = Change::go;

    void visit(Codec& codec) {
        codec.interned("name", name);
        codec.flag("chosen", chosen);
        if (!chosen) codec.time("time", time);
        if (codec.has("change", change != Change::go)) codec.choice("change", change, Change::pop);
    }
};

// It marks that there was a body or a chooser. An outline is left before anything could call it.
constexpr Call absent_call{[](void* /*object*/, Context& /*context*/, const void* /*argument*/,
                              void* /*result*/) noexcept { return false; }};

// Reads an outline into a draft, so that the compiler checks it as it would any chart.
class OutlineReader {
public:
    OutlineReader(Core& core, Codec& codec, const Definition& newest)
        : codec_(codec), newest_(newest), draft_(core, core.names.text(newest.name), newest.data, {}) {}

    // False if the save is corrupt.
    bool read(bool renames, Definition& chart) {
        codec_.records("states", 0, [&](std::size_t id) { read_state(static_cast<StateId>(id)); });
        if (!codec_.ok()) return false;
        if (renames) rename_states();
        for (Clause& clause : draft_.clauses) {
            const bool has_state = clause.kind == Clause::Kind::target || clause.kind == Clause::Kind::push;
            if (!has_state) continue;
            if (!codec_.require(clause.value < draft_.states.size(), "a timeout leads to no state"))
                return false;
            clause.value = draft_.states[clause.value].name;
        }
        auto refuse = [this](const Error& /*error*/) {
            codec_.corrupt("the outline of a chart contradicts itself");
        };
        compile(draft_, chart, Each<Error>(refuse));
        if (codec_.ok()) complete(chart);
        return codec_.ok();
    }

    // Of all that was read.
    [[nodiscard]] std::uint64_t digest(const Definition& chart) const noexcept {
        std::uint64_t sum = chart.shape;
        for (const StateOutline& state : outlines_) sum = mix(sum + state.name.number) + state.awaited;
        return sum;
    }

private:
    void read_state(StateId id) {
        if (!codec_.require(id <= Chart::max_states, "a chart has too many states")) return;
        StateOutline outline;
        outline.visit(codec_, id);
        outlines_.push_back(outline);
        if (id != 0) draft_.states.push_back({.name = outline.name, .parent = outline.parent});
        DraftState& state = draft_.states.back();
        state.parallel = outline.form == SavedForm::parallel;
        state.final = outline.form == SavedForm::final;
        state.shallow = outline.form == SavedForm::shallow_history;
        state.deep = outline.form == SavedForm::deep_history;
        if (codec_.has("timeouts", false))
            codec_.records("timeouts", 0, [&](std::size_t /*place*/) { read_timeout(id); });
    }

    // Until all states are read, its clauses have their numbers in place of their names.
    void read_timeout(StateId source) {
        TimeoutOutline outline;
        outline.visit(codec_);
        const auto index = static_cast<std::uint32_t>(draft_.transitions.size());
        draft_.transitions.push_back(
            {.source = source, .trigger = Trigger::timeout, .time = Duration::from_flicks(outline.time)});
        chosen_.push_back(outline.chosen);
        const auto say = [&](Clause::Kind kind, std::uint32_t value) {
            draft_.clauses.push_back({kind, index, value, {}});
        };
        if (outline.name != 0) say(Clause::Kind::name, outline.name);
        if (outline.change == Change::pop) say(Clause::Kind::pop, 0);
        if (outline.change == Change::back) say(Clause::Kind::back, 0);
        codec_.list("to", 0, [&](std::size_t /*position*/) {
            StateId target = 0;
            codec_({}, target);
            say(outline.change == Change::push ? Clause::Kind::push : Clause::Kind::target, target);
        });
    }

    // So that the game is never shown a name that it has given up.
    void rename_states() {
        FlatMap<std::uint64_t, std::uint32_t> taken(draft_.core.memory);
        for (const DraftState& state : draft_.states) taken.set(state.name, 1);
        for (std::uint32_t id = 1; id < draft_.states.size(); ++id) {
            TextId& name = draft_.states[id].name;
            const TextId renamed = newest_[newest_.counterpart_of(draft_.core.names.text(name))].name;
            if (taken.find(renamed) != 0) continue;
            taken.set(renamed, 1);
            draft_.clauses.push_back({Clause::Kind::formerly, id, std::exchange(name, renamed), {}});
        }
    }

    // A machine may end before it moves on, so each state has the exit hooks of its counterpart.
    void complete(Definition& chart) {
        const Registry& names = draft_.core.names;
        for (StateId id = 0; id < outlines_.size(); ++id) {
            StateDef& state = chart.states[id];
            if (!codec_.require(state.name == draft_.states[id].name,
                                "the states of a chart are out of order"))
                return;
            if (outlines_[id].body) state.body = absent_call;
            state.awaited = outlines_[id].awaited;
            const StateId counterpart = newest_.counterpart_of(names.text(state.name));
            if (id == 0 || counterpart != 0) state.exit = newest_[counterpart].exit;
        }
        for (std::size_t i = 0; i < chosen_.size(); ++i)
            chart.transitions[i].chooser = chosen_[i] ? &absent_call : nullptr;
        chart.shape = shape_of(chart, names);
        chart.replaced = true;
    }

    Codec& codec_;
    const Definition& newest_;
    Draft draft_;
    Vec<StateOutline> outlines_{draft_.core.memory};
    Vec<bool> chosen_{draft_.core.memory};  // by timeout
};

// Such as: the timeout "hint"; a timeout of 1.5 s to "next"
std::pmr::string describe_timeout(Core& core, const Codec& codec, const Definition& chart,
                                  const TransitionDef& timeout) {
    if (timeout.name != 0)
        return join(core.memory, {"the timeout ", codec.quoted(core.names.text(timeout.name))});
    std::array<char, 32> length{};
    std::snprintf(length.data(), length.size(), " of %g s", timeout.time.seconds());
    const StateId target = timeout.targets.empty() ? timeout.pushed : timeout.targets.front();
    std::pmr::string text = join(core.memory, {"a timeout", timeout.chooser != nullptr ? "" : length.data()});
    if (target != 0) text.append(" to ").append(codec.quoted(core.names.text(chart[target].name)));
    return text;
}

}  // namespace

void ChartSaver::visit(Ref& thing, Codec& codec) {
    const Definition* chart = codec.loading() ? nullptr : &chart_of(thing);
    std::string_view name = codec.loading() ? std::string_view() : core_.names.text(chart->name);
    codec.name_of(NameKind::machine, "name", name);
    if (codec.hashing() || codec.checking()) return;
    const Definition* const newest = machines_.newest(machines_.find(name));
    if (newest == nullptr) return codec.unknown("machine", name);

    std::uint64_t shape = codec.loading() ? 0 : newest->shape;
    bool replaced = !codec.loading() && chart->replaced;
    codec("shape", shape).flag("replaced", replaced);
    if (!codec.loading()) return write_outline(*chart, codec);
    // Only its version tells of an edit inside a callback. A replay goes on as if there were none, since
    // moving its machines would by itself change every hash.
    const bool may_be_edited = !core_.replays && codec.visitor().game_version() != core_.config.game_version;
    const bool patched = shape != newest->shape || may_be_edited;
    chart = patched || replaced ? read_outline(*newest, patched, codec) : newest;
    if (chart != nullptr) thing = as_thing(*chart);
    if (patched) patched_.push_back(newest->name);
}

void ChartSaver::write_outline(const Definition& chart, Codec& codec) const {
    codec.records("states", chart.size(), [&](std::size_t position) {
        const auto id = static_cast<StateId>(position);
        const StateDef& state = chart[id];
        StateOutline{state.name, id != 0 ? state.parent : 0, saved_form(state.form),
                     static_cast<bool>(state.body), state.awaited}
            .visit(codec, id);
        const std::span<const TransitionDef> timeouts = chart.transitions_of(id, Occasion::timeout);
        if (timeouts.empty()) return;
        codec.records("timeouts", timeouts.size(), [&](std::size_t place) {
            const TransitionDef& timeout = timeouts[place];
            TimeoutOutline{timeout.name, timeout.chooser != nullptr, timeout.time.flicks(), timeout.change}
                .visit(codec);
            const StateList targets =
                timeout.change == Change::push ? StateList(&timeout.pushed, 1) : timeout.targets;
            codec.list("to", targets.size(), [&](std::size_t i) {
                StateId target = targets[i];
                codec({}, target);
            });
        });
    });
}

// Loading the same save again makes no second copy.
const Definition* ChartSaver::read_outline(const Definition& newest, bool patched, Codec& codec) {
    Definition chart(core_.memory);
    OutlineReader reader(core_, codec, newest);
    if (!reader.read(patched, chart)) return nullptr;
    chart.patched = patched;
    const KeyPair key{reader.digest(chart), std::uint64_t{newest.number} << 1 | (patched ? 1U : 0U)};
    if (outlines_.find(key) == 0) outlines_.set(key, machines_.keep(std::move(chart)).number);
    return &machines_.numbered(outlines_.find(key));
}

void ChartSaver::foretell(Index machine, Codec& codec) {
    const Configuration sets = machines_.configuration(machines_.instance(machine));
    const Definition& old = sets.chart();
    const Definition& next = machines_.newest(old);
    // Each machine matches the timeouts of its states, whose number is the save's to choose.
    sets.active().each(0, old.size(), [&](StateId id) {
        codec.afford(old.transitions_of(id, Occasion::timeout).size() * cost_of_timeout);
    });
    if (!codec.ok()) return;
    Vec<StateId>& olds = space_.targets;
    Vec<StateId>& counterparts = space_.spare;
    list_counterparts(core_.names, sets, next, olds, counterparts, space_.marks);
    if (!old.patched) {
        for (const StateId id : olds) {
            const std::string_view name = core_.names.text(old[id].name);
            if (next.counterpart_of(name) == 0)
                codec.adjust(Adjustment::Kind::exit_skipped,
                             {"state ", codec.quoted(name), " is left without its exit hooks"});
        }
        return;
    }
    if (const StateId* lost = std::ranges::find(counterparts, StateId{0}); lost != counterparts.end()) {
        const std::string_view name =
            core_.names.text(old[olds[static_cast<std::size_t>(lost - counterparts.begin())]].name);
        next.counterpart_of(name) == 0
            ? codec.mismatch(
                  join(core_.memory, {"the game has no state ", codec.quoted(name), " in the chart ",
                                      codec.quoted(core_.names.text(next.name))}),
                  Remedy::leave_to_kind)
            : codec.mismatch("its states can no longer be active together", Remedy::leave_to_kind);
    }
    foretell_state({old, 0, next, 0}, machine, codec);
    for (std::size_t i = 0; i < olds.size(); ++i) {
        if (counterparts[i] != 0)
            foretell_state({old, olds[i], next, counterparts[i]}, sets.activation(olds[i]), codec);
    }
}

void ChartSaver::foretell_state(const StatePair& state, Index owner, Codec& codec) {
    using Kind = Adjustment::Kind;
    const auto tell = [&](Kind kind, std::string_view verb, std::string_view what = {}) {
        const std::pmr::string name = codec.quoted(core_.names.text(state.next[state.id].name));
        codec.adjust(kind,
                     {state.id != 0 ? "state " : "the root", state.id != 0 ? name.c_str() : "", verb, what});
    };
    TimeoutMatch& match = space_.timeouts;
    match.find(core_.names, state);
    const std::span<const TransitionDef> olds = state.old.transitions_of(state.was, Occasion::timeout);
    for (Index at = core_.node(owner).first_child; at != 0; at = core_.node(at).siblings.next) {
        if (core_.node(at).kind != KindId::state_timer) continue;
        const std::uint32_t place = timeout_number(core_.node(at));
        if (place < olds.size() && match.place_of(place) == TimeoutMatch::none)
            tell(Kind::timeout_dropped, " loses ", describe_timeout(core_, codec, state.old, olds[place]));
    }
    if (needs_body(core_, state, owner))
        tell(Kind::body_started,
             state.old[state.was].body ? " now waits for its body, which starts again" : " gains a body");
    const std::span<const TransitionDef> news = state.next.transitions_of(state.id, Occasion::timeout);
    for (std::uint32_t place = 0; place < news.size(); ++place) {
        if (match.is_gained(place) && news[place].time != forever)
            tell(Kind::timeout_started, " gains ", describe_timeout(core_, codec, state.next, news[place]));
    }
    if (!state.next.transitions_of(state.id, Occasion::any_time).empty())
        tell(Kind::transitions_asked, " has its always and when transitions asked");
}

// In the order in which their charts were first defined, as if each had just been defined again.
void ChartSaver::wake_patched() {
    const auto family = [this](TextId name) { return Inner::of(machines_.find(core_.names.text(name))); };
    std::ranges::sort(patched_, {}, family);
    for (const TextId name : std::span(patched_.begin(), std::unique(patched_.begin(), patched_.end())))
        machines_.wake_family(name);
}

}  // namespace tactus::detail
