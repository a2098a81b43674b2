// What many tweens on one entity, or on one field, cost each.

#include "../harness.hpp"

#include <array>

namespace bench {
namespace {

// They end at different times of one update.
template <class Make>
void on_one_field(std::size_t count, Make make) {
    tc::Runtime rt;
    float value = 0;
    const auto property = rt.property<float>("value", [&value](tc::Key /*key*/) { return &value; });
    const tc::Entity camera = rt.create();
    for (const std::size_t i : shuffled(count))
        rt.play(make(property).over(tc::Duration(100ms) +
                                    tc::Duration::from_flicks(static_cast<std::int64_t>(i))),
                camera);
    rt.update(frame);
    rt.pause_all();
    rt.resume_all();
    require("growth", rt.update(1s).succeeded == count, "some offsets did not end");
}

void shakes(std::size_t count) {
    on_one_field(count, [](auto property) { return tc::shake(property, 1); });
}

void shifts(std::size_t count) {
    on_one_field(count, [](auto property) { return tc::shift(property, 1); });
}

void properties(std::size_t count) {
    tc::Runtime rt;
    std::vector<float> values(count);
    const tc::Entity face = rt.create();
    for (std::size_t i = 0; i < count; ++i) {
        const auto weight =
            rt.property<float>(std::to_string(i), [&values, i](tc::Key /*key*/) { return &values[i]; });
        rt.play(tc::to(weight, 1).over(1s), face);
    }
    rt.update(frame);
    require("growth", rt.update(1s).succeeded == count, "some tweens did not end");
}

// One play moves many entities there and back, and is given a new goal.
void retargets(std::size_t count) {
    tc::Runtime rt;
    std::vector<float> values(count);
    const auto property = rt.property<float>("value", [&values](tc::Key key) { return &values[key]; });
    std::vector<tc::Entity> coins(count);
    for (std::size_t i = 0; i < count; ++i) coins[i] = rt.create({.key = i});
    const auto fly = tc::stagger(coins, tc::Duration(), tc::to(property, 1).over(1s));
    const tc::Handle play = rt.play(tc::repeat(fly, 2, tc::RepeatMode::yoyo));
    rt.update(frame);
    rt.retarget(play, property, 2);
    rt.update(tc::Duration(1s) - frame);
    require_same("growth", values.back(), 2);
}

const std::array rows{add_row("growth_actions", [] {
    report_growth("growth.shakes", shakes);
    report_growth("growth.shifts", shifts);
    report_growth("growth.properties", properties);
    report_growth("growth.retargets", retargets);
})};

}  // namespace
}  // namespace bench
