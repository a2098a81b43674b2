"""The README's example links none of the layers that it does not use."""

import os
import subprocess
import unittest

LIMIT = 600_000
# Classes of tactus::detail that stand for the layers.
UNUSED = ["StateWalk", "WireWriter", "WireReader", "Loader", "Tasks", "Machines", "Timers", "Holds", "Effects",
          "Cooldowns", "Trees"]


def output(*command: str) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def layers_in(program: str) -> list[str]:
    symbols = output(os.environ["NM"], "--demangle", "--defined-only", program)
    return [name for name in UNUSED if f" tactus::detail::{name}::" in symbols]


class CodeSize(unittest.TestCase):
    def test_the_example_has_no_unused_layer(self) -> None:
        self.assertEqual(layers_in(os.environ["EXAMPLE"]), [])

    def test_a_program_that_uses_them_has_them_all(self) -> None:
        self.assertEqual(layers_in(os.environ["FULL_PROGRAM"]), UNUSED)

    @unittest.skipUnless(os.environ["RELEASE"] == "1", "the limit is for release builds")
    def test_the_example_is_small(self) -> None:
        text = int(output(os.environ["SIZE"], os.environ["EXAMPLE"]).splitlines()[1].split()[0])
        self.assertLessEqual(text, LIMIT)


if __name__ == "__main__":
    unittest.main()
