#pragma once

// What all steps have in common, parameters, and defined actions.

#include <tactus/detail/push_macros.hpp>

#include <tactus/detail/emitter.hpp>

#include <concepts>
#include <cstdint>
#include <string_view>
#include <type_traits>
#include <utility>

namespace tactus {

/// Stands for a value, time, speed, entity or message in an action, until `with` gives it one. Parameters go
/// by name, whose text must live until the action is defined or played.
template <class T>
struct Param {
    std::string_view name;  ///< In a scene file, this is `"$name"`.
};

/// A step's argument: a `T`, or a parameter that stands for one.
template <class T>
class Arg {
public:
    constexpr Arg() noexcept = default;
    /// A constant.
    constexpr Arg(const T& value) : value_(value), constant_(true) {}
    /// Whatever `with` gives for `parameter`.
    constexpr Arg(const Param<T>& parameter) noexcept : parameter_(parameter.name) {}

    /// Converts, as `300ms` does to a duration and `1` to a float.
    template <class U>
        requires(!std::same_as<U, T> && std::convertible_to<const U&, T>)
    constexpr Arg(const U& value) : Arg(static_cast<T>(value)) {}

    template <std::integral Count>
        requires std::same_as<T, Duration>
    Arg(Count) = delete;  // tactus: a time needs a unit, as in 2s, 2ms, or 2.0 for seconds

    /// A vector or colour from its numbers: `{0, 1, 0}`.
    template <class... Numbers>
        requires(Numeric<T> && sizeof...(Numbers) >= 2 && (std::is_arithmetic_v<Numbers> && ...))
    constexpr Arg(Numbers... numbers)
        : Arg(T{static_cast<typename ValueTraits<T>::component_type>(numbers)...}) {
        static_assert(sizeof...(Numbers) == ValueTraits<T>::count,
                      "tactus: give one number for each component");
    }

    /// A speed may be given by a float parameter.
    constexpr Arg(const Param<float>& parameter) noexcept
        requires std::same_as<T, double>
        : parameter_(parameter.name) {}

    /// Not API.
    [[nodiscard]] constexpr detail::Input input() const noexcept {
        return {constant_ ? &value_ : nullptr, parameter_};
    }

private:
    T value_{};
    bool constant_ = false;
    std::string_view parameter_{};
};

/// Anything that can be played, defined, or put into another step.
template <class S>
concept Step = detail::Emits<S>;

namespace detail {

template <class S>
class OnEntity;
template <class S, class T>
class Bound;
template <class... S>
class Group;

}  // namespace detail

/// What can be done with any step. Steps are values: each of these returns a new one.
template <class Self>
class StepBase {
public:
    /// Acts on `entity`, not on the one that the action is played on, whose clock it still goes by.
    [[nodiscard]] detail::OnEntity<Self> on(Arg<Entity> entity) const { return {self(), entity}; }

    /// Gives `parameter` its value.
    template <class T>
    [[nodiscard]] detail::Bound<Self, T> with(const Param<T>& parameter,
                                              std::type_identity_t<T> value) const {
        return {self(), parameter.name, std::move(value)};
    }

    /// Fails, with the reason `timed_out`, if the step has not ended after `limit`.
    [[nodiscard]] detail::Group<Self> timeout(Arg<Duration> limit) const {
        return detail::Group<Self>({.op = detail::Op::timeout, .time = limit}, self());
    }

private:
    const Self& self() const noexcept { return static_cast<const Self&>(*this); }
};

/// A checked and named description, from `Runtime::define`. It can be played any number of times at once, in
/// the runtime that defined it.
class Action : public StepBase<Action> {
public:
    constexpr Action() noexcept = default;

    /// False for the default one, which a refused call returns.
    constexpr explicit operator bool() const noexcept { return program_ != 0; }
    /// Not API.
    void emit(detail::Emitter& out) const { out.action(program_); }

private:
    friend struct detail::Inner;

    constexpr explicit Action(std::uint32_t program) noexcept : program_(program) {}
    [[nodiscard]] constexpr std::uint32_t inner() const noexcept { return program_; }

    std::uint32_t program_ = 0;
};

namespace detail {

template <class S>
class [[nodiscard]] OnEntity : public StepBase<OnEntity<S>> {
public:
    OnEntity(S step, Arg<Entity> entity) : step_(std::forward<S>(step)), entity_(entity) {}

    void emit(Emitter& out) const {
        const Input outer = std::exchange(out.entity, entity_.input());
        step_.emit(out);
        out.entity = outer;
    }

private:
    S step_;
    Arg<Entity> entity_;
};

template <class S, class T>
class [[nodiscard]] Bound : public StepBase<Bound<S, T>> {
public:
    Bound(S step, std::string_view name, T value)
        : step_(std::move(step)), key_(name_key(name)), name_(name), value_(std::move(value)) {}

    void emit(Emitter& out) const {
        Binding binding{.key = key_,
                        .name = name_,
                        .data = &value_,
                        .type = copied(value_).type,
                        .is_time = std::same_as<T, Duration>,
                        .is_entity = std::same_as<T, Entity>,
                        .outer = out.bindings};
        if constexpr (Animatable<T>) binding.value = &value_type<T>;
        out.bindings = &binding;
        step_.emit(out);
        out.bindings = binding.outer;
    }

private:
    S step_;
    std::uint64_t key_;
    std::string_view name_;
    T value_;
};

// Children are bases, not a std::tuple, which is slow to compile.
template <std::size_t Index, class S>
struct Child {
    S step;
};

template <class Indexes, class... S>
struct Children;
template <std::size_t... Index, class... S>
struct Children<std::index_sequence<Index...>, S...> : Child<Index, S>... {
    explicit Children(S... steps) : Child<Index, S>{std::move(steps)}... {}

    void emit_each([[maybe_unused]] Emitter& out) const {
        (static_cast<const Child<Index, S>&>(*this).step.emit(out), ...);
    }
};

struct GroupShape {
    Op op = Op::sequence;
    std::uint8_t mode = 0;
    std::int64_t count = 0;
    Arg<Duration> time{};
};

template <class... S>
class [[nodiscard]] Group : public StepBase<Group<S...>> {
public:
    explicit Group(const GroupShape& shape, S... steps) : shape_(shape), children_(std::move(steps)...) {
        static_assert((Step<S> && ...),
                      "tactus: only steps go in here; wrap a function in call(), a time in wait(), "
                      "a message in send(), and a process in process()");
    }

    void emit(Emitter& out, const Source& condition = {}) const {
        if (!out.open({.op = shape_.op,
                       .mode = shape_.mode,
                       .count = shape_.count,
                       .time = shape_.time.input(),
                       .object = condition})) {
            return;
        }
        children_.emit_each(out);
        out.close();
    }

private:
    GroupShape shape_;
    Children<std::index_sequence_for<S...>, S...> children_;
};

}  // namespace detail
}  // namespace tactus

#include <tactus/detail/pop_macros.hpp>
