#pragma once

#include "persist/things.hpp"

#include <tactus/inspect.hpp>
#include <tactus/task.hpp>

namespace durable_tests {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using things::Bytes;
using things::Hit;

inline constexpr tc::Outcome succeeded{tc::Status::succeeded, tc::Reason::none};
inline constexpr tc::Outcome failed_by_error{tc::Status::failed, tc::Reason::error};

struct Village {
    int gold = 0;
    float gate = 0;
    tc::Handle kept{};
    void visit(tc::Visitor& v) { v("gold", gold)("gate", gate)("kept", kept); }
};

inline void pay(tc::Durable ctx, int gold) {
    ctx.once([gold](tc::Context& c) { c.game<Village>().gold += gold; });
}

// The game logs it.
inline void say(tc::Durable ctx, const std::string& text) {
    ctx.once([&](tc::Context& c) { c.mark(text); });
}

struct HasVillage {
    Village village;
};

// One run of one version of a game.
struct Game : HasVillage, support::Harness {
    explicit Game(tc::Config config = {}) : Harness((config.game = &village, config)) {
        rt.register_type<Hit>("Hit");
        rt.property<float>("gate", [this](tc::Key) { return &village.gate; });
        rt.on_mark([this](std::string_view name) { note(std::string(name)); });
    }

    // Gives `function` the name "quest", and starts it.
    template <class F>
    tc::Started start(F function) {
        return rt.spawn(rt.function("quest", std::move(function)), hero);
    }
    Bytes save() { return things::saved(rt, village); }
    tc::LoadReport load(const Bytes& bytes, tc::OnMismatch policy = tc::OnMismatch::refuse) {
        return rt.load(bytes, village, policy);
    }
    // Saves and loads, which leaves no coroutine.
    void reload() { EXPECT_STREQ(load(save()).message.c_str(), ""); }
    [[nodiscard]] std::size_t journal(tc::Handle task) const {
        return tc::inspect(rt, task).value_or(tc::Item()).journal.value_or(SIZE_MAX);
    }

    tc::Entity hero = rt.create({.name = "hero"});
};

struct DurableTest : testing::Test, Game {};

}  // namespace durable_tests
