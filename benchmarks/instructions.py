"""Runs tactus-instructions under Callgrind, and prints each variant's instructions for an item beside its base's."""

from __future__ import annotations

import argparse
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path


def base_of(name: str) -> str:
    return name.partition("/")[0]


def select_cases(program: Path, pattern: str) -> dict[str, str]:
    """Maps the names that match, and those of their bases, to their sorts."""
    listing = subprocess.run([program], stdout=subprocess.PIPE, text=True, check=True).stdout
    sorts = dict(line.split() for line in listing.splitlines())
    wanted = {name for name in sorts if re.search(pattern, name)}
    if not wanted:
        raise ValueError(f'no case matches "{pattern}"')
    wanted |= {base_of(name) for name in wanted}
    return {name: sort for name, sort in sorts.items() if name in wanted}


def count(program: Path, names: list[str], keep: Path | None) -> dict[str, float]:
    counts = {}
    with tempfile.TemporaryDirectory() as folder:
        callgrind = ["valgrind", "--quiet", "--tool=callgrind", f"--callgrind-out-file={folder}/dump"]
        subprocess.run([*callgrind, str(program), *names], check=True)
        for dump in Path(folder).glob("dump.*"):
            text = dump.read_text(encoding="utf-8", errors="replace")
            label = re.search(r"^desc: Trigger: Client Request: (\S+) (\d+)$", text, re.MULTILINE)
            total = re.search(r"^totals: (\d+)$", text, re.MULTILINE)
            if label and total:
                counts[label[1]] = int(total[1]) / int(label[2])
                if keep:
                    keep.mkdir(parents=True, exist_ok=True)
                    # callgrind_annotate takes a call that began before the count for the caller's own cost.
                    profile = text.replace("\ncalls=0 ", "\ncalls=1 ")
                    (keep / f"{label[1].replace('/', '.')}.callgrind").write_text(profile, encoding="utf-8")
    if missing := [name for name in names if name not in counts]:
        raise ValueError(f"Callgrind gave no count for {', '.join(missing)}")
    return {name: counts[name] for name in names}


def print_table(sorts: dict[str, str], counts: dict[str, float]) -> None:
    ratios = {name: counts[name] / counts[base_of(name)] for name in counts}
    print(f"{'case':<32}{'sort':<10}{'base':>10}{'variant':>10}{'ratio':>7}")
    for name, sort in sorts.items():
        line = f"{name:<32}{sort:<10}{counts[base_of(name)]:>10.1f}"
        print(f"\n{line}" if sort == "base" else f"{line}{counts[name]:>10.1f}{ratios[name]:>7.2f}")
    print()
    for sort in ("unrelated", "related"):
        if names := [name for name in sorts if sorts[name] == sort]:
            worst = max(names, key=ratios.__getitem__)
            print(f"largest {sort} ratio: {ratios[worst]:.2f}, for {worst}")


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/bench --instructions", description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--keep", type=Path, metavar="FOLDER")
    parser.add_argument("pattern", nargs="?", default=".")
    arguments = parser.parse_intermixed_args()
    program = arguments.program.resolve()
    try:
        sorts = select_cases(program, arguments.pattern)
        counts = count(program, list(sorts), arguments.keep)
    except (OSError, ValueError, re.error) as error:
        print(f"bench: {error}", file=sys.stderr)
        return 1
    except subprocess.CalledProcessError as error:
        print(f"bench: {program.name} failed with status {error.returncode}", file=sys.stderr)
        return 1
    print_table(sorts, counts)
    if arguments.json:
        print(json.dumps(counts))
    return 0


if __name__ == "__main__":
    sys.exit(main())
