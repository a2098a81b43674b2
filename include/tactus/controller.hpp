#pragma once

#include <tactus/detail/push_macros.hpp>

#include <tactus/entity_info.hpp>
#include <tactus/random.hpp>
#include <tactus/starter.hpp>

#include <array>
#include <cstddef>
#include <cstring>
#include <optional>
#include <string_view>

namespace tactus {

class MachineView;

namespace detail {

// A callable, borrowed for one call.
template <class T>
class Each {
public:
    template <class F>
        requires(!std::same_as<std::remove_const_t<F>, Each>)
    explicit Each(F& function) noexcept
        : function_(&function), call_([](void* self, const T& item) { (*static_cast<F*>(self))(item); }) {}

    void operator()(const T& item) const { call_(function_, item); }

private:
    void* function_;
    void (*call_)(void* function, const T& item);
};

}  // namespace detail

/// The calls that a `Runtime` and a `Context` share. All of them are safe from every callback. A verb
/// returns whether it did anything; given a stale id, it does nothing and reports no error.
class Controller : public Starter {
public:
    // ---- Entities

    /// The runtime as an owner, for things that must outlive the context that starts them.
    [[nodiscard]] Owner root_owner() const noexcept { return root_clock(); }
    /// Ends an entity and all that it owns or that acts on it. Nothing is written to its properties.
    bool destroy(Entity entity);
    /// Freezes all the work on an entity, with its machines, handlers, effects and cooldowns, and whatever is
    /// started on it meanwhile. Messages that it listens for are held until it is resumed.
    bool pause(Entity entity);
    /// Undoes `pause`. Work that was paused by itself stays so.
    bool resume(Entity entity);
    /// Whether it is frozen: by `pause`, or by an effect that pauses.
    template <std::same_as<Entity> Id>
    [[nodiscard]] bool paused(Id entity) const noexcept {
        return is_frozen(entity);
    }
    /// Whether an entity, a clock or some work has not ended.
    [[nodiscard]] bool alive(Owner id) const noexcept;
    /// The game's key for `entity`, or 0 once it is gone.
    [[nodiscard]] Key key(Entity entity) const noexcept;
    /// The name of an entity, a clock or some work, valid until that ends.
    [[nodiscard]] std::string_view name(Owner id) const;
    /// The random stream of `entity`; of the runtime if that is null or gone.
    [[nodiscard]] Random random(Entity entity) noexcept;

    /// A watch on an entity, a clock or some work, for keeping outside the rewound state.
    template <std::convertible_to<Owner> IdType>
    [[nodiscard]] auto watch(IdType id) const noexcept {
        return Watch<std::conditional_t<std::derived_from<IdType, Handle>, Handle, IdType>>{id, serial(id)};
    }
    /// Whether the very thing that was watched is alive, and not another that got its id after a rollback.
    template <class IdType>
    [[nodiscard]] bool alive(const Watch<IdType>& watched) const noexcept {
        return alive(watched.id) && serial(watched.id) == watched.serial;
    }

    // ---- Clocks

    /// The root of the clock tree, which `update` moves. It can be paused, but not scaled, held or advanced.
    [[nodiscard]] Clock root_clock() const noexcept;
    /// The clock that an entity or some work goes by.
    [[nodiscard]] Clock clock_of(Owner id) const noexcept;
    /// The reading of `clock`. While something that was due on it runs, that is its exact due time.
    [[nodiscard]] Duration now(Clock clock) const noexcept;
    /// Sets the pace of `clock` against its parent's, from 0 to a million.
    bool set_scale(Clock clock, double scale, Where where = Where::here());
    /// What `set_scale` set; holds and pausing do not show in it.
    [[nodiscard]] double scale(Clock clock) const noexcept;
    /// Stops time on `clock` and those below it. What is due now still runs; per-frame hooks do not.
    bool pause(Clock clock);
    /// Undoes `pause`.
    bool resume(Clock clock);
    /// Whether `pause` was called on this very clock.
    [[nodiscard]] bool paused(Clock clock) const noexcept;
    /// Moves `clock` on by hand, even if it is stopped. What becomes due runs in the next update, in order.
    bool advance(Clock clock, Duration time, Where where = Where::here());
    /// Ends a clock and all that it owns. Other things that go by it carry on at its parent's pace.
    bool destroy(Clock clock);

    // ---- Work

