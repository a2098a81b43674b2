"""What each key of a machine means. The expected lines are worked out from docs/scene-format.md."""

import unittest

from harness import Json, ToolTest, mark, play, scene, send, seq, state, tween, wait


def machine(states: list[Json], *script: Json, samples: list[float] | None = None, **root: Json) -> Json:
    entities = {"a": {"values": {"x": 0}, "machine": "m"}}
    return scene(*script, machines={"m": {"states": states, **root}}, entities=entities, samples=samples or [])


def on(message: Json, to: Json = None, *effects: Json, **more: Json) -> Json:
    return {"on": message, **({"to": to} if to else {}), "do": list(effects), **more}


class Machines(ToolTest):
    def test_order_of_exits_effects_and_entries(self) -> None:
        states = [
            state("p", states=[state("q", on(["go", "run"], "s", mark("do")), exit=[mark("q-")], play=mark("q!"))]),
            state("r", states=[state("first"), state("s", enter=[mark("s+")])], enter=[mark("r+")], play=mark("r!")),
        ]
        self.expect(
            machine(states, send(1, "run")),
            """0 enter a p; 0 enter a q; 0 mark a q!; 1 message a run; 1 exit a q; 1 mark a q-; 1 exit a p;
                       1 mark a do; 1 enter a r; 1 mark a r+; 1 enter a s; 1 mark a s+; 1 mark a r!""",
        )

    def test_machines_start_in_byte_order_before_commands(self) -> None:
        content = {
            "machines": {"m": {"states": [state("s", play=mark("m"))]}},
            "entities": {name: {"machine": "m"} for name in ("é", "b", "Z")},
            "script": [send(0, "hi", "b")],
        }
        self.expect(
            content,
            """0 enter Z s; 0 enter b s; 0 enter é s; 0 mark Z m; 0 mark b m; 0 mark é m;
                                0 message b hi""",
        )

    def test_self_and_targetless_transitions(self) -> None:
        states = [state("s", on("again", "s"), on("stay", None, mark("m")), {"after": 2, "do": [mark("late")]})]
        self.expect(
            machine(states, send(1, "again"), send(2, "stay")),
            "0 enter a s; 1 message a again; 1 exit a s; 1 enter a s; 2 message a stay; 2 mark a m; 3 mark a late",
        )

    def test_the_root_is_never_left_or_logged(self) -> None:
        content = machine(
            [state("s"), state("t")],
            send(1, "go"),
            enter=[mark("root")],
            exit=[mark("never")],
            play=wait(2),
            transitions=[on("go", "t"), {"done": True, "to": "s"}],
        )
        self.expect(
            content,
            """0 mark a root; 0 enter a s; 1 message a go; 1 exit a s; 1 enter a t; 2 exit a t;
                                2 enter a s""",
        )

    def test_a_machine_without_states(self) -> None:
        self.expect(machine([], samples=[0]), "0 sample a x 0 in")

    def test_a_transition_to_a_child_leaves_its_source_unless_it_is_local(self) -> None:
        states = [state("p", on("out", "r"), on("in", "q", local=True), states=[state("q"), state("r")])]
        self.expect(
            machine(states, send(1, "out"), send(2, "in")),
            """0 enter a p; 0 enter a q; 1 message a out; 1 exit a q; 1 exit a p; 1 enter a p; 1 enter a r;
                       2 message a in; 2 exit a r; 2 enter a q""",
        )

    def test_regions_move_together_and_the_earlier_wins_a_conflict(self) -> None:
        left = state("l", states=[state("l1", on("go", "l2")), state("l2", on("end", "one"))])
        right = state("r", states=[state("r1", on("go", "r2")), state("r2", on("end", "two"))])
        states = [state("p", parallel=True, states=[left, right]), state("one"), state("two")]
        self.expect(
            machine(states, send(1, "go"), send(2, "end"), samples=[1, 2]),
            """0 enter a p; 0 enter a l; 0 enter a l1; 0 enter a r; 0 enter a r1; 1 message a go; 1 exit a r1;
                       1 exit a l1; 1 enter a l2; 1 enter a r2; 1 sample a x 0 in l2 r2; 2 message a end; 2 exit a r2;
                       2 exit a r; 2 exit a l2; 2 exit a l; 2 exit a p; 2 enter a one; 2 sample a x 0 in one""",
        )

    def test_initial_may_list_deep_descendants(self) -> None:
        regions = [state(name, states=[state(name + "1"), state(name + "2")]) for name in "lmr"]
        self.expect(
            machine([state("s"), state("p", parallel=True, states=regions)], initial=["r2", "l2"]),
            "0 enter a p; 0 enter a l; 0 enter a l2; 0 enter a m; 0 enter a m1; 0 enter a r; 0 enter a r2",
        )

    def test_history(self) -> None:
        for depth, leaf in (("shallow", "q1"), ("deep", "q2")):
            with self.subTest(depth):
                inner = [
                    {"name": "h", "history": depth, "initial": "q2"},
                    state("o"),
                    state("q", states=[state("q1"), state("q2")]),
                ]
                states = [state("away", on("go", "h")), state("p", on("go", "away"), states=inner)]
                lines = self.steady_lines(machine(states, *(send(t, "go") for t in (1, 2, 3)), samples=[1, 3]))
                self.assertEqual([x["states"] for x in lines if x["event"] == "sample"], [["q2"], [leaf]])

    def test_done_and_failed_do_not_bubble(self) -> None:
        children = [state("q", play=wait(1)), state("r")]
        self.expect(
            machine([state("p", {"done": True, "to": "r"}, play=wait(2), states=children)], samples=[1.5]),
            "0 enter a p; 0 enter a q; 1.5 sample a x 0 in q",
        )

    def test_failed_by_timeout_and_by_interruption(self) -> None:
        states = [
            state("s", {"failed": True, "to": "t"}, play={"wait_for": "no", "timeout": 1}),
            state("t", {"done": True, "to": "s"}, {"failed": True, "to": "u"}, play=tween("x", 1, 5)),
            state("u"),
        ]
        self.expect(
            machine(states, play(2, {"set": "x", "to": 0})),
            "0 enter a s; 1 exit a s; 1 enter a t; 2 exit a t; 2 enter a u",
        )

    def test_a_timeout_at_the_end_of_the_play_wins(self) -> None:
        states = [
            state("s", {"done": True, "to": "done"}, {"after": 1, "to": "late"}, play=wait(1)),
            state("done"),
            state("late"),
        ]
        self.expect(machine(states), "0 enter a s; 1 exit a s; 1 enter a late")

    def test_a_waiting_play_sees_a_message_before_the_machine(self) -> None:
        states = [
            state("s", on("go", "t"), {"done": True, "to": "s"}, play=seq({"wait_for": "go"}, mark("m"))),
            state("t"),
        ]
        self.expect(machine(states, send(1, "go")), "0 enter a s; 1 message a go; 1 mark a m; 1 exit a s; 1 enter a t")

    def test_deferred_messages_come_back_in_order(self) -> None:
        states = [
            state("busy", {"after": 1, "to": "free"}, defer=["one", "two"]),
            state("free", on("one", None, mark("1")), on("two", None, mark("2")), on("lost", None, mark("3"))),
        ]
        self.expect(
            machine(states, send(0.25, "two"), send(0.5, "lost"), send(0.75, "one")),
            """0 enter a busy; 0.25 message a two; 0.5 message a lost; 0.75 message a one; 1 exit a busy;
                       1 enter a free; 1 mark a 2; 1 mark a 1""",
        )

    def test_a_transition_further_out_beats_deferring(self) -> None:
        self.expect(
            machine([state("s", defer=["go"]), state("t")], send(1, "go"), transitions=[on("go", "t")]),
            "0 enter a s; 1 message a go; 1 exit a s; 1 enter a t",
        )

    def test_a_deferral_can_outrank_a_transition_further_out(self) -> None:
        ways: list[Json] = [
            {"defer": {"on": "go", "outranks_ancestors": True}},
            {"defer": ["other", {"on": ["stop", "go"], "outranks_ancestors": True}]},
            {"defer_all": {"outranks_ancestors": True}},
        ]
        for deferring in ways:
            states = [state("s", {"after": 2, "to": "t"}, **deferring), state("t")]
            self.expect(
                machine(states, send(1, "go"), transitions=[on("go", None, mark("m"))]),
                "0 enter a s; 1 message a go; 2 exit a s; 2 enter a t; 2 mark a m",
            )

    def test_the_play_is_cancelled_before_the_exit_list(self) -> None:
        states = [
            state(
                "s",
                {"after": 1, "to": "t"},
                {"failed": True, "do": [mark("never")]},
                play=tween("x", 10, 2),
                exit=["reset", {"send": "bye", "after": 1}],
            ),
            state("t"),
        ]
        self.expect(
            {**machine(states, samples=[2]), "actions": {"reset": {"set": "x", "to": -1}}},
            "0 enter a s; 1 exit a s; 1 enter a t; 2 message a bye; 2 sample a x -1 in t",
        )

    def test_lists_act_on_other_entities_while_they_live(self) -> None:
        effects = [mark("m", entity="b"), {"set": "y", "to": 3, "entity": "b"}, {"send": "hi", "entity": "b"}]
        content = machine(
            [state("s", on("go", None, *effects))],
            send(1, "go"),
            {"at": 2, "destroy": "b"},
            send(3, "go"),
            samples=[1, 3],
        )
        content["entities"]["b"] = {"values": {"y": 0}}
        self.expect(
            content,
            """0 enter a s; 1 message a go; 1 mark b m; 1 message b hi; 1 sample a x 0 in s;
                                1 sample b y 3; 3 message a go; 3 dropped b hi; 3 sample a x 0 in s""",
        )

    def test_destroy_exits_states_and_then_cancels_plays(self) -> None:
        states = [state("p", exit=[{"send": "bye"}], states=[state("q", exit=[mark("m")])])]
        self.expect(
            machine(states, play(0, wait(5), "r"), {"at": 1, "destroy": "a"}, samples=[2], exit=[mark("root")]),
            """0 enter a p; 0 enter a q; 1 exit a q; 1 mark a m; 1 exit a p; 1 mark a root; 1 dropped a bye;
                       1 end a r cancelled""",
        )

    def test_one_machine_on_entities_of_different_sizes(self) -> None:
        content = machine([state("s", enter=[{"set": "x", "component": 0, "to": 7}])], samples=[0])
        content["entities"]["b"] = {"values": {"x": [1, 2]}, "machine": "m"}
        self.expect(content, "0 enter a s; 0 enter b s; 0 sample a x 7 in s; 0 sample b x 7 2 in s")

    def test_final_always_push_pop_and_back(self) -> None:
        job = state("job", {"complete": True, "to": "pass"}, states=[{"name": "over", "final": True}])
        states = [
            job,
            state("pass", {"always": True, "to": "idle"}),
            state("idle", on("menu", push="menu"), on("look", "looking")),
            state("menu", on("close", pop=True), defer_all=True),
            state("looking", {"after": 1, "back": True}),
        ]
        lines = self.steady_lines(machine(states, send(1, "menu"), send(2, "look"), send(3, "close")))
        self.assertEqual(
            [(x["t"], x["name"]) for x in lines if x["event"] == "enter"],
            [(0, "job"), (0, "over"), (0, "pass"), (0, "idle"), (1, "menu"), (3, "idle"), (3, "looking"), (4, "idle")],
        )

    def test_an_endless_exchange_is_cut(self) -> None:
        content = machine([state("s", on("ping", None, {"send": "ping"}))], send(1, "ping"), play(0, wait(2), "r"))
        self.assertTrue(self.output(content, status=1).endswith('"name":"r","outcome":"succeeded"}\n'))


if __name__ == "__main__":
    unittest.main()
