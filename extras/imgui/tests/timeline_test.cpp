#include "screen.hpp"
#include "support/fixture.hpp"

#include <tactus/imgui.hpp>
#include <tactus/recorder.hpp>

#include <filesystem>
#include <random>

namespace {

using testing::HasSubstr;

// A boss that wakes at 5 s, marks at 7 s, and makes an error in frame 90, of 100 frames of 100 ms.
class Timeline : public support::RuntimeTest {
protected:
    Timeline() {
        const tc::Chart chart = rt.chart("boss");
        chart.state("asleep").after(5s).to("awake");
        chart.state("awake").play(tc::sequence(tc::wait(2s), tc::mark("roar"), tc::wait(1h)));
        rt.start(rt.define(chart), boss);
        rt.update(0s);
    }

    void record() {
        ASSERT_TRUE(recorder.record({.hash_every = 0s, .frames_between_saves = 30}));
        for (int frame = 1; frame <= 100; ++frame) recorder.frame(frame, 100ms);
        take_errors();
        screen.frames(3);
    }
    void click(std::string_view words, std::string_view beside = {}) {
        ASSERT_TRUE(screen.click(words, beside)) << words << testing::PrintToString(screen.lines());
    }
    // Puts the mouse on the strip, at a share of its width.
    void point(float share, bool down = false) {
        ImGuiIO& io = ImGui::GetIO();
        const ImGuiStyle& style = ImGui::GetStyle();
        const float top = style.WindowPadding.y + (3 * ImGui::GetFontSize()) + (6 * style.FramePadding.y) +
                          (2 * style.ItemSpacing.y);
        io.MousePos = {style.WindowPadding.x + (share * (io.DisplaySize.x - (2 * style.WindowPadding.x) - 2)),
                       top + 10};
        screen.frames();
        io.MouseDown[0] = down;
        screen.frames(3);
    }
    bool shows_at(float share, std::string_view words) {
        point(share);
        return !screen.line(words).empty();
    }

    int sum = 0;
    tc::Clock clock = rt.create_clock({.name = "arena"});
    tc::Entity boss = rt.create({.name = "boss", .clock = clock});
    tc::Recorder<int> recorder{rt, sum, [this](int input, tc::Duration time) {
                                   sum += input;
                                   if (input == 90) rt.set_scale(clock, -1);
                                   rt.update(time);
                               }};
    tc::Inspector inspector{rt};
    support::Screen screen{[this] { inspector.draw(); }};
};

TEST_F(Timeline, IsDraggedSteppedAndTakenOver) {
    screen.frames(3);
    EXPECT_EQ(screen.line("Take over"), "");
    record();
    point(0.8F, true);
    EXPECT_EQ(rt.now(), 8s);
    point(0.2F, true);
    point(0.2F);
    EXPECT_EQ(sum, 210);
    EXPECT_THAT(screen.line("paused"), HasSubstr("2.000 s of 10.000 s, frame 20"));
    click("boss", "entity");
    click("< Back");
    EXPECT_EQ(sum, 190);
    EXPECT_THAT(screen.line("Unfold"), HasSubstr("the work of boss"));
    click("Next >");
    click("Next >");
    EXPECT_EQ(sum, 231);
    click("Play");
    recorder.frame(0, 200ms);
    click("Take over");
    recorder.frame(1000, 100ms);
    EXPECT_EQ(sum, 1276);
    EXPECT_EQ(recorder.info().last_frame, 24);
}

TEST_F(Timeline, ShowsTransitionsMarksAndErrorsOfThePresentRecording) {
    record();
    EXPECT_TRUE(shows_at(0.5F, "boss: awake"));
    EXPECT_TRUE(shows_at(0.7F, "boss: roar"));
    EXPECT_TRUE(shows_at(0.9F, "scale"));
    EXPECT_FALSE(shows_at(0.6F, "boss: "));

    std::vector<std::byte> file;
    ASSERT_TRUE(recorder.save(file));
    ASSERT_TRUE(recorder.load(file));
    EXPECT_FALSE(shows_at(0.7F, "boss: roar"));
    click("Verify");
    take_errors();
    EXPECT_TRUE(shows_at(0.7F, "boss: roar"));
    EXPECT_NE(screen.line("Every hash is as it was recorded"), "");
    EXPECT_EQ(recorder.info().frame, 0);

    ASSERT_TRUE(recorder.seek(60));
    ASSERT_TRUE(recorder.take_over());
    for (int frame = 0; frame < 40; ++frame) recorder.frame(0, 0s);
    EXPECT_TRUE(shows_at(0.5F, "boss: awake"));
    EXPECT_FALSE(shows_at(0.7F, "boss: roar"));
}

TEST_F(Timeline, KeepsItsPlaceWhenAnotherGamesRecordingIsRefused) {
    std::vector<std::byte> file;
    {
        tc::Runtime other;
        std::string words;
        tc::Recorder<int> foreign(other, words, [](int /*input*/, tc::Duration /*time*/) {});
        ASSERT_TRUE(foreign.record() && foreign.save(file));
    }
    ASSERT_TRUE(recorder.record({.keep_last = 1s, .frames_between_saves = 5}));
    for (int frame = 0; frame < 100; ++frame) recorder.frame(0, 100ms);
    EXPECT_FALSE(recorder.load(file));
    EXPECT_EQ(take_errors().size(), 1U);
    screen.frames(3);
    EXPECT_TRUE(shows_at(1, "game: "));
}

TEST_F(Timeline, TheControlsAreRecordedAndTheRecordingIsWrittenOut) {
    rt.send(boss, rt.signal("bell"), {.after = 1h});
    rt.play(tc::wait(1h), boss);
    rt.play(tc::wait(2h), boss);
    ASSERT_TRUE(recorder.record({.hash_every = 0s}));
    const std::size_t size_of_save = recorder.info().size;
    const auto use = [&](std::string_view words, std::string_view beside) {
        const std::uint64_t before = rt.hash();
        click(words, beside);
        EXPECT_NE(rt.hash(), before) << words;
        recorder.frame(1, 100ms);
    };
    click("boss", "entity");
    for (const char* verb : {"Pause", "Resume", "Finish"}) use(verb, "Unfold");
    click("Messages", "Memory");
    use("Cancel", "bell");
    click("Clocks", "Memory");
    use("Step", "arena");
    use("Resume", "arena");
    use("1.00", "arena");
    EXPECT_LT(recorder.info().size, 2 * size_of_save) << "a control takes no save";
    const std::uint64_t end = rt.hash(sum);

    const std::filesystem::path home = std::filesystem::current_path();
    const std::filesystem::path folder =
        testing::TempDir() + "timeline" + std::to_string(std::random_device()());
    std::filesystem::create_directory(folder);
    std::filesystem::current_path(folder);
    click("Write to");
    EXPECT_TRUE(recorder.load_file("tactus.recording"));
    std::filesystem::current_path(home);
    std::filesystem::remove_all(folder);
    EXPECT_TRUE(recorder.verify_all());
    EXPECT_EQ(rt.hash(sum), end);
}

}  // namespace
