"""Runs the samples that print to the terminal."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path


def run(program: str, *arguments: str) -> "subprocess.CompletedProcess[str]":
    path = Path(os.environ["SAMPLES_BIN"]) / program
    return subprocess.run([str(path), *arguments], capture_output=True, text=True, check=False)


class Terminal(unittest.TestCase):
    def output(self, program: str, *arguments: str) -> str:
        result = run(program, *arguments)
        self.assertEqual((0, ""), (result.returncode, result.stderr))
        return result.stdout

    def test_river_prints_each_crossing_and_the_count(self) -> None:
        lines = self.output("river").splitlines()
        self.assertEqual(11, sum("Crossing " in line for line in lines))
        self.assertEqual("Solved in 11 crossings", lines[-1])

    def test_frontier_tells_a_seeded_story(self) -> None:
        story = self.output("frontier")
        self.assertRegex(story, r"\d+\.\d\d s  Marta +Stew's ready")
        self.assertEqual(story, self.output("frontier", "1"))
        self.assertNotEqual(story.splitlines()[1:], self.output("frontier", "2").splitlines()[1:])

    def test_skirmish_can_skip_its_cutscene(self) -> None:
        self.assertIn("herb garden", self.output("skirmish"))
        skipped = self.output("skirmish", "--skip")
        self.assertNotIn("herb garden", skipped)
        self.assertIn("Keep the parsley", skipped)

    def test_vale_is_won_and_ends_alike_from_a_hundred_saves(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            *story, ending = self.output("vale", "--save", folder).splitlines()
            self.assertIn("The vale has its keeper back", story[-1])
            saves = [str(path) for path in Path(folder).glob("*.save")]
            self.assertGreaterEqual(len(saves), 100)
            self.assertEqual([ending] * len(saves), self.output("vale", "--load", *saves).splitlines())

    def test_a_recording_of_vale_verifies_in_a_new_process(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            path = str(Path(folder) / "won.recording")
            last_hash = self.output("vale", "--record", path).split()[-1]
            self.assertRegex(self.output("vale", "--verify", path), rf"^\d+ frames play as recorded.* {last_hash}")

    def test_bad_arguments_are_explained(self) -> None:
        for call, cause in [(("frontier", "-1"), "SEED"), (("frontier", "1x"), "SEED"),
                            (("skirmish", "fast"), "--skip"), (("river", "missing.json"), "missing.json"),
                            (("vale", "--load"), "FILE")]:
            result = run(*call)
            self.assertEqual((2, ""), (result.returncode, result.stdout))
            self.assertIn(cause, result.stderr)


if __name__ == "__main__":
    unittest.main()
