"""What each step and command means. The expected lines are worked out from docs/scene-format.md."""

import unittest

from harness import Json, ToolTest, mark, par, play, scene, send, seq, tween, wait

TWO: Json = {"a": {"values": {"x": 0}}, "b": {"values": {"x": 0}}}
RAMP = seq(mark("start"), tween("x", 10, 1), mark("half"), tween("x", 30, 1), mark("end"))


def at(time: float, **command: Json) -> Json:
    return {"at": time, **command}


class Tweens(ToolTest):
    def test_from_by_and_speed(self) -> None:
        steps = seq({"tween": "p", "from": [1, 1], "by": [3, 4], "speed": 2.5}, {"set": "p", "to": [0, 9]})
        self.expect(
            scene(play(0, steps, "r"), entities={"a": {"values": {"p": [7, 7]}}}, samples=[0, 1, 2]),
            "0 sample a p 1 1; 1 sample a p 2.5 3; 2 end a r succeeded; 2 sample a p 0 9",
        )

    def test_easings(self) -> None:
        for ease, value in [
            ("quad_in", 6.25),
            ("easeInQuad", 6.25),
            ("InQuad", 6.25),
            ("quad-in", 6.25),
            ("cubic_out_in", 43.75),
            ("back_in_out", -9.96818),
            ("bounce_out", 47.26562),
            ({"bezier": [0.25, 0.1, 0.25, 1]}, 40.85106),
            ({"steps": 3, "jump": "start"}, 33.33333),
            ({"back": 0, "mode": "in"}, 1.5625),
            ({"sampled": [0, 0.8, 1]}, 40),
            ({"elastic": 1, "period": 0.5, "mode": "out"}, 117.67767),
        ]:
            with self.subTest(ease):
                self.expect(scene(play(0, tween("x", 100, 1, ease=ease)), samples=[0.25]), f"0.25 sample a x {value}")

    def test_a_set_interrupts(self) -> None:
        self.expect(
            scene(play(0, tween("x", 10, 2), "old"), play(1, {"set": "x", "to": -1}, "new"), samples=[2]),
            "1 end a old cancelled; 1 end a new succeeded; 2 sample a x -1",
        )

    def test_within_one_play_the_older_tween_keeps_its_time(self) -> None:
        steps = par(tween("x", 100, 2), seq(wait(0.5), tween("x", 0, 0.5)))
        self.expect(
            scene(play(0, steps, "r"), samples=[0.75, 2]), "0.75 sample a x 12.5; 2 end a r succeeded; 2 sample a x 0"
        )

    def test_one_name_may_have_several_sizes(self) -> None:
        entities = {"a": {"values": {"v": 0}}, "b": {"values": {"v": [0, 0, 0]}}}
        self.expect(
            scene(
                play(0, "go", given={"goal": 4}),
                play(0, "go", "", "b", given={"goal": [2, 4, 6]}),
                actions={"go": tween("v", "$goal", 1)},
                entities=entities,
                samples=[0.5],
            ),
            "0.5 sample a v 2; 0.5 sample b v 1 2 3",
        )

    def test_other_motions(self) -> None:
        for step, middle, last in [
            ({"tween": "p", "from": [0, 0], "to": "current", "time": 1}, "1 2", "2 4"),
            (tween("p", 8, 1, component=1), "2 6", "2 8"),
            (tween("p", [4, 4], 1, jump=[0, 3]), "3 7", "4 4"),
            (tween("p", [352, 4], 1, blend="degrees"), "357 4", "352 4"),
            ({"bezier": "p", "points": [[0, 0], [4, 8], [8, 0]], "time": 1}, "4 4", "8 0"),
            ({"spline": "p", "points": [[0, 0], [1, 5], [2, 0]], "time": 1, "relative": True}, "3 9", "4 4"),
            ({"keyframes": "p", "keys": [{"at": 0.25, "to": [0, 0]}, {"at": 0.75, "to": [6, 2]}]}, "3 1", "6 2"),
            ({"flipbook": "p", "component": 0, "from": 1, "to": 3, "time": 1}, "2 4", "3 4"),
            ({"blink": "p", "to": [0, 0], "times": 1, "time": 1.5}, "0 0", "2 4"),
            ({"additive": "p", "by": [2, 2], "time": 1}, "3 5", "2 4"),
            ({"punch": "p", "by": [2, 2], "time": 1, "swings": 2}, "2 4", "2 4"),
            ({"spring": "p", "to": [3, 4], "frequency": 1}, "2.82103 4", "3 4"),
            ({"spring": "p", "to": [2, 4], "frequency": 1, "velocity": [0, 10]}, "2 4.21607", "2 4"),
            ({"shift": "p", "by": [0, 2], "speed": 2}, "2 5", "2 6"),
            ({"spline": "p", "points": [[350, 0], [30, 0]], "time": 1, "blend": "degrees"}, "10 0", "30 0"),
            (
                {"spline": "p", "points": [[0, 0], [4, 0], [5, 0]], "time": 2, "centripetal": True},
                "2.16667 0",
                "5 0",
            ),
            (tween("p", [3, 4], 1, ease="ease"), "2.8024 4", "3 4"),
            ({"play": tween("p", "current", 1, **{"from": [0, 1]}), "at": 1, "show_start": True}, "0 1", "2 4"),
            (
                par(
                    tween("p", [12, 4], 1),
                    {"play": {"spring": "p", "to": [4, 4], "frequency": 1, "inherit_velocity": True}, "at": 0.2},
                ),
                "4.45551 4",
                "4 4",
            ),
        ]:
            with self.subTest(step):
                self.expect(
                    scene(play(0, step), entities={"a": {"values": {"p": [2, 4]}}}, samples=[0.5, 3]),
                    f"0.5 sample a p {middle}; 3 sample a p {last}",
                )

    def test_a_shake_depends_on_its_seed_and_leaves_no_trace(self) -> None:
        def values(seed: int) -> list[float]:
            step = {"shake": "x", "by": 1, "time": 1, "seed": seed}
            return [x["values"]["x"] for x in self.steady_lines(scene(play(0, step), samples=[0.33, 1]))]

        one, other = values(1), values(2)
        self.assertNotEqual(one[0], other[0])
        self.assertEqual([one[1], other[1]], [0, 0])

    def test_follow(self) -> None:
        content = scene(
            play(0, tween("x", 8, 0.5), "", "b"),
            play(0, {"follow": "x", "leader": "b", "time": 1}),
            entities=TWO,
            samples=[1],
        )
        self.expect(content, "1 sample a x 8; 1 sample b x 8")


