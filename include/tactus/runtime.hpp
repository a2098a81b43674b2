#pragma once

#include <tactus/detail/push_macros.hpp>

#include <tactus/chart.hpp>
#include <tactus/config.hpp>
#include <tactus/context.hpp>
#include <tactus/cue.hpp>
#include <tactus/detail/always_inline.hpp>
#include <tactus/detail/query.hpp>
#include <tactus/effect.hpp>
#include <tactus/save.hpp>
#include <tactus/trace.hpp>

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

namespace tactus {

class Snapshot;

/// What happened since the update before. The counts of work are of `WorkKind::activity`.
struct UpdateReport {
    std::size_t succeeded = 0;  ///< Work that succeeded.
    std::size_t failed = 0;     ///< Work that failed.
    std::size_t cancelled = 0;  ///< Work that was cancelled.
    std::size_t handled = 0;    ///< Messages that somebody took.
    std::size_t unhandled = 0;  ///< Messages that arrived, and that nobody took.
    std::size_t dropped = 0;    ///< Messages whose receiver was gone.
};

/// One timeline, with all that runs on it. It belongs to one thread at a time, and shares nothing with other
/// runtimes. Definitions (properties, actions, charts, names) last for its life, and are never rewound.
class Runtime : public Controller {
public:
    /// An empty timeline, at time zero.
    TACTUS_ALWAYS_INLINE explicit Runtime(const Config& config = {})
        : Runtime(config, &detail::allocate_or_terminate,
                  config.require != Capture::nothing ? &Runtime::require_capture : nullptr) {}
    /// Cancels all work, running its clean-up hooks but writing no property. Not from a callback.
    ~Runtime();
    Runtime(const Runtime&) = delete;
    Runtime& operator=(const Runtime&) = delete;

    /// Moves time on by `dt`, which may be zero. It runs all that is due, each at its exact time; writes the
    /// running tweens' values; runs per-frame work in start order; and runs what that made due.
    UpdateReport update(Duration dt, Where where = Where::here());

    /// The time on the root clock.
    [[nodiscard]] Duration now() const noexcept { return now(Clock()); }
    /// The root time at which the next thing is due, if anything is.
    [[nodiscard]] std::optional<Duration> next_due();
    /// The runtime's own random stream.
    [[nodiscard]] Random random() noexcept { return random(Entity()); }

    /// Names a field. `accessor` takes an entity's `Key` and returns a `T*` or a `T&`; if it returns null,
    /// that tween fails. It must not call the runtime. Naming it again, with the same `T`, replaces the
    /// accessor.
    template <Animatable T, class F>
    Property<T> property(std::string_view name, F accessor, Blend blend = Blend::standard,
                         Where where = Where::here()) {
        static_assert(
            requires(Key id) {
                { accessor(id) } -> std::same_as<T*>;
            } ||
                requires(Key id) {
                    { accessor(id) } -> std::same_as<T&>;
                },
            "tactus: an accessor takes a tactus::Key, and returns a pointer or reference to the field");
        detail::Accessor<T, F> held{std::move(accessor)};
        return detail::Inner::make<Property<T>>(
            add_property(name, held.access, detail::moved(held), blend, where));
    }
    /// Names a value that is read by `getter(key)` and written by `setter(key, value)`.
    template <Animatable T, class Get, std::invocable<Key, const T&> Set>
    Property<T> property(std::string_view name, Get getter, Set setter, Blend blend = Blend::standard,
                         Where where = Where::here()) {
        detail::GetterSetter<T, Get, Set> held{std::move(getter), std::move(setter)};
        return detail::Inner::make<Property<T>>(
            add_property(name, held.access, detail::moved(held), blend, where));
    }
    /// A property whose values the runtime holds, one for each entity, and rewinds and saves. Until it is
    /// written, an entity's is `initial`. `T` may be `Entity`. Declaring it again gives it another initial
    /// value.
    template <Animatable T>
    Property<T> variable(std::string_view name, const T& initial = {}, Blend blend = Blend::standard,
                         Where where = Where::here()) {
        return detail::Inner::make<Property<T>>(
            add_variable(name, detail::value_type<T>, &initial, blend, where));
    }
    /// The shape of the property called `name`, if there is one.
    [[nodiscard]] std::optional<PropertyInfo> property_info(std::string_view name) const noexcept;
    /// Calls `function` with each property's name, a `std::string_view` that is valid for the runtime's life.
    template <class F>
    void for_each_property(F function) const {
        list_properties(detail::Each<std::string_view>(function));
    }

