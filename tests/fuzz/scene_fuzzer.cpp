// Reads any bytes as a scene, as a game does and as the tool does, and runs a little of it if it is good.
// Besides crashes, it looks for an error without a place, a bad file that defines something, and a file that
// passes the checks but that the runtime refuses.
//
// Most changes to a file's bytes only break its syntax, so half of the mutations swap whole values instead.

#include "check.hpp"
#include "read.hpp"
#include "stage.hpp"

#include <tactus/files.hpp>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <random>
#include <sstream>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

namespace {

using namespace tactus;
using namespace tactus::files::detail;

void require(bool condition, const std::string& fault) {
    if (condition) return;
    std::fprintf(stderr, "%s\n", fault.c_str());
    std::abort();
}

void load_in_game(std::string_view text) {
    std::array<float, 2> pair{};
    float single = 0;
    Runtime runtime;
    runtime.on_error([](const Error& error) { require(false, std::string(error.message)); });
    for (const char* name : {"x", "y", "angle"}) runtime.property<float>(name, [&](Key) { return &single; });
    runtime.property<std::array<float, 2>>("p", [&](Key) { return &pair; });
    const SceneReport result =
        load_scene_text(runtime, text, "fuzz", {.entities = {{"a", runtime.create()}}});
    require(result || !(runtime.find_action("swing") || runtime.find_machine("m")),
            "a bad file defined something");
    for (const SceneError& error : result.errors) {
        require(error.line > 0 || error.message.starts_with("stopped"), "no place: " + error.message);
        require(error.message.find('\n') == std::string::npos, "more than one line: " + error.message);
    }
}

// Work that a short file can make long by asking for it.
bool is_heavy(const Scene& scene) {
    const auto many = [](const StepModel& step) { return step.passes.value_or(0) > 9; };
    const auto far = [](const Command& command) {
        return command.verb == Command::Verb::seek && command.span > 99.0;
    };
    return std::any_of(scene.steps.begin(), scene.steps.end(), many) ||
           std::any_of(scene.script.begin(), scene.script.end(), far);
}

void preview(std::string_view text) {
    Report report;
    const std::unique_ptr<Scene> scene = read_scene(text, "fuzz", report);
    check(*scene, tool::Cast(*scene), Use::preview, report);
    if (!report.clean()) return;
    find_warnings(*scene, nullptr);
    tool::Stage stage(*scene, report);
    require(report.clean(),
            "refused: " + to_string(SceneReport{report.diagnostics("fuzz", scene->text), {}, {}}));
    if (is_heavy(*scene)) return;

    std::ostringstream out;
    tool::JsonLog log(out);
    stage.play_to({.log = &log});
    stage.start();
    Runtime& runtime = stage.runtime();
    for (int instant = 0; instant < 40 && !stage.had_error(); ++instant) {
        const std::optional<Duration> due = runtime.next_due();
        if (!due) break;
        runtime.update(*due - runtime.now());
        stage.sample();
    }
}

void collect(Json& json, std::vector<Json*>& all) {
    all.push_back(&json);
    for (Json& item : json.items) collect(item, all);
}

std::string text_of(const Json& json) {
    const bool is_object = json.type == Json::Type::object;
    if (json.type == Json::Type::string) return json_string(json.text);
    if (json.type == Json::Type::number) return json_number(json.number);
    if (json.type == Json::Type::null) return "null";
    if (!is_object && json.type != Json::Type::array) return json.number != 0 ? "true" : "false";
    std::string text = is_object ? "{" : "[";
    for (const Json& item : json.items)
        text += (is_object ? json_string(item.key) + ':' : "") + text_of(item) + ',';
    return text + (is_object ? '}' : ']');
}

void mutate(Json& root, std::minstd_rand& random) {
    std::vector<Json*> all;
    collect(root, all);
    Json& target = *all[random() % all.size()];
    Json donor = *all[random() % all.size()];
    constexpr std::array numbers{0.0, 1.0, 2.0, 3.0, 0.25, -1.0, 1e-9, 1e-30, 1e6, 3e9, 3e38};
    if (target.type == Json::Type::number && random() % 4 != 0) {
        target.number = numbers[random() % numbers.size()];
    } else if (!target.items.empty() && random() % 3 == 0) {
        target.items.erase(target.items.begin() +
                           static_cast<std::ptrdiff_t>(random() % target.items.size()));
    } else if (!target.items.empty() && random() % 2 == 0) {
        target.items.push_back(std::move(donor));
    } else {
        donor.key = target.key;
        target = std::move(donor);
    }
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer names these.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string_view text(reinterpret_cast<const char*>(data), size);
    load_in_game(text);
    preview(text);
    return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                               unsigned seed) {
    std::minstd_rand random(seed);
    Report report;
    std::optional<Json> json;
    if (random() % 2 == 0) json = parse_json({reinterpret_cast<const char*>(data), size}, report);
    if (json) {
        mutate(*json, random);
        if (const std::string text = text_of(*json); text.size() <= max_size) {
            std::memcpy(data, text.data(), text.size());
            return text.size();
        }
    }
    return LLVMFuzzerMutate(data, size, max_size);
}
// NOLINTEND(readability-identifier-naming)
