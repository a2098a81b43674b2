"""Runs the project's scripts on small made-up projects and systems, to show that their checks can fail."""

from __future__ import annotations

import json
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SCRIPTS = Path(__file__).resolve().parents[2] / "scripts"


class ScriptTest(unittest.TestCase):
    def setUp(self) -> None:
        self.root = Path(tempfile.mkdtemp()).resolve()
        self.addCleanup(shutil.rmtree, self.root)

    def write(self, name: str, text: str = "") -> Path:
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    def expect(self, status: int, text: str, script: str, *arguments: str, env: dict[str, str] | None = None) -> None:
        result = subprocess.run([str(SCRIPTS / script), *arguments], cwd=self.root, env=env, text=True,
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
        self.assertIn(text, result.stdout)
        self.assertEqual(status, result.returncode, result.stdout)


class LayersTest(ScriptTest):
    def setUp(self) -> None:
        super().setUp()
        for layer in ("core", "motion", "message", "action"):
            self.write(f"src/{layer}/a.hpp")

    def test_own_and_lower_layers_pass(self) -> None:
        self.write("src/action/b.cpp", '#include "a.hpp"\n#include "motion/a.hpp"\n#include <vector>\n')
        self.expect(0, "", "check-layers", ".")

    def test_each_kind_of_fault_is_named(self) -> None:
        for name, include, fault in [
            ("src/core/b.cpp", '"action/a.hpp"', ":2: core may not use action"),
            ("src/core/deep/b.hpp", '"../../motion/a.hpp"', ":2: core may not use motion"),
            ("src/message/b.cpp", "<motion/a.hpp>", ":2: message may not use motion"),
            ("include/tactus/b.hpp", '"core/a.hpp"', ":2: a public header may not use src/core"),
            ("src/misc/b.cpp", "<vector>", ": is in none of the layers"),
        ]:
            with self.subTest(name):
                path = self.write(name, f"\n#include {include}\n")
                self.expect(1, name + fault, "check-layers", ".")
                path.unlink()


@unittest.skipUnless(shutil.which("clang-tidy-19"), "needs clang-tidy-19")
class TidyTest(ScriptTest):
    def setUp(self) -> None:
        super().setUp()
        self.configure("modernize-use-nullptr")
        self.write("include/outer.hpp", '#include "inner.hpp"\n')
        self.write("include/inner.hpp", "typedef int Number;\n")
        source = self.write("a.cpp", "#include <outer.hpp>\n")
        command = f"c++ -I{self.root}/include -o a.o -c {source}"
        self.write("build/compile_commands.json", json.dumps([{"file": str(source), "command": command}]))
        self.tidy(0, "1 to check")

    def configure(self, check: str) -> None:
        self.write(".clang-tidy", f"Checks: -*,{check}\nWarningsAsErrors: '*'\nHeaderFilterRegex: '.*'\n")

    def tidy(self, status: int, text: str, name: str = "a.cpp") -> None:
        self.expect(status, text, "lib/tidy.py", "--build", "build", "--cache", "cache", name)

    def test_a_pass_is_remembered(self) -> None:
        self.tidy(0, "0 to check, 1 unchanged")

    def test_a_fault_in_a_nested_header_fails_every_time(self) -> None:
        self.write("include/inner.hpp", "int* pointer = 0;\n")
        for name in ("a.cpp", "a.cpp", "include/inner.hpp"):
            self.tidy(1, "use nullptr", name)

    def test_a_new_rule_applies_to_unchanged_files(self) -> None:
        self.configure("modernize-use-using")
        self.tidy(1, "use 'using'")

    def test_files_outside_the_build_are_checked(self) -> None:
        for name in ("stray.cpp", "stray.hpp"):
            self.write(name, "#include <outer.hpp>\nNumber* pointer = 0;\n")
            self.tidy(1, "use nullptr", name)


class SetupTest(ScriptTest):
    """The PATH holds only stand-ins and a few plain tools, so nothing is installed."""

    def setUp(self) -> None:
        super().setUp()
        self.log = self.write("bin/log")
        for tool in ("bash", "env", "dirname", "getconf", "sed", "rm", "tail"):
            (self.root / "bin" / tool).symlink_to(str(shutil.which(tool)))
        self.fake("id", "echo 0")
        self.fake("cmake", "")

    def fake(self, name: str, code: str) -> None:
        self.write(f"bin/{name}", f"#!/bin/sh\n{code}\n").chmod(0o755)

    def fake_debian(self, missing: str, apt_get: str = "") -> None:
        self.fake("dpkg-query", f'[ "$3" = {missing} ] && echo " not-installed" || echo " installed"')
        self.fake("apt-cache", "echo 'Candidate: 1.0'")
        self.fake("apt-get", f'shift 5; echo "$*" >>"{self.log}"; {apt_get}')

    def run_setup(self, status: int, text: str, *groups: str) -> list[str]:
        self.expect(status, text, "setup", *groups, env={"PATH": str(self.root / "bin"), "HOME": str(self.root)})
        return self.log.read_text(encoding="utf-8").splitlines()

    def test_a_complete_system_is_left_alone(self) -> None:
        self.fake_debian("nothing")
        self.assertEqual([], self.run_setup(0, "skipped entt", "all"))

    def test_only_what_is_missing_is_installed(self) -> None:
        self.fake_debian("gdb")
        self.assertEqual(["install -y --no-install-recommends gdb"], self.run_setup(0, "installing gdb"))

    def test_stale_lists_are_refreshed(self) -> None:
        self.fake_debian("gdb", '[ "$1" = update ] && : >updated; [ -e updated ]')
        self.assertEqual(["install", "update", "install"], [call.split()[0] for call in self.run_setup(0, "")])

    def test_a_failed_install_fails(self) -> None:
        self.fake_debian("gdb", '[ "$1" = update ]')
        self.run_setup(1, "installing gdb")

    def test_a_user_without_sudo_is_given_the_command(self) -> None:
        self.fake_debian("gdb")
        self.fake("id", "echo 1000")
        self.assertEqual([], self.run_setup(1, "as root, run: apt-get install gdb"))

    def test_other_systems_get_advice(self) -> None:
        self.run_setup(0, "libgtest-dev")

    def test_conda_may_fail(self) -> None:
        self.fake("micromamba", "echo offline; exit 1")
        self.run_setup(0, "skipped imgui (optional): micromamba failed: offline", "conda")

    def test_an_unknown_group_is_refused(self) -> None:
        self.run_setup(2, 'no group "tset"', "tset")


class BenchTest(ScriptTest):
    """The readers behind scripts/bench, with stand-ins for the benchmarks and for Valgrind."""

    def read(self, status: int, reader: str, program: str, *arguments: str) -> str:
        self.write("program", f"#!/bin/sh\n{program}\n").chmod(0o755)
        command = [sys.executable, str(SCRIPTS.parent / "benchmarks" / reader), "program", *arguments]
        result = subprocess.run(command, cwd=self.root, env={"PATH": str(self.root)}, text=True,
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
        self.assertEqual(status, result.returncode, result.stdout)
        return result.stdout

    def time(self, status: int, rows: str, pattern: str) -> str:
        program = f"case $1 in *list*) printf 'game/iterations:1\\ngame_glue/iterations:1\\n' ;; *) {rows} ;; esac"
        return self.read(status, "table.py", program, pattern)

    def count(self, status: int, totals: dict[str, int], pattern: str) -> str:
        code = '#!/bin/sh\nout=${3#*=}\n'
        for part, (label, total) in enumerate(totals.items()):
            code += f"printf 'desc: Trigger: Client Request: {label}\\ntotals: {total}\\n' >$out.{part}\n"
        self.write("valgrind", code).chmod(0o755)
        return self.read(status, "instructions.py", "echo a base; echo a/b related; echo a/c unrelated", pattern)

    def test_a_pattern_can_name_one_row_exactly(self) -> None:
        figures = "printf 'game 0.5\\ngame.ns 4000\\ngame.peer_ns 2000\\ngame.allocations 7\\n'"
        output = self.time(0, f"[ $1 = '--benchmark_filter=^(game)/' ] && {figures}", "^game$")
        self.assertRegex(output, r"\ngame .* 0.500 +4 us +2 us +7\n")

    def test_a_missing_peer_is_named(self) -> None:
        self.assertRegex(self.time(0, "echo game_glue missing EnTT", "glue"), "game_glue .* peer missing")

    def test_a_failed_row_fails(self) -> None:
        self.assertIn("failed with status 3", self.time(1, "exit 3", "game"))

    def test_a_pattern_must_match(self) -> None:
        self.assertIn('no row matches "gmae"', self.time(1, ":", "gmae"))
        self.assertIn('no case matches "z"', self.count(1, {}, "z"))

    def test_a_variant_is_shown_for_each_item_beside_its_base(self) -> None:
        self.assertRegex(self.count(0, {"a 10": 1000, "a/b 20": 3000}, "/b"), r"a/b +related +100.0 +150.0 +1.50")

    def test_a_case_without_a_count_fails(self) -> None:
        self.assertIn("no count for a/b", self.count(1, {"a 10": 1000}, "/b"))


if __name__ == "__main__":
    unittest.main()
