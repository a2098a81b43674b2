"""Every header compiles after the macros of other people's engines, and leaves those as they were.

A host whose headers are not installed is skipped, unless TACTUS_ALL_HOSTS is set.
"""

from __future__ import annotations

import os
import re
import shlex
import shutil
import subprocess
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
FOLDERS = [ROOT / "include", *sorted(ROOT.glob("extras/*/include"))]
PUSH, POP = "tactus/detail/push_macros.hpp", "tactus/detail/pop_macros.hpp"
HEADERS = {path.relative_to(folder).as_posix(): path.read_text(encoding="utf-8")
           for folder in FOLDERS for path in sorted(folder.rglob("*.hpp"))}
SET_ASIDE = re.findall(r'push_macro\("(\w+)"\)', HEADERS.pop(PUSH))
GIVEN_BACK = re.findall(r'pop_macro\("(\w+)"\)', HEADERS.pop(POP))
CXX = os.environ.get("CXX", "c++")
ENTT = [folder for folder in os.environ.get("ENTT_INCLUDE", "").split(os.pathsep) if folder]

# Unreal has no package, and MinGW's windows.h leaves out min and max in C++.
STAND_INS = """
#define check(expr) { if (!(expr)) __builtin_trap(); }
#define checkf(expr, ...) check(expr)
#define verify(expr) check(expr)
#define ensure(expr) (!!(expr))
#define TEXT(text) u##text
#define PI (3.1415926535897932f)
#define forever for (;;)
#define foreach(variable, container) for (variable : container)
#define emit
#define signals public
#define slots
#define Status int
#define Bool int
#define None 0L
#define Always 2
#define Success 0
#define min(a, b) (((a) < (b)) ? (a) : (b))
#define max(a, b) (((a) > (b)) ? (a) : (b))
#define near
#define far
#define small char
#define interface struct
"""


def code_of(text: str) -> str:
    """The text without its comments and strings."""
    return re.sub(r'//.*|"(?:\\.|[^"\\\n])*"', "", text).strip()


def words_of(text: str) -> set[str]:
    """The names in a header's code. Those in capitals or with a leading underscore are meant to be macros."""
    code = re.sub(r"(?m)^#\s*(include|define).*", "", code_of(text))
    return {word for word in re.findall(r"\b[A-Za-z]\w*", code) if not word.isupper()}


class Guards(unittest.TestCase):
    def test_every_header_opens_and_closes_with_the_guard(self) -> None:
        for name, text in HEADERS.items():
            with self.subTest(name):
                lines = [line for line in code_of(text).splitlines() if line]
                self.assertEqual(lines[:2], ["#pragma once", f"#include <{PUSH}>"])
                self.assertEqual(lines[-1], f"#include <{POP}>")
                self.assertEqual((text.count(PUSH), text.count(POP)), (1, 1))

    def test_all_that_is_set_aside_is_given_back(self) -> None:
        self.assertEqual(sorted(SET_ASIDE), sorted(GIVEN_BACK))


class Hosts(unittest.TestCase):
    def need(self, present: object, what: str) -> None:
        if not present:
            self.assertNotIn("TACTUS_ALL_HOSTS", list(os.environ), f"{what} is not installed")
            self.skipTest(f"{what} is not installed")

    def check_host(self, host: str, compiler: str = CXX, flags: list[str] | None = None) -> None:
        command = [compiler, "-std=c++20", "-Wall", "-Wextra", "-Werror", *(flags or []),
                   *(f"-I{folder}" for folder in FOLDERS), *(f"-isystem{folder}" for folder in ENTT)]

        def run(source: str, *mode: str) -> subprocess.CompletedProcess[str]:
            return subprocess.run([*command, *mode, "-xc++", "-"], input=source, capture_output=True, text=True,
                                  check=False)

        def macros_after(source: str) -> dict[str, str]:
            return dict(re.findall(r"(?m)^#define (\w+)(.*)", run(source, "-E", "-dM").stdout))

        self.need(run(host, "-E").returncode == 0, host.strip())
        ours = "".join(f"#include <{name}>\n" for name in HEADERS if ENTT or name != "tactus/entt.hpp")
        result = run(f'{host}\n{ours}#include "{HERE}/host_program.cpp"\n', "-fsyntax-only")
        self.assertEqual(result.returncode, 0, result.stderr[:4000])

        # The standard headers change some macros of their own, whose names are reserved.
        before, after = macros_after(host), macros_after(f"{host}\n{ours}")
        watched = {name for name in before if not name.startswith("_")} | set(SET_ASIDE)
        self.assertEqual([name for name in watched if before.get(name) != after.get(name)], [])

        # An empty macro may leave code that compiles, and means something else.
        plain = {name for name, text in before.items() if not text.startswith("(")} - set(SET_ASIDE)
        for name, text in HEADERS.items():
            self.assertEqual(words_of(text) & plain, set(), f"{name} uses these; add them to {PUSH}")

    def test_stand_ins(self) -> None:
        self.check_host(STAND_INS)

    def test_xlib(self) -> None:
        self.check_host("#include <X11/Xlib.h>\n#include <X11/Xutil.h>\n#include <X11/Xos.h>")

    def test_qt(self) -> None:
        self.need(shutil.which("pkg-config"), "pkg-config")
        found = subprocess.run(["pkg-config", "--cflags", "Qt6Core"], capture_output=True, text=True, check=False)
        self.need(found.returncode == 0, "Qt 6")
        self.check_host("#include <QObject>", flags=["-fPIC", *shlex.split(found.stdout.replace("-I/", "-isystem/"))])

    def test_windows(self) -> None:
        compiler = "x86_64-w64-mingw32-g++-posix"
        self.need(shutil.which(compiler), "MinGW")
        self.check_host("#include <windows.h>\n#include <windowsx.h>", compiler)


if __name__ == "__main__":
    unittest.main()
