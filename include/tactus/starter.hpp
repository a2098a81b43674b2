#pragma once

#include <tactus/detail/push_macros.hpp>

#include <tactus/action.hpp>
#include <tactus/error.hpp>
#include <tactus/machine.hpp>
#include <tactus/message.hpp>
#include <tactus/options.hpp>

#include <cstdint>
#include <utility>

namespace tactus {

class Chart;
class Runtime;
class Started;

namespace detail {

struct Engine;
struct Internals;

// A callback's argument is const, and the runtime behind this one is not.
struct RuntimeRef {
    Runtime* runtime;
};

// On whose behalf a call is made.
struct Origin {
    Engine* engine = nullptr;
    Owner self{};            // null for the runtime itself
    Entity subject{};        // if not the entity of `self`
    std::uint32_t part = 0;  // what it means is up to the kind of `self`
};

template <class F, class A = void>
consteval void need_callback() {
    static_assert(!TaskFunction<F>, "tactus: this function is a coroutine; start it with spawn()");
    static_assert(
        TaskFunction<F> || CallbackFor<F, A>,
        "tactus: a callback takes (tactus::Context&), then what this call's comment says. Either may be "
        "left out, and only the context may be `auto`");
}

// These numbers are in saves.
enum class Observes : std::uint8_t { start, end, rests };

template <class F>
constexpr Topic handled_topic() noexcept {
    static_assert(!TaskFunction<F>, "tactus: a handler cannot be a coroutine; let it spawn() one");
    static_assert(TaskFunction<F> || Handler<F>,
                  "tactus: a handler takes (tactus::Context&, const YourMessage&), or just the message");
    if constexpr (Handler<F>) return topic_of<ArgumentOf<F>>();
    return {};
}

}  // namespace detail

/// The calls that start things, which a `Runtime`, a `Context` and a `Scope` all have. What they start
/// belongs to that scope or context, unless its options name an owner.
///
/// Starting only puts work on the agenda, so none of your code runs inside these calls. Work also ends with
/// its entity, and is born cancelled if that or its owner has ended. A refused call returns a null id.
///
/// What is to run comes first, then its entity, then the options. A receiver comes before its message.
class Starter {
public:
    /// Makes an entity.
    Entity create(const EntityOptions& options = {}, Where where = Where::here());
    /// Makes a clock, which reads zero.
    Clock create_clock(const ClockOptions& options = {}, Where where = Where::here());

    /// Plays an action, or any step, on `entity`.
    template <class S>
    Started play(const S& step, Entity entity, const PlayOptions& options = {}, Where where = Where::here());
    /// Plays it on the owner's entity, if there is one.
    template <class S>
    Started play(const S& step, const PlayOptions& options = {}, Where where = Where::here());

    /// Runs a process: a struct with any of the hooks `on_init`, `on_update`, `on_success`, `on_fail` and
    /// `on_abort`. Each takes `(Context&)`, and `on_update` also a `Duration`.
    template <class P>
    Started attach(P process, Entity entity, const Options& options = {}, Where where = Where::here());
    /// Runs it for the owner's entity, if there is one.
    template <class P>
    Started attach(P process, const Options& options = {}, Where where = Where::here());

    /// Runs a task: `function` takes a `Context` and returns a `Task`, from <tactus/task.hpp>. It is kept,
    /// with its captures, for as long as the task.
    template <class F>
    Started spawn(F function, Entity entity, const Options& options = {}, Where where = Where::here());
    /// Runs it for the owner's entity, if there is one.
    template <class F>
    Started spawn(F function, const Options& options = {}, Where where = Where::here());

    /// Runs a state machine on `entity`, with default data. Its states are left when it ends in any way. An
    /// entity has one at a time that has no name.
    Started start(Machine machine, Entity entity, const Options& options = {}, Where where = Where::here());
    /// Runs it with `data`, of the type that its chart was made for.
    template <class Data>
    Started start(Machine machine, Entity entity, Data data, const Options& options = {},
                  Where where = Where::here());

