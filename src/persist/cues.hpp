#pragma once

// The outbox from logic to presentation.
//
// The log of cues is never rewound. Each names the one before it in its own run, and the state holds only the
// latest; so after any restore, backward or forward, the cues that stand are those on that chain. A reported
// cue that no longer stands hands its number to an equal one that does, or else is retracted once the run
// has passed its time.

#include "core/core.hpp"

namespace tactus::detail {

class Cues {
public:
    struct State {
        explicit State(Memory& /*memory*/) noexcept {}

        std::uint64_t latest = 0;
    };

    explicit Cues(Core& core) noexcept : state(core.memory), core_(core) {}

    void add(TypeId type, const Letter& letter, Entity entity);
    void take(Each<Cue> function);
    // Whether the log has grown enough to be worth a call of `forget`.
    [[nodiscard]] bool is_due_to_forget() const noexcept { return log_.size() >= forget_at_; }
    // Forgets what is old, and what no restore can bear on. `latest` is that of each snapshot.
    void forget(Scratch<std::uint64_t>& latest);
    // Call after a restore.
    void rewound() noexcept;
    void clear() noexcept;

    State state;
    bool muted = false;  // while a recorder seeks

private:
    static constexpr std::size_t none = SIZE_MAX;
    // While time stands still, the cues of this many takes are remembered.
    static constexpr std::uint64_t most_takes_at_one_time = 1000;

    struct Record {
        std::uint64_t serial;
        std::uint64_t previous;
        std::uint64_t identity;  // a hash of all that makes two cues equal
        std::uint64_t number;    // zero unless presentation believes in it
        std::uint64_t take;      // how many takes had reported something before it was made
        Flicks time;
        Entity entity;
        Key key;
        TypeId type;
        Ref contents;
        std::uint32_t next_equal;  // scratch: a position in the log, plus one, as in `undone_`
        bool stands;

        [[nodiscard]] bool is_new() const noexcept { return stands && number == 0; }
        [[nodiscard]] bool is_undone() const noexcept { return !stands && number != 0; }
    };

    void find_standing() noexcept;
    void match_undone();
    void retract(Each<Cue> function);
    [[nodiscard]] Cue show(const Record& record, bool retracted) const noexcept;

    Core& core_;
    Store contents_{core_.memory};
    Vec<Record> log_{core_.memory};
    FlatMap<std::uint64_t, std::uint32_t> undone_{core_.memory};  // scratch: the first of each identity
    FlatMap<std::uint64_t, std::uint32_t> reached_{
        core_.memory};  // scratch: by how many snapshots, by serial
    std::uint64_t last_serial_ = 0;
    std::uint64_t last_number_ = 0;
    std::uint64_t restored_update_ = 0;
    std::uint64_t takes_ = 0;        // that reported something
    std::uint64_t still_since_ = 0;  // the first of those since time last moved
    Flicks taken_at_ = 0;
    std::size_t taken_ = 0;  // no cue before this position is new
    std::size_t forget_at_ = 0;
    std::size_t rewound_at_ = none;    // the log's size at the first restore since cues were last taken
    std::size_t first_undone_ = none;  // no cue before this position is undone
};

}  // namespace tactus::detail
