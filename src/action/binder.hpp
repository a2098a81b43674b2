#pragma once

// Gives parameters their values.

#include "action/playback.hpp"

namespace tactus::detail {

// The first thing that was wrong.
struct Fault {
    ErrorCode code = ErrorCode::none;
    const char* text = "";
    std::string_view subject{};  // a property or parameter

    explicit operator bool() const noexcept { return code != ErrorCode::none; }
};

inline constexpr Fault unbound{ErrorCode::unbound_parameter,
                               "a parameter has no value; give it one with with()"};
inline constexpr Fault unknown_action{ErrorCode::unknown_name, "an action is null, or is another runtime's"};
inline constexpr Fault misfit{ErrorCode::wrong_type, "the value's type does not fit its use"};

// The innermost binding of a name, or null.
inline const Binding* find_binding(const Binding* binding, std::uint64_t key,
                                   std::string_view name) noexcept {
    while (binding != nullptr &&
           (binding->key != key || (name.size() > longest_exact_key && binding->name != name)))
        binding = binding->outer;
    return binding;
}

// Checks a parameter's value, or a constant, for a use that is no message, and writes it to `out`. Returns
// what is wrong with it, or null.
const Fault* convert_argument(const Properties& properties, const Slot& slot, const Binding& binding,
                              void* out) noexcept;

// Gives a new play its program and its parameters, if the step that is played is a defined action. Of any
// other step it hears only the top.
class Binder final : public Emitter {
public:
    Binder(const Playback& playback, const FlatMap<std::uint64_t>& defined, Strand& root) noexcept
        : playback_(playback), defined_(defined), root_(root) {}

    void tween(const TweenSpec& /*spec*/) noexcept override {}
    void leaf(const StepSpec& /*spec*/) noexcept override {}
    bool open(const StepSpec& /*spec*/) noexcept override { return false; }
    void close() noexcept override {}
    void action(Ref ref) noexcept override;

    Fault fault;

private:
    const Playback& playback_;
    const FlatMap<std::uint64_t>& defined_;
    Strand& root_;
};

}  // namespace tactus::detail
