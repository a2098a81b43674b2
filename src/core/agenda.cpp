#include "core/agenda.hpp"

#include <bit>
#include <numeric>

namespace tactus::detail {
namespace {

constexpr auto earlier = [](const Entry& a, const Entry& b) { return a.before(b); };
constexpr auto later = [](const Entry& a, const Entry& b) { return b.before(a); };
constexpr Entry nothing{.due = never, .seq = 0, .index = 0, .depth = 0};

// Gives up, leaving the entries in some order, if they are too far from sorted.
bool insertion_sort(Vec<Entry>& entries) noexcept {
    std::size_t budget = (entries.size() * 4) + 128;
    for (Entry* next = entries.begin(); next != entries.end(); ++next) {
        if (next == entries.begin() || !next->before(next[-1])) continue;
        const Entry entry = *next;
        Entry* gap = next;
        for (; gap != entries.begin() && entry.before(gap[-1]); --gap) *gap = gap[-1];
        *gap = entry;
        const auto moved = static_cast<std::size_t>(next - gap);
        if (moved > budget) return false;
        budget -= moved;
    }
    return true;
}

Entry entry_of(const WheelEntry& slip, Flicks bucket_start) noexcept {
    return {bucket_start + slip.offset, slip.seq, slip.index, 0};
}

// Sorts `count` slips by counting the earlier ones, which has no branch to mispredict. It writes `Most`
// entries, and returns false if two are due together.
template <std::uint32_t Most>
bool place_by_rank(const Chunks::Chunk& slips, std::uint32_t count, Flicks start, Entry* out) noexcept {
    std::array<std::uint32_t, Most> offsets{};
    for (std::uint32_t i = 0; i < Most; ++i) {
        const std::uint32_t unused = 0U - static_cast<std::uint32_t>(i >= count);
        offsets[i] = (slips[i].offset | unused) - (i & unused);
    }
    std::uint32_t total = 0;
    for (std::uint32_t i = 0; i < Most; ++i) {
        std::uint32_t rank = 0;
        for (const std::uint32_t other : offsets) rank += static_cast<std::uint32_t>(other < offsets[i]);
        out[rank] = entry_of(slips[i], start);
        total += rank;
    }
    return total == Most * (Most - 1) / 2;
}

// How many slips the last chunk of a bucket holds.
std::uint32_t last_part(std::uint32_t bucket_size) noexcept {
    return ((bucket_size - 1) % Chunks::capacity) + 1;
}

}  // namespace

Agenda::Agenda(Memory& memory)
    : queue_(memory), run_(memory), near_(memory), wheel_(memory), occupied_(memory), far_(memory) {
    run_.push_back(nothing);
}

void Agenda::push_heap(Vec<Entry>& heap, const Entry& entry) {
    heap.push_back(entry);
    std::push_heap(heap.begin(), heap.end(), later);
}

void Agenda::pop_heap(Vec<Entry>& heap) noexcept {
    std::pop_heap(heap.begin(), heap.end(), later);
    heap.pop_back();
}

void Agenda::expect(Flicks due) noexcept {
    run_.back().due = std::min(run_.back().due, due >> bucket_bits << bucket_bits);
}

void Agenda::add_chunk(Bucket& bucket, Flicks due, Chunks& chunks) {
    if (bucket.last == 0) {
        const std::uint32_t slot = slot_of(due >> bucket_bits);
        occupied_[slot / 64] |= std::uint64_t{1} << (slot % 64);
        expect(due);
    }
    bucket.last = chunks.add_after(bucket.last);
    TACTUS_PREFETCH(&chunks[bucket.last].back());
}

void Agenda::push_elsewhere(const Entry& entry, Flicks now, Chunks& chunks, std::size_t wheel_from) {
    end_streak();
    if (entry.due <= now) return push_heap(near_, entry);
    if (wheel_.empty()) {
        // What the heap holds by now stays there.
        if (near_.size() < wheel_from) return push_heap(near_, entry);
        wheel_.resize(bucket_count, {});
        occupied_.resize(bucket_count / 64, 0);
    }
    cursor_ = std::max(cursor_, std::min(now >> bucket_bits, (run_.back().due >> bucket_bits) - 1));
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
    for (Index at = wheel_[slot].last; at != 0; at = chunks.before(at), count = Chunks::capacity) {
        while (count != 0) *--to = entry_of(chunks[at][--count], start_of(slot));
    }
}

TACTUS_INLINE void Agenda::sort_few(Bucket bucket, Chunks& chunks) {
    const Chunks::Chunk& slips = chunks[bucket.last];
    const Flicks start = cursor_ << bucket_bits;
    run_.resize(Chunks::capacity);
    const bool placed = bucket.size <= 4
                            ? place_by_rank<4>(slips, bucket.size, start, run_.data())
                            : place_by_rank<Chunks::capacity>(slips, bucket.size, start, run_.data());
    run_.resize(bucket.size);
    if (!placed) {
        for (std::uint32_t i = 0; i < bucket.size; ++i) run_[i] = entry_of(slips[i], start);
        insertion_sort(run_);  // it never gives up on so few
    }
    chunks.remove(bucket.last);
}

// A stable counting sort by the leading bits of the offset, which leaves little to do.
void Agenda::sort_many(Bucket bucket, Chunks& chunks, SortingRoom& room) {
    room.parts.clear();
    std::uint32_t count = last_part(bucket.size);
    for (Index at = bucket.last; at != 0; at = chunks.remove(at), count = Chunks::capacity) {
        const WheelEntry* slips = chunks[at].data();
        for (std::uint32_t i = 0; i < Chunks::capacity; i += 64 / sizeof(WheelEntry))
            TACTUS_PREFETCH(slips + i);
        room.parts.push_back({slips, slips + count});
    }
    const unsigned bits = std::min(static_cast<unsigned>(std::bit_width(bucket.size)) + 1, 16U);
    const unsigned shift = bucket_bits - bits;
    room.counts.resize(std::size_t{1} << bits);
    std::uint32_t* const counts = room.counts.data();
    std::ranges::fill(room.counts, 0);
    for (const auto [begin, end] : room.parts) {
        for (const WheelEntry* slip = begin; slip != end; ++slip) ++counts[slip->offset >> shift];
    }
    std::partial_sum(room.counts.begin(), room.counts.end(), counts);
    run_.resize(bucket.size);
    Entry* const run = run_.data();
    const Flicks start = cursor_ << bucket_bits;
    for (const auto [begin, end] : room.parts) {
        for (const WheelEntry* after = end; after != begin; --after)
            run[--counts[after[-1].offset >> shift]] = entry_of(after[-1], start);
    }
    if (!insertion_sort(run_)) std::sort(run_.begin(), run_.end(), earlier);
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

void Agenda::open_bucket(Chunks& chunks, SortingRoom& room) {
    const bool in_wheel = in_window(run_.back().due);
    cursor_ = run_.back().due >> bucket_bits;
    run_.clear();
    run_position_ = 0;
    const Bucket bucket = in_wheel ? take_bucket(slot_of(cursor_)) : Bucket();
    if (bucket.size > Chunks::capacity) {
        sort_many(bucket, chunks, room);
    } else if (bucket.size != 0) {
        sort_few(bucket, chunks);
    }
    // What comes from beyond the wheel is in order already, and is merged from the back.
    const std::size_t far_size = far_.size();
    Entry* const far_end = far_.end();
    while (!far_.empty() && far_[0].due >> bucket_bits == cursor_) pop_heap(far_);
    if (far_.size() != far_size) {
        std::size_t kept = run_.size();
        run_.resize(kept + far_size - far_.size());
        Entry* to = run_.end();
        // Popping has left them behind the heap, the latest first.
        for (const Entry* latest = far_.end(); latest != far_end;)
            *--to = kept != 0 && latest->before(run_[kept - 1]) ? run_[--kept] : *latest++;
    }
    next_fetch_ = run_.size() > Chunks::capacity ? 0 : SIZE_MAX;
    run_.push_back({.due = next_bucket_start(), .seq = 0, .index = 0, .depth = 0});
}

void Agenda::drop_stale_front(const Liveness& liveness) {
    for (; stale_ != 0; --stale_) {
        const Entry& entry = first();
        if (entry.seq == 0 || liveness.live(entry)) return;
        pop(entry);
    }
}

void Agenda::trim_queue() noexcept {
    std::copy(queue_.begin() + queue_position_, queue_.end(), queue_.begin());
    queue_.resize(queue_.size() - std::exchange(queue_position_, 0));
}

void Agenda::drop_stale(const Liveness& liveness, Chunks& chunks) {
    const auto stale = [&](const Entry& entry) { return entry.seq != 0 && !liveness.live(entry); };
    next_fetch_ = 0;
    if (queue_position_ != 0) trim_queue();
    queue_.erase_if(stale);
    run_.erase_if([&, done = run_.begin() + std::exchange(run_position_, 0)](const Entry& entry) {
        return &entry < done || stale(entry);
    });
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
            for (Index at = take_bucket(slot).last; at != 0;) at = chunks.remove(at);
            for (std::size_t i = heap_size; i < near_.size(); ++i) {
                if (!stale(near_[i])) push_wheel(near_[i], chunks);
            }
            near_.resize(heap_size);
        }
    }
    if (!wheel_.empty()) run_.back().due = next_bucket_start();
    size_ -= std::exchange(stale_, 0);
}

void Agenda::clear(Chunks& chunks) noexcept {
    for (const Bucket& bucket : wheel_) {
        for (Index at = bucket.last; at != 0;) at = chunks.remove(at);
    }
    forget();
}

void Agenda::forget() noexcept {
    for (Vec<Entry>* entries : {&queue_, &run_, &near_, &far_}) entries->clear();
    run_.push_back(nothing);
    wheel_.clear();
    occupied_.clear();
    end_streak();
    queue_position_ = run_position_ = size_ = stale_ = 0;
    cursor_ = 0;
}

void Agenda::list(const Chunks& chunks, Vec<Entry>& out) const {
    out.append({queue_.begin() + queue_position_, queue_.end()});
    out.append({run_.begin() + run_position_, run_.end() - 1});
    out.append(near_);
    out.append(far_);
    for (std::uint32_t slot = 0; slot < wheel_.size(); ++slot) list_bucket(slot, chunks, out);
}

}  // namespace tactus::detail
