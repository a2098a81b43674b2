#pragma once

// All that most games need. Coroutines are in <tactus/task.hpp>, behaviour trees in <tactus/tree.hpp>, and
// replays in <tactus/recorder.hpp>.

#include <tactus/detail/push_macros.hpp>

#include <tactus/any_step.hpp>
#include <tactus/chart.hpp>
#include <tactus/fixed_step.hpp>
#include <tactus/runtime.hpp>
#include <tactus/scope.hpp>
#include <tactus/snapshot.hpp>
#include <tactus/steps.hpp>
#include <tactus/tween.hpp>
#include <tactus/version.hpp>

#include <tactus/detail/pop_macros.hpp>
