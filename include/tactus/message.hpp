#pragma once

#include <tactus/detail/push_macros.hpp>

#include <tactus/detail/type.hpp>
#include <tactus/ids.hpp>
#include <tactus/time.hpp>

#include <cstdint>
#include <string_view>
#include <type_traits>

namespace tactus {

/// A message that is known by name, from `Runtime::signal`: for scripts and data files. It goes wherever a
/// message does. If the name is a registered type's, it stands for a default one of those.
class Signal {
public:
    constexpr Signal() noexcept = default;

    /// False for the default one, which a refused call returns.
    constexpr explicit operator bool() const noexcept { return topic_ != 0; }
    friend constexpr bool operator==(Signal, Signal) noexcept = default;

private:
    friend struct detail::Inner;

    constexpr explicit Signal(std::uint32_t topic) noexcept : topic_(topic) {}
    [[nodiscard]] constexpr std::uint32_t inner() const noexcept { return topic_; }

    std::uint32_t topic_ = 0;
};

/// What to do if a message of the same type and merge key, also sent to be merged, is on its way to the
/// same receiver.
enum class Merge : std::uint8_t {
    never,       ///< Both arrive.
    keep_first,  ///< The new one is discarded.
    update,      ///< The old one keeps its time, and gets the new one's contents and sender.
    restart,     ///< The old one is taken back.
};

/// How to send a message.
struct SendOptions {
    Entity from{};                ///< By default, the context's entity.
    Duration after{};             ///< On the receiver's clock; a published message goes by its sender's.
    Clock clock{};                ///< Another clock for the delay.
    Merge merge = Merge::never;   ///< What to do if a like one is on its way.
    std::uint64_t merge_key = 0;  ///< Only messages with the same key are merged.
    bool skip_sender = false;     ///< Leaves the sender out of a group or of the subscribers.
};

/// How to deliver a message.
struct DeliverOptions {
    Entity from{};  ///< By default, the context's entity.
};

/// What is known of a message besides its contents.
struct Envelope {
    Entity from{};     ///< Null if it has no sender.
    Entity to{};       ///< Null for a published message.
    Entity group{};    ///< The group through which it came, if any.
    Duration sent{};   ///< On the message's clock.
    Duration due{};    ///< On the message's clock.
    Handle request{};  ///< What to `reply` to, if an answer is awaited.
};

/// A message that is on its way, as `Controller::for_each_pending` shows it. Valid during that call.
struct Pending {
    MessageId id{};           ///< What `cancel` takes.
    Envelope envelope{};      ///< As its receiver will see it.
    std::string_view name{};  ///< Its type's registered name, else the compiler's.
    Duration left{};          ///< Until it is due, on its clock.

    /// The contents, or null if it is not an `M`.
    template <class M>
    [[nodiscard]] const M* as() const noexcept {
        const bool fits = detail::same_type(type, &detail::type_of<std::remove_const_t<M>>);
        return fits ? static_cast<const M*>(payload) : nullptr;
    }

    const detail::Type* type = nullptr;  ///< Not API.
    const void* payload = nullptr;       ///< Not API.
};

namespace detail {

// A type of message.
struct Topic {
    const Type* type = nullptr;
    std::uint32_t signal = 0;  // the runtime's own number, instead of the type

    constexpr Topic() noexcept = default;
    constexpr Topic(const Type* of) noexcept : type(of) {}
    constexpr Topic(Signal named) noexcept : signal(Inner::of(named)) {}
};

// A message on its way into the runtime.
struct Letter {
    Topic topic{};
    void* object = nullptr;  // null for a default one
    bool movable = false;
};

template <class M>
constexpr Topic topic_of() noexcept {
    static_assert(!std::is_pointer_v<M> && !std::is_reference_v<M>,
                  "tactus: a message is a plain struct; wrap a pointer or a string literal in one");
    static_assert(!std::same_as<M, Signal>, "tactus: pass a Signal as an argument, not as a type");
    static_assert(!std::same_as<M, Duration> && !std::same_as<M, Outcome>,
                  "tactus: wrap a Duration or an Outcome in a struct to send it");
    static_assert(!Emits<M>, "tactus: a step is no message; pass it to play()");
    return &type_of<std::remove_const_t<M>>;
}

template <class M>
Letter letter(M& message, bool movable) noexcept {
    if constexpr (std::same_as<M, Signal>) {
        return {.topic = message};
    } else {
        return {.topic = topic_of<M>(), .object = &reinterpret_cast<char&>(message), .movable = movable};
    }
}

}  // namespace detail
}  // namespace tactus

#include <tactus/detail/pop_macros.hpp>
