"""Bad files are refused with the place and the cause, and files as people save them run like clean ones."""

import json
import unittest

from harness import EXAMPLES, Json, ToolTest, mark, play, scene, send, seq, state, tween, wait

# In each, ^ stands where the error is expected.
BAD_JSON = [
    ("^", "the file is empty"),
    ("^[]", "expected a scene"),
    ('{"samples": [1^', "ends before every bracket is closed"),
    ('{"samples": [1 ^2]}', 'expected "," or "]"'),
    ('{"samples": []\n ^"tactus": 1}', 'expected "," or "}"'),
    ('{"samples" ^[]}', 'expected ":"'),
    ('{"samples": [^,]}', "expected a value"),
    ('{"samples": [1,^,]}', "expected a value"),
    ("{^samples: []}", "double quotes"),
    ("{^'samples': []}", "straight double quotes"),
    ("{^“samples”: []}", "straight double quotes"),
    ('{"samples": [^.5]}', "not a number as JSON"),
    ('{"samples": [^01]}', "not a number as JSON"),
    ('{"samples": [^2s]}', "not a number as JSON"),
    ('{"samples": [^NaN]}', '"NaN" is not JSON'),
    ('{"samples": [^1e999]}', "too large"),
    ('{"about": ^"C:\\games"}', "backslash"),
    ('{"about": ^"open\n}', "no closing quote"),
    ("{} ^{}", "the file goes on"),
    ("{} ^\0 junk", "zero byte"),
    ("{^/* open", "never closed"),
    ('{"tactus": 1,\r\n"about": "日本語", ^"tactus": 1}', 'the key "tactus" is given twice'),
    ('{"tactus": ^2, "new": 1}', "only version 1"),
    ('{\r^"sample": []}', 'unknown key "sample" in a scene; did you mean "samples"?'),
    ('{"samples": [^-1]}', "cannot be negative"),
    ('{"samples": [^1e12]}', "103 years"),
    ('{"samples": [^"1"]}', "expected a number"),
    ('{"actions": {^"": {"wait": 1}}}', "cannot be empty"),
    ('{"actions": {"a": {"sequence": ["b"]}, "b": {"repeat": ^"a", "times": 0}}}', '"a" contains itself'),
    ('{"actions": {"a": ^"a"}}', '"a" contains itself'),
    ('{"actions": {"a": {"tween": "x", "to": [1, 2], "from": ^1, "time": 1}}}', "sizes differ"),
    ('{"actions": {"a": {"wait": 1, "entity": ^"nobody"}}}', "unknown entity"),
    ('{"machines": {"m": {"defer": [^{"outranks_ancestors": true}]}}}', 'a deferral needs "on"'),
    ('{"machines": {"m": {"defer": {"on": "a", "outranks_ancestors": ^1}}}}', "expected true or false"),
    ('{"machines": {"m": {"defer_all": {^"on": "a"}}}}', 'unknown key "on" in a deferral'),
    ('{"clocks": {"a": {"parent": ^"b"}, "b": {"parent": "a"}}}', "its own ancestor"),
    ('{"clocks": {"game": {}, "a": {"parent": ^"gmae"}}}', 'did you mean "game"?'),
    ('{"clocks": {"a": {"scale": ^-1}}}', "from 0 to"),
    ('{"entities": {"a": {"values": {"x": ^[1]}}}}', "2 to 4 numbers"),
    ('{"entities": {"a": {"values": {"x": ^1e39}}}}', "32-bit float"),
    ('{"entities": {"a": {"values": {"x": ^"$x"}}}}', "only a step can have a parameter"),
    ('{"entities": {"a": {"machine": ^"m"}}}', 'unknown machine "m"'),
    ('{"entities": {"a": {"clock": ^"c"}}}', 'unknown clock "c"'),
    ('{"entities": {"дверь": {}}, "script": [{"at": 0, "destroy": ^"двер"}]}', 'did you mean "дверь"?'),
]
BAD_STEPS = [
    ('^"swnig"', 'unknown action "swnig"; did you mean "swing"?'),
    ("^7", "expected a step"),
    ("^{}", "a step needs"),
    ('{^"twen": "x", "to": 1, "time": 1}', 'did you mean "tween"?'),
    ('{"tween": "x", "to": 1, ^"tiem": 1}', 'did you mean "time"?'),
    ('{"wait": 1, ^"mark": "m"}', 'both "wait" and "mark"'),
    ('{"tween": "x", "to": 1, ^"by": 1, "time": 1}', 'both "to" and "by"'),
    ('{"tween": "x", "to": 1, "speed": 1, ^"time": 1}', 'both "speed" and "time"'),
    ('^{"tween": "x", "to": 1}', 'needs "time" or "speed"'),
    ('{"set": "x", "to": 1, ^"time": 1}', 'unknown key "time"'),
    ('{"tween": ^"angel", "to": 1, "time": 1}', '"a" has no property "angel"; did you mean "angle"?'),
    ('{"set": ^"x", "to": 1, "entity": "b"}', '"b" has no property "x"'),
    ('{"tween": "x", "by": ^[1, 2], "time": 1}', 'the property "x" of "a" has one number, not 2 numbers'),
    ('{"set": ^"x", "to": 1, "component": 1}', "no component 1"),
    ('{"tween": ^"x", "to": 1, "time": 1, "blend": "oklab"}', "3 or 4"),
    ('{"tween": "x", "to": 1, "speed": ^0}', "above zero"),
    ('{"tween": "x", "to": 1, "time": 1, "ease": ^"quad_ni"}', 'did you mean "quad_in"?'),
    ('{"tween": "x", "to": 1, "time": 1, "ease": ^"easeOutBonce"}', 'did you mean "easeOutBounce"?'),
    ('{"tween": "x", "to": 1, "time": 1, "ease": {"bezier": [0, 0, ^2, 1]}}', "from 0 to 1"),
    ('{"wait": ^-1e-30}', "cannot be negative"),
    ('{"send": "m", "after": ^-1}', "cannot be negative"),
    ('{"race": ^[]}', "cannot be empty"),
    ('{"repeat": "swing", "times": ^1.5}', "whole number"),
    ('{"repeat": "swing", "times": ^-1}', "whole number"),
    ('{"repeat": "swing", "times": ^"foerver"}', 'did you mean "forever"?'),
    ('{"wait_for": "m", "skippable": ^"no"}', "true or false"),
    ('{"wait": 1, ^"skippable": false}', "skippable"),
    ('^{"repeat": {"wait_for": "m"}, "times": 2, "mode": "yoyo"}', "timeline"),
    ('{"bezier": "x", "points": ^[1, 2, 3, 4, 5], "time": 1}', "3n + 1"),
    ('{"keyframes": "x", "keys": [{"at": 2, "to": 1}, {"at": ^1, "to": 1}]}', "earlier"),
    ('^{"wait": "$t"}', '"$t" has no value'),
    ('{"wait": "$t"}, "with": {"t": ^-1}', 'for "$t", a time cannot be negative'),
    ('{"tween": "x", "to": 1, "speed": "$s"}, "with": {"s": ^0}', "above zero"),
    ('{"set": "x", "to": "$v"}, "with": {"v": ^[1, 2]}', "sizes differ"),
    ('{"wait": 1, "entity": "$e"}, "with": {"e": ^3}', "name of an entity"),
    ('{"wait": 1, "entity": "$e"}, "with": {"e": ^"z"}', 'unknown entity "z"'),
    ('{"wait": "$time"}, "with": {"time": 1, ^"spare": 2}', 'unknown parameter "spare"'),
    ('"swing", "as": "r"}, {"at": 0, "entity": "a", "play": "swing", "as": ^"r"', "used twice"),
    ('"swing", "as": "run"}, {"at": 0, "cancel": ^"rnu"', 'unknown label "rnu"; did you mean "run"?'),
    ('"swing"}, ^{"send": "m", "entity": "a"', 'needs "at"'),
]
BAD_MACHINES = [
    ('{^"name": "m"}', 'unknown key "name"'),
    ('{"states": [^{}]}', 'needs "name"'),
    ('{"states": [{"name": "s", "states": [{"name": ^"s"}]}]}', 'already has a state called "s"'),
    ('{"states": [{"name": "open"}], "transitions": [{"on": "m", "to": ^"opne"}]}', 'did you mean "open"?'),
    ('{"transitions": [^{}]}', 'needs "on"'),
    ('{"transitions": [{"on": "m", ^"after": 1}]}', "both"),
    ('{"transitions": [{"done": ^false}], "play": {"wait": 1}}', "can only be true"),
    ('{"enter": [^{"wait": 1}]}', "on the spot"),
    ('{"exit": [{"set": ^"y", "to": 1}]}', 'no property "y"'),
    ('{"play": ^{"wait": "$t"}}', "has no value"),
    ('{"states": [{"name": "s", "initial": ^"t", "states": [{"name": "u"}]}, {"name": "t"}]}', '"t"'),
    ('{"states": [{"name": "s"}, {"name": "t"}], "transitions": [{"on": "m", "to": ["s", ^"t"]}]}', "region"),
    ('{"states": [{"name": "s"}, {"name": "h", "history": ^"all"}]}', '"shallow" or "deep"'),
]


