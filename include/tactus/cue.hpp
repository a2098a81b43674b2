#pragma once

#include <tactus/detail/push_macros.hpp>

#include <tactus/detail/type.hpp>
#include <tactus/ids.hpp>
#include <tactus/time.hpp>

#include <cstdint>
#include <string_view>

namespace tactus {

/// A note from logic to presentation, as `Runtime::take_cues` shows it. Valid during that call.
struct Cue {
    bool retracted = false;    ///< It was reported before, and after a rollback it did not happen.
    std::uint64_t number = 0;  ///< Counts the new cues from 1. A retraction has the number of its cue.
    Duration time{};           ///< When it was made, on the root clock.
    Entity entity{};           ///< Null if it has none.
    Key key = 0;               ///< The key that the entity had.
    std::string_view name{};   ///< Its type's registered name, else the compiler's.

    /// The contents, or null if it is not a `C`.
    template <class C>
    [[nodiscard]] const C* as() const noexcept {
        const bool fits = detail::same_type(type, &detail::type_of<std::remove_const_t<C>>);
        return fits ? static_cast<const C*>(payload) : nullptr;
    }

    const detail::Type* type = nullptr;  ///< Not API.
    const void* payload = nullptr;       ///< Not API.
};

}  // namespace tactus

#include <tactus/detail/pop_macros.hpp>
