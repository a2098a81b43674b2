#pragma once

// The one door by which the inbox and the inspector's controls enter a runtime, so that a recorder sees them.

#include <tactus/detail/push_macros.hpp>

#include <tactus/controller.hpp>

#include <cstdint>

namespace tactus::detail {

struct Intake {
    // Each is the call of that name. Those that end in `_owned` act on the work that `id` owns.
    enum class Verb : std::uint8_t {
        send,
        publish,
        reply,
        call,
        pause_work,
        pause_clock,
        pause_entity,
        pause_owned,
        resume_work,
        resume_clock,
        resume_entity,
        resume_owned,
        cancel_work,
        cancel_owned,
        cancel_message,
        finish_work,
        finish_owned,
        skip,
        set_scale,
        advance,
    };

    Verb verb = Verb::send;
    std::uint64_t id = 0;  // of the receiver, the request, or what is controlled
    Letter letter{};
    SendOptions options{};
    Source callback{};
    double scale = 0;
    Duration time{};

    [[nodiscard]] bool is_post() const noexcept { return verb <= Verb::call; }
};

// Returns whether it did anything.
bool take_in(Controller& runtime, const Intake& intake, Where where = Where::here());
// Whether an inbox may be drained now. During a replay it may not, and this hands over what was recorded.
bool begin_drain(Controller& runtime);

}  // namespace tactus::detail

#include <tactus/detail/pop_macros.hpp>
