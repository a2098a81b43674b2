#pragma once

#include <tactus/detail/push_macros.hpp>

#include <tactus/config.hpp>
#include <tactus/controller.hpp>
#include <tactus/detail/waits.hpp>
#include <tactus/machine_view.hpp>

#include <concepts>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

namespace tactus {

/// What every hook, handler and task is given: who it is, what time it is, and the runtime's calls. It is a
/// small value that must not outlive its runtime.
///
/// What a process, a task or a state starts through its context belongs to it. A callback is over too soon
/// for that: what a timer, a handler, a `call` step or a final hook starts belongs to the owner of its work.
class Context : public Controller {
public:
    /// Not API: the library makes contexts.
    explicit Context(const detail::Origin& origin) noexcept : Controller(origin) {}

    /// The entity that the work acts on, or null.
    [[nodiscard]] Entity entity() const noexcept;
    /// The game's key for that entity.
    [[nodiscard]] Key key() const noexcept { return key(entity()); }
    /// The work that is running.
    [[nodiscard]] Handle handle() const noexcept;
    /// The exact time, on the work's own clock.
    [[nodiscard]] Duration now() const noexcept;
    /// The entity's random stream; without an entity, the runtime's.
    [[nodiscard]] Random random() noexcept { return random(entity()); }
    /// Whether this runs early because its action or its task is being finished or skipped.
    [[nodiscard]] bool skipping() const noexcept;

    /// The game's object from the config. Asking for another type than was given there is fatal.
    template <class Game>
    [[nodiscard]] Game& game() const noexcept {
        Game* game = game_pointer().as<Game>();
        if (game == nullptr) lacks_game(detail::spelling_of<Game>());
        return *game;
    }

    /// The exact value of a property of the context's entity.
    template <class T>
    [[nodiscard]] T value(Property<T> property, Where where = Where::here()) const {
        return value(entity(), property, where);
    }
    /// Sets a property of the context's entity.
    template <class T>
    bool set(Property<T> property, const std::type_identity_t<T>& value, Where where = Where::here()) {
        return set(entity(), property, value, where);
    }
    /// `use_cooldown`, for the context's entity.
    bool use_cooldown(std::string_view name, Duration time, Where where = Where::here()) {
        return use_cooldown(entity(), name, time, where);
    }
    /// Whether the cooldown called `name` of the context's entity has a charge.
    [[nodiscard]] bool ready(std::string_view name) const { return ready(entity(), name); }
    /// `apply_effect`, for the context's entity.
    Handle apply_effect(std::string_view name, const ApplyOptions& options = {},
                        Where where = Where::here()) {
        return apply_effect(entity(), name, options, where);
    }
    /// `remove_effect`, for the context's entity.
    bool remove_effect(std::string_view name, Where where = Where::here()) {
        return remove_effect(entity(), name, where);
    }
    /// How many stacks of the effect called `name` the context's entity has.
    [[nodiscard]] int stacks(std::string_view name, Where where = Where::here()) const {
        return stacks(entity(), name, where);
    }

    /// Ends the work, or a `call` step, in success. The code that is running still runs to its end.
    void succeed();
    /// Ends the work, or a `call` step, in failure.
    void fail();
    /// Pauses the work.
    void pause() { pause(handle()); }
    /// Makes a process skip `on_update` for `time`, at no cost per frame.
    void sleep(Duration time, Where where = Where::here());
    /// Does what the step `mark` does, on `entity` if one is given.
    void mark(std::string_view name, Entity entity = {});

    /// The envelope of the message that is being handled; outside a delivery, an empty one.
    [[nodiscard]] Envelope envelope() const noexcept;
    /// A number among the fields of the message that is being handled, such as one from a scene file.
    [[nodiscard]] std::optional<double> field(std::string_view name) const;
    /// Answers the message that is being handled: its request if it has one, else its sender.
    template <class M>
    MessageId reply(M answer, Where where = Where::here()) {
        const Envelope asked = envelope();
        return asked.request ? reply(asked.request, std::move(answer), where)
                             : send(asked.from, std::move(answer), {}, where);
    }