class Parameters(ToolTest):
    def test_every_role(self) -> None:
        step = seq(
            {"tween": "x", "from": "$n", "by": "$n", "speed": "$n", "entity": "$who"},
            wait("$n"),
            {"send": "hi", "after": "$t"},
            {"wait_for": "no", "timeout": "$t"},
        )
        self.expect(
            scene(
                play(0, "go", "r", given={"n": 2, "who": "b", "t": 0.25}),
                actions={"go": step},
                entities=TWO,
                samples=[4],
            ),
            "3.25 message a hi; 3.25 end a r failed; 4 sample a x 0; 4 sample b x 4",
        )

    def test_inner_arguments_hide_and_pass_on_outer_ones(self) -> None:
        actions = {
            "move": tween("x", "$to", "$time"),
            "twice": seq({"play": "move", "with": {"to": 4}}, {"play": "move", "with": {"time": "$to"}}),
        }
        self.expect(
            scene(play(0, "twice", "r", given={"to": 2, "time": 1}), actions=actions, samples=[2, 3]),
            "2 sample a x 3; 3 end a r succeeded; 3 sample a x 2",
        )

    def test_about_is_a_name_among_names(self) -> None:
        content = {
            "about": "text",
            "actions": {"about": tween("about", "$about", 1, about="text")},
            "entities": {"about": {"about": "text", "values": {"about": 0}}},
            "script": [play(0, "about", "", "about", about="text", given={"about": 2})],
            "samples": [1],
        }
        self.expect(content, "1 sample about about 2")


