"""Runs tactus-bench, and prints its figures as tables."""

from __future__ import annotations

import argparse
import json
import re
import subprocess
import sys
from pathlib import Path

# The rows that have two sides, in the order in which they are shown, with their peers.
SECTIONS = {
    "An ordinary game": {
        "game_glue": "entt::scheduler and Tweeny",
        "game": "a queue and a switch",
        "game_1k": "a queue and a switch",
        "hash": "hashing plain structs",
        "rollback": "copying plain structs",
        "save": "writing plain structs",
        "load": "reading plain structs",
    },
    "The parts of a game": {
        "ref_transition": "a switch",
        "guard": "a switch",
        "nested": "a switch",
        "ref_play": "entt::scheduler",
        "play_params": "entt::scheduler",
        "state_plays": "entt::scheduler",
        "ref_message": "std::priority_queue",
        "two_handlers": "std::priority_queue",
        "message_40": "std::priority_queue",
        "many_receivers": "std::priority_queue",
        "many_no_delay": "entt::dispatcher",
        "ref_line_tweeny": "Tweeny",
        "ref_line": "a loop by hand",
        "pointer": "a loop by hand",
        "yoyo": "a loop by hand",
        "colour": "a loop by hand",
        "spring": "a fixed-step loop by hand",
        "path": "a loop by hand",
        "clocks_1": "a queue",
        "clocks_100": "a queue for each clock",
        "clocks_10000": "a queue for each clock",
    },
    "One thing in bulk": {
        "tween_1k": "Tweeny",
        "tween_100k": "Tweeny",
        "tween_1m": "Tweeny",
        "tween_virtual": "virtual calls",
        "tween_mixed": "Tweeny",
        "tween_100k_debug": "Tweeny",
        "tween_1m_two_threads": "Tactus on one thread",
        "process_tick": "entt::scheduler",
        "sleepers": "entt::scheduler",
        "delayed_1k": "std::priority_queue",
        "delayed_100k": "std::priority_queue",
        "delayed_1m": "std::priority_queue",
        "machine": "Boost.MSM",
        "snapshot": "memcpy",
    },
    "Trees and effects": {
        "tree_idle": "one guard",
        "tree_change": "a chart",
        "effect_tick": "a timer",
    },
    "Durable tasks": {
        "durable_snapshot": "journals of one entry",
        "durable_endless": "a plain task",
    },
    "Recording": {
        "record": "a frame of game_1k",
        "record_file": "a frame of game_1k",
        "vale_seek": "a load and 600 frames",
    },
}

Figures = dict[str, "float | None"]


def output_lines(program: Path, flag: str) -> list[str]:
    return subprocess.run([str(program), flag], stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines()


def run_rows(program: Path, pattern: str) -> Figures:
    # Google Benchmark adds a suffix to each name, which would defeat a pattern that ends in $.
    names = [line.partition("/")[0] for line in output_lines(program, "--benchmark_list_tests")]
    wanted = [name for name in names if re.search(pattern, name)]
    if not wanted:
        raise ValueError(f'no row matches "{pattern}"')
    rows = (line.split() for line in output_lines(program, f"--benchmark_filter=^({'|'.join(wanted)})/"))
    return {name: None if figure == "missing" else float(figure) for name, figure, *_ in rows}


def duration(nanoseconds: float | None) -> str:
    for unit, size in (("s", 1e9), ("ms", 1e6), ("us", 1e3), ("ns", 0.0)):
        if nanoseconds is not None and nanoseconds >= size:
            return f"{nanoseconds / max(size, 1):.3g} {unit}"
    return ""


def print_tables(figures: Figures) -> None:
    left = dict(figures)
    print("A ratio is the peer's time over Tactus's, so more is better. Allocations are Tactus's, once warm.")
    for title, peers in SECTIONS.items():
        if names := [name for name in peers if name in left]:
            print(f"\n{title:<22}{'against':<27}{'ratio':>7}{'Tactus':>11}{'peer':>11}{'allocations':>13}")
        for name in names:
            ratio = left.pop(name)
            line = f"{name:<22}{peers[name]:<27}"
            if ratio is None:
                print(f"{line}  peer missing")
                continue
            times = "".join(f"{duration(left.pop(name + side)):>11}" for side in (".ns", ".peer_ns"))
            print(f"{line}{ratio:>#7.3g}{times}{left.pop(name + '.allocations'):>13.0f}")
    if left:
        print("\nMemory, growth and slowest frames")
    for name, figure in left.items():
        print(f"{name:<36}{'peer missing' if figure is None else f'{figure:.6g}':>20}")


def print_steepest_growth(figures: Figures) -> None:
    """A job that has become quadratic would be easy to miss among so many rows."""
    ratios = {
        name.removesuffix("_1k_ns"): large / small
        for name, small in figures.items()
        if name.endswith("_1k_ns") and small and (large := figures.get(name.replace("_1k_ns", "_100k_ns")))
    }
    if ratios:
        steepest = max(ratios, key=ratios.__getitem__)
        print(f"\nsteepest growth: an item of {steepest} costs {ratios[steepest]:.1f} times as much among 100,000")


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("program", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--json", action="store_true")
    parser.add_argument("pattern", nargs="?", default=".")
    arguments = parser.parse_intermixed_args()
    program = arguments.program.resolve()
    try:
        figures = run_rows(program, arguments.pattern)
    except (OSError, ValueError, re.error) as error:
        print(f"bench: {error}", file=sys.stderr)
        return 1
    except subprocess.CalledProcessError as error:
        print(f"bench: {program.name} failed with status {error.returncode}", file=sys.stderr)
        return 1
    print_tables(figures)
    print_steepest_growth(figures)
    if arguments.json:
        print(json.dumps(figures))
    return 0


if __name__ == "__main__":
    sys.exit(main())
