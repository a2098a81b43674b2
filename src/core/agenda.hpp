#pragma once

// What is due on one clock, in order of due time and then of sequence number.
//
// The front is the least of three sorted sources: a queue of what was due when it was scheduled, a heap, and
// the run, which is one bucket of a timing wheel, sorted when its time comes. Behind the run stands a
// placeholder for the next bucket that holds anything, so a bucket is opened only when nothing, on any clock,
// comes before it. A small agenda has no wheel, and keeps everything in the heap.
//
// Cancelling leaves the entry where it is. Stale entries are dropped at the front, and all at once when they
// outnumber the others.

#include "core/chunks.hpp"
#include "core/node.hpp"

namespace tactus::detail {

inline constexpr Flicks never = INT64_MAX;

struct Entry {
    static constexpr std::uint32_t message_bit = 1U << 31;

    Flicks due;
    std::uint64_t seq;    // zero in a placeholder
    std::uint32_t index;  // a node, or with `message_bit` a message
    std::uint32_t depth;  // of the chain of same-instant work that led to it

    [[nodiscard]] bool is_message() const noexcept { return index >= message_bit; }
    [[nodiscard]] TACTUS_INLINE Index node() const noexcept { return Index(index); }
    [[nodiscard]] TACTUS_INLINE MessageIndex message() const noexcept {
        return MessageIndex(index - message_bit);
    }
    // No time is negative, so this needs no branch.
    [[nodiscard]] bool before(const Entry& other) const noexcept {
        return static_cast<std::uint64_t>(due) <
               static_cast<std::uint64_t>(other.due) + static_cast<std::uint64_t>(seq < other.seq);
    }
};

// Tells whether an entry is still wanted.
class Liveness {
public:
    [[nodiscard]] virtual bool live(const Entry& entry) const noexcept = 0;

protected:
    ~Liveness() = default;
};

// What all agendas of a timeline share: the storage of buckets, and scratch for sorting one.
struct WheelStorage {
    explicit WheelStorage(Memory& memory) noexcept : chunks(memory), parts(memory), counts(memory) {}

    struct Part {
        const WheelEntry* begin;
        const WheelEntry* end;
    };
    Chunks chunks;
    Vec<Part> parts;  // newest first
    Vec<std::uint32_t> counts;
};

class Agenda {
public:
    explicit Agenda(Memory& memory) noexcept;

    TACTUS_INLINE void push(const Entry& entry, Flicks now, Chunks& chunks) {
        ++size_;
        if (entry.due <= now) {
            if (queue_.empty() || queue_.back().before(entry)) [[likely]]
                return queue_.push_back(entry);
        } else if (in_window(entry.due)) [[likely]] {
            return push_wheel(entry, chunks);
        }
        // A copy keeps the likely paths' entry in registers. Reading it back from the stack in wider pieces
        // than it was written in would wait for every earlier store, and those miss the cache.
        push_elsewhere({entry.due, entry.seq, entry.index, entry.depth}, now, chunks);
    }

    // The first entry, which may be stale, or a placeholder; when there is nothing, one that is due `never`.
    [[nodiscard]] TACTUS_INLINE const Entry& first() const noexcept {
        const Entry* best = run_.empty() ? &next_bucket_ : run_.begin();
        if (!queue_.empty() && queue_.begin()->before(*best)) best = queue_.begin();
        if (!near_.empty() && near_[0].before(*best)) best = near_.begin();
        return *best;
    }
    // The same, once the stale entries before it are dropped. `counted`: `cancelled` was told of each.
    template <class Judge>
    const Entry& front(const Judge& judge, Chunks& chunks, bool counted = true) {
        if (cluttered()) drop_stale(judge, chunks);
        for (;;) {
            const Entry& entry = first();
            if ((counted && stale_ == 0) || entry.seq == 0 || judge.live(entry)) return entry;
            pop(entry, [](const Queue<Entry>& /*rest*/) {});
            dropped_stale();
        }
    }
    // Removes what `first` gave. If that was in a queue, `expect` is shown what follows it there.
    template <class Expect>
    TACTUS_INLINE void pop(const Entry& entry, Expect expect) noexcept {
        TACTUS_ASSERT(&entry == &first() && entry.seq != 0);
        --size_;
        if (&entry == near_.begin()) return pop_heap(near_);
        Queue<Entry>& source = &entry == run_.begin() ? run_ : queue_;
        source.pop_front();
        expect(source);
    }
    // Replaces the placeholder with the entries that it stands for.
    void open_bucket(WheelStorage& storage);

