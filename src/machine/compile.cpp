// Checks a draft and turns it into tables. Where it can, it goes on after a mistake, to tell of them all.

#include "machine/draft.hpp"
#include "machine/routes.hpp"

#include <numeric>

namespace tactus::detail {
namespace {

using Said = Clause::Kind;

constexpr Occasion occasion_of(Trigger trigger) noexcept {
    switch (trigger) {
        case Trigger::message:
        case Trigger::handler: return Occasion::message;
        case Trigger::condition:
        case Trigger::always: return Occasion::any_time;
        case Trigger::timeout: return Occasion::timeout;
        case Trigger::success:
        case Trigger::failure:
        case Trigger::end: return Occasion::body_end;
        case Trigger::watch: return Occasion::watch;
        default: return Occasion::final;
    }
}

constexpr std::uint8_t awaited_by(Trigger trigger) noexcept {
    switch (trigger) {
        case Trigger::success: return body_success;
        case Trigger::failure: return body_failure;
        case Trigger::end: return body_success | body_failure;
        case Trigger::final: return completion;
        default: return 0;
    }
}

class ChartCompiler {
public:
    ChartCompiler(const Draft& draft, Definition& chart, Each<Error> report)
        : draft_(draft), chart_(chart), report_(report) {}

    void run() {
        chart_.name = draft_.name;
        chart_.data = draft_.data;
        if (draft_.name == 0) mistake(ErrorCode::bad_value, draft_.where, 0, {"a chart needs a name"});
        if (!number_states()) return;
        sort_clauses();
        // Spans point into these, so they must not move. A clause, and a state's default entry, may each take
        // a number or two.
        chart_.calls.reserve(clauses_.size());
        chart_.numbers.reserve(2 * (clauses_.size() + chart_.size()));
        for (StateId id = 0; id < chart_.size(); ++id) choose_form(id);
        for (StateId id = 0; id < chart_.size(); ++id) fill_state(id);
        for (StateId id = 0; id < chart_.size(); ++id) add_default_entry(id);
        add_transitions();
        if (!sound_) return;
        compile_routes(chart_);
        chart_.shape = shape_of(chart_, core_.names);
    }

private:
    [[nodiscard]] std::string_view text(TextId id) const noexcept { return core_.names.text(id); }
    [[nodiscard]] std::string_view name_of(StateId id) const noexcept { return text(chart_[id].name); }
    [[nodiscard]] const DraftState& drafted(StateId id) const noexcept { return draft_.states[drafted_[id]]; }

    void mistake(ErrorCode code, Where where, StateId state, Pieces what) {
        std::pmr::string message = join(core_.memory, {"chart \"", text(draft_.name), "\""});
        if (state != 0) message += join(core_.memory, {", state \"", name_of(state), "\""});
        message.append(": ").append(join(core_.memory, what));
        sound_ = false;
        report_({.code = code, .message = message, .where = where});
    }
    void contradiction(Where where, StateId state, Pieces what) {
        mistake(ErrorCode::bad_definition, where, state, what);
    }

    // A state is declared after its parent, so sizes add up backward, and places are handed out forward.
    bool number_states() {
        const std::size_t count = draft_.states.size();
        if (count - 1 > Chart::max_states) {
            mistake(ErrorCode::limit_reached, draft_.states[Chart::max_states + 1].where, 0,
                    {"a chart has at most ", Chart::max_states, " states"});
            return false;
        }
        Vec<StateId> sizes(core_.memory);
        sizes.resize(count, 1);
        for (std::size_t i = count - 1; i > 0; --i) sizes[draft_.states[i].parent] += sizes[i];
        ids_.resize(count, 0);
        drafted_.resize(count, 0);
        chart_.states.resize(count, {});
        chart_.states[0].end = 1;
        for (std::uint32_t i = 1; i < count; ++i) {
            const DraftState& declared = draft_.states[i];
            const StateId outer = ids_[declared.parent];
            StateDef& parent = chart_.states[outer];
            const StateId id = ids_[i] = std::exchange(parent.end, parent.end + sizes[i]);
            drafted_[id] = i;
            chart_.states[id] = {
                .parent = outer, .end = id + 1, .name = declared.name, .depth = parent.depth + 1};
            if (parent.depth == Chart::max_depth) {
                mistake(ErrorCode::limit_reached, declared.where, id,
                        {"states nest at most ", Chart::max_depth, " deep"});
                return false;
            }
            if (declared.name == 0) {
                mistake(ErrorCode::bad_value, declared.where, outer, {"a state needs a name"});
            } else if (chart_.names.find(name_of(id)) != 0) {
                mistake(ErrorCode::duplicate_name, declared.where, id, {"another state has that name"});
            } else {
                chart_.names.set(name_of(id), id);
            }
        }
        chart_.set_words = StateSet::words_for(0, chart_.size());
        chart_.all_set_words = 2 * chart_.set_words;
        return true;
    }

