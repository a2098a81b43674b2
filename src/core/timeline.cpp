#include "core/timeline.hpp"

namespace tactus::detail {

Timeline::Timeline(Memory& memory)
    : clocks(memory),
      root_(memory),
      others_(&memory),
      chunks_(memory),
      contenders_(memory),
      standings_(memory),
      dirty_(memory),
      room_(memory) {
    standings_.push_back({});
}

Timeline& Timeline::operator=(const Timeline& other) {
    if (this == &other) return *this;
    clocks = other.clocks;
    next_seq = other.next_seq;
    next_urgent_seq = other.next_urgent_seq;
    root_ = other.root_;
    for (ClockIndex i = 0; i + 1 < clocks.size(); ++i) {
        if (i == others_.size()) others_.emplace_back(dirty_.memory());
        others_[i] = other.others_[i];
    }
    chunks_ = other.chunks_;
    contenders_ = other.contenders_;
    standings_ = other.standings_;
    dirty_ = other.dirty_;
    running_clock_ = 0;
    return *this;
}

ClockIndex Timeline::add_clock(ClockIndex parent, Flicks reading) {
    const ClockIndex clock = clocks.add(parent, reading, next_seq++);
    if (clock == standings_.size()) {
        standings_.push_back({});
        if (clock > others_.size()) others_.emplace_back(dirty_.memory());
        others_[clock - 1].forget();  // it may be left from before a rollback
    }
    return clock;
}

void Timeline::open_root_bucket() {
    root_.open_bucket(chunks_, room_);
}

void Timeline::push_to_other(ClockIndex clock, const Entry& entry, Flicks now) {
    others_[clock - 1].push(entry, now, chunks_, clock < 8 ? wheel_from : later_wheels_from);
    mark_dirty(clock);
}

void Timeline::remove_clock(ClockIndex clock) noexcept {
    const ClockIndex parent = clocks[clock].parent;
    agenda(clock).clear(chunks_);
    mark_dirty(clock);
    if (running_clock_ == clock) running_clock_ = 0;
    clocks.remove(clock);
    release(parent);
}

void Timeline::move_clock(ClockIndex clock, ClockIndex parent) {
    const ClockIndex old = clocks[clock].parent;
    clocks.move(clock, parent);
    retain(parent);
    release(old);
    for (ClockIndex at = clock; at != 0; at = clocks.walk(clock, at)) {
        clocks[at].depth = clocks[clocks[at].parent].depth + 1;
        clocks[at].born = next_seq++;  // parents are born before their children
        mark_dirty(at);
    }
}

void Timeline::changed(ClockIndex clock, Flicks jump) {
    clocks.reanchor(clock, jump);
    for (ClockIndex at = clock; at != 0; at = clocks.walk(clock, at)) mark_dirty(at);
}

// The first real entry of all, as a contender; or one that is due after `limit`.
TACTUS_COLD Entry Timeline::winner(Flicks limit, const Liveness& liveness) {
    for (;;) {
        refresh(liveness);
        Entry best = root_.front(liveness);
        best.index = 0;
        best.due = std::max(best.due, clocks.root_time());
        if (!contenders_.empty() && contenders_[0].before(best)) best = contenders_[0];
        if (best.due > limit || best.seq != 0) return best;
        agenda(best.index).open_bucket(chunks_, room_);
        if (best.index != 0) mark_dirty(best.index);
    }
}

// A game's clock mostly wins many times in a row. It then stays dirty, and the heap is left alone.
TACTUS_INLINE bool Timeline::pop_again(Flicks limit, const Liveness& liveness, Entry& out) {
    if (running_clock_ == 0 || dirty_.size() != 1 || dirty_[0] != running_clock_) return false;
    Agenda& source = others_[running_clock_ - 1];
    const Entry& head = source.front(liveness);
    if (head.seq == 0 || source.cluttered()) return false;
    const Flicks now = clocks.root_time();
    const Entry own{head.due <= running_due_ ? now : clocks.root_time_of(running_clock_, head.due), head.seq,
                    0, 0};
    const Entry& root_head = root_.front(liveness);
    if (own.due > limit || !own.before({std::max(root_head.due, now), root_head.seq, 0, 0})) return false;
    // The best of the others is the heap's top, or one of the two below that.
    for (const Entry& rival : std::span(contenders_.data(), std::min<std::size_t>(contenders_.size(), 3))) {
        if (rival.index != running_clock_ && !own.before(rival)) return false;
    }
    out = head;
    source.pop(head);
    running_due_ = out.due;
    if (own.due > now) clocks.set_root_time(own.due);
    return true;
}

bool Timeline::pop_contested(Flicks limit, const Liveness& liveness, Entry& out) {
    if (pop_again(limit, liveness, out)) return true;
    const Entry best = winner(limit, liveness);
    if (best.due > limit) return false;
    running_clock_ = best.index;
    Agenda& source = agenda(running_clock_);
    const Entry& head = source.front(liveness);
    out = head;
    source.pop(head);
    if (running_clock_ != 0) {
        mark_dirty(running_clock_);
    } else {
        root_.clear_the_run(contenders_.empty() ? limit + 1 : std::min(limit + 1, contenders_[0].due));
    }
    running_due_ = out.due;
    if (best.due > clocks.root_time()) clocks.set_root_time(best.due);
    return true;
}

Flicks Timeline::next_due(const Liveness& liveness) {
    root_.end_streak();
    const Flicks due = winner(max_flicks - 1, liveness).due;
    return due < max_flicks ? due : never;
}

void Timeline::refresh(const Liveness& liveness) {
    while (!dirty_.empty()) {
        const ClockIndex clock = dirty_.pop_back();
        standings_[clock].dirty = false;
        Agenda& source = agenda(clock);
        if (source.cluttered()) source.drop_stale(liveness, chunks_);
        if (clock == 0) continue;
        const Entry& head = source.front(liveness);
        const Flicks due = head.due == never ? never : clocks.root_time_of(clock, head.due);
        rank({.due = due, .seq = head.seq, .index = clock, .depth = 0});
    }
}

void Timeline::rank(const Entry& head) {
    std::uint32_t& position = standings_[head.index].position;
    if (head.due != never) {
        if (position == 0) contenders_.push_back(head);
        sift((position == 0 ? contenders_.size() : position) - 1, head);
    } else if (position != 0) {
        const std::size_t gap = std::exchange(position, 0) - 1;
        const Entry last = contenders_.pop_back();
        if (gap < contenders_.size()) sift(gap, last);
    }
}

void Timeline::sift(std::size_t position, const Entry& head) noexcept {
    const auto place = [&](const Entry& entry) {
        contenders_[position] = entry;
        standings_[entry.index].position = static_cast<std::uint32_t>(position) + 1;
    };
    while (position > 0 && head.before(contenders_[(position - 1) / 2])) {
        place(contenders_[(position - 1) / 2]);
        position = (position - 1) / 2;
    }
    for (std::size_t child = (position * 2) + 1; child < contenders_.size(); child = (position * 2) + 1) {
        if (child + 1 < contenders_.size() && contenders_[child + 1].before(contenders_[child])) ++child;
        if (!contenders_[child].before(head)) break;
        place(contenders_[child]);
        position = child;
    }
    place(head);
}

std::size_t Timeline::size() const noexcept {
    std::size_t total = root_.size();
    for (ClockIndex i = 0; i + 1 < clocks.size(); ++i) total += others_[i].size();
    return total;
}

}  // namespace tactus::detail
