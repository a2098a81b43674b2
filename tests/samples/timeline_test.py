"""Drags Vale's timeline back with a real mouse, takes over, and checks the recordings that this leaves."""

import os
import re
import subprocess
import unittest
from pathlib import Path

from desktop import DesktopTest

STRIP_Y = 144
BUTTONS_Y = 114
TAKE_OVER_X, WRITE_X = 775, 902


def time_of(line: str) -> float:
    return float(line.split()[0])


class Timeline(DesktopTest):
    def verified_frames(self, name: str) -> int:
        result = subprocess.run([Path(os.environ["SAMPLES_BIN"]) / "vale", "--verify", self.folder / name],
                                capture_output=True, text=True, check=False)
        self.assertEqual((0, ""), (result.returncode, result.stderr))
        return int(re.split(r"\D", result.stdout)[0])

    def test_drags_back_and_takes_over(self) -> None:
        self.start("--sample", "vale", "--fps", "10", "--inspector", "--record", "all.recording")
        self.xdotool("mousemove", 300, 500, "keydown", "d")
        first_meeting = time_of(self.expect("You came"))
        self.xdotool("keyup", "d", "key", "F8")
        self.expect("Written to bug.recording")
        self.assertGreaterEqual(self.verified_frames("bug.recording"), round(first_meeting * 10))

        self.xdotool("mousemove", 1250, STRIP_Y, "mousedown", 1)
        self.expect("This is a replay")
        self.xdotool("mousemove", 900, STRIP_Y, "mousemove", 400, STRIP_Y)
        self.wait_until(lambda: min(self.row(STRIP_Y, 568, 569)[:3]) > 200, "the present is at the strip's start")
        self.xdotool("mouseup", 1)
        self.click(TAKE_OVER_X, BUTTONS_Y)
        self.assertLess(time_of(self.expect("Taken over")), first_meeting)

        # The hero is back at the start, so he has a sword again and can meet the elder anew.
        self.xdotool("key", "j")
        self.expect("cuts")
        self.xdotool("keydown", "d")
        second_meeting = time_of(self.expect("You came"))
        self.xdotool("keyup", "d")
        self.click(WRITE_X, BUTTONS_Y)
        self.wait_until((self.folder / "tactus.recording").exists, "the recording is written")
        for name in ("tactus.recording", "all.recording"):
            self.assertGreaterEqual(self.verified_frames(name), round(second_meeting * 10))


if __name__ == "__main__":
    unittest.main()
