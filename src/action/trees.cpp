#include "action/trees.hpp"

#include <cmath>

namespace tactus::detail {
namespace {

constexpr Progress not_allowed{Progress::failure, Reason::requested};
constexpr unsigned tally_bits = 24;  // of the count of a `need`: its successes lie above its failures
static_assert(max_steps < 1U << tally_bits);

}  // namespace

// One step of a tree, in one run of an interpreter.
class TreeStep {
public:
    TreeStep(Trees& trees, Interpreter& interpreter, Index node) noexcept
        : trees_(trees), it_(interpreter), node_(node) {}

    Progress begin();
    Progress child_ended(Index child, Progress result);
    // Its vigil is due.
    void ask();

private:
    // What conditions read while this lives is kept, on top of `core.reads`. It stays there for an outer one.
    class Reading : Fixed {
    public:
        explicit Reading(Interpreter& interpreter) noexcept : it_(interpreter) { ++it_.readings_; }
        ~Reading() {
            if (--it_.readings_ == 0) it_.core_.reads.truncate(first_);
        }
        [[nodiscard]] std::span<const Read> all() const noexcept {
            return std::span<const Read>(it_.core_.reads).subspan(first_);
        }

    private:
        Interpreter& it_;
        std::size_t first_ = it_.core_.reads.size();
    };

    Progress settle(Progress result) { return result.ended() ? it_.leave(node_, result) : result; }
    Index spawn_body() { return it_.spawn(node_, own_.pc + 1, step_.end); }
    [[nodiscard]] Index running_child() const noexcept;
    // Calls `visit(number, pc)` for each option, while that returns true.
    template <class Visit>
    void each_option(Visit visit) const {
        std::uint32_t number = 1;
        for (std::uint32_t pc = own_.pc + 1; pc < step_.end && visit(number, pc); pc = script_[pc].end)
            ++number;
    }
    Index vigil(std::uint64_t order);
    Index vigil() { return vigil_ != 0 ? vigil_ : vigil(next_order(core_)); }
    [[nodiscard]] std::uint64_t& stream() const noexcept;

    Progress wrap();
    Progress wrapped(Progress result) const noexcept;
    Progress test(bool goes_on);
    Progress retry(Index child, Progress result);
    Progress begin_need();
    Progress tally(Index child, Progress result);
    Progress draw_option();
    Progress cool_down();
    Progress loop(Index child);
    Progress run_option(std::uint32_t number, std::uint32_t pc, Index old, Index& child);
    Progress choose_best();
    Progress choose_first_open();
    std::uint32_t ask_priority(std::uint32_t running, std::uint32_t& chosen_pc);
    void spend(std::uint32_t option, std::span<const Read> reads);

