#pragma once

// A scene in a runtime of its own. The tool is a small game: the script is timers, the log is a tracer, and
// all that it adds to the runtime's state is the entities' values and the labels.

#include "cast.hpp"
#include "log.hpp"

namespace tactus::tool {

// The tool's side of a snapshot or a save.
struct StageState {
    std::string plan;  // what the runtime's side refers to by position: clocks, entities and commands
    std::vector<float> values;
    std::vector<Handle> plays;  // by command

    void visit(Visitor& visitor) { visitor("plan", plan)("values", values)("plays", plays); }
};

class Stage final : private Tracer {
public:
    // Checks `scene`, which must outlive it, and makes its definitions. It is fit to use if `report` stays
    // clean. `game` may be null.
    Stage(Scene& scene, Report& report, const Catalog* game = nullptr);
    ~Stage();
    Stage(const Stage&) = delete;
    Stage& operator=(const Stage&) = delete;

    [[nodiscard]] const Scene& scene() const noexcept { return scene_; }
    [[nodiscard]] const Cast& cast() const noexcept { return cast_; }
    [[nodiscard]] Runtime& runtime() noexcept { return runtime_; }
    // A machine of the scene, defined now if no entity has it.
    Machine machine(std::string_view name);

    // An action of the scene, for no entity in particular.
    Action action(std::string_view name);

    // Where lines and the runtime's errors go, if anywhere. They must last until they are replaced.
    struct Audience {
        Log* log = nullptr;
        std::ostream* errors = nullptr;
    };
    void play_to(Audience audience) noexcept { audience_ = audience; }
    [[nodiscard]] Audience audience() const noexcept { return audience_; }
    [[nodiscard]] bool had_error() const noexcept { return had_error_; }

    // Of all the lines so far, heard or not. What takes no time may leave no other trace.
    std::uint64_t hash_of_lines = 0;

    // Puts the machines' starts and the script on the agenda.
    void start();
    // Logs each living entity.
    void sample();

    [[nodiscard]] StageState state() const { return {plan_, cast_.all_numbers(), plays_}; }
    // False if it is another scene's.
    bool restore(const StageState& state);

private:
    struct RunCommand;
    struct LogEnd;

    void define_all(Report& report);
    void stand_in_for_game();
    Machine define_machine(std::string_view name, const Actor* actor);
    [[nodiscard]] Where where(Offset at) const;
    void run(Context& ctx, std::size_t index);
    void play(std::size_t index);
    void destroy(Entity entity);
    void write(Line line);
    void trace(const Event& event) noexcept override;

    const Scene& scene_;
    Cast cast_;
    std::vector<Offset> line_starts_;
    std::map<std::pair<std::string_view, std::size_t>, Machine> machines_;  // by name and layout
    std::vector<Action> actions_;                                           // by command
    std::vector<Handle> plays_;
    std::string plan_;
    Offset defining_at_ = 0;
    Audience audience_;
    bool had_error_ = false;
    Runtime runtime_;
};

}  // namespace tactus::tool
