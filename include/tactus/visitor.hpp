#pragma once

#include <tactus/detail/push_macros.hpp>

#include <tactus/detail/archive.hpp>
#include <tactus/ids.hpp>
#include <tactus/time.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string_view>
#include <type_traits>
#include <utility>

namespace tactus {

class Visitor;

namespace detail {

template <class T>
concept HasVisit = requires(T& value, Visitor& visitor) { value.visit(visitor); };
template <class T>
concept HasFreeVisit = requires(T& value, Visitor& visitor) { tactus_visit(visitor, value); };
template <class T>
concept IdLike = std::is_base_of_v<Id<T>, T>;
template <class T>
concept TextLike = requires(T& text, std::string_view view) {
    typename T::traits_type;
    text.assign(view.data(), view.size());
};
template <class T>
concept OptionalLike = requires(T& value) {
    value.has_value();
    value.emplace();
    value.reset();
};
template <class T>
concept KeyedLike = requires(T& items) {
    typename T::key_compare;
    items.clear();
};
template <class T>
concept RangeLike = std::is_array_v<T> || requires(T& items) {
    items.begin();
    items.size();
    requires !requires { typename T::hasher; };
};
template <class T>
concept PairLike = requires(T& pair) {
    pair.first;
    pair.second;
};
template <class T>
concept HasXy = requires(T& v) {
    v.x;
    v.y;
    requires sizeof(T) % sizeof(v.x) == 0 && std::is_arithmetic_v<decltype(v.x)>;
    requires sizeof(T) / sizeof(v.x) == 2U + (requires { v.z; }) + (requires { v.w; });
};
template <class T>
concept HasRgb = requires(T& v) {
    v.r;
    v.g;
    v.b;
    requires sizeof(T) % sizeof(v.r) == 0 && std::is_arithmetic_v<decltype(v.r)>;
    requires sizeof(T) / sizeof(v.r) == 3U + (requires { v.a; });
};

}  // namespace detail

/// A type that a `Visitor` can walk: one with `void visit(tactus::Visitor&)` or a free
/// `tactus_visit(tactus::Visitor&, T&)`; a number, enum, duration, id or string; an optional, pair, array,
/// sequence, or ordered map or set; a vector with `x, y, z, w`; a colour with `r, g, b, a`; an empty struct.
template <class T>
concept Visitable = detail::HasVisit<T> || detail::HasFreeVisit<T> || std::is_arithmetic_v<T> ||
                    std::is_enum_v<T> || std::same_as<T, Duration> || detail::IdLike<T> ||
                    detail::TextLike<T> || detail::OptionalLike<T> || detail::RangeLike<T> ||
                    detail::PairLike<T> || detail::HasXy<T> || detail::HasRgb<T> || std::is_empty_v<T>;

/// Walks the named fields of a type. One `visit` function serves saving, loading, hashing and comparing:
///
///     void visit(tactus::Visitor& v) { v("gold", gold)("thirst", thirst, 0); }
class Visitor {
public:
    /// Not API: the library makes visitors.
    explicit Visitor(detail::Archive& archive) noexcept : archive_(&archive) {}

    /// Visits a field. If a save lacks it, it keeps the value that it has.
    template <class T>
    Visitor& operator()(std::string_view name, T& value) {
        field(name, value);
        return *this;
    }

    /// Visits a field. If a save lacks it, it becomes `fallback`.
    template <class T>
    Visitor& operator()(std::string_view name, T& value, const std::type_identity_t<T>& fallback) {
        if (!field(name, value)) value = fallback;
        return *this;
    }

    /// Says that the next field used to be called `name`, which older saves may still use:
    ///
    ///     v.formerly("hp")("health", health);
    Visitor& formerly(std::string_view name) {
        archive_->formerly(name);
        return *this;
    }

    /// The `Config::game_version` of the save that is being loaded; otherwise the runtime's.
    [[nodiscard]] std::uint32_t game_version() const noexcept { return archive_->version(); }

    /// Whether fields are being written to, from a save.
    [[nodiscard]] bool loading() const noexcept { return archive_->reads(); }

