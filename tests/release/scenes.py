"""Writes seeded random scene files that use all of the scene format of release 0.1.0."""

import random
from collections.abc import Callable, Collection
from typing import Any

Json = Any

# How many seeds in a hundred have each feature. A name that features.hpp has too means the same there.
FEATURES = {
    "clocks": 60, "speeds": 50, "pauses": 60, "cancels": 70, "destruction": 40, "crowds": 10, "odd_times": 40,
    "runaways": 5, "snapshots": 15, "parameters": 60, "blends": 60, "own_easings": 60, "at_speed": 60,
    "springs": 60, "paths": 60, "offsets": 60, "follow": 50, "yoyos": 60, "seeking": 60, "finishing": 60,
    "machines": 70, "regions": 60, "histories": 60, "finals": 60, "state_bodies": 75, "deferrals": 50,
    "eventless": 40, "state_changes": 60, "blinks": 100, "motions_with_blends": 100,
}

LENGTH = 6  # of a scene, in seconds
SIZES = {"x": 1, "y": 1, "place": 2, "tint": 3, "turn": 4}
MESSAGES = ["p", "q", "r"]
MODES = ["in", "out", "in_out", "out_in"]
FAMILIES = ["sine", "quad", "cubic", "quart", "quint", "expo", "circ", "back", "elastic", "bounce"]
ANGLES = [unit + way for unit in ("degrees", "radians") for way in ("", "_increasing", "_decreasing")]
COLOURS = ["linear_light", "oklab"]
BLENDS = {1: ANGLES, 2: ANGLES, 3: COLOURS, 4: [*COLOURS, "quaternion", "quaternion_w_first"]}


