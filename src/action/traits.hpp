#pragma once

// What each operation and each motion is like. Nothing goes by the order of their enums.

#include <tactus/detail/emitter.hpp>

namespace tactus::detail {

struct OpTraits {
    static constexpr int any = -1;

    const char* name = "";     // as in scene files
    int children = 0;          // how many steps it holds
    bool in_timeline = false;  // it is fit for one, unless it has a condition, or its motion is not
    bool instant = false;      // it tells the game something, and takes no time
    bool changes_effect = false;
    bool counts = false;    // its strand counts passes or running children
    bool runs_all = false;  // each of its children runs to its end, unless one fails
    bool needs_object = false;
    bool has_message = false;
    bool of_trees = false;
    bool watches = false;  // it may have a vigil
    bool named = false;    // its subject is a name
};

inline constexpr std::array op_traits{
    OpTraits{.name = "tween", .in_timeline = true},
    OpTraits{.name = "wait", .in_timeline = true},
    OpTraits{.name = "wait_for", .has_message = true},
    OpTraits{.name = "wait_until", .needs_object = true},
    OpTraits{.name = "call", .in_timeline = true, .instant = true, .needs_object = true},
    OpTraits{.name = "send", .in_timeline = true, .instant = true, .has_message = true},
    OpTraits{.name = "mark", .in_timeline = true, .instant = true, .named = true},
    OpTraits{.name = "process", .needs_object = true},
    OpTraits{.name = "sequence", .children = OpTraits::any, .in_timeline = true, .runs_all = true},
    OpTraits{
        .name = "parallel", .children = OpTraits::any, .in_timeline = true, .counts = true, .runs_all = true},
    OpTraits{.name = "race", .children = OpTraits::any, .counts = true},
    OpTraits{.name = "fallback", .children = OpTraits::any},
    OpTraits{.name = "repeat", .children = 1, .in_timeline = true, .counts = true, .runs_all = true},
    OpTraits{.name = "timeout", .children = 1},
    OpTraits{.name = "if", .children = 2, .needs_object = true},
    OpTraits{.name = "unskippable", .children = 1},
    OpTraits{.name = "check", .needs_object = true, .of_trees = true},
    OpTraits{.name = "wait_until", .needs_object = true, .of_trees = true, .watches = true},
    OpTraits{.name = "invert", .children = 1, .of_trees = true},
    OpTraits{.name = "try", .children = 1, .of_trees = true},
    OpTraits{.name = "retry", .children = 1, .counts = true, .of_trees = true},
    OpTraits{.name = "parallel", .children = OpTraits::any, .counts = true, .of_trees = true},
    OpTraits{.name = "cooldown", .children = 1, .of_trees = true, .named = true},
    OpTraits{.name = "let", .children = 1, .needs_object = true, .of_trees = true},
    OpTraits{.name = "while", .children = 1, .needs_object = true, .of_trees = true, .watches = true},
    OpTraits{.name = "loop", .children = 1, .counts = true, .of_trees = true, .watches = true},
    OpTraits{.name = "random", .children = OpTraits::any, .of_trees = true},
    OpTraits{.name = "priority", .children = OpTraits::any, .of_trees = true, .watches = true},
    OpTraits{.name = "best", .children = OpTraits::any, .of_trees = true, .watches = true},
    OpTraits{.name = "branch", .children = 1, .of_trees = true, .named = true},
    OpTraits{.name = "apply",
             .in_timeline = true,
             .instant = true,
             .changes_effect = true,
             .of_trees = true,
             .named = true},
    OpTraits{.name = "remove",
             .in_timeline = true,
             .instant = true,
             .changes_effect = true,
             .of_trees = true,
             .named = true},
};
inline constexpr auto last_op = static_cast<Op>(op_traits.size() - 1);

constexpr const OpTraits& traits_of(Op op) noexcept {
    return op_traits[static_cast<std::size_t>(op)];
}
constexpr bool has_children(Op op) noexcept {
    return traits_of(op).children != 0;
}

struct MotionTraits {
    bool direct = false;       // it goes from one value to another, so it can have a `from` and any aim
    bool path = false;         // it goes through points
    bool travels = false;      // it covers a distance, so it can have a speed
    bool retargets = false;    // it can be given a new goal
    bool only_blends = false;  // it needs no numbers
    bool additive = false;     // it is an offset on top of other tweens, and owns nothing
    bool relative = false;     // though it is not direct, it can be counted from where the value is
    bool in_timeline = true;
};

inline constexpr std::array motion_traits{
    /* line */ MotionTraits{.direct = true, .travels = true, .retargets = true, .only_blends = true},
    /* jump */ MotionTraits{.direct = true, .travels = true, .retargets = true},
    /* bezier */ MotionTraits{.path = true, .travels = true, .relative = true},
    /* spline */ MotionTraits{.path = true, .travels = true, .relative = true},
    /* spring */ MotionTraits{.retargets = true},
    /* follow */ MotionTraits{.travels = true, .only_blends = true, .in_timeline = false},
    /* blink */ MotionTraits{.only_blends = true},
    /* offset */ MotionTraits{.additive = true},
    /* shake */ MotionTraits{.additive = true},
    /* punch */ MotionTraits{.additive = true},
    /* shift */ MotionTraits{.travels = true, .additive = true, .relative = true, .in_timeline = false},
};
inline constexpr auto last_motion = static_cast<Motion>(motion_traits.size() - 1);

constexpr const MotionTraits& traits_of(Motion motion) noexcept {
    return motion_traits[static_cast<std::size_t>(motion)];
}

// How a row of running tweens is evaluated. Each has a row in the table of kernels.cpp.
enum class Kernel : std::uint8_t {
    floats,  // a straight line through ordinary floats
    line,    // one through other numbers
    blend,   // through angles, light or rotations
    spring,
    path,
    one_by_one,  // by `value_at`: what needs the game's code, or is not smooth
    offset,      // one by one, after all the others
    still,       // not at all, since its play stands still
};

}  // namespace tactus::detail
