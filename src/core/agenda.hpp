#pragma once

// What is due on one clock, in order of due time and then of sequence number.
//
// The front is the least of three sorted sources: a queue of what was due when it was scheduled, a heap, and
// the run, which is one bucket of a timing wheel, sorted when its time comes. The run ends with a phantom
// entry at the start of the next bucket that holds anything, so a bucket is opened only when nothing, on any
// clock, comes before it. A small agenda has no wheel, and keeps everything in the heap.
//
// Cancelling leaves the entry where it is. Stale entries are dropped at the front, and all at once when they
// outnumber the others.

#include "core/chunks.hpp"
#include "core/node.hpp"

namespace tactus::detail {

inline constexpr Flicks never = INT64_MAX;

struct Entry {
    static constexpr Index message_bit = 1U << 31;

    Flicks due;
    std::uint64_t seq;    // zero in a phantom
    Index index;          // a node, or with `message_bit` a message
    std::uint32_t depth;  // of the chain of same-instant work that led to it

    [[nodiscard]] bool before(const Entry& other) const noexcept {
        return due < other.due || (due == other.due && seq < other.seq);
    }
};

// Tells whether an entry is still wanted.
class Liveness {
public:
    [[nodiscard]] virtual bool live(const Entry& entry) const noexcept = 0;

protected:
    ~Liveness() = default;
};

// What opening a bucket needs for a moment.
struct SortingRoom {
    explicit SortingRoom(Memory& memory) noexcept : parts(memory), counts(memory) {}

    struct Part {
        const WheelEntry* begin;
        const WheelEntry* end;
    };
    Vec<Part> parts;  // newest first
    Vec<std::uint32_t> counts;
};

class Agenda {
public:
    explicit Agenda(Memory& memory);

    // `wheel_from` is the size from which a wheel is worth its memory.
    TACTUS_INLINE void push(const Entry& entry, Flicks now, Chunks& chunks, std::size_t wheel_from) {
        ++size_;
        if (entry.due <= now) {
            clear_until_ = 0;
            if (queue_.empty() || queue_.back().before(entry)) [[likely]]
                return queue_.push_back(entry);
        } else if (in_window(entry.due)) [[likely]] {
            return push_wheel(entry, chunks);
        }
        // A copy keeps the likely paths' entry in registers. Reading it back from the stack in wider pieces
        // than it was written in would wait for every earlier store, and those miss the cache.
        push_elsewhere({entry.due, entry.seq, entry.index, entry.depth}, now, chunks, wheel_from);
    }

    // The usual case of `push`, with no call: a place that the caller must fill, or null.
    // Precondition: the entry is due, and comes after all else that is.
    TACTUS_INLINE Entry* place_newest() noexcept {
        if (queue_.full()) return nullptr;
        ++size_;
        clear_until_ = 0;
        return &queue_.push_within_capacity();
    }

    // The other usual case, for an entry that is not due yet. It does nothing, and returns false, if it would
    // take a call.
    TACTUS_INLINE bool push_later(Flicks due, std::uint64_t seq, Index index, Chunks& chunks) noexcept {
        if (!in_window(due)) return false;
        Bucket& bucket = wheel_[slot_of(due >> bucket_bits)];
        if (bucket.size % Chunks::capacity == 0) return false;
        ++size_;
        add_slip(bucket, due, seq, index, chunks);
        return true;
    }

    // The first live entry, or a phantom; when there is nothing, one that is due `never`.
    const Entry& front(const Liveness& liveness) {
        if (stale_ != 0) drop_stale_front(liveness);
        return first();
    }
    // Precondition: `entry` is what `front` just gave, and no phantom.
    TACTUS_INLINE void pop(const Entry& entry) noexcept {
        --size_;
        if (&entry == &run_[run_position_]) {
            ++run_position_;
        } else if (&entry == near_.begin()) {
            pop_heap(near_);
        } else if (queue_.begin() + ++queue_position_ == queue_.end()) {
            queue_.clear();
            queue_position_ = 0;
        } else if (queue_position_ >= 4096 && queue_position_ * 2 > queue_.size()) [[unlikely]] {
            trim_queue();
        }
    }

    // ---- Streaks: entries that are sure to come next, and so need no comparing. Whatever might come
    // between, here or on another clock, must call `end_streak`.

    // Notes that nothing elsewhere is due before `rival`, for `pop_clear`.
    void clear_the_run(Flicks rival) noexcept {
        if (queue_.empty()) clear_until_ = near_.empty() ? rival : std::min(rival, near_[0].due);
    }
    // Takes the run's next entry, if it is live and nothing can come before it; else null.
    TACTUS_INLINE const Entry* pop_clear(const Liveness& liveness) noexcept {
        const Entry& next = run_[run_position_];
        if (next.due >= clear_until_ || next.seq == 0 || (stale_ != 0 && !liveness.live(next)))
            return nullptr;
        ++run_position_;
        --size_;
        return &next;
    }