class Author(random.Random):
    """A `timeline` is a step that can be sought and retraced."""

    def __init__(self, seed: int, without: Collection[str]) -> None:
        super().__init__(seed)
        self.features = {name for name, percent in FEATURES.items() if self.randrange(100) < percent} - set(without)
        self.entities = [f"e{index}" for index in range(self.randint(20, 40) if self.has("crowds") else 3)]
        self.clocks = ["game", "slow", "other"] if self.has("clocks") else []
        # A coarse grid makes many things due at one instant.
        self.grid = self.choice([4, 4, 8, 10])
        self.marks = 0
        self.actions: dict[str, Json] = {}
        self.arguments: dict[str, dict[str, Callable[[], Json]]] = {}  # of each action, how to choose them
        self.timelines: list[str] = []
        self.parameters: dict[str, Callable[[], Json]] | None = None  # of the action that is being written

    # ---- Choices

    def has(self, feature: str, chance: float = 1) -> bool:
        assert feature in FEATURES, feature
        return feature in self.features and self.random() < chance

    def sometimes(self, chance: float, **keys: Json) -> Json:
        return keys if self.random() < chance else {}

    def time(self, least: int = 0, most: int = 5) -> float:
        return self.randint(least, most) / self.grid + (self.random() / 8 if self.has("odd_times", 0.3) else 0)

    def moment(self) -> float:
        return self.time(0, (LENGTH - 2) * self.grid)

    def entity(self) -> str:
        return self.choice(self.entities)

    def value(self, size: int) -> Json:
        if size > 2:
            return [self.randint(1, 16) / 16 for _ in range(size)]
        numbers = [self.choice([self.randint(-8, 8), round(self.uniform(-400, 400), 2)]) for _ in range(size)]
        return numbers if size > 1 else numbers[0]

    def operand(self, name: str, choose: Callable[[], Json]) -> Json:
        """What `choose` gives; or, in a named action, perhaps a parameter for it."""
        if self.parameters is None or not self.has("parameters", 0.25):
            return choose()
        self.parameters[name] = choose
        return "$" + name

    def span(self) -> Json:
        return self.operand("span", self.time)

    def goal(self, size: int) -> Json:
        return self.operand(f"goal{size}", lambda: self.value(size))

    def ease(self) -> Json:
        if not self.has("own_easings", 0.3):
            return self.sometimes(0.6, ease=self.choice(["linear", *(f"{f}_{m}" for f in FAMILIES for m in MODES)]))
        return {"ease": self.choice([
            {"bezier": [self.random(), self.uniform(-1, 2), self.random(), self.uniform(-1, 2)]},
            {"steps": self.randint(2, 6), **self.sometimes(0.8, jump=self.choice(["start", "end", "none", "both"]))},
            {"back": self.uniform(0, 4), "mode": self.choice(MODES)},
            {"elastic": self.uniform(1, 3), "mode": self.choice(MODES), **self.sometimes(0.5, period=0.45)},
            {"sampled": [0, *(self.random() for _ in range(self.randint(0, 4))), 1]},
        ])}

    def pace(self) -> Json:
        if self.has("at_speed", 0.25):
            return {"speed": self.operand("speed", lambda: self.choice([4, 90.5, 600])), **self.ease()}
        return {"time": self.span(), **self.ease()}

    # ---- Steps

    def target(self, verb: str) -> tuple[Json, int]:
        """The keys that name a property or one number of it, and the size of that."""
        name = self.choice(["x", "x", *SIZES])
        if SIZES[name] > 1 and self.random() < 0.25:
            return {verb: name, "component": self.randrange(SIZES[name])}, 1
        return {verb: name}, SIZES[name]

    def tween(self, size: int) -> Json:
        end = self.choice(["to", "to", "by", "current"])
        keys: Json = {"to": "current"} if end == "current" else {end: self.goal(size)}
        if end == "current" or self.random() < 0.2:
            keys["from"] = self.goal(size)
        if self.has("blends", 0.4):
            keys["blend"] = self.choice(["standard", "linear", *BLENDS[size]])
            if end == "by" and "quaternion" in keys["blend"] and not self.has("motions_with_blends"):
                del keys["blend"]
        if self.has("paths", 0.15) and "quaternion" not in keys.get("blend", ""):
            keys.update(jump=self.goal(size), **self.sometimes(0.5, hops=self.randint(1, 3)))
        return {**keys, **self.pace()}

    def path(self, verb: str, size: int) -> Json:
        closed = self.random() < 0.3
        count = self.choice([2, 3, 5] if verb == "spline" else [3, 6] if closed else [2, 3, 4, 7])
        return {"points": [self.value(size) for _ in range(count)], "closed": closed, **self.pace(),
                **self.sometimes(0.4, constant_speed=True), **self.sometimes(0.3, relative=True)}

    def move(self, verb: str) -> Json:
        step, size = self.target(verb)
        if verb == "tween":
            step.update(self.tween(size))
        elif verb in ("bezier", "spline"):
            step.update(self.path(verb, size))
        elif verb == "set":
            step["to"] = self.goal(size)
        elif verb == "keyframes":
            times = sorted(self.time(0, 8) for _ in range(self.randint(1, 4)))
            step["keys"] = [{"at": time, "to": self.goal(size), **self.ease()} for time in times]
        elif verb == "spring":
            step.update(to=self.goal(size), **self.sometimes(0.7, frequency=self.choice([1, 3.5, 8])),
                        **self.sometimes(0.7, damping=self.choice([0.3, 0.8, 1, 2.5])))
        elif verb == "follow":
            step.update(leader=self.operand("whom", self.entity), **self.pace())
        elif verb == "flipbook":
            step = {verb: "y", "from": self.randint(-3, 9), "to": self.randint(-3, 9), "time": self.span()}
        elif verb == "blink":
            step.update(to=self.goal(size), times=self.randint(1, 4), time=self.span(), **self.ease())
        else:
            step.update(by=self.goal(size), time=self.span(), **self.ease())
            step.update(self.sometimes(0.5 * (verb != "additive"), swings=self.randint(1, 12)))
            step.update(self.sometimes(0.5 * (verb == "shake"), seed=self.randrange(1000)))
        return step

    def mark(self) -> Json:
        self.marks += 1
        return {"mark": f"m{self.marks}"}

    def send(self) -> Json:
        return {"send": self.choice(MESSAGES), **self.sometimes(0.7, after=self.span())}

    def repeat(self, depth: int, timeline: bool) -> Json:
        mode = self.choice(["yoyo", "flip"]) if self.has("yoyos", 0.5) else "restart"
        body = self.step(depth - 1, timeline or mode != "restart")
        times = self.choice([0, 1, 2, 3, 4, "forever"])
        if times == "forever" and not self.has("runaways", 0.3):
            body = {"sequence": [{"wait": self.time(1)}, body]}
        return {"repeat": body, "times": times, "mode": mode}

    def named(self, timeline: bool) -> Json:
        """A play of one of the actions so far, which may pass on parameters of its own."""
        name = self.choice(self.timelines if timeline else list(self.actions))
        given = {key: self.operand(key, choose) for key, choose in self.arguments[name].items()}
        return {"play": name, **({"with": given} if given else {})}

    def verbs(self, depth: int, timeline: bool) -> list[str]:
        verbs = ["tween"] * 5 + ["mark", "mark", "wait", "wait", "send", "set", "keyframes", "flipbook"]
        verbs += ["blink"] if self.has("blinks") else []
        verbs += ["spring"] * self.has("springs") + ["bezier", "spline"] * self.has("paths")
        verbs += ["additive", "shake", "punch"] * self.has("offsets")
        verbs += ["named"] * 2 * bool(self.timelines if timeline else self.actions)
        if not timeline:
            verbs += ["wait_for"] * 2 + ["follow"] * self.has("follow")
        if depth > 0:
            verbs += ["sequence"] * 12 + ["parallel", "repeat"] * 5 + ["play", "stagger"]
            verbs += [] if timeline else ["race", "fallback"] * 3
        return verbs

    def step(self, depth: int, timeline: bool = False) -> Json:
        verb = self.choice(self.verbs(depth, timeline))
        step: Json
        if verb in ("sequence", "parallel", "race", "fallback"):
            count = self.choice([int(verb == "race"), 1, 2, 2, 3, 3, 4])
            step = {verb: [self.step(depth - 1, timeline) for _ in range(count)]}
        elif verb == "repeat":
            step = self.repeat(depth, timeline)
        elif verb == "play":
            step = {verb: self.step(depth - 1, timeline), "at": self.span()}
        elif verb == "stagger":
            entities = self.sample(self.entities, self.randint(1, 3))
            step = {verb: self.step(depth - 1, timeline), "entities": entities, "gap": self.time(0, 2)}
        elif verb == "named":
            step = self.named(timeline)
        elif verb == "wait":
            step = {verb: self.span()}
        elif verb == "wait_for":
            step = {verb: self.choice(MESSAGES)}
        else:
            step = self.mark() if verb == "mark" else self.send() if verb == "send" else self.move(verb)
        if self.random() < 0.1:
            step["entity"] = self.operand("whom", self.entity)
        if not timeline and self.random() < (0.5 if verb == "wait_for" else 0.08):
            step["timeout"] = self.span()
        return step

    def define_action(self) -> None:
        name = f"action{len(self.actions)}"
        timeline = self.random() < 0.5
        self.parameters = {}
        step = self.step(2, timeline)
        self.actions[name] = step
        # A parameter may have been chosen for a key that was then left out.
        self.arguments[name] = {key: choose for key, choose in self.parameters.items() if f"'${key}'" in repr(step)}
        self.parameters = None
        if timeline:
            self.timelines.append(name)

    # ---- Machines

    def hooks(self) -> list[Json]:
        """Few of them send, and none at once, or the messages would multiply without end."""
        send = {"send": self.choice(MESSAGES), "after": self.time(2, 8)}
        return [{**self.choice([self.mark(), self.mark(), self.move("set"), self.move("set"), send]),
                 **self.sometimes(0.2, entity=self.entity())} for _ in range(self.randint(1, 2))]

    def state(self, depth: int, made: list[Json]) -> Json:
        """Adds it and the states inside it to `made`, in document order."""
        is_root = not made
        state: Json = {"name": f"s{len(made)}"}
        made.append(state)
        if not is_root:
            state.update(self.sometimes(0.05, formerly=[f"old{len(made)}"]))
        if not is_root and (depth == 0 or self.random() < 0.55):
            return state
        start = len(made)
        children = state["states"] = [self.state(depth - 1, made) for _ in range(self.randint(2, 3))]
        if self.has("regions", 0.35):
            state["parallel"] = True
            state.update(self.sometimes(0.3, initial=self.across_regions(state)))
        else:
            inside = [other["name"] for other in made[start:] if "history" not in other]
            state.update(self.sometimes(0.3, initial=self.choice(inside)))
            if self.has("finals", 0.25 if is_root else 0.6):
                made.append({"name": f"s{len(made)}", "final": True})
                children.append(made[-1])
        if self.has("histories", 0.5):
            made.append({"name": f"s{len(made)}", "history": self.choice(["shallow", "deep"]),
                         **self.sometimes(0.5, initial=self.choice(children)["name"])})
            children.append(made[-1])
        return state

    def across_regions(self, parallel: Json) -> list[str]:
        regions = [region for region in parallel["states"] if "history" not in region]
        return [self.choice(region.get("states", [region]))["name"] for region in regions]

    def transition(self, state: Json, made: list[Json]) -> Json:
        triggers: list[Json] = [{"on": self.choice(MESSAGES)}, {"on": self.sample(MESSAGES, 2)},
                                {"after": self.time(1, 8)}, {"after": self.time(1, 3)}]
        # These may take no time, so they mostly lead to a later sibling, which makes loops rare.
        hasty: list[Json] = [{"done": True}, {"done": True}, {"failed": True}] * ("play" in state)
        hasty += [{"complete": True}] * 2 * ("states" in state and self.has("finals"))
        hasty += [{"always": True}] * ("states" not in state and self.has("eventless", 0.5))
        transition = {**self.choice(triggers + hasty), **self.sometimes(0.3, do=self.hooks())}
        if "on" not in transition and "after" not in transition and not self.has("runaways"):
            parent: Json = next((other for other in made if state in other.get("states", ())), {})
            siblings = [] if "parallel" in parent else parent.get("states", [])
            later = [other["name"] for other in siblings
                     if made.index(other) > made.index(state) and "history" not in other]
            return {**transition, "to": self.choice(later)} if later else triggers[0]

        target = self.choice(made[1:])
        if self.has("state_changes", 0.3):
            return {**transition, **self.choice([{"push": target["name"]}, {"pop": True}, {"back": True}])}
        to = self.across_regions(target) if "parallel" in target and self.random() < 0.5 else target["name"]
        return {**transition, **self.sometimes(0.9, to=to, **self.sometimes(0.2, local=True))}

    def machine(self) -> Json:
        made: list[Json] = []
        root = self.state(3, made)
        for state in (state for state in made if "history" not in state):
            state.update(self.sometimes(0.25, enter=self.hooks()), **self.sometimes(0.25, exit=self.hooks()))
            if "final" in state:
                continue
            if self.has("state_bodies", 0.4):
                state["play"] = self.step(1)
            if self.has("deferrals", 0.25):
                state.update(self.sometimes(0.3, defer_all=True) or {"defer": self.sample(MESSAGES, 2)})
            state["transitions"] = [self.transition(state, made) for _ in range(self.randint(0, 3))]
        del root["name"]
        return root

    # ---- The script

    def play(self, label: str) -> list[Json]:
        """A command to play, and some that control that play."""
        timeline = self.random() < 0.5
        start = self.moment()
        by_name = bool(self.timelines) and self.random() < 0.3
        step = self.named(timeline) if by_name else {"play": self.step(3, timeline)}
        play: Json = {"at": start, **step, "entity": self.entity(), **self.sometimes(0.25, carry_on=True)}
        if self.has("speeds", 0.3):
            play["speed"] = self.choice([0.5, 1.5, 3, 0.7])
        if timeline and self.has("seeking", 0.3):
            play["keep"] = True
        if self.random() < 0.15:
            return [play]

        verbs = ["cancel"] * self.has("cancels") + ["finish"] * self.has("finishing")
        verbs += ["pause", "resume", "resume"] * self.has("pauses")
        verbs += ["seek", "seek", "reverse"] * (timeline and self.has("seeking"))
        return [{**play, "as": label}] + [
            {"at": start + self.time(0, 8), verb: label, **({"to": self.time(0, 10)} if verb == "seek" else {})}
            for verb in self.choices(verbs, k=self.randint(0, 4) if verbs else 0)]

    def script(self) -> list[Json]:
        size = len(self.entities)
        script = [command for index in range(self.randint(size, 3 * size)) for command in self.play(f"play{index}")]
        for _ in range(self.randint(size, 6 * size)):
            script.append({"at": self.moment(), **self.send(), "entity": self.entity()})
        for _ in range(self.randint(0, 4) if self.clocks else 0):
            scale = self.choice([0, 0.3, 0.5, 1, 1, 2])
            script.append({"at": self.moment(), "clock": self.choice(self.clocks), "scale": scale})
        if self.has("destruction"):
            script.append({"at": self.moment(), "destroy": self.entity()})
        self.shuffle(script)
        return script

    def scene(self) -> Json:
        for _ in range(self.randint(0, 4)):
            self.define_action()
        machines = {name: self.machine() for name in ("first", "second") if self.has("machines")}
        entities: Json = {}
        for name in self.entities:
            entities[name] = {"values": {key: self.value(size) for key, size in SIZES.items()}}
            for key, names in (("clock", self.clocks), ("machine", list(machines))):
                if names and self.random() < 0.6:
                    entities[name][key] = self.choice(names)
        return {
            "tactus": 1,
            "clocks": dict(zip(self.clocks, [{}, {"parent": "game", "scale": 0.5}, {"scale": 1.3}])),
            "actions": self.actions,
            "machines": machines,
            "entities": entities,
            "script": self.script(),
            "samples": sorted({self.choice([self.moment(), self.uniform(0, LENGTH)]) for _ in range(30)} | {LENGTH}),
        }

    def stepping(self) -> list[str]:
        """The tool's options for how time goes by."""
        if self.has("snapshots") and not self.has("crowds") and not self.has("runaways"):
            return ["--fps", "3", "--verify"]
        jitter = ["--jitter", str(self.randrange(1000))]
        return self.choice([jitter, ["--fps", self.choice(["0.5", "7", "60", "143.9"])]])
