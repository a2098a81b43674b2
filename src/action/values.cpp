#include "action/values.hpp"

#include "motion/maths.hpp"

namespace tactus::detail {
namespace {

using maths::operator*, maths::operator/;

template <class Visit>
void with_scalar(Scalar scalar, Visit visit) {
    switch (scalar) {
        case Scalar::f32: return visit(float{});
        case Scalar::f64: return visit(double{});
        case Scalar::i8: return visit(std::int8_t{});
        case Scalar::boolean: return visit(bool{});
        case Scalar::u8: return visit(std::uint8_t{});
        case Scalar::i16: return visit(std::int16_t{});
        case Scalar::u16: return visit(std::uint16_t{});
        case Scalar::i32: return visit(std::int32_t{});
        case Scalar::u32: return visit(std::uint32_t{});
        case Scalar::i64: return visit(std::int64_t{});
        case Scalar::custom: return;
    }
}

template <class Number>
void set_component(void* value, std::size_t i, Number number) noexcept {
    std::memcpy(static_cast<std::byte*>(value) + (i * sizeof number), &number, sizeof number);
}

template <class Number>
Number encoded(double number) noexcept {
    using Limits = std::numeric_limits<Number>;
    if constexpr (std::is_floating_point_v<Number>) {
        return sizeof(Number) == 4 ? narrow_to_float(number) : static_cast<Number>(maths::flush(number));
    } else if constexpr (sizeof(Number) == 8) {
        if (number >= static_cast<double>(Limits::max())) return Limits::max();
        if (number <= static_cast<double>(Limits::min())) return Limits::min();
        if (std::isnan(number)) return 0;
        const auto whole = static_cast<Number>(number);
        const double rest = number - static_cast<double>(whole);
        return whole + (rest >= 0.5 ? 1 : 0) - (rest <= -0.5 ? 1 : 0);
    } else {
        // The same without branches. The difference of two truncations rounds a half away from zero.
        using Wide = std::conditional_t<sizeof(Number) == 4, std::int64_t, std::int32_t>;
        const double real = Limits::is_signed && std::isnan(number) ? 0 : number;
        const double held = lanes::smaller<double>(lanes::larger<double>(real, Limits::min()), Limits::max());
        return static_cast<Number>(static_cast<Wide>(held + held) - static_cast<Wide>(held));
    }
}

std::int64_t saturating_add(std::int64_t a, std::int64_t b) noexcept {
    if (b > 0 && a > INT64_MAX - b) return INT64_MAX;
    return b < 0 && a < INT64_MIN - b ? INT64_MIN : a + b;
}

}  // namespace

double full_scale(const Format& format, Blend blend) noexcept {
    if (!is_colour(blend)) return 1;
    return format.scalar == Scalar::u8 ? 255 : format.scalar == Scalar::u16 ? 65535 : 1;
}

Point decode(const Format& format, const void* value) noexcept {
    Point point{};
    with_scalar(format.scalar, [&]<class Number>(Number) {
        using Stored = std::conditional_t<std::is_same_v<Number, bool>, std::uint8_t, Number>;
        for (std::size_t i = 0; i < std::min<std::size_t>(format.count, 4); ++i) {
            const auto number = static_cast<double>(component<Stored>(value, i));
            // Some processors read a denormal as zero, so all must.
            const double least =
                std::is_same_v<Number, float> ? std::numeric_limits<float>::min() : maths::negligible;
            point[i] = std::abs(number) < least ? 0 : number;
        }
    });
    return point;
}

Point decode_scaled(const Format& format, const void* value, double scale) noexcept {
    return decode(format, value) / scale;
}

void encode(const Format& format, const Point& point, void* value) noexcept {
    with_scalar(format.scalar, [&]<class Number>(Number) {
        for (std::size_t i = 0; i < std::min<std::size_t>(format.count, 4); ++i)
            set_component(value, i, encoded<Number>(point[i]));
    });
}

void encode_column(Scalar scalar, const Column<Point>& points, std::size_t count, void* values) noexcept {
    with_scalar(scalar, [&]<class Number>(Number) {
        lanes::vectorised([&points, count, values] {
            for (std::size_t base = 0; base < count; base += stride) {
                std::array<Number, 4 * stride> numbers;
                TACTUS_ONE_COPY
                for (std::size_t i = 0; i < numbers.size(); ++i)
                    numbers[i] = encoded<Number>(component<double>(&points, (4 * base) + i));
                set_component(values, base / stride, numbers);
            }
        });
    });
}

void add_values(const Format& format, Blend blend, const void* value, const void* offset,
                void* sum) noexcept {
    if (format.scalar != Scalar::i64)
        return encode(format, blend_offset(blend, decode(format, value), decode(format, offset)), sum);
    for (std::size_t i = 0; i < format.count; ++i) {
        set_component(sum, i,
                      saturating_add(component<std::int64_t>(value, i), component<std::int64_t>(offset, i)));
    }
}

void blend_values(const Format& format, Blend blend, const void* from, const void* to, double t, void* value,
                  Turn turn) noexcept {
    if (format.scalar == Scalar::i64 && blend == Blend::linear) {
        for (std::size_t i = 0; i < format.count; ++i) {
            const auto start = component<std::int64_t>(from, i);
            const auto goal = component<std::int64_t>(to, i);
            const bool same_sign = (start < 0) == (goal < 0);
            const double span = same_sign ? static_cast<double>(goal - start)
                                          : static_cast<double>(goal) - static_cast<double>(start);
            // Measured from the nearer end, the way still fits.
            const auto way = encoded<std::int64_t>(span * (t < 0.5 ? t : t - 1));
            set_component(value, i, saturating_add(t < 0.5 ? start : goal, way));
        }
        return;
    }
    encode(format, blend_decoded(format, blend, decode(format, from), decode(format, to), t, turn), value);
}

Point blend_decoded(const Format& format, Blend blend, const Point& from, const Point& to, double t,
                    Turn turn) noexcept {
    const double scale = full_scale(format, blend);
    return blend_points(blend, from / scale, to / scale, t, turn) * scale;
}

void convert(const Format& from, const void* value, const Format& to, void* converted) noexcept {
    TACTUS_ASSERT(from.count == to.count && from.numeric() == to.numeric());
    if (from.scalar == to.scalar) return copy_value(converted, value, to.size);
    encode(to, decode(from, value), converted);
}

}  // namespace tactus::detail
