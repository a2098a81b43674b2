"""Variables, expressions, data and guards in files, and what the tool does for designers."""

import json
import queue
import subprocess
import threading
import unittest

from harness import TOOL, Json, ToolTest, mark, play, scene, send, seq, state, tween, wait


def put(name: str, value: Json, **more: Json) -> Json:
    return {"set": name, "to": value, **more}


def on_machine(*states: Json, script: list[Json], **more: Json) -> Json:
    return {"machines": {"m": {"states": list(states)}}, "entities": {"a": {"machine": "m"}}, "script": script, **more}


PAIR = {
    "variables": {"hp": 10, "power": 1, "target": None},
    "entities": {"a": {"values": {"target": "b", "power": 3}}, "b": {"values": {"hp": 20}}},
}
MANIFEST = {
    "tactus_manifest": 1,
    "properties": {"camera": 2},
    "variables": {"foe": "entity"},
    "types": {"hit": {"damage": 1}},
    "functions": {"spawn": {"count": 1}},
    "queries": {"sees": {"takes": ["entity"], "gives": 1}},
    "entities": ["hero"],
}


class Expressions(ToolTest):
    def test_operators_and_functions(self) -> None:
        sums = {
            "2 + 3 * 4 - 6 / 4": 12.5,
            "-(1 - 3) - -1": 3,
            "not 1 == 2": 1,
            "0 and 1 / 0 or 5": 1,
            "!true || false": 0,
            "clamp(9, 1, 4) + min(1, 2) + abs(-.5)": 5.5,
            "distance(p, p * 2) + p.y": 9,
            "x == 0.1 and x + 0 != 0.1": 1,
            "alive(self) and self == a and self != null": 1,
            "$k * 1e1": 70,
        }
        steps = [put(f"r{index}", "=" + text) for index, text in enumerate(sums)]
        content = {
            "variables": {f"r{index}": -1 for index in range(len(sums))},
            "entities": {"a": {"values": {"x": 0.1, "p": [3, 4]}}},
            "script": [play(0, seq(*steps), given={"k": 7})],
            "samples": [0],
        }
        values = self.steady_lines(content)[0]["values"]
        self.assertEqual({text: values[f"r{index}"] for index, text in enumerate(sums)}, sums)

    def test_the_entity_and_the_data_go_by_the_enclosing_entity(self) -> None:
        hit = {"send": "hit", "entity": "=target", "data": {"damage": "=power"}, "after": "=power", "timeout": 1}
        hurt = seq({"wait_for": "hit"}, wait(1), put("hp", "=hp - message.damage - message.sender.power"))
        script = [play(0, hurt, entity="b"), play(0, seq(hit, put("power", "=hp", entity="=target")))]
        self.expect(
            {**PAIR, "messages": {"hit": {"damage": 0}}, "script": script, "samples": [3]},
            "1 message b hit; 3 sample a hp 10 power 3; 3 sample b hp 14 power 20",
        )

    def test_an_argument_is_worked_out_each_time_that_its_step_begins(self) -> None:
        hop = {"play": seq(tween("x", "$to", 1), put("x", "=x + $to")), "with": {"to": "=x + 1"}}
        self.expect(scene(play(0, {"repeat": hop, "times": 2}), samples=[1.5, 2]), "1.5 sample a x 2.5; 2 sample a x 6")

    def test_a_bad_value_fails_the_whole_play(self) -> None:
        for step in (
            put("hp", "=1 / 0"),
            wait("=0 - hp"),
            {"check": "target.target.hp"},
            put("hp", "=hp", entity="=target.target"),
            {"check": "message.sender"},
        ):
            with self.subTest(step):
                self.expect({**PAIR, "script": [play(0, {"try": step}, "p")]}, "0 end a p failed", status=1)

    def test_an_entity_variable_is_set_and_its_end_is_noticed(self) -> None:
        hunt = seq(put("target", "a"), {"while": "alive(target)", "do": wait(9)})
        lost = seq(put("target", None), {"check": "not target"}, mark("lost"))
        script = [play(0, {"fallback": [hunt, lost]}, entity="b"), {"at": 2, "destroy": "a"}]
        self.expect({**PAIR, "script": script}, "2 mark b lost")

    def test_a_set_that_is_replayed_wakes_its_watchers(self) -> None:
        to_and_fro = {"repeat": seq(wait(1), put("x", 1), wait(1)), "times": 3, "mode": "yoyo"}
        self.expect(scene(play(0, to_and_fro), play(3.5, seq({"wait_until": "x == 1"}, mark("woke")))), "5 mark a woke")

    def test_a_known_entity_has_its_own_sizes(self) -> None:
        entities = {"A": {"values": {"q": [7, 8]}}, "a": {"values": {"q": 3}}}
        content = {"entities": entities, "script": [play(0, put("q", "=self.q + A.q.y"))], "samples": [0]}
        self.expect(content, "0 sample A q 7 8; 0 sample a q 11")

    def test_a_skip_gives_up_on_a_choice_that_never_comes(self) -> None:
        body = seq(wait(1), {"if": "x", "then": {"wait_until": "0", "skippable": False}})
        self.expect(scene(play(0, {"loop": body}, "p"), {"at": 2, "skip": "p"}), "2 end a p succeeded")

    def test_a_name_that_begins_with_an_equals_sign_is_still_an_entity(self) -> None:
        self.expect({"entities": {"a": {}, "=b": {}}, "script": [play(0, mark("m", entity="=b"))]}, "0 mark =b m")

    def test_a_random_choice_goes_by_its_weights(self) -> None:
        weighted = [{"weight": "=x + 3", "do": mark("b")}, {"weight": "x", "do": mark("c")}]
        choice = {"random": [{"do": mark("a")}, *weighted]}
        names = [line["name"] for line in self.steady_lines(scene(play(0, {"repeat": choice, "times": 400})))]
        self.assertEqual(set(names), {"a", "b"})
        self.assertAlmostEqual(names.count("a"), 100, delta=30)

    def test_only_the_step_fails_when_a_property_is_lost(self) -> None:
        tree = {"fallback": [tween("x", 4, 4), mark("knocked")]}
        content = scene(play(0, tree, "p", fail_step=True), play(1, put("x", 9)))
        self.expect(content, "1 mark a knocked; 1 end a p succeeded")

    def test_errors_point_into_the_expression(self) -> None:
        for text, rest, words in (
            ("hp = 3", "= 3", 'write "=="'),
            ("hp => 3", "=> 3", 'write ">="'),
            ("1 < hp < 3", "< 3", "do not chain"),
            ("1 + powre", "powre", 'did you mean "power"'),
            ("target.hpp", "hpp", 'did you mean "hp"'),
            ("\t\u00e9\U0001f600 + ?", "?", "expected a value"),
            ("clmap(1, 2, 3)", "clmap(1, 2, 3)", 'did you mean "clamp"'),
            ("min(1)", "min(1)", "takes 2, not 1"),
            ("(hp", "", 'expected ")"'),
            ("in(idle)", "idle)", "a name in quotes"),
            ("target + 1", "+ 1", "not an entity"),
            ("hp.y", "y", 'no part "y"'),
            ("1.2.3", "1.2.3", "not a number"),
            ("(" * 101 + "1", "1", "limit of 100"),
        ):
            with self.subTest(text):
                content = json.dumps({**PAIR, "script": [play(0, {"check": text})]})
                column = content.index(json.dumps(text)) + len(json.dumps(text)) - len(rest)
                errors = self.tool("check", self.write(content), status=2).stderr
                self.assertIn(f"s.json:1:{column}: error: ", errors)
                self.assertIn(words, errors)
        too_long = scene(play(0, {"check": "1+" * 5000 + "1"}))
        self.assertIn("limit of 10000", self.tool("check", self.write(too_long), status=2).stderr)


