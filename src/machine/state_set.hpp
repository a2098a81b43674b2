#pragma once

// Sets of states, one bit each. States are numbered in document order, so a subtree is a range of bits, entry
// order is upward and exit order is downward. Ranges are half open.

#include <algorithm>
#include <bit>
#include <cstdint>

namespace tactus::detail {

using StateId = std::uint32_t;
inline constexpr StateId no_state = UINT32_MAX;

// A range of states, as the bits that it covers in its lowest word and in its highest.
struct StateRange {
    StateRange() = default;
    StateRange(StateId begin, StateId end) noexcept
        : low(std::min(begin, end - 1) / 64), high((end - 1) / 64) {
        if (begin >= end) return;
        low_bits = UINT64_MAX << (begin % 64);
        high_bits = UINT64_MAX >> (63 - ((end - 1) % 64)) & (low == high ? low_bits : UINT64_MAX);
    }

    [[nodiscard]] std::uint64_t bits_below_high(std::uint32_t word) const noexcept {
        return word == low ? low_bits : UINT64_MAX;
    }

    std::uint32_t low = 0;
    std::uint32_t high = 0;
    std::uint64_t low_bits = 0;
    std::uint64_t high_bits = 0;
};

// A view of words that somebody else owns, which need to exist only for the ranges that it is asked about.
class StateSet {
public:
    using Word = std::uint64_t;

    // `words[0]` is word number `first` of the whole set.
    explicit StateSet(Word* words, std::uint32_t first = 0) noexcept : words_(words), first_(first) {}

    static constexpr std::uint32_t word_of(StateId state) noexcept { return state / 64; }
    static constexpr std::uint32_t words_for(StateId begin, StateId end) noexcept {
        return word_of(end - 1) - word_of(begin) + 1;
    }

    [[nodiscard]] bool has(StateId state) const noexcept { return (word(word_of(state)) & bit(state)) != 0; }
    void add(StateId state) const noexcept { word(word_of(state)) |= bit(state); }
    void remove(StateId state) const noexcept { word(word_of(state)) &= ~bit(state); }

    // The lowest member in the range, or `no_state`.
    [[nodiscard]] StateId first(StateId begin, StateId end) const noexcept {
        for (; begin < end; begin = (begin | 63) + 1) {
            if (const Word bits = word(word_of(begin)) >> (begin % 64); bits != 0) {
                const StateId found = begin + static_cast<StateId>(std::countr_zero(bits));
                return found < end ? found : no_state;
            }
        }
        return no_state;
    }

    // The highest member in the range, or `no_state`.
    [[nodiscard]] StateId last(StateId begin, StateId end) const noexcept {
        for (; begin < end; end = (end - 1) & ~StateId{63}) {
            if (const Word bits = word(word_of(end - 1)) << (63 - (end - 1) % 64); bits != 0) {
                const StateId found = end - 1 - static_cast<StateId>(std::countl_zero(bits));
                return found >= begin ? found : no_state;
            }
        }
        return no_state;
    }

    [[nodiscard]] bool any(StateId from, StateId to) const noexcept { return first(from, to) != no_state; }

    // Makes this agree with `other` within the range.
    void assign(const StateSet& other, const StateRange& range) const noexcept {
        Word bits = range.high_bits;
        for (std::uint32_t index = range.high;; bits = range.bits_below_high(--index)) {
            word(index) ^= (word(index) ^ other.word(index)) & bits;
            if (index == range.low) return;
        }
    }

    // The same as `last`, but zero if there is none.
    [[nodiscard]] StateId highest(const StateRange& range) const noexcept {
        std::uint32_t index = range.high;
        Word bits = word(index) & range.high_bits;
        while (bits == 0) {
            if (index == range.low) return 0;
            --index;
            bits = word(index) & range.bits_below_high(index);
        }
        return (index * 64) + (63U ^ static_cast<StateId>(std::countl_zero(bits)));
    }

    // Calls `function` with each member in the range, upward. It may change the set.
    template <class F>
    void each(StateId begin, StateId end, F function) const {
        for (StateId id = first(begin, end); id != no_state; id = first(id + 1, end)) function(id);
    }

private:
    static constexpr Word bit(StateId state) noexcept { return Word{1} << (state % 64); }
    [[nodiscard]] Word& word(std::uint32_t index) const noexcept { return words_[index - first_]; }

    Word* words_;
    std::uint32_t first_;
};

}  // namespace tactus::detail
