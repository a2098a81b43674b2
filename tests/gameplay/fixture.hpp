#pragma once

#include "persist/things.hpp"
#include "support/probes.hpp"

#include <tactus/inspect.hpp>

namespace gameplay {

using tc::ErrorCode;
using tc::Status;
using testing::ElementsAre;
using testing::IsEmpty;

struct Press {
    int number = 0;
    void visit(tc::Visitor& v) { v("number", number); }
};

struct Test : support::RuntimeTest {
    Test() {
        rt.on_mark([this](std::string_view name) { note(std::string(name)); });
    }

    // An effect that logs "NAME enter", "NAME exit", and with a period "NAME tick".
    tc::EffectBuilder logged(const std::string& name, const tc::EffectOptions& options = {}) {
        const auto hook = [&](const char* event) { return [this, text = name + event] { note(text); }; };
        const tc::EffectBuilder effect = rt.effect(name, options).enter(hook(" enter")).exit(hook(" exit"));
        return options.period != tc::Duration() ? effect.tick(hook(" tick")) : effect;
    }

    tc::Entity hero = rt.create({.name = "hero", .key = 7, .own_clock = true});
    tc::Entity wolf = rt.create({.name = "wolf"});
    tc::Property<float> x = rt.variable<float>("x");
};

}  // namespace gameplay
