#pragma once

// Each row is one Google Benchmark that runs once, and does its own timing: the two sides of a ratio must
// take turns, since a shared machine's speed drifts, and must run the same frames, so that their results
// can be compared.

#include "world.hpp"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory_resource>
#include <string>
#include <vector>

namespace bench {

// Counts a runtime's allocations, and passes them on to new and delete.
class Meter final : public std::pmr::memory_resource {
public:
    std::size_t allocations = 0;
    std::size_t bytes = 0;

private:
    void* do_allocate(std::size_t size, std::size_t alignment) override;
    void do_deallocate(void* block, std::size_t size, std::size_t alignment) override;
    [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
        return this == &other;
    }
};

// A runtime with the default settings, but for counting its memory.
struct Metered {
    explicit Metered(tc::Config config = {}) : rt((config.memory = &meter, config)) {}

    Meter meter;
    tc::Runtime rt;
};

// A world whose memory is counted.
struct MeteredWorld {
    explicit MeteredWorld(std::uint32_t agents = crowd) : world(agents, {.memory = &meter}) {}

    Meter meter;
    World world;
    tc::Runtime& rt = world.rt;
};

// One for each side of a row.
template <class T>
struct Both {
    T ours{};
    T peer{};
};

using Work = std::function<void()>;

// How a row is run. A round is `calls` calls of a side, timed together; an item is what its cost is given
// for.
struct Plan {
    double items_per_call = 1;
    int calls = 1;
    int rounds = 41;
    int warm_up = 3;  // rounds
    // Where the sides count their items, if calls differ in how many they do.
    const Both<std::uint64_t>* items_done = nullptr;
    // Runs before each round, and is not timed.
    Work between{};
    // The thread's CPU time leaves out other programs, but also a row's other threads.
    bool wall_time = false;
};

// Reports the ratio of the peer's median time to ours under `name`, and both times beside it. It also reports
// the allocations that `meter` counts after the warm-up.
void compare(const std::string& name, const Plan& plan, const Meter& meter, const Work& ours,
             const Work& peer);
// Reports the median and the slowest of 2,000 frames, in microseconds.
void report_frames(const std::string& name, const Work& update);
// Reports what `job(count)` takes for each item, at 1,000, 10,000 and 100,000 items.
void report_growth(const std::string& name, void (*job)(std::size_t count));
// Nanoseconds of wall time.
double time_once(const Work& work);
double median(std::vector<double> values);

void report(const std::string& name, double figure);
void report_missing(const std::string& name, const std::string& peer);
// Ends the program unless the two sides of a row agree.
void require_same(const std::string& name, double ours, double peer, double tolerance = 0);
// The same, with a tolerance that is a share of ours. Zero does not pass, since it means that nothing ran.
void require_close(const std::string& name, double ours, double peer, double share = 0);
// Ends the program, saying `fault`, unless `holds`.
void require(const std::string& name, bool holds, const char* fault);

// Registers a row, at namespace scope.
bool add_row(const char* name, Work row);
// The same, for a row that is told its name.
bool add_row(const char* name, void (*row)(const std::string& name));
// Registers rows that only report that their peer is not installed.
bool add_missing_rows(std::initializer_list<const char*> names, const char* peer);
// Runs the rows that the flags select, and prints their figures; returns the exit status.
int run(int argc, char** argv);

// 0 to count - 1, in a seeded order.
std::vector<std::size_t> shuffled(std::size_t count);

}  // namespace bench
