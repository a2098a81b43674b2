#include "motion/lines.hpp"

#include "motion/curves.hpp"

#include <cstring>
#include <utility>

namespace tactus::detail {
namespace {

template <class V>
TACTUS_INLINE V load(const float* floats) noexcept {
    V vector;
    std::memcpy(&vector, floats, sizeof vector);
    return vector;
}

using Stride = std::array<float, stride>;
using PairedStride = std::array<float, 2 * stride>;

TACTUS_INLINE double progress_of(const Lines& lines, std::size_t row) noexcept {
    return to_double(lines.now - (*lines.start)[row]) * (*lines.rate)[row];
}

// These leap, or are vertical, at one half, so there the last bit of a progress shows.
constexpr bool is_abrupt_half_way(Ease ease) noexcept {
    return ease == Ease::circ_in_out || ease == Ease::expo_out_in || ease == Ease::elastic_out_in;
}

TACTUS_NOINLINE void find_nearest_progress(const Lines& lines, std::size_t base, Stride& t) noexcept {
    for (std::size_t i = 0; i < stride; ++i) t[i] = nearest_float(progress_of(lines, base + i));
}

#ifdef TACTUS_SSE2_INTRINSICS

// The two loops that the other compilers are trusted to vectorise.

TACTUS_INLINE void find_progress(const Lines& lines, std::size_t base, Stride& t) noexcept {
    const __m128d carrier = _mm_set1_pd(whole_carrier);
    const __m128i now =
        _mm_add_epi64(_mm_set1_epi64x(static_cast<long long>(lines.now)), _mm_castpd_si128(carrier));
    const auto two = [&](std::size_t row) {
        const __m128i start = _mm_loadu_si128(reinterpret_cast<const __m128i*>(&(*lines.start)[row]));
        const __m128d elapsed = _mm_sub_pd(_mm_castsi128_pd(_mm_sub_epi64(now, start)), carrier);
        return _mm_cvtpd_ps(_mm_mul_pd(elapsed, _mm_loadu_pd(&(*lines.rate)[row])));
    };
    for (std::size_t i = 0; i < stride; i += 4)
        _mm_storeu_ps(&t[i], _mm_movelh_ps(two(base + i), two(base + i + 2)));
}

TACTUS_INLINE void interleave(const Stride& first, const Stride& second, PairedStride& pairs) noexcept {
    for (std::size_t i = 0; i < stride; i += 4) {
        const __m128 a = _mm_loadu_ps(&first[i]);
        const __m128 b = _mm_loadu_ps(&second[i]);
        _mm_storeu_ps(&pairs[2 * i], _mm_unpacklo_ps(a, b));
        _mm_storeu_ps(&pairs[(2 * i) + 4], _mm_unpackhi_ps(a, b));
    }
}

#else

TACTUS_INLINE void find_progress(const Lines& lines, std::size_t base, Stride& t) noexcept {
    TACTUS_KEEP_LOOP
    for (std::size_t i = 0; i < stride; ++i) t[i] = static_cast<float>(progress_of(lines, base + i));
}

TACTUS_INLINE void interleave(const Stride& first, const Stride& second, PairedStride& pairs) noexcept {
    TACTUS_KEEP_LOOP
    for (std::size_t i = 0; i < stride; ++i) {
        pairs[2 * i] = first[i];
        pairs[(2 * i) + 1] = second[i];
    }
}

#endif

template <std::size_t Index, class V>
TACTUS_INLINE void ease_stride(float* progress) noexcept {
    TACTUS_ONE_COPY
    for (std::size_t i = 0; i < stride; i += sizeof(V) / sizeof(float)) {
        const V t = curves::named<Index>(load<V>(&progress[i]));
        std::memcpy(&progress[i], &t, sizeof t);
    }
}

// The values of one stride of lines.
template <class V, std::size_t Width>
class Values {
public:
    TACTUS_INLINE Values(const Column<float>* ends, std::size_t base, const Stride& t) noexcept {
        for (std::size_t i = 0; i < stride; i += sizeof(V) / sizeof(float)) {
            for (std::size_t c = 0; c < Width; ++c) {
                const V value = blend_float(load<V>(&ends[2 * c][base + i]),
                                            load<V>(&ends[(2 * c) + 1][base + i]), load<V>(&t[i]));
                std::memcpy(&components_[c][i], &value, sizeof value);
            }
        }
        for (std::size_t c = 0; c + 1 < Width; c += 2)
            interleave(components_[c], components_[c + 1], pairs_[c / 2]);
    }

