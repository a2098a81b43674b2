"""Records runs and plays them again, and looks into saves and recordings."""

import json
import subprocess
import unittest
import zlib

from harness import CASES, EXAMPLES, ROOT, TOOL, Json, ToolTest, mark, play, scene, seq, tween, wait

DOOR = json.loads((ROOT / "samples" / "scenes" / "door.json").read_text())


def late_tween(goal: float) -> Json:
    return scene(play(0, mark("early")), play(2, tween("x", goal, 1)), samples=[1, 2.5, 4])


class Replay(ToolTest):
    def replay(self, content: Json, *flags: str, status: int = 0) -> subprocess.CompletedProcess[str]:
        return self.tool("run", self.write(content), "--json", "--replay", "r", *flags, status=status)

    def test_every_scene_prints_the_same_lines_again(self) -> None:
        for path in EXAMPLES + CASES:
            plain = subprocess.run([TOOL, "run", str(path), "--fps", "7"], capture_output=True, encoding="utf-8")
            for flags in (["--fps", "7", "--record", "r"], ["--replay", "r"]):
                again = self.tool("run", str(path), *flags, status=plain.returncode)
                self.assertEqual(again.stdout, plain.stdout, path)

    def test_from_a_time_on(self) -> None:
        whole = self.output(DOOR, "--jitter", "3", "--record", "r").splitlines()
        for start in (0, 0.5, 0.75, 0.76, 3.75, 4.5, 9):
            wanted = [line for line in whole if json.loads(line)["t"] >= start]
            self.assertEqual(self.replay(DOOR, "--from", str(start)).stdout.splitlines(), wanted, start)

    def test_a_run_that_began_with_a_save(self) -> None:
        self.output(DOOR, "--until", "0.6", "--save", "s")
        rest = self.output(DOOR, "--load", "s", "--record", "r")
        self.assertEqual(self.replay(DOOR).stdout, rest)

    def test_an_edit_is_named_by_its_time_and_its_fields(self) -> None:
        self.output(late_tween(5), "--record", "r")
        result = self.replay(late_tween(6), status=1)
        self.assertIn("r: error: the scene now goes differently, at 2 s. At 4 s", result.stderr)
        self.assertIn("game.values[0]: 5 != 6", result.stderr)
        self.assertEqual([json.loads(line)["t"] for line in result.stdout.splitlines()], [0, 1])
        self.replay({**late_tween(5), "about": "only words"})

    def test_an_edit_to_a_machine_is_named_when_it_takes_effect(self) -> None:
        self.output(DOOR, "--record", "r")
        edited = json.loads(json.dumps(DOOR).replace('"after": 2', '"after": 2.5'))
        self.assertIn("goes differently, at 1 s", self.replay(edited, status=1).stderr)

    def test_an_edit_that_only_prints_another_line_is_found(self) -> None:
        self.output(DOOR, "--record", "r")
        edited = json.loads(json.dumps(DOOR))
        edited["machines"]["door"]["states"][2]["enter"] = [mark("creak")]
        self.assertIn("goes differently, at 1 s", self.replay(edited, status=1).stderr)

    def test_an_edit_to_how_the_scene_begins_is_found(self) -> None:
        self.output(late_tween(5), "--record", "r")
        edits: list[Json] = [{"entities": {"a": {"values": {"x": 1}}}}, {"script": []}]
        for edit in edits:
            self.assertIn("goes differently, at 0 s", self.replay({**late_tween(5), **edit}, status=1).stderr)

    def test_a_file_that_was_cut_short_plays_with_a_warning(self) -> None:
        whole = self.output(DOOR, "--record", "r")
        file = (self.folder / "r").read_bytes()
        self.write(file[:len(file) // 2], "r")
        result = self.replay(DOOR)
        self.assertIn("r: warning: the recording was cut short", result.stderr)
        self.assertTrue(result.stdout and whole.startswith(result.stdout) and whole != result.stdout)

    def test_a_recording_of_another_release_plays_with_a_warning(self) -> None:
        whole = self.output(DOOR, "--record", "r")
        file = (self.folder / "r").read_bytes()
        head = file[:12] + (90_000).to_bytes(4, "little") + file[16:20]
        self.write(head + zlib.crc32(head).to_bytes(4, "little") + file[24:], "r")
        result = self.replay(DOOR)
        self.assertIn("r: warning: Tactus 9.0.0 made the recording", result.stderr)
        self.assertEqual(result.stdout, whole)

    def test_bad_files_and_calls_are_refused_with_their_cause(self) -> None:
        self.output(DOOR, "--record", "r", "--save", "s")
        file = bytearray((self.folder / "r").read_bytes())
        file[len(file) // 2] ^= 4
        self.write(bytes(file), "damaged")
        for flags, cause in [(["--replay", "damaged"], "is damaged at byte"), (["--replay", "s"], "this is a save"),
                             (["--replay", "s.json"], "not a Tactus recording"), (["--replay", "x"], "does not exist"),
                             (["--record", "s.json"], "already used"), (["--record", "x/r"], "does not exist"),
                             (["--from", "1"], "--replay"), (["--replay", "r", "--fps", "5"], "excludes")]:
            result = self.tool("run", "s.json", *flags, status=2)
            self.assertIn(cause, result.stderr)
            self.assertEqual(result.stdout, "")


class Stored(ToolTest):
    def show(self, path: str) -> Json:
        return json.loads(self.tool("show", path).stdout)

    def test_a_save_is_shown_with_its_names_as_text(self) -> None:
        name = 'a "b"\n</é>'
        self.output(scene(entities={name: {"values": {"x": 0.1}}}), "--until", "2", "--save", "s")
        shown = self.show("s")
        self.assertEqual((shown["tactus_save"], shown["time"], shown["game"]["values"]), (2, 2 * 705_600_000, [0.1]))
        self.assertIn(name, [node["data"].get("name") for node in shown["nodes"]])

    def test_the_saves_of_release_0_1_0_are_shown(self) -> None:
        for name in ("work", "actions", "machines", "version1"):
            self.assertEqual(self.show(str(ROOT / "tests" / "persist" / "data" / f"{name}.save"))["tactus_save"], 1)

    def test_a_recording_is_shown_by_its_chunks(self) -> None:
        self.output(scene(play(0, seq(wait(1), mark("m")))), "--fps", "2", "--record", "r")
        shown = self.show("r")
        self.assertEqual((shown["tactus_recording"], shown["last_frame"], shown["cut_short"]), (1, 2, False))
        self.assertEqual(shown["chunks"][0]["save"]["game"]["values"], [0])
        self.assertEqual([chunk for chunk in shown["chunks"] if chunk["chunk"] == "frame"],
                         [{"chunk": "frame", "time": 352_800_000, "input": {"sample": 0}}] * 2)

    def test_diff_lists_the_fields_and_its_status_tells(self) -> None:
        for name, until in [("a", "2.5"), ("b", "2.75")]:
            self.output(late_tween(4), "--until", until, "--save", name)
        self.assertEqual(self.tool("diff", "a", "a").stdout, "")
        result = subprocess.run([TOOL, "diff", "a", "b"], cwd=self.folder, capture_output=True, encoding="utf-8")
        self.assertEqual((result.returncode, result.stderr), (1, ""))
        self.assertEqual(result.stdout.splitlines()[:2], ["game.values[0]: 2 != 3", "time: 1764000000 != 1940400000"])

    def test_other_files_are_refused_with_their_cause(self) -> None:
        self.output(DOOR, "--record", "r", "--save", "s")
        self.write((self.folder / "s").read_bytes()[:-1], "cut")
        self.write("", "empty")
        for call, cause in [(["show", "s.json"], "not a Tactus save or recording"), (["show", "cut"], "cut short"),
                            (["show", "empty"], "empty"), (["show", "."], "cannot read"), (["diff", "s"], "2"),
                            (["diff", "s", "r"], "diff compares saves"), (["diff", "x", "s"], "x: error: cannot read")]:
            result = self.tool(*call, status=2)
            self.assertIn(cause, result.stderr)
            self.assertEqual(result.stdout, "")


if __name__ == "__main__":
    unittest.main()
