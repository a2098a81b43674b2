#include "digest.hpp"

#include <bit>

namespace tactus::files::detail {
namespace {

class Hash {
public:
    // Each word goes through SplitMix64, so that no small edit can cancel another.
    void add(std::uint64_t word) noexcept {
        value_ = (value_ ^ word) + 0x9E3779B97F4A7C15U;
        value_ = (value_ ^ (value_ >> 30U)) * 0xBF58476D1CE4E5B9U;
        value_ = (value_ ^ (value_ >> 27U)) * 0x94D049BB133111EBU;
        value_ ^= value_ >> 31U;
    }
    void add(std::string_view text) noexcept {
        add(text.size());
        for (const char byte : text) add(static_cast<unsigned char>(byte));
    }
    void add(const Json& json) noexcept {
        add(static_cast<std::uint64_t>(json.type));
        add(std::bit_cast<std::uint64_t>(json.number));
        add(json.key);
        add(json.text);
        add(json.items.size());
        for (const Json& item : json.items) add(item);
    }
    [[nodiscard]] std::uint64_t value() const noexcept { return value_; }

private:
    std::uint64_t value_ = 0;
};

std::uint64_t hash_of(const Scene& scene, std::string_view section, std::string_view name) noexcept {
    Hash hash;
    hash.add(*scene.json.find(section)->find(name));
    return hash.value();
}

}  // namespace

std::uint64_t Digests::of_machine(std::string_view name, const Builder& builder) {
    Hash hash;
    hash.add(hash_of(scene_, "machines", name));
    for (const std::string_view action : builder.used_actions) {
        const auto [known, is_new] = actions_.try_emplace(action);
        if (is_new) known->second = hash_of(scene_, "actions", action);
        hash.add(known->second);
    }
    for (const std::string_view entity : builder.used_entities)
        hash.add(world_.entities().at(entity).integer());
    return hash.value();
}

}  // namespace tactus::files::detail