    void store(std::size_t i, std::byte* field) const noexcept {
        for (std::size_t c = 0; c + 1 < Width; c += 2) std::memcpy(field + (4 * c), &pairs_[c / 2][2 * i], 8);
        if constexpr (Width % 2 == 1) std::memcpy(field + (4 * (Width - 1)), &components_[Width - 1][i], 4);
    }

private:
    std::array<Stride, Width> components_;
    std::array<PairedStride, 2> pairs_;  // each is one store
};

template <class Set, std::size_t... Index>
constexpr auto list_easings(std::index_sequence<Index...> /*indices*/) noexcept {
    return std::array{Set::template ease<Index>...};
}

// Linear is not among them.
template <class Set>
constexpr auto easings = list_easings<Set>(std::make_index_sequence<ease_count - 1>());

// A stride at a time, with one fetch beside each store: memory is then always busy, and never swamped.
template <class Set, std::size_t Width, bool Prefetches>
TACTUS_INLINE bool write_strides(const Lines& lines, const Upcoming& upcoming) noexcept {
    // These copies cannot be changed by the stores.
    const Lines own = lines;
    const std::size_t count = own.count;
    const Upcoming ahead = upcoming;
    const bool abrupt = is_abrupt_half_way(own.ease);
    alignas(32) std::array<Stride, block_rows / stride> progress;
    const auto ease = [&](std::size_t base) {
        Stride& t = progress[base / stride];
        abrupt ? find_nearest_progress(lines, base, t) : find_progress(own, base, t);
        if (count - base < stride) {
            for (std::size_t i = 0; i < stride; ++i) t[i] = base + i < count ? t[i] : 0;
        }
        if (own.ease != Ease::linear) easings<Set>[static_cast<std::size_t>(own.ease) - 1](t.data());
    };
    bool all_found = true;
    // Easing is one stride ahead, so that its long chains of arithmetic run beside the stores.
    for (std::size_t eased = 0; eased < count + stride; eased += stride) {
        if (eased < count) ease(eased);
        if (eased == 0) continue;
        const std::size_t base = eased - stride;
        const Values<typename Set::Vector, Width> values(own.ends, base, progress[base / stride]);

        constexpr std::size_t row_size = 24 + (8 * Width);
        const std::uintptr_t rows = reinterpret_cast<std::uintptr_t>(ahead.rows) + (base * row_size);
        const auto store = [&](std::size_t i) {
            if constexpr (Prefetches) {
                prefetch_lines(ahead.fields[base + i]);
                if (i * 64 < stride * row_size) prefetch_lines(reinterpret_cast<void*>(rows + (i * 64)));
            }
            std::byte* const field = own.fields[base + i];
            if (field == nullptr) [[unlikely]] {
                all_found = false;
            } else {
                values.store(i, field + (Width == 1 ? own.offset : 0));
            }
        };
        if (count - base >= stride) {
            for (std::size_t i = 0; i < stride; ++i) store(i);
        } else {
            TACTUS_ONE_COPY
            for (std::size_t i = 0; i < count - base; ++i) store(i);
        }
    }
    return all_found;
}

template <class Set, std::size_t Width>
TACTUS_INLINE bool write_lines(const Lines& lines, const Upcoming& upcoming) noexcept {
    return upcoming.fields != nullptr ? write_strides<Set, Width, true>(lines, upcoming)
                                      : write_strides<Set, Width, false>(lines, upcoming);
}

struct Portable {
    using Vector = lanes::Lanes;
    template <std::size_t Index>
    TACTUS_FLATTEN static void ease(float* progress) noexcept {
        ease_stride<Index, Vector>(progress);
    }
    template <std::size_t Width>
    TACTUS_FLATTEN static bool write(const Lines& lines, const Upcoming& upcoming) noexcept {
        return write_lines<Portable, Width>(lines, upcoming);
    }
};

#ifdef TACTUS_WIDE_LANES
struct Avx2 {
    using Vector = lanes::WideLanes;
    template <std::size_t Index>
    [[gnu::target("avx2")]] TACTUS_FLATTEN static void ease(float* progress) noexcept {
        ease_stride<Index, Vector>(progress);
    }
    template <std::size_t Width>
    [[gnu::target("avx2")]] TACTUS_FLATTEN static bool write(const Lines& lines,
                                                             const Upcoming& upcoming) noexcept {
        return write_lines<Avx2, Width>(lines, upcoming);
    }
};
#endif

template <class Set>
constexpr LineWriters writers{Set::template write<1>, Set::template write<2>, Set::template write<3>,
                              Set::template write<4>};

}  // namespace

void ease_column(Ease ease, Column<float>& progress, std::size_t count) noexcept {
    if (ease == Ease::linear) return;
    auto* ease_one_stride = easings<Portable>[static_cast<std::size_t>(ease) - 1];
#ifdef TACTUS_WIDE_LANES
    if (__builtin_cpu_supports("avx2")) ease_one_stride = easings<Avx2>[static_cast<std::size_t>(ease) - 1];
#endif
    for (std::size_t base = 0; base < count; base += stride) ease_one_stride(&progress[base]);
}

LineWriters portable_line_writers() noexcept {
    return writers<Portable>;
}

LineWriters fastest_line_writers() noexcept {
#ifdef TACTUS_WIDE_LANES
    __builtin_cpu_init();  // a runtime may be made before the constructors that would do this
    if (__builtin_cpu_supports("avx2")) return writers<Avx2>;
#endif
    return writers<Portable>;
}

}  // namespace tactus::detail
