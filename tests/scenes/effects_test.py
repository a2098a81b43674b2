"""Effects, buffers and bodies that begin again, in files."""

import json
import unittest

from harness import Json, ToolTest, mark, play, scene, send, seq, state, tween, wait


def apply(name: str, **more: Json) -> Json:
    return {"apply": name, **more}


def logged(**more: Json) -> Json:
    return {"enter": [mark("in")], "exit": [mark("out")], **more}


def with_machine(root: Json, *script: Json, **more: Json) -> Json:
    return scene(*script, machines={"m": root}, entities={"a": {"values": {"x": 0}, "machine": "m"}}, **more)


class Effects(ToolTest):
    def test_the_last_tick_comes_first_and_no_application_moves_the_ticks(self) -> None:
        burn = logged(time=2, period=1, tick=[mark("tick")])
        self.expect(scene(play(0, apply("burn")), play(1.5, apply("burn")), play(5, apply("burn")),
                          effects={"burn": burn}),
                    "0 mark a in; 1 mark a tick; 2 mark a tick; 3 mark a tick; 3.5 mark a out;"
                    "5 mark a in; 6 mark a tick; 7 mark a tick; 7 mark a out")

    def test_an_effect_holds_or_pauses_its_entity(self) -> None:
        for key, value, end in [("hold", 0.5, 3), ("hold_by_strength", True, 3.5), ("pause", True, 4)]:
            with self.subTest(key):
                self.expect(scene(play(0, seq(wait(2), mark("m"))), play(0, apply("e", strength=0.25)),
                                  effects={"e": {"time": 2, key: value}}), f"{end} mark a m")

    def test_an_application_has_its_own_time_from_a_parameter_or_an_expression(self) -> None:
        effects = {"e": logged(time=9), "chain": {"enter": [apply("e", time="=1 + 2")]}}
        self.expect(scene(play(0, apply("e", time="$long"), given={"long": 2}), play(4, apply("chain")),
                          effects=effects, samples=[20]),
                    "0 mark a in; 2 mark a out; 4 mark a in; 7 mark a out; 20 sample a x 0")

    def test_bad_options_of_an_application_or_an_effect_are_named(self) -> None:
        for step, effect, words in [(apply("e", time=-1), {}, "cannot be negative"),
                                    (apply("e", strength=[1, 2]), {}, "sizes differ"),
                                    ({"play": apply("e", time="$t"), "with": {"t": -1}}, {}, "cannot be negative"),
                                    (apply("e"), {"hold": -1}, "from 0 to"),
                                    ({"repeat": wait(1), "times": "$n"}, {}, "cannot be a parameter")]:
            with self.subTest(words):
                path = self.write(scene(play(0, step), effects={"e": effect}))
                self.assertIn(words, self.tool("check", path, status=2).stderr)

    def test_each_rule_for_another_application(self) -> None:
        count = {"set": "x", "to": "=stacks('e')"}
        for again, end, stacks in [("refresh", 5, 2), ("extend", 9, 2), ("keep", 3, 0), ("separate", 5, 1)]:
            with self.subTest(again):
                effect = logged(time=3, stacks=2, again=again)
                script = [play(time, apply("e")) for time in (0, 0.5, 2)] + [play(3.75, count)]
                self.expect(scene(*script, effects={"e": effect}, samples=[10]),
                            f"0 mark a in; {end} mark a out; 10 sample a x {stacks}")

    def test_lists_act_at_once_and_enter_sees_one_stack_and_exit_none(self) -> None:
        note = {"set": "x", "to": "=x * 10 + 1 + stacks('e')"}
        effects = {"e": {"enter": [note, {"remove": "e"}, mark("after")], "exit": [note, mark("out")]}}
        self.expect(scene(play(0, seq(apply("e"), {"remove": "e"}), "p"), effects=effects, samples=[1]),
                    "0 mark a out; 0 mark a after; 0 end a p succeeded; 1 sample a x 21")

    def test_it_goes_by_its_own_clock_and_its_play_ends_with_it(self) -> None:
        content = scene(play(0, apply("e")), clocks={"fast": {"scale": 2}, "world": {}}, samples=[3],
                        entities={"a": {"values": {"x": 0}, "clock": "fast"}},
                        effects={"e": logged(time=2, clock="world", play=tween("x", 8, 8))})
        self.expect(content, "0 mark a in; 2 mark a out; 3 sample a x 2")

    def test_it_outlives_its_play_and_ends_after_its_entity_has_left_its_states(self) -> None:
        content = with_machine({"states": [state("s")]}, play(1, seq(apply("e"), wait(9)), "p"),
                               {"at": 2, "cancel": "p"}, {"at": 3, "destroy": "a"}, effects={"e": logged()})
        self.expect(content, "0 enter a s; 1 mark a in; 2 end a p cancelled; 3 exit a s; 3 mark a out")

    def test_stacks_are_watched(self) -> None:
        root = {"states": [state("calm", {"when": "stacks('e') > 1", "to": "angry"}),
                           state("angry", {"when": "not stacks('e')", "to": "calm"})]}
        self.expect(with_machine(root, play(1, apply("e")), play(2, apply("e")),
                                 effects={"e": {"time": 2, "stacks": 2}}),
                    "0 enter a calm; 2 exit a calm; 2 enter a angry; 4 exit a angry; 4 enter a calm")

    def test_nesting_is_cut(self) -> None:
        effects = {"e": {"enter": [{"remove": "e"}], "exit": [apply("e"), apply("e")]}}
        result = self.tool("run", self.write(scene(play(0, apply("e")), effects=effects)), status=1)
        self.assertIn("at most 64 deep", result.stderr)

    def test_faults_are_named(self) -> None:
        for effect, step, cause in [
            ({}, apply("poisn"), 'unknown effect "poisn"; did you mean "poison"?'),
            ({}, {"check": "stacks('poisn')"}, 'unknown effect "poisn"'),
            ({"tick": []}, wait(1), 'needs a "period"'),
            ({"period": 0}, wait(1), "above 0"),
            ({"stacks": 0}, wait(1), "from 1"),
            ({"again": "refesh"}, wait(1), 'did you mean "refresh"?'),
            ({"clock": "world"}, wait(1), 'unknown clock "world"'),
            ({"enter": [wait(1)]}, wait(1), "on the spot"),
            ({"exit": [{"set": "y", "to": 1}]}, apply("poison"), 'the entity "a" has no property "y"'),
        ]:
            with self.subTest(cause):
                path = self.write(scene(play(0, step), effects={"poison": effect}))
                self.assertIn(cause, self.tool("check", path, status=2).stderr)

    def test_a_manifest_names_the_effects_of_the_game(self) -> None:
        game = self.write({"tactus_manifest": 1, "effects": ["stun"]}, "game.json")
        path = self.write({"actions": {"bash": seq(apply("stun"), mark("done"))}})
        self.assertIn("done", self.tool("run", path, "--game", game, "--play", "bash").stdout)
        self.tool("check", path, status=2)

    def test_one_action_gets_the_properties_that_its_effects_need(self) -> None:
        path = self.write({"actions": {"bite": apply("e")}, "effects": {"e": logged(time=1, play=tween("hp", 1, 1))}})
        lines = [json.loads(line) for line in self.tool("run", path, "--json", "--play", "bite").stdout.splitlines()]
        self.assertEqual([line["name"] for line in lines if line["event"] == "mark"], ["in", "out"])


