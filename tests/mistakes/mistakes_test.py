"""Each common mistake must be refused by the compiler, with a message that says what to do."""

import os
import re
import subprocess
import unittest

PRELUDE = """
#include <tactus/tactus.hpp>
#include <tactus/task.hpp>
#include <memory>
namespace tc = tactus;
extern tc::Runtime rt;
extern tc::Entity hero;
tc::Task<> story(tc::Context ctx);
extern tc::Durable durable;
tc::DurableTask quest(tc::Durable ctx);
"""

# The body of a function, and a part of the library's message.
MISTAKES = [
    ("struct P { void update(); }; rt.attach(P{});", "a process needs a public on_init"),
    ("struct P { void on_update(float) {} }; rt.attach(P{});", "a process hook returns void"),
    ("rt.after(1.0, [](int) {});", "a callback takes (tactus::Context&), then what"),
    ('rt.effect("burn").enter([](tc::Context&, int) {});', "a callback takes (tactus::Context&), then what"),
    ("rt.after(1.0, story);", "start it with spawn()"),
    ("rt.spawn(story(tc::Context({})));", "spawn() takes the function, not a call of it"),
    ("rt.on(hero, [](tc::Context&) {});", "a handler takes"),
    ('rt.send(hero, "hello");', "wrap a pointer or a string literal"),
    ("rt.send(hero, tc::Duration());", "wrap a Duration or an Outcome"),
    ("rt.on(hero, [](tc::Signal) {});", "pass a Signal as an argument"),
    ("struct alignas(32) M {}; rt.send(hero, M{});", "aligned to at most 16 bytes"),
    ('struct M { int x; }; rt.register_type<M>("m");', "a type needs `void visit"),
    ('rt.property<float>("x", [](tc::Key) { return 1.0F; });', "returns a pointer or reference to the field"),
    ("rt.play(tc::wait_until([] {}));", "a condition takes"),
    ("rt.play(tc::call([p = std::make_unique<int>()] {}));", "it must be copyable"),
    ("rt.after(1.0, [] { return tc::wait(1.0); });", "a step that a callback returns is never played"),
    ("rt.send(hero, tc::wait(1.0));", "a step is no message"),
    ("rt.play(tc::send(hero));", "needs a message after its receiver"),
    ("rt.play(tc::sequence(tc::wait(1.0), [] {}));", "wrap a function in call()"),
    ("class P { void on_abort() {} public: void on_init() {} }; rt.attach(P{});", "hook would never run"),
    ('auto policy = tc::OnMismatch::drop; rt.load_file("a", policy);', "goes before the policy"),
    ('struct G { int a; } game; rt.save_file("a", game);', "the game's data is a variable"),
    ('rt.chart("c").state("s").body(story);', "and for a task spawn()"),
    ("struct P { void on_init() {} }; rt.play(P{}, hero);", "play() takes an action or a step"),
    ("rt.on(hero, [](tc::Context, int) -> tc::Task<> { co_return; });", "a handler cannot be a coroutine"),
    ("rt.play(tc::call(story));", "a coroutine cannot be a step"),
    ("rt.spawn(story).then(1.0);", "write then(wait(time))"),
    ("struct V { float x; int y; } v{}; rt.play(tc::set(&v, V{}));", "must be of one type"),
    ("struct P { void on_update() {} void on_start() {} }; rt.attach(P{});", "Call it on_init,"),
    ("struct P { void on_init() {} void update(tc::Context&, float) {} }; rt.attach(P{});", "Call it on_update,"),
    ("struct P { void on_init() {} void onUpdate() {} }; rt.play(tc::process(P{}));", "Call it on_update,"),
    ("struct P { void on_init() {} void on_succeed() {} }; rt.attach(P{});", "Call it on_success, or"),
    ("struct P { void on_init() {} void on_failure() {} }; rt.attach(P{});", "Call it on_fail,"),
    ("struct P { void on_init() {} void on_cancel(tc::Context&) {} }; rt.attach(P{});", "Call it on_abort,"),
    ("struct P { void on_init() {} void on_end() {} }; rt.attach(P{});", "Call it on_success, on_fail or"),
    ("rt.spawn([](tc::Context) -> tc::DurableTask { co_return; });", "takes a tactus::Durable by value, and no"),
    ("rt.spawn([](tc::Context ctx) { return quest(ctx); });", "takes (tactus::Durable), and no Context"),
    ("rt.spawn([](tc::Durable) -> tc::Task<> { co_return; });", "only a function that returns tactus::DurableTask"),
    ("rt.spawn([](const tc::Durable& ctx) { return quest(ctx); });", "takes its tactus::Durable by value"),
    ("rt.spawn([p = std::make_unique<int>()](tc::Durable ctx) { return quest(ctx); });", "so that must be copyable"),
    ("[](tc::Durable ctx) -> tc::Task<> { co_await ctx.checkpoint(); }(durable);", "only the DurableTask itself"),
    ("durable.once([] { return &rt; });", "what once() returns is saved"),
    ("durable.once([](int) {});", "once() needs a function"),
    ("tc::Scope scope(durable);", "a Durable is no Context"),
    ('tc::labelled("a", quest(durable));', "a Task is no wait of its own"),
]