    // The clauses, by kind, then by subject, then as they were said.
    void sort_clauses() {
        clauses_.resize(draft_.clauses.size());
        std::iota(clauses_.begin(), clauses_.end(), draft_.clauses.data());
        std::ranges::sort(clauses_, {}, [](const Clause* one) { return std::pair(key_of(one), one); });
    }
    static std::pair<Said, std::uint32_t> key_of(const Clause* clause) noexcept {
        return {clause->kind, clause->subject};
    }
    [[nodiscard]] std::span<const Clause* const> said(Said kind, std::uint32_t subject) const {
        return std::ranges::equal_range(clauses_, std::pair(kind, subject), {}, key_of);
    }

    // The first child from `child` on that is no history, or the end of `parent`.
    [[nodiscard]] StateId real_child(StateId parent, StateId child) const noexcept {
        while (child < chart_[parent].end && drafted(child).is_history()) child = chart_[child].end;
        return child;
    }

    void choose_form(StateId id) {
        StateDef& state = chart_.states[id];
        const DraftState& declared = drafted(id);
        const bool history = declared.is_history();
        const bool in_parallel = id != 0 && chart_[state.parent].form == Form::parallel;
        const auto refuse_form = [&](Pieces why) { contradiction(declared.where, id, why); };
        if (int{declared.parallel} + int{declared.final} + int{declared.shallow} + int{declared.deep} > 1) {
            refuse_form({"it can be only one of parallel, final, shallow history and deep history"});
        } else if ((history || declared.final) && id == 0) {
            refuse_form({"the root can be neither final nor a history"});
        } else if ((history || declared.final) && state.end > id + 1) {
            refuse_form({history ? "a history" : "a final state", " can have no states inside"});
        } else if (declared.final && in_parallel) {
            refuse_form({"a region cannot be final; put a final state inside it"});
        }

        if (real_child(id, id + 1) < state.end) {
            state.form = declared.parallel ? Form::parallel : Form::compound;
        } else if (history && id != 0) {
            state.form = declared.deep ? Form::deep_history : Form::shallow_history;
            add_memory(id);
        } else if (declared.final) {
            state.form = Form::final;
        }
        if (id != 0) state.region = in_parallel ? id : chart_[state.parent].region;
        chart_.has_conflicts = chart_.has_conflicts || in_parallel;
    }

    void add_memory(StateId history) {
        const StateId id = chart_[history].parent;
        StateDef& parent = chart_.states[id];
        if (parent.is_leaf())
            contradiction(drafted(history).where, history, {"a history needs a sibling to remember"});
        if (parent.memory != 0) return;
        parent.memory = chart_.all_set_words;
        chart_.all_set_words += StateSet::words_for(id, parent.end);
    }

    void fill_state(StateId id) {
        StateDef& state = chart_.states[id];
        const std::uint32_t subject = drafted_[id];
        state.enter = add_calls(Said::enter, subject, id);
        state.exit = add_calls(Said::exit, subject, id);
        state.update = add_calls(Said::update, subject, id);
        const Calls bodies = add_calls(Said::body, subject, id);
        if (!bodies.empty()) state.body = bodies.front();
        state.plays = drafted(id).plays;
        state.plays_name = drafted(id).plays_name;
        if (bodies.size() > 1)
            contradiction(said(Said::body, subject)[1]->where, id,
                          {"it has a body already; start more from an enter hook"});

        state.restarts_body = drafted(id).restarts_body;
        if (state.restarts_body && (bodies.empty() || drafted(id).body_is_no_play))
            contradiction(drafted(id).where, id, {"restart_if_interrupted needs a body that is a play"});
        add_deferrals(id);
        add_limits(id);
        const bool defers = !state.deferred.empty();
        state.plain = !state.body && state.update.empty() && state.form != Form::final;
        chart_.has_frames = chart_.has_frames || !state.update.empty();
        if (state.is_history() && (!state.plain || defers || !state.enter.empty() || !state.exit.empty()))
            contradiction(drafted(id).where, id,
                          {"a history is never active, so it can have no hooks, body or deferrals"});

        for (const Clause* clause : said(Said::formerly, subject)) add_former_name(id, *clause);
        state.initial = add_states(said(Said::initial, subject), id);
    }

