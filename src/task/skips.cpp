#include "task/skips.hpp"

#include "core/control.hpp"

#include <cmath>

namespace tactus::detail {
namespace {

constexpr std::uint32_t max_skipped_waits = 1'000'000;
// After so many waits, the other branches of an `any` are taken to be endless.
constexpr std::uint32_t max_put_off = 1000;
// Of a step that ends an awaited wait. A frame, or an entry of work that is only owned, weighs one.
constexpr std::uint32_t wait_weight = 10;
constexpr Flicks frame_time = flicks_per_second / 60;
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

// How fast `clock` runs against `base`. A stop that they share, or that only `base` has, is left out.
double speed_against(const Clocks& clocks, ClockIndex clock, ClockIndex base) noexcept {
    double speed = 1;
    while (clock != base) {
        const bool is_own = clocks[clock].depth >= clocks[base].depth;
        ClockIndex& at = is_own ? clock : base;
        const double rate = static_cast<double>(clocks[at].rate) / flicks_per_second;
        if (is_own || rate != 0) speed = is_own ? speed * rate : speed / rate;
        at = clocks[at].parent;
    }
    return speed;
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

bool Skips::is_rival(const Hurried& one, Index line) const noexcept {
    while (!one.is_rival && is_branch(core().node(line).kind)) {
        line = core().node(line).parent;
        if (tasks_.state_of(line).wait.sort == Sort::any) return true;
    }
    return one.is_rival;
}

// Null unless the line is an awaited fiber that waits for frames.
FiberState* Skips::counting_frames(const Hurried& one, Index line) const noexcept {
    if (!one.is_awaited || !is_task(core().node(one.work).kind) || !tasks_.has_begun(one.work))
        return nullptr;
    FiberState& state = tasks_.state_of(line);
    const bool counts = state.wait.sort == Sort::frames && core().node(line).seq == 0;
    return counts && state.frames_left < longest_skipped / frame_time ? &state : nullptr;
}

void Skips::add(const Hurried& one) const {
    if (is_hurried_.find(one.work) != 0) return;
    is_hurried_.set(one.work, 1);
    hurried_.push_back(one);
}

void Skips::gather_awaited(Index task) const {
    hurried_.clear();
    is_hurried_.clear();
    add({task, true});
    for (std::size_t i = 0; i < hurried_.size(); ++i) {
        const Hurried one = hurried_[i];
        if (!is_task(core().node(one.work).kind) || !tasks_.has_begun(one.work)) continue;
        each_line(core(), one.work, [&](Index fiber) {
            const Index target = awaited_by(fiber);
            if (target != 0 && can_hurry(target)) add({target, true, is_rival(one, fiber)});
        });
    }
}

void Skips::gather_owned() const {
    for (std::size_t i = 0; i < hurried_.size(); ++i) {
        const Index owner = hurried_[i].work;
        for (Index at = owner; at != 0;) {
            const Node& node = core().node(at);
            if (keeps_time(node.kind) && !node.ended() && !node.has(Node::frozen)) add({at, false});
            at = core().state.nodes.walk(owner, at, at == owner || is_part(node.kind));
        }
    }
}

void Skips::find_next(Hurried& one) const {
    one.next = never;
    if (one.speed == 0) return;
    const bool is_play = core().node(one.work).kind == KindId::play;
    each_line(core(), one.work, [&](Index line) {
        const Node& node = core().node(line);
        const FiberState* const frames = counting_frames(one, line);
        if (node.seq == 0 && frames == nullptr) return;
        const Flicks left = frames != nullptr ? frames->frames_left * frame_time : core().time_left(node);
        if (left >= longest_skipped) return;
        if (left < one.next) one.needs_frame = frames != nullptr;
        one.next = std::min(one.next, left);
        one.has_time = one.has_time || !is_play || !idles(actions_.playback, line);
    });
}

void Skips::gather(Index task) {
    gather_awaited(task);
    gather_owned();
    core().budget.spend(static_cast<std::uint32_t>(hurried_.size()));
    for (Hurried& one : hurried_) {
        one.speed =
            speed_against(core().timeline().clocks, core().node(one.work).clock, core().node(task).clock);
        find_next(one);
    }
}

// Of what was gathered.
bool Skips::needs_player() const {
    bool needs = false;
    for (const Hurried& one : hurried_) {
        const KindId kind = core().node(one.work).kind;
        if (one.is_awaited && kind == KindId::play)
            needs |= detail::needs_player(actions_.playback, one.work);
        if (one.is_awaited && is_task(kind) && tasks_.has_begun(one.work))
            each_line(core(), one.work, [&](Index fiber) {
                needs |= detail::needs_player(tasks_.state_of(fiber).wait, core().node(fiber));
            });
    }
    return needs;
}

Index Skips::request_of(Index task) const noexcept {
    return core().live_child(task, KindId::skip_request);
}

bool Skips::hurries(Index request, Index node) const {
    gather_awaited(core().node(request).parent);
    for (Index at = node; at != 0 && !has_own_life(core().node(at).kind); at = core().node(at).parent) {
        if (is_hurried_.find(at) != 0) return true;
    }
    return false;
}

bool Skips::skipping(Index node) const {
    if (requests_.empty()) return false;
    // Nearly always it is in the very task that is skipped, and the other requests need no look.
    for (Index at = node; at != 0 && !has_own_life(core().node(at).kind); at = core().node(at).parent) {
        if (is_task(core().node(at).kind) && request_of(at) != 0) return true;
    }
    return std::ranges::any_of(requests_, [&](Index request) { return hurries(request, node); });
}

void Skips::conclude(Index node, Outcome /*outcome*/) {
    for (std::size_t i = requests_.size(); i-- > 0;) {
        gather_awaited(core().node(requests_[i]).parent);
        if (is_hurried_.find(Index(core().work_of(node))) != 0) end(core(), requests_[i]);
    }
}

bool Skips::skip(Index task) {
    gather_awaited(task);
    if (needs_player()) return false;
    detail::resume(core(), task);
    if (request_of(task) != 0) return false;
    const NodeRef request = core().add_part(KindId::skip_request, task);
    enlist(request);
    watch_work(core(), request, core().id<Handle>(task), Role::start);
    return true;
}

void Skips::stop(NodeRef node) {
    requests_.erase_if([&](Index request) { return request == Index(node); });
    put_off_.erase(Index(node));
}

// A paused request can be saved. A save holds no late entry and no count of steps, so it gives both up.
void Skips::suspend(Index node) {
    core().node(node).data = 0;
    put_off_.erase(node);
    if ((core().node(node).seq & late_seq) != 0) core().schedule(node, 0);
}

// The task has begun.
void Skips::notify(NodeRef node, std::uint32_t /*cookie*/, Outcome /*outcome*/) {
    step_again(node);
}

// A skip has a limit of its own on its steps, so they do not count toward that of a chain.
void Skips::step_again(Index request) {
    if (core().node(request).has(Node::frozen)) return core().schedule(request, 0);
    const std::uint32_t depth = std::exchange(core().chain.depth, 0);
    core().schedule(core().at(request), 0, core().timeline().next_seq++ | late_seq);
    core().chain.depth = depth;
}

void Skips::fire(NodeRef node) {
    if (node->data >= max_skipped_waits * wait_weight)
        return fail(core(), node, ErrorCode::runaway,
                    {"it has not ended after ", max_skipped_waits,
                     " skipped waits, or ten times as many frames or waits of work that it owns"});
    const std::uint32_t weight = step(node);
    if (weight == 0) return end(core(), node);
    if (node->ended()) return;
    if (!node->has(Node::frozen)) node->data += weight;
    step_again(node);
}

// Returns the step's weight, or zero if the skip can go no further.
std::uint32_t Skips::step(Index request) {
    const Index task = core().node(request).parent;
    gather(task);
    if (const std::uint64_t seq = core().timeline().next_seq; test_conditions()) {
        if (core().node(request).ended() || core().timeline().next_seq != seq) return wait_weight;
        gather(task);
    }
    if (needs_player()) return 0;
    if (resume_awaited()) return wait_weight;
    if (std::ranges::any_of(hurried_,
                            [&](const Hurried& one) { return core().node(one.work).has(Node::frozen); }))
        return 0;
    if (const Index line = find_wait(Waits::unrivalled)) return meet(line, Waits::unrivalled), wait_weight;

    Flicks first = never;
    bool awaits_time = false;
    for (const Hurried& one : hurried_) {
        first = std::min(first, scaled(one.next, 1 / one.speed));
        awaits_time |= one.is_awaited && one.has_time;
    }
    const Index rival = find_wait(Waits::rivals);
    const std::uint32_t put_off = put_off_.find(request);
    put_off_.erase(request);
    if (rival != 0 && (!awaits_time || put_off >= max_put_off * wait_weight))
        return meet(rival, Waits::rivals), wait_weight;
    if (!awaits_time) {
        const Index line = find_wait(Waits::unending);
        return line != 0 ? meet(line, Waits::unending), wait_weight : 0;
    }

    std::uint32_t weight = 0;
    for (const Hurried& one : hurried_) {
        if (one.is_awaited && one.has_time && scaled(one.next, 1 / one.speed) == first)
            weight = std::max(weight, one.needs_frame ? 1 : wait_weight);
    }
    if (rival != 0 && put_off + weight != 0) put_off_.set(request, put_off + weight);
    pass_time(first);
    return std::max(weight, 1U);
}

// Asks the conditions that each frame of the skipped time would have asked. False if there is none; else user
// code has run, and what was gathered is stale.
bool Skips::test_conditions() {
    Scratch<std::uint64_t> lines(core().id_scratch);
    const auto has_condition = [&](Index line) {
        const Node& node = core().node(line);
        if (node.has(Node::frozen)) return false;
        if (is_task(node.kind) || is_branch(node.kind))
            return tasks_.has_begun(line) && tasks_.state_of(line).wait.sort == Sort::condition &&
                   tasks_.state_of(line).helper != 0;
        if (node.kind != KindId::strand) return false;
        const Playback& playback = actions_.playback;
        const Strand& strand = playback.strand(line);
        return strand.doing == Doing::waiting &&
               playback.script(playback.root_of(line))[strand.pc].op == Op::wait_until;
    };
    for (const Hurried& one : hurried_) {
        each_line(core(), one.work, [&](Index line) {
            if (one.speed != 0 && has_condition(line)) lines.push_back(core().state.nodes.id(line));
        });
    }
    for (std::size_t i = 0; i < lines.size(); ++i) {
        const NodeRef line = core().state.nodes.find(lines[i]);
        if (line == 0 || !has_condition(line)) continue;
        const Pin pin(core(), line);
        core().kind(line).tick(line, 0, 0);
    }
    return !lines.empty();
}

// False if none was paused.
bool Skips::resume_awaited() {
    return std::ranges::any_of(
        hurried_, [&](const Hurried& one) { return one.is_awaited && detail::resume(core(), one.work); });
}

// The first strand or fiber that is at such a wait, or zero.
Index Skips::find_wait(Waits which) const {
    const auto is_at = [&](const Hurried& one, Index line) {
        const bool is_play = core().node(one.work).kind == KindId::play;
        if (which == Waits::unending) {
            if (is_play) return true;
            const Sort sort = tasks_.state_of(line).wait.sort;
            return sort == Sort::time || sort == Sort::frames || traits_of(sort).has_message;
        }
        if (is_rival(one, line) != (which == Waits::rivals)) return false;
        if (is_play)
            return actions_.playback.strand(line).is_untimed() && !is_spared(actions_.playback, line);
        const Index work = awaited_by(line);
        return tasks_.state_of(line).wait.sort == Sort::condition || (work != 0 && !can_hurry(work));
    };
    Index found = 0;
    for (const Hurried& one : hurried_) {
        if (!one.is_awaited || found != 0) break;
        const KindId kind = core().node(one.work).kind;
        if (kind != KindId::play && (!is_task(kind) || !tasks_.has_begun(one.work))) continue;
        each_line(core(), one.work, [&](Index line) {
            if (found == 0 && is_at(one, line)) found = line;
        });
    }
    return found;
}

void Skips::meet(Index line, Waits which) {
    const Index own = core().work_of(line);
    if (core().node(own).kind == KindId::play)
        return actions_.skip_for(own, which == Waits::unending ? never : 0);
    FiberState& state = tasks_.state_of(line);
    if (state.wait.sort != Sort::work) {
        state.met = state.wait.sort == Sort::condition;
        return core().schedule(line, 0);
    }
    const Index work = awaited_by(line);
    tell_early(core(), core().at(state.helper), succeeded);
    if (core().node(work).kind == KindId::process) end(core(), work);
}

// `time` is the task's. Entries keep their order among themselves.
void Skips::pass_time(Flicks time) {
    if (time == 0) return;
    Scratch<Index> moved(core().scratch);
    for (const Hurried& one : hurried_) {
        const bool is_due = scaled(one.next, 1 / one.speed) <= time;
        const Flicks own = is_due ? one.next : std::min(scaled(time, one.speed), one.next);
        if (core().node(one.work).kind == KindId::play && !actions_.move_count(one.work, own)) continue;
        each_line(core(), one.work, [&](Index line) {
            if (FiberState* const state = counting_frames(one, line)) {
                const std::int64_t frames = (own + frame_time - 1) / frame_time;
                if (frames >= state->frames_left) return core().schedule(line, 0);
                state->frames_left -= frames;
            }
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

}  // namespace tactus::detail