class OtherEntities(ToolTest):
    def test_the_innermost_entity_wins(self) -> None:
        step = seq(mark("m"), {"set": "x", "to": 1}, mark("n", entity="a"), {"wait_for": "go"}, entity="b")
        self.expect(
            scene(play(0, step, "r"), send(1, "go"), send(2, "go", "b"), entities=TWO, samples=[2]),
            """0 mark b m; 0 mark a n; 1 message a go; 2 message b go; 2 end a r succeeded;
                       2 sample a x 0; 2 sample b x 1""",
        )

    def test_steps_keep_the_clock_of_the_play_and_messages_take_the_receivers(self) -> None:
        entities = {**TWO, "b": {"values": {"x": 0}, "clock": "slow"}}
        step = seq({"send": "hi", "after": 1}, tween("x", 10, 1), entity="b")
        self.expect(
            scene(play(0, step, "r"), entities=entities, clocks={"slow": {"scale": 0.5}}),
            "1 end a r succeeded; 2 message b hi",
        )

    def test_stagger(self) -> None:
        self.expect(
            scene(
                play(0, {"stagger": seq(mark("m"), wait(1)), "entities": ["b", "a"], "gap": 0.25}, "r"), entities=TWO
            ),
            "0 mark b m; 0.25 mark a m; 1.25 end a r succeeded",
        )

    def test_destroy_cancels_a_play_with_a_running_step_on_it(self) -> None:
        for step in (tween("x", 1, 2), wait(2), {"wait_for": "go"}):
            with self.subTest(step):
                both = par(tween("x", 10, 2), {**step, "entity": "b"})
                self.expect(
                    scene(play(0, both, "r"), at(1, destroy="b"), entities=TWO, samples=[3]),
                    "1 end a r cancelled; 3 sample a x 5",
                )

    def test_a_later_step_on_a_destroyed_entity_fails(self) -> None:
        for step in (tween("x", 1, 1), {"set": "x", "to": 1}, wait(1), mark("m"), {"wait_for": "go"}):
            with self.subTest(step):
                steps = seq(
                    tween("x", 1, 0.25, entity="b"), wait(1.75), {"send": "bye", "entity": "b"}, {**step, "entity": "b"}
                )
                self.expect(
                    scene(play(0, steps, "r"), at(1, destroy="b"), entities=TWO), "2 dropped b bye; 2 end a r failed"
                )

    def test_a_play_on_a_destroyed_entity_is_born_cancelled(self) -> None:
        self.expect(
            scene(at(1, destroy="a"), at(1.5, destroy="a"), play(2, mark("m"), "r"), send(3, "hi"), samples=[3]),
            "2 end a r cancelled; 3 dropped a hi",
        )

    def test_a_message_outlives_its_action_and_its_sender(self) -> None:
        steps = seq({"send": "hi", "entity": "b", "after": 2}, wait(5))
        self.expect(scene(play(0, steps, "r"), at(1, destroy="a"), entities=TWO), "1 end a r cancelled; 2 message b hi")


class Groups(ToolTest):
    def test_later_children_never_begin_once_it_is_settled(self) -> None:
        failure: Json = {"fallback": []}
        self.expect(
            scene(play(0, {"race": [mark("m"), mark("never")]}, "r"), play(1, par(failure, mark("never")), "p")),
            "0 mark a m; 0 end a r succeeded; 1 end a p failed",
        )

    def test_a_race_takes_the_outcome_of_its_winner(self) -> None:
        self.expect(
            scene(play(0, {"race": [tween("x", 8, 2), {"wait_for": "no", "timeout": 1}]}, "r"), samples=[2]),
            "1 end a r failed; 2 sample a x 4",
        )

    def test_a_tie_goes_to_the_first(self) -> None:
        self.expect(scene(play(0, {"race": [seq(wait(1), mark("one")), seq(wait(1), mark("two"))]})), "1 mark a one")

    def test_a_failed_pass_fails_a_repeat(self) -> None:
        step = {"repeat": seq({"wait_for": "go", "timeout": 1}, mark("m")), "times": "forever"}
        self.expect(scene(play(0, step, "r"), send(0.5, "go")), "0.5 message a go; 0.5 mark a m; 1.5 end a r failed")

    def test_any_step_can_time_out_or_start_late(self) -> None:
        step = par({"play": mark("m"), "at": 0.5}, tween("x", 8, 4, timeout=1))
        self.expect(scene(play(0, step, "r"), samples=[2]), "0.5 mark a m; 1 end a r failed; 2 sample a x 2")

    def test_odd_passes_repeat_the_first_and_even_ones_are_silent(self) -> None:
        body = seq(mark("m"), {"tween": "x", "by": 8, "time": 1, "ease": "quad_in"}, wait(1), {"send": "s"})
        for mode, back in (("yoyo", 2), ("flip", 6)):
            with self.subTest(mode):
                self.expect(
                    scene(play(0, {"repeat": body, "times": 3, "mode": mode}, "r"), samples=[2.5, 3.5, 4.5, 6]),
                    f"""0 mark a m; 2 message a s; 2.5 sample a x 8; 3.5 sample a x {back}; 4 mark a m;
                                4.5 sample a x 2; 6 message a s; 6 end a r succeeded; 6 sample a x 8""",
                )


