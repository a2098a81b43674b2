#pragma once

// Tells whether a machine is as it was at an earlier load, so that the runtime need not keep it again.

#include "build.hpp"

namespace tactus::files::detail {

class Digests {
public:
    Digests(const Scene& scene, const World& world) noexcept : scene_(scene), world_(world) {}

    // A hash of its JSON, and of the actions and entities that its effects use. Layout, comments and the
    // order of keys do not count. Properties and messages keep their meaning, and the runtime compares the
    // plays.
    std::uint64_t of_machine(std::string_view name, const Builder& builder);

private:
    const Scene& scene_;
    const World& world_;
    std::map<std::string_view, std::uint64_t> actions_;
};

}  // namespace tactus::files::detail
