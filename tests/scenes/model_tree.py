"""The trees of model.py. Expressions are Python's own, so they are kept to what both languages write alike."""

import itertools
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Callable

from model import Entry, Node, OutOfScope, Play, World

Json = Any
Subject = tuple[str, str]


@dataclass(eq=False)
class Vigil:
    """A step that watches."""

    node: Node
    ask: Callable[[], None]
    reads: set[Subject] = field(default_factory=set)
    spent: dict[int, set[Subject]] = field(default_factory=dict)  # by branch, what would open it again
    freed: set[int] = field(default_factory=set)
    asking: Entry | None = None
    timer: Entry | None = None


def holds(outer: Node, inner: Node) -> bool:
    return outer is inner or any(holds(child, inner) for child in outer.children)


class TreePlay(Play):
    world: "TreeWorld"

    def end(self, outcome: str) -> None:
        """Its end is told before the askings that its tweens' ends cause."""
        if not self.ended:
            self.ended = True
            self.world.later(0, lambda: self.on_end(outcome))
            self.clear()

    def stop(self, node: Node) -> None:
        world = self.world
        for vigil in [vigil for vigil in world.vigils if holds(node, vigil.node)]:
            world.vigils.remove(vigil)
            world.agenda = [entry for entry in world.agenda if entry not in (vigil.asking, vigil.timer)]
        moved = [subject for subject, owner in world.owners.items() if owner is node]
        super().stop(node)
        for subject in moved:
            world.changed(subject)

    def begin_tween(self, node: Node, name: str, step: Json) -> None:
        if "set" in step:
            self.world.on_the_spot(step, node.entity)
            self.settle(node, True)
        else:
            super().begin_tween(node, name, step)

    def attempt(self, node: Node, step: Json, later: Callable[[bool], None]) -> tuple[bool | None, set[Subject]]:
        """Gives the outcome of a step that never waits, with what it read. Any other outcome goes to `later`."""
        at_once: list[bool] = []
        reports = [at_once.append]
        self.world.readings.append(set())
        self.child(node, step, lambda good: reports[-1](good))
        reports.append(later)
        return next(iter(at_once), None), self.world.readings.pop()

    def watch(self, node: Node, step: Json, ask: Callable[[], None]) -> Vigil:
        vigil = Vigil(node, ask)
        self.world.vigils.append(vigil)

        def tick() -> None:
            vigil.timer = self.later(step["every"], tick)
            if vigil.asking is None:
                self.world.ask(vigil)

        if "every" in step:
            vigil.timer = self.later(step["every"], tick)
        return vigil

    def asked(self, vigil: Vigil, text: str) -> float:
        self.world.readings.append(vigil.reads)
        value = self.world.value(text, vigil.node.entity)
        self.world.readings.pop()
        return value

    def switch(self, node: Node) -> None:
        for child in node.children:
            self.stop(child)
        node.children = []

    def begin(self, node: Node, step: Json) -> None:
        world, entity = self.world, node.entity
        if "check" in step:
            self.settle(node, bool(world.value(step["check"], entity)))
        elif "if" in step:
            chosen = step["then"] if world.value(step["if"], entity) else step.get("else", {"sequence": []})
            self.child(node, chosen, lambda good: self.settle(node, good))
        elif "invert" in step:
            self.child(node, step["invert"], lambda good: self.settle(node, not good))
        elif "try" in step:
            self.child(node, step["try"], lambda good: self.settle(node, True))
        elif "retry" in step:
            self.chain(node, itertools.repeat(step["retry"], step["times"]), False)
        elif "need" in step:
            self.begin_need(node, step["parallel"], step["need"])
        elif "cooldown" in step and not world.ready(entity, step["cooldown"]):
            self.settle(node, False)
        elif "cooldown" in step:
            world.cool_down(entity, step["cooldown"], step["time"])
            self.child(node, step["do"], lambda good: self.settle(node, good))
        elif "wait_until" in step or "while" in step:
            self.begin_test(node, step, "while" in step)
        elif "priority" in step or "best" in step or "loop" in step:
            getattr(self, f"begin_{next(iter(step))}")(node, step)
        elif isinstance(step.get("wait"), str):
            super().begin(node, {"wait": world.value(step["wait"][1:], entity)})
        else:
            super().begin(node, step)

    def begin_need(self, node: Node, steps: list[Json], need: int) -> None:
        outcomes: list[bool] = []

        def tally(good: bool) -> None:
            outcomes.append(good)
            if outcomes.count(True) == need or len(steps) - outcomes.count(False) < need:
                self.settle(node, good)

        for step in steps:
            self.child(node, step, tally)

    def begin_test(self, node: Node, step: Json, goes_on: bool) -> None:
        def ask() -> None:
            vigil.reads = set()
            if bool(self.asked(vigil, step["while" if goes_on else "wait_until"])) != goes_on:
                self.settle(node, not goes_on)

        vigil = self.watch(node, step, ask)
        ask()
        if goes_on:
            self.child(node, step["do"], lambda good: self.settle(node, good))

    def begin_loop(self, node: Node, step: Json) -> None:
        dormant = [False]

        def begin_pass() -> None:
            vigil.reads, dormant[0] = set(), False
            self.switch(node)
            outcome, reads = self.attempt(node, step["loop"], lambda good: begin_pass())
            if outcome is not None:
                vigil.reads, dormant[0] = reads, True

        vigil = self.watch(node, step, lambda: begin_pass() if dormant[0] else None)
        begin_pass()

    def begin_best(self, node: Node, step: Json) -> None:
        running: list[int] = []

        def choose() -> None:
            vigil.reads = set()
            scores = [self.asked(vigil, branch["score"]) for branch in step["best"]]
            if max(scores) <= 0:
                self.settle(node, False)
            elif not running or scores[running[0]] <= 0 or max(scores) - scores[running[0]] > step.get("margin", 0):
                running[:] = [scores.index(max(scores))]
                self.switch(node)
                self.child(node, step["best"][running[0]]["do"], lambda good: self.settle(node, good))

        vigil = self.watch(node, step, choose)
        choose()

    def first_open(self, vigil: Vigil, step: Json, running: list[int]) -> int | None:
        vigil.reads = set()
        vigil.spent = {index: reads for index, reads in vigil.spent.items() if index not in vigil.freed}
        vigil.freed = set()
        chosen = None
        for index, branch in enumerate(step["priority"]):
            if chosen is not None and index not in vigil.spent:
                continue
            is_held = step.get("hold") and index in running
            if "when" in branch and not is_held and not self.asked(vigil, branch["when"]):
                vigil.spent.pop(index, None)
            elif index not in vigil.spent:
                chosen = index
        return chosen

    def begin_priority(self, node: Node, step: Json) -> None:
        running: list[int] = []

        def ended(good: bool | None, reads: set[Subject]) -> None:
            if good:
                self.settle(node, True)
            elif good is not None:
                vigil.spent[running.pop()] = reads
                choose()

        def choose() -> None:
            chosen = self.first_open(vigil, step, running) if node.running else None
            if chosen is None:
                self.settle(node, False)
            elif chosen not in running:
                running[:] = [chosen]
                self.switch(node)
                ended(*self.attempt(node, step["priority"][chosen]["do"], lambda good: ended(good, set())))

        vigil = self.watch(node, step, choose)
        choose()


