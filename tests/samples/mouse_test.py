"""Plays the windowed samples with real mouse clicks."""

import unittest

from desktop import DesktopTest

FIGURES = ["priest 1", "priest 2", "priest 3", "devil 1", "devil 2", "devil 3"]
BUTTONS = ["Restart", "Hint", "Solve", "Pause", "Slow", "Save", "Load"]
BAR_Y = 700


class Mouse(DesktopTest):
    def setUp(self) -> None:
        super().setUp()
        self.seats = ["", ""]
        self.side = -1

    def press(self, button: str, answer: str) -> str:
        self.click(53 + 98 * BUTTONS.index(button), BAR_Y)
        return self.expect(answer)

    def move(self, figure: str) -> None:
        if figure in self.seats:
            seat = self.seats.index(figure)
            self.seats[seat] = ""
            self.click(640 + 176 * self.side + 64 * seat - 32, 460)
            self.expect(f"{figure:8} is ashore")
        else:
            self.seats[self.seats.index("")] = figure
            self.click(640 + self.side * (314 + 56 * FIGURES.index(figure)), 450)
            self.expect(f"{figure:8} is in the boat")

    def cross(self, *crew: str) -> str:
        leaving = [figure for figure in self.seats if figure and figure not in crew]
        for figure in leaving + [figure for figure in crew if figure not in self.seats]:
            self.move(figure)
        self.click(640 + 176 * self.side, 520)
        self.side = -self.side
        return self.expect("Crossing")

    def test_wins_the_river_game(self) -> None:
        self.start("--fps", "1")
        p1, p2, p3, d1, d2, d3 = FIGURES
        for crew in [(d1, d2), (d1,), (d1, d3), (d1,), (p1, p2), (p1, d2), (p1, p3), (d3,), (d3, d1), (d3,)]:
            self.cross(*crew)
        self.assertIn("Crossing 11", self.cross(d3, d2))
        self.expect("All six are across")

    def test_loses_it_then_restarts_and_lets_it_solve_itself(self) -> None:
        self.start("--fps", "1")
        self.cross("priest 1")
        self.expect("The devils outnumber the priests")
        self.press("Restart", "Get all six across")
        self.press("Hint", "Hint: priest 1")
        self.press("Solve", "Crossing 11")
        self.expect("All six are across")

    def test_saves_loads_and_rewinds(self) -> None:
        self.start("--fps", "2")
        self.move("devil 1")
        self.press("Save", "Saved")
        self.cross("devil 1")
        self.press("Load", "Loaded")
        self.side = -1
        self.assertIn("Crossing 1: 1 devil over", self.cross("devil 1"))

        self.click(698, BAR_Y)
        self.assertIn(" 0.00 s", self.expect("Rewound"))
        self.press("Pause", "Resumed")
        self.side, self.seats = -1, ["", ""]
        self.move("devil 1")

    def test_the_menus_move_while_the_game_is_paused(self) -> None:
        self.start("--fps", "10")
        self.press("Slow", "Slow motion")
        self.press("Pause", "Paused")
        self.press("Hint", "Hint")  # By now a paused frame is on the screen.
        water = self.row(540)
        for _ in range(3):
            banner = self.row(250)
            self.wait_until(lambda: self.row(250) != banner, "the banner moves")
        self.assertEqual(water, self.row(540))
        self.press("Pause", "Resumed")
        self.wait_until(lambda: self.row(540) != water, "the water moves")

    def test_opens_the_inspector_and_other_samples(self) -> None:
        self.start("--fps", "1000")
        sky = self.row(60, 900, 910)
        self.click(1140, 20)
        self.wait_until(lambda: self.row(60, 900, 910) != sky, "the check box opens the inspector")
        self.xdotool("key", "F1")
        self.wait_until(lambda: self.row(60, 900, 910) == sky, "F1 closes it")

        self.click(53 + 98 * 2, 20)
        self.click(640, 400)
        self.expect("The cutscene is skipped")
        self.click(53 + 98, 20)
        self.expect("Off to the mine")


if __name__ == "__main__":
    unittest.main()
