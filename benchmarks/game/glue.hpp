#pragma once

// Errands as a game would glue them together from entt::scheduler and Tweeny. Each step is rounded up to a
// frame.

#include "../tweeny_peer.hpp"
#include "hand_game.hpp"

#include <entt/process/scheduler.hpp>

namespace bench {

class SchedulerGlue {
public:
    using Game = HandGame<SchedulerGlue>;

    void start(Game& game, std::uint32_t key, std::int64_t length);
    void update() { scheduler_.update(game_frame); }

private:
    entt::scheduler scheduler_;
};

class GlueMove final : public entt::process {
public:
    GlueMove(const allocator_type& allocator, SchedulerGlue::Game* game, std::uint32_t key, int milliseconds)
        : entt::process(allocator),
          game_(game),
          key_(key),
          stay_(game->agents[key].stay),
          from_(game->places[key]),
          to_(game->agents[key].errand.goal),
          tween_(tweeny::from(0.0F).to(1.0F).during(milliseconds)),
          rate_(1 / static_cast<float>(milliseconds * millisecond)) {}

private:
    void update(std::uint32_t dt, void* /*data*/) override {
        if (game_->agents[key_].stay != stay_) return fail();
        game_->places[key_] = lerp(from_, to_, tween_.step(static_cast<float>(dt) * rate_));
        if (tween_.progress() >= 1) succeed();
    }

    SchedulerGlue::Game* game_;
    std::uint32_t key_;
    std::uint32_t stay_;
    Vec2 from_;
    Vec2 to_;
    tweeny::tween<float> tween_;
    float rate_;
};

class GlueWait final : public entt::process {
public:
    GlueWait(const allocator_type& allocator, SchedulerGlue::Game* game, std::uint32_t key)
        : entt::process(allocator),
          game_(game),
          key_(key),
          stay_(game->agents[key].stay),
          left_(game->agents[key].errand.pause) {}

private:
    void update(std::uint32_t dt, void* /*data*/) override {
        if (game_->agents[key_].stay != stay_) return fail();
        if ((left_ -= dt) > 0) return;
        game_->post(0, key_, stay_, SchedulerGlue::Game::waited);
        succeed();
    }

    SchedulerGlue::Game* game_;
    std::uint32_t key_;
    std::uint32_t stay_;
    std::int64_t left_;
};

inline void SchedulerGlue::start(Game& game, std::uint32_t key, std::int64_t length) {
    const int milliseconds = std::max(static_cast<int>(length / millisecond), 1);
    scheduler_.attach<GlueMove>(&game, key, milliseconds).then<GlueWait>(&game, key);
}

}  // namespace bench