    void add_deferrals(StateId id) {
        StateDef& state = chart_.states[id];
        const std::span<const Clause* const> clauses = said(Said::defer, drafted_[id]);
        const auto list = [&](bool only_outranking) {
            const std::size_t start = chart_.numbers.size();
            for (const Clause* clause : clauses) {
                const DraftDeferral& declared = draft_.deferrals[clause->value];
                if (!only_outranking || declared.options.outranks_ancestors)
                    chart_.numbers.push_back(declared.topic);
            }
            std::sort(chart_.numbers.begin() + start, chart_.numbers.end());
            return Deferrals{numbers_from(start)};
        };
        for (const Clause* clause : clauses) {
            const DraftDeferral& declared = draft_.deferrals[clause->value];
            if (declared.topic == 0 && !declared.all)
                mistake(ErrorCode::unknown_name, clause->where, id, {"the deferred signal is null"});
        }
        state.deferred = list(false);
        state.outranking = list(true);
        if (!state.deferred.empty()) chart_.has_deferrals = true;
        if (!state.outranking.empty()) chart_.has_outranking = chart_.has_conflicts = true;
    }

    void add_limits(StateId id) {
        const std::size_t start = chart_.limits.size();
        bool limited = false;
        for (const Clause* clause : said(Said::defer, drafted_[id])) {
            const DraftDeferral& declared = draft_.deferrals[clause->value];
            const DeferOptions& options = declared.options;
            if (options.newest < 0 || options.newest > DeferOptions::max_newest)
                mistake(ErrorCode::bad_value, clause->where, id,
                        {"a deferral's `newest` is from 0 to ", DeferOptions::max_newest});
            if (!options.time.valid() || options.time.flicks() < 0)
                mistake(ErrorCode::bad_time, clause->where, id,
                        {"a deferral's time is ", options.time.valid() ? "negative" : "NaN or too long"});
            limited = limited || options.newest != 0 || options.time != forever;
            chart_.limits.push_back(
                {id, declared.topic, static_cast<std::uint32_t>(options.newest), options.time.flicks()});
        }
        if (!limited) chart_.limits.resize(start);
    }

    void add_former_name(StateId id, const Clause& clause) {
        const std::string_view name = text(TextId(clause.value));
        if (id == 0 || name.empty()) {
            mistake(ErrorCode::bad_value, clause.where, id,
                    {id == 0 ? "the root has no names" : "a former name is empty"});
        } else if (const StateId holder = chart_.counterpart_of(name); holder != 0 && holder != id) {
            mistake(ErrorCode::duplicate_name, clause.where, id,
                    {"its former name \"", name, "\" belongs to the state \"", name_of(holder), "\""});
        } else {
            chart_.former_names.set(name, id);
        }
    }

    // A history that names no default leads to its parent's, unless that is a history of the parent's own.
    void add_default_entry(StateId id) {
        StateDef& state = chart_.states[id];
        if (!state.initial.empty() || state.is_leaf()) return;
        const StateId owner = state.is_history() ? state.parent : id;
        const StateList inherited = chart_[owner].initial;
        if (!inherited.empty() && !is_history_of(owner, inherited.front())) state.initial = inherited;
        if (!state.initial.empty()) return;
        const std::size_t start = chart_.numbers.size();
        const StateId end = chart_[owner].end;
        for (StateId child = real_child(owner, owner + 1); child < end;
             child = real_child(owner, chart_[child].end)) {
            chart_.numbers.push_back(child);
            if (chart_[owner].form != Form::parallel) break;
        }
        state.initial = numbers_from(start);
        // Its other histories share the list, so that the lists together are no longer than the chart.
        for (StateId child = id; state.is_history() && child < end; child = chart_[child].end) {
            if (chart_[child].is_history() && chart_[child].initial.empty())
                chart_.states[child].initial = state.initial;
        }
    }

    [[nodiscard]] bool is_history_of(StateId parent, StateId state) const noexcept {
        return chart_[state].is_history() && chart_[state].parent == parent;
    }
    [[nodiscard]] StateList numbers_from(std::size_t start) const noexcept {
        return {chart_.numbers.begin() + start, chart_.numbers.end()};
    }

    Calls add_calls(Said kind, std::uint32_t subject, StateId state) {
        const std::size_t start = chart_.calls.size();
        for (const Clause* clause : said(kind, subject)) {
            const Ref callback(clause->value);
            if (callback != 0) {
                chart_.calls.push_back({core_.type_of(callback)->invoke, core_.object(callback)});
            } else {
                mistake(ErrorCode::bad_value, clause->where, state,
                        {kind == Said::body ? "its action was refused" : "a function is null"});
                chart_.calls.push_back({});
            }
        }
        return {chart_.calls.begin() + start, chart_.calls.end()};
    }

