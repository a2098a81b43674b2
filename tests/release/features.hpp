#pragma once

// What a world may use. Each seed has only some of it, because a library may take another path while nothing
// uses a feature. A feature can also be switched off by name, where a later release corrects its results.

#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace release {

// One row each: the name, and how many seeds in a hundred have it.
// clang-format off
#define RELEASE_FEATURES(ROW) \
    ROW(tracer, 20)          ROW(meddling, 50)        ROW(throwing, 10)        ROW(mistakes, 20) \
    ROW(runaways, 12)        ROW(crowds, 15)          ROW(long_times, 25)      ROW(odd_times, 50) \
    ROW(next_due, 50)        ROW(inspection, 25)      ROW(random_draws, 50)    ROW(cues, 20) \
    ROW(snapshots, 30)       ROW(reloads, 25)         ROW(lambdas, 50)         ROW(scopes, 30) \
    ROW(clocks, 60)          ROW(many_clocks, 25)     ROW(clock_changes, 70)   ROW(advance, 50) \
    ROW(holds, 40)           ROW(speeds, 40)          ROW(pauses, 55)          ROW(cancels, 80) \
    ROW(destruction, 70)     ROW(owners, 50)          ROW(selections, 40)      ROW(chains, 50) \
    ROW(observers, 50)       ROW(timers, 70)          ROW(processes, 55)       ROW(tasks, 35) \
    ROW(restarting_tasks, 20) \
    ROW(messages, 85)        ROW(merging, 40)         ROW(publishing, 40)      ROW(groups, 40) \
    ROW(requests, 40)        ROW(deliver, 50)         ROW(pending_lists, 35) \
    ROW(machines, 65)        ROW(large_charts, 15)    ROW(nested_states, 70)   ROW(regions, 55) \
    ROW(histories, 55)       ROW(finals, 45)          ROW(guards, 65)          ROW(state_bodies, 60) \
    ROW(deferrals, 45)       ROW(eventless, 40)       ROW(state_changes, 55)   ROW(redefinition, 20) \
    ROW(actions, 80)         ROW(all_values, 65)      ROW(extreme_values, 20)  ROW(blends, 55) \
    ROW(own_easings, 55)     ROW(at_speed, 55)        ROW(springs, 50)         ROW(paths, 50) \
    ROW(offsets, 50)         ROW(follow, 40)          ROW(pointers, 30)        ROW(null_accessors, 25) \
    ROW(yoyos, 60)           ROW(seeking, 55)         ROW(finishing, 55)       ROW(retargeting, 50) \
    ROW(exact_values, 60)    ROW(root_pauses_in_callbacks, 100) \
    ROW(blinks, 100)         ROW(motions_with_blends, 100) \
    ROW(edited_timeouts, 100) ROW(reloads_of_redefined, 100) ROW(scopes_after_reloads, 100)
// clang-format on

#define RELEASE_ENUMERATOR(name, percent) name,
enum class Feature : std::uint8_t { RELEASE_FEATURES(RELEASE_ENUMERATOR) };
#undef RELEASE_ENUMERATOR

struct FeatureRow {
    std::string_view name;
    int percent = 0;
};

#define RELEASE_ROW(name, percent) FeatureRow{#name, percent},
inline constexpr std::array feature_rows{RELEASE_FEATURES(RELEASE_ROW)};
#undef RELEASE_ROW
#undef RELEASE_FEATURES

using Features = std::bitset<feature_rows.size()>;

constexpr std::size_t bit(Feature feature) {
    return static_cast<std::size_t>(feature);
}

}  // namespace release
