"""Runs the programs of two builds on the same random worlds and scenes, and shows where they first differ."""

import argparse
import itertools
import json
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

import scenes

TIME_LIMIT = 120  # for one program, in seconds
# A few seeds make loops that print millions of lines. Their runs are cut short, and compared that far.
LINE_LIMIT = 50_000
CONTEXT = 5  # lines shown before a difference
# The tool also gives 1, after an error of the runtime that a scene may well cause.
GOOD_STATUSES = {"worlds": {0}, "tactus": {0, 1}}
# The wording of an error may change, so only its time is compared.
ERROR = re.compile(r"^.*: (error at \S+ s): .*$", re.MULTILINE)


@dataclass(frozen=True)
class Case:
    """Each command is the name of a program and its arguments. Only the release runs `preparation`."""

    command: list[str]
    preparation: list[str] | None = None


@dataclass(frozen=True)
class Run:
    command: str
    lines: list[str]
    good: bool  # it neither crashed nor hung, and accepted its input
    cut: bool


@dataclass(frozen=True)
class Verdict:
    lines: int = 0  # that agree
    cut: bool = False
    fault: str = ""


def world(seed: int, folder: Path, without: list[str]) -> Case:
    return Case(["worlds", "world", str(seed), str(seed), *world_options(without)])


def world_save(seed: int, folder: Path, without: list[str]) -> Case:
    arguments = [str(seed), str(seed), str(folder), *world_options(without)]
    return Case(["worlds", "load", *arguments], ["worlds", "write", *arguments])


def world_options(without: list[str]) -> list[str]:
    return [word for name in without for word in ("--without", name)]


def scene(seed: int, folder: Path, without: list[str]) -> Case:
    author = scenes.Author(seed, without)
    path = folder / "scene.json"
    path.write_text(json.dumps(author.scene(), indent=1), encoding="utf-8")
    return Case(["tactus", "run", str(path), "--json", *author.stepping()])


