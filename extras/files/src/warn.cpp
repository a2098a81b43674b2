// What is allowed, and yet likely a slip. The scene has passed `check`.

#include "check.hpp"

#include <algorithm>
#include <set>

namespace tactus::files::detail {
namespace {

using Type = StepModel::Type;
using Trigger = TransitionModel::Trigger;

// Whether a step can fail. Only perhaps, if that takes the game's code, the end of another entity, or a lost
// property.
enum class Failing : std::uint8_t { no, perhaps, yes };

class Failures {
public:
    explicit Failures(const Scene& scene) : scene_(scene), known_(scene.steps.size()) {}

    Failing of(StepIndex index) {
        if (known_[index]) return *known_[index];
        const StepModel& step = scene_.steps[index];
        const bool is_open =
            step.entity || step.type == Type::call || (step.move && step.move->shape != Move::Shape::set);
        const Failing found = std::max(work_out(step), is_open ? Failing::perhaps : Failing::no);
        known_[index] = found;
        return found;
    }

    // Of a branch of a priority: whether nothing makes it give way to those below.
    bool is_last_resort(StepIndex branch) {
        const Expression* const when = scene_.steps[branch].expression;
        return (when == nullptr || when->constant().value_or(0) != 0) && of(branch) == Failing::no;
    }

private:
    Failing work_out(const StepModel& step) {
        std::vector<Failing> children;
        children.reserve(step.children.size());
        for (const StepIndex child : step.children) children.push_back(of(child));
        std::ranges::sort(children);
        const Failing any = children.empty() ? Failing::no : children.back();
        if (step.type == Type::timeout) return Failing::yes;
        if (step.type == Type::fallback) return children.empty() ? Failing::yes : children.front();
        if (step.type != Type::tree) return any;
        switch (step.op) {
            case Op::watch_until:
            case Op::attempt:
            case Op::loop: return Failing::no;
            case Op::retry: return !step.passes ? Failing::no : step.passes == 0 ? Failing::yes : any;
            case Op::need: return children[static_cast<std::size_t>(step.passes.value_or(1) - 1)];
            case Op::priority: return first_resort(step);
            case Op::best:
                return std::ranges::any_of(step.children,
                                           [&](StepIndex branch) { return is_above_zero(branch); })
                           ? any
                           : Failing::yes;
            case Op::check:
            case Op::invert:
            case Op::cooldown:
            case Op::while_true: return Failing::yes;
            default: return any;
        }
    }
    Failing first_resort(const StepModel& priority) {
        Failing least = Failing::yes;
        for (const StepIndex branch : priority.children) {
            if (scene_.steps[branch].expression == nullptr || is_above_zero(branch))
                least = std::min(least, of(branch));
        }
        return least;
    }
    [[nodiscard]] bool is_above_zero(StepIndex branch) const {
        return scene_.steps[branch].expression->constant().value_or(0) > 0;
    }

    const Scene& scene_;
    std::vector<std::optional<Failing>> known_;
};

void warn_of_branches(const Scene& scene, const StepModel& choice, Failures& failures, Report& report) {
    bool is_shut = false;
    std::set<std::string_view> settled;  // the conditions of branches that cannot fail
    for (const StepIndex index : choice.children) {
        const StepModel& branch = scene.steps[index];
        const Expression* const asked = branch.expression;
        const double value = asked != nullptr ? asked->constant().value_or(1) : branch.number;
        const char* why = nullptr;
        if (choice.op == Op::priority ? value == 0 : value <= 0)
            why = choice.op == Op::priority ? "its condition is false" : "its number is not above 0";
        if (asked != nullptr && settled.contains(asked->text))
            why = "one above it has the same condition, and cannot fail";
        if (is_shut) why = "one above it is always open, and cannot fail";
        if (why != nullptr) report.error(branch.at, std::string("this branch can never be chosen: ") + why);
        if (choice.op != Op::priority) continue;
        is_shut = is_shut || failures.is_last_resort(index);
        const auto may_vary = [](const Token& token) {
            return token.op == TermOp::random || token.op == TermOp::query;
        };
        if (asked != nullptr && failures.of(index) == Failing::no &&
            std::ranges::none_of(asked->tokens, may_vary))
            settled.insert(asked->text);
    }
}

// The states that the file's own transitions can lead to.
class Reach {
public:
    explicit Reach(const MachineModel& machine)
        : states_(machine.states),
          children_(states_.size()),
          active_(states_.size()),
          entered_(states_.size()) {
        for (std::size_t i = 1; i < states_.size(); ++i) {
            by_name_[states_[i].name.text] = i;
            if (!states_[i].history) children_[states_[i].parent].push_back(i);
        }
        for (targets_.push_back(0); !targets_.empty();) {
            const std::size_t target = targets_.back();
            targets_.pop_back();
            enter(target);
        }
    }

