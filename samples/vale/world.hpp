#pragma once

// Vale's state, its input and its messages. What each actor is like lies in the runtime's variables.

#include "story.hpp"

#include <tactus/tactus.hpp>

#include <glm/vec2.hpp>

#include <array>
#include <string>
#include <vector>

namespace vale {

/// An actor's key. All but the hero run the machine of that name in the scene file.
enum class Kind : std::uint8_t { hero, elder, wolf, toadstool, stag, spore, herb, bramble };
inline constexpr std::array kind_names{"hero", "elder", "wolf", "toadstool",
                                       "stag", "spore", "herb", "bramble"};

/// The vale is four places in a row: the village, the meadow, the grove and the hollow.
inline constexpr float place_width = 1000;
inline constexpr glm::vec2 north_west{60, 215};
inline constexpr glm::vec2 south_east{(4 * place_width) - 60, 590};
inline constexpr glm::vec2 elder_place{560, 330};

inline constexpr float full_health = 20;

/// What the player does in one frame. A flag is a press.
struct Input {
    glm::vec2 move{};  ///< No longer than 1.
    glm::vec2 aim{};   ///< A place in the vale.
    bool attack = false;
    bool cast = false;
    bool dash = false;
    bool next = false;  ///< Of a dialogue, as are the others.
    bool skip = false;
    int choice = 0;  ///< From 1.

    void visit(tc::Visitor& v) {
        v("move", move)("aim", aim)("attack", attack)("cast", cast)("dash", dash);
        v("next", next)("skip", skip)("choice", choice);
    }
};

struct World {
    Input input;
    tc::Clock clock;  ///< All actors go by it. The story does not.
    tc::Entity hero;
    tc::Entity actors;  ///< A group, as is the next.
    tc::Entity foes;
    float east_end = place_width;  ///< Brambles bar the way there.
    int falls = 0;

    tc::Entity narrator;
    std::string objective;
    glm::vec2 destination{};
    tc::Handle dialogue;
    std::string speaker;
    std::string speech;
    std::vector<std::string> answers;
    std::string ending;  ///< Empty until the game is won.
    tc::Duration won_at;

    void visit(tc::Visitor& v) {
        v("input", input)("clock", clock)("hero", hero)("actors", actors)("foes", foes);
        v("east_end", east_end)("falls", falls);
        v("narrator", narrator)("objective", objective)("destination", destination)("dialogue", dialogue);
        v("speaker", speaker)("speech", speech)("answers", answers)("ending", ending)("won_at", won_at);
    }
};

// ---- Messages

struct Attack {};
struct Cast {};
struct Dash {};
struct Next {};
struct Slain {};
struct Beaten {};
struct Opened {
    float x = 0;  ///< Of the brambles that wither.
    void visit(tc::Visitor& v) { v("x", x); }
};
struct Choice {
    int number = 0;
    void visit(tc::Visitor& v) { v("number", number); }
};
struct Hit {
    float damage = 1;
    float push = 0;  ///< How far it knocks back. Without that, it interrupts nothing.
    void visit(tc::Visitor& v) { v("damage", damage)("push", push); }
};

/// A cue: something to show that the rules do not depend on.
struct Spark {
    enum class Look : std::uint8_t { wound, venom, fire, dust, cure };

    Look look = Look::wound;
    glm::vec2 at{};
    float amount = 0;
    void visit(tc::Visitor& v) { v("look", look)("at", at)("amount", amount); }
};

}  // namespace vale