    /// Checks a step, and keeps it under `name`. If the name is in use, `find_action` gives the new one from
    /// now on, and the old one stays valid.
    template <Step S>
    Action define(std::string_view name, const S& step, Where where = Where::here()) {
        return add_action(name, detail::StepRef(step), where);
    }

    /// Defines the effect called `name`, and returns what adds its hooks and its work. If the name is in use,
    /// the effects that are running keep their stacks, their time and their work, and follow the new rules.
    EffectBuilder effect(std::string_view name, const EffectOptions& options = {},
                         Where where = Where::here());

    /// An empty chart, for machines that each hold a `Data`, or nothing.
    template <class Data = void>
    [[nodiscard]] Chart chart(std::string_view name, Where where = Where::here()) {
        if constexpr (std::is_void_v<Data>) {
            return make_chart(name, nullptr, where);
        } else {
            static_assert(std::is_default_constructible_v<Data>,
                          "tactus: a machine's data needs a default constructor");
            return make_chart(name, &detail::type_of<Data>, where);
        }
    }
    /// Whether `define` would accept `chart`. It calls `function` with a `const Error&` for each mistake, and
    /// changes nothing.
    template <class F>
    bool check(const Chart& chart, F function) const {
        return list_mistakes(chart, detail::Each<Error>(function));
    }
    /// `check`, for code in which that is a macro, as it is with Unreal.
    template <class F>
    bool check_chart(const Chart& chart, F function) const {
        return check(chart, std::move(function));
    }
    /// Checks `chart` and keeps it, which uses it up. If its name is in use, running machines move over to it
    /// through the agenda, staying in their states by name; the type of their data cannot change.
    Machine define(const Chart& chart, Where where = Where::here());
    /// Starts again each running body of a state whose action is no longer the one that the state would play,
    /// through the agenda, and counts them. Call it after defining actions or charts again, or after a load.
    /// Given a `machine`, it looks only at those that run its chart.
    std::size_t restart_changed_bodies(Machine machine = {});
    /// Appends a drawing of the chart of `machine` to `text`, such as a `std::string`. False if it is null.
    template <class Text>
    bool write_graph(Machine machine, GraphFormat format, Text& text) const {
        auto append = [&text](std::string_view part) { text.append(part.data(), part.size()); };
        return draw_chart(machine, format, detail::Each<std::string_view>(append));
    }
    /// The same for the steps of an action, such as a tree.
    template <class Text, std::same_as<Action> Defined>
    bool write_graph(Defined action, GraphFormat format, Text& text) const {
        auto append = [&text](std::string_view part) { text.append(part.data(), part.size()); };
        return draw_action(action, format, detail::Each<std::string_view>(append));
    }

    /// Names the type of a message, a process, a machine's data or a function object, so that it can be
    /// saved. Naming it again adds a former name, which saves may still use.
    template <class T>
    bool register_type(std::string_view name, Where where = Where::here()) {
        static_assert(detail::SelfVisiting<T>,
                      "tactus: to be saved, a type needs `void visit(tactus::Visitor&)`");
        static_assert(std::is_default_constructible_v<T>,
                      "tactus: to be loaded, a type needs a default constructor");
        return add_type(name, detail::type_of<T>, where);
    }
    /// Keeps `callback` under `name`, so that work which uses the result can be saved. Its captures are not
    /// saved or rewound.
    template <class F>
    auto function(std::string_view name, F callback, Where where = Where::here()) {
        static_assert(detail::Callback<F>,
                      "tactus: a callback takes (tactus::Context&), then at most one argument");
        return detail::Inner::make<Function<detail::ArgumentOf<F>, detail::ResultOf<F>>>(
            add_function(name, detail::moved(callback), where));
    }
    /// Names a function that the expressions of scene files can call. It takes a `Context&` and then up to
    /// four numbers, vectors, times or entities, and returns one of those or a bool.
    template <class F>
    bool query(std::string_view name, F function, Where where = Where::here()) {
        detail::Query<F> held{std::move(function)};
        return add_query(name, detail::moved(held), held.shape(), where);
    }
    /// Names an easing function, so that tweens which use it can be saved, and returns it as an easing.
    Easing register_easing(std::string_view name, float (*ease)(float), Where where = Where::here()) {
        name_easing(name, ease, where);
        return Easing::function(ease);
    }
    /// Makes loads take `old_name` for `new_name`, so that the saves from before a renaming still fit. Do not
    /// use the old name for anything of that kind again. It is refused if the renamings would go round.
    bool renamed(NameKind kind, std::string_view old_name, std::string_view new_name,
                 Where where = Where::here());
    /// The message called `name`: a registered type's, or else one without contents, made on first use.
    Signal signal(std::string_view name, Where where = Where::here());

