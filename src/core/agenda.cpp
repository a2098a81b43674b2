#include "core/agenda.hpp"

#include <bit>
#include <numeric>

namespace tactus::detail {
namespace {

constexpr auto earlier = [](const Entry& a, const Entry& b) { return a.before(b); };
constexpr auto later = [](const Entry& a, const Entry& b) { return b.before(a); };
// Gives up, leaving the entries in some order, if they are too far from sorted.
bool insertion_sort(std::span<Entry> entries) noexcept {
    std::size_t budget = (entries.size() * 4) + 128;
    Entry* const first = entries.data();
    for (Entry* next = first + 1; next < first + entries.size(); ++next) {
        if (!next->before(next[-1])) continue;
        const Entry entry = *next;
        Entry* gap = next;
        for (; gap != first && entry.before(gap[-1]); --gap) *gap = gap[-1];
        *gap = entry;
        const auto moved = static_cast<std::size_t>(next - gap);
        if (moved > budget) return false;
        budget -= moved;
    }
    return true;
}

// Puts an entry into a heap, at a gap or above it.
TACTUS_INLINE void lift(Entry* heap, std::size_t gap, Entry entry) noexcept {
    for (std::size_t up; gap != 0 && entry.before(heap[up = (gap - 1) / 2]); gap = up) heap[gap] = heap[up];
    heap[gap] = entry;
}

Entry entry_of(const WheelEntry& kept, Flicks bucket_start) noexcept {
    return {bucket_start + kept.offset, kept.seq, kept.index, 0};
}

// How many entries the last chunk of a bucket holds.
std::uint32_t last_part(std::uint32_t bucket_size) noexcept {
    return ((bucket_size - 1) % Chunks::capacity) + 1;
}

}  // namespace

Agenda::Agenda(Memory& memory) noexcept
    : queue_(memory), run_(memory), near_(memory), wheel_(memory), occupied_(memory), far_(memory) {}

void Agenda::push_heap(Vec<Entry>& heap, const Entry& entry) {
    heap.push_back(entry);
    lift(heap.begin(), heap.size() - 1, entry);
}

// Like std::pop_heap, it leaves the first entry behind the heap. It chooses each child without a branch,
// since that choice cannot be predicted.
TACTUS_NOINLINE void Agenda::pop_heap(Vec<Entry>& heap) noexcept {
    Entry* const entries = heap.begin();
    const Entry last = heap.pop_back();
    const std::size_t size = heap.size();
    entries[size] = entries[0];
    if (size == 0) return;
    std::size_t gap = 0;
    for (std::size_t child = 1; child < size; child = (2 * gap) + 1) {
        child += static_cast<std::size_t>((child + 1 < size) & entries[child + 1].before(entries[child]));
        entries[gap] = entries[child];
        gap = child;
    }
    lift(entries, gap, last);
}

void Agenda::expect(Flicks due) noexcept {
    next_bucket_.due = std::min(next_bucket_.due, due >> bucket_bits << bucket_bits);
}

TACTUS_NOINLINE void Agenda::add_chunk(Bucket& bucket, Flicks due, Chunks& chunks) {
    if (bucket.last == 0) {
        const std::uint32_t slot = slot_of(due >> bucket_bits);
        occupied_[slot / 64] |= std::uint64_t{1} << (slot % 64);
        expect(due);
    }
    bucket.last = chunks.add_after(bucket.last);
    prefetch_lines(&chunks[bucket.last].back());
}

TACTUS_NOINLINE void Agenda::push_elsewhere(const Entry& entry, Flicks now, Chunks& chunks) {
    if (entry.due <= now) return push_heap(near_, entry);
    if (window_ == 0) {
        // What the heap holds by now stays there.
        if (near_.size() < wheel_from) return push_heap(near_, entry);
        wheel_.resize(window_ = bucket_count, {});
        occupied_.resize(bucket_count / 64, 0);
    }
    cursor_ = std::max(cursor_, std::min(now >> bucket_bits, (next_bucket_.due >> bucket_bits) - 1));
    if (entry.due >> bucket_bits <= cursor_) return push_heap(near_, entry);
    if (in_window(entry.due)) return push_wheel(entry, chunks);
    push_heap(far_, entry);
    expect(entry.due);
}

Agenda::Bucket Agenda::take_bucket(std::uint32_t slot) noexcept {
    occupied_[slot / 64] &= ~(std::uint64_t{1} << (slot % 64));
    return std::exchange(wheel_[slot], {});
}

Flicks Agenda::start_of(std::uint32_t slot) const noexcept {
    return (cursor_ + 1 + slot_of(slot - cursor_ - 1)) << bucket_bits;
}

// In the order of their coming.
void Agenda::list_bucket(std::uint32_t slot, const Chunks& chunks, Vec<Entry>& out) const {
    out.resize(out.size() + wheel_[slot].size);
    Entry* to = out.end();
    std::uint32_t count = last_part(wheel_[slot].size);
    for (auto at = wheel_[slot].last; at != 0; at = chunks.before(at), count = Chunks::capacity)
        while (count != 0) *--to = entry_of(chunks[at][--count], start_of(slot));
}

// Makes the run of a bucket and of what is due with it from beyond the wheel. A stable counting sort by the
// leading bits of the offset leaves little to do.
void Agenda::sort_bucket(Bucket bucket, WheelStorage& storage) {
    Chunks& chunks = storage.chunks;
    storage.parts.clear();
    std::uint32_t count = last_part(bucket.size);
    for (auto at = bucket.last; at != 0; at = chunks.remove(at), count = Chunks::capacity) {
        const WheelEntry* kept = chunks[at].data();
        prefetch_lines(kept, sizeof(Chunks::Chunk) / 64);
        storage.parts.push_back({kept, kept + count});
    }
    const unsigned bits = std::min(static_cast<unsigned>(std::bit_width(bucket.size)), 16U);
    const unsigned shift = bucket_bits - bits;
    storage.counts.resize(std::size_t{1} << bits);
    std::uint32_t* const counts = storage.counts.data();
    std::ranges::fill(storage.counts, 0);
    for (const auto [begin, end] : storage.parts) {
        for (const WheelEntry* kept = begin; kept != end; ++kept) ++counts[kept->offset >> shift];
    }
    std::partial_sum(storage.counts.begin(), storage.counts.end(), counts);

    // Popping leaves these behind the heap, the latest first.
    const Entry* const far_end = far_.end();
    while (!far_.empty() && far_[0].due >> bucket_bits == cursor_) pop_heap(far_);
    const std::size_t size = bucket.size + static_cast<std::size_t>(far_end - far_.end());
    Entry* const run = run_.refill(size);
    const Flicks start = cursor_ << bucket_bits;
    for (const auto [begin, end] : storage.parts) {
        for (const WheelEntry* after = end; after != begin; --after)
            run[--counts[after[-1].offset >> shift]] = entry_of(after[-1], start);
    }
    std::size_t sorted = bucket.size;
    if (sorted > 1 && !insertion_sort({run, sorted})) std::sort(run, run + sorted, earlier);
    Entry* to = run + size;
    for (const Entry* latest = far_.end(); latest != far_end;)
        *--to = sorted != 0 && latest->before(run[sorted - 1]) ? run[--sorted] : *latest++;
}

Flicks Agenda::next_bucket_start() const noexcept {
    const Flicks far_start = far_.empty() ? never : far_[0].due >> bucket_bits << bucket_bits;
    for (Flicks bucket = cursor_ + 1; bucket <= cursor_ + bucket_count;) {
        const std::uint32_t slot = slot_of(bucket);
        const std::uint64_t ahead = occupied_[slot / 64] >> (slot % 64);
        if (ahead != 0) return std::min(far_start, (bucket + std::countr_zero(ahead)) << bucket_bits);
        bucket += 64 - (slot % 64);
    }
    return far_start;
}

TACTUS_NOINLINE void Agenda::open_bucket(WheelStorage& storage) {
    TACTUS_ASSERT(&first() == &next_bucket_ && next_bucket_.due != never);
    const bool in_wheel = in_window(next_bucket_.due);
    cursor_ = next_bucket_.due >> bucket_bits;
    sort_bucket(in_wheel ? take_bucket(slot_of(cursor_)) : Bucket(), storage);
    next_bucket_.due = next_bucket_start();
}

TACTUS_NOINLINE void Agenda::drop_stale(const Liveness& liveness, Chunks& chunks) {
    const auto stale = [&](const Entry& entry) {
        if (liveness.live(entry)) return false;
        --size_;
        return true;
    };
    queue_.erase_if(stale);
    run_.erase_if(stale);
    for (Vec<Entry>* heap : {&near_, &far_}) {
        heap->erase_if(stale);
        std::make_heap(heap->begin(), heap->end(), later);
    }
    // The space behind the heap serves as scratch.
    const std::size_t heap_size = near_.size();
    for (std::uint32_t word = 0; word < occupied_.size(); ++word) {
        for (std::uint64_t bits = occupied_[word]; bits != 0; bits &= bits - 1) {
            const std::uint32_t slot = (word * 64) + static_cast<std::uint32_t>(std::countr_zero(bits));
            list_bucket(slot, chunks, near_);
            for (auto at = take_bucket(slot).last; at != 0;) at = chunks.remove(at);
            for (std::size_t i = heap_size; i < near_.size(); ++i) {
                if (!stale(near_[i])) push_wheel(near_[i], chunks);
            }
            near_.resize(heap_size);
        }
    }
    if (window_ != 0) next_bucket_.due = next_bucket_start();
    stale_ = 0;
}

void Agenda::clear(Chunks& chunks) noexcept {
    for (const Bucket& bucket : wheel_) {
        for (auto at = bucket.last; at != 0;) at = chunks.remove(at);
    }
    forget();
}

void Agenda::forget() noexcept {
    queue_.refill(0);
    run_.refill(0);
    near_.clear();
    far_.clear();
    wheel_.clear();
    occupied_.clear();
    next_bucket_.due = never;
    size_ = stale_ = 0;
    cursor_ = 0;
    window_ = 0;
}

void Agenda::list(const Chunks& chunks, Vec<Entry>& out) const {
    out.append(queue_);
    out.append(run_);
    out.append(near_);
    out.append(far_);
    for (std::uint32_t slot = 0; slot < wheel_.size(); ++slot) list_bucket(slot, chunks, out);
}

}  // namespace tactus::detail
