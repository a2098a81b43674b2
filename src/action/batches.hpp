#pragma once

// The common tweens, laid out for the frame's pass: straight lines through floats with a named easing.
//
// A batch is one property and one easing; rows on different clocks share it, so that clocks do not splinter
// batches. Its rows lie in blocks, as columns, with no gaps: the last row fills the place of one that leaves.
// A tween's end is an agenda entry, so the pass has nothing to decide.

#include "action/tweening.hpp"
#include "motion/lines.hpp"

namespace tactus::detail {

struct Row {
    Ref block = 0;
    std::uint8_t lane = 0;
};

struct NewRow {
    Key key;
    Index node;
    ClockIndex clock;
    Flicks start;  // on that clock
    double rate;   // negative if it runs backward
    const void* from;
    const void* to;
};

// Calls `function` with a width from 1 to 4 as a constant, so that its loops over components unroll.
template <class Function>
TACTUS_INLINE auto with_width(std::size_t width, Function function) {
    switch (width) {
        case 1: return function(std::integral_constant<std::size_t, 1>());
        case 2: return function(std::integral_constant<std::size_t, 2>());
        case 3: return function(std::integral_constant<std::size_t, 3>());
        default: return function(std::integral_constant<std::size_t, 4>());
    }
}

struct Batch {
    PropertyId property = 0;
    std::uint8_t component = whole_value;
    Ease ease = Ease::linear;
    std::uint8_t width = 1;
    Ref last = 0;
    Ref spare = 0;  // an empty block, so that one tween coming and going does not make one each time
};

// Behind it lie two columns for each component: where it starts, and where it ends.
struct Block {
    Ref earlier;
    std::uint32_t batch;
    std::uint32_t count;
    std::uint32_t position;  // in the list of all blocks
    ClockIndex clock;        // of all its rows, unless there are `clocks`
    Ref clocks;              // a column, from when its rows first differ in theirs
    alignas(16) Column<Index> node;
    // The frame's pass reads from here on.
    Column<Key> key;
    Column<std::uint64_t> start;
    Column<double> rate;  // negative if it runs backward

    static constexpr std::size_t size_for(std::size_t width) noexcept {
        return sizeof(Block) + (sizeof(Column<float>) * 2 * width);
    }
    Column<float>* ends() noexcept { return reinterpret_cast<Column<float>*>(this + 1); }
    [[nodiscard]] const Column<float>* ends() const noexcept {
        return reinterpret_cast<const Column<float>*>(this + 1);
    }
};

struct BatchState {
    explicit BatchState(Memory& memory) noexcept : batches(memory), by_key(memory), blocks(memory) {}

    Vec<Batch> batches;
    FlatMap<std::uint64_t> by_key;  // positions, plus one
    Vec<Ref> blocks;                // all that have rows
    std::uint64_t last_key = 0;     // no batch has zero
    Index last_position = 0;
    std::size_t rows = 0;
};

class Batches {
public:
    // A row is shorter than this, which is four days.
    static constexpr Flicks longest = Flicks{1} << 48;

    Batches(Core& core, const Properties& properties, BatchState& state) noexcept
        : core_(core), properties_(properties), state_(state), readings_(core.memory), blocks_(core.memory) {}

    // Whether a run fits a row.
    [[nodiscard]] bool takes(const TweenStep& shape, const TweenRun& run) const noexcept;
    template <std::size_t Width>
    TACTUS_INLINE Row add(const Instruction& step, const NewRow& row) {
        const std::uint64_t key = std::uint64_t{step.subject} << 16 | std::uint64_t{step.component} << 8 |
                                  static_cast<std::uint8_t>(step.ease);
        if (key != state_.last_key) turn_to(key, step, Width);
        const Batch& batch = state_.batches[state_.last_position];
        Block* last = batch.last != 0 ? &block(batch.last) : nullptr;
        if (last == nullptr || last->count == block_rows) [[unlikely]]
            last = &add_block(state_.last_position);
        const std::size_t lane = last->count++;
        last->start[lane] = static_cast<std::uint64_t>(row.start);
        last->rate[lane] = row.rate;
        last->key[lane] = row.key;
        last->node[lane] = row.node;
        if (last->clocks != 0 || last->clock != row.clock) set_clock(*last, lane, row.clock);
        for (std::size_t c = 0; c < Width; ++c) {
            last->ends()[2 * c][lane] = load_value<float>(static_cast<const float*>(row.from) + c);
            last->ends()[(2 * c) + 1][lane] = load_value<float>(static_cast<const float*>(row.to) + c);
        }
        ++state_.rows;
        return {batch.last, static_cast<std::uint8_t>(lane)};
    }
    [[nodiscard]] Block& block(Ref ref) const noexcept {
        return *static_cast<Block*>(core_.state.objects.get(ref));
    }
    // `origin` is the clock's reading at which the run's own count was zero.
    void read(Row row, Flicks origin, TweenRun& run) const noexcept;
    // Returns the node whose row has moved to this place, or zero.
    Index remove(Row row) noexcept;
    template <std::size_t Width>
    TACTUS_INLINE Index remove(Block& gap, std::size_t place) noexcept {
        Batch& batch = state_.batches[gap.batch];
        Block& last = block(batch.last);
        const std::size_t lane = last.count - 1U;
        Index moved = 0;
        if (&gap != &last || lane != place) {
            gap.start[place] = last.start[lane];
            gap.rate[place] = last.rate[lane];
            gap.key[place] = last.key[lane];
            gap.node[place] = moved = last.node[lane];
            if ((gap.clocks | last.clocks) != 0 || gap.clock != last.clock)
                set_clock(gap, place, last.clocks != 0 ? clocks_of(last)[lane] : last.clock);
            for (std::size_t c = 0; c < 2 * Width; ++c) gap.ends()[c][place] = last.ends()[c][lane];
        }
        --state_.rows;
        if (--last.count == 0) [[unlikely]]
            remove_block(batch);
        return moved;
    }

    // Writes every row's value, and adds the nodes whose fields were not found.
    void write_all(Scratch<Index>& missing);

private:
    void turn_to(std::uint64_t key, const Instruction& step, std::size_t width);
    [[nodiscard]] Column<ClockIndex>& clocks_of(const Block& rows) const noexcept {
        return *static_cast<Column<ClockIndex>*>(core_.state.objects.get(rows.clocks));
    }
    void set_clock(Block& rows, std::size_t lane, ClockIndex clock);
    Block& add_block(Index position);
    void remove_block(Batch& batch) noexcept;
    bool write(const Block& rows, std::byte* const* fields, const Upcoming& upcoming) const noexcept;
    void locate(const Block& rows, std::byte** fields) const noexcept;
    void find_missing(const Block& rows, Scratch<Index>& missing) const;
    void write_range(std::size_t begin, std::size_t end) noexcept;

    Core& core_;
    const Properties& properties_;
    BatchState& state_;
    LineWriters writers_ = fastest_line_writers();
    Vec<Flicks> readings_;
    Vec<Block*> blocks_;  // of this pass; null once all their fields are written
};

}  // namespace tactus::detail
