// How costs grow with the number of things.

#include "../harness.hpp"

#include <array>

namespace bench {
namespace {

struct News {};

// In nanoseconds for each item, once the pools are warm.
void per_item(const std::string& suffix, std::size_t count) {
    Metered ours;
    tc::Runtime& rt = ours.rt;
    std::vector<float> values(count);
    const auto value = rt.property<float>("value", [&values](tc::Key key) { return &values[key]; });
    std::vector<tc::Entity> entities(count);
    std::vector<tc::Handle> plays(count);
    const std::vector<std::size_t> order = shuffled(count);
    std::size_t heard = 0;
    const auto start = [&] {
        for (std::size_t i = 0; i < count; ++i) plays[i] = rt.play(tc::to(value, 1).over(10s), entities[i]);
        rt.update(0s);
    };

    std::array<std::vector<double>, 4> times;
    const int rounds = count > 100'000 ? 3 : 9;
    for (int round = 0; round < rounds; ++round) {
        const tc::Entity level = rt.create();
        for (std::size_t i = 0; i < count; ++i) {
            entities[i] = rt.create({.key = i, .owner = level});
            rt.subscribe([&heard](const News& /*news*/) { ++heard; }, {.owner = entities[i]});
        }
        times[0].push_back(time_once([&] {
            rt.publish(News{});
            rt.update(0s);
        }));
        times[1].push_back(time_once(start));
        times[2].push_back(time_once([&] {
            for (const std::size_t i : order) rt.cancel(plays[i]);
            rt.update(0s);
        }));
        start();
        times[3].push_back(time_once([&] {
            rt.destroy(level);
            rt.update(0s);
        }));
    }
    require_same("growth", static_cast<double>(heard + rt.count(tc::Select().of(tc::WorkKind::any))),
                 static_cast<double>(count) * rounds);
    constexpr std::array names{"publish", "start", "cancel", "destroy"};
    for (std::size_t i = 0; i < names.size(); ++i)
        report("growth." + (names.at(i) + suffix), median(times.at(i)) / static_cast<double>(count));
}

void idle() {
    Metered ours;
    Dice dice;
    for (int i = 0; i < 1000; ++i) {
        const tc::Clock clock = ours.rt.create_clock({.scale = 0.5 + dice.unit()});
        for (int k = 0; k < 1000; ++k) ours.rt.after(100 + (100 * dice.unit()), [] {}, {.clock = clock});
    }
    report_frames("idle", [&] { ours.rt.update(frame); });
}

// A timeout of an hour is cancelled and set again in every frame, for a day.
void day() {
    Metered ours;
    std::array<tc::Handle, 100> timeouts{};
    std::size_t first_hour = 0;
    for (std::size_t tick = 0; tick < 24 * 3600 * 60; ++tick) {
        tc::Handle& timeout = timeouts.at(tick % timeouts.size());
        ours.rt.cancel(timeout);
        timeout = ours.rt.after(1h, [] {});
        ours.rt.update(frame);
        if (tick == 3600 * 60) first_hour = ours.meter.bytes;
    }
    report("day.bytes_after_an_hour", static_cast<double>(first_hour));
    report("day.bytes_after_a_day", static_cast<double>(ours.meter.bytes));
}

const std::array rows{
    add_row("growth",
            [] {
                per_item("_1k_ns", 1000);
                per_item("_10k_ns", 10'000);
                per_item("_100k_ns", 100'000);
                per_item("_1m_ns", 1'000'000);
            }),
    add_row("idle", idle),
    add_row("day", day),
};

}  // namespace
}  // namespace bench
