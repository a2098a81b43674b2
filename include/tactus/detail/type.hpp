#pragma once

// All that the compiled library knows of a user's type: one constant table, compared by `same_type`.
// Exceptions are caught here, in the user's own translation unit, so the library needs none.

#include <tactus/detail/push_macros.hpp>

#include <tactus/detail/hook_checks.hpp>
#include <tactus/detail/identity.hpp>
#include <tactus/detail/signature.hpp>
#include <tactus/detail/visible.hpp>
#include <tactus/visitor.hpp>

#include <cstdint>
#include <cstring>
#include <exception>
#include <new>
#include <string_view>
#include <type_traits>
#include <utility>

namespace tactus::detail {

class Emitter;

inline constexpr std::size_t object_alignment = 16;

// Reports the exception, and fails the context's work.
void report_exception(Context& context, const char* what) noexcept;

// What `body` returns, or false if it throws.
template <class Body>
bool guarded([[maybe_unused]] Context& context, Body body) noexcept {
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
    try {
        return body();
    } catch (const std::exception& exception) {
        report_exception(context, exception.what());
    } catch (...) {
        report_exception(context, "not a std::exception");
    }
    return false;
#else
    return body();
#endif
}

// The hooks of a process; null where it has none.
struct Hooks {
    using Hook = void (*)(void* process, Context& context, Duration dt) noexcept;
    Hook on_init = nullptr;
    Hook on_update = nullptr;
    Hook on_success = nullptr;
    Hook on_fail = nullptr;
    Hook on_abort = nullptr;
};

// What a callback takes after its context.
enum class Takes : std::uint8_t { nothing, outcome, duration, object };

struct Type {
    std::uint32_t size = 0;
    bool trivial = false;                 // goes as bytes, and needs no destructor
    const char* (*spelling)() = nullptr;  // the compiler's, with the type's name somewhere inside
    void (*destroy)(void* object) noexcept = nullptr;
    void (*move)(void* to, void* from) noexcept = nullptr;
    // Each of the rest is null or zero where the type lacks it.
    void (*copy)(void* to, const void* from) noexcept = nullptr;
    void (*construct)(void* to) noexcept = nullptr;
    void (*visit)(void* object, Visitor& visitor) = nullptr;
    // Returns the callback's own bool, or true; false if it threw. `result` may be null.
    bool (*invoke)(void* callback, Context& context, const void* argument, void* result) noexcept = nullptr;
    Takes takes = Takes::nothing;
    const Type* argument = nullptr;  // for Takes::object
    bool makes_task = false;         // `result` gets the address of a Coroutine
    bool durable = false;            // the task keeps a journal
    bool restarts = false;           // the task may be started afresh by a load
    std::uint32_t result_size = 0;   // `result` gets this many bytes
    const Hooks* hooks = nullptr;
    Identity identity{};
};

// Containers are left out: whether their elements can be visited is known only by trying.
template <class T>
concept SelfVisiting =
    HasVisit<T> || HasFreeVisit<T> || std::is_arithmetic_v<T> || std::is_enum_v<T> ||
    std::same_as<T, Duration> || IdLike<T> || TextLike<T> || HasXy<T> || HasRgb<T> || std::is_empty_v<T>;

template <class F>
decltype(auto) call_with(F& callback, [[maybe_unused]] Context& context,
                         [[maybe_unused]] const void* argument) {
    using A = ArgumentOf<F>;
    if constexpr (std::is_void_v<A> && Signature<F>::takes_context) {
        return callback(context);
    } else if constexpr (std::is_void_v<A>) {
        return callback();
    } else if constexpr (Signature<F>::takes_context) {
        return callback(context, *static_cast<const A*>(argument));
    } else {
        return callback(*static_cast<const A*>(argument));
    }
}

template <class S>
concept Emits = requires(const S& step, Emitter& out) { step.emit(out); };

template <class F>
concept GivesValue = std::is_trivially_copyable_v<std::remove_cvref_t<ResultOf<F>>>;

template <class F>
bool invoke(void* object, Context& context, const void* argument, [[maybe_unused]] void* result) noexcept {
    return guarded(context, [&] {
        F& callback = *static_cast<F*>(object);
        if constexpr (TaskFunction<F>) {
            *static_cast<void**>(result) = Inner::release(call_with(callback, context, argument));
        } else if constexpr (GivesValue<F>) {
            const auto value = call_with(callback, context, argument);
            if (result != nullptr) std::memcpy(result, &value, sizeof value);
            if constexpr (std::same_as<ResultOf<F>, bool>) return value;
        } else {
            static_cast<void>(call_with(callback, context, argument));
        }
        return true;
    });
}

template <class P>
concept Process = requires { &P::on_init; } || requires { &P::on_update; } || requires { &P::on_success; } ||
                  requires { &P::on_fail; } || requires { &P::on_abort; };

template <class P, auto Member>
void run_hook(void* object, Context& context, [[maybe_unused]] Duration dt) noexcept {
    guarded(context, [&] {
        P& process = *static_cast<P*>(object);
        const auto call = [&]<class... A>(A&... arguments) {
            if constexpr (std::is_member_pointer_v<decltype(Member)>) {
                // Through the constant itself, g++ takes an inherited hook for a breach of aliasing.
                auto member = Member;
                (process.*member)(arguments...);
            } else {
                Member(arguments...);
            }
        };
        using Shape = decltype(parameters_of(Member));
        if constexpr (std::is_void_v<typename Shape::Argument>) {
            if constexpr (Shape::takes_context) {
                call(context);
            } else {
                call();
            }
        } else if constexpr (Shape::takes_context) {
            call(context, dt);
        } else {
            call(dt);
        }
        return true;
    });
}

template <class P, auto Member, class A = void>
consteval Hooks::Hook hook() {
    static_assert(HookFor<decltype(Member), A>,
                  "tactus: a process hook returns void and takes (tactus::Context&); on_update takes "
                  "(tactus::Context&, tactus::Duration). Either parameter may be left out");
    if constexpr (HookFor<decltype(Member), A>) return run_hook<P, Member>;
    return nullptr;
}

template <class P>
consteval Hooks describe_hooks() {
    check_spelling<P>();
    // Deriving from the others is an error, or draws warnings.
    if constexpr (std::is_class_v<P> && !std::is_final_v<P> && !std::is_polymorphic_v<P>) {
        static_assert(
            HooksAreUsable<P>,
            "tactus: a process hook would never run: it must be public, not overloaded, and take no `auto`");
    }
    Hooks hooks;
    if constexpr (requires { &P::on_init; }) hooks.on_init = hook<P, &P::on_init>();
    if constexpr (requires { &P::on_update; }) hooks.on_update = hook<P, &P::on_update, Duration>();
    if constexpr (requires { &P::on_success; }) hooks.on_success = hook<P, &P::on_success>();
    if constexpr (requires { &P::on_fail; }) hooks.on_fail = hook<P, &P::on_fail>();
    if constexpr (requires { &P::on_abort; }) hooks.on_abort = hook<P, &P::on_abort>();
    return hooks;
}

template <class P>
inline constexpr Hooks hooks_of = describe_hooks<P>();

template <class T>
consteval Type describe_type();

template <class T>
TACTUS_VISIBLE inline constexpr Type type_of = describe_type<T>();

template <class F>
consteval void describe_callback(Type& type) {
    using A = ArgumentOf<F>;
    static_assert(!Emits<ResultOf<F>>,
                  "tactus: a step that a callback returns is never played; pass it to ctx.play()");
    type.invoke = invoke<F>;
    type.makes_task = TaskFunction<F>;
    type.restarts = requires { ResultOf<F>::restarts_on_load; };
    constexpr bool durable = requires { ResultOf<F>::keeps_a_journal; };
    static_assert(!durable || Signature<F>::takes_durable,
                  "tactus: the function of a DurableTask takes (tactus::Durable), and no Context or `auto`");
    static_assert(durable || !Signature<F>::takes_durable,
                  "tactus: only a function that returns tactus::DurableTask is given a tactus::Durable");
    static_assert(!durable || std::is_copy_constructible_v<F>,
                  "tactus: a durable task is rebuilt from a copy of its function, so that must be copyable");
    type.durable = durable;
    if constexpr (GivesValue<F>) type.result_size = sizeof(ResultOf<F>);
    if constexpr (std::same_as<A, Outcome>) {
        type.takes = Takes::outcome;
    } else if constexpr (std::same_as<A, Duration>) {
        type.takes = Takes::duration;
    } else if constexpr (!std::is_void_v<A>) {
        type.takes = Takes::object;
        type.argument = &type_of<A>;
    }
}

template <class T>
consteval Type describe_type() {
    static_assert(std::is_move_constructible_v<T>,
                  "tactus: the runtime keeps its own object, so it must be movable");
    static_assert(alignof(T) <= object_alignment, "tactus: a stored type can be aligned to at most 16 bytes");
    Type type{.size = sizeof(T), .trivial = std::is_trivially_copyable_v<T>, .spelling = spelling_of<T>};
    type.identity = identify<T>(sizeof(T));
    type.destroy = [](void* object) noexcept { static_cast<T*>(object)->~T(); };
    type.move = [](void* to, void* from) noexcept { ::new (to) T(std::move(*static_cast<T*>(from))); };
    if constexpr (std::is_copy_constructible_v<T>) {
        type.copy = [](void* to, const void* from) noexcept { ::new (to) T(*static_cast<const T*>(from)); };
    }
    if constexpr (std::is_default_constructible_v<T>)
        type.construct = [](void* to) noexcept { ::new (to) T(); };
    if constexpr (SelfVisiting<T>) {
        type.visit = [](void* object, Visitor& visitor) { visitor("value", *static_cast<T*>(object)); };
    }
    if constexpr (Callback<T>) describe_callback<T>(type);
    if constexpr (Process<T>) type.hooks = &hooks_of<T>;
    return type;
}

// A user's object on its way into the runtime, or a named function that is there already.
struct Source {
    const Type* type = nullptr;
    void* object = nullptr;  // null to make a default one
    bool movable = false;
    std::uint32_t kept = 0;  // the runtime's own reference, instead of all the above

    [[nodiscard]] constexpr bool empty() const noexcept { return type == nullptr && kept == 0; }
};

template <class T>
Source moved(T& object) noexcept {
    if constexpr (std::is_pointer_v<T>) {
        if (object == nullptr) return {};
    }
    return {.type = &type_of<T>, .object = &reinterpret_cast<char&>(object), .movable = true};
}

template <class T>
Source copied(const T& object) noexcept {
    static_assert(std::is_copy_constructible_v<T>,
                  "tactus: what an action holds is copied, so it must be copyable");
    Source source = moved(const_cast<T&>(object));
    source.movable = false;
    return source;
}

template <class A, class R>
Source moved(Function<A, R>& function) noexcept {
    return {.kept = Inner::of(function)};
}

template <class A, class R>
Source copied(const Function<A, R>& function) noexcept {
    return {.kept = Inner::of(function)};
}

}  // namespace tactus::detail

#include <tactus/detail/pop_macros.hpp>
