#pragma once

// What a durable task is given instead of a context. <tactus/task.hpp> includes this.

#include <tactus/detail/push_macros.hpp>

#include <tactus/context.hpp>
#include <tactus/detail/journal.hpp>

#include <concepts>
#include <cstdint>
#include <string_view>
#include <type_traits>
#include <utility>

namespace tactus {

namespace detail {

template <class R>
concept Journalable =
    std::is_void_v<R> || std::same_as<R, Outcome> ||
    (Visitable<R> && std::is_default_constructible_v<R> && !std::same_as<R, std::string_view>);

}  // namespace detail

/// A `Random` whose draws go into a durable task's journal, so that a rebuild draws nothing.
class DurableRandom {
public:
    /// Not API: `Durable::random` makes these.
    explicit DurableRandom(const Context& context) noexcept : context_(context) {}

    /// As `Random::bits`.
    std::uint64_t bits() { return draw(&Random::bits); }
    /// As `Random::between`.
    int between(int low, int high) { return draw(&Random::between, low, high); }
    /// As `Random::uniform`.
    float uniform(float low = 0.0F, float high = 1.0F) { return draw(&Random::uniform, low, high); }
    /// As `Random::chance`.
    bool chance(double probability) { return draw(&Random::chance, probability); }

private:
    template <class R, class... Arguments>
    R draw(R (Random::*how)(Arguments...) noexcept, Arguments... arguments) {
        auto call = [&](Context& context) { return (context.random().*how)(arguments...); };
        return detail::journalled<R>(context_, detail::Sort::random, {}, call);
    }

    Context context_;
};

/// The context of a `DurableTask`, and of the tasks that it awaits. Take it by value.
///
/// After a load or a rollback the task's code runs again from its top, to rebuild its locals. So this gives
/// no direct way to the world: all that the code reads or changes goes through `once`, whose results are kept
/// in the task's journal.
class Durable {
public:
    /// Lets a plain task await a coroutine that was written for durable ones. Its calls are then just made.
    Durable(const Context& context) noexcept : context_(context) {}

    /// Calls `function`, which takes a `Context&` or nothing, and journals what it returns. A rebuild gets
    /// that back without the call, so `function` must write to no local and no member of the task. If it
    /// throws, the task fails.
    ///
    /// The result is nothing, an `Outcome`, or something `Visitable` with a default constructor, of which
    /// only the visited fields come back.
    template <class F>
    auto once(F&& function) const {
        return once({}, std::forward<F>(function));
    }
    /// The same, with a label that the journal's entry must have too, unless it has none.
    template <class F>
    auto once(std::string_view label, F&& function) const;

    /// Whether the task has come here since the patch called `name`. It is false in the rebuild of a task
    /// that passed this point before the call was added.
    [[nodiscard]] bool patched(std::string_view name) const noexcept {
        return detail::is_patched(context_, name);
    }
    /// Awaiting this keeps the task's function object as it now is, empties the journal, and calls the
    /// function again. It takes no time, and the work that the task owns goes on.
    [[nodiscard]] detail::Checkpoint checkpoint(Where where = Where::here()) const noexcept {
        return detail::Checkpoint(where);
    }

    // ---- The calls of a `Context`, as if each were wrapped in `once`

    /// As `Context::now`.
    [[nodiscard]] Duration now() const {
        return call(detail::Sort::now, [](Context& context) { return context.now(); });
    }
    /// As `Context::skipping`.
    [[nodiscard]] bool skipping() const {
        return call(detail::Sort::skipping, [](Context& context) { return context.skipping(); });
    }
    /// As `Context::random`.
    [[nodiscard]] DurableRandom random() const noexcept { return DurableRandom(context_); }

    /// As `Starter::play`, but it gives a `Handle`. It refuses pointer targets, since locals do not stay
    /// where they are.
    template <class S>
    detail::Played play(const S& step, Entity entity, const PlayOptions& options = {},
                        Where where = Where::here()) const {
        static_assert(Step<S>, "tactus: play() takes an action or a step; start other work inside once()");
        const auto start = [&](Context& context) {
            return detail::play_durably(context, detail::StepRef(step), entity, options, where);
        };
        return {call(detail::Sort::play, start), context_};
    }
    /// Plays it on the task's entity.
    template <class S>
    detail::Played play(const S& step, const PlayOptions& options = {}, Where where = Where::here()) const {
        return play(step, Entity(), options, where);
    }

