#include "driver.hpp"

#include <tactus/snapshot.hpp>

#include <algorithm>

namespace tactus::tool {

Driver::Driver(Stage& stage, const Stepping& stepping)
    : stage_(stage),
      runtime_(stage.runtime()),
      stepping_(stepping),
      frame_(1 / stepping.fps),
      random_(stepping.jitter.value_or(0)),
      last_step_start_(runtime_.now()) {
    if (!frame_.valid()) frame_ = forever;
}

void Driver::run(std::span<const Duration> samples, std::optional<Duration> end) {
    for (const Duration time : samples) {
        if (end && time > *end) break;
        run_to(time);
        beat({.sample = true}, Duration());
    }
    if (end) return run_to(*end);

    for (auto due = runtime_.next_due(); due && runtime_.now() <= longest_open_run;
         due = runtime_.next_due()) {
        if (runtime_.now() == longest_open_run && *due > longest_open_run) break;
        last_step_start_ = runtime_.now();
        step(longest_open_run);
    }
}

void Driver::run_to(Duration stop) {
    while (runtime_.now() < stop || runtime_.next_due() == runtime_.now()) step(stop);
}

void Driver::step(Duration stop) {
    constexpr std::uint64_t jitter_choices = flicks_per_second / 10 + 1;
    const Duration frame = stepping_.jitter
                               ? Duration::from_flicks(static_cast<std::int64_t>(random_() % jitter_choices))
                               : frame_;
    Duration time = std::min(frame, stop - runtime_.now());

    // With no action playing, the frames before the next entry would do nothing.
    const Duration quiet = std::min(runtime_.next_due().value_or(stop), stop) - runtime_.now();
    const auto count = [&](WorkKind kinds) { return runtime_.count(Select().of(kinds)); };
    if (quiet > longest_open_run && count(WorkKind::action | WorkKind::effect) == count(WorkKind::effect))
        time = quiet;

    if (stepping_.verify) {
        verified_update(time);
    } else {
        beat({}, time);
    }
}

void Driver::beat(const Beat& beat, Duration time) {
    stepping_.recorder != nullptr ? stepping_.recorder->frame(beat, time) : run_beat(stage_, beat, time);
}

void Driver::verified_update(Duration time) {
    StageState state = stage_.state();
    const Stage::Audience audience = stage_.audience();
    bool first = true;
    // Only the first run is shown. The error hook is told of any difference.
    check_sync(runtime_, state, [&] {
        stage_.restore(state);
        if (!std::exchange(first, false)) stage_.play_to({});
        runtime_.update(time);
        stage_.play_to(audience);
        if (stepping_.tracer != nullptr) runtime_.remove_tracer(*stepping_.tracer);
        state = stage_.state();
    });
    if (stepping_.tracer != nullptr) runtime_.add_tracer(*stepping_.tracer);
}

Duration find_open_end(Stage& first, Stage& second) {
    Driver driver(first, {});
    driver.run({}, std::nullopt);
    if (first.runtime().next_due()) return first.runtime().now();

    Driver(second, {}).run({}, driver.last_step_start());
    Runtime& runtime = second.runtime();
    while (const std::optional<Duration> due = runtime.next_due()) {
        runtime.update(std::min(*due, first.runtime().now()) - runtime.now());
        if (runtime.now() == first.runtime().now()) break;
    }
    return runtime.now();
}

}  // namespace tactus::tool
