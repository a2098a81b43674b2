#pragma once

// What the compiled library knows of a coroutine, and the calls that a coroutine makes as it suspends.
//
// A fiber is one line of control: a task, or a branch of an `any` or an `all`. Its coroutines form a stack,
// linked by `caller`. None resumes another; each returns to the library, which resumes the one on top.

#include <tactus/detail/push_macros.hpp>

#include <tactus/context.hpp>
#include <tactus/detail/journal.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

namespace tactus::detail {

struct Fiber;

// The part of every promise that does not depend on its result.
struct Coroutine {
    void* address = nullptr;  // of its std::coroutine_handle
    Fiber* fiber = nullptr;   // null until it is awaited
    Coroutine* caller = nullptr;
    const Context* borrowed = nullptr;  // its context, if it takes that by reference
    bool threw = false;
};

void* allocate_coroutine(const Context& context, std::size_t size) noexcept;
void free_coroutine(void* memory) noexcept;
void destroy_coroutine(Coroutine& coroutine) noexcept;

// Owns a coroutine that has not begun, or has returned. In between, its fiber does.
class OwnedCoroutine {
public:
    OwnedCoroutine() noexcept = default;
    explicit OwnedCoroutine(Coroutine* coroutine) noexcept : coroutine_(coroutine) {}
    OwnedCoroutine(OwnedCoroutine&& other) noexcept : coroutine_(other.release()) {}
    OwnedCoroutine& operator=(OwnedCoroutine&& other) noexcept {
        const OwnedCoroutine old(std::exchange(coroutine_, other.release()));
        return *this;
    }
    ~OwnedCoroutine() {
        if (coroutine_ != nullptr) destroy_coroutine(*coroutine_);
    }

    [[nodiscard]] Coroutine* get() const noexcept { return coroutine_; }
    Coroutine* release() noexcept { return std::exchange(coroutine_, nullptr); }

private:
    Coroutine* coroutine_ = nullptr;
};

// A wait for a condition or a message. The contents are null for a condition.
struct Probe {
    // Null if any message will do.
    bool (*accepts)(Probe& probe, Context& context, const void* contents) noexcept = nullptr;
    // Copies the message that ends the wait. False if that threw.
    bool (*keep)(Probe& probe, Context& context, const void* contents,
                 const Envelope& envelope) noexcept = nullptr;
    Reason missed = Reason::timed_out;  // why the wait ended; none if a message came
};

struct Branch {
    OwnedCoroutine coroutine;
    Handle adopted{};        // work that ends with it, in a durable task
    Owner node{};            // once it has begun, unless it is being rebuilt
    Fiber* fiber = nullptr;  // only in a durable task
};

// The wait of an `any` or an `all`.
struct Fork {
    std::span<Branch> branches{};
    bool first_wins = false;
    std::size_t running = 0;  // how many branches still have their coroutines
    std::size_t last = 0;     // the branch that let the wait end
};

// The context of the task that the fiber is part of.
Context& context_of(Fiber& fiber) noexcept;
// Whether an exception that leaves `coroutine` has no coroutine to go to.
bool is_outermost(const Coroutine& coroutine) noexcept;
// Whether the wait for a condition that has just ended was met. It answers only once.
bool take_met(Fiber& fiber) noexcept;
// Plays a step that the fiber is about to await.
Handle play_awaited(Fiber& fiber, StepRef step, Where where);
// Says more of the wait that the fiber is about to begin.
void label_wait(Fiber& fiber, std::string_view label) noexcept;
void forbid_skipping(Fiber& fiber) noexcept;

// Each of these begins the fiber's one wait. If an argument is bad, it reports that and fails the task.
void await_time(Fiber& fiber, Duration time, Where where) noexcept;
void await_frames(Fiber& fiber, std::int64_t count, Where where) noexcept;
void await_condition(Fiber& fiber, Probe& probe, const Patience& patience) noexcept;
void await_message(Fiber& fiber, Topic topic, bool published, Probe& probe,
                   const Patience& patience) noexcept;
void await_answer(Fiber& fiber, Entity receiver, const Letter& question, Topic answer, Probe& probe,
                  const Patience& patience) noexcept;
void await_work(Fiber& fiber, Handle work, Outcome& outcome, Where where) noexcept;
void await_call(Fiber& fiber, Coroutine* callee, Where where) noexcept;
void await_fork(Fiber& fiber, Fork& fork, Where where) noexcept;
void await_checkpoint(Fiber& fiber, Where where) noexcept;

}  // namespace tactus::detail

#include <tactus/detail/pop_macros.hpp>