    /// Where `work` stands.
    [[nodiscard]] Status status(Handle work) const noexcept;
    /// Its status, and once it has ended, the reason.
    [[nodiscard]] Outcome outcome(Handle work) const noexcept;
    /// Ends `work`, all that it owns, and its successors. Values stay as they are at that instant.
    bool cancel(Handle work, When when = When::now);
    /// Freezes `work` and the work that it owns. Messages for it are held until it is resumed.
    bool pause(Handle work);
    /// Undoes `pause`.
    bool resume(Handle work);
    /// Runs `work`, and the work that it owns, `speed` times as fast as its clock: above 0, up to a million.
    bool set_speed(Handle work, double speed, Where where = Where::here());

    /// Runs the rest of an action or a task at this instant, as `finish` does, but only up to the first wait
    /// that needs the player: one that is `unskippable`, or a task's `receive` without a timeout. The work
    /// goes on normally from there. False if it is at such a wait, or is being skipped already.
    bool skip(Handle work, Where where = Where::here());

    /// How long it is until a timer's next call, or the end of a hold or an effect, on its own clock. It may
    /// be `forever`. Nothing for other work, or once it has ended.
    [[nodiscard]] std::optional<Duration> time_left(Handle work) const noexcept;
    /// Gives a timer, a hold or an effect its whole time again, from now. A timer can do this in its
    /// callback.
    bool restart(Handle work, Where where = Where::here());
    /// The same with `time`, which is its whole time from now on.
    bool restart(Handle work, Duration time, Where where = Where::here());
    /// Adds `time` to what a timer, a hold or an effect has left.
    bool extend(Handle work, Duration time, Where where = Where::here());

    /// Makes `successor`, which has not begun, wait for the success of `work`. There may be several.
    bool chain(Handle work, Handle successor, Where where = Where::here());
    /// Chains `successor` to the last in the line that `next` follows from `work`.
    bool append(Handle work, Handle successor, Where where = Where::here());
    /// The first successor of `work`, or null.
    [[nodiscard]] Handle next(Handle work) const noexcept;
    /// Unchains the first successor of `work`, and returns it paused: resume it, chain it, or cancel it.
    Handle detach(Handle work);

    /// How much of the selected work has not ended.
    [[nodiscard]] std::size_t count(const Select& select = {}) const;
    /// Cancels the selected work all at once, and returns how much that was.
    std::size_t cancel_all(const Select& select = {}, When when = When::now);
    /// Pauses the selected work, and returns how much that changed.
    std::size_t pause_all(const Select& select = {});
    /// Resumes the selected work, and returns how much that changed.
    std::size_t resume_all(const Select& select = {});
    /// Finishes the selected actions, and returns how many that was.
    std::size_t finish_all(const Select& select = {});

    // ---- Playing actions

    /// Runs the rest of an action at this instant, through the agenda, resuming it if it is paused: final
    /// values, and each remaining call and send once.
    bool finish(Handle play, Where where = Where::here());
    /// Puts a timeline at `position`, firing nothing. It plays on from there, and succeeds if that is its
    /// end.
    bool seek(Handle play, Duration position, Where where = Where::here());
    /// Makes a timeline run one way. Backward it fires nothing, and it ends at its start.
    bool set_direction(Handle play, Direction direction, Where where = Where::here());
    /// Turns a timeline round.
    bool reverse(Handle play, Where where = Where::here());
    /// Which way a play runs.
    [[nodiscard]] Direction direction(Handle play) const noexcept;
    /// How far a play is from its start.
    [[nodiscard]] Duration position(Handle play) const noexcept;
    /// The length of a timeline, which is `forever` if it is endless; nothing for other work. Tweens at a
    /// speed are measured from the values that they would meet if nothing else moved them.
    [[nodiscard]] std::optional<Duration> length(Handle play) const;
    /// Position over length, from 0 to 1; 1 after a success; nothing if there is no finite length.
    [[nodiscard]] std::optional<float> progress(Handle play) const;
    /// Whether a play that is kept has reached the end that it was running toward.
    [[nodiscard]] bool at_rest(Handle play) const noexcept;
    /// The direction in which a play's first running tween travels, of length 1; else zero.
    [[nodiscard]] std::array<float, 4> heading(Handle play) const;

    /// Gives a play's running tweens and springs of `target` a new goal, without a jump. A tween goes on
    /// along its easing and ends on time, and a spring keeps its velocity. It is refused if none is running.
    template <class P>
    bool retarget(Handle play, P target, const detail::ValueOf<P>& goal, Where where = Where::here()) {
        return aim(play, detail::target_of(target), &goal, Keep::end_time, where);
    }
    /// The same, with a choice of what a tween keeps.
    template <class P>
    bool retarget(Handle play, P target, const detail::ValueOf<P>& goal, Keep keep,
                  Where where = Where::here()) {
        return aim(play, detail::target_of(target), &goal, keep, where);
    }

