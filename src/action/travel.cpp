// The interpreter's finishing, seeking and turning round.
//
// While a play travels, the `due` of a strand's node holds the order of its one live appointment.

#include "action/interpreter.hpp"

namespace tactus::detail {
namespace {

constexpr auto comes_later = [](const Appointment& a, const Appointment& b) {
    return a.due != b.due ? a.due > b.due : a.order > b.order;
};

}  // namespace

void Interpreter::set_out(Mode mode) {
    mode_ = mode;
    first_appointment_ = shared_.appointments.size();
    next_order_ = core_.timeline().next_seq;
    root_.set(Strand::travelling);
    tweens_.update_stillness(play_);
}

void Interpreter::book(Index node, Flicks due, std::uint64_t order) {
    Vec<Appointment>& all = shared_.appointments;
    core_.node(node).due = static_cast<Flicks>(order);
    all.push_back({due, order, core_.state.nodes.id(node)});
    std::push_heap(all.begin() + first_appointment_, all.end(), comes_later);
}

TACTUS_NOINLINE void Interpreter::book_after(Index node, Flicks time) {
    book(node, std::min(playback_.elapsed(play_) + time, max_flicks), next_order_++);
}

// Takes the next strand that is due by `until` off the heap, leaving the time in its node's `due`; or zero.
Index Interpreter::next_appointment(Flicks until) {
    Vec<Appointment>& all = shared_.appointments;
    while (all.size() > first_appointment_ && all[first_appointment_].due <= until) {
        std::pop_heap(all.begin() + first_appointment_, all.end(), comes_later);
        const Appointment next = all.pop_back();
        const Index node = core_.state.nodes.find(next.strand);
        if (node == 0 || core_.node(node).due != static_cast<Flicks>(next.order)) continue;
        core_.node(node).due = next.due;
        return node;
    }
    return 0;
}

// A step that would outlast the count ends without moving it, so that the steps behind it still have time.
bool Interpreter::skip_eternity(Index node) {
    if (strand(node).doing == Doing::replaying) {
        fail(core_, play_, ErrorCode::limit_reached, {"an action's time ends after 103 years"});
        return false;
    }
    if (!strand(node).writes()) return true;
    const TweenView view = TweenView::of(playback_, node);
    TweenRun run = tweens_.run_of(view);
    run.start = playback_.elapsed(play_) - run.length;
    tweens_.replace(view, run);
    return true;
}

void Interpreter::travel_to(Flicks until) {
    while (!interrupted() && mode_ != Mode::stopping) {
        const Index node = next_appointment(until);
        if (node == 0) return;
        const Flicks due = std::exchange(core_.node(node).due, -1);
        if (due < max_flicks) {
            root_.origin = -due;
        } else if (!skip_eternity(node)) {
            return;
        }
        instant_passes_ = 0;
        wake(node, strand(node));
    }
}

void Interpreter::come_back() {
    if (interrupted()) return shared_.appointments.resize(first_appointment_);
    const Flicks now = playback_.elapsed(play_);
    mode_ = Mode::live;
    root_.set(Strand::travelling, false);
    tweens_.update_stillness(play_);
    while (const Index node = next_appointment(never))
        core_.schedule(node, std::min(core_.node(node).due - now, max_flicks));
    playback_.each_strand(play_, [&](Index node) {
        if (strand(node).writes()) tweens_.show(node);
    });
}

void Interpreter::finish() {
    const bool skips = root_.has(Strand::skips);
    if (!skips || !needs_player(playback_, play_)) skip_ahead(never, skips);
    // Since it stopped, a callback may have asked for more.
    if (has_stopped_) return;
    root_.set(Strand::finishing, false);
    root_.set(Strand::skips, false);
}

void Interpreter::meet(Index node) {
    if (meets_waits() && !stops_for_player_) return;
    strand(node).doing = Doing::met;
    mode_ == Mode::live ? core_.schedule_urgently(node) : book_after(node, 0);
}

TACTUS_RARE void Interpreter::skip_ahead(Flicks most, bool stops_for_player) {
    stops_for_player_ = stops_for_player;
    const Flicks now = playback_.elapsed(play_);
    set_out(Mode::skipping);
    playback_.each_strand(play_, [&](Index node) {
        Node& sleeper = core_.node(node);
        if (sleeper.seq != 0) {
            const Flicks due = now + core_.time_left(sleeper);
            const std::uint64_t order = sleeper.seq & ~parked_seq;
            core_.unschedule(sleeper);
            book(node, std::min(due, max_flicks), order);
        } else if (strand(node).is_untimed() && cuts_short(node)) {
            book(node, now, next_order_++);
        }
    });
    travel_to(most == never ? never : now + most);
    come_back();
}

// Puts back what the play first read, the earliest last, so that it wins.
TACTUS_RARE Progress Interpreter::restore_first_values() {
    Scratch<std::uint32_t> steps(core_.number_scratch);
    const auto read = [&](std::uint32_t pc) { return first_read(root_, script_, script_[pc]); };
    for (std::uint32_t pc = 0; pc < script_.program().step_count; ++pc) {
        if (script_[pc].first != 0 && read(pc) != 0) steps.push_back(pc);
    }
    std::sort(steps.begin(), steps.end(), [&](std::uint32_t a, std::uint32_t b) {
        return std::pair(read(a), a) > std::pair(read(b), b);
    });
    std::size_t losers = 0;
    for (const std::uint32_t pc : steps) {
        Index target = 0;
        if (!playback_.find_target(play_node_, script_, script_[pc], target)) continue;
        const Field field = playback_.field(script_, script_[pc], target);
        losers += tweens_.take(field, play_);
        tweens_.set(field, script_[pc].pointer != 0 ? 0 : target, script_.local(script_[pc].first));
    }
    interrupt_plays(core_, losers, play_);
    return checked(Progress::done);
}

TACTUS_NOINLINE void Interpreter::seek_as_asked() {
    // A seek can interrupt a play whose clean-up asks for another; that has to stop somewhere.
    for (int round = 0; seeks() && !play_node_.ended(); ++round) {
        if (round == 100)
            return fail(core_, play_, ErrorCode::runaway, {"it keeps being sought while it seeks"});
        seek();
    }
}

void Interpreter::seek() {
    const Flicks position = std::exchange(seek_position_, -1);
    const bool backward = seek_direction_ == Direction::backward;
    const bool starts_over = position == 0 && !backward && root_.has(Strand::backward);
    set_out(Mode::silent);
    if (leave(play_, Progress::done) == Progress::gone || restore_first_values() == Progress::gone) return;
    root_.set(Strand::backward, backward);
    root_.origin = 0;
    root_.pc = 0;
    root_.doing = Doing::ready;
    instant_passes_ = 0;
    if (backward) {
        turn_back(position);
    } else if (starts_over) {
        // Turned round at its very start, it has yet to fire what stands there.
        sleep(play_, Doing::ready, 0);
    } else {
        climb(play_, run(play_));
        travel_to(position);
        if (root_.doing != Doing::resting && !interrupted()) root_.origin = -position;
    }
    come_back();
}

// Records the play up to `position`, or its end, and starts replaying that backward.
void Interpreter::turn_back(Flicks position) {
    root_.doing = Doing::grouping;
    start_log(playback_, play_);
    const Index child = spawn(play_, 0, stop_of(play_));
    climb(child, run(child));
    travel_to(position);
    if (interrupted()) return;
    if (strand(child).pc != stop_of(play_)) root_.origin = -position;
    end(core_, child);
    if (seal(play_) == Progress::gone) return;
    root_.origin = -root_.origin;
    begin_replay(play_, true);
    // At its start it ends only through the agenda, so a seek can still move it away from there.
    sleep(play_, Doing::replaying, 0);
    if (root_.origin != 0) travel_to(-root_.origin);
}

}  // namespace tactus::detail