    /// Says that the field just loaded holds what the game cannot accept, such as an index out of range. The
    /// load treats that as a mismatch. It does nothing unless loading.
    void reject(std::string_view name) { archive_->mismatch(name); }

private:
    template <class T>
    bool field(std::string_view name, T& value) {
        static_assert(!std::is_const_v<T>,
                      "tactus: visit() also loads, so it and its fields cannot be const");
        static_assert(
            Visitable<T>,
            "tactus: give this type a member `void visit(tactus::Visitor&)`, or a free function "
            "`tactus_visit(tactus::Visitor&, T&)`. Pointers and unordered containers cannot be visited");
        if constexpr (detail::HasVisit<T>) {
            return record(name, [&] { value.visit(*this); });
        } else if constexpr (detail::HasFreeVisit<T>) {
            return record(name, [&] { tactus_visit(*this, value); });
        } else if constexpr (std::is_floating_point_v<T>) {
            return archive_->real(name, value);
        } else if constexpr (std::is_integral_v<T>) {
            return integer(name, value);
        } else if constexpr (std::is_enum_v<T>) {
            return through(name, value, static_cast<std::underlying_type_t<T>>(value),
                           [](auto number) { return static_cast<T>(number); });
        } else if constexpr (std::same_as<T, Duration>) {
            archive_->mean(detail::Archive::Meaning::time);
            return through(name, value, value.flicks(), Duration::from_flicks);
        } else if constexpr (detail::IdLike<T>) {
            archive_->mean(detail::Archive::Meaning::id);
            return through(name, value, value.integer(), T::from_integer);
        } else if constexpr (detail::TextLike<T>) {
            std::string_view view = value;
            const bool found = archive_->text(name, view);
            if (found && loading()) value.assign(view.data(), view.size());
            return found;
        } else if constexpr (detail::OptionalLike<T>) {
            return optional(name, value);
        } else if constexpr (detail::KeyedLike<T>) {
            return keyed(name, value);
        } else if constexpr (detail::RangeLike<T>) {
            return sequence(name, value);
        } else {
            return record(name, [&] { members(value); });
        }
    }

    template <class Fields>
    bool record(std::string_view name, Fields fields) {
        if (!archive_->open_record(name)) return false;
        fields();
        archive_->close();
        return true;
    }

    template <class T>
    bool integer(std::string_view name, T& value) {
        // Whether `char` is signed depends on the platform.
        using Number = std::conditional_t<std::same_as<T, char>, unsigned char, T>;
        std::int64_t wide{static_cast<std::int64_t>(+static_cast<Number>(value))};
        if (!archive_->integer(name, wide)) return false;
        if (!loading()) return true;
        const auto narrow = static_cast<Number>(wide);
        if (static_cast<std::int64_t>(+narrow) == wide) {
            value = static_cast<T>(narrow);
        } else {
            archive_->mismatch(name);
        }
        return true;
    }

    template <class T, class Number, class Make>
    bool through(std::string_view name, T& value, Number number, Make make) {
        const bool found = integer(name, number);
        if (found && loading()) value = make(number);
        return found;
    }

    template <class T>
    bool optional(std::string_view name, T& value) {
        std::size_t size = value.has_value() ? 1 : 0;
        if (!archive_->open_list(name, size)) return false;
        if (loading()) value.reset();
        if (size > 0) field({}, value.has_value() ? *value : value.emplace());
        archive_->close();
        return true;
    }

    template <class T>
    bool sequence(std::string_view name, T& items) {
        std::size_t held = std::extent_v<T>;
        if constexpr (!std::is_array_v<T>) held = static_cast<std::size_t>(items.size());
        std::size_t size = held;
        if (!archive_->open_list(name, size)) return false;
        if constexpr (requires { items.resize(size); }) {
            if (loading()) {
                items.clear();
                items.resize(held = size);
            }
        }
        if (size > held) archive_->mismatch(name);
        for (auto&& item : items) {
            if (size-- == 0) break;
            if constexpr (std::is_lvalue_reference_v<decltype(item)>) {
                field({}, item);
            } else {  // the proxy of std::vector<bool>
                bool bit = item;
                field({}, bit);
                item = bit;
            }
        }
        archive_->close();
        return true;
    }

    template <class T>
    bool keyed(std::string_view name, T& items) {
        std::size_t size = items.size();
        if (!archive_->open_list(name, size)) return false;
        using ItemKey = typename T::key_type;
        if (loading()) items.clear();
        auto held = items.begin();
        for (std::size_t i = 0; i < size; ++i) {
            if constexpr (requires { typename T::mapped_type; }) {
                record({}, [&] {
                    ItemKey key = loading() ? ItemKey{} : held->first;
                    field("key", key);
                    if (loading()) held = items.emplace(std::move(key), typename T::mapped_type{}).first;
                    field("value", held->second);
                });
            } else {
                ItemKey key = loading() ? ItemKey{} : *held;
                field({}, key);
                if (loading()) items.insert(std::move(key));
            }
            if (!loading()) ++held;
        }
        archive_->close();
        return true;
    }

    template <class T>
    void members([[maybe_unused]] T& value) {
        if constexpr (detail::PairLike<T>) {
            (*this)("first", value.first)("second", value.second);
        } else if constexpr (detail::HasXy<T>) {
            (*this)("x", value.x)("y", value.y);
            if constexpr (requires { value.z; }) field("z", value.z);
            if constexpr (requires { value.w; }) field("w", value.w);
        } else if constexpr (detail::HasRgb<T>) {
            (*this)("r", value.r)("g", value.g)("b", value.b);
            if constexpr (requires { value.a; }) field("a", value.a);
        }
    }

    detail::Archive* archive_;
};

}  // namespace tactus

#include <tactus/detail/pop_macros.hpp>
