"""Random trees must come out of the tool as they do of model_tree.py. TACTUS_SCENES sets how many are tried."""

import json
import os
import subprocess
import unittest
from typing import Callable

from harness import TOOL, Json, ToolTest, seq
from model import OutOfScope
from model_test import MESSAGES, Author
from model_tree import TreeWorld


class TreeAuthor(Author):
    def number(self) -> str:
        return self.choice(["u", "v", "u - v", "2 - u", "max(u, v) - 1", "abs(u - 1) * 2", "1"])

    def condition(self) -> str:
        def simple() -> str:
            compared = f"{self.choice('uuv')} {self.choice(['<', '>', '==', '!=', '>='])} {self.randint(0, 2)}"
            return self.choice([compared] * 5 + [f"not {compared}", "ready('c')", "x > 1.001"])

        return self.choice([simple(), simple(), f"{simple()} and {simple()}", f"{simple()} or {simple()}"])

    def change(self) -> Json:
        return {"set": self.choice("uv"), "to": self.choice([0, 1, 2, "=min(u + 1, 3)", "=v"])}

    def leaf(self) -> Json:
        timed = {"wait": self.choice([self.time(1), "=0.25 + u / 4"])}
        heard = {"wait_for": self.choice(MESSAGES), "timeout": self.time(1)}
        moved = {"tween": "x", "to": self.randint(-2, 4), "time": self.choice([0.25, 0.5, 1])}
        check = {"check": self.condition()}
        body = self.choice([timed, timed, timed, heard, moved, check, check, self.change()])
        return seq(self.mark(), body)

    def tree(self, depth: int) -> Json:
        if depth == 0:
            return self.leaf()

        def child() -> Json:
            return self.tree(self.randint(0, depth - 1))

        def children() -> list[Json]:
            return [child() for _ in range(self.randint(2, 3))]

        every = self.sometimes(0.15, every=self.time(1))
        makers: list[Callable[[], Json]] = (
            [
                lambda: {self.choice(["sequence", "fallback"]): children()},
                lambda: {"if": self.condition(), "then": child(), **self.sometimes(0.5, **{"else": child()})},
                lambda: {self.choice(["invert", "try"]): child()},
                lambda: {"retry": child(), "times": self.randint(0, 3)},
                lambda: {"parallel": children(), "need": self.randint(1, 2)},
                lambda: {"cooldown": "c", "time": self.time(1), "do": child()},
                lambda: seq({"wait_until": self.condition(), **every}, child()),
                lambda: {"while": self.condition(), "do": child(), **every},
                lambda: {"loop": child(), **every},
                lambda: {
                    "best": [{"score": self.number(), "do": step} for step in children()],
                    **self.sometimes(0.4, margin=1),
                    **every,
                },
                *[
                    lambda: {
                        "priority": [{**self.sometimes(0.8, when=self.condition()), "do": step} for step in children()],
                        **self.sometimes(0.3, hold=True),
                        **every,
                    }
                ]
                * 4,
            ]
        )
        return self.choice(makers)()

    def scene(self) -> Json:
        script = []
        for label in ("L0", "L1"):
            start = {"at": self.time(0, 2), "entity": self.choice("aab"), "as": label, "carry_on": True}
            script.append({"play": self.choice([self.tree(3), {"loop": self.tree(3)}]), **start})
            for verb in self.choices(["cancel", "pause", "resume", "resume"], k=self.randint(0, 2)):
                script.append({"at": self.time(2, 16), verb: label})
        for index in range(self.randint(4, 12)):
            whom = {"at": self.time(0, 16), "entity": self.choice("aab")}
            script.append({"play": self.change(), "as": f"C{index}", **whom})
            if self.random() < 0.3:
                script.append({"send": self.choice(MESSAGES), **whom})
        return {
            "variables": {"u": 0, "v": 1},
            "clocks": {"slow": {"scale": 0.5}},
            "entities": {"a": {"values": {"x": 1}}, "b": {"values": {"x": 2, "u": 2}, "clock": "slow"}},
            "script": script,
            "samples": [0.625, 1.875, 3.125, 5],
        }


class TreeModel(ToolTest):
    def test_random_trees(self) -> None:
        count = int(os.environ.get("TACTUS_SCENES", "200"))
        compared = 0
        for seed in range(count):
            scene = TreeAuthor(seed).scene()
            try:
                wanted = TreeWorld(scene).run()
            except OutOfScope:
                continue
            compared += 1
            with self.subTest(seed=seed):
                is_steadied = seed % 10 == 0
                lines = self.steady_lines(scene) if is_steadied else map(json.loads, self.output(scene).splitlines())
                self.assert_lines(list(lines), wanted)
        self.assertGreater(compared, count * 0.8)

    def test_what_the_model_leaves_out_is_steady(self) -> None:
        """Draws, spread, fail_step, finish, skip and destroy."""
        for seed in range(int(os.environ.get("TACTUS_SCENES", "200")) // 20):
            author = TreeAuthor(seed)
            scene = author.scene()
            drawn = {"random": [{"weight": author.number(), "do": author.tree(2)}, {"do": author.tree(1)}]}
            choice = {"wait_until": author.condition(), "every": 0.5, "spread": True, "skippable": False}
            tree = {"loop": seq(drawn, {"wait": "=random(0.1, 0.4)"}, {"race": [author.tree(1), choice]})}
            scene["script"] += [{"at": 0, "play": tree, "entity": "a", "as": "L2", "fail_step": True}]
            scene["script"] += [{"at": author.time(1, 16), author.choice(["finish", "skip"]): f"L{n}"} for n in "012"]
            scene["script"] += [{"at": author.time(8, 20), "destroy": author.choice("ab")}]
            with self.subTest(seed=seed):
                ran = subprocess.run([TOOL, "run", self.write(scene)], cwd=self.folder, capture_output=True, text=True)
                self.assertTrue(ran.returncode == 0 or "without waiting" in ran.stderr, ran.stderr)
                self.assertTrue(self.steady_lines(scene, ran.returncode))


if __name__ == "__main__":
    unittest.main()