class Machines(ToolTest):
    def test_guards_read_the_message_and_lists_publish_and_call(self) -> None:
        fall = [{"call": "shake", "data": {"by": "=message.damage"}}, {"publish": "fell"}]
        content = on_machine(
            state(
                "up",
                {"on": "hit", "if": "message.damage > 4", "to": "down", "do": fall},
                {"on": "hit", "do": [put("hp", "=hp - message.damage")]},
            ),
            state("down", {"on": "fell", "published": True, "to": "up"}),
            script=[send(1, "hit"), send(1, "hit", data={"damage": 5}, after=1)],
            variables={"hp": 9},
            messages={"hit": {"damage": 2}},
            samples=[3],
        )
        self.expect(
            content,
            "0 enter a up; 1 message a hit; 2 message a hit; 2 exit a up; 2 call a shake; 2 enter a down;"
            "2 exit a down; 2 enter a up; 3 sample a hp 7 in up",
        )

    def test_when_watches_and_a_refused_timeout_is_over(self) -> None:
        content = on_machine(
            state("idle", {"after": 1, "if": "hp < 0", "to": "off"}, {"when": "hp < 5 and in('idle')", "to": "off"}),
            state("off"),
            script=[play(2, put("hp", 7)), play(3, put("hp", -1))],
            variables={"hp": 9},
        )
        self.expect(content, "0 enter a idle; 3 exit a idle; 3 enter a off")

    def test_a_bad_value_is_false_in_a_guard_and_skipped_in_a_list(self) -> None:
        entering = [put("hp", "=1 / 0"), mark("next")]
        content = on_machine(
            state("s", {"after": 1, "if": "message.sender", "to": "s"}, enter=entering),
            script=[],
            variables={"hp": 9},
            samples=[2],
        )
        self.expect(content, "0 enter a s; 0 mark a next; 2 sample a hp 9 in s", status=1)


