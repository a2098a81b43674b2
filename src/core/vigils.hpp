#pragma once

// Watched conditions.
//
// A vigil is a part of whoever has such a condition. It lists what that read when it was last asked, and each
// of those reads is also listed under its subject. A change gives the vigils of its subject an entry on the
// agenda, and that is the asking. A timer under a vigil asks it at intervals too.

#include "core/flat_map.hpp"
#include "core/kind.hpp"

namespace tactus::detail {

// Something about an entity, or about some work, that can change.
struct Subject {
    // These numbers are in saves.
    enum class What : std::uint8_t {
        nothing,   // the read only marks its branch as spent
        value,     // `number` is a property
        life,      // whether it has ended
        state,     // `number` is a state's name, or zero for any
        cooldown,  // `number` is its name
        effect,    // `number` is its name, or zero for any
    };

    std::uint64_t thing = 0;  // an id
    std::uint32_t number = 0;
    What what = What::nothing;
    std::uint8_t parts = all_parts;  // a bit for each component of a value

    static constexpr std::uint8_t all_parts = 0xF;

    friend bool operator==(const Subject&, const Subject&) noexcept = default;
};

struct Read {
    Subject subject{};
    // Of a priority: the spent branch that made it, counted from one. Zero if the condition did.
    std::uint32_t branch = 0;
    bool changed = false;  // only with a branch

    friend bool operator==(const Read&, const Read&) noexcept = default;
};

struct ReadRecord {
    Links<RecordIndex> links{};  // under its subject
    RecordIndex next = 0;        // of its vigil
    Index vigil = 0;
    Read read{};
};

// The `data` of a vigil.
struct Vigil {
    std::uint64_t order = 0;  // in which its step began
    Flicks every = 0;
    RecordIndex first_read = 0;
    // For the inspector, a bit for each of the first conditions: whether it was asked, and its last answer.
    std::uint16_t asked = 0;
    std::uint16_t held = 0;

    void note_answer(std::uint32_t condition, bool answer) noexcept {
        const unsigned bit = condition < 16 ? 1U << condition : 0;
        asked = static_cast<std::uint16_t>(asked | bit);
        held = static_cast<std::uint16_t>(answer ? held | bit : held & ~bit);
    }
};

struct VigilState {
    explicit VigilState(Memory& memory) noexcept : vigils(memory), reads(memory), subjects(memory) {}

    Pool<Vigil> vigils;
    Pool<ReadRecord> reads;
    FlatMap<std::uint64_t, RecordIndex> subjects;  // the first read of each, by a hash that several may share
};

// A number that is higher than that of any step which began earlier.
std::uint64_t next_order(Core& core) noexcept;
// `ask` of the parent's kind is called for it.
Index add_vigil(Core& core, Index parent, std::uint64_t order);
// Has it asked after `first`, and then at each multiple of `every` from there.
void ask_every(Core& core, Index vigil, Flicks first, Flicks every);
// Zero if the node has none that has not ended.
Index find_vigil(const Core& core, Index parent) noexcept;

// These two run no user code.
void set_reads(Core& core, Index vigil, std::span<const Read> reads);
// Wakes those who read any of the subject's parts.
void wake_readers(Core& core, const Subject& subject);
[[nodiscard]] bool has_readers(const Core& core, const Subject& subject) noexcept;

// It is also the kind of their timers.
struct VigilKind final : NodeKind {
    explicit VigilKind(Core& core) noexcept;

    void fire(NodeRef node) override;
    void stop(NodeRef node) override;
    void release(NodeRef node) override;
};

}  // namespace tactus::detail