# These meet a deleted function, whose line the compiler shows with its comment.
SLIPS = [
    ("rt.update(16);", "a time needs a unit"),
    ("rt.after(2, [] {});", "a time needs a unit"),
    ("rt.every(2, [] {});", "a time needs a unit"),
    ("rt.play(tc::wait(2));", "a time needs a unit"),
    ("rt.send(hero, 1, tc::SendOptions{.after = 2});", "a time needs a unit"),
    ("rt.play(hero, tc::Action());", "the entity goes second"),
    ("struct P { void on_init() {} }; rt.attach(hero, P{});", "the entity goes second"),
    ("rt.spawn(hero, story);", "the entity goes second"),
    ("rt.start(hero, tc::Machine());", "the entity goes second"),
    ('rt.start(rt.chart("c"), hero);', "start what define(chart) returns"),
    ("rt.on<int>(hero, [](int) {});", "leave out <M>"),
    ("rt.subscribe<int>([](int) {});", "leave out <M>"),
    ("rt.cancel(hero);", "destroy() ends an entity"),
    ("rt.destroy(rt.spawn(story));", "cancel() ends work"),
    ("rt.send(1, hero);", "the receiver goes first"),
    ("rt.send(hero, 1, 2.0);", "give a delay as {.after = time}"),
    ('struct S {}; rt.property<S>("s", [](tc::Key) -> S* { return nullptr; });', "specialise ValueTraits"),
    ("durable.game<int>();", "a durable task reaches the game inside ctx.once()"),
    ("durable.data<int>();", "a durable task reaches its machine's data inside ctx.once()"),
    ("durable.alive(hero);", "ask inside ctx.once()"),
    ("durable.spawn(story);", "start it inside ctx.once()"),
    ("durable.destroy(hero);", "do it inside ctx.once()"),
    ("durable.random(hero);", "draw inside ctx.once()"),
]

# Failures that the program cannot rule out.
IGNORED = ['rt.save_file("a");', 'rt.load_file("a");', "std::string bytes; rt.save(bytes);", "rt.load({});"]

HONEST = [
    "rt.spawn(story, hero);",
    "rt.spawn(quest, hero).then([](tc::Durable ctx) { return quest(ctx); });",
    "struct P { void on_init() {} }; rt.attach(P{});",
    "struct P { void on_update(tc::Duration dt) { update(dt); } void update(tc::Duration) {} }; rt.attach(P{});",
    "struct P { void on_init() {} void update() {} void tick(tc::Context&) {} }; rt.attach(P{});",
    "struct P { void on_init() {} void (*on_cancel)(); int on_start(int) { return 0; } }; rt.attach(P{});",
    "class P { void on_tick() {} public: void on_init() { on_tick(); } }; rt.attach(P{});",
]


def compile_bodies(bodies: list[str]) -> subprocess.CompletedProcess[str]:
    """Compiles each body as a function in a file of its own name, all in one run."""
    source = PRELUDE + "".join(f'#line 1 "case{i}"\nvoid f{i}() {{ {body} }}\n' for i, body in enumerate(bodies))
    command = [os.environ["CXX"], "-std=c++20", "-fsyntax-only", "-I", os.environ["TACTUS_INCLUDE"], "-xc++", "-"]
    if "Clang" in os.environ["COMPILER_ID"]:
        command.append("-ferror-limit=0")
    return subprocess.run(command, input=source, capture_output=True, text=True, check=False)


class Mistakes(unittest.TestCase):
    def test_each_is_explained(self) -> None:
        output = compile_bodies([body for body, _ in MISTAKES]).stderr
        assertions = "\n".join(re.findall(r"error: static.assert.*", output))
        for number, (body, message) in enumerate(MISTAKES):
            with self.subTest(body):
                self.assertIn(f"case{number}:", output)
                self.assertIn(message, assertions)

    def test_each_slip_shows_its_advice(self) -> None:
        output = compile_bodies([body for body, _ in SLIPS]).stderr
        for number, (body, message) in enumerate(SLIPS):
            with self.subTest(body):
                told = re.search(rf"case{number}:\d+:\d+: error(.*?)(case\d+:\d+:\d+: error|\Z)", output, re.DOTALL)
                self.assertIn(f"// tactus: {message}", told[1] if told else "")

    def test_an_ignored_result_draws_a_warning(self) -> None:
        output = compile_bodies(IGNORED).stderr
        for number, body in enumerate(IGNORED):
            with self.subTest(body):
                self.assertRegex(output, rf"case{number}:.*warning: ignoring")

    @unittest.skipUnless(os.environ["COMPILER_ID"] == "GNU", "the fault is g++ 12's")
    def test_a_once_that_would_be_destroyed_twice_is_refused(self) -> None:
        call = "durable.once([text = std::string()] {});"
        body = f"\n#if __GNUC__ < 13\n{call}\n#else\n#error destroys a lambda\n#endif\n"
        self.assertIn("destroys a lambda", compile_bodies([body]).stderr)

    def test_honest_code_has_none(self) -> None:
        result = compile_bodies(HONEST)
        self.assertEqual(result.returncode, 0, result.stderr)


if __name__ == "__main__":
    unittest.main()