class Designers(ToolTest):
    def test_check_and_run_give_the_same_warnings(self) -> None:
        shut = {"priority": [{"do": wait(1)}, {"when": "1 > 0", "do": wait(1)}]}
        content = on_machine(
            state("a", {"done": True, "to": "b"}),
            state("b", {"on": "Knock", "to": "c"}, play=wait(2, timeout=1)),
            state("c", play={"try": seq(shut, {"check": "0"})}),
            state("island"),
            script=[send(1, "knock")],
        )
        *warnings, last = self.tool("check", self.write(content)).stdout.splitlines()
        self.assertEqual(last, "s.json: ok")
        wanted = ['"done" never comes', '"b" can fail', 'mean "knock"', "never be chosen", '"island" is unreachable']
        for warning, words in zip(warnings, wanted, strict=True):
            self.assertRegex(warning, rf"^s.json:1:\d+: warning: .*{words}")
        self.assertEqual(self.tool("run", "s.json").stderr.splitlines(), warnings)

    def test_a_manifest_has_every_name_checked(self) -> None:
        self.write(MANIFEST, "game.json")
        for step, words in (
            (tween("camrea", [1, 2], 1), 'mean "camera"'),
            (tween("camera", 1, 1), "has 2 numbers"),
            ({"send": "hti"}, 'mean "hit"'),
            ({"send": "hit", "data": {"damge": 1}}, 'mean "damage"'),
            ({"call": "spwan"}, 'mean "spawn"'),
            ({"call": "spawn", "data": {"count": "=foe"}}, "not an entity"),
            ({"check": "seez(foe)"}, 'mean "sees"'),
            ({"check": "sees(1)"}, "takes an entity"),
            (mark("m", entity="hreo"), 'mean "hero"'),
        ):
            with self.subTest(step):
                file = self.write({"actions": {"act": step}})
                self.assertIn(words, self.tool("check", file, "--game", "game.json", status=2).stderr)
        aim = put("camera", [1, 2], entity="=foe")
        good = seq(put("foe", "hero"), {"check": "not sees(foe)"}, aim, {"call": "spawn"})
        self.assertIn("call", self.output({"actions": {"act": good}}, "--game", "game.json", "--play", "act"))
        self.write("{}", "game.json")
        self.assertIn("game.json:1:1", self.tool("run", "s.json", "--game", "game.json", status=2).stderr)

    def test_one_action_is_played_without_a_script(self) -> None:
        content = {"actions": {"slide": seq(tween("place", [4, 2], 2), mark("there"))}}
        lines = [json.loads(line) for line in self.output(content, "--play", "slide").splitlines()]
        self.assert_lines([lines[5], *lines[-3:-1]], ["1 sample actor place 2 1", "2 mark actor there",
                                                      "2 end actor slide succeeded"])
        self.assertIn("place", self.tool("plot", "s.json", "--play", "slide").stdout)
        self.assertIn('mean "slide"', self.tool("run", "s.json", "--play", "slied", status=2).stderr)

    def test_one_action_gets_the_sizes_that_its_expressions_need(self) -> None:
        for step in (
            tween("pos", "=home", 1),
            seq({"check": "pos.x < 1"}, tween("pos", [1, 2], 1)),
            {"while": "distance(pos, home) > 1", "do": wait(1)},
            {"check": "self.hp >= 0 or alive(target) and target.x > 0"},
        ):
            with self.subTest(step):
                content = {"variables": {"home": [1, 2], "target": None}, "actions": {"act": step}}
                self.assertIn("succeeded", self.output(content, "--play", "act"))

    def test_a_branch_that_may_lose_its_property_or_its_draw_is_no_slip(self) -> None:
        chance = {"when": "random(0, 1) < 0.3", "do": wait(1)}
        tree = {"priority": [chance, chance, {"do": tween("x", 1, 1)}, {"do": mark("knocked")}]}
        self.assertEqual(self.tool("check", self.write(scene(play(0, tree, fail_step=True)))).stdout, "s.json: ok\n")
        slip = {"cooldown": "sword", "time": 1, "do": {"check": "ready('swrod')"}}
        self.assertIn('mean "sword"', self.tool("check", self.write(scene(play(0, slip)))).stdout)

    def test_a_tree_is_drawn_and_its_branches_are_plotted(self) -> None:
        tree = {"priority": [{"when": "x < 1", "do": wait(9), "name": 'a "low"'}, {"do": "rest"}]}
        file = self.write(scene(play(0, "brain"), play(1, put("x", 2)), actions={"brain": tree, "rest": wait(1)}))
        self.assertIn('s1 [label="branch a \\"low\\": x < 1"];\n  s0 -> s1;', self.tool("graph", file, "brain").stdout)
        self.assertIn("s0 --> s3", self.tool("graph", file, "brain", "--format", "mermaid").stdout)
        self.assertIn(">rest<", self.tool("plot", file).stdout)

    def test_watch_goes_again_when_the_file_changes(self) -> None:
        file = self.write(scene(play(0, mark("first"))))
        lines: queue.Queue[str] = queue.Queue()
        command = [TOOL, "run", file, "--json", "--watch"]
        pipe = subprocess.PIPE
        with subprocess.Popen(command, cwd=self.folder, stdout=pipe, stderr=pipe, text=True) as tool:
            try:
                threading.Thread(target=lambda: list(map(lines.put, tool.stdout or [])), daemon=True).start()
                self.assertIn("first", lines.get(timeout=120))
                self.write(scene(play(0, mark("the second"))))
                self.assertIn("the second", lines.get(timeout=120))
            finally:
                tool.kill()


if __name__ == "__main__":
    unittest.main()
