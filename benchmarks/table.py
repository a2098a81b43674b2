"""Runs tactus-bench, times the compiler on our header and EnTT's, and prints the figures beside their targets."""

from __future__ import annotations

import argparse
import json
import re
import shlex
import statistics
import subprocess
import sys
import time
from pathlib import Path

# The peer's time over ours: at least this.
RATIOS = {
    "tween_1k": ("Tweeny", 5),
    "tween_100k": ("Tweeny", 10),
    "tween_1m": ("Tweeny", 4),
    "tween_virtual": ("virtual calls", 6),
    "tween_mixed": ("Tweeny", 3),
    "churn": ("entt::scheduler", 2),
    "process_tick": ("entt::scheduler", 1.5),
    "sleepers": ("entt::scheduler", 10),
    "delayed_1k": ("std::priority_queue", 1.2),
    "delayed_100k": ("std::priority_queue", 5),
    "delayed_1m": ("std::priority_queue", 8),
    "immediate": ("entt::dispatcher", 0.5),
    "machine": ("Boost.MSM", 1),
    "snapshot": ("memcpy", 0.5),
    "header": ("<entt/entt.hpp>", 2),
}
# At most this.
COSTS = {"tween_bytes": 200, "message_bytes": 96, "snapshot_bytes": 160, "warm_allocations": 0}

Figures = dict[str, "float | None"]


def run_rows(build: Path, pattern: str) -> Figures:
    command = [str(build / "bin" / "tactus-bench"), f"--benchmark_filter={pattern}"]
    output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    rows = (line.split() for line in output.splitlines())
    return {name: None if figure == "missing" else float(figure) for name, figure, *_ in rows}


def time_headers(build: Path) -> Figures:
    """Compiles a file that only includes each header, with the benchmarks' compiler and include paths."""
    commands = json.loads((build / "compile_commands.json").read_text(encoding="utf-8"))
    words = shlex.split(next(c["command"] for c in commands if c["file"].endswith("benchmarks/harness.cpp")))
    if "-DBENCH_HAS_ENTT" not in words:
        return {"header": None}
    paths = [word for last, word in zip(words, words[1:]) if word.startswith(("-I", "-isystem")) or last == "-isystem"]

    def compile_once(header: str) -> float:
        start = time.perf_counter_ns()
        command = [words[0], "-std=c++20", *paths, "-fsyntax-only", "-x", "c++", "-"]
        subprocess.run(command, input=f"#include <{header}>\n", text=True, check=True)
        return time.perf_counter_ns() - start

    times = [(compile_once("tactus/tactus.hpp"), compile_once("entt/entt.hpp")) for _ in range(7)]
    ours, peer = (statistics.median(side) for side in zip(*times))
    return {"header": peer / ours, "header.ns": ours, "header.peer_ns": peer}


def duration(nanoseconds: float | None) -> str:
    for unit, size in (("s", 1e9), ("ms", 1e6), ("us", 1e3), ("ns", 0.0)):
        if nanoseconds is not None and nanoseconds >= size:
            return f"{nanoseconds / max(size, 1):.3g} {unit}"
    return ""


def print_tables(figures: Figures) -> None:
    left = dict(figures)
    print(f"{'row':<16}{'against':<21}{'ratio':>7}{'target':>8}{'Tactus':>11}{'peer':>11}")
    for name, (peer, target) in RATIOS.items():
        if name in left:
            ratio = left.pop(name)
            times = "".join(f"{duration(left.pop(name + side, None)):>11}" for side in (".ns", ".peer_ns"))
            verdict = "peer missing" if ratio is None else "" if ratio >= target else "MISSED"
            shown = "" if ratio is None else f"{ratio:.2f}"
            print(f"{name:<16}{peer:<21}{shown:>7}{target:>8}{times}  {verdict}".rstrip())
    print(f"\n{'cost':<37}{'figure':>7}{'target':>8}")
    for name, most in COSTS.items():
        if (cost := left.pop(name, None)) is not None:
            print(f"{name:<37}{cost:>7.0f}{most:>8}  {'' if cost <= most else 'MISSED'}".rstrip())
    print()
    for name, figure in left.items():
        print(f"{name:<36}{'peer missing' if figure is None else f'{figure:.6g}':>16}")


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("build", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--json", action="store_true")
    parser.add_argument("pattern", nargs="?", default=".")
    arguments = parser.parse_intermixed_args()
    arguments.build = arguments.build.parents[1]
    try:
        figures = run_rows(arguments.build, arguments.pattern)
        if re.search(arguments.pattern, "header"):
            figures |= time_headers(arguments.build)
    except (OSError, re.error, subprocess.CalledProcessError) as error:
        print(f"bench: {error}", file=sys.stderr)
        return 1
    print_tables(figures)
    if arguments.json:
        print(json.dumps(figures))
    return 0


if __name__ == "__main__":
    sys.exit(main())