class States(ToolTest):
    def marks(self, content: Json) -> list[float]:
        return [line["t"] for line in self.steady_lines(content) if line["event"] == "mark"]

    def test_a_deferral_keeps_the_newest_for_a_time(self) -> None:
        cases: list[tuple[Json, list[float]]] = [
            ({"newest": 1}, [0, 1]), ({"time": 0.75}, [0, 1]), ({"time": 0.25}, [0])]
        for limits, swings in cases:
            root = {"states": [state("idle", {"on": "press", "to": "swing", "do": [mark("swing")]}),
                               state("swing", {"after": 1, "to": "idle"}, defer={"on": "press", **limits})]}
            presses = [send(time, "press") for time in (0, 0.1, 0.2, 0.4, 0.5)]
            self.assertEqual(self.marks(with_machine(root, *presses)), swings, limits)

    def test_a_body_begins_again_after_a_knock_back(self) -> None:
        body = seq(mark("off"), {"tween": "x", "to": 4, "speed": 1}, mark("there"))
        root = {"states": [state("patrol", play=body, restart_if_interrupted=True)]}
        self.assertEqual(self.marks(with_machine(root, play(2, tween("x", 1, 0.5)))), [0, 2.5, 5.5])

    def test_a_manifest_tells_of_a_misspelt_mark(self) -> None:
        game = self.write({"tactus_manifest": 1, "properties": {"x": 1}, "marks": ["won"]}, "game.json")
        self.assertIn('mean "won"', self.tool("check", self.write(scene(play(0, mark("wno")))), "--game", game).stdout)

    def test_a_listener_without_published_is_warned_of(self) -> None:
        root = {"states": [state("s", {"on": "alarm", "to": "s"})]}
        path = self.write(with_machine(root, play(1, {"publish": "alarm"})))
        self.assertIn('only publishes "alarm"', self.tool("run", path).stderr)


if __name__ == "__main__":
    unittest.main()
