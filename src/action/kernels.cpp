#include "action/kernels.hpp"

namespace tactus::detail {
namespace {

using namespace maths;

// Each kernel has a function that makes a row's constants, and one that gives the points of many rows.

struct LineRow {
    Point from;
    Point way;
};

LineRow line_row(const TweenStep& shape, const TweenRun& run) noexcept {
    const Point from = decode(shape.step.format, run.from.data());
    return {from, decode(shape.step.format, run.to.data()) - from};
}

void line_points(std::span<const LineRow> rows, const Column<double>& t, Column<Point>& out) noexcept {
    lanes::vectorised([&, rows] {
        for (std::size_t i = 0; i < rows.size(); ++i) out[i] = rows[i].from + (rows[i].way * t[i]);
    });
}

struct BlendRow {
    double scale;
    Blending blending;
};

BlendRow blend_row(const TweenStep& shape, const TweenRun& run) noexcept {
    const double scale = full_scale(shape.step.format, shape.step.blend);
    const auto scaled = [&](const Value& end) { return decode_scaled(shape.step.format, end.data(), scale); };
    return {scale, {shape.step.blend, scaled(run.from), scaled(run.to), shape.step.turn()}};
}

void blended_points(std::span<const BlendRow> rows, const Column<double>& t, Column<Point>& out) noexcept {
    for (std::size_t i = 0; i < rows.size(); ++i) out[i] = rows[i].blending.at(t[i]) * rows[i].scale;
}

Swing spring_row(const TweenStep& shape, const TweenRun& run) noexcept {
    return {spring_of(shape), {way_back(shape, run), run.velocity}, decode(shape.step.format, run.to.data())};
}

PathRun path_row(const TweenStep& shape, const TweenRun& run) noexcept {
    return {shape, run};
}

void path_points(std::span<const PathRun> rows, const Column<double>& t, Column<Point>& out) noexcept {
    for (std::size_t i = 0; i < rows.size(); ++i) out[i] = rows[i].at(t[i]);
}

template <class Row, auto Make, auto Points>
constexpr KernelTraits kernel_of(bool by_seconds = false) noexcept {
    const auto points = [](const void* rows, const Column<double>& t, std::size_t count,
                           Column<Point>& out) noexcept {
        Points({static_cast<const Row*>(rows), count}, t, out);
    };
    return {sizeof(Row), [](auto& shape, auto& run, void* at) noexcept { ::new (at) Row(Make(shape, run)); },
            points, by_seconds};
}

constexpr std::array kernel_traits{
    /* floats */ KernelTraits{},
    /* line */ kernel_of<LineRow, line_row, line_points>(),
    /* blend */ kernel_of<BlendRow, blend_row, blended_points>(),
    /* spring */ kernel_of<Swing, spring_row, swing_points>(true),
    /* path */ kernel_of<PathRun, path_row, path_points>(),
    /* one_by_one */ KernelTraits{},
    /* offset */ KernelTraits{},
    /* still */ KernelTraits{},
};

// What `value_at` goes by, or zero for a row that is at an end of its way.
void find_progress(const Block& rows, const Lines& lines, bool by_seconds, Column<double>& out) noexcept {
    lanes::vectorised([&, by_seconds] {
        const Column<double>& lengths = rows.runs().length;
        Column<double> t{};
        Column<float> eased;
        in_strides(lines.count, [&](std::size_t i) {
            const double since = to_double(lines.now - (*lines.start)[i]);
            const double phase = rows.rate[i] < 0 ? -since : since;
            const double begun = phase > 0 ? phase : 0;
            t[i] = phase < lengths[i] ? begun : 0;
            eased[i] = nearest_float(t[i] * std::abs(rows.rate[i]));
        });
        if (by_seconds) {
            in_strides(lines.count, [&](std::size_t i) { t[i] /= flicks_per_second; });
        } else if (rows.ease == Ease::linear) {
            in_strides(lines.count, [&](std::size_t i) { t[i] /= lanes::larger(lengths[i], 1.0); });
        } else {
            ease_column(rows.ease, eased, lines.count);
            in_strides(lines.count, [&](std::size_t i) {
                const double progress = eased[i];
                t[i] = progress == 1 ? 0 : progress;
            });
        }
        out = t;
    });
}

}  // namespace

const KernelTraits& traits_of(Kernel kernel) noexcept {
    return kernel_traits[static_cast<std::size_t>(kernel)];
}

std::size_t block_size(Kernel kernel, const Format& format) noexcept {
    if (kernel == Kernel::floats) return sizeof(Block) + (sizeof(Column<float>) * 2 * format.count);
    return sizeof(Block) + sizeof(Block::Runs) + (block_rows * traits_of(kernel).constants_size);
}

Kernel kernel_for(const Instruction& step, bool has_address, bool plain_easing, bool flipbook) noexcept {
    if (traits_of(step.motion).additive) return Kernel::offset;
    if (!has_address || !plain_easing || !step.format.numeric()) return Kernel::one_by_one;
    if (step.is_path()) return Kernel::path;
    if (step.motion == Motion::spring && !springs_in_space(step)) return Kernel::spring;
    if (step.motion != Motion::line || flipbook) return Kernel::one_by_one;
    if (step.blend != Blend::linear) return Kernel::blend;
    // A double does not hold every 64-bit integer.
    if (step.format.scalar == Scalar::i64) return Kernel::one_by_one;
    return step.format.scalar == Scalar::f32 ? Kernel::floats : Kernel::line;
}

std::uint64_t write_points(const Block& rows, const Lines& lines) noexcept {
    const KernelTraits& kernel = traits_of(rows.kernel);
    const std::size_t count = lines.count;
    Column<double> t;
    find_progress(rows, lines, kernel.by_seconds, t);
    Column<Point> points;
    kernel.points(rows.constants(0), t, count, points);
    for (std::size_t i = count; i % stride != 0; ++i) points[i] = {};
    std::array<std::byte, sizeof points> values;
    const Format format = rows.format;
    encode_column(format.scalar, points, count, values.data());

    return with_floats(format, [&, fields = lines.fields](auto floats) {
        const Format own = known<floats>(format);
        const std::size_t spacing = std::size_t{4} * own.size / own.count;
        std::uint64_t left = 0;
        for (std::size_t i = 0; i < count; ++i) {
            if (t[i] == 0 || fields[i] == nullptr) [[unlikely]] {
                left |= std::uint64_t{1} << i;
            } else {
                copy_value<floats>(fields[i] + own.offset, &values[i * spacing], own.size);
            }
        }
        return left;
    });
}

}  // namespace tactus::detail