    // The queue's streak may have stale entries. It stops short of the last one, whose `pop` resets the
    // queue.
    void begin_streak(const Entry& rival) noexcept {
        const Entry& last = queue_.back();
        const bool sure = last.before(rival) && last.before(run_[run_position_]) &&
                          (near_.empty() || last.before(near_[0]));
        streak_end_ = sure ? queue_.size() - 1 : 0;
    }
    void end_streak() noexcept {
        streak_end_ = 0;
        clear_until_ = 0;
    }
    [[nodiscard]] bool has_queue() const noexcept { return !queue_.empty(); }
    [[nodiscard]] bool in_streak() const noexcept { return queue_position_ < streak_end_; }
    [[nodiscard]] const Entry& streak_front() const noexcept { return queue_[queue_position_]; }
    void pop_streak() noexcept {
        ++queue_position_;
        --size_;
    }

    // Precondition: the front is a phantom that is due some time.
    void open_bucket(Chunks& chunks, SortingRoom& room);

    // ---- Fetching what the run's entries lead to, a few at a time
    [[nodiscard]] bool wants_fetch() const noexcept { return run_position_ >= next_fetch_; }
    // The entries that come within `distance` of the front, if that moves on by `step`.
    [[nodiscard]] std::span<const Entry> coming_within(std::size_t distance,
                                                       std::size_t step) const noexcept {
        const std::size_t end = std::min(next_fetch_ + distance + step, run_.size() - 1);
        return {run_.begin() + std::min(next_fetch_ == 0 ? 0 : next_fetch_ + distance, end),
                run_.begin() + end};
    }
    void fetched(std::size_t step) noexcept { next_fetch_ += step; }

    // Notes that an entry has gone stale.
    void cancelled() noexcept { ++stale_; }
    [[nodiscard]] bool cluttered() const noexcept { return stale_ > 64 && stale_ * 2 > size_; }
    void drop_stale(const Liveness& liveness, Chunks& chunks);
    void clear(Chunks& chunks) noexcept;
    // Clears it without giving its chunks back.
    void forget() noexcept;
    // Adds every entry to `out`, stale ones too, in no order.
    void list(const Chunks& chunks, Vec<Entry>& out) const;
    [[nodiscard]] std::size_t size() const noexcept { return size_; }

private:
    static constexpr unsigned bucket_bits = 23;  // 12 ms
    static constexpr std::uint32_t bucket_count = 2048;

    struct Bucket {
        Index last = 0;
        std::uint32_t size = 0;
    };

    static std::uint32_t slot_of(Flicks bucket) noexcept {
        return static_cast<std::uint32_t>(bucket) & (bucket_count - 1);
    }
    [[nodiscard]] bool in_window(Flicks due) const noexcept {
        return static_cast<std::uint64_t>((due >> bucket_bits) - cursor_ - 1) < wheel_.size();
    }
    [[nodiscard]] const Entry& first() const noexcept {
        const Entry* best = &run_[run_position_];
        if (!queue_.empty() && queue_[queue_position_].before(*best)) best = &queue_[queue_position_];
        if (!near_.empty() && near_[0].before(*best)) best = near_.begin();
        return *best;
    }
    TACTUS_INLINE void push_wheel(const Entry& entry, Chunks& chunks) {
        Bucket& bucket = wheel_[slot_of(entry.due >> bucket_bits)];
        if (bucket.size % Chunks::capacity == 0) [[unlikely]]
            add_chunk(bucket, entry.due, chunks);
        add_slip(bucket, entry.due, entry.seq, entry.index, chunks);
    }

    // Precondition: the bucket's last chunk has room.
    TACTUS_INLINE static void add_slip(Bucket& bucket, Flicks due, std::uint64_t seq, Index index,
                                       Chunks& chunks) noexcept {
        chunks[bucket.last][bucket.size++ % Chunks::capacity] = {
            seq, static_cast<std::uint32_t>(due) & ((1U << bucket_bits) - 1), index};
    }

    void add_chunk(Bucket& bucket, Flicks due, Chunks& chunks);
    void expect(Flicks due) noexcept;
    void push_elsewhere(const Entry& entry, Flicks now, Chunks& chunks, std::size_t wheel_from);

    Bucket take_bucket(std::uint32_t slot) noexcept;
    [[nodiscard]] Flicks start_of(std::uint32_t slot) const noexcept;
    void list_bucket(std::uint32_t slot, const Chunks& chunks, Vec<Entry>& out) const;
    void sort_few(Bucket bucket, Chunks& chunks);
    void sort_many(Bucket bucket, Chunks& chunks, SortingRoom& room);
    [[nodiscard]] Flicks next_bucket_start() const noexcept;
    void drop_stale_front(const Liveness& liveness);
    void trim_queue() noexcept;
    static void push_heap(Vec<Entry>& heap, const Entry& entry);
    static void pop_heap(Vec<Entry>& heap) noexcept;

    Vec<Entry> queue_;
    Vec<Entry> run_;  // never without its phantom
    Vec<Entry> near_;

    Vec<Bucket> wheel_;  // the buckets after the cursor
    Vec<std::uint64_t> occupied_;
    Vec<Entry> far_;  // a heap of what lay beyond the wheel
    std::size_t queue_position_ = 0;
    std::size_t streak_end_ = 0;  // in the queue
    Flicks clear_until_ = 0;
    std::size_t run_position_ = 0;
    std::size_t next_fetch_ = SIZE_MAX;  // a position in the run
    Flicks cursor_ = 0;                  // the last bucket that was opened or passed
    std::size_t size_ = 0;
    std::size_t stale_ = 0;
};

}  // namespace tactus::detail