    [[nodiscard]] bool has(std::size_t state) const { return active_[state]; }

private:
    void aim_at(const std::vector<Name>& names) {
        for (const Name& name : names) targets_.push_back(by_name_.at(name.text));
    }

    void enter(std::size_t target) {
        if (entered_[target]) return;
        entered_[target] = true;
        const StateModel& state = states_[target];
        aim_at(state.initial);
        if (state.initial.empty() && state.history) targets_.push_back(state.parent);
        if (state.initial.empty() && !children_[target].empty())
            targets_.push_back(children_[target].front());
        for (std::size_t at = target; !active_[at]; at = states_[at].parent) {
            active_[at] = true;
            if (states_[at].parallel)
                targets_.insert(targets_.end(), children_[at].begin(), children_[at].end());
            for (const TransitionModel& transition : states_[at].transitions) {
                aim_at(transition.targets);
                if (transition.push) aim_at({transition.push});
            }
        }
    }

    const std::vector<StateModel>& states_;
    std::map<std::string_view, std::size_t> by_name_;
    std::vector<std::vector<std::size_t>> children_;
    std::vector<bool> active_;
    std::vector<bool> entered_;  // as a target, and so with its initial states
    std::vector<std::size_t> targets_;
};

void warn_of_states(const MachineModel& machine, Failures& failures, Report& report) {
    const Reach reach(machine);
    for (std::size_t index = 0; index < machine.states.size(); ++index) {
        const StateModel& state = machine.states[index];
        const std::string name = index == 0 ? "the machine" : "the state " + in_quotes(state.name.text);
        if (!reach.has(index) && reach.has(state.parent) && !state.history)
            report.error(state.name.at, name + " is unreachable: no transition leads to it");
        bool hears_failure = false;
        for (const TransitionModel& transition : state.transitions) {
            const bool is_failure = transition.trigger == Trigger::failed;
            hears_failure = hears_failure || is_failure;
            if (!state.play && (is_failure || transition.trigger == Trigger::done))
                report.error(transition.at, std::string(is_failure ? R"("failed")" : R"("done")") +
                                                " never comes, since " + name + R"( has no "play")");
        }
        if (state.play && !hears_failure &&
            failures.of(*state.play) >= (state.fail_step ? Failing::perhaps : Failing::yes))
            report.error(state.name.at,
                         R"(the "play" of )" + name + R"( can fail, and it has no "failed" transition)");
    }
}

// Any message may come from the game, so one that nobody is known to send is no error. But it is likely a
// slip if a near name is known.
void warn_of_near_messages(const Scene& scene, const Catalog* game, Report& report) {
    const MessageUses uses = message_uses(scene);
    std::set<std::string_view> of_game;
    if (game != nullptr) {
        for (const ByName<Sizes>* names : {&game->signals, &game->types}) {
            for (const auto& [name, fields] : *names) of_game.insert(name);
        }
    }
    std::set<std::string_view> sent = of_game;
    for (const Name& name : uses.sent) sent.insert(name.text);
    for (const auto& [name, fields] : scene.messages) sent.insert(name);
    for (const Name& name : uses.awaited) {
        const std::string hint = sent.contains(name.text) ? "" : report.hint(name.text, sent);
        if (!hint.empty()) report.error(name.at, "the file never sends " + in_quotes(name.text) + hint);
    }
    std::set<std::string_view> awaited;
    for (const Name& name : uses.awaited) awaited.insert(name.text);
    for (const Name& name : uses.sent) {
        const bool is_known =
            awaited.contains(name.text) || of_game.contains(name.text) || scene.messages.contains(name.text);
        const std::string hint = is_known ? "" : report.hint(name.text, of_game);
        if (!hint.empty()) report.error(name.at, "the game does not know " + in_quotes(name.text) + hint);
    }
}

// A message that the file only publishes reaches none of its listeners that lack "published".
void warn_of_unheard(const Scene& scene, Report& report) {
    std::set<std::string_view> only_published;
    for (const StepModel& step : scene.steps) {
        if (step.type == Type::send && step.flags != 0) only_published.insert(step.name);
    }
    for (const StepModel& step : scene.steps) {
        if (step.type == Type::send && step.flags == 0) only_published.erase(step.name);
    }
    for (const Command& command : scene.script) {
        if (command.verb == Command::Verb::send) only_published.erase(command.name.text);
    }
    const auto warn = [&](const Name& name) {
        if (only_published.contains(name.text))
            report.error(name.at, "the file only publishes " + in_quotes(name.text) +
                                      R"(, which is not heard without "published": true)");
    };
    for (const StepModel& step : scene.steps) {
        if (step.type == Type::wait_for && step.flags == 0) warn({step.name, step.at});
    }
    for (const auto& [name, machine] : scene.machines) {
        for (const StateModel& state : machine.states) {
            for (const TransitionModel& transition : state.transitions) {
                if (!transition.published) std::ranges::for_each(transition.messages, warn);
            }
        }
    }
}

// States and cooldowns may be the game's too, so again only a near name tells of a slip.
void warn_of_near_names(const Scene& scene, Report& report) {
    std::set<std::string_view> states;
    std::set<std::string_view> cooldowns;
    for (const auto& [name, machine] : scene.machines) {
        for (const StateModel& state : machine.states) states.insert(state.name.text);
    }
    for (const StepModel& step : scene.steps) {
        if (step.op == Op::cooldown) cooldowns.insert(step.name);
    }
    for (const Expression& expression : scene.expressions) {
        for (const Token& token : expression.tokens) {
            const std::set<std::string_view>& known = token.op == TermOp::is_in ? states : cooldowns;
            if ((token.op != TermOp::is_in && token.op != TermOp::ready) || known.contains(token.name))
                continue;
            if (const std::string hint = report.hint(token.name, known); !hint.empty())
                report.error(token.at, "the file has nothing called " + in_quotes(token.name) + hint);
        }
    }
}

// Any mark may be for the hook that hears them all.
void warn_of_near_marks(const Scene& scene, const Catalog& game, Report& report) {
    for (const StepModel& step : scene.steps) {
        if (step.type != Type::mark || game.marks.contains(step.name)) continue;
        if (const std::string hint = report.hint(step.name, game.marks); !hint.empty())
            report.error(step.at, "the game has no handler for the mark " + in_quotes(step.name) + hint);
    }
}

// Most queries read the game's own data, whose changes wake no condition.
void warn_of_unwatched_queries(const Scene& scene, Report& report) {
    const auto warn = [&](StepIndex asker, const char* advice) {
        const Expression* const asked = scene.steps[asker].expression;
        if (asked == nullptr) return;
        const auto query = std::ranges::find(asked->tokens, TermOp::query, &Token::op);
        if (query != asked->tokens.end())
            report.error(query->at, in_quotes(query->name) +
                                        " is not asked again when the game's own data changes; " + advice);
    };
    for (StepIndex index = 0; index < scene.steps.size(); ++index) {
        const StepModel& step = scene.steps[index];
        constexpr const char* advice = R"(give the step an "every")";
        if (step.time) continue;
        if (step.op == Op::watch_until || step.op == Op::while_true) warn(index, advice);
        // With "hold", asking only when a branch has ended is usually what the author wants.
        const bool holds = (step.flags & static_cast<std::uint8_t>(StepFlag::hold)) != 0;
        if ((step.op != Op::priority && step.op != Op::best) || holds) continue;
        for (const StepIndex branch : step.children) warn(branch, advice);
    }
    for (const auto& [name, machine] : scene.machines) {
        for (const StateModel& state : machine.states) {
            for (const TransitionModel& transition : state.transitions) {
                if (transition.condition)
                    warn(*transition.condition, R"(play a "wait_until" with an "every" instead)");
            }
        }
    }
}

}  // namespace

MessageUses message_uses(const Scene& scene) {
    MessageUses uses;
    for (const Command& command : scene.script) {
        if (command.verb == Command::Verb::send) uses.sent.push_back(command.name);
    }
    for (const StepModel& step : scene.steps) {
        if (step.type == Type::send) uses.sent.push_back({step.name, step.at});
        if (step.type == Type::wait_for) uses.awaited.push_back({step.name, step.at});
    }
    for (const auto& [name, machine] : scene.machines) {
        for (const StateModel& state : machine.states) {
            for (const auto& deferral : state.deferred) uses.awaited.push_back(deferral.message);
            for (const TransitionModel& transition : state.transitions)
                uses.awaited.insert(uses.awaited.end(), transition.messages.begin(),
                                    transition.messages.end());
        }
    }
    return uses;
}

std::vector<SceneError> find_warnings(const Scene& scene, const Catalog* game) {
    Report report;
    Failures failures(scene);
    for (const StepModel& step : scene.steps) {
        const bool is_choice = step.op == Op::priority || step.op == Op::best || step.op == Op::random;
        if (is_choice) warn_of_branches(scene, step, failures, report);
    }
    for (const auto& [name, machine] : scene.machines) warn_of_states(machine, failures, report);
    warn_of_near_messages(scene, game, report);
    warn_of_unheard(scene, report);
    warn_of_near_names(scene, report);
    warn_of_unwatched_queries(scene, report);
    if (game != nullptr) warn_of_near_marks(scene, *game, report);
    std::vector<SceneError> warnings = report.diagnostics(scene.file, scene.text);
    for (SceneError& warning : warnings) warning.is_warning = true;
    return warnings;
}

}  // namespace tactus::files::detail
