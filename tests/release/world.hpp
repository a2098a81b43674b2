#pragma once

// A random game that prints all that it can observe. It uses only the public API of release 0.1.0.

#include "body.hpp"
#include "dice.hpp"
#include "features.hpp"
#include "print.hpp"

#include <tactus/any_step.hpp>
#include <tactus/snapshot.hpp>
#include <tactus/tactus.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace release {

using namespace std::chrono_literals;
using enum Feature;

// All of the game's own state, which is rewound and saved with the runtime's.
struct Data {
    Dice dice;
    std::vector<Body> bodies;
    std::vector<tc::Entity> entities;  // one for each body, whose index is its key
    std::vector<tc::Clock> clocks;
    std::array<tc::Handle, 16> work{};
    std::array<tc::Handle, 8> plays{};
    std::array<tc::MessageId, 8> messages{};
    std::vector<tc::Handle> crowd_work;
    std::vector<tc::MessageId> crowd_messages;
    tc::Handle unanswered;
    int tags = 0;

    void visit(tc::Visitor& v);
};

class World final : tc::Tracer {
public:
    // Makes the definitions, which depend on nothing but the arguments.
    World(std::uint64_t seed, Features without);
    ~World();

    // Makes the first clocks, entities, listeners and machines.
    void populate();
    // Does a few things, updates, and prints the state.
    void step();
    void load(std::span<const std::byte> bytes);

    // Does one thing at random.
    void act(tc::Controller& caller);
    // Every callback ends its line with this, which prints the context and may meddle.
    void called(tc::Context& ctx);

    [[nodiscard]] bool has(Feature feature) const { return features_[bit(feature)]; }
    // True once in `count` times, if the world has the feature.
    bool sometimes(Feature feature, int count) { return has(feature) && dice.one_in(count); }
    // A number by which a callback or a message is known in the output.
    int tag() { return ++data.tags; }
    tc::Duration some_time();
    tc::Entity some_entity();
    tc::Clock some_clock();
    tc::Handle some_work();
    tc::Options some_options();
    // Prints new work, and keeps it for later calls.
    void started(std::string_view what, tc::Handle work);

    Data data;
    Dice& dice = data.dice;

    std::array<tc::Signal, 3> signals;
    tc::Function<> named_note;
    tc::Easing named_easing;
    std::vector<tc::Action> defined_timelines;
    std::vector<tc::Action> defined_actions;
    tc::Action errand;
    std::array<tc::Machine, 3> defined_machines;
    std::array<int, 3> state_counts{};
    bool rewinding = false;

private:
    tc::Config configure(std::uint64_t seed, Features without);
    void trace(const tc::Event& event) noexcept override;
    void meddle(tc::Context& ctx);
    void rewind();
    tc::Duration some_frame();

    Features features_;
    tc::Duration grid_;
    int pace_ = 0;
    int meddles_left_ = 0;
    int calls_left_ = 0;
    std::vector<Body> printed_;
    Data snapshot_data_;

public:
    // These come last, since their clean-up runs callbacks.
    tc::Runtime rt;
    tc::Snapshot snapshot;
    std::optional<tc::Scope> scope;
};

// callbacks.cpp
void define_callbacks(World& w);

// clocks.cpp
void make_clock(World& w, tc::Controller& caller, tc::Clock& clock);
void act_on_clocks(World& w, tc::Controller& caller);

// work.cpp
void make_entity(World& w, tc::Controller& caller, std::size_t key);
void act_on_entities(World& w, tc::Controller& caller);
tc::Starter& some_starter(World& w, tc::Controller& caller);
void start_timer(World& w, tc::Controller& caller);
void start_process(World& w, tc::Controller& caller);
void follow_up(World& w, const tc::Started& work);
void control_work(World& w, tc::Controller& caller);
void start_runaway(World& w, tc::Controller& caller);
void make_mistake(World& w, tc::Controller& caller);

// tasks.cpp
void define_tasks(World& w);
tc::Handle start_task(World& w, tc::Controller& caller, tc::Entity entity, const tc::Options& options);

// messages.cpp
void listen(World& w, tc::Controller& caller, tc::Entity entity);
tc::MessageId send_message(World& w, tc::Controller& caller, tc::Entity receiver,
                           const tc::SendOptions& options);
void act_on_messages(World& w, tc::Controller& caller);

// tweens.cpp
void define_properties(World& w);
tc::Easing some_easing(World& w);
tc::AnyStep some_tween(World& w, bool timeline);
void set_or_retarget(World& w, tc::Controller& caller);
void print_exact_value(World& w, tc::Controller& caller, tc::Entity entity);

// actions.cpp
void define_actions(World& w);
tc::AnyStep some_step(World& w, int depth, bool timeline);
tc::Handle start_play(World& w, tc::Controller& caller, tc::Entity entity);
void control_play(World& w, tc::Controller& caller);

// charts.cpp
void define_chart(World& w, std::size_t index);
void start_machine(World& w, tc::Controller& caller, tc::Entity entity);
void act_on_machines(World& w, tc::Controller& caller);
void change_own_state(World& w, tc::Context& ctx);

// crowds.cpp
void act_on_crowds(World& w);

// report.cpp
void print_changed_fields(const std::vector<Body>& bodies, std::vector<Body>& printed);
void print_state(World& w);

}  // namespace release
