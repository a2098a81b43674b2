// Without arguments, this lists the cases. Given their names, it runs them, and under Callgrind it makes a
// dump for each. instructions.py does both, and reads the dumps.

#include "cases.hpp"

#include <valgrind/callgrind.h>

#include <algorithm>

namespace bench {
namespace {

const char* name_of(Change change) {
    switch (change) {
        case Change::none: break;
        case Change::guard: return "guard";
        case Change::many_receivers: return "many_receivers";
        case Change::group: return "group";
        case Change::game_clock: return "game_clock";
        case Change::held_clock: return "held_clock";
        case Change::inline_steps: return "inline_steps";
        case Change::regions: return "regions";
        case Change::in_region: return "in_region";
        case Change::history: return "history";
        case Change::many_states: return "many_states";
        case Change::angle: return "angle";
        case Change::own_shake: return "own_shake";
    }
    return "";
}

std::vector<Case> cases_of(const Base& base) {
    const std::string prefix = std::string(base.name) + '/';
    std::vector<Case> cases{{.name = base.name}};
    for (const Bystander& bystander : bystanders())
        cases.push_back({.name = prefix + bystander.name, .bystander = &bystander});
    for (const Change change : base.changes)
        cases.push_back({.name = prefix + name_of(change), .change = change});
    return cases;
}

const char* sort_of(const Case& which) {
    if (which.bystander != nullptr) return "unrelated";
    return which.change == Change::none ? "base" : "related";
}

void list_cases() {
    for (const Base& base : bases()) {
        for (const Case& which : cases_of(base)) std::printf("%s %s\n", which.name.c_str(), sort_of(which));
    }
}

bool run_case(const std::string& name) {
    for (const Base& base : bases()) {
        const std::vector<Case> cases = cases_of(base);
        if (const auto found = std::ranges::find(cases, name, &Case::name); found != cases.end()) {
            base.run(*found);
            return true;
        }
    }
    return false;
}

}  // namespace

void count_instructions(const Case& which, std::int64_t items, const std::function<void()>& work) {
    const std::string label = which.name + ' ' + std::to_string(items);
    CALLGRIND_ZERO_STATS;
    work();
    CALLGRIND_DUMP_STATS_AT(label.c_str());
}

}  // namespace bench

int main(int argc, char** argv) {
    if (argc == 1) bench::list_cases();
    for (int i = 1; i < argc; ++i) {
        if (bench::run_case(argv[i])) continue;
        std::fprintf(stderr, "there is no case \"%s\"\n", argv[i]);
        return 2;
    }
    return 0;
}