class Commands(ToolTest):
    def test_none_has_an_effect_before_the_play_or_after_its_end(self) -> None:
        def all_at(time: float) -> list[Json]:
            return [
                at(time, pause="r"),
                at(time, seek="r", to=0.5),
                at(time, finish="r"),
                at(time, cancel="r"),
                at(time, reverse="r"),
            ]

        self.expect(
            scene(*all_at(0), *all_at(1), play(1, tween("x", 10, 1), "r"), *all_at(3), at(3, resume="r"), samples=[4]),
            "2 end a r succeeded; 4 sample a x 10",
        )

    def test_commands_in_the_instant_of_the_play(self) -> None:
        for command, wanted in [
            (at(0, cancel="r"), "0 end a r cancelled; 0.5 sample a x 0"),
            (at(0, pause="r"), "0.5 sample a x 0"),
            (at(0, seek="r", to=1.25), "0.5 sample a x 25"),
            (at(0, finish="r"), "0 mark a start; 0 mark a half; 0 mark a end; 0 end a r succeeded; 0.5 sample a x 30"),
        ]:
            with self.subTest(command):
                self.expect(scene(play(0, RAMP, "r"), command, samples=[0.5]), wanted)

    def test_a_cancel_at_the_end_wins_and_a_message_at_a_timeout_loses(self) -> None:
        self.expect(
            scene(
                play(0, tween("x", 10, 1), "r"),
                at(1, cancel="r"),
                play(0, {"wait_for": "go", "timeout": 2}, "w"),
                send(2, "go"),
                samples=[2],
            ),
            "1 end a r cancelled; 2 message a go; 2 end a w failed; 2 sample a x 10",
        )

    def test_a_play_at_the_end_of_another_does_not_interrupt_it(self) -> None:
        self.expect(
            scene(play(1, tween("x", 0, 1), "new"), play(0, tween("x", 10, 1), "old"), samples=[1.5]),
            "1 end a old succeeded; 1.5 sample a x 5",
        )

    def test_seek_while_paused(self) -> None:
        self.expect(
            scene(play(0, RAMP, "r"), at(0.5, pause="r"), at(1, seek="r", to=1), at(3, resume="r"), samples=[2, 5]),
            "0 mark a start; 2 sample a x 10; 4 mark a end; 4 end a r succeeded; 5 sample a x 30",
        )

    def test_seek_of_a_play_that_was_paused_before_it_began(self) -> None:
        self.expect(
            scene(play(0, RAMP, "r"), at(0, pause="r"), at(1, seek="r", to=0.5), at(2, resume="r"), samples=[1, 2.5]),
            "1 sample a x 5; 2.5 mark a half; 2.5 sample a x 10",
        )

    def test_a_yoyo_that_carries_on_keeps_the_whole_of_a_tween_that_it_lost(self) -> None:
        bob = {"repeat": tween("x", 8, 1), "times": "forever", "mode": "yoyo"}
        self.expect(
            scene(play(0, bob, carry_on=True), play(0.25, {"set": "x", "to": -1}), samples=[0.75, 1.25, 2.75]),
            "0.75 sample a x -1; 1.25 sample a x 6; 2.75 sample a x 6",
        )

    def test_seek_past_the_end_succeeds_silently(self) -> None:
        self.expect(
            scene(play(0, RAMP, "r"), at(0.5, seek="r", to=9), samples=[1]),
            "0 mark a start; 0.5 end a r succeeded; 1 sample a x 30",
        )

    def test_seek_back_starts_from_the_first_values(self) -> None:
        steps = seq({"tween": "x", "by": 4, "time": 1}, {"tween": "x", "by": 4, "time": 1, "entity": "b"})
        self.expect(
            scene(play(0, steps, "r"), at(1.5, seek="r", to=0.25), entities=TWO, samples=[1.5, 4]),
            "1.5 sample a x 1; 1.5 sample b x 0; 3.25 end a r succeeded; 4 sample a x 4; 4 sample b x 4",
        )

    def test_seek_of_what_is_no_timeline_is_an_error_and_the_run_goes_on(self) -> None:
        self.expect(
            scene(play(0, {"wait_for": "go"}, "r"), at(1, seek="r", to=0), send(2, "go")),
            "2 message a go; 2 end a r succeeded",
            status=1,
        )

    def test_finish_resumes_meets_waits_and_ends_endless_repeats(self) -> None:
        steps = seq(
            {"wait_for": "go", "timeout": 9},
            {"race": [seq(wait(3), mark("slow")), seq(wait(2), mark("quick"))]},
            {"repeat": seq({"tween": "x", "by": 1, "time": 1}, mark("pass")), "times": "forever"},
            {"send": "bye", "after": 1},
        )
        self.expect(
            scene(play(0, steps, "r"), at(0.5, pause="r"), at(1, finish="r"), samples=[2]),
            "1 mark a quick; 1 mark a pass; 1 end a r succeeded; 2 message a bye; 2 sample a x 1",
        )

    def test_skip_stops_at_each_wait_that_is_not_skippable_and_finish_does_not(self) -> None:
        choice = {"wait_for": "yes", "skippable": False, "timeout": 9}
        steps = seq(
            {"wait_for": "go", "skippable": True},
            tween("x", 8, 2),
            mark("ask"),
            choice,
            wait(1),
            mark("again"),
            choice,
            mark("end"),
        )
        script = [at(0.5, skip="r"), at(1, skip="r"), send(2, "yes"), at(2.5, skip="r"), at(4, finish="r")]
        self.expect(
            scene(play(0, steps, "r"), *script, samples=[5]),
            "0.5 mark a ask; 2 message a yes; 2.5 mark a again; 4 mark a end; 4 end a r succeeded; 5 sample a x 8",
        )

    def test_a_paused_play_holds_its_message(self) -> None:
        self.expect(
            scene(
                play(0, seq({"wait_for": "go", "timeout": 2}, mark("m"))),
                play(0, seq({"wait_for": "go"}, mark("n")), "r"),
                at(0.5, pause="r"),
                send(1, "go"),
                at(3, resume="r"),
            ),
            "1 message a go; 1 mark a m; 3 mark a n; 3 end a r succeeded",
        )

    def test_a_paused_play_can_be_interrupted(self) -> None:
        self.expect(
            scene(play(0, tween("x", 10, 1), "r"), at(0.5, pause="r"), play(1, tween("x", 1, 1)), samples=[1.5]),
            "1 end a r cancelled; 1.5 sample a x 3",
        )

    def test_speed_keep_and_reverse(self) -> None:
        self.expect(
            scene(
                play(0, tween("x", 10, 2), "r", speed=2, keep=True),
                at(2, reverse="r"),
                at(4, cancel="r"),
                samples=[1.5, 2.25, 4],
            ),
            "1.5 sample a x 10; 2.25 sample a x 7.5; 4 end a r cancelled; 4 sample a x 0",
        )

    def test_what_is_due_now_runs_on_a_stopped_clock(self) -> None:
        self.expect(
            scene(
                play(1, seq(mark("m"), wait(1)), "r"),
                send(1, "now"),
                send(1, "later", after=1),
                at(3, clock="c", scale=4),
                clocks={"c": {"scale": 0}},
                entities={"a": {"clock": "c"}},
            ),
            "1 mark a m; 1 message a now; 3.25 message a later; 3.25 end a r succeeded",
        )


if __name__ == "__main__":
    unittest.main()