class BadFiles(ToolTest):
    def assert_refused(self, marked: str, cause: str) -> None:
        before = marked[: marked.index("^")].replace("\r\n", "\n").replace("\r", "\n").split("\n")
        for command in ("check", "run"):
            with self.subTest(marked, command=command):
                result = self.tool(command, self.write(marked.replace("^", "")), status=2)
                self.assertEqual(result.stdout, "")
                self.assertEqual(len(result.stderr.splitlines()), 1, result.stderr)
                self.assertIn(f"s.json:{len(before)}:{len(before[-1]) + 1}: error: ", result.stderr)
                self.assertIn(cause, result.stderr)

    def test_files(self) -> None:
        for marked, cause in BAD_JSON:
            self.assert_refused(marked, cause)

    def test_steps(self) -> None:
        for marked, cause in BAD_STEPS:
            self.assert_refused(
                '{"actions": {"swing": {"wait": 1}},\n'
                '"entities": {"a": {"values": {"x": 0, "angle": 0}}, "b": {}},\n'
                '"script": [{"at": 0, "entity": "a", "play": ' + marked + "}]}",
                cause,
            )

    def test_machines(self) -> None:
        for marked, cause in BAD_MACHINES:
            self.assert_refused('{"entities": {"a": {"machine": "m"}},\n"machines": {"m": ' + marked + "}}", cause)

    def test_every_error_is_told_in_one_go_in_the_order_of_the_file(self) -> None:
        text = """{"script": [{"at": -1, "play": "fade", "entity": "a"}],
                   "tactus": 1, "tactus": 1,
                   "entities": {"a": {"colour": 1}},
                   "actions": {"loop": "loop",
                   "fade": {"set": "alpha", "to": 1}}}"""
        errors = self.tool("check", self.write(text), status=2).stderr.splitlines()
        self.assertEqual([error.split(":")[1] for error in errors], ["1", "2", "3", "4", "5"])

    def test_unreadable_files(self) -> None:
        self.assertIn("none.json: error: cannot read", self.tool("check", "none.json", status=2).stderr)
        self.assertIn(".: error: cannot read", self.tool("check", ".", status=2).stderr)

    def test_other_encodings_are_not_guessed(self) -> None:
        for content, cause in [
            ('{"about": "café"}'.encode("cp1252"), "1:11: error: this text is not Unicode"),
            ('{"about": "x"}'.encode("utf-16")[:-1], "1:14: error: the file's UTF-16 is damaged"),
        ]:
            self.assertIn(cause, self.tool("check", self.write(content), status=2).stderr)