    Trees& trees_;
    Interpreter& it_;
    Index node_;
    Core& core_ = it_.core_;
    const Script& script_ = it_.script_;
    Strand& own_ = it_.strand(node_);
    const Instruction& step_ = script_[own_.pc];
    Index vigil_ = traits_of(step_.op).watches ? find_vigil(core_, node_) : 0;
};

std::uint32_t option_of(const Script& script, std::uint32_t choice, const Node& child) noexcept {
    std::uint32_t number = 1;
    for (std::uint32_t pc = choice + 1; pc < script[choice].end; pc = script[pc].end, ++number) {
        if (script[pc].end == stop_step(child)) return number;
    }
    return 0;
}

Index TreeStep::running_child() const noexcept {
    return core_.live_child(node_, KindId::strand);
}

// The random stream of the step's entity.
std::uint64_t& TreeStep::stream() const noexcept {
    Index target = 0;
    it_.playback_.find_target(it_.play_node_, script_, step_, target);
    return target != 0 ? core_.entity(target).random : core_.state.random;
}

Index TreeStep::vigil(std::uint64_t order) {
    vigil_ = add_vigil(core_, node_, order);
    const Flicks every = step_.time != 0 ? script_.get<Duration>(step_.time).flicks() : max_flicks;
    if (every == max_flicks) return vigil_;
    if (every == 0) return fail(core_, node_, ErrorCode::bad_time, {"a step's `every` is zero"}), vigil_;
    const auto period = static_cast<std::uint64_t>(every);
    ask_every(core_, vigil_,
              step_.has(StepFlag::spread) ? 1 + static_cast<Flicks>(draw(stream()) % period) : every, every);
    return vigil_;
}

// ---- Steps with one child

Progress TreeStep::wrapped(Progress result) const noexcept {
    if (!result.ended()) return result;
    if (step_.op == Op::invert) return result == Progress::done ? not_allowed : Progress::done;
    return step_.op == Op::attempt ? Progress::done : result;
}

Progress TreeStep::wrap() {
    return settle(wrapped(it_.run(spawn_body())));
}

// For `watch_until` and `while_true`: `waiting` if the condition's answer is `goes_on`, which is then
// watched.
Progress TreeStep::test(bool goes_on) {
    const Reading reading(it_);
    const bool holds = it_.ask(step_);
    if (it_.interrupted()) return Progress::gone;
    if (holds != goes_on) return holds ? Progress::done : not_allowed;
    const Index watching = vigil();
    if (it_.interrupted()) return Progress::gone;
    core_.vigil(watching).note_answer(0, holds);
    set_reads(core_, watching, reading.all());
    return Progress::waiting;
}

Progress TreeStep::retry(Index child, Progress result) {
    const auto attempts = script_.get<std::int64_t>(step_.value);
    while (result == Progress::failure && ++own_.count() < attempts) {
        if (attempts == endless && it_.cuts_short(node_)) break;
        if (!it_.count_pass(attempts == endless, step_.end - own_.pc)) return Progress::gone;
        it_.strand(child).pc = own_.pc + 1;
        result = it_.run(child);
    }
    return settle(result);
}

Progress TreeStep::cool_down() {
    Index target = 0;
    if (!it_.playback_.find_target(it_.play_node_, script_, step_, target)) return entity_gone;
    const TextId name(step_.subject);
    {
        const Noting noting(core_, it_.readings_ != 0);
        if (!trees_.cooldowns.spend(target, name, script_.get<Duration>(step_.time).flicks()))
            return not_allowed;
    }
    return wrap();
}

// Begins passes until one waits, or one never does. `child` is zero if no pass has left one.
Progress TreeStep::loop(Index child) {
    if (vigil_ != 0) set_reads(core_, vigil_, {});
    own_.doing = Doing::grouping;
    if (child == 0) child = spawn_body();
    it_.strand(child).pc = own_.pc + 1;
    const Reading reading(it_);
    if (const Progress result = it_.run(child); !result.ended()) return result;
    if (it_.cuts_short(node_)) return it_.leave(node_, Progress::done);
    end(core_, child);
    own_.doing = Doing::dormant;
    if (vigil_ == 0) vigil(static_cast<std::uint64_t>(own_.count()));
    if (it_.interrupted()) return Progress::gone;
    set_reads(core_, vigil_, reading.all());
    return Progress::waiting;
}

// ---- Steps with several

// A child has ended.
Progress TreeStep::tally(Index child, Progress result) {
    own_.count() += result == Progress::done ? std::int64_t{1} << tally_bits : 1;
    const auto need = script_.get<std::int64_t>(step_.value);
    const std::int64_t failures = own_.count() & ((1 << tally_bits) - 1);
    if (own_.count() >> tally_bits >= need || step_.subject - failures < need)
        return it_.leave(node_, result);
    end(core_, child);
    return Progress::waiting;
}

Progress TreeStep::begin_need() {
    for (std::uint32_t pc = own_.pc + 1; pc < step_.end; pc = script_[pc].end) {
        const std::uint32_t passes = it_.instant_passes_;
        const Index child = it_.spawn(node_, pc, script_[pc].end);
        Progress result = it_.run(child);
        if (result == Progress::waiting) it_.instant_passes_ = passes;
        if (result.ended()) result = tally(child, result);
        if (result != Progress::waiting) return result;
    }
    return Progress::waiting;
}

// Ends the `old` child, if there is one, and runs an option as the new `child`.
Progress TreeStep::run_option(std::uint32_t number, std::uint32_t pc, Index old, Index& child) {
    if (old != 0) end(core_, old, cancelled(Reason::owner_ended));
    if (it_.interrupted()) return Progress::gone;
    if (core_.tracing()) {
        const std::pmr::string ordinal = join(core_.memory, {number});
        const std::string_view name = core_.names.text(TextId(script_[pc].subject));
        trace(core_, {.kind = EventKind::branch,
                      .name = name.empty() ? ordinal : name,
                      .entity = core_.id<Entity>(it_.play_node_.entity),
                      .work = core_.id<Handle>(it_.play_),
                      .where = site_of(core_, it_.play_)});
    }
    return it_.run(child = it_.spawn(node_, pc + 1, script_[pc].end));
}

Progress TreeStep::draw_option() {
    Scratch<double> sums(trees_.weight_scratch);
    each_option([&](std::uint32_t /*number*/, std::uint32_t pc) {
        const Instruction& option = script_[pc];
        const double weight =
            option.is_asked() ? trees_.score(it_, option) : script_.get<double>(option.value);
        sums.push_back((sums.empty() ? 0 : sums[sums.size() - 1]) + std::clamp(weight, 0.0, max_weight));
        return !it_.interrupted();
    });
    if (it_.interrupted()) return Progress::gone;
    const double total = sums[sums.size() - 1];
    if (total == 0) return not_allowed;
    // The share is below 1, but the product may round up.
    const double share = share_of_random(draw(stream()));
    const double drawn = share * total;
    Progress result = not_allowed;
    each_option([&](std::uint32_t number, std::uint32_t pc) {
        if (sums[number - 1] <= drawn && sums[number - 1] != total) return true;
        Index child = 0;
        return result = run_option(number, pc, 0, child), false;
    });
    return result;
}

Progress TreeStep::choose_best() {
    const Index old = running_child();
    const std::uint32_t running = old != 0 ? option_of(script_, own_.pc, core_.node(old)) : 0;
    struct {
        double score = 0;
        std::uint32_t number = 0;
        std::uint32_t pc = 0;
    } best;
    double running_score = 0;
    const Index watching = vigil();
    {
        const Reading reading(it_);
        each_option([&](std::uint32_t number, std::uint32_t pc) {
            const double score = it_.interrupted() ? 0 : trees_.score(it_, script_[pc]);
            if (it_.interrupted()) return false;
            core_.vigil(watching).note_answer(number - 1, score > 0);
            if (score > best.score) best = {score, number, pc};
            if (number == running) running_score = score;
            return true;
        });
        if (it_.interrupted()) return Progress::gone;
        set_reads(core_, watching, reading.all());
    }
    if (best.number == 0) return not_allowed;
    if (running_score > 0 && best.score - running_score <= script_.get<double>(step_.value))
        return Progress::waiting;
    Index child = 0;
    return run_option(best.number, best.pc, old, child);
}

// Asks the conditions, and watches what they read. Returns the number of the first open option, or zero.
std::uint32_t TreeStep::ask_priority(std::uint32_t running, std::uint32_t& chosen_pc) {
    Pool<ReadRecord>& records = core_.state.watched.reads;
    const auto each_spent_read = [&](auto visit) {
        for (RecordIndex at = core_.vigil(vigil_).first_read; at != 0; at = records[at].next) {
            if (records[at].read.branch - 1 < step_.subject) visit(records[at].read);
        }
    };
    Scratch<std::uint32_t> spent(core_.number_scratch);
    std::fill_n(spent.extend(step_.subject + 1), step_.subject + 1, 0U);
    std::uint32_t last_spent = 0;
    each_spent_read(
        [&](const Read& read) { spent[read.branch] = 1, last_spent = std::max(last_spent, read.branch); });
    each_spent_read([&](const Read& read) { spent[read.branch] &= read.changed ? 0U : 1U; });

    std::uint32_t chosen = 0;
    const Reading reading(it_);
    each_option([&](std::uint32_t number, std::uint32_t pc) {
        if (chosen != 0 && spent[number] == 0) return number < last_spent;
        const bool is_asked = script_[pc].is_asked() && !(number == running && step_.has(StepFlag::hold));
        const bool holds = !is_asked || it_.ask(script_[pc]);
        if (it_.interrupted()) return false;
        if (is_asked) core_.vigil(vigil_).note_answer(number - 1, holds);
        if (holds && spent[number] == 0) chosen = number, chosen_pc = pc;
        if (!holds) spent[number] = 0;
        return true;
    });
    if (it_.interrupted()) return 0;
    const std::size_t asked = core_.reads.size();
    each_spent_read([&](const Read& read) {
        if (spent[read.branch] != 0) core_.reads.push_back(read);
    });
    set_reads(core_, vigil_, reading.all());
    core_.reads.truncate(asked);
    return chosen;
}

// Marks an option as spent. A change to any of `reads` undoes that.
void TreeStep::spend(std::uint32_t option, std::span<const Read> reads) {
    Scratch<Read> all(trees_.read_scratch);
    Pool<ReadRecord>& records = core_.state.watched.reads;
    for (RecordIndex at = core_.vigil(vigil_).first_read; at != 0; at = records[at].next)
        all.push_back(records[at].read);
    all.push_back({.branch = option});
    for (const Read& read : reads) all.push_back({read.subject, option});
    set_reads(core_, vigil_, {all.begin(), all.size()});
}

Progress TreeStep::choose_first_open() {
    vigil();
    for (Index old = running_child(); !it_.interrupted();) {
        const std::uint32_t running = old != 0 ? option_of(script_, own_.pc, core_.node(old)) : 0;
        std::uint32_t pc = 0;
        const std::uint32_t chosen = ask_priority(running, pc);
        if (it_.interrupted()) break;
        if (chosen == 0 || chosen == running) return chosen == 0 ? not_allowed : Progress::waiting;
        const Reading reading(it_);
        Index child = 0;
        const Progress result = run_option(chosen, pc, std::exchange(old, {}), child);
        if (result != Progress::failure) return result;
        spend(chosen, reading.all());
        end(core_, child);
        it_.count_pass(true, step_.subject);
    }
    return Progress::gone;
}

// ---- The ways in

Progress TreeStep::begin() {
    switch (step_.op) {
        case Op::check: {
            const bool holds = it_.ask(step_);
            return it_.checked(holds ? Progress::done : not_allowed);
        }
        case Op::watch_until:
            if (it_.cuts_short(node_)) return Progress::done;
            own_.doing = Doing::waiting;
            it_.tie(node_, own_);
            return test(false);
        case Op::while_true: {
            const Progress tested = test(true);
            return tested == Progress::waiting ? wrap() : tested;
        }
        case Op::retry: {
            if (script_.get<std::int64_t>(step_.value) == 0) return not_allowed;
            const Index child = spawn_body();
            return retry(child, it_.run(child));
        }
        case Op::need: return begin_need();
        case Op::random: return settle(draw_option());
        case Op::cooldown: return cool_down();
        case Op::priority: return settle(choose_first_open());
        case Op::best: return settle(choose_best());
        case Op::loop:
            own_.count() = static_cast<std::int64_t>(next_order(core_));
            // Without a timer it needs no vigil until a pass fails to wait.
            if (step_.time != 0) vigil(static_cast<std::uint64_t>(own_.count()));
            return it_.interrupted() ? Progress::gone : loop(0);
        case Op::let: return trees_.compute(it_, step_, own_.pc) ? wrap() : Progress::gone;
        default: return wrap();
    }
}

Progress TreeStep::child_ended(Index child, Progress result) {
    if (step_.op == Op::retry) return retry(child, result);
    if (step_.op == Op::need) return tally(child, result);
    if (step_.op == Op::loop) {
        if (it_.cuts_short(node_)) return it_.leave(node_, Progress::done);
        return it_.count_pass(true, step_.end - own_.pc) ? loop(child) : Progress::gone;
    }
    if (step_.op != Op::priority || result == Progress::done) return it_.leave(node_, wrapped(result));
    vigil();
    if (it_.interrupted()) return Progress::gone;
    spend(option_of(script_, own_.pc, core_.node(child)), {});
    end(core_, child);
    return settle(choose_first_open());
}

void TreeStep::ask() {
    Progress result = Progress::waiting;
    switch (step_.op) {
        case Op::watch_until: result = test(false); break;
        case Op::while_true: result = test(true); break;
        case Op::priority: result = choose_first_open(); break;
        case Op::best: result = choose_best(); break;
        default: result = own_.doing == Doing::dormant ? loop(0) : result;
    }
    if (result.ended()) it_.conclude_step(node_, result);
}

Trees::Trees(Actions& actions, Cooldowns& cooldown_layer, Effects& effect_layer) noexcept
    : cooldowns(cooldown_layer),
      effects(effect_layer),
      formulas(actions.playback, actions.plays.tweens, cooldowns, effects),
      weight_scratch(actions.playback.core.memory),
      read_scratch(actions.playback.core.memory),
      plays_(actions.plays) {
    actions.plays.trees = this;
    actions.compiler_scratch.trees = Compiler::for_trees();
}

Progress Trees::begin(Interpreter& it, Index node) {
    return TreeStep(*this, it, node).begin();
}

Progress Trees::child_ended(Interpreter& it, Index node, Index child, Progress result) {
    return TreeStep(*this, it, node).child_ended(child, result);
}

// Of a play's pending askings, those of the steps around this one go first, from the outside in.
void Trees::ask(Index node) {
    Core& core = playback_.core;
    const Index play = playback_.play_of(node);
    const Index vigil = find_vigil(core, node);
    const std::uint64_t id = core.state.nodes.id(vigil);
    Scratch<std::uint64_t> pending(core.id_scratch);
    pending.push_back(id);
    for (Index at = node; at != play;) {
        at = core.node(at).parent;
        if (const Index outer = find_vigil(core, at); core.node(outer).seq != 0)
            pending.push_back(core.state.nodes.id(outer));
    }
    while (!pending.empty()) {
        const NodeRef next = core.state.nodes.find(pending.pop_back());
        if (next == 0) continue;
        if (next->has(Node::frozen)) {
            if (next->seq == 0) core.schedule(next, 0);
            continue;
        }
        core.unschedule(*next.node);
        const Index strand = next->parent;
        plays_.interpret(play, [&](Interpreter& it) { TreeStep(*this, it, strand).ask(); });
    }
}

}  // namespace tactus::detail