def scene_save(seed: int, folder: Path, without: list[str]) -> Case:
    command = scene(seed, folder, without).command
    save = str(folder / "scene.save")
    # Half of these are instants at which much is due.
    until = (seed % 32) / 8 + (seed // 32 % 2) * 0.03
    return Case([*command, "--load", save], [*command, "--until", str(until), "--save", save])


PARTS: dict[str, Callable[[int, Path, list[str]], Case]] = {
    "worlds": world, "world-saves": world_save, "scenes": scene, "scene-saves": scene_save,
}


def run(programs: Path, command: list[str], line_limit: int = LINE_LIMIT) -> Run:
    words = [str(programs / command[0]), *command[1:]]
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as errors:
        child = subprocess.Popen(words, stdout=subprocess.PIPE, stderr=errors, encoding="utf-8", errors="replace")
        with child:
            timer = threading.Timer(TIME_LIMIT, child.kill)
            timer.start()
            lines = [line.rstrip("\n") for line in itertools.islice(child.stdout or [], line_limit)]
            if len(lines) == line_limit:
                child.kill()
            status = child.wait()
            late = timer.finished.is_set()
            timer.cancel()
        if len(lines) == line_limit:
            return Run(shlex.join(words), lines, good=True, cut=True)
        errors.seek(0)
        # Warnings about a scene file are advice, which the release does not give.
        lines += [line for line in ERROR.sub(r"\1", errors.read()).splitlines() if ": warning: " not in line]
    lines.append(f"no end after {TIME_LIMIT} s" if late else f"status {status}")
    return Run(shlex.join(words), lines, good=status in GOOD_STATUSES[command[0]], cut=False)


def up_to_cut_loop(release: Run) -> Run:
    """The release fails a busy loop because it was loaded, which is corrected. Such runs are compared up to there."""
    cut = "loaded loop cut"
    if cut not in release.lines:
        return release
    return replace(release, lines=release.lines[:release.lines.index(cut)], cut=True)


def up_to_refused_save(release: Run, tree: Run) -> tuple[Run, Run]:
    """The release refuses to save a busy world, which is corrected. Such runs are compared up to there."""
    refusal = "save cannot_capture"
    if refusal not in release.lines:
        return release, tree
    # The error is printed first.
    end = release.lines.index(refusal) - 1
    if tree.lines[end:end + 1] != ["save none"]:
        return release, tree
    return replace(release, lines=release.lines[:end], cut=True), replace(tree, lines=tree.lines[:end], cut=True)


def indented(lines: list[str]) -> str:
    return "".join(f"           {line}\n" for line in lines)


def describe_failure(whose: str, failed: Run) -> str:
    return f"{whose} did not finish:\n{indented(failed.lines[-CONTEXT:])}  It ran:  {failed.command}\n"


def describe_difference(release: Run, tree: Run) -> str:
    pairs = itertools.zip_longest(release.lines, tree.lines, fillvalue="(nothing more)")
    index, (old, new) = next((index, pair) for index, pair in enumerate(pairs) if pair[0] != pair[1])
    return (f"line {index + 1} differs:\n{indented(release.lines[max(0, index - CONTEXT):index])}"
            f"  release: {old}\n  tree:    {new}\n  They ran:\n{indented([release.command, tree.command])}")


@dataclass(frozen=True)
class Comparison:
    part: str
    release: Path
    tree: Path
    output: Path
    without: list[str]

    def check_seed(self, seed: int) -> Verdict:
        """The seed's files are kept only if it fails."""
        folder = self.output / str(seed)
        folder.mkdir(parents=True)
        case = PARTS[self.part](seed, folder, self.without)
        if case.preparation:
            prepared = run(self.release, case.preparation)
            if not prepared.good:
                return Verdict(fault=describe_failure("the release", prepared))
            if prepared.cut:
                shutil.rmtree(folder)
                return Verdict(cut=True)
        release = up_to_cut_loop(run(self.release, case.command))
        tree = run(self.tree, case.command, len(release.lines) if release.cut else LINE_LIMIT)
        release, tree = up_to_refused_save(release, tree)
        if release.good and release.lines == tree.lines:
            shutil.rmtree(folder)
            return Verdict(len(release.lines), release.cut)

        for name, kept in (("release", release), ("tree", tree)):
            (folder / f"{name}.txt").write_text("\n".join(kept.lines) + "\n", encoding="utf-8")
        if not release.good:
            fault = describe_failure("the release", release)
        else:
            fault = describe_difference(release, tree)
            fault += "" if tree.good else "  And " + describe_failure("the working tree", tree)
        return Verdict(fault=f"{fault}  Outputs: {folder}/release.txt and tree.txt\n")

    def check(self, seeds: range, jobs: int) -> bool:
        began = time.monotonic()
        shutil.rmtree(self.output, ignore_errors=True)
        lines = cut = 0
        pool = ThreadPoolExecutor(jobs)
        try:
            for seed, verdict in zip(seeds, pool.map(self.check_seed, seeds)):
                if verdict.fault:
                    print(f"{self.part}: FAILED at seed {seed}: {verdict.fault}"
                          f"  Repeat:  scripts/check-release --first {seed} --seeds 1 {self.part}", flush=True)
                    return False
                lines += verdict.lines
                cut += verdict.cut
        finally:
            pool.shutdown(cancel_futures=True)
        print(f"{self.part}: ok: {len(seeds)} seeds ({cut} cut short), {lines} lines, {time.monotonic() - began:.0f} s",
              flush=True)
        return True


def read_corrected(path: Path, known: set[str]) -> list[str]:
    names = []
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        name, *reason = line.split()
        if name not in known:
            sys.exit(f'{path}:{number}: no world or scene has the feature "{name}"')
        if not reason:
            sys.exit(f'{path}:{number}: say why "{name}" is left out')
        print(f"left out: {name}: {' '.join(reason)}", flush=True)
        names.append(name)
    return names


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--release", type=Path, required=True, help="the folder of the release's programs")
    parser.add_argument("--tree", type=Path, required=True, help="the folder of the working tree's programs")
    parser.add_argument("--output", type=Path, required=True, help="where a failing seed's files are kept")
    parser.add_argument("--corrected", type=Path, default=Path(__file__).with_name("corrected.txt"))
    parser.add_argument("--first", type=int, default=1)
    parser.add_argument("--seeds", type=int, required=True)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("parts", nargs="+", choices=PARTS)
    arguments = parser.parse_args()

    of_worlds = set(subprocess.check_output([arguments.release / "worlds", "features"], encoding="utf-8").split())
    corrected = read_corrected(arguments.corrected, of_worlds | set(scenes.FEATURES))
    passed = True
    for part in arguments.parts:
        without = [name for name in corrected if name in (of_worlds if part.startswith("world") else scenes.FEATURES)]
        comparison = Comparison(part, arguments.release, arguments.tree, arguments.output / part, without)
        passed &= comparison.check(range(arguments.first, arguments.first + arguments.seeds), arguments.jobs)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