    /// The exact value of a property at this instant. In mid-update, the field still holds the last frame's.
    /// If the entity or its field is gone, it is `T{}`.
    template <class T>
    [[nodiscard]] T value(Entity entity, Property<T> property, Where where = Where::here()) const {
        T result{};
        read(entity, detail::target_of(property), &result, where);
        return result;
    }
    /// Sets a property on the spot, interrupting the tween that owns it.
    template <class T>
    bool set(Entity entity, Property<T> property, const std::type_identity_t<T>& value,
             Where where = Where::here()) {
        return write(entity, detail::target_of(property), &value, where);
    }

    /// Says that the game has written the field itself, so that the conditions which watch it are asked
    /// again.
    template <class T>
    void note_change(Entity entity, Property<T> property, Where where = Where::here()) {
        wake_watchers(entity, detail::target_of(property), where);
    }

    // ---- Cooldowns. Each belongs to an entity, by default goes by its clock, and needs no definition.

    /// Spends a charge of the cooldown called `name`, which comes back after `time`. False if it has none.
    /// Charges come back one after another.
    bool use_cooldown(Entity entity, std::string_view name, Duration time, Where where = Where::here());
    /// Whether it has a charge. False if the entity is gone.
    [[nodiscard]] bool ready(Entity entity, std::string_view name) const;
    /// Its charges and its time left. All is zero if the entity is gone.
    [[nodiscard]] CooldownInfo cooldown_of(Entity entity, std::string_view name) const;
    /// Sets how many charges it has when it is full: from 1 to a million. Those that are spent stay so.
    bool set_charges(Entity entity, std::string_view name, int charges, Where where = Where::here());
    /// Makes it go by `clock` from now on, such as one that counts turns; with a null one, by the entity's
    /// again. It keeps the time that it has left. False if the entity or the clock is gone.
    bool set_cooldown_clock(Entity entity, std::string_view name, Clock clock, Where where = Where::here());
    /// Acts as if `time` had passed for it.
    bool shorten_cooldown(Entity entity, std::string_view name, Duration time, Where where = Where::here());
    /// Gives it all its charges back.
    bool reset_cooldown(Entity entity, std::string_view name, Where where = Where::here()) {
        return shorten_cooldown(entity, name, forever, where);
    }

    // ---- Effects, by the names that `Runtime::effect` was given. Any other name is an error.

    /// Puts `entity` under an effect, or adds a stack, and returns the effect's work. Its hooks run inside
    /// this call. The effect belongs to the entity, and outlives the caller.
    Handle apply_effect(Entity entity, std::string_view name, const ApplyOptions& options = {},
                        Where where = Where::here());
    /// Takes away all its stacks. Its exit hooks run inside this call.
    bool remove_effect(Entity entity, std::string_view name, Where where = Where::here());
    /// Removes each effect of `entity` that has `tag`, oldest first, and returns how many that was. A tag
    /// that no effect was defined with is an error.
    std::size_t remove_effects(Entity entity, std::string_view tag, Where where = Where::here());
    /// How many stacks of it `entity` has.
    [[nodiscard]] int stacks(Entity entity, std::string_view name, Where where = Where::here()) const {
        return effect_of(entity, name, where).stacks;
    }
    /// All that is known of it. That is false if `entity` is not under it.
    [[nodiscard]] EffectInfo effect_of(Entity entity, std::string_view name,
                                       Where where = Where::here()) const;
    /// Calls `function` with a `const EffectInfo&` for each effect that `entity` is under, oldest first.
    template <class F>
    void for_each_effect(Entity entity, F function) const {
        list_effects(entity, detail::Each<EffectInfo>(function));
    }

    // ---- Messages

    /// Sends `message`, a plain struct or a `Signal`, to an entity and the members of its group. It arrives
    /// through the agenda, even if its sender is gone by then.
    template <class M>
    MessageId send(Entity receiver, M message, const SendOptions& options = {}, Where where = Where::here()) {
        return post(&receiver, detail::letter(message, true), options, where);
    }