    // Notes that an entry has gone stale, and that such a one was popped.
    void cancelled() noexcept { ++stale_; }
    void dropped_stale() noexcept { stale_ -= stale_ != 0 ? 1U : 0U; }
    [[nodiscard]] bool cluttered() const noexcept { return stale_ > 64 && stale_ > size_ / 2; }

    void clear(Chunks& chunks) noexcept;
    // Clears it without giving its chunks back.
    void forget() noexcept;
    // Adds every entry to `out`, stale ones too, in no order.
    void list(const Chunks& chunks, Vec<Entry>& out) const;
    [[nodiscard]] std::size_t size() const noexcept { return size_; }

private:
    friend class Validator;

    static constexpr unsigned bucket_bits = 23;  // 12 ms
    static constexpr std::uint32_t bucket_count = 2048;
    // The size from which a wheel is worth its memory.
    static constexpr std::size_t wheel_from = 256;

    struct Bucket {
        std::uint32_t last = 0;  // of its chunks
        std::uint32_t size = 0;
    };

    static std::uint32_t slot_of(Flicks bucket) noexcept {
        return static_cast<std::uint32_t>(bucket) & (bucket_count - 1);
    }
    [[nodiscard]] bool in_window(Flicks due) const noexcept {
        return static_cast<std::uint64_t>((due >> bucket_bits) - cursor_ - 1) < window_;
    }
    TACTUS_INLINE void push_wheel(const Entry& entry, Chunks& chunks) {
        Bucket& bucket = wheel_[slot_of(entry.due >> bucket_bits)];
        const std::uint32_t place = bucket.size++ % Chunks::capacity;
        if (place == 0) [[unlikely]]
            add_chunk(bucket, entry.due, chunks);
        chunks[bucket.last][place] = {
            entry.seq, static_cast<std::uint32_t>(entry.due) & ((1U << bucket_bits) - 1), entry.index};
    }

    void add_chunk(Bucket& bucket, Flicks due, Chunks& chunks);
    void expect(Flicks due) noexcept;
    void push_elsewhere(const Entry& entry, Flicks now, Chunks& chunks);
    void drop_stale(const Liveness& liveness, Chunks& chunks);

    Bucket take_bucket(std::uint32_t slot) noexcept;
    [[nodiscard]] Flicks start_of(std::uint32_t slot) const noexcept;
    void list_bucket(std::uint32_t slot, const Chunks& chunks, Vec<Entry>& out) const;
    void sort_bucket(Bucket bucket, WheelStorage& storage);
    [[nodiscard]] Flicks next_bucket_start() const noexcept;
    static void push_heap(Vec<Entry>& heap, const Entry& entry);
    static void pop_heap(Vec<Entry>& heap) noexcept;

    Queue<Entry> queue_;
    Queue<Entry> run_;
    Vec<Entry> near_;                    // a heap
    Entry next_bucket_{never, 0, 0, 0};  // the placeholder
    std::uint32_t size_ = 0;
    std::uint32_t stale_ = 0;
    Flicks cursor_ = 0;         // the last bucket that was opened or passed
    std::uint64_t window_ = 0;  // how many buckets after it the wheel holds

    Vec<Bucket> wheel_;
    Vec<std::uint64_t> occupied_;
    Vec<Entry> far_;  // a heap of what lay beyond the wheel
};

}  // namespace tactus::detail
