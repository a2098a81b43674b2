#pragma once

// How a call of a `Durable` gets into its task's journal, and out of it again.

#include <tactus/detail/push_macros.hpp>

#include <tactus/context.hpp>

#include <concepts>
#include <cstdint>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>

namespace tactus::detail {

// What an entry of a journal is, and what a fiber waits for. These numbers are in saves: add to the end, with
// a row in src/task/sorts.hpp.
enum class Sort : std::uint8_t {
    none,
    // A fiber went on, after waiting for this.
    start,  // its turn, as a new branch
    resume,
    time,
    frames,
    condition,
    message,
    published,
    answer,
    work,
    any,
    all,
    // A fiber made this call.
    once,
    now,
    random,
    play,
    send,
    publish,
    create,
    cue,
    skipping,
    // The rest.
    patch,
    pause,  // a fiber stopped between two waits
    drop,   // a branch that had lost was destroyed
    checkpoint,
};

// Takes a durable task out of code that has no true value to go on with. It is no std::exception, so that
// the user's handlers let it by.
struct Unwind {};

// A call, without its types.
struct DurableCall {
    Sort sort;
    std::string_view label;
    void* self;
    bool (*run)(void* self, Context& context) noexcept;  // false if it threw
    void (*visit)(void* self, Visitor& visitor);         // its result; null if it has none
};

enum class Verdict : std::uint8_t {
    unjournalled,  // the caller makes the call itself
    done,          // the result is in place
    skipped,       // the caller goes on with a default result
    unwind,
};

Verdict make_call(Context& context, const DurableCall& call) noexcept;
bool is_patched(const Context& context, std::string_view name) noexcept;
// Whether the context's task is a durable one.
// Does nothing if the coroutine goes only because it is being rebuilt or thrown away.
void cancel_adopted(Context& context, Handle work) noexcept;
// A play that may outlive the coroutine, and so refuses pointer targets.
Handle play_durably(Context& context, StepRef step, Entity entity, const PlayOptions& options, Where where);

template <class R>
void visit_result(Visitor& visitor, R& result) {
    if constexpr (std::same_as<R, Outcome> && !Visitable<R>) {
        visitor("status", result.status)("reason", result.reason);
    } else {
        visitor({}, result);
    }
}

// Calls `function(context)`, or in a rebuild gives what that returned the first time.
template <class R, bool MayUnwind = true, class F>
R journalled(Context context, Sort sort, std::string_view label, F& function) {
    constexpr bool has_result = !std::is_void_v<R>;
    struct State {
        F& function;
        std::optional<std::conditional_t<has_result, R, bool>> result;
    } state{function, {}};

    DurableCall call{sort, label, &state, nullptr, nullptr};
    call.run = [](void* self, Context& given) noexcept {
        State& own = *static_cast<State*>(self);
        return guarded(given, [&] {
            if constexpr (has_result) {
                own.result.emplace(own.function(given));
            } else {
                own.function(given);
            }
            return true;
        });
    };
    if constexpr (has_result) {
        call.visit = [](void* self, Visitor& visitor) {
            std::optional<R>& result = static_cast<State*>(self)->result;
            if (visitor.loading() || !result) result.emplace();
            visit_result(visitor, *result);
        };
    }
    const Verdict verdict = make_call(context, call);
    if (verdict == Verdict::unjournalled) return function(context);
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
    if (MayUnwind && verdict == Verdict::unwind) throw Unwind();
#endif
    if constexpr (has_result)
        return verdict == Verdict::done && state.result ? std::move(*state.result) : R();
}

// The handle of work that a `Durable` has just started. `any` and `all` know it by its type, and adopt it.
class Played : public Handle {
public:
    Played(Handle work, const Context& context) noexcept : Handle(work), context_(context) {}

private:
    friend struct Inner;

    [[nodiscard]] const Context& inner() const noexcept { return context_; }

    Context context_;
};

struct Checkpoint {
    explicit Checkpoint(Where line) noexcept : where(line) {}
    Where where;
};

}  // namespace tactus::detail

#include <tactus/detail/pop_macros.hpp>
