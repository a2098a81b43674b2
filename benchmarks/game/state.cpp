// Hashing, rewinding, saving and loading the game, against doing so to plain structs.

#include "both_games.hpp"

#include <tactus/snapshot.hpp>

#include <array>
#include <bit>
#include <cstring>
#include <utility>

namespace bench {
namespace {

// By then the agents are in all their states.
constexpr int settling_frames = 600;

enum class Purpose : std::uint8_t { hash, save, load };

// Visits the hand-written game. It always makes a checksum, but has no names, versions or checks of links.
template <Purpose What>
struct PlainVisitor {
    template <class T>
    void field(T& value) {
        if constexpr (What == Purpose::load) {
            const std::byte* last = &bytes->at(offset + sizeof value - 1);
            std::memcpy(static_cast<void*>(&value), last + 1 - sizeof value, sizeof value);
        } else if constexpr (What == Purpose::save) {
            if (bytes->size() < offset + 8) bytes->resize((offset * 2) + 8);
            std::memcpy(bytes->data() + offset, &value, sizeof value);
        }
        offset += sizeof value;
        std::uint64_t word = 0;
        std::memcpy(&word, &value, sizeof value);
        hash = std::rotl(hash ^ word, 27) * 0x9E3779B97F4A7C15U;
    }
    template <class... T>
    void operator()(T&... values) {
        (field(values), ...);
    }
    template <class T>
    std::vector<T>& list(std::vector<T>& items) {
        std::size_t size = items.size();
        field(size);
        items.resize(size);
        return items;
    }

    std::vector<std::byte>* bytes = nullptr;
    std::size_t offset = 0;
    std::uint64_t hash = 0;
};

// An item is one hash of 1,000 agents.
void hash(const std::string& name) {
    BothGames games(1000);
    games.step(settling_frames);
    struct Changes {
        void note(std::uint64_t value) { count += std::exchange(last, value) != value ? 1 : 0; }

        std::uint64_t last = 0;
        int count = 0;
    };
    Both<Changes> changes;
    compare(
        name, {.rounds = 101, .warm_up = 2, .between = [&] { games.step(); }}, games.meter,
        [&] { changes.ours.note(games.ours.rt.hash(games.ours.state)); },
        [&] {
            PlainVisitor<Purpose::hash> visitor;
            games.peer.visit(visitor);
            changes.peer.note(visitor.hash);
        });
    require_close(name, changes.ours.count, changes.peer.count);
}

// An item is a frame of 1,000 agents that restores, makes 8 frames again and one new, and stores each.
void rollback(const std::string& name) {
    constexpr std::int64_t depth = 8;
    constexpr std::size_t kept = 10;
    BothGames games(1000);
    games.step(settling_frames);
    tc::SnapshotRing<GameState> ring(games.ours.rt, kept);
    std::vector<HandGame<>> copies(kept);
    const auto copy_of = [&](std::int64_t tick) -> HandGame<>& {
        return copies[static_cast<std::size_t>(tick) % kept];
    };
    const auto our_frame = [&](std::int64_t tick) {
        require(name, static_cast<bool>(ring.store(tick, games.ours.state)), "a snapshot failed");
        games.ours.step();
    };
    const auto peer_frame = [&](std::int64_t tick) {
        copy_of(tick) = games.peer;
        games.peer.step();
    };
    for (std::int64_t tick = 0; tick < depth; ++tick) {
        our_frame(tick);
        peer_frame(tick);
    }
    Both<std::int64_t> oldest;
    compare(
        name, {.calls = 8, .warm_up = 2}, games.meter,
        [&] {
            const std::int64_t first = oldest.ours++;
            require(name, static_cast<bool>(ring.restore(first, games.ours.state)), "a restore failed");
            for (std::int64_t tick = first; tick <= first + depth; ++tick) our_frame(tick);
        },
        [&] {
            const std::int64_t first = oldest.peer++;
            games.peer = copy_of(first);
            for (std::int64_t tick = first; tick <= first + depth; ++tick) peer_frame(tick);
        });
    games.require_same_tally(name);
}

// An item is an agent, of 10,000.
template <Purpose What>
void save_or_load(const std::string& name) {
    BothGames games(crowd);
    games.step(settling_frames);
    TactusGame our_copy(crowd, &games.meter);
    HandGame<> peer_copy;
    Both<std::vector<std::byte>> bytes;
    std::uint64_t saved_sum = 0;
    std::uint64_t loaded_sum = 0;
    const auto our_save = [&] {
        require(name, static_cast<bool>(games.ours.rt.save(bytes.ours, games.ours.state)), "a save failed");
    };
    const auto our_load = [&] {
        require(name, static_cast<bool>(our_copy.rt.load(bytes.ours, our_copy.state)), "a load failed");
    };
    const auto peer_save = [&] {
        PlainVisitor<Purpose::save> visitor{&bytes.peer};
        games.peer.visit(visitor);
        saved_sum = visitor.hash;
        bytes.peer.resize(visitor.offset);
    };
    const auto peer_load = [&] {
        PlainVisitor<Purpose::load> visitor{&bytes.peer};
        peer_copy.visit(visitor);
        loaded_sum = visitor.hash;
    };
    our_save();
    peer_save();
    const Plan plan{.items_per_call = crowd, .rounds = 9, .warm_up = 1};
    if constexpr (What == Purpose::load) {
        compare(name, plan, games.meter, our_load, peer_load);
    } else {
        compare(name, plan, games.meter, our_save, peer_save);
        our_load();
        peer_load();
        report(name + ".bytes_per_agent", static_cast<double>(bytes.ours.size()) / crowd);
        report(name + ".peer_bytes_per_agent", static_cast<double>(bytes.peer.size()) / crowd);
    }
    require(name, games.ours.rt.hash(games.ours.state) == our_copy.rt.hash(our_copy.state),
            "our copy differs");
    require(name, saved_sum == loaded_sum, "the peer's copy differs");
}

const std::array rows{
    add_row("hash", hash),
    add_row("rollback", rollback),
    add_row("save", save_or_load<Purpose::save>),
    add_row("load", save_or_load<Purpose::load>),
};

}  // namespace
}  // namespace bench