class Limits(ToolTest):
    def assert_beyond(self, content: Json, limit: str) -> None:
        self.assertIn(limit, self.tool("check", self.write(content), status=2).stderr)

    def test_size_and_nesting(self) -> None:
        self.assert_beyond(" " * (32 << 20) + "{}", "limit of 32 MiB")
        self.assert_beyond("[" + "{}," * 500_001, "limit of 500000 objects")
        self.assert_beyond("[" * 100_000, "limit of 1000")
        self.assert_beyond({"actions": {"a": mark("m" * 1001)}}, "limit of 1000 bytes")
        self.assert_beyond({f"key{i}": 0 for i in range(2000)}, "stopped after 1000 errors")

    def test_references(self) -> None:
        doubling = {f"a{i}": seq(f"a{i + 1}", f"a{i + 1}") for i in range(80)}
        self.assert_beyond({"actions": {**doubling, "a80": wait(1)}}, "limit of 250000 steps")
        chain = {f"a{i}": f"a{i + 1}" for i in range(5000)}
        self.assert_beyond({"actions": {**chain, "a5000": wait(1)}}, "limit of 200")

    def test_the_whole_file(self) -> None:
        actions = {"path": {"spline": "x", "time": 1, "points": [0] * 50_000}}
        self.assert_beyond(scene(*[play(0, seq("path"))] * 50, actions=actions), "limit of 2000000 steps")

    def test_the_deepest_action_and_machine_run(self) -> None:
        step = mark("deep")
        for _ in range(199):
            step = seq(step)
        inner = state("s0", play=step)
        for depth in range(1, 200):
            inner = state(f"s{depth}", states=[inner])
        self.assertIn(
            '"deep"', self.output({"machines": {"m": {"states": [inner]}}, "entities": {"a": {"machine": "m"}}})
        )


