#pragma once

// The game of rules.hpp, written by hand: a switch, and one priority queue whose entries are cancelled by
// tokens.

#include "rules.hpp"

#include <algorithm>
#include <queue>
#include <type_traits>

namespace bench {

// The game moves its agents itself, by exact lerps.
struct NoGlue {};

// `Glue` can run the moves and waits of errands instead. It has `start(game, key, length)` and `update()`.
template <class Glue = NoGlue>
struct HandGame {
    static constexpr bool glued = !std::is_same_v<Glue, NoGlue>;

    enum State : std::uint8_t { idle, patrol, chase, recover, hurt, dead };
    enum Kind : std::uint32_t { timeout, second_timeout, moved, waited, combat_over, heal, hit, alarm };

    struct Event {
        std::int64_t due;
        std::uint64_t order;
        std::uint32_t key;
        std::uint32_t token;
        Kind kind;
        int payload;

        bool operator<(const Event& other) const {
            return due > other.due || (due == other.due && order > other.order);
        }
    };

    struct Queue : std::priority_queue<Event> {
        std::vector<Event>& events() { return this->c; }
    };

    struct Agent {
        Brain brain;
        std::int64_t heal_period = 0;
        // These tokens change when it is replaced, changes state, and enters or leaves combat.
        std::uint32_t life = 0, stay = 0, fight = 0;
        std::uint32_t target_life = 0;
        int mover = -1;
        State state = idle;
        Errand errand;
    };

    struct Mover {
        Vec2 from, to;
        std::int64_t start;
        float rate;
        std::uint32_t key;
    };

    explicit HandGame(std::uint32_t count = 0) : agents(count), places(count) {
        for (std::uint32_t key = 0; key < count; ++key) spawn(key);
    }

    void step() {
        spawner.step(static_cast<std::uint32_t>(agents.size()), [this](std::uint32_t key) { spawn(key); });
        run_until(now + game_frame);
        if constexpr (glued) {
            glue.update();
            run_until(now);
        } else {
            for (const Mover& mover : movers) places[mover.key] = place_of(mover);
        }
    }

    void post(std::int64_t delay, std::uint32_t key, std::uint32_t token, Kind kind, int payload = 0) {
        queue.push({now + delay, posted++, key, token, kind, payload});
    }

    // Field by field, for hashing, saving and loading.
    template <class Visitor>
    void visit(Visitor& v) {
        v(now, posted, spawner.dice.state, spawner.owed);
        for (Agent& agent : v.list(agents)) {
            v(agent.brain.dice.state, agent.brain.hp, agent.brain.foe, agent.heal_period);
            v(agent.life, agent.stay, agent.fight, agent.target_life, agent.mover, agent.state);
            Errand& errand = agent.errand;
            v(errand.goal, errand.speed, errand.pause, errand.delay, errand.target, errand.payload);
        }
        for (Vec2& place : v.list(places)) v(place);
        for (Mover& mover : v.list(movers)) v(mover.from, mover.to, mover.start, mover.rate, mover.key);
        for (Event& event : v.list(queue.events()))
            v(event.due, event.order, event.key, event.token, event.kind, event.payload);
    }

    std::vector<Agent> agents;
    std::vector<Vec2> places;
    std::vector<Mover> movers;
    Queue queue;
    Glue glue;
    Spawner spawner;
    GameTally tally;
    std::int64_t now = 0;
    std::uint64_t posted = 0;

private:
    [[nodiscard]] Vec2 place_of(const Mover& mover) const {
        return lerp(mover.from, mover.to, static_cast<float>(now - mover.start) * mover.rate);
    }

    void stop(Agent& agent) {
        if (agent.mover < 0) return;
        Mover& mover = movers[static_cast<std::size_t>(agent.mover)];
        places[mover.key] = place_of(mover);
        mover = movers.back();
        agents[mover.key].mover = agent.mover;
        movers.pop_back();
        agent.mover = -1;
    }

    void spawn(std::uint32_t key) {
        Agent& agent = agents[key];
        stop(agent);
        ++agent.life;
        agent.brain = {.dice = dice_for(static_cast<std::uint64_t>(tally.spawns++)), .foe = key};
        agent.heal_period = agent.brain.dice.time(900, 1100);
        places[key] = home(key);
        post(agent.heal_period, key, agent.life, heal);
        go(key, idle);
    }

