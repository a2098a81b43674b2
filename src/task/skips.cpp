#include "task/skips.hpp"

#include "core/control.hpp"

#include <cmath>

namespace tactus::detail {
namespace {

constexpr std::uint32_t max_skip_steps = 1'000'000;
// A longer wait counts as endless: it is met last, and no time passes for it.
constexpr Flicks longest_skipped = max_flicks / 8;

constexpr KindSet keeps_time([](const KindTraits& row) {
    return row.id == KindId::play || row.id == KindId::timer || row.id == KindId::hold || is_task(row.id);
});

// `time` at another speed, rounded up.
Flicks scaled(Flicks time, double factor) noexcept {
    if (factor == 1 || time == never) return time;
    return static_cast<Flicks>(
        std::min(std::ceil(static_cast<double>(time) * factor), static_cast<double>(longest_skipped)));
}

}  // namespace

// What must end before the fiber's wait for work can: that work, or the first of its predecessors.
Index Skips::awaited_by(Index fiber) const {
    Index work = awaited_work(core(), tasks_.state_of(fiber));
    while (core().node(work).has(Node::chained)) work = predecessor_of(core(), work);
    return work;
}

// Whether time alone brings it to its end.
bool Skips::can_hurry(Index work) const {
    const Node& node = core().node(work);
    if (node.kind == KindId::play) return actions_.playback.strand(work).doing != Doing::resting;
    return is_task(node.kind) ||
           (keeps_time(node.kind) && node.seq != 0 && core().time_left(node) < longest_skipped);
}

void Skips::add(Index work, bool is_awaited) const {
    if (is_hurried_.find(work) != 0) return;
    is_hurried_.set(work, 1);
    hurried_.push_back({work, is_awaited});
}

void Skips::gather_awaited(Index task) const {
    hurried_.clear();
    is_hurried_.clear();
    add(task, true);
    for (std::size_t i = 0; i < hurried_.size(); ++i) {
        const Index work = hurried_[i].work;
        if (!is_task(core().node(work).kind) || !tasks_.has_begun(work)) continue;
        each_line(core(), work, [&](Index fiber) {
            if (const Index target = awaited_by(fiber); target != 0 && can_hurry(target)) add(target, true);
        });
    }
}

void Skips::gather_owned() const {
    for (std::size_t i = 0; i < hurried_.size(); ++i) {
        const Index owner = hurried_[i].work;
        for (Index at = owner; at != 0;) {
            const Node& node = core().node(at);
            if (keeps_time(node.kind) && !node.ended() && !node.has(Node::frozen)) add(at, false);
            at = core().state.nodes.walk(owner, at, at == owner || is_part(node.kind));
        }
    }
}

void Skips::gather(Index task) {
    gather_awaited(task);
    gather_owned();
    core().budget.spend(static_cast<std::uint32_t>(hurried_.size()));
    const Clocks& clocks = core().timeline().clocks;
    for (Hurried& one : hurried_) {
        for (ClockIndex at = core().node(one.work).clock;
             at != core().node(task).clock && clocks[at].paces != 0; at = clocks[at].parent)
            one.speed *= clocks[at].scale;
        one.next = never;
        each_line(core(), one.work, [&](Index line) {
            const Node& node = core().node(line);
            const bool is_met = one.is_awaited && node.kind == KindId::strand &&
                                actions_.playback.strand(line).doing == Doing::waiting;
            const Flicks left = node.seq != 0 ? core().time_left(node) : is_met ? 0 : never;
            if (left < longest_skipped) one.next = std::min(one.next, left);
        });
    }
}

// Of what was gathered.
bool Skips::needs_player() const {
    bool needs = false;
    for (const Hurried& one : hurried_) {
        const KindId kind = core().node(one.work).kind;
        if (one.is_awaited && kind == KindId::play) needs |= actions_.needs_player(one.work);
        if (one.is_awaited && is_task(kind) && tasks_.has_begun(one.work))
            each_line(core(), one.work, [&](Index fiber) {
                needs |= detail::needs_player(tasks_.state_of(fiber).wait, core().node(fiber));
            });
    }
    return needs;
}

bool Skips::skipping(Index node) const {
    for (const Index request : requests_) {
        gather_awaited(core().node(request).parent);
        for (Index at = node; at != 0 && !has_own_life(core().node(at).kind); at = core().node(at).parent) {
            if (is_hurried_.find(at) != 0) return true;
        }
    }
    return false;
}

void Skips::conclude(Index node, Outcome /*outcome*/) {
    for (std::size_t i = requests_.size(); i-- > 0;) {
        gather_awaited(core().node(requests_[i]).parent);
        if (is_hurried_.find(Index(core().work_of(node))) != 0) end(core(), requests_[i]);
    }
}

bool Skips::skip(Index task) {
    detail::resume(core(), task);
    for (Index at = core().node(task).first_child; at != 0; at = core().node(at).siblings.next) {
        if (core().node(at).kind == KindId::skip_request && !core().node(at).ended()) return false;
    }
    gather_awaited(task);
    if (needs_player()) return false;
    const NodeRef request = core().add_part(KindId::skip_request, task);
    enlist(request);
    watch_work(core(), request, core().id<Handle>(task), Role::start);
    return true;
}

void Skips::stop(NodeRef node) {
    requests_.erase_if([&](Index request) { return request == Index(node); });
}

// A late number must not get into a save, which has no count of steps either.
void Skips::suspend(Index node) {
    core().node(node).data = 0;
    if ((core().node(node).seq & late_seq) != 0) core().schedule(node, 0);
}

// The task has begun.
void Skips::notify(NodeRef node, std::uint32_t /*cookie*/, Outcome /*outcome*/) {
    step_again(node);
}

// The steps are counted here, and so are no chain.
void Skips::step_again(Index request) {
    if (core().node(request).has(Node::frozen)) return core().schedule(request, 0);
    const std::uint32_t depth = std::exchange(core().chain.depth, 0);
    core().schedule(core().at(request), 0, core().timeline().next_seq++ | late_seq);
    core().chain.depth = depth;
}

void Skips::fire(NodeRef node) {
    if (++node->data == max_skip_steps)
        return fail(core(), node, ErrorCode::runaway,
                    {"it has not ended after ", max_skip_steps, " skipped waits"});
    if (!step(node)) return end(core(), node);
    if (!node->ended()) step_again(node);
}

// False if the skip can go no further.
bool Skips::step(Index request) {
    gather(core().node(request).parent);
    if (needs_player()) return false;
    if (resume_awaited()) return true;
    if (std::ranges::any_of(hurried_,
                            [&](const Hurried& one) { return core().node(one.work).has(Node::frozen); }))
        return false;
    if (meet_a_wait(false)) return true;

    Flicks first = never;
    bool awaits_time = false;
    for (const Hurried& one : hurried_) {
        first = std::min(first, scaled(one.next, 1 / one.speed));
        awaits_time |= one.is_awaited && one.next != never;
    }
    if (!awaits_time) return meet_a_wait(true);
    pass_time(first);
    finish_plays(request, first);
    return true;
}

// False if none was paused.
bool Skips::resume_awaited() {
    return std::ranges::any_of(
        hurried_, [&](const Hurried& one) { return one.is_awaited && detail::resume(core(), one.work); });
}

// Meets one wait that takes no time of its own, or else one that is endless. False if there is none.
bool Skips::meet_a_wait(bool is_endless) {
    Index found = 0;
    for (const Hurried& one : hurried_) {
        const KindId kind = core().node(one.work).kind;
        if (!one.is_awaited || found != 0) break;
        if (kind == KindId::play && is_endless) return actions_.skip_for(one.work, never), true;
        if (!is_task(kind) || !tasks_.has_begun(one.work)) continue;
        each_line(core(), one.work, [&](Index fiber) {
            const Sort sort = tasks_.state_of(fiber).wait.sort;
            const Index work = awaited_by(fiber);
            const bool fits = is_endless ? sort == Sort::time || traits_of(sort).has_message
                                         : sort == Sort::frames || sort == Sort::condition ||
                                               (work != 0 && !can_hurry(work));
            if (found == 0 && fits) found = fiber;
        });
    }
    if (found == 0) return false;
    FiberState& state = tasks_.state_of(found);
    if (state.wait.sort != Sort::work) {
        state.met = state.wait.sort == Sort::condition;
        return core().schedule(found, 0), true;
    }
    const Index work = awaited_by(found);
    tell_early(core(), core().at(state.helper), succeeded);
    if (core().node(work).kind == KindId::process) end(core(), work);
    return true;
}

// `time` is the task's. Entries keep their order among themselves.
void Skips::pass_time(Flicks time, Index except) {
    if (time == 0) return;
    Scratch<Index> moved(core().scratch);
    for (const Hurried& one : hurried_) {
        if (one.work == except) continue;
        const bool is_due = scaled(one.next, 1 / one.speed) <= time;
        const Flicks own = is_due ? one.next : std::min(scaled(time, one.speed), one.next);
        if (core().node(one.work).kind == KindId::play && !actions_.move_count(one.work, own)) continue;
        each_line(core(), one.work, [&](Index line) {
            Node& node = core().node(line);
            if (node.seq == 0 || node.has(Node::frozen)) return;
            const Flicks left = core().time_left(node) - own;
            const std::uint64_t seq = node.seq;
            core().unschedule(node);
            node.due = left;
            node.seq = seq | parked_seq;
            moved.push_back(line);
        });
    }
    unpark(core(), moved);
}

// Runs the awaited plays that are due after `first`. One that is alone goes on until something else is due.
void Skips::finish_plays(Index request, Flicks first) {
    Scratch<std::uint64_t> plays(core().id_scratch);
    Flicks second = never;
    double speed = 1;
    for (const Hurried& one : hurried_) {
        const Flicks due = scaled(one.next, 1 / one.speed);
        const bool runs = one.is_awaited && due == first && core().node(one.work).kind == KindId::play;
        if (!runs || !plays.empty()) second = std::min(second, due);
        if (!runs) continue;
        plays.push_back(core().state.nodes.id(one.work));
        speed = one.speed;
    }
    const Flicks most =
        second == never ? longest_skipped : std::max<Flicks>(scaled(second - first, speed) - 1, 0);
    for (std::size_t i = 0; i < plays.size() && !core().node(request).ended(); ++i) {
        const Index play = core().state.nodes.find(plays[i]);
        const Flicks passed =
            play != 0 && !core().node(play).has(Node::frozen) ? actions_.skip_for(play, most) : 0;
        if (passed == 0 || core().node(core().node(request).parent).ended()) continue;
        gather(core().node(request).parent);
        pass_time(scaled(passed, 1 / speed), core().state.nodes.find(plays[i]));
    }
}

}  // namespace tactus::detail
