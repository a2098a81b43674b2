"""Runs the windowed program on an X server of the test's own.

Each step waits for a line of the story or for the picture to change, never for a time.
"""

import queue
import struct
import subprocess
import tempfile
import threading
import time
import unittest
from collections.abc import Callable
from pathlib import Path

from windowed import PROGRAM, environment

PATIENCE = 120  # seconds, after which a step has failed
WIDTH, HEIGHT = 1280, 720


class DesktopTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        server = subprocess.Popen(["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-fbdir", folder.name,
                                   "-screen", "0", f"{WIDTH}x{HEIGHT}x24"],
                                  stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        self.addCleanup(server.communicate)
        self.addCleanup(server.terminate)
        assert server.stdout
        number = server.stdout.readline().strip()
        self.assertTrue(number, "Xvfb did not start")
        self.env = environment(SDL_VIDEODRIVER="x11", DISPLAY=f":{number}")
        self.lines: queue.Queue[str] = queue.Queue()

    def start(self, *arguments: str) -> None:
        program = subprocess.Popen([PROGRAM, "--story", *arguments], env=self.env, cwd=self.folder,
                                   stdout=subprocess.PIPE, text=True)

        def read() -> None:
            assert program.stdout
            with program.stdout:
                for line in program.stdout:
                    self.lines.put(line)
            self.lines.put("")

        def stop() -> None:
            self.addCleanup(program.kill)
            program.terminate()  # which SDL takes for closing the window
            self.assertEqual(0, program.wait(PATIENCE))

        threading.Thread(target=read, daemon=True).start()
        self.addCleanup(stop)
        self.wait_until(lambda: any(self.row(20)), "the menu is drawn")

    def expect(self, words: str) -> str:
        while words not in (line := self.lines.get(timeout=PATIENCE)):
            self.assertTrue(line, f"the program ended before it said: {words}")
        return line

    def row(self, y: int, left: int = 0, right: int = WIDTH) -> bytes:
        """Pixels of the screen, which Xvfb keeps in an XWD file."""
        with open(self.folder / "Xvfb_screen0", "rb") as screen:
            header = struct.unpack(">25I", screen.read(100))
            screen.seek(header[0] + 12 * header[19] + y * header[12] + 4 * left)
            return screen.read(4 * (right - left))

    def wait_until(self, condition: Callable[[], bool], what: str) -> None:
        deadline = time.monotonic() + PATIENCE
        while not condition():
            self.assertLess(time.monotonic(), deadline, what)
            time.sleep(0.02)

    def xdotool(self, *arguments: object) -> None:
        subprocess.run(["xdotool", *map(str, arguments)], env=self.env, check=True)

    def click(self, x: int, y: int) -> None:
        self.xdotool("mousemove", x, y, "click", "--delay", 1, 1)
