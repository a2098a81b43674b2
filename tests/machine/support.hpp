#pragma once

#include "support/fixture.hpp"

#include <string>
#include <string_view>
#include <utility>

namespace support {

// Tells what the machines do as text: "+a" for an entry, "-a" for an exit, and the names of marks.
class Stage : public Harness, tc::Tracer {
public:
    explicit Stage(const tc::Config& config = {}) : Harness(config) { rt.add_tracer(*this); }
    virtual ~Stage() { rt.remove_tracer(*this); }

    // What has happened since the last call, once all that is due has run.
    std::string story() {
        rt.update(0s);
        return std::exchange(story_, {});
    }
    std::string story_after(tc::Duration time) {
        run(time);
        return story();
    }
    std::string story_of(std::string_view signal) {
        rt.send(actor, rt.signal(signal));
        return story();
    }
    // Defines the chart, and starts it on the actor.
    std::string begin(const tc::Chart& chart) {
        machine = rt.start(rt.define(chart), actor);
        return story();
    }
    // The actor's active leaves.
    [[nodiscard]] std::string leaves() const {
        std::string names;
        rt.for_each_state(actor, [&](const tc::ActiveState& state) {
            if (state.leaf) append(names, state.name);
        });
        return names;
    }

    tc::Signal signal(std::string_view name) { return rt.signal(name); }
    static auto say(const char* text) {
        return [text](tc::Context& ctx) { ctx.mark(text); };
    }

    tc::Entity actor = rt.create({.name = "actor"});
    tc::Handle machine;

private:
    static void append(std::string& text, std::string_view word) {
        text.append(text.empty() ? "" : " ").append(word);
    }

    void trace(const tc::Event& event) noexcept override {
        if (event.kind == tc::EventKind::entered) append(story_, std::string("+").append(event.name));
        if (event.kind == tc::EventKind::exited) append(story_, std::string("-").append(event.name));
        if (event.kind == tc::EventKind::mark) append(story_, event.name);
    }

    std::string story_;
};

struct MachineTest : testing::Test, Stage {
    tc::Chart chart = rt.chart("test");
};

inline auto going_to(const char* state) {
    return [state](tc::Context& ctx) { ctx.change_to(state); };
}

struct Purse {
    int gold = 0;
    void visit(tc::Visitor& v) { v("gold", gold); }
};

struct Job {
    int number = 0;
    void visit(tc::Visitor& v) { v("number", number); }
};

// Runs until it is cancelled, and then says so.
struct Chore {
    static void on_abort(tc::Context& ctx) { ctx.mark("aborted"); }
};

}  // namespace support
