#pragma once

// The strip above the tabs, which shows the recording of the runtime's recorder and moves about in it.

#include <tactus/recorder.hpp>

#include <array>
#include <map>
#include <string>
#include <vector>

namespace tactus::inspector {

struct View;

// The frames in which marks, errors and transitions were seen, live or in a replay.
class Landmarks final : public Tracer {
public:
    static constexpr std::size_t lane_count = 3;
    // By label, such as "stag: enraged". The frames ascend.
    using Lane = std::map<std::string, std::vector<std::int64_t>, std::less<>>;

    explicit Landmarks(Runtime& runtime) : runtime_(runtime) { runtime.add_tracer(*this); }
    ~Landmarks() { runtime_.remove_tracer(*this); }
    Landmarks(const Landmarks&) = delete;
    Landmarks& operator=(const Landmarks&) = delete;

    void trace(const Event& event) noexcept override;
    // Forgets the frames that the recording no longer has.
    void follow(const AnyRecorder& recorder);

    std::array<Lane, lane_count> lanes;

private:
    Runtime& runtime_;
    std::uint64_t edition_ = 0;
    std::int64_t first_frame_ = 0;
    std::string label_;
};

class TimelinePanel {
public:
    explicit TimelinePanel(Runtime& runtime) : landmarks_(runtime) {}

    // It draws nothing without a recording.
    void draw(View& view);

private:
    void draw_buttons(View& view, AnyRecorder& recorder);
    void draw_strip(View& view, AnyRecorder& recorder);
    void draw_landmarks(const View& view, const RecordingInfo& recording,
                        const std::string& hovered_time) const;
    void verify_all(View& view, AnyRecorder& recorder);
    void tell(const Result& result, std::string success = {});

    Landmarks landmarks_;
    std::array<char, 256> path_{"tactus.recording"};
    std::string news_;
    bool is_bad_news_ = false;
};

}  // namespace tactus::inspector