    /// Runs it under `name`, beside the entity's other machines: one for each name, up to 1,024.
    /// Each gets the entity's messages, after the one without a name, in the order of their starting.
    Started start(std::string_view name, Machine machine, Entity entity, const Options& options = {},
                  Where where = Where::here());
    /// Runs it under `name`, with `data`.
    template <class Data>
    Started start(std::string_view name, Machine machine, Entity entity, Data data,
                  const Options& options = {}, Where where = Where::here());

    /// Calls `callback` once, after `delay`.
    template <class F>
    Started after(Duration delay, F callback, Entity entity, const Options& options = {},
                  Where where = Where::here());
    /// Calls it for the owner's entity, if there is one.
    template <class F>
    Started after(Duration delay, F callback, const Options& options = {}, Where where = Where::here());

    /// Calls `callback` again and again, without drift.
    template <class F>
    Started every(Interval interval, F callback, Entity entity, const Options& options = {},
                  Where where = Where::here());
    /// Calls it for the owner's entity, if there is one.
    template <class F>
    Started every(Interval interval, F callback, const Options& options = {}, Where where = Where::here());

    /// Multiplies the pace of `clock` by `scale` for `time`, which by default goes by the clock's parent.
    /// Its beginning and its end take time in proportion to the holds on that clock.
    Started hold(Clock clock, double scale, Duration time = forever, const Options& options = {},
                 Where where = Where::here());

    /// Calls `handler` for each message to `receiver` of the type that it takes. One that returns false has
    /// not handled the message.
    template <class F>
    Handle on(Entity receiver, F handler, const Options& options = {}, Where where = Where::here()) {
        return listen(detail::handled_topic<F>(), detail::moved(handler), &receiver, options, where);
    }
    /// Calls `handler` each time that `signal` reaches `receiver`.
    template <class F>
    Handle on(Entity receiver, Signal signal, F handler, const Options& options = {},
              Where where = Where::here()) {
        detail::need_callback<F>();
        return listen(signal, detail::moved(handler), &receiver, options, where);
    }

    /// Calls `handler` for each published message of the type that it takes.
    template <class F>
    Handle subscribe(F handler, const Options& options = {}, Where where = Where::here()) {
        return listen(detail::handled_topic<F>(), detail::moved(handler), nullptr, options, where);
    }
    /// Calls `handler` each time that `signal` is published.
    template <class F>
    Handle subscribe(Signal signal, F handler, const Options& options = {}, Where where = Where::here()) {
        detail::need_callback<F>();
        return listen(signal, detail::moved(handler), nullptr, options, where);
    }

    /// Sends `question`, and succeeds once `on_answer` has been called with the first reply. It fails if the
    /// receiver is gone when the question arrives, or the time runs out.
    template <class M, class F>
        requires(!std::convertible_to<F, Duration>)
    Started request(Entity receiver, M question, F on_answer, const RequestOptions& options = {},
                    Where where = Where::here());

    /// Calls `callback` once `work` has begun, and never if it ends without beginning.
    template <class F>
    Handle on_start(Handle work, F callback, const Options& options = {}, Where where = Where::here()) {
        detail::need_callback<F>();
        return observe(work, detail::Observes::start, detail::moved(callback), options, where);
    }
    /// Calls `callback`, which may take an `Outcome`, once `work` has ended in any way, even if it already
    /// has. Its context has the work's entity.
    template <class F>
    Handle on_end(Handle work, F callback, const Options& options = {}, Where where = Where::here()) {
        detail::need_callback<F, Outcome>();
        return observe(work, detail::Observes::end, detail::moved(callback), options, where);
    }
    /// Calls `callback` each time that `play`, which is kept, comes to rest. It may take the `Direction` in
    /// which the play ran: `backward` at its start. Its context has the play's entity.
    template <class F>
    Handle on_rest(Handle play, F callback, const Options& options = {}, Where where = Where::here()) {
        detail::need_callback<F, Direction>();
        if (!may_rest(play, where)) return {};
        return observe(play, detail::Observes::rests, detail::moved(callback), options, where);
    }

    /// Calls `callback` when `entity` is destroyed in any way: last of all, after its states and effects have
    /// been left. Its context still has the entity's key, and what it starts belongs to the entity's owner.
    template <class F>
    Handle on_destroy(Entity entity, F callback, const Options& options = {}, Where where = Where::here()) {
        detail::need_callback<F>();
        return observe_destruction(entity, detail::moved(callback), options, where);
    }