    /// Sends `message` to whoever subscribes to its type when it is due.
    template <class M>
    MessageId publish(M message, const SendOptions& options = {}, Where where = Where::here()) {
        return post(nullptr, detail::letter(message, true), options, where);
    }
    /// Hands `message` over inside this call, and returns whether anyone handled it.
    template <class M>
    bool deliver(Entity receiver, M message, const DeliverOptions& options = {},
                 Where where = Where::here()) {
        return hand_over(receiver, detail::letter(message, true), options.from, where);
    }
    /// Answers the request of an envelope, now or later. An answer that comes too late is dropped.
    template <class M>
    MessageId reply(Handle request, M answer, Where where = Where::here()) {
        return post_reply(request, detail::letter(answer, true), where);
    }
    /// Takes a message back.
    bool cancel(MessageId message);
    /// Whether a message is still on its way.
    [[nodiscard]] bool pending(MessageId message) const noexcept;
    /// Calls `function` with a `const Pending&` for each message on its way to `receiver`, in order of due
    /// time.
    template <class F>
    void for_each_pending(Entity receiver, F function) const {
        list_pending(receiver, detail::Each<Pending>(function));
    }
    /// Takes back every message on its way to `receiver`, and returns how many.
    std::size_t cancel_pending(Entity receiver) { return take_back(receiver, nullptr); }
    /// The same, for messages of type `M`.
    template <class M>
    std::size_t cancel_pending(Entity receiver) {
        const detail::Topic topic = detail::topic_of<M>();
        return take_back(receiver, &topic);
    }

    /// Takes back every message on its way to `receiver`; with the option, also what its machines have
    /// deferred.
    std::size_t cancel_pending(Entity receiver, const PendingOptions& options) {
        return take_back(receiver, nullptr, options);
    }
    /// The same, for messages of type `M`.
    template <class M>
    std::size_t cancel_pending(Entity receiver, const PendingOptions& options) {
        const detail::Topic topic = detail::topic_of<M>();
        return take_back(receiver, &topic, options);
    }
    /// The same, for `signal`.
    std::size_t cancel_pending(Entity receiver, Signal signal, const PendingOptions& options = {}) {
        const detail::Topic topic = signal;
        return take_back(receiver, &topic, options);
    }

    /// From now on `member` also gets what is sent to `group`, which is any other entity, until either ends.
    bool join(Entity group, Entity member);
    /// Undoes `join`.
    bool leave(Entity group, Entity member);
    /// Calls `function` with each member of `group`, oldest first.
    template <class F>
    void for_each_member(Entity group, F function) const {
        list_members(group, detail::Each<Entity>(function));
    }

    // ---- Machines. On an entity that has several, a call that names a state, or a type of data, is for the
    // first that has such a one. The other calls are for the machine without a name.

    /// The machine that runs on `entity`, or null. Its `name` is its chart's.
    [[nodiscard]] Handle machine_of(Entity entity) const noexcept;
    /// The machine that was started on `entity` under `name`, or a null one.
    [[nodiscard]] MachineView machine_named(Entity entity, std::string_view name) const noexcept;
    /// Whether the machine of `entity` is in the state `name`. It is an error if its chart has no such state.
    [[nodiscard]] bool is_in(Entity entity, std::string_view name, Where where = Where::here()) const;
    /// The name of its first active state that has none inside; empty if there is none.
    [[nodiscard]] std::string_view state_of(Entity entity) const noexcept;
    /// Calls `function` with a `const ActiveState&` for each active state but the root, in document order.
    template <class F>
    void for_each_state(Entity entity, F function) const {
        list_states(entity, detail::Each<ActiveState>(function));
    }
    /// The data of the machine of `entity`; null if it has no machine, or the data is not a `Data`.
    template <class Data>
    [[nodiscard]] Data* data(Entity entity) const noexcept {
        return static_cast<Data*>(machine_data(entity, detail::type_of<std::remove_const_t<Data>>));
    }

    /// Takes the machine of `entity` to the state `name`, leaving no more states than it must, and that one
    /// if it is active. This happens once the transition under way is complete, or else through the agenda.
    bool change_to(Entity entity, std::string_view name, Where where = Where::here()) {
        return ask_change(&entity, detail::Change::go, name, where);
    }
    /// Likewise takes it back to the states that it was in before its last transition, if there was one.
    bool go_back(Entity entity, Where where = Where::here()) {
        return ask_change(&entity, detail::Change::back, {}, where);
    }
    /// Like `change_to`, but remembers the states that it leaves, for `pop_state`.
    bool push_state(Entity entity, std::string_view name, Where where = Where::here()) {
        return ask_change(&entity, detail::Change::push, name, where);
    }
    /// Likewise takes it back to what the last `push_state` left, if any, and forgets that.
    bool pop_state(Entity entity, Where where = Where::here()) {
        return ask_change(&entity, detail::Change::pop, {}, where);
    }
    /// Likewise forgets all its pushes, for when an interruption ends in another way.
    bool forget_pushes(Entity entity, Where where = Where::here()) {
        return ask_change(&entity, detail::Change::forget, {}, where);
    }

