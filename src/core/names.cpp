#include <tactus/options.hpp>
#include <tactus/trace.hpp>

#include <array>
#include <bit>

namespace tactus {
namespace {

template <class Enum, std::size_t Count>
const char* pick(const std::array<const char*, Count>& names, Enum value) noexcept {
    const auto index = static_cast<std::size_t>(value);
    return index < Count ? names[index] : "?";
}

}  // namespace

const char* to_string(Status status) noexcept {
    static constexpr std::array names{"not_started", "running",   "paused", "succeeded",
                                      "failed",      "cancelled", "expired"};
    return pick(names, status);
}

const char* to_string(Reason reason) noexcept {
    static constexpr std::array names{"none",        "requested", "owner_ended", "interrupted",
                                      "predecessor", "timed_out", "error",       "save_mismatch"};
    return pick(names, reason);
}

const char* to_string(WorkKind kind) noexcept {
    static constexpr std::array names{"action",  "process", "task",     "timer", "hold",
                                      "request", "machine", "listener", "effect"};
    const auto bits = static_cast<unsigned>(kind);
    return std::has_single_bit(bits) ? pick(names, std::countr_zero(bits)) : "work";
}

const char* to_string(EventKind kind) noexcept {
    static constexpr std::array names{"work_started", "work_ended", "message", "unhandled",
                                      "dropped",      "entered",    "exited",  "mark",
                                      "error",        "restored",   "branch"};
    return pick(names, kind);
}

const char* to_string(ErrorCode code) noexcept {
    // clang-format off
    static constexpr std::array names{
        "none", "bad_value", "bad_time", "bad_speed", "bad_easing", "bad_path", "bad_definition",
        "unknown_name", "duplicate_name", "unbound_parameter", "wrong_type", "wrong_kind", "wrong_state",
        "needs_entity", "needs_owner", "not_a_timeline", "missing_target", "limit_reached", "runaway",
        "exception", "inside_callback", "cannot_capture", "bad_snapshot", "bad_save", "newer_save",
        "save_mismatch", "out_of_sync", "io", "bad_recording", "newer_recording", "other_release"};
    // clang-format on
    static_assert(names.size() == static_cast<std::size_t>(ErrorCode::other_release) + 1);
    return pick(names, code);
}

}  // namespace tactus