    /// What owns the things that are started here.
    [[nodiscard]] Owner owner();

    // ---- Common slips. The compiler shows the line, with its advice.

    template <class S>
    void play(Entity, const S&) = delete;  // tactus: the entity goes second
    template <class P>
    void attach(Entity, P) = delete;  // tactus: the entity goes second
    template <class F>
    void spawn(Entity, F) = delete;             // tactus: the entity goes second
    void start(Entity, Machine) = delete;       // tactus: the entity goes second
    void start(const Chart&, Entity) = delete;  // tactus: start what define(chart) returns
    template <class M, class F>
    void on(Entity, F) = delete;  // tactus: leave out <M>; the handler's parameter names the message
    template <class M, class F>
    void subscribe(F) = delete;  // tactus: leave out <M>; the handler's parameter names the message

protected:
    explicit Starter(const detail::Origin& origin) noexcept : origin_(origin) {}
    Starter(const Starter&) noexcept = default;
    Starter& operator=(const Starter&) noexcept = default;
    ~Starter() = default;

private:
    friend class Started;
    friend struct detail::Internals;

    Started start_play(detail::StepRef step, Entity entity, const PlayOptions& options, Where where);
    Started start_process(const detail::Source& process, Entity entity, const Options& options, Where where);
    Started start_task(const detail::Source& function, Entity entity, const Options& options, Where where);
    Started start_machine(std::string_view name, Machine machine, const detail::Source& data, Entity entity,
                          const Options& options, Where where);
    Handle observe_destruction(Entity entity, const detail::Source& callback, const Options& options,
                               Where where);
    Started start_timer(Interval interval, bool once, const detail::Source& callback, Entity entity,
                        const Options& options, Where where);
    Started start_request(Entity receiver, const detail::Letter& question, detail::Topic answer,
                          const detail::Source& callback, const RequestOptions& options, Where where);
    Handle listen(detail::Topic topic, const detail::Source& handler, const Entity* receiver,
                  const Options& options, Where where);
    [[nodiscard]] bool may_rest(Handle play, Where where) const;
    Handle observe(Handle work, detail::Observes what, const detail::Source& callback, const Options& options,
                   Where where);

    detail::Origin origin_;
};

/// The handle of work that has just been started, to which more can be added. Keep it as a `Handle`.
class Started : public Handle {
public:
    /// Starts `next` when this has succeeded, with the same entity and options, and returns it. If this ends
    /// otherwise, `next` is cancelled. It is a step, a process, a task's function, or a callback.
    template <class Next>
    Started then(Next next, Where where = Where::here()) const {
        if (!*this) return *this;
        Starter starter(origin_);
        const Options options{.owner = owner_, .clock = clock_, .transient = transient_};
        if constexpr (Step<Next>) {
            return follow(starter.play(next, entity_,
                                       {.owner = owner_, .clock = clock_, .transient = transient_}, where));
        } else if constexpr (detail::Process<Next>) {
            return follow(starter.attach(std::move(next), entity_, options, where));
        } else if constexpr (detail::TaskFunction<Next>) {
            return follow(starter.spawn(std::move(next), entity_, options, where));
        } else if constexpr (std::convertible_to<Next, Duration>) {
            static_assert(sizeof(Next) == 0, "tactus: to let time pass, write then(wait(time))");
            return *this;
        } else {
            return follow(starter.after(Duration(), std::move(next), entity_, options, where));
        }
    }

    /// As `Starter::on_start`, for the owner that was named or else the starter's. Returns this.
    template <class F>
    Started on_start(F callback, Where where = Where::here()) const {
        if (*this) Starter(origin_).on_start(*this, std::move(callback), for_callbacks(), where);
        return *this;
    }
    /// As `Starter::on_end`, for the owner that was named or else the starter's. Returns this.
    template <class F>
    Started on_end(F callback, Where where = Where::here()) const {
        if (*this) Starter(origin_).on_end(*this, std::move(callback), for_callbacks(), where);
        return *this;
    }
    /// As `Starter::on_rest`, for the owner that was named or else the starter's. Returns this.
    template <class F>
    Started on_rest(F callback, Where where = Where::here()) const {
        if (*this) Starter(origin_).on_rest(*this, std::move(callback), for_callbacks(), where);
        return *this;
    }

private:
    friend class Starter;
    friend struct detail::Internals;
    friend struct detail::Inner;