class Names(dict[str, Any]):
    """What an expression may name."""

    def __init__(self, world: "TreeWorld", entity: str) -> None:
        super().__init__(ready=lambda name: world.ready(entity, name), min=min, max=max, abs=abs)
        self.world, self.entity = world, entity

    def __missing__(self, name: str) -> float:
        self.world.note((self.entity, name))
        owner = self.world.owners.get((self.entity, name))
        return float(owner.curve() if owner else self.world.values[self.entity][name])


class TreeWorld(World):
    def __init__(self, scene: Json) -> None:
        self.vigils: list[Vigil] = []  # in the order in which their steps began
        self.readings: list[set[Subject]] = []
        self.cooldowns: dict[Subject, Entry] = {}
        self.askings = 0
        super().__init__(scene)
        for name, values in self.values.items():
            self.values[name] = dict(sorted({**scene["variables"], **values}.items()))

    def play(self, step: Json, entity: str, on_end: Callable[[str], None], carry_on: bool = False) -> Play:
        return TreePlay(self, step, entity, on_end, carry_on)

    def note(self, subject: Subject) -> None:
        for reads in self.readings:
            reads.add(subject)

    def value(self, text: str, entity: str) -> float:
        return float(eval(text, {}, Names(self, entity)))

    def ready(self, entity: str, name: str) -> bool:
        self.note((entity, name))
        return (entity, name) not in self.cooldowns or self.time_until(self.cooldowns[entity, name]) == 0

    def cool_down(self, entity: str, name: str, time: float) -> None:
        self.agenda = [entry for entry in self.agenda if entry is not self.cooldowns.get((entity, name))]

        def over() -> None:
            del self.cooldowns[entity, name]
            self.changed((entity, name))

        self.cooldowns[entity, name] = self.later(time, over, self.clock_of(entity))
        self.changed((entity, name))

    def claim(self, entity: str, name: str, by: Play | None) -> float:
        if (entity, name) in self.owners:
            self.changed((entity, name))
        return super().claim(entity, name, by)

    def on_the_spot(self, step: Json, entity: str) -> None:
        if "set" not in step:
            return super().on_the_spot(step, entity)
        goal = self.value(step["to"][1:], entity) if isinstance(step["to"], str) else step["to"]
        if self.claim(entity, step["set"], None) != goal:
            self.changed((entity, step["set"]))
        self.values[entity][step["set"]] = goal

    def changed(self, subject: Subject) -> None:
        for vigil in self.vigils:
            freed = {index for index, reads in vigil.spent.items() if subject in reads}
            vigil.freed |= freed
            if vigil.asking is None and (freed or subject in vigil.reads):
                vigil.asking = vigil.node.play.later(0, partial(self.ask, vigil))

    def ask(self, vigil: Vigil) -> None:
        self.askings += 1
        if self.askings > 500:
            raise OutOfScope("watchers keep waking each other")
        for outer in [x for x in self.vigils if x is vigil or x.asking and holds(x.node, vigil.node)]:
            if outer in self.vigils:
                self.agenda = [entry for entry in self.agenda if entry is not outer.asking]
                outer.asking = None
                outer.ask()