    // ---- Definitions, by the names that the `Runtime` was given

    /// The property called `name`, or a null one. `T` needs as many components, and its numbers are
    /// converted.
    template <Animatable T>
    [[nodiscard]] Property<T> find_property(std::string_view name) const noexcept {
        return detail::Inner::make<Property<T>>(property_id(name, detail::value_type<T>));
    }
    /// The action last defined as `name`, or a null one.
    [[nodiscard]] Action find_action(std::string_view name) const noexcept;
    /// The machine defined as `name`, or a null one.
    [[nodiscard]] Machine find_machine(std::string_view name) const noexcept;
    /// The signal or registered type called `name`, or a null one.
    [[nodiscard]] Signal find_signal(std::string_view name) const noexcept;

    // ---- Between updates

    /// Calls `callback` when the update that is under way ends, or else the next. It may take the `Runtime&`,
    /// and may do what other callbacks cannot, such as saving and loading. It is neither saved nor rewound,
    /// and a restore or a load forgets it.
    template <class F>
    void after_update(F callback) {
        static_assert(std::invocable<F&, Runtime&> || std::invocable<F&>,
                      "tactus: after_update() needs a function of (tactus::Runtime&), or of nothing");
        auto call = [callback =
                         std::move(callback)]([[maybe_unused]] const detail::RuntimeRef& given) mutable {
            if constexpr (std::invocable<F&, Runtime&>) {
                callback(*given.runtime);
            } else {
                callback();
            }
        };
        add_after_update(detail::moved(call));
    }

    // ---- Cues

    /// Leaves a note for presentation, such as a sound to play, which `Runtime::take_cues` reports once
    /// however often a rollback repeats it. It is a struct or a signal; `entity` is by default the context's.
    template <class C>
    void cue(C contents, Entity entity = {}, Where where = Where::here()) {
        static_assert(
            detail::SelfVisiting<C> || std::same_as<C, Signal>,
            "tactus: to be recognised after a rollback, a cue needs `void visit(tactus::Visitor&)`");
        add_cue(detail::letter(contents, true), entity, where);
    }

    // ---- Common slips. The compiler shows the line, with its advice.

    void cancel(Entity) = delete;   // tactus: destroy() ends an entity, and cancel_all() its work
    void destroy(Handle) = delete;  // tactus: cancel() ends work
    template <class M>
        requires(!std::convertible_to<M, Entity>)
    void send(M, Entity) = delete;  // tactus: the receiver goes first
    template <class M, std::convertible_to<Duration> Time>
    void send(Entity, M, Time) = delete;  // tactus: give a delay as {.after = time}

protected:
    using Starter::Starter;
    Controller(const Controller&) noexcept = default;
    Controller& operator=(const Controller&) noexcept = default;
    ~Controller() = default;

    // Without an entity, it is for the caller's own machine.
    bool ask_change(const Entity* entity, detail::Change change, std::string_view name, Where where);

private:
    friend struct detail::Internals;

    [[nodiscard]] std::uint32_t serial(Owner id) const noexcept;
    [[nodiscard]] bool is_frozen(Entity entity) const noexcept;
    void list_effects(Entity entity, detail::Each<EffectInfo> function) const;
    std::size_t take_back(Entity receiver, const detail::Topic* topic, const PendingOptions& options);
    [[nodiscard]] std::uint32_t property_id(std::string_view name,
                                            const detail::ValueType& type) const noexcept;
    void add_cue(const detail::Letter& letter, Entity entity, Where where);
    void add_after_update(const detail::Source& callback);
    bool aim(Handle play, const detail::Target& target, const void* goal, Keep keep, Where where);
    void read(Entity entity, const detail::Target& target, void* value, Where where) const;
    bool write(Entity entity, const detail::Target& target, const void* value, Where where);
    void wake_watchers(Entity entity, const detail::Target& target, Where where);
    MessageId post(const Entity* receiver, const detail::Letter& letter, const SendOptions& options,
                   Where where);
    MessageId post_reply(Handle request, const detail::Letter& letter, Where where);
    bool hand_over(Entity receiver, const detail::Letter& letter, Entity from, Where where);
    void list_pending(Entity receiver, detail::Each<Pending> function) const;
    std::size_t take_back(Entity receiver, const detail::Topic* topic);
    void list_members(Entity group, detail::Each<Entity> function) const;
    void list_states(Entity entity, detail::Each<ActiveState> function) const;
    [[nodiscard]] void* machine_data(Entity entity, const detail::Type& type) const noexcept;
};

}  // namespace tactus

#include <tactus/detail/pop_macros.hpp>
