#pragma once

#include <tactus/detail/push_macros.hpp>

#include <tactus/message.hpp>

#include <cassert>
#include <optional>
#include <type_traits>

namespace tactus {

namespace detail {
template <class M, class F>
class Catcher;
}

/// What a task gets by awaiting `Context::receive` or `Context::request`: its own copy of a message, or
/// nothing.
template <class M>
class Received {
    static_assert(std::is_copy_constructible_v<M>,
                  "tactus: a task gets a copy of a message, since others see it too; use on() for this one");

public:
    /// Whether a message came.
    explicit operator bool() const noexcept { return message_.has_value(); }

    /// The message, which must have come.
    M& operator*() noexcept {
        assert(message_ && "no message came; test the Received first");
        return *message_;
    }
    /// The same.
    const M& operator*() const noexcept { return *const_cast<Received&>(*this); }
    /// The same.
    M* operator->() noexcept { return &**this; }
    /// The same.
    const M* operator->() const noexcept { return &**this; }

    /// Its envelope; an empty one if none came.
    [[nodiscard]] const Envelope& envelope() const noexcept { return envelope_; }
    /// Why none came: `timed_out`, or `owner_ended` if the one who was asked is gone. `none` if one did.
    [[nodiscard]] Reason reason() const noexcept { return message_ ? Reason::none : reason_; }

private:
    template <class, class>
    friend class detail::Catcher;

    void fill(const M& message, const Envelope& envelope) {
        message_.emplace(message);
        envelope_ = envelope;
    }
    void miss(Reason reason) noexcept { reason_ = reason; }

    std::optional<M> message_;
    Envelope envelope_;
    Reason reason_ = Reason::timed_out;
};

}  // namespace tactus

#include <tactus/detail/pop_macros.hpp>
