#pragma once

// Rewinding: snapshots, a ring of them, and a check that a game can be rewound.

#include <tactus/detail/push_macros.hpp>

#include <tactus/runtime.hpp>

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace tactus {

namespace detail {

struct SnapshotData;

struct NoGame {};

std::pmr::memory_resource* memory_of(const Runtime& runtime) noexcept;
Result lacks_frame(Runtime& runtime, std::int64_t frame, Where where);
Result compare_runs(Runtime& runtime, std::span<const std::byte> first, std::span<const std::byte> second,
                    Where where);
std::uint64_t last_journal_change(Runtime& runtime) noexcept;
// Rebuilds the durable tasks whose journals have changed `since`. It calls `put_back` if that changed `game`.
Result check_rebuilds(Runtime& runtime, std::uint64_t since, GameData game, Each<bool> put_back, Where where);

}  // namespace detail

/// All of one runtime at one moment, in memory. Filling it again reuses its room. It belongs to its runtime's
/// thread, and is emptied when that runtime is destroyed.
class Snapshot {
public:
    /// Its memory will come from the `Config::memory` of the runtime that fills it, which must outlive it.
    Snapshot() noexcept = default;
    /// Leaves `other` empty.
    Snapshot(Snapshot&& other) noexcept : data_(std::exchange(other.data_, nullptr)) {}
    /// Swaps the two.
    Snapshot& operator=(Snapshot&& other) noexcept {
        std::swap(data_, other.data_);
        return *this;
    }
    ~Snapshot() { clear(); }

    /// Whether there is nothing to restore.
    [[nodiscard]] bool empty() const noexcept;
    /// The bytes of memory that it holds, apart from what your own objects allocate.
    [[nodiscard]] std::size_t size() const noexcept;
    /// Empties it, and frees its memory.
    void clear() noexcept;

private:
    friend class Runtime;

    detail::SnapshotData* data_ = nullptr;
};

/// The latest frames of a runtime, each with a copy of the game's own state, for rollback. Once every place
/// has been used, it allocates only when the state outgrows one. The runtime must outlive its calls.
template <class Game = detail::NoGame>
class SnapshotRing {
public:
    /// Holds `frames` consecutive frames, and at least one.
    SnapshotRing(Runtime& runtime, std::size_t frames) noexcept
        : runtime_(&runtime), places_(frames > 0 ? frames : 1, detail::memory_of(runtime)) {}
    /// Leaves the other ring fit only to be destroyed or assigned to.
    SnapshotRing(SnapshotRing&&) noexcept = default;
    /// Likewise.
    SnapshotRing& operator=(SnapshotRing&&) =
        default;  // NOLINT(performance-noexcept-move-constructor): it may allocate
    ~SnapshotRing() {
        if (rescued_ != nullptr) rescued_->emplace(std::move(places_));
    }

    /// Keeps the runtime and `game` as `frame`, in the place of the frame that is `capacity()` older.
    Result store(std::int64_t frame, const Game& game, Where where = Where::here()) {
        Place& place = places_[position(frame)];
        Result result = runtime_->snapshot(place.snapshot, where);
        if (result) {
            place.frame = frame;
            place.game = game;
        }
        return result;
    }
    /// Puts the runtime and `game` back as they were at `frame`. It fails if that is not held.
    Result restore(std::int64_t frame, Game& game, Where where = Where::here()) {
        const Place& place = places_[position(frame)];
        if (!holds(frame) || !place.game) return detail::lacks_frame(*runtime_, frame, where);
        // Restoring may end the work that owns this ring, which then leaves its places here.
        std::optional<Places> rescued;
        std::optional<Places>* const outer = std::exchange(rescued_, &rescued);
        Result result = runtime_->restore(place.snapshot, where);
        if (!rescued) rescued_ = outer;
        if (result) game = *place.game;
        return result;
    }
    /// `store`, for a ring without a game.
    Result store(std::int64_t frame, Where where = Where::here())
        requires std::same_as<Game, detail::NoGame>
    {
        return store(frame, Game(), where);
    }
    /// `restore`, for a ring without a game.
    Result restore(std::int64_t frame, Where where = Where::here())
        requires std::same_as<Game, detail::NoGame>
    {
        Game none;
        return restore(frame, none, where);
    }

    /// Whether `frame` can be restored.
    [[nodiscard]] bool holds(std::int64_t frame) const noexcept {
        const Place& place = places_[position(frame)];
        return place.frame == frame && !place.snapshot.empty();
    }
    /// How many frames it has room for.
    [[nodiscard]] std::size_t capacity() const noexcept { return places_.size(); }

private:
    struct Place {
        std::int64_t frame = 0;
        Snapshot snapshot;
        std::optional<Game> game;
    };
    using Places = std::pmr::vector<Place>;

    [[nodiscard]] std::size_t position(std::int64_t frame) const noexcept {
        const auto count = static_cast<std::int64_t>(places_.size());
        return static_cast<std::size_t>(((frame % count) + count) % count);
    }

    Runtime* runtime_;
    Places places_;
    std::optional<Places>* rescued_ = nullptr;
};

/// Calls `step()`, rewinds the runtime and `game`, and calls it again. If the two runs end differently, it
/// fails with `out_of_sync`, naming the first field that differs. So it does if two tweens of different
/// entities or properties write to one field, or if a durable task that went on in the step does not rebuild
/// as it was, or changes `game` when it does. Either way the game has made one step.
template <Visitable Game, std::invocable F>
Result check_sync(Runtime& runtime, Game& game, F step, Where where = Where::here()) {
    SnapshotRing<Game> ring(runtime, 1);
    std::pmr::vector<std::byte> first(detail::memory_of(runtime));
    std::pmr::vector<std::byte> second(detail::memory_of(runtime));
    Result stored = ring.store(0, game, where);
    const std::uint64_t since = detail::last_journal_change(runtime);
    step();
    if (!stored) return stored;
    if (detail::last_journal_change(runtime) != since) {
        auto put_back = [&game, stepped = game](bool /*needed*/) { game = stepped; };
        Result rebuilt = detail::check_rebuilds(runtime, since, game, detail::Each<bool>(put_back), where);
        if (!rebuilt) return rebuilt;
    }
    if (Result dumped = runtime.dump(first, game, where); !dumped) return dumped;
    if (Result restored = ring.restore(0, game, where); !restored) return restored;
    step();
    if (Result dumped = runtime.dump(second, game, where); !dumped) return dumped;
    return detail::compare_runs(runtime, first, second, where);
}

}  // namespace tactus

#include <tactus/detail/pop_macros.hpp>
