#pragma once

// What a context gives a task to await. These only describe a wait, so they need no <coroutine>. None is an
// aggregate: g++ 12 destroys the members of an aggregate twice if it is made inside a co_await expression.

#include <tactus/detail/push_macros.hpp>

#include <tactus/error.hpp>
#include <tactus/message.hpp>

#include <cstdint>
#include <string_view>
#include <type_traits>
#include <utility>

namespace tactus::detail {

// Hands on an argument of a wait. Where the compiler would destroy it twice, that is an error instead.
template <class T>
T&& intact(std::remove_reference_t<T>& argument) noexcept {
#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ < 13
    static_assert(std::is_reference_v<T> || std::is_trivially_destructible_v<T> ||
                      !std::is_copy_constructible_v<T> ||
                      (!std::is_aggregate_v<T> && std::is_copy_assignable_v<T>),
                  "tactus: g++ 12 destroys a lambda or plain struct twice if it is made inside a co_await "
                  "expression, as this one could be, and it owns something. Put it in a variable, and pass "
                  "that; or let it capture by reference");
#endif
    return std::forward<T>(argument);
}

// It has no padding, and takes a Where apart: copying a new one whole would stall the processor on its
// padding.
struct Sleep {
    Sleep(Duration length, const Where& where) noexcept : time(length), file(where.file), line(where.line) {}
    Duration time;
    const char* file;
    std::uint64_t line;
};

struct Frames {
    Frames(std::int64_t frames, Where line) noexcept : count(frames), where(line) {}
    std::int64_t count;
    Where where;
};

struct Patience {
    Duration timeout;
    Where where;
};

template <class F>
struct Until {
    Until(F test, const Patience& limit) : condition(std::move(test)), patience(limit) {}
    F condition;
    Patience patience;
};

struct NoFilter {};

template <class M, class F = NoFilter>
struct Receive {
    Receive(Topic wanted, F test, const Patience& limit)
        : topic(wanted), filter(std::move(test)), patience(limit) {}

    /// Waits for a published message, instead of one that is sent to the task's entity.
    [[nodiscard]] Receive published() && {
        is_published = true;
        return std::move(*this);
    }

    Topic topic;
    bool is_published = false;
    F filter;
    Patience patience;
};

template <class Answer, class Question>
struct Ask {
    Ask(Entity to, Question message, const Patience& limit)
        : receiver(to), question(std::move(message)), patience(limit) {}
    Entity receiver;
    Question question;
    Patience patience;
};

// Any wait, with a label or a mark.
template <class W>
struct [[nodiscard]] Marked {
    template <class Given>
    Marked(Given&& given, std::string_view name, bool can_skip)
        : wait(std::forward<Given>(given)), label(name), skippable(can_skip) {}
    W wait;
    std::string_view label;
    bool skippable;
};

}  // namespace tactus::detail

#include <tactus/detail/pop_macros.hpp>
