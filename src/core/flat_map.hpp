#pragma once

#include "core/pool.hpp"

#include <bit>
#include <string_view>

namespace tactus::detail {

// SplitMix64's finaliser.
constexpr std::uint64_t mix(std::uint64_t x) noexcept {
    x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9U;
    x = (x ^ (x >> 27)) * 0x94D049BB133111EBU;
    return x ^ (x >> 31);
}

struct KeyPair {
    std::uint64_t first = 0;
    std::uint64_t second = 0;

    friend constexpr bool operator==(KeyPair, KeyPair) noexcept = default;
};

// The high bits of a hash are the good ones. Each half of the factor is the golden ratio, which spreads keys
// that differ in only one of their own halves.
constexpr std::uint64_t hash_of(std::uint64_t key) noexcept {
    return key * 0x9E3779B99E3779B9U;
}
constexpr std::uint64_t hash_of(KeyPair key) noexcept {
    return hash_of(key.first + std::rotl(key.second, 29));
}
// Saves hold parts of these, so they must stay as they are.
constexpr std::uint64_t hash_of(std::string_view text) noexcept {
    std::uint64_t hash = text.size();
    for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001B3U;
    return mix(hash);
}

// An open-addressed map from plain keys to indexes, where zero means absent. It is never iterated, so its
// layout cannot leak into a run.
template <class K, class V>
class FlatMap {
public:
    explicit FlatMap(Memory& memory) noexcept : slots_(memory) {}

    [[nodiscard]] TACTUS_INLINE V find(const K& key) const noexcept {
        return count_ == 0 ? 0 : slots_[probe(key)].value;
    }

    [[nodiscard]] std::size_t size() const noexcept { return count_; }

    // Calls `function` with a reference to the key's value. Leaving that zero erases.
    template <class Function>
    void change(const K& key, Function function) {
        if (slots_.empty()) grow();
        const std::size_t at = probe(key);
        Slot& slot = slots_[at];
        const bool was_there = slot.value != 0;
        slot.key = key;
        function(slot.value);
        if (was_there && slot.value == 0) close_gap(at);
        if (!was_there && slot.value != 0 && ++count_ * 2 > slots_.size()) grow();
    }
    TACTUS_NOINLINE void set(const K& key, V value) {
        if (value != 0 || count_ != 0) change(key, [value](V& own) { own = value; });
    }
    void erase(const K& key) noexcept { set(key, 0); }

    void clear() noexcept {
        slots_.clear();
        count_ = 0;
        shift_ = 63;
    }

private:
    struct Slot {
        K key{};
        V value = 0;
    };

    [[nodiscard]] std::size_t home(const K& key) const noexcept {
        return static_cast<std::size_t>(hash_of(key) >> shift_);
    }
    [[nodiscard]] TACTUS_INLINE std::size_t probe(const K& key) const noexcept {
        std::size_t i = home(key);
        while (!(slots_[i].key == key) && slots_[i].value != 0)
            i = (i + 1) & static_cast<std::size_t>(UINT64_MAX >> shift_);
        return i;
    }
    void close_gap(std::size_t gap) noexcept {
        const std::size_t mask = slots_.size() - 1;
        for (std::size_t i = (gap + 1) & mask; slots_[i].value != 0; i = (i + 1) & mask) {
            if (((i - home(slots_[i].key)) & mask) >= ((i - gap) & mask))
                slots_[std::exchange(gap, i)] = slots_[i];
        }
        slots_[gap] = {};
        --count_;
    }
    // The old slots wait behind the new ones, so that growing again after a rollback allocates nothing.
    TACTUS_RARE void grow() {
        const std::size_t old = slots_.size();
        const std::size_t room = std::max<std::size_t>(old * 2, 16);
        shift_ = static_cast<unsigned>(std::countl_zero(std::uint64_t{room})) + 1;
        slots_.resize(room + old);
        Slot* const waiting = std::copy_backward(slots_.begin(), slots_.begin() + old, slots_.end());
        std::fill(slots_.begin(), waiting, Slot{});
        slots_.resize(room);
        for (const Slot& slot : std::span(waiting, old)) {
            if (slot.value != 0) slots_[probe(slot.key)] = slot;
        }
    }

    Vec<Slot> slots_;
    std::size_t count_ = 0;
    unsigned shift_ = 63;
};

}  // namespace tactus::detail
