#pragma once

// A case is a base operation, either plain or with one variant. Its name is `base` or `base/variant`.

#include "../world.hpp"

#include <functional>
#include <span>
#include <string>
#include <vector>

namespace bench {

// A variant that changes the operation itself, so each base must know of it.
enum class Change : std::uint8_t {
    none,
    guard,
    many_receivers,
    group,
    game_clock,
    held_clock,
    inline_steps,
    regions,
    in_region,
    history,
    many_states,
    angle,
    own_shake,
};

// A variant that adds something unrelated to the runtime. `agents` are the entities that the base works on.
struct Bystander {
    const char* name;
    void (*add)(tc::Runtime& rt, std::span<const tc::Entity> agents);
};

struct Case {
    std::string name;
    Change change = Change::none;
    const Bystander* bystander = nullptr;
};

struct Base {
    const char* name;
    void (*run)(const Case& which);
    std::vector<Change> changes;
};

std::span<const Base> bases();
std::span<const Bystander> bystanders();

// Has Callgrind count the instructions of `work`, which does `items` items.
void count_instructions(const Case& which, std::int64_t items, const std::function<void()>& work);

}  // namespace bench
