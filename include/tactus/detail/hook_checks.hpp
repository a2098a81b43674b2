#pragma once

// What the compiler can tell of a process's hooks, so that none is left out silently.

#include <tactus/detail/push_macros.hpp>

#include <tactus/detail/signature.hpp>
#include <tactus/time.hpp>

#include <concepts>
#include <type_traits>

namespace tactus::detail {

template <class Member, class A>
concept HookFor = std::is_void_v<typename decltype(parameters_of(Member{}))::Result> &&
                  (std::is_void_v<typename decltype(parameters_of(Member{}))::Argument> ||
                   std::same_as<typename decltype(parameters_of(Member{}))::Argument, A>);

struct HookNames {
    int on_init, on_update, on_success, on_fail, on_abort;
};
// A name is ambiguous here if `P` has it in any form, even one whose address cannot be taken.
template <class P>
struct BesideHookNames : P, HookNames {};

template <class P, class Both = BesideHookNames<P>>
concept HooksAreUsable = (requires { &P::on_init; } || requires { &Both::on_init; }) &&
    (requires { &P::on_update; } || requires { &Both::on_update; }) &&
    (requires { &P::on_success; } || requires { &Both::on_success; }) &&
    (requires { &P::on_fail; } || requires { &Both::on_fail; }) &&
    (requires { &P::on_abort; } || requires { &Both::on_abort; });

template <class Member, class A>
concept MethodFor = std::is_member_function_pointer_v<Member> && HookFor<Member, A>;
template <class Member>
concept Untimed = MethodFor<Member, void>;
template <class Member>
concept Timed = !Untimed<Member> &&
                (MethodFor<Member, Duration> || MethodFor<Member, float> || MethodFor<Member, double>);
template <class Member>
concept HookLike = Untimed<Member> || Timed<Member>;

// A member is taken for a misspelt hook only if it is public, has a hook's shape, and the hook itself is
// missing. A name as common as `update` must also take a time.
// NOLINTNEXTLINE(bugprone-macro-parentheses): a concept's name cannot be enclosed
#define TACTUS_HAS(name, Shape) \
    (requires {                 \
        { &P::name } -> Shape;  \
    })
template <class P>
consteval void check_spelling() {
    constexpr bool init = requires { &P::on_init; };
    constexpr bool update = requires { &P::on_update; };
    constexpr bool success = requires { &P::on_success; };
    constexpr bool fail = requires { &P::on_fail; };
    constexpr bool abort = requires { &P::on_abort; };
    static_assert(init || !(TACTUS_HAS(on_start, Untimed) || TACTUS_HAS(on_begin, Untimed) ||
                            TACTUS_HAS(on_enter, Untimed) || TACTUS_HAS(onInit, Untimed) ||
                            TACTUS_HAS(OnInit, Untimed) || TACTUS_HAS(onStart, Untimed) ||
                            TACTUS_HAS(OnStart, Untimed)),
                  "tactus: a member looks like a misspelt hook. Call it on_init, or make it private");
    static_assert(update || !(TACTUS_HAS(update, Timed) || TACTUS_HAS(Update, Timed) ||
                              TACTUS_HAS(tick, Timed) || TACTUS_HAS(Tick, Timed) ||
                              TACTUS_HAS(on_tick, HookLike) || TACTUS_HAS(on_frame, HookLike) ||
                              TACTUS_HAS(onUpdate, HookLike) || TACTUS_HAS(OnUpdate, HookLike) ||
                              TACTUS_HAS(onTick, HookLike) || TACTUS_HAS(OnTick, HookLike)),
                  "tactus: a member looks like a misspelt hook. Call it on_update, or make it private");
    static_assert(success || !(TACTUS_HAS(on_succeed, Untimed) || TACTUS_HAS(on_succeeded, Untimed) ||
                               TACTUS_HAS(on_complete, Untimed) || TACTUS_HAS(onSuccess, Untimed) ||
                               TACTUS_HAS(OnSuccess, Untimed)),
                  "tactus: a member looks like a misspelt hook. Call it on_success, or make it private");
    static_assert(fail || !(TACTUS_HAS(on_failure, Untimed) || TACTUS_HAS(on_failed, Untimed) ||
                            TACTUS_HAS(onFail, Untimed) || TACTUS_HAS(OnFail, Untimed)),
                  "tactus: a member looks like a misspelt hook. Call it on_fail, or make it private");
    static_assert(abort || !(TACTUS_HAS(on_cancel, Untimed) || TACTUS_HAS(on_cancelled, Untimed) ||
                             TACTUS_HAS(on_canceled, Untimed) || TACTUS_HAS(on_aborted, Untimed) ||
                             TACTUS_HAS(onAbort, Untimed) || TACTUS_HAS(OnAbort, Untimed)),
                  "tactus: a member looks like a misspelt hook. Call it on_abort, or make it private");
    static_assert(success || fail || abort ||
                      !(TACTUS_HAS(on_end, Untimed) || TACTUS_HAS(on_exit, Untimed) ||
                        TACTUS_HAS(on_finish, Untimed) || TACTUS_HAS(on_stop, Untimed)),
                  "tactus: a member looks like a misspelt hook. Call it on_success, on_fail or on_abort, or "
                  "make it private");
}
#undef TACTUS_HAS

}  // namespace tactus::detail

#include <tactus/detail/pop_macros.hpp>
