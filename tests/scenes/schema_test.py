"""The JSON Schema agrees with the reader, and the manual's scenes are good."""

import importlib.util
import json
import random
import re
import unittest

from harness import CASES, EXAMPLES, ROOT, Json, ToolTest, mark, play, scene, seq, tween
from model_test import Author
from model_tree_test import TreeAuthor

SCHEMA = json.loads((ROOT / "extras" / "files" / "scene.schema.json").read_text())
MANUAL = (ROOT / "docs" / "scene-format.md").read_text(encoding="utf-8")
MANUAL_SCENES = [json.loads(block) for block in re.findall(r"```json\n(.*?)```", MANUAL, re.DOTALL)]


def keys_of(schema: Json) -> set[str]:
    """Every key that it allows in any object."""
    if isinstance(schema, list):
        return set().union(*map(keys_of, schema))
    return set(schema.get("properties", ())) | keys_of(list(schema.values())) if isinstance(schema, dict) else set()


class Manual(ToolTest):
    def test_its_scenes_are_good(self) -> None:
        self.assertTrue(MANUAL_SCENES)
        for content in MANUAL_SCENES:
            self.tool("check", self.write(content))

    def test_the_reader_the_schema_and_the_manual_know_the_same_keys(self) -> None:
        code = "".join(path.read_text() for path in (ROOT / "extras" / "files" / "src").glob("read_*.cpp"))
        asked = set(re.findall(r'(?:optional|required)\("([^"]+)"\)', code))
        self.assertLessEqual(asked, keys_of(SCHEMA))
        for key in keys_of(SCHEMA) - {"about"}:
            self.assertTrue(f'"{key}"' in code, f"the reader lacks {key}")
            self.assertTrue(f'"{key}"' in MANUAL, f"the manual lacks {key}")


@unittest.skipUnless(importlib.util.find_spec("jsonschema"), "needs the jsonschema module")
class Schema(ToolTest):
    def setUp(self) -> None:
        from jsonschema import Draft7Validator

        super().setUp()
        Draft7Validator.check_schema(SCHEMA)
        self.validator = Draft7Validator(SCHEMA)

    def test_good_scenes_fit(self) -> None:
        scenes = [json.loads(path.read_text())["scene"] for path in CASES] + MANUAL_SCENES
        scenes += [json.loads(path.read_text()) for path in EXAMPLES] + [Author(seed).scene() for seed in range(10)]
        scenes += [
            scene(play(0, tween("x", 1, 1, ease=ease))) for ease in ("easeInQuad", "InQuad", "quad-in", "inquad")
        ]
        scenes += [TreeAuthor(seed).scene() for seed in range(10)]
        outranks = {"outranks_ancestors": True}
        scenes += [{"machines": {"m": {"defer": ["a", {"on": ["b"], **outranks}], "defer_all": outranks}}}]
        for content in scenes:
            self.validator.validate(content)

    def test_an_easing_fits_if_and_only_if_the_reader_knows_it(self) -> None:
        dice = random.Random(1)
        words = ["ease", "Ease", "in", "In", "out", "OUT", "quad", "Quadratic", "sine", "Sinusoidal", "linear",
                 "circ", "x"]
        names = {"", "ease", "ease-in-out", "ease-out-in", "in", "qu ad_in", "Quart.In", "quintic_out", "exponentialIn"}
        while len(names) < 600:
            names.add(dice.choice(["", "_", "-", " "]).join(dice.choices(words, k=dice.randint(1, 4))))
        refused = self.unknown_easings(sorted(names))
        self.assertLess(len(refused), len(names) - 40)
        pattern = type(self.validator)(SCHEMA["definitions"]["easing"])
        self.assertEqual({name for name in names if not pattern.is_valid(name)}, refused)

    def unknown_easings(self, names: list[str]) -> set[str]:
        errors = self.tool("check", self.write(scene(*(play(0, tween("x", 1, 1, ease=n)) for n in names))), status=2)
        return set(re.findall(r'easing[^"\n]*"([^"]*)"', errors.stderr))

    def test_bad_steps_do_not(self) -> None:
        for step in (
            {},
            {"race": []},
            {"wait": -1},
            tween("x", 1, 1, speed=1),
            tween("x", [1], 1),
            {"repeat": "a"},
            {"while": "x"},
            {"best": [{"do": "a"}]},
            tween("x", 1, 1, ease="quad_ni"),
            seq(mark("m", colour=1)),
        ):
            self.assertFalse(self.validator.is_valid(scene(play(0, step))), step)


if __name__ == "__main__":
    unittest.main()