    /// As `Controller::send`.
    template <class M>
    MessageId send(Entity receiver, M message, const SendOptions& options = {},
                   Where where = Where::here()) const {
        return call(detail::Sort::send, [&](Context& context) {
            return context.send(receiver, std::move(message), options, where);
        });
    }
    /// As `Controller::publish`.
    template <class M>
    MessageId publish(M message, const SendOptions& options = {}, Where where = Where::here()) const {
        return call(detail::Sort::publish,
                    [&](Context& context) { return context.publish(std::move(message), options, where); });
    }
    /// As `Starter::create`.
    Entity create(const EntityOptions& options = {}, Where where = Where::here()) const {
        return call(detail::Sort::create, [&](Context& context) { return context.create(options, where); });
    }
    /// As `Controller::cue`.
    template <class C>
    void cue(C contents, Entity entity = {}, Where where = Where::here()) const {
        call(detail::Sort::cue, [&](Context& context) { context.cue(std::move(contents), entity, where); });
    }

    // ---- The calls of a `Context` whose answers do not change, and so need no entry

    /// As `Context::entity`.
    [[nodiscard]] Entity entity() const noexcept { return context_.entity(); }
    /// As `Context::key`.
    [[nodiscard]] Key key() const noexcept { return context_.key(); }
    /// As `Context::handle`.
    [[nodiscard]] Handle handle() const noexcept { return context_.handle(); }
    /// As `Controller::find_property`.
    template <Animatable T>
    [[nodiscard]] Property<T> find_property(std::string_view name) const noexcept {
        return context_.find_property<T>(name);
    }
    /// As `Controller::find_action`.
    [[nodiscard]] Action find_action(std::string_view name) const noexcept {
        return context_.find_action(name);
    }
    /// As `Controller::find_signal`.
    [[nodiscard]] Signal find_signal(std::string_view name) const noexcept {
        return context_.find_signal(name);
    }

    // ---- What it can await, as with a `Context`. Conditions and filters get a full one.

    /// As `Context::wait`.
    [[nodiscard]] detail::Sleep wait(Duration time, const Where& where = Where::here()) const noexcept {
        return context_.wait(time, where);
    }
    /// As `Context::frames`.
    [[nodiscard]] detail::Frames frames(std::int64_t count = 1, Where where = Where::here()) const noexcept {
        return context_.frames(count, where);
    }
    /// As `Context::wait_until`.
    template <class F>
    [[nodiscard]] auto wait_until(F&& condition, Duration timeout = forever,
                                  Where where = Where::here()) const {
        return context_.wait_until(std::forward<F>(condition), timeout, where);
    }
    /// As `Context::receive`.
    template <class M>
    [[nodiscard]] auto receive(Duration timeout = forever, Where where = Where::here()) const {
        return context_.receive<M>(timeout, where);
    }
    /// The same, with a filter.
    template <class M, class F>
        requires(!std::convertible_to<F, Duration>)
    [[nodiscard]] auto receive(F&& filter, Duration timeout = forever, Where where = Where::here()) const {
        return context_.receive<M>(std::forward<F>(filter), timeout, where);
    }
    /// The same, for `signal`.
    [[nodiscard]] auto receive(Signal signal, Duration timeout = forever, Where where = Where::here()) const {
        return context_.receive(signal, timeout, where);
    }
    /// As `Context::request`.
    template <class Answer, class Question>
    [[nodiscard]] auto request(Entity receiver, Question&& question, Duration timeout = forever,
                               Where where = Where::here()) const {
        return context_.request<Answer>(receiver, std::forward<Question>(question), timeout, where);
    }

    // ---- Common slips. The compiler shows the line, with its advice.