    // Zero if there is none.
    StateId look_up(const Clause& clause, StateId from) {
        const std::string_view name = text(TextId(clause.value));
        const StateId found = chart_.names.find(name);
        if (found == 0)
            mistake(ErrorCode::unknown_name, clause.where, from, {"no state is called \"", name, "\""});
        return found;
    }

    // The states that `clauses` name, in document order.
    StateList add_states(std::span<const Clause* const> clauses, StateId from) {
        const std::size_t start = chart_.numbers.size();
        for (const Clause* clause : clauses) {
            const StateId found = look_up(*clause, from);
            if (found != 0 && (clause->kind != Said::initial || can_start(from, found, clause->where)))
                chart_.numbers.push_back(found);
        }
        // A history stands for all of its parent. In this order, any clash shows between neighbours.
        const auto extent = [this](StateId id) { return chart_[id].is_history() ? chart_[id].parent : id; };
        std::ranges::sort(chart_.numbers.begin() + start, chart_.numbers.end(), {},
                          [&](StateId id) { return std::pair(extent(id), id); });
        const StateList states = numbers_from(start);
        for (std::size_t i = 1; i < states.size(); ++i) {
            if (in_different_regions(extent(states[i - 1]), extent(states[i]))) continue;
            contradiction(clauses.back()->where, from,
                          {"\"", name_of(states[i - 1]), "\" and \"", name_of(states[i]),
                           "\" cannot be entered together, as they are not in different regions"});
        }
        return states;
    }

    bool can_start(StateId id, StateId initial, Where where) {
        const bool history = chart_[id].is_history();
        const StateId owner = history ? chart_[id].parent : id;
        const bool inside = chart_.holds(owner, initial);
        if (inside && !(history && is_history_of(owner, initial))) return true;
        const char* const outside = history ? "not inside its parent" : "not inside it";
        const char* const fault = inside ? "a history of the same parent" : outside;
        contradiction(where, id, {"its initial state \"", name_of(initial), "\" is ", fault});
        return false;
    }

    [[nodiscard]] bool in_different_regions(StateId first, StateId second) const noexcept {
        TACTUS_ASSERT(first <= second);
        StateId common = first;
        while (common != second && !chart_.holds(common, second)) common = chart_[common].parent;
        return common != first && chart_[common].form == Form::parallel;
    }

    void add_transitions() {
        const auto place_of = [this](std::uint32_t i) {
            return std::pair(ids_[draft_.transitions[i].source], occasion_of(draft_.transitions[i].trigger));
        };
        Vec<std::uint32_t> order(core_.memory);
        order.resize(draft_.transitions.size());
        std::iota(order.begin(), order.end(), 0U);
        std::ranges::sort(order, {}, [&](std::uint32_t i) { return std::pair(place_of(i), i); });
        std::uint32_t next = 0;
        for (StateId id = 0; id < chart_.size(); ++id) {
            auto& bounds = chart_.states[id].transitions;
            for (std::size_t group = 0; group < bounds.size(); ++group) {
                bounds[group] = next;
                const std::pair place(id, static_cast<Occasion>(group));
                while (next < order.size() && place_of(order[next]) == place) add_transition(order[next++]);
            }
        }
    }

    void add_transition(std::uint32_t index) {
        const DraftTransition& declared = draft_.transitions[index];
        const StateId source = ids_[declared.source];
        TransitionDef added{.topic = declared.topic,
                            .source = source,
                            .trigger = declared.trigger,
                            .local = declared.local,
                            .targets = add_states(said(Said::target, index), source),
                            .time = declared.time};
        added.guards = add_calls(Said::guard, index, source);
        added.effects = add_calls(Said::effect, index, source);
        for (const Call& chooser : add_calls(Said::chooser, index, source)) added.chooser = &chooser;
        add_change(added, index);
        add_name(added, index);
        check_trigger(added, declared.where);
        for (const Said kind : {Said::guard, Said::effect}) {
            for (const Clause* clause : said(kind, index)) check_argument(added, *clause);
        }

        chart_.states[source].awaited |= awaited_by(added.trigger);
        if (declared.published) add_published(added, declared.where);
        if (added.trigger == Trigger::timeout || added.trigger == Trigger::watch)
            chart_.states[source].plain = false;
        if (occasion_of(added.trigger) == Occasion::any_time) chart_.has_eventless = true;
        if (added.trigger == Trigger::condition) chart_.has_conditions = chart_.has_frames = true;
        chart_.transitions.push_back(added);
    }