    /// Replaces the error hook, which takes a `const Error&`. The default one prints to stderr.
    template <class F>
    void on_error(F hook) {
        detail::need_callback<F, Error>();
        set_error_hook(detail::moved(hook));
    }
    /// Replaces the hook for `mark` steps, which takes `(Context&, std::string_view name)`.
    template <class F>
    void on_mark(F hook) {
        detail::need_callback<F, std::string_view>();
        set_mark_hook(detail::moved(hook));
    }
    /// Replaces the handler of the marks called `name`, which runs after that hook. It may take the mark's
    /// data, which a scene file gives as the visited fields of a default object.
    template <class F>
    void on_mark(std::string_view name, F handler, Where where = Where::here()) {
        static_assert(detail::Callback<F> && !detail::TaskFunction<F>,
                      "tactus: a mark's handler takes (tactus::Context&, const YourData&) or fewer");
        set_mark_handler(name, detail::moved(handler), where);
    }
    /// Replaces the hook that each successful load ends with, which may take the `const LoadReport&`.
    template <class F>
    void on_load(F hook) {
        detail::need_callback<F, LoadReport>();
        set_load_hook(detail::moved(hook));
    }
    /// Calls `handler` for each message of the type that it takes, whether that is published or reaches any
    /// entity, which is then the context's. It is never saved or rewound, and no load removes it. It comes
    /// after all other listeners, and never counts as handling a message.
    template <class F>
    StandingListener add_listener(F handler, Where where = Where::here()) {
        return add_standing(detail::handled_topic<F>(), detail::moved(handler), where);
    }
    /// The same, for `signal`.
    template <class F>
        requires(!std::same_as<F, Where>)
    StandingListener add_listener(Signal signal, F handler, Where where = Where::here()) {
        detail::need_callback<F>();
        return add_standing(signal, detail::moved(handler), where);
    }
    /// Undoes `add_listener`. False if it was removed already.
    bool remove_listener(StandingListener listener);
    /// Tells `tracer` all that happens, until it is removed. Without one, tracing costs a branch.
    void add_tracer(Tracer& tracer);
    /// Undoes `add_tracer`.
    void remove_tracer(Tracer& tracer);

    // ---- Rewinding and saving. From a callback these fail; a call that fails changes nothing.

