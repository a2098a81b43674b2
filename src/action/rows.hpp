#pragma once

// Every running tween has a row, laid out for the frame's writing.
//
// A batch is one field, one kernel and one easing; rows on different clocks share it, so that clocks do not
// splinter batches. Its rows lie in blocks, as columns, with no gaps: the last row fills the place of one
// that leaves. A tween's end is an agenda entry, so the writing has nothing to decide.

#include "action/kernels.hpp"

namespace tactus::detail {

// Where and when a run goes on.
struct RowPlace {
    Key key;
    Index node;
    ClockIndex clock;
    Flicks origin;  // the clock's reading at which the run's own count was zero
};

struct Batch {
    Ref last = 0;
    Ref spare = 0;  // an empty block, so that one tween coming and going does not make one each time
};

struct RowState {
    explicit RowState(Memory& memory) noexcept : batches(memory), by_key(memory), blocks(memory) {}

    Vec<Batch> batches;
    FlatMap<std::uint64_t, std::uint32_t> by_key;  // positions, plus one
    Vec<Ref> blocks;                               // all that have rows, and do not stand still
};

// The rows of a block that its kernel has left to be evaluated one by one, as bits.
struct Leftover {
    const Block* block;
    std::uint64_t lanes;
};

class Rows {
public:
    Rows(const Properties& properties, RowState& state) noexcept : properties_(properties), state_(state) {}

    [[nodiscard]] Block& block(Ref ref) const noexcept {
        return *static_cast<Block*>(core_.state.objects.get(ref));
    }

    // Returns its block and lane.
    template <std::size_t Floats>
    TACTUS_INLINE auto add(const TweenStep& shape, Kernel kernel, const TweenRun& run,
                           const RowPlace& place) {
        const Instruction& step = shape.step;
        const std::uint64_t key = std::uint64_t{step.subject} << 24 | std::uint64_t{step.component} << 16 |
                                  static_cast<std::uint64_t>(kernel) << 8 |
                                  static_cast<std::uint8_t>(kernel == step.kernel ? step.ease : Ease::linear);
        const std::uint32_t known_batch = state_.by_key.find(key);
        Batch& batch = known_batch != 0 ? state_.batches[known_batch - 1] : add_batch(key);
        Block* last = batch.last != 0 ? &block(batch.last) : nullptr;
        if (last == nullptr || last->count == block_rows) [[unlikely]]
            last = &add_block(batch, step, kernel);
        const std::size_t lane = last->count++;
        last->start[lane] = static_cast<std::uint64_t>(run.start) + static_cast<std::uint64_t>(place.origin);
        last->rate[lane] = rate_of(run.backward ? -run.length : std::max<Flicks>(run.length, 1));
        last->key[lane] = place.key;
        last->node[lane] = place.node;
        if (last->clocks != 0 || last->clock != place.clock) set_clock(*last, lane, place.clock);
        if (kernel == Kernel::floats) {
            for (std::size_t c = 0; c < known<Floats>(step.format).count; ++c) {
                last->ends()[2 * c][lane] = component<float>(run.from.data(), c);
                last->ends()[(2 * c) + 1][lane] = component<float>(run.to.data(), c);
            }
        } else {
            keep_run(*last, lane, shape, run);
        }
        return std::pair(batch.last, static_cast<std::uint8_t>(lane));
    }

    // The run of a row that is not of floats. Only one that no kernel evaluates may be changed.
    [[nodiscard]] TweenRun& kept_run(const Block& rows, std::size_t lane) const noexcept {
        TACTUS_ASSERT(rows.kernel != Kernel::floats && lane < rows.count);
        return *static_cast<TweenRun*>(core_.state.objects.get(rows.runs().run[lane]));
    }
    // A row of floats holds all of its run, which is put together in `room`.
    template <std::size_t Floats = 0>
    TACTUS_INLINE const TweenRun& run(const Block& rows, std::size_t lane, Flicks origin,
                                      TweenRun& room) const noexcept {
        if (rows.kernel != Kernel::floats) return kept_run(rows, lane);
        room.start = static_cast<Flicks>(rows.start[lane] - static_cast<std::uint64_t>(origin));
        room.backward = rows.rate[lane] < 0;
        // Below `longest_row`, two roundings leave it within a sixteenth of the whole number that it was.
        room.length = static_cast<Flicks>((1.0 / std::abs(rows.rate[lane])) + 0.25);
        for (std::size_t c = 0; c < known<Floats>(rows.format).count; ++c) {
            std::memcpy(&room.from.bytes[c * sizeof(float)], &rows.ends()[2 * c][lane], sizeof(float));
            std::memcpy(&room.to.bytes[c * sizeof(float)], &rows.ends()[(2 * c) + 1][lane], sizeof(float));
        }
        return room;
    }

    // Returns the node whose row has moved to this place, or zero.
    template <std::size_t Floats>
    TACTUS_INLINE Index remove(Block& gap, std::size_t place) noexcept {
        Batch& batch = state_.batches[gap.batch];
        Block& last = block(batch.last);
        const std::size_t lane = last.count - 1U;
        const Index moved = &gap != &last || lane != place ? last.node[lane] : 0;
        if (gap.kernel != Kernel::floats) replace_run(gap, place, last, lane);
        if (moved != 0) {
            gap.start[place] = last.start[lane];
            gap.rate[place] = last.rate[lane];
            gap.key[place] = last.key[lane];
            gap.node[place] = moved;
            if ((gap.clocks.number | last.clocks.number) != 0 || gap.clock != last.clock)
                set_clock(gap, place, clock_of(last, lane));
            const unsigned columns = gap.kernel == Kernel::floats ? 2U * known<Floats>(gap.format).count : 0;
            for (std::size_t c = 0; c < columns; ++c) gap.ends()[c][place] = last.ends()[c][lane];
        }
        if (--last.count == 0) [[unlikely]]
            remove_block(batch);
        return moved;
    }

    [[nodiscard]] ClockIndex clock_of(const Block& rows, std::size_t lane) const noexcept {
        return rows.clocks != 0 ? clocks_of(rows)[lane] : rows.clock;
    }

    // Runs each block's kernel. What that leaves includes the rows whose fields were not found.
    std::span<const Leftover> write_all();

private:
    [[nodiscard]] Column<ClockIndex>& clocks_of(const Block& rows) const noexcept {
        return *static_cast<Column<ClockIndex>*>(core_.state.objects.get(rows.clocks));
    }
    Batch& add_batch(std::uint64_t key);
    void set_clock(Block& rows, std::size_t lane, ClockIndex clock);
    Block& add_block(Batch& batch, const Instruction& step, Kernel kernel);
    void remove_block(Batch& batch) noexcept;
    void keep_run(Block& rows, std::size_t lane, const TweenStep& shape, const TweenRun& run);
    void replace_run(Block& gap, std::size_t place, const Block& last, std::size_t lane) noexcept;
    std::uint64_t write(const Block& rows, std::byte* const* fields, const Upcoming& upcoming) const noexcept;
    void read_clocks(std::span<const Leftover> blocks);
    void write_range(std::size_t begin, std::size_t end) noexcept;

    const Properties& properties_;
    Core& core_ = properties_.core();
    RowState& state_;
    LineWriters writers_ = fastest_line_writers();
    Vec<std::uint64_t> readings_{core_.memory};
    Vec<Leftover> work_{core_.memory};  // of this frame
};

}  // namespace tactus::detail