    Started(Handle work, const detail::Origin& origin, Entity entity, Owner owner, Clock clock,
            bool transient) noexcept
        : Handle(work),
          origin_(origin),
          entity_(entity),
          owner_(owner),
          clock_(clock),
          transient_(transient) {}
    [[nodiscard]] Options for_callbacks() const noexcept {
        return {.owner = owner_, .transient = transient_};
    }
    [[nodiscard]] const detail::Origin& inner() const noexcept { return origin_; }
    [[nodiscard]] Started follow(const Started& next) const;

    detail::Origin origin_;
    Entity entity_;
    Owner owner_;
    Clock clock_;
    bool transient_;
};

template <class S>
Started Starter::play(const S& step, Entity entity, const PlayOptions& options, Where where) {
    static_assert(
        Step<S>,
        "tactus: play() takes an action or a step. A process goes to attach(), a task's function to "
        "spawn(), a machine to start(), and a name to find_action()");
    if constexpr (Step<S>) return start_play(detail::StepRef(step), entity, options, where);
    return {{}, origin_, entity, {}, {}, false};
}

template <class S>
Started Starter::play(const S& step, const PlayOptions& options, Where where) {
    return play(step, Entity(), options, where);
}

template <class P>
Started Starter::attach(P process, Entity entity, const Options& options, Where where) {
    static_assert(detail::Process<P>,
                  "tactus: a process needs a public on_init, on_update, on_success, on_fail or on_abort");
    return start_process(detail::moved(process), entity, options, where);
}

template <class P>
Started Starter::attach(P process, const Options& options, Where where) {
    return attach(std::move(process), Entity(), options, where);
}

template <class F>
Started Starter::spawn(F function, Entity entity, const Options& options, Where where) {
    static_assert(
        requires { requires detail::TaskFunction<F> && std::is_void_v<detail::ArgumentOf<F>>; },
        "tactus: spawn() takes the function, not a call of it: one of (tactus::Context) that returns a "
        "tactus::Task<>. To pass more, wrap the call in a lambda");
    return start_task(detail::moved(function), entity, options, where);
}

template <class F>
Started Starter::spawn(F function, const Options& options, Where where) {
    return spawn(std::move(function), Entity(), options, where);
}

template <class Data>
Started Starter::start(Machine machine, Entity entity, Data data, const Options& options, Where where) {
    return start_machine({}, machine, detail::moved(data), entity, options, where);
}

template <class Data>
Started Starter::start(std::string_view name, Machine machine, Entity entity, Data data,
                       const Options& options, Where where) {
    return start_machine(name, machine, detail::moved(data), entity, options, where);
}

template <class F>
Started Starter::after(Duration delay, F callback, Entity entity, const Options& options, Where where) {
    detail::need_callback<F>();
    return start_timer(delay, true, detail::moved(callback), entity, options, where);
}

template <class F>
Started Starter::after(Duration delay, F callback, const Options& options, Where where) {
    return after(delay, std::move(callback), Entity(), options, where);
}

template <class F>
Started Starter::every(Interval interval, F callback, Entity entity, const Options& options, Where where) {
    detail::need_callback<F>();
    return start_timer(interval, false, detail::moved(callback), entity, options, where);
}

template <class F>
Started Starter::every(Interval interval, F callback, const Options& options, Where where) {
    return every(interval, std::move(callback), Entity(), options, where);
}

template <class M, class F>
    requires(!std::convertible_to<F, Duration>)
Started Starter::request(Entity receiver, M question, F on_answer, const RequestOptions& options,
                         Where where) {
    return start_request(receiver, detail::letter(question, true), detail::handled_topic<F>(),
                         detail::moved(on_answer), options, where);
}

}  // namespace tactus

#include <tactus/detail/pop_macros.hpp>