class SavedFiles(ToolTest):
    def test_forms_of_one_file(self) -> None:
        content = scene(
            play(0, seq(tween("ж", 1, 1), mark("門 🚪 // /* ,]")), "r", "é"),
            entities={"é": {"values": {"ж": 0}}},
            samples=[1],
        )
        clean = self.output(content)
        self.assertIn("門 🚪 // /* ,]", clean)
        text = json.dumps(content, indent=1, ensure_ascii=False)
        forms: dict[str, Json] = {
            name: text.encode(name) for name in ("utf-8-sig", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")
        }
        forms |= {
            "marked " + name: ("\ufeff" + text).encode(name)
            for name in ("utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")
        }
        forms |= {
            "crlf": text.replace("\n", "\r\n"),
            "comments and cr": text.replace("\n", ' // a "quote /*\r/* , } */') + "// no line end",
            "trailing commas": text.replace("\n ]", ", // last\n ]").replace("\n}", ",}"),
            "no-break spaces": text.replace("\n ", "\n\u00a0"),
            "dos end": text + "\n\x1a",
            "key order": json.dumps(content, sort_keys=True),
        }
        for name, form in forms.items():
            with self.subTest(name):
                self.assertEqual(self.output(form), clean)

    def test_check_warns_of_a_message_that_is_nearly_sent(self) -> None:
        for name in ("Knock", "knock.", " knock ", "ｋｎｏｃｋ", "knock", "other"):
            content = scene(play(0, {"wait_for": name}), send(1, "knock"))
            warning = f'warning: the file never sends "{name}"; did you mean "knock"?'
            self.assertEqual(warning in self.tool("check", self.write(content)).stdout, name not in ("knock", "other"))

    def test_check_takes_several_files(self) -> None:
        self.assertEqual(self.tool("check", *map(str, EXAMPLES)).stdout.count(": ok\n"), len(EXAMPLES))
        self.assertIn(": ok", self.tool("check", self.write("[]"), str(EXAMPLES[0]), status=2).stdout)


if __name__ == "__main__":
    unittest.main()
