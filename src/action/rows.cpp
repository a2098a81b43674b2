#include "action/rows.hpp"

namespace tactus::detail {
namespace {

constexpr std::size_t blocks_per_job = 128;
// With fewer blocks than this, all is in the nearer caches.
constexpr std::size_t blocks_worth_prefetching = 64;

}  // namespace

TACTUS_RARE Batch& Rows::add_batch(std::uint64_t key) {
    state_.batches.push_back({});
    state_.by_key.set(key, static_cast<std::uint32_t>(state_.batches.size()));
    return state_.batches.back();
}

TACTUS_NOINLINE void Rows::set_clock(Block& rows, std::size_t lane, ClockIndex clock) {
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

TACTUS_NOINLINE Block& Rows::add_block(Batch& batch, const Instruction& step, Kernel kernel) {
    Ref fresh = std::exchange(batch.spare, {});
    if (fresh == 0) {
        fresh = core_.state.objects.allocate(block_size(kernel, step.format));
        std::memset(core_.object(fresh), 0, block_size(kernel, step.format));
    }
    Block& added = block(fresh);
    added.earlier = std::exchange(batch.last, fresh);
    added.batch = static_cast<std::uint32_t>(&batch - state_.batches.begin());
    added.position = static_cast<std::uint32_t>(state_.blocks.size());
    added.property = step.property();
    added.format = step.format;
    added.kernel = kernel;
    added.ease = step.ease;
    if (kernel != Kernel::still) state_.blocks.push_back(fresh);
    return added;
}

TACTUS_NOINLINE void Rows::remove_block(Batch& batch) noexcept {
    Block& last = block(batch.last);
    core_.discard(std::exchange(last.clocks, {}));
    const Ref newest = last.kernel != Kernel::still ? state_.blocks.pop_back() : batch.last;
    if (newest != batch.last) state_.blocks[block(newest).position = last.position] = newest;
    core_.discard(std::exchange(batch.spare, std::exchange(batch.last, last.earlier)));
}

TACTUS_NOINLINE void Rows::keep_run(Block& rows, std::size_t lane, const TweenStep& shape,
                                    const TweenRun& run) {
    rows.runs().length[lane] = static_cast<double>(run.length);
    rows.runs().run[lane] = keep(core_, run);
    if (const auto prepare = traits_of(rows.kernel).prepare) prepare(shape, run, rows.constants(lane));
}

TACTUS_NOINLINE void Rows::replace_run(Block& gap, std::size_t place, const Block& last,
                                       std::size_t lane) noexcept {
    core_.discard(std::exchange(gap.runs().run[place], last.runs().run[lane]));
    gap.runs().length[place] = last.runs().length[lane];
    std::memmove(gap.constants(place), last.constants(lane), traits_of(gap.kernel).constants_size);
}

std::uint64_t Rows::write(const Block& rows, std::byte* const* fields,
                          const Upcoming& upcoming) const noexcept {
    Lines lines{.count = rows.count,
                .start = &rows.start,
                .rate = &rows.rate,
                .ends = rows.ends(),
                .ease = rows.ease,
                .fields = fields,
                .offset = rows.format.offset};
    Column<std::uint64_t> starts;
    if (rows.clocks == 0) {
        lines.now = readings_[rows.clock];
    } else {
        // As if all their clocks read zero.
        const Column<ClockIndex>& clocks = clocks_of(rows);
        for (std::size_t i = 0; i < rows.count; ++i) starts[i] = rows.start[i] - readings_[clocks[i]];
        std::ranges::fill(std::span(starts).subspan(rows.count), 0);
        lines.start = &starts;
    }
    if (rows.kernel != Kernel::floats) return write_points(rows, lines);
    return writers_[rows.format.count - 1U](lines, upcoming) ? 0 : UINT64_MAX;
}

// Three blocks ahead, the rows are fetched; one ahead, the fields. So arithmetic hides the waits for both.
void Rows::write_range(std::size_t begin, std::size_t end) noexcept {
    const bool large = work_.size() > blocks_worth_prefetching;
    std::array<Column<std::byte*>, 2> fields{};
    const auto locate = [&](std::size_t i) {
        const Block& rows = *work_[i].block;
        const PropertyRecord& property = properties_[rows.property];
        property.access.locate(property.accessor, rows.key.data(), rows.count, fields[i % 2].data());
    };
    if (begin < end) locate(begin);
    for (std::size_t i = begin; i < end; ++i) {
        Upcoming upcoming;
        if (i + 1 < end) locate(i + 1);
        if (large && i + 3 < end) {
            prefetch_lines(work_[i + 3].block);
            upcoming = {fields[(i + 1) % 2].data(), &work_[i + 3].block->key};
        }
        work_[i].lanes = write(*work_[i].block, fields[i % 2].data(), upcoming);
    }
}

// It goes through the clocks or the rows, whichever are fewer.
void Rows::read_clocks(std::span<const Leftover> blocks) {
    const Clocks& clocks = core_.timeline().clocks;
    readings_.resize(clocks.size());
    const auto read = [&](ClockIndex at) { readings_[at] = static_cast<std::uint64_t>(clocks.reading(at)); };
    if (clocks.size() <= blocks.size() * block_rows) {
        for (ClockIndex clock = 0; clock < clocks.size(); ++clock) read(clock);
        return;
    }
    for (const Leftover& each : blocks) {
        if (each.block->clocks == 0) {
            read(each.block->clock);
        } else {
            std::ranges::for_each(std::span(clocks_of(*each.block)).first(each.block->count), read);
        }
    }
}

std::span<const Leftover> Rows::write_all() {
    // The blocks that have a kernel to run come first.
    work_.resize(state_.blocks.size());
    std::size_t count = 0;
    Leftover* others = work_.end();
    for (const Ref ref : state_.blocks) {
        const Block& rows = block(ref);
        const bool runs = rows.kernel == Kernel::floats || traits_of(rows.kernel).points != nullptr;
        (runs ? work_[count++] : *--others) = {&rows, UINT64_MAX};
    }
    if (count == 0) return work_;
    read_clocks({work_.begin(), count});
    if (core_.config.jobs == nullptr || count < 2 * blocks_per_job) {
        write_range(0, count);
        return work_;
    }
    auto job = [this, count](std::size_t index) {
        write_range(index * blocks_per_job, std::min(count, (index + 1) * blocks_per_job));
    };
    core_.config.jobs->parallel_for(
        (count + blocks_per_job - 1) / blocks_per_job,
        [](void* data, std::size_t index) noexcept { (*static_cast<decltype(job)*>(data))(index); }, &job);
    return work_;
}

}  // namespace tactus::detail
