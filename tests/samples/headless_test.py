"""Runs every sample of the windowed program without a display."""

import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

from windowed import PROGRAM, environment


class Headless(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def run_program(self, arguments: str) -> "subprocess.CompletedProcess[str]":
        return subprocess.run([PROGRAM, *arguments.split()], env=environment(SDL_VIDEODRIVER="dummy"),
                              cwd=self.folder, capture_output=True, text=True, check=False)

    def screenshot(self, arguments: str) -> bytes:
        result = self.run_program(f"{arguments} --screenshot shot.png")
        self.assertEqual((0, ""), (result.returncode, result.stderr))
        picture = (self.folder / "shot.png").read_bytes()
        self.assertEqual((b"\x89PNG", 1280, 720), struct.unpack(">4s12xII", picture[:24]))
        return picture

    def test_every_sample_draws_and_moves(self) -> None:
        for sample, frames in [("river --solve", 64), ("frontier", 25), ("skirmish", 28), ("easings", 4),
                               ("swarm --agents 500", 4), ("vale --solve", 6)]:
            with self.subTest(sample):
                first = self.screenshot(f"--sample {sample} --fps 1 --frames 1")
                self.assertNotEqual(first, self.screenshot(f"--sample {sample} --fps 1 --frames {frames}"))

    def test_the_whole_swarm_runs_under_the_inspector(self) -> None:
        self.screenshot("--sample swarm --inspector --frames 2")

    def test_a_scripted_run_repeats_exactly_and_the_inspector_shows(self) -> None:
        plain = self.screenshot("--solve --frames 3")
        self.assertEqual(plain, self.screenshot("--solve --frames 3"))
        self.assertNotEqual(plain, self.screenshot("--solve --frames 3 --inspector"))

    def test_bad_calls_are_explained(self) -> None:
        for arguments, status, cause in [("--sample rover", 2, "river"), ("--frames 0", 2, "--frames"),
                                         ("--agents -1", 2, "--agents"), ("", 1, "no display"),
                                         ("--frames 1 --screenshot no/shot.png", 1, "no/shot.png"),
                                         ("--frames 1 --scene missing.json", 1, "missing.json")]:
            with self.subTest(arguments):
                result = self.run_program(arguments)
                self.assertEqual(status, result.returncode)
                self.assertIn(cause, result.stderr)


if __name__ == "__main__":
    unittest.main()
