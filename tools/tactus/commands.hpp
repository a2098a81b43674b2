#pragma once

// The tool's subcommands. Each returns the exit status.

#include <tactus/machine.hpp>

#include <cstdint>
#include <filesystem>
#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

namespace tactus::tool {

inline constexpr int exit_run_error = 1;
inline constexpr int exit_bad_input = 2;

// The paths are UTF-8, and empty if not given.
struct Call {
    std::vector<std::string> scenes;
    bool json = false;
    bool verify = false;
    bool watch = false;
    double fps = 60;
    std::optional<std::uint64_t> jitter;
    std::optional<double> until;
    std::string save;
    std::string load;
    std::string trace;
    std::string record;
    std::string replay;
    double from = 0;
    std::vector<std::string> stored;  // saves or recordings
    std::string output;
    std::vector<std::string> entities;
    std::string game;
    std::string play;
    std::string drawn;  // a machine, or else an action
    std::string action;
    GraphFormat format = GraphFormat::graphviz;
};

std::filesystem::path path_of(const std::string& utf8);
// Tells why `file` cannot be used, and returns `exit_bad_input`.
int refuse(std::ostream& errors, std::string_view file, const std::string& cause);

int run_command(const Call& call, std::ostream& out, std::ostream& errors);
int check_command(const Call& call, std::ostream& out, std::ostream& errors);
int plot_command(const Call& call, std::ostream& out, std::ostream& errors);
int graph_command(const Call& call, std::ostream& out, std::ostream& errors);
int show_command(const Call& call, std::ostream& out, std::ostream& errors);
int diff_command(const Call& call, std::ostream& out, std::ostream& errors);

// Runs `command`, and again each time that the scene or the manifest has changed. It ends only if `out`
// fails.
int watch(decltype(run_command) command, const Call& call, std::ostream& out, std::ostream& errors);

}  // namespace tactus::tool