    /// Copies all of the runtime's state into `snapshot`. It fails, naming them, if there are coroutines or
    /// objects that cannot be copied.
    Result snapshot(Snapshot& snapshot, Where where = Where::here());
    /// Goes back, or forward, to a snapshot of this runtime. It runs no hooks and writes no property.
    Result restore(const Snapshot& snapshot, Where where = Where::here());
    /// A hash of the logical state and of `game`, equal on every platform. Zero if it is refused.
    [[nodiscard]] std::uint64_t hash(GameData game = {}, Where where = Where::here());
    /// Replaces `bytes` with all that `hash` covers, for `first_difference`. It cannot be loaded.
    template <ByteBuffer Bytes>
    Result dump(Bytes& bytes, GameData game = {}, Where where = Where::here()) {
        return write_dump(detail::ByteSink(bytes), game, where);
    }
    /// Replaces `bytes` with a save of the runtime and of `game`. It fails, listing them, if there are
    /// coroutines, pointer targets, or functions and types without a name.
    template <ByteBuffer Bytes>
    [[nodiscard]] Result save(Bytes& bytes, GameData game = {}, Where where = Where::here()) {
        return write_save(detail::ByteSink(bytes), game, {}, where);
    }
    /// The same, with a small `header` for `read_save_header`, such as a title, a date and a picture.
    template <ByteBuffer Bytes, Visitable Header>
    [[nodiscard]] Result save(Bytes& bytes, GameData game, Header header, Where where = Where::here()) {
        return write_save(detail::ByteSink(bytes), game, header, where);
    }
    /// Saves to a file, whose path is UTF-8. Whatever happens, that holds the old save or the new one.
    [[nodiscard]] Result save_file(std::string_view path, GameData game = {}, Where where = Where::here());
    /// The same, with a header.
    template <Visitable Header>
    [[nodiscard]] Result save_file(std::string_view path, GameData game, Header header,
                                   Where where = Where::here()) {
        return write_save_file(path, game, header, where);
    }
    /// Replaces all of the runtime's state, and the fields of `game`, with a save's. Define and register
    /// everything first. It runs no hook but that of `on_load`, and writes no property.
    [[nodiscard]] LoadReport load(std::span<const std::byte> bytes, GameData game = {},
                                  OnMismatch policy = OnMismatch::refuse, Where where = Where::here());
    /// Loads from a file.
    [[nodiscard]] LoadReport load_file(std::string_view path, GameData game = {},
                                       OnMismatch policy = OnMismatch::refuse, Where where = Where::here());
    /// Calls `function` with a `const Cue&` for each cue that a rollback has undone, and then for each new
    /// one. A cue that was made again after a rollback is neither. Cues are kept until they are taken.
    template <class F>
    void take_cues(F function, Where where = Where::here()) {
        report_cues(detail::Each<Cue>(function), where);
    }

    // ---- A common slip. The compiler shows the line, with its advice.

    template <class T, class... Rest>
        requires(!Animatable<T>)
    void property(Rest&&...) = delete;  // tactus: specialise ValueTraits to say how T is animated

    using Controller::now;
    using Controller::random;

private:
    // The inlined constructor chooses `prepare`, so a game that requires nothing links no code for saving.
    Runtime(const Config& config, detail::Allocate allocate, void (*prepare)(Runtime& runtime));
    static void require_capture(Runtime& runtime) noexcept;

    std::uint32_t add_property(std::string_view name, const detail::Access& access,
                               const detail::Source& accessor, Blend blend, Where where);
    std::uint32_t add_variable(std::string_view name, const detail::ValueType& type, const void* initial,
                               Blend blend, Where where);
    [[nodiscard]] bool draw_action(Action action, GraphFormat format,
                                   detail::Each<std::string_view> append) const;
    bool add_query(std::string_view name, const detail::Source& function, const detail::QueryShape& shape,
                   Where where);
    void set_mark_handler(std::string_view name, const detail::Source& handler, Where where);
    void name_easing(std::string_view name, float (*ease)(float), Where where);
    void list_properties(detail::Each<std::string_view> function) const;
    Action add_action(std::string_view name, detail::StepRef step, Where where);
    Chart make_chart(std::string_view name, const detail::Type* data, Where where);
    [[nodiscard]] bool list_mistakes(const Chart& chart, detail::Each<Error> function) const;
    bool draw_chart(Machine machine, GraphFormat format, detail::Each<std::string_view> append) const;
    bool add_type(std::string_view name, const detail::Type& type, Where where);
    std::uint32_t add_function(std::string_view name, const detail::Source& callback, Where where);
    Result write_dump(detail::ByteSink bytes, GameData game, Where where);
    Result write_save(detail::ByteSink bytes, GameData game, GameData header, Where where);
    Result write_save_file(std::string_view path, GameData game, GameData header, Where where);
    StandingListener add_standing(detail::Topic topic, const detail::Source& handler, Where where);
    void set_load_hook(const detail::Source& hook);
    void report_cues(detail::Each<Cue> function, Where where);
    void set_error_hook(const detail::Source& hook);
    void set_mark_hook(const detail::Source& hook);
};

}  // namespace tactus

#include <tactus/detail/pop_macros.hpp>
