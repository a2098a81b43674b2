#pragma once

// A small world, and random actions to play in it.

#include "action/fixture.hpp"

#include <random>

namespace action_test {

class Dice {
public:
    explicit Dice(std::uint64_t seed) : engine_(seed) {}

    int below(int count) { return static_cast<int>(engine_() % static_cast<unsigned>(count)); }
    template <class List>
    auto pick(const List& list) {
        return list[engine_() % list.size()];
    }
    float number() { return static_cast<float>(below(2001) - 1000) / 100; }
    // Coarse, so that much happens at the same instant.
    tc::Duration time(int most_tenths) { return 100ms * below(most_tenths + 1); }

private:
    std::mt19937_64 engine_;
};

struct Fields {
    float x = 1;
    glm::vec2 place{2, 3};
    int score = 4;
    float angle = 5;

    void visit(tc::Visitor& visitor) { visitor("x", x)("place", place)("score", score)("angle", angle); }
};

struct Game {
    std::array<Fields, 2> fields{};
    std::vector<tc::Handle> plays;

    void visit(tc::Visitor& visitor) { visitor("fields", fields)("plays", plays); }
};

// Every number of both entities, which doubles hold exactly.
using Numbers = std::vector<double>;

// What random actions may hold.
struct Allowed {
    bool waits = false;     // races, fallbacks, timeouts, messages, branches, failures, endless repeats
    bool meddling = false;  // callbacks and processes that control the plays at random
    bool frames = false;    // polled conditions and followed goals
    bool overlap = true;    // parallel steps on one field
};

// All that it plays can be saved. Worlds that are given the same calls have the same ids.
class World : public support::Harness {
public:
    World();
    ~World();

    tc::AnyStep action(Dice& dice, const Allowed& allowed);
    // Does something to one of the game's plays, as the runtime's random stream says.
    void meddle(tc::Controller& controller);
    // Gives whatever the play moves a random goal.
    void retarget(tc::Controller& controller, tc::Handle play);
    // What the fields hold, which must be what `value` gives. A destroyed entity's are left out.
    Numbers numbers();

    Game game;
    tc::Clock fast = rt.create_clock({.scale = 1.7});
    std::array<tc::Entity, 2> entities{rt.create({.key = 0}), rt.create({.key = 1, .clock = fast})};
    std::vector<std::string> marks;  // only their names; the log has every event, with times and values

private:
    friend class Grower;

    void record(const std::string& event);
    Numbers values();

    tc::Property<float> x_;
    tc::Property<glm::vec2> place_;
    tc::Property<int> score_;
    tc::Property<float> angle_;
    tc::Signal go_ = rt.signal("go");
    tc::Function<> meddle_;
    tc::Function<void, bool> toss_;
    tc::Function<> fail_;
};

}  // namespace action_test
