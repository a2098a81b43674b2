"""Plays the opening of Vale with real keys."""

import unittest

from desktop import DesktopTest


class Keys(DesktopTest):
    def press(self, key: str, answer: str) -> None:
        self.xdotool("key", key)
        self.expect(answer)

    def test_talks_saves_fights_and_loads(self) -> None:
        self.start("--sample", "vale", "--fps", "10")
        self.xdotool("mousemove", 900, 300, "keydown", "d")
        self.expect("You came")
        self.xdotool("keyup", "d")
        self.press("Tab", "Which will you have?")
        self.press("F5", "Saved")
        self.press("1", "where their teeth are not")
        self.press("Tab", "Drive the wolves")

        self.press("j", "cuts")
        self.press("space", "dashes")
        self.press("Escape", "Paused")
        for _ in range(2):
            title = self.row(215)
            self.wait_until(lambda: self.row(215) != title, "the menu moves")
        self.xdotool("key", "Down", "Down")
        self.press("Return", "Loaded")

        self.press("2", "keep your distance")
        self.press("Tab", "Drive the wolves")
        self.xdotool("click", 3)
        self.expect("casts")


if __name__ == "__main__":
    unittest.main()