    void add_published(TransitionDef& transition, Where where) {
        if (occasion_of(transition.trigger) != Occasion::message)
            return contradiction(where, transition.source,
                                 {"only a transition for a message can hear it published"});
        if (published_.find(transition.topic) == 0) chart_.published.push_back(transition.topic);
        published_.set(transition.topic, 1);
        transition.topic.number |= published_topic;
    }

    void add_change(TransitionDef& transition, std::uint32_t index) {
        bool settled = !said(Said::target, index).empty();
        for (const auto& [kind, change] :
             {std::pair(Said::push, Change::push), {Said::pop, Change::pop}, {Said::back, Change::back}}) {
            for (const Clause* clause : said(kind, index)) {
                if (std::exchange(settled, true))
                    contradiction(clause->where, transition.source,
                                  {"a transition can have only one of to, push, pop and back"});
                transition.change = change;
                if (kind == Said::push) transition.pushed = look_up(*clause, transition.source);
            }
        }
    }

    void add_name(TransitionDef& transition, std::uint32_t index) {
        const StateId id = transition.source;
        for (const Clause* clause : said(Said::name, index)) {
            const KeyPair key{id, clause->value};
            if (transition.trigger != Trigger::timeout || transition.name != 0) {
                contradiction(clause->where, id, {"only a timeout can have a name, and only one"});
            } else if (clause->value == 0) {
                mistake(ErrorCode::bad_value, clause->where, id, {"a timeout's name is empty"});
            } else if (timeout_names_.find(key) != 0) {
                mistake(ErrorCode::duplicate_name, clause->where, id,
                        {"two of its timeouts are called \"", text(TextId(clause->value)), "\""});
            }
            transition.name = TextId(clause->value);
            timeout_names_.set(key, 1);
        }
    }

    void check_trigger(const TransitionDef& transition, Where where) {
        const StateId id = transition.source;
        const StateDef& source = chart_[id];
        const Occasion occasion = occasion_of(transition.trigger);
        if (source.is_history()) {
            contradiction(where, id, {"a history is never active, so it can have no transitions"});
        } else if (occasion == Occasion::message && transition.topic == 0) {
            mistake(ErrorCode::unknown_name, where, id, {"the signal is null"});
        } else if (!transition.time.valid() || transition.time.flicks() < 0) {
            mistake(ErrorCode::bad_time, where, id,
                    {"a timeout is ", transition.time.valid() ? "negative" : "NaN or too long"});
        } else if (occasion == Occasion::body_end && said(Said::body, drafted_[id]).empty()) {
            contradiction(where, id, {"it waits for its body to end, but plays, attaches or spawns none"});
        } else if (occasion == Occasion::final && source.is_leaf()) {
            contradiction(where, id, {"it waits for a final state, but has no states inside"});
        }
    }

    void check_argument(const TransitionDef& transition, const Clause& clause) {
        if (clause.value == 0) return;
        const Type& callback = *core_.type_of(Ref(clause.value));
        const Type* const message = core_.names.type(transition.topic).type;
        const bool ends_body = occasion_of(transition.trigger) == Occasion::body_end;
        if (callback.takes == Takes::nothing || (callback.takes == Takes::outcome && ends_body)) return;
        if (callback.takes == Takes::object && same_type(callback.argument, message)) return;
        std::string_view offered = ends_body ? "an Outcome" : "nothing";
        if (message != nullptr) offered = core_.names.type_name(transition.topic);
        mistake(ErrorCode::wrong_type, clause.where, transition.source,
                {clause.kind == Said::guard ? "a guard" : "a `run` callback",
                 " takes the wrong argument; its transition has ", offered, " to give"});
    }

    const Draft& draft_;
    const Core& core_ = draft_.core;
    Definition& chart_;
    Each<Error> report_;
    Vec<StateId> ids_{core_.memory};            // of each drafted state
    Vec<std::uint32_t> drafted_{core_.memory};  // the other way round
    Vec<const Clause*> clauses_{core_.memory};
    FlatMap<KeyPair, std::uint32_t> timeout_names_{core_.memory};  // by state and name
    FlatMap<std::uint64_t, std::uint32_t> published_{core_.memory};
    bool sound_ = true;
};

}  // namespace

void compile(const Draft& draft, Definition& definition, Each<Error> report) {
    ChartCompiler(draft, definition, report).run();
}

}  // namespace tactus::detail
