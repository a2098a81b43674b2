#pragma once

// A block of rows, and the kernels that evaluate one. Each gives the bits that `value_at` gives, from
// constants that are worked out when the tween begins.

#include "action/tweening.hpp"
#include "motion/lines.hpp"

namespace tactus::detail {

// A kernel takes only runs that are shorter than this, which is four days.
inline constexpr Flicks longest_row = Flicks{1} << 48;

struct KernelTraits {
    std::size_t constants_size = 0;  // of a row
    void (*prepare)(const TweenStep& shape, const TweenRun& run, void* constants) noexcept = nullptr;
    // `t` is the eased progress, which is not 1, and is 0 only where the point is not wanted.
    void (*points)(const void* constants, const Column<double>& t, std::size_t count,
                   Column<Point>& out) noexcept = nullptr;
    bool by_seconds = false;  // `t` is the time since the start instead
};

const KernelTraits& traits_of(Kernel kernel) noexcept;

// Behind a block of floats lie two columns for each component: where it starts, and where it ends. Behind any
// other lie its `Runs`, and then each row's constants.
struct Block {
    struct Runs {
        Column<double> length;
        Column<Ref> run;
    };

    Ref earlier;
    std::uint32_t batch;
    std::uint32_t count;
    std::uint32_t position;  // in the list of all blocks
    ClockIndex clock;        // of all its rows, unless there are `clocks`
    Ref clocks;              // a column, from when its rows first differ in theirs
    PropertyId property;
    Format format;
    Kernel kernel;
    Ease ease;
    alignas(16) Column<Index> node;
    // The frame's writing reads from here on.
    Column<Key> key;
    Column<std::uint64_t> start;  // on its clock
    Column<double> rate;          // negative if it runs backward

    [[nodiscard]] Column<float>* ends() const noexcept { return behind<Column<float>>(0); }
    [[nodiscard]] Runs& runs() const noexcept { return *behind<Runs>(0); }
    [[nodiscard]] void* constants(std::size_t lane) const noexcept {
        return behind<std::byte>(sizeof(Runs) + (lane * traits_of(kernel).constants_size));
    }

private:
    template <class T>
    [[nodiscard]] T* behind(std::size_t offset) const noexcept {
        return reinterpret_cast<T*>(reinterpret_cast<std::byte*>(const_cast<Block*>(this) + 1) + offset);
    }
};

std::size_t block_size(Kernel kernel, const Format& format) noexcept;

// The kernel of a step whose other fields are set.
Kernel kernel_for(const Instruction& step, bool has_address, bool plain_easing, bool flipbook) noexcept;

// The kernel for one run of a step.
template <std::size_t Floats>
TACTUS_INLINE Kernel kernel_for(const Instruction& step, const TweenRun& run, bool stilled) noexcept {
    // An offset that stands still is written all the same, since the base beneath it may move.
    if (step.additive()) return Kernel::offset;
    if (stilled) return Kernel::still;
    const bool altered = run.mirrored || run.plain || run.retargeted || run.shifted;
    if (altered || run.length <= 0 || run.length >= longest_row) return Kernel::one_by_one;
    if (step.kernel != Kernel::floats || has_ordinary_ends(known<Floats>(step.format), run))
        return step.kernel;
    return Kernel::one_by_one;
}

// Writes a block whose kernel gives points. Returns the rows that it has left, as bits: those at either end
// of their way, and those whose fields are null.
std::uint64_t write_points(const Block& rows, const Lines& lines) noexcept;

}  // namespace tactus::detail