    template <class Game>
    Game& game() const = delete;  // tactus: a durable task reaches the game inside ctx.once()
    template <class Data>
    Data& data(...) const = delete;     // tactus: a durable task reaches its machine's data inside ctx.once()
    bool alive(...) const = delete;     // tactus: ask inside ctx.once(), and return the answer
    bool is_in(...) const = delete;     // tactus: ask inside ctx.once(), and return the answer
    Status status(...) const = delete;  // tactus: ask inside ctx.once(), and return the answer
    Outcome outcome(...) const = delete;            // tactus: ask inside ctx.once(), and return the answer
    std::size_t count(...) const = delete;          // tactus: ask inside ctx.once(), and return the answer
    std::string_view name(...) const = delete;      // tactus: ask inside ctx.once(), and return a std::string
    float value(...) const = delete;                // tactus: ask inside ctx.once(), and return the answer
    Owner owner() const = delete;                   // tactus: ask inside ctx.once(), and return the answer
    float progress(...) const = delete;             // tactus: ask inside ctx.once(), and return the answer
    std::string_view state_of(...) const = delete;  // tactus: ask inside ctx.once(), and return a std::string
    Random random(Entity) const = delete;           // tactus: draw inside ctx.once(), and return the number
    Handle spawn(...) const = delete;               // tactus: start it inside ctx.once()
    Handle attach(...) const = delete;              // tactus: start it inside ctx.once()
    Handle start(...) const = delete;               // tactus: start it inside ctx.once()
    Handle after(...) const = delete;               // tactus: start it inside ctx.once()
    Handle every(...) const = delete;               // tactus: start it inside ctx.once()
    Handle hold(...) const = delete;                // tactus: start it inside ctx.once()
    void set(...) const = delete;                   // tactus: do it inside ctx.once()
    void cancel(...) const = delete;                // tactus: do it inside ctx.once()
    void destroy(...) const = delete;               // tactus: do it inside ctx.once()
    void pause(...) const = delete;                 // tactus: do it inside ctx.once()
    void resume(...) const = delete;                // tactus: do it inside ctx.once()
    void skip(...) const = delete;                  // tactus: do it inside ctx.once()
    void finish(...) const = delete;                // tactus: do it inside ctx.once()
    void deliver(...) const = delete;               // tactus: do it inside ctx.once()
    void reply(...) const = delete;                 // tactus: do it inside ctx.once()
    void change_to(...) const = delete;             // tactus: do it inside ctx.once()
    void mark(...) const = delete;                  // tactus: do it inside ctx.once()
    void apply_effect(...) const = delete;          // tactus: do it inside ctx.once()
    void remove_effect(...) const = delete;         // tactus: do it inside ctx.once()
    int stacks(...) const = delete;                 // tactus: ask inside ctx.once(), and return the answer
    bool use_cooldown(...) const = delete;          // tactus: do it inside ctx.once(), and return the answer
    void succeed() const = delete;                  // tactus: do it inside ctx.once()
    void fail() const = delete;                     // tactus: do it inside ctx.once()
    /// Nothing that needs a context, such as a `Scope`, can have this.
    template <class Full>
        requires std::same_as<std::remove_const_t<Full>, Context> ||
                 std::same_as<std::remove_const_t<Full>, Controller>
    operator Full&() const noexcept {
        static_assert(sizeof(Full) == 0,
                      "tactus: a Durable is no Context, and has no Scope. Call this inside ctx.once(), or if "
                      "it is a coroutine, let it take a tactus::Durable");
        return const_cast<Context&>(context_);
    }

private:
    friend struct detail::Inner;

    [[nodiscard]] const Context& inner() const noexcept { return context_; }
    template <class F>
    std::invoke_result_t<F&, Context&> call(detail::Sort sort, F function) const {
        return detail::journalled<std::invoke_result_t<F&, Context&>>(context_, sort, {}, function);
    }

    Context context_;
};

template <class F>
auto Durable::once(std::string_view label, F&& function) const {
    static_assert(std::invocable<F&, Context&> || std::invocable<F&>,
                  "tactus: once() needs a function of (tactus::Context&), or of nothing");
    auto&& given = detail::intact<F>(function);
    auto call = [&given]([[maybe_unused]] Context& context) {
        if constexpr (std::invocable<F&, Context&>) {
            return given(context);
        } else if constexpr (std::invocable<F&>) {
            return given();
        }
    };
    using R = std::invoke_result_t<decltype(call)&, Context&>;
    if constexpr (std::same_as<R, Started>) {
        return detail::Played(detail::journalled<Handle>(context_, detail::Sort::once, label, call),
                              context_);
    } else {
        static_assert(detail::Journalable<R>,
                      "tactus: what once() returns is saved, so it needs a default constructor and `void "
                      "visit(tactus::Visitor&)`, unless it is a number, an id, a std::string or a container. "
                      "It cannot be a pointer, a view, a step or a coroutine");
        if constexpr (detail::Journalable<R>)
            return detail::journalled<R>(context_, detail::Sort::once, label, call);
    }
}

}  // namespace tactus

#include <tactus/detail/pop_macros.hpp>
