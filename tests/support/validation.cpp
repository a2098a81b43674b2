// A program that links this file validates its runtimes after their updates, if assertions are on.

#include "runtime/validate.hpp"

#include <cstdio>
#include <cstdlib>

namespace {

// A larger runtime is validated after its first update, and then once for each so many slots that it has.
constexpr std::uint64_t slots_an_update = 4096;

void validate_or_abort(tactus::detail::Engine& engine) {
    const std::uint64_t slots =
        engine.core.state.nodes.slots.size() + engine.messages.store.state.slots.size();
    if ((engine.core.state.frames.number - 1) % (1 + (slots / slots_an_update)) != 0) return;
    const auto [what, at] = tactus::detail::validate(engine);
    if (what == nullptr) return;
    std::fprintf(stderr, "tactus: the runtime is not valid: %s (at %u)\n", what, at);
    std::abort();
}

[[maybe_unused]] const bool is_on = (tactus::detail::call_after_updates(validate_or_abort), true);

}  // namespace