    void go(std::uint32_t key, State next) {
        Agent& agent = agents[key];
        stop(agent);
        ++agent.stay;
        const bool fought = agent.state == chase || agent.state == recover;
        const bool fights = next == chase || next == recover;
        if (fought != fights) ++agent.fight;
        if (fights && !fought) post(3 * second, key, agent.fight, combat_over);
        agent.state = next;
        switch (next) {
            case idle: return post(agent.brain.dice.time(300, 1500), key, agent.stay, timeout);
            case patrol:
                ++tally.patrols;
                start_errand(key);
                return post(2 * second, key, agent.stay, timeout);
            case chase: ++tally.chases; return start_errand(key);
            case recover:
                post(500 * millisecond, key, agent.stay, timeout);
                return post(700 * millisecond, key, agent.stay, second_timeout);
            case hurt: ++tally.hurts; return post(400 * millisecond, key, agent.stay, timeout);
            case dead: ++tally.deaths; return post(2 * second, key, agent.stay, timeout);
        }
    }

    void start_errand(std::uint32_t key) {
        Agent& agent = agents[key];
        const Errand& errand = agent.errand =
            plan_errand(agent.brain, key, static_cast<std::uint32_t>(agents.size()), agent.state == chase);
        agent.target_life = agents[errand.target].life;
        const double dx = double{errand.goal.x} - places[key].x;
        const double dy = double{errand.goal.y} - places[key].y;
        const std::int64_t length = std::llround(std::sqrt((dx * dx) + (dy * dy)) / errand.speed * second);
        if constexpr (glued) {
            glue.start(*this, key, length);
        } else {
            agent.mover = static_cast<int>(movers.size());
            const float rate = 1 / static_cast<float>(std::max<std::int64_t>(length, 1));
            movers.push_back({places[key], errand.goal, now, rate, key});
            post(length, key, agent.stay, moved);
        }
    }

    void time_out(Agent& agent, std::uint32_t key) {
        switch (agent.state) {
            case idle: return go(key, patrol);
            case recover:
                if (agent.brain.dice.below(3) == 0) go(key, chase);
                return;
            case hurt: return go(key, chase);
            case dead: agent.brain.hp = 100; [[fallthrough]];
            default: return go(key, idle);
        }
    }

    void handle(const Event& event) {
        const std::uint32_t key = event.key;
        Agent& agent = agents[key];
        const std::uint32_t token = event.kind >= heal          ? agent.life
                                    : event.kind == combat_over ? agent.fight
                                                                : agent.stay;
        if (event.token != token) return;
        const Errand& errand = agent.errand;
        switch (event.kind) {
            case timeout: return time_out(agent, key);
            case second_timeout:
            case combat_over: return go(key, idle);
            case moved:
                stop(agent);
                places[key] = errand.goal;
                return post(errand.pause, key, agent.stay, waited);
            case waited:
                post(errand.delay, errand.target, agent.target_life, agent.state == chase ? hit : alarm,
                     errand.payload);
                ++tally.arrivals;
                return go(key, agent.state == chase ? recover : idle);
            case heal:
                agent.brain.hp = std::min(agent.brain.hp + 2, 100);
                ++tally.heals;
                return post(agent.heal_period, key, agent.life, heal);
            case hit:
                if (agent.state == dead) return;
                if (event.payload >= agent.brain.hp) return go(key, dead);
                agent.brain.hp -= event.payload;
                ++tally.wounds;
                if (event.payload > 30) go(key, hurt);
                return;
            case alarm:
                if (agent.state > patrol || agent.brain.hp <= 30) return;
                agent.brain.foe = static_cast<std::uint32_t>(event.payload);
                ++tally.alarms;
                return go(key, chase);
        }
    }

    void run_until(std::int64_t end) {
        while (!queue.empty() && queue.top().due <= end) {
            const Event event = queue.top();
            queue.pop();
            now = event.due;
            handle(event);
        }
        now = end;
    }
};

}  // namespace bench
