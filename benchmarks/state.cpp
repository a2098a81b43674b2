// Snapshots and saves of agents that each have a tween, a message, a machine and a process.

#include "harness.hpp"

#include <tactus/chart.hpp>
#include <tactus/snapshot.hpp>

#include <array>
#include <cstring>

namespace bench {
namespace {

struct Vec3 {
    float x, y, z;
};

struct Note {
    std::int64_t number = 0;
    std::int64_t more = 0;

    void visit(tc::Visitor& v) { v("number", number)("more", more); }
};

struct Ageing {
    tc::Duration age;

    void on_update(tc::Duration dt) { age += dt; }
    void visit(tc::Visitor& v) { v("age", age); }
};

struct Colony : Metered {
    explicit Colony(std::size_t agents) : positions(agents) {
        rt.register_type<Note>("note");
        rt.register_type<Ageing>("ageing");
        const auto position = rt.property<Vec3>("position", [this](tc::Key key) { return &positions[key]; });
        tc::Chart chart = rt.chart("agent");
        chart.state("idle").on<Note>().to("busy");
        chart.state("busy").on<Note>().to("idle");
        const tc::Machine machine = rt.define(chart);
        Dice dice;
        for (tc::Key key = 0; key < agents; ++key) {
            const tc::Entity agent = rt.create({.key = key});
            rt.play(tc::to(position, {dice.unit(), dice.unit(), dice.unit()}).over(1 + (9 * dice.unit())),
                    agent);
            rt.send(agent, Note{}, {.after = 1 + (9 * dice.unit())});
            rt.start(machine, agent);
            rt.attach(Ageing{}, agent);
            if (key % 1000 == 999) rt.update(0s);
        }
        rt.update(frame);
    }

    std::vector<Vec3> positions;
};

void snapshot() {
    constexpr std::size_t agents = 10'000;
    Colony ours(agents);
    tc::Snapshot snapshot;
    const std::uint64_t hash = ours.rt.hash();
    ours.rt.snapshot(snapshot);
    report("snapshot_bytes", static_cast<double>(snapshot.size()) / (4 * agents));
    std::vector<char> live(snapshot.size(), 1);
    std::vector<char> kept(snapshot.size());
    compare(
        "snapshot", {.calls = 4}, ours.meter,
        [&] {
            ours.rt.snapshot(snapshot);
            ours.rt.restore(snapshot);
        },
        [&] {
            std::memcpy(kept.data(), live.data(), live.size());
            std::memcpy(live.data(), kept.data(), live.size());
        });
    require_same("snapshot", ours.rt.hash() == hash ? kept.back() : 0, 1);
}

void save_and_load(const std::string& name, std::size_t agents) {
    Colony original(agents);
    std::vector<double> saves;
    std::vector<double> loads;
    for (int round = 0; round < 3; ++round) {
        std::vector<std::byte> bytes;
        Colony copy(0);
        copy.positions.resize(agents);
        saves.push_back(time_once([&] { static_cast<void>(original.rt.save(bytes)); }) / 1e6);
        loads.push_back(time_once([&] { static_cast<void>(copy.rt.load(bytes)); }) / 1e6);
        require_same(name, copy.rt.hash() == original.rt.hash() ? 1 : 0, 1);
        if (round == 0)
            report(name + ".bytes_per_agent",
                   static_cast<double>(bytes.size()) / static_cast<double>(agents));
    }
    report(name + ".save_ms", median(saves));
    report(name + ".load_ms", median(loads));
}

const std::array rows{
    add_row("snapshot", snapshot),
    add_row("save_50k", [] { save_and_load("save_50k", 50'000); }),
    add_row("save_500k", [] { save_and_load("save_500k", 500'000); }),
};

}  // namespace
}  // namespace bench
