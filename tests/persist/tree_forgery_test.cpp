// Forged saves of trees, expressions and variables. TACTUS_FORGERIES sets how many are tried.

#include "persist/forgery.hpp"

#include <tactus/files.hpp>

#include <gtest/gtest.h>

#include <cstdlib>

namespace {

namespace tc = tactus;
using namespace std::chrono_literals;

constexpr std::string_view scene = R"json({
  "variables": {"hp": 9, "place": [0, 0], "foe": null},
  "messages": {"hit": {"damage": 1}},
  "actions": {
    "fight": {"cooldown": "sword", "time": "=hp / 9", "do": {"sequence": [
      {"send": "hit", "entity": "=foe", "data": {"damage": "=random(0, $power)"}, "after": 0.3},
      {"tween": "place", "to": "=foe.place * 0.5 + 1", "speed": "=2"}, {"mark": "swing", "data": {"by": "=self"}}]}},
    "rest": {"best": [{"score": "12 - hp", "do": {"tween": "hp", "by": 2, "time": 1}},
                      {"score": "gap(foe)", "do": {"random": [{"do": {"wait": 0.4}}, {"weight": "hp", "do": {"publish": "hit"}}]}}]},
    "brain": {"loop": {"parallel": [
      {"sequence": [{"wait_for": "hit"}, {"set": "hp", "to": "=clamp(hp - message.damage, 1, 9)"}, {"wait": 0.1}]},
      {"retry": {"invert": {"wait_until": "in('low') and alive(foe)"}}, "times": 2},
      {"priority": [{"when": "hp > 3 or ready('sword')", "do": {"play": "fight", "with": {"power": "=hp"}}},
                    {"do": {"while": "place.x < 50", "do": {"sequence": ["rest", {"wait": 0.2}]}}}], "every": 0.7}], "need": 2}}
  },
  "machines": {"m": {"play": "brain", "fail_step": true, "states": [
    {"name": "high", "transitions": [{"when": "hp < 6", "to": "low"}]},
    {"name": "low", "transitions": [{"on": "hit", "published": true, "to": "high"}, {"after": 1, "to": "high"}]}]}}
})json";

struct Duel {
    Duel() {
        rt.on_error([](const tc::Error& /*error*/) {});
        rt.query("gap", [](tc::Context& /*ctx*/, tc::Entity /*whom*/) { return 4; });
        EXPECT_EQ(to_string(tc::load_scene_text(rt, scene)), "");
        const std::array pair{rt.create(), rt.create()};
        for (std::size_t i = 0; i < 2; ++i) {
            rt.set(pair[i], rt.find_property<tc::Entity>("foe"), pair[1 - i]);
            rt.start(rt.find_machine("m"), pair[i]);
        }
    }

    tc::Runtime rt{{.max_update_work = 100'000}};
};

TEST(TreeForgery, IsRefusedOrRunsSoundlyAndCanBeSavedAgain) {
    const char* const asked = std::getenv("TACTUS_FORGERIES");
    const std::uint64_t count = asked != nullptr ? std::stoull(asked) : 600;
    Duel honest;
    Duel victim;
    std::uint64_t accepted = 0;
    for (std::uint64_t seed = 0; seed < count; ++seed) {
        SCOPED_TRACE(seed);
        honest.rt.update(70ms);
        world::Bytes bytes;
        ASSERT_TRUE(honest.rt.save(bytes));
        world::Field root = world::parse(bytes);
        world::mutate(root, seed);
        if (!victim.rt.load(world::serialise(root))) continue;
        ++accepted;
        for (int frame = 0; frame < 4; ++frame) victim.rt.update(400ms);
        bytes.clear();
        const tc::Result saved = victim.rt.save(bytes);
        // A counter may be loaded at its very limit, which going on then passes.
        if (saved.message.ends_with("counters are used up")) continue;
        ASSERT_STREQ(saved.message.c_str(), "");
        ASSERT_STREQ(victim.rt.load(bytes).message.c_str(), "");
    }
    EXPECT_GT(accepted, count / 10);
    EXPECT_LT(accepted, count);
}

}  // namespace
