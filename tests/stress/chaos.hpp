#pragma once

// A game whose every callback does random things to the runtime. Each thing uses fuel, of which a frame has
// only so much, so every frame ends.

#include "stress/ledger.hpp"

#include <tactus/task.hpp>

#include <random>

namespace stress {

using support::Farewell;

struct Ping {
    int number = 0;
};
struct Parcel {
    Farewell freed{};
};
struct Answer {};

class Chaos {
public:
    explicit Chaos(unsigned seed);

    // Plays some frames, destroys the runtime, and returns how much work there was.
    std::size_t play(int frames);

private:
    // A piece of work that is about to be started.
    struct Plan {
        tc::Starter& starter;
        Record& record;
        tc::Entity entity;
        tc::Options options;
        Farewell token;  // frees the record
    };
    struct Body {
        tc::Entity entity{};
        std::array<float, 2> fields{};
        bool gone = false;
    };
    struct Brain {
        Farewell token{};
    };

    static constexpr std::array states{"idle",  "busy", "left", "l1",   "l2",
                                       "right", "r1",   "r2",   "task", "done"};

    // ---- chaos.cpp: choosing, and the verbs
    std::size_t below(std::size_t bound) { return random_() % bound; }
    bool one_in(std::size_t count) { return below(count) == 0; }
    template <class List>
    auto& any_of(List& list) {
        return list[below(list.size())];
    }
    tc::Duration any_time() { return tc::Duration(10ms) * (one_in(3) ? 0 : below(12)); }
    tc::Entity any_entity() { return bodies_[any_of(keys_)].entity; }
    tc::Handle any_work();
    tc::Owner any_owner();
    tc::Select any_selection();
    Farewell meddling_token(Record* record = nullptr);

    void meddle(tc::Controller& rt);
    void meddle_from(tc::Context& ctx, const Record* record = nullptr);
    void replace_owner(tc::Controller& rt);
    void end_something(tc::Controller& rt);
    void control_work(tc::Controller& rt);
    void control_time(tc::Controller& rt);
    void control_play(tc::Controller& rt);
    void control_machine(tc::Controller& rt);
    void communicate(tc::Controller& rt);
    tc::StandingListener add_listener();

    // ---- chaos_work.cpp: the work
    void start_work(tc::Controller& rt);
    tc::Handle start_kind(const Plan& plan);
    tc::Handle start_listener(const Plan& plan);
    tc::Handle start_play(const Plan& plan);
    support::Script process(Record* record, Farewell token);
    tc::AnyStep step(const Plan& plan, int depth, bool timeline);
    tc::AnyStep leaf(const Plan& plan, bool timeline);
    tc::Task<> task(tc::Context ctx, const Record* record, int depth);
    tc::Machine define_machine();

    std::mt19937 random_;
    int fuel_ = 0;
    bool in_error_hook_ = false;  // an error would be printed then, so only calls that make none are chosen
    int parcels_ = 0;
    Ledger ledger_;
    std::deque<Body> bodies_{1};  // by key
    std::array<tc::Key, 6> keys_{};
    std::array<tc::Clock, 3> clocks_{};
    std::array<std::optional<tc::Scope>, 2> scopes_{};
    std::array<tc::MessageId, 8> messages_{};
    std::array<tc::StandingListener, 2> listeners_{};
    std::array<tc::Property<float>, 2> properties_{};
    tc::Machine machine_;
    support::CountingMemory memory_;
    std::unique_ptr<tc::Runtime> owned_;
    tc::Runtime& rt_;  // still usable while `owned_` is being reset
};

}  // namespace stress
