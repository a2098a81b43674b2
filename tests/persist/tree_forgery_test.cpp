// Forged saves of trees, expressions and variables. TACTUS_FORGERIES sets how many are tried.

#include "persist/forgery_trial.hpp"
#include "persist/things.hpp"

#include <tactus/files.hpp>

namespace {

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
    Duel honest;
    Duel victim;
    const auto next_save = [&](std::uint64_t /*seed*/) {
        honest.rt.update(70ms);
        return things::saved(honest.rt);
    };
    world::try_forgeries(victim.rt, 600, next_save, [&] {
        for (int frame = 0; frame < 4; ++frame) victim.rt.update(400ms);
    });
}

}  // namespace