    /// The data of the context's machine: the one whose state runs this or started it, else the entity's. If
    /// there is none, or it is not a `Data`, the work fails with an error and gets a throwaway default one.
    template <class Data>
    [[nodiscard]] Data& data(Where where = Where::here()) const {
        static_assert(std::is_default_constructible_v<Data>,
                      "tactus: a machine's data needs a default constructor");
        return *static_cast<Data*>(own_data(detail::type_of<std::remove_const_t<Data>>, where));
    }
    /// Whether the context's machine is in the state `name`.
    [[nodiscard]] bool is_in(std::string_view name, Where where = Where::here()) const;
    /// `change_to`, for the context's machine.
    bool change_to(std::string_view name, Where where = Where::here()) {
        return ask_change(nullptr, detail::Change::go, name, where);
    }
    /// `go_back`, for the context's machine. Among parallel regions, it concerns the caller's own.
    bool go_back(Where where = Where::here()) { return ask_change(nullptr, detail::Change::back, {}, where); }
    /// `push_state`, for the context's machine.
    bool push_state(std::string_view name, Where where = Where::here()) {
        return ask_change(nullptr, detail::Change::push, name, where);
    }
    /// `pop_state`, for the context's machine. Among parallel regions, it concerns the caller's own.
    bool pop_state(Where where = Where::here()) {
        return ask_change(nullptr, detail::Change::pop, {}, where);
    }
    /// `forget_pushes`, for the context's machine.
    bool forget_pushes(Where where = Where::here()) {
        return ask_change(nullptr, detail::Change::forget, {}, where);
    }

    // ---- What a task can await, with <tactus/task.hpp>. Nothing happens until it does.

    /// Waits for `time` on the task's clock, as awaiting the duration itself does.
    [[nodiscard]] detail::Sleep wait(Duration time, const Where& where = Where::here()) const noexcept {
        return {time, where};
    }
    /// Waits for `count` updates, which is positive. The one that is under way does not count.
    [[nodiscard]] detail::Frames frames(std::int64_t count = 1, Where where = Where::here()) const noexcept {
        return {count, where};
    }
    /// Waits for `condition`, which is tested at once and then in each update. Gives false if time runs out.
    template <class F>
    [[nodiscard]] detail::Until<std::decay_t<F>> wait_until(F&& condition, Duration timeout = forever,
                                                            Where where = Where::here()) const {
        return {detail::intact<F>(condition), {timeout, where}};
    }
    /// Waits for the next `M` that reaches the task's entity, and gives a `Received<M>`. With `.published()`
    /// after it, any `receive` waits for a published message instead.
    template <class M>
    [[nodiscard]] detail::Receive<M> receive(Duration timeout = forever, Where where = Where::here()) const {
        return {detail::topic_of<M>(), {}, {timeout, where}};
    }
    /// The same, for the next one that `filter` accepts. It takes `(Context&, const M&)`, or just the
    /// message.
    template <class M, class F>
        requires(!std::convertible_to<F, Duration>)
    [[nodiscard]] detail::Receive<M, std::decay_t<F>> receive(F&& filter, Duration timeout = forever,
                                                              Where where = Where::here()) const {
        return {detail::topic_of<M>(), detail::intact<F>(filter), {timeout, where}};
    }
    /// Waits for `signal` to reach the task's entity, and gives a `Received<Signal>`.
    [[nodiscard]] detail::Receive<Signal> receive(Signal signal, Duration timeout = forever,
                                                  Where where = Where::here()) const {
        return {signal, {}, {timeout, where}};
    }
    /// Sends `question`, waits for the reply, and gives a `Received<Answer>`.
    template <class Answer, class Question>
    [[nodiscard]] detail::Ask<Answer, std::decay_t<Question>> request(Entity receiver, Question&& question,
                                                                      Duration timeout = forever,
                                                                      Where where = Where::here()) const {
        return {receiver, detail::intact<Question>(question), {timeout, where}};
    }

    using Controller::apply_effect;
    using Controller::change_to;
    using Controller::data;
    using Controller::forget_pushes;
    using Controller::go_back;
    using Controller::is_in;
    using Controller::key;
    using Controller::now;
    using Controller::pause;
    using Controller::pop_state;
    using Controller::push_state;
    using Controller::random;
    using Controller::ready;
    using Controller::remove_effect;
    using Controller::reply;
    using Controller::request;
    using Controller::set;
    using Controller::stacks;
    using Controller::use_cooldown;
    using Controller::value;

private:
    [[nodiscard]] void* own_data(const detail::Type& type, Where where) const;
    [[nodiscard]] const GamePointer& game_pointer() const noexcept;
    [[noreturn]] void lacks_game(const char* spelling) const noexcept;
};

}  // namespace tactus

#include <tactus/detail/pop_macros.hpp>
