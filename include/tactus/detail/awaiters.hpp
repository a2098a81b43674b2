#pragma once

// One awaiter for each kind of wait. It lives in the waiting coroutine, and collects the result.

#include <tactus/detail/push_macros.hpp>

#include <tactus/detail/coroutine.hpp>
#include <tactus/received.hpp>

#include <concepts>
#include <type_traits>
#include <utility>

namespace tactus::detail {

// Every co_await suspends, which is where a task that has been cancelled stops.
class Suspends {
public:
    [[nodiscard]] bool await_ready() const noexcept { return false; }
};

template <class Self>
class Awaiter : public Suspends {
public:
    template <class Coroutine>
    void await_suspend(Coroutine coroutine) {
        static_cast<Self&>(*this).begin(*coroutine.promise().fiber);
    }

private:
    friend Self;
    Awaiter() noexcept = default;
};

class SleepAwaiter : public Awaiter<SleepAwaiter> {
public:
    explicit SleepAwaiter(const Sleep& wait) noexcept : wait_(wait) {}
    void begin(Fiber& fiber) const noexcept {
        await_time(fiber, wait_.time, {wait_.file, static_cast<std::uint32_t>(wait_.line)});
    }
    void await_resume() const noexcept {}

private:
    Sleep wait_;
};

class FramesAwaiter : public Awaiter<FramesAwaiter> {
public:
    explicit FramesAwaiter(const Frames& wait) noexcept : wait_(wait) {}
    void begin(Fiber& fiber) const noexcept { await_frames(fiber, wait_.count, wait_.where); }
    void await_resume() const noexcept {}

private:
    Frames wait_;
};

// Calls a condition or a filter, with the context if it takes one.
template <class F, class... Message>
bool passes(F& test, Context& context, const Message&... message) {
    if constexpr (std::predicate<F&, const Message&...>) {
        return test(message...);
    } else {
        static_assert(
            std::predicate<F&, Context&, const Message&...>,
            "tactus: a condition takes nothing, and a filter takes the message. Either returns bool, "
            "and may take (tactus::Context&) first");
        return test(context, message...);
    }
}

template <class F>
class UntilAwaiter : public Awaiter<UntilAwaiter<F>>, Probe {
public:
    explicit UntilAwaiter(Until<F>&& wait) : Probe{test}, wait_(std::move(wait)) {}
    void begin(Fiber& fiber) noexcept { await_condition(*(fiber_ = &fiber), *this, wait_.patience); }
    bool await_resume() const noexcept { return take_met(*fiber_); }

private:
    static bool test(Probe& probe, Context& context, const void* /*contents*/) noexcept {
        auto& self = static_cast<UntilAwaiter&>(probe);
        return guarded(context, [&] { return passes(self.wait_.condition, context); });
    }

    Until<F> wait_;
    Fiber* fiber_ = nullptr;
};

// Copies the message that `filter` accepts.
template <class M, class F>
class Catcher : public Probe {
public:
    Received<M> await_resume() {
        result_.miss(missed);
        return std::move(result_);
    }

protected:
    Catcher(Topic topic, F filter) : Probe{nullptr, take}, topic_(topic), filter_(std::move(filter)) {
        if constexpr (!std::same_as<F, NoFilter>) accepts = test;
    }
    [[nodiscard]] Topic topic() const noexcept { return topic_; }

private:
    static bool test(Probe& probe, Context& context, const void* contents) noexcept {
        auto& self = static_cast<Catcher&>(probe);
        return guarded(context,
                       [&] { return passes(self.filter_, context, *static_cast<const M*>(contents)); });
    }
    static bool take(Probe& probe, Context& context, [[maybe_unused]] const void* contents,
                     const Envelope& envelope) noexcept {
        auto& self = static_cast<Catcher&>(probe);
        return guarded(context, [&] {
            if constexpr (std::same_as<M, Signal>) {
                self.result_.fill(Inner::make<Signal>(self.topic_.signal), envelope);
            } else {
                self.result_.fill(*static_cast<const M*>(contents), envelope);
            }
            return true;
        });
    }

    Topic topic_;
    F filter_;
    Received<M> result_;
};

template <class M, class F>
class ReceiveAwaiter : public Awaiter<ReceiveAwaiter<M, F>>, public Catcher<M, F> {
public:
    explicit ReceiveAwaiter(Receive<M, F>&& wait)
        : Catcher<M, F>(wait.topic, std::move(wait.filter)),
          patience_(wait.patience),
          published_(wait.is_published) {}
    void begin(Fiber& fiber) noexcept { await_message(fiber, this->topic(), published_, *this, patience_); }

private:
    Patience patience_;
    bool published_;
};

template <class Answer, class Question>
class AskAwaiter : public Awaiter<AskAwaiter<Answer, Question>>, public Catcher<Answer, NoFilter> {
public:
    explicit AskAwaiter(Ask<Answer, Question>&& wait)
        : Catcher<Answer, NoFilter>(topic_of<Answer>(), {}), wait_(std::move(wait)) {}
    void begin(Fiber& fiber) noexcept {
        await_answer(fiber, wait_.receiver, letter(wait_.question, true), this->topic(), *this,
                     wait_.patience);
    }

private:
    Ask<Answer, Question> wait_;
};

class WorkAwaiter : public Awaiter<WorkAwaiter> {
public:
    WorkAwaiter(Handle work, Where where) noexcept : work_(work), where_(where) {}
    void begin(Fiber& fiber) noexcept { await_work(fiber, work_, outcome_, where_); }
    Outcome await_resume() const noexcept { return outcome_; }

private:
    Handle work_;
    Where where_;
    Outcome outcome_;
};

class CheckpointAwaiter : public Suspends {
public:
    explicit CheckpointAwaiter(Where where) noexcept : where_(where) {}
    template <class Coroutine>
    void await_suspend(Coroutine coroutine) const noexcept {
        static_assert(
            std::remove_reference_t<decltype(coroutine.promise())>::is_of_durable_task,
            "tactus: only the DurableTask itself can await a checkpoint, and not in any() or all()");
        await_checkpoint(*coroutine.promise().fiber, where_);
    }
    void await_resume() const noexcept {}

private:
    Where where_;
};

}  // namespace tactus::detail

#include <tactus/detail/pop_macros.hpp>
