#include "action/batches.hpp"

namespace tactus::detail {
namespace {

constexpr std::size_t blocks_per_job = 128;
// With fewer rows than this, all is in the nearer caches.
constexpr std::size_t rows_worth_prefetching = 4096;

}  // namespace

bool Batches::takes(const TweenStep& shape, const TweenRun& run) const noexcept {
    const Access* access = properties_[shape.step.subject].access;
    return shape.step.details == 0 && !run.mirrored && !run.plain && run.length > 0 && run.length < longest &&
           (access == nullptr || access->locate != nullptr) && is_float_line(shape, run);
}

TACTUS_COLD void Batches::turn_to(std::uint64_t key, const Instruction& step, std::size_t width) {
    Index position = state_.by_key.find(key);
    if (position == 0) {
        state_.batches.push_back({step.subject, step.component, step.ease, static_cast<std::uint8_t>(width)});
        state_.by_key.set(key, position = static_cast<Index>(state_.batches.size()));
    }
    state_.last_key = key;
    state_.last_position = position - 1;
}

TACTUS_COLD void Batches::set_clock(Block& rows, std::size_t lane, ClockIndex clock) {
    if (rows.clocks == 0 && rows.count == 1) {
        rows.clock = clock;
        return;
    }
    if (rows.clocks == 0) {
        rows.clocks = core_.state.objects.allocate(sizeof(Column<ClockIndex>));
        clocks_of(rows).fill(rows.clock);
    }
    clocks_of(rows)[lane] = clock;
}

TACTUS_COLD Block& Batches::add_block(Index position) {
    Batch& batch = state_.batches[position];
    Ref fresh = std::exchange(batch.spare, 0);
    if (fresh == 0) {
        fresh = core_.state.objects.allocate(Block::size_for(batch.width));
        std::memset(&block(fresh), 0, Block::size_for(batch.width));
    }
    Block& added = block(fresh);
    added.earlier = std::exchange(batch.last, fresh);
    added.batch = position;
    added.position = static_cast<std::uint32_t>(state_.blocks.size());
    state_.blocks.push_back(fresh);
    return added;
}

TACTUS_COLD void Batches::remove_block(Batch& batch) noexcept {
    Block& last = block(batch.last);
    core_.discard(std::exchange(last.clocks, 0));
    const Ref newest = state_.blocks.pop_back();
    if (newest != batch.last) state_.blocks[block(newest).position = last.position] = newest;
    core_.discard(std::exchange(batch.spare, std::exchange(batch.last, last.earlier)));
}

void Batches::read(Row row, Flicks origin, TweenRun& run) const noexcept {
    const Block& from = block(row.block);
    run.start = static_cast<Flicks>(from.start[row.lane]) - origin;
    run.backward = from.rate[row.lane] < 0;
    // Below `longest`, two roundings leave it within a sixteenth of the whole number that it was.
    run.length = nearest_whole(1.0 / std::abs(from.rate[row.lane]));
    for (std::size_t c = 0; c < state_.batches[from.batch].width; ++c) {
        std::memcpy(&run.from.bytes[c * sizeof(float)], &from.ends()[2 * c][row.lane], sizeof(float));
        std::memcpy(&run.to.bytes[c * sizeof(float)], &from.ends()[(2 * c) + 1][row.lane], sizeof(float));
    }
}

Index Batches::remove(Row row) noexcept {
    Block& gap = block(row.block);
    return with_width(state_.batches[gap.batch].width,
                      [&](auto width) { return remove<width>(gap, row.lane); });
}

void Batches::locate(const Block& rows, std::byte** fields) const noexcept {
    const PropertyRecord& property = properties_[state_.batches[rows.batch].property];
    if (property.access != nullptr)
        return property.access->locate(property.accessor, rows.key.data(), rows.count, fields);
    for (std::size_t i = 0; i < rows.count; ++i) fields[i] = static_cast<std::byte*>(pointer_of(rows.key[i]));
}

bool Batches::write(const Block& rows, std::byte* const* fields, const Upcoming& upcoming) const noexcept {
    const Batch& batch = state_.batches[rows.batch];
    Lines lines{.count = rows.count,
                .start = &rows.start,
                .rate = &rows.rate,
                .ends = rows.ends(),
                .ease = batch.ease,
                .fields = fields,
                .offset = batch.component == whole_value ? 0 : batch.component * sizeof(float)};
    Column<std::uint64_t> starts;
    if (rows.clocks == 0) {
        lines.now = static_cast<std::uint64_t>(readings_[rows.clock]);
    } else {
        // As if all their clocks read zero.
        const Column<ClockIndex>& clocks = clocks_of(rows);
        std::size_t i = 0;
        for (; i < rows.count; ++i)
            starts[i] = rows.start[i] - static_cast<std::uint64_t>(readings_[clocks[i]]);
        std::fill(starts.begin() + static_cast<std::ptrdiff_t>(i), starts.end(), 0);
        lines.start = &starts;
    }
    return writers_[batch.width - 1U](lines, upcoming);
}

void Batches::find_missing(const Block& rows, Scratch<Index>& missing) const {
    Column<std::byte*> fields;
    locate(rows, fields.data());
    for (std::size_t i = 0; i < rows.count; ++i) {
        if (fields[i] == nullptr) missing.push_back(rows.node[i]);
    }
}

// Three blocks ahead, the rows are fetched; one ahead, the fields. So arithmetic hides the waits for both.
void Batches::write_range(std::size_t begin, std::size_t end) noexcept {
    const bool large = state_.rows > rows_worth_prefetching;
    std::array<Column<std::byte*>, 2> fields{};
    if (begin < end) locate(*blocks_[begin], fields[begin % 2].data());
    for (std::size_t i = begin; i < end; ++i) {
        Upcoming upcoming;
        if (i + 1 < end) locate(*blocks_[i + 1], fields[(i + 1) % 2].data());
        if (large && i + 3 < end) {
            TACTUS_PREFETCH(blocks_[i + 3]);
            upcoming = {fields[(i + 1) % 2].data(), &blocks_[i + 3]->key};
        }
        if (write(*blocks_[i], fields[i % 2].data(), upcoming)) blocks_[i] = nullptr;
    }
}

void Batches::write_all(Scratch<Index>& missing) {
    if (state_.rows == 0) return;
    const Clocks& clocks = core_.timeline().clocks;
    readings_.resize(clocks.size());
    for (ClockIndex clock = 0; clock < clocks.size(); ++clock) readings_[clock] = clocks.reading(clock);
    blocks_.clear();
    for (const Ref ref : state_.blocks) blocks_.push_back(&block(ref));
    const std::size_t jobs = (blocks_.size() + blocks_per_job - 1) / blocks_per_job;
    if (core_.config.jobs == nullptr || state_.rows < 2 * blocks_per_job * block_rows) {
        write_range(0, blocks_.size());
    } else {
        const JobSystem::Job job = [](void* data, std::size_t index) noexcept {
            Batches& self = *static_cast<Batches*>(data);
            self.write_range(index * blocks_per_job,
                             std::min(self.blocks_.size(), (index + 1) * blocks_per_job));
        };
        core_.config.jobs->parallel_for(jobs, job, this);
    }
    for (const Block* rows : blocks_) {
        if (rows != nullptr) find_missing(*rows, missing);
    }
}

}  // namespace tactus::detail
