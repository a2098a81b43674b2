"""Runs the tool that TACTUS_TOOL names on scenes, and has shorthands for writing them."""

import json
import math
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

Json = Any
ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = sorted((ROOT / "samples" / "scenes").glob("*.json"))
CASES = sorted(Path(__file__).with_name("cases").glob("*.json"))
TOOL = os.path.abspath(os.environ["TACTUS_TOOL"])


def tween(name: str, to: Json, time: Json, **more: Json) -> Json:
    return {"tween": name, "to": to, "time": time, **more}


def mark(name: str, **more: Json) -> Json:
    return {"mark": name, **more}


def wait(time: Json, **more: Json) -> Json:
    return {"wait": time, **more}


def seq(*steps: Json, **more: Json) -> Json:
    return {"sequence": list(steps), **more}


def par(*steps: Json) -> Json:
    return {"parallel": list(steps)}


def play(at: float, step: Json, label: str = "", entity: str = "a", given: Json = None, **more: Json) -> Json:
    optional = {key: value for key, value in (("as", label), ("with", given)) if value}
    return {"at": at, "play": step, "entity": entity, **optional, **more}


def send(at: float, message: str, entity: str = "a", **more: Json) -> Json:
    return {"at": at, "send": message, "entity": entity, **more}


def state(name: str, *transitions: Json, **more: Json) -> Json:
    return {"name": name, "transitions": list(transitions), **more}


def scene(*script: Json, **more: Json) -> Json:
    """By default its one entity is a, with x at 0."""
    return {"entities": {"a": {"values": {"x": 0}}}, "script": list(script), **more}


def words(line: Json) -> list[str]:
    """An output line as the tests spell it: `1 mark a thud`, `2 sample a p 1 2 x 0.5 in idle`."""
    parts = [line["t"], line["event"], line["entity"]]
    parts += [line[key] for key in ("name", "outcome") if key in line]
    for name, value in line.get("values", {}).items():
        parts += [name, *(value if isinstance(value, list) else [value])]
    if "states" in line:
        parts += ["in", *line["states"]]
    return [str(part) for part in parts]


def alike(got: str, wanted: str) -> bool:
    try:
        return math.isclose(float(got), float(wanted), rel_tol=1e-5, abs_tol=1e-4)
    except ValueError:
        return got == wanted


class ToolTest(unittest.TestCase):
    maxDiff = None

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, content: Json, name: str = "s.json") -> str:
        text = content if isinstance(content, (str, bytes)) else json.dumps(content)
        (self.folder / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return name

    def tool(self, *arguments: str, status: int = 0) -> subprocess.CompletedProcess[str]:
        result = subprocess.run([TOOL, *arguments], cwd=self.folder, capture_output=True, encoding="utf-8", timeout=300)
        self.assertEqual(result.returncode, status, result.stderr)
        faults = [line for line in result.stderr.splitlines() if ": warning: " not in line]
        self.assertEqual(faults != [], status != 0, result.stderr)
        return result

    def output(self, content: Json, *flags: str, status: int = 0) -> str:
        return self.tool("run", self.write(content), "--json", *flags, status=status).stdout

    def steady_lines(self, content: Json, status: int = 0) -> list[Json]:
        """The output, which must not depend on the stepping, on rewinding, or on a save and a load."""
        whole = self.output(content, status=status)
        for flags in (["--fps", "0.01"], ["--fps", "143.9"], ["--jitter", "5"], ["--fps", "3", "--verify"]):
            self.assertEqual(self.output(content, *flags, status=status), whole, flags)

        lines = [json.loads(line) for line in whole.splitlines()]
        times = [line["t"] for line in lines] or [0]
        for cut in {0, times[len(times) // 2], times[-1] * 0.37, times[-1] * 0.83}:
            parts = [
                subprocess.run(
                    [TOOL, "run", "s.json", "--json", *flags], cwd=self.folder, capture_output=True, encoding="utf-8"
                )
                for flags in (["--until", repr(cut), "--save", "s.save"], ["--load", "s.save"])
            ]
            self.assertEqual(max(part.returncode for part in parts), status, [part.stderr for part in parts])
            self.assertEqual(parts[0].stdout + parts[1].stdout, whole, f"saved and loaded at {cut}")
        return lines

    def assert_lines(self, lines: list[Json], wanted: list[str]) -> None:
        got = [" ".join(words(line)) for line in lines]
        for index, (line, text) in enumerate(zip(lines, wanted)):
            if len(words(line)) == len(text.split()) and all(map(alike, words(line), text.split())):
                got[index] = text
        self.assertEqual(got, wanted)

    def expect(self, content: Json, wanted: str, status: int = 0) -> None:
        """`wanted` is the whole output, with semicolons between its lines."""
        lines = [" ".join(line.split()) for line in wanted.split(";") if line.strip()]
        self.assert_lines(self.steady_lines(content, status), lines)
