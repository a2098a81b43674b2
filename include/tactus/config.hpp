#pragma once

#include <tactus/detail/push_macros.hpp>

#include <tactus/detail/identity.hpp>
#include <tactus/detail/visible.hpp>
#include <tactus/time.hpp>

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <type_traits>

namespace tactus {

namespace detail {

struct TypeTag {
    Identity identity;
};

// It stands for the type. It is not const, so that no linker merges two of them.
template <class T>
TACTUS_VISIBLE inline constinit TypeTag type_tag{identify<T>(0)};

// The runtime cannot go on from half an operation, so an exception from its memory must end the program. This
// is compiled with the game, since `noexcept` stops nothing in a library that is built without exceptions.
inline void* allocate_or_terminate(std::pmr::memory_resource& from, std::size_t size,
                                   std::size_t alignment) noexcept {
    return from.allocate(size, alignment);
}
using Allocate = decltype(&allocate_or_terminate);

}  // namespace detail

/// A pointer to an object of the game's, which remembers its type.
class GamePointer {
public:
    constexpr GamePointer() noexcept = default;
    /// Points at `game`.
    template <class T>
    constexpr GamePointer(T* game) noexcept : object_(game), tag_(&detail::type_tag<T>) {}

    /// The object, or null unless it was given as exactly a `T`, apart from `const`.
    template <class T>
    [[nodiscard]] T* as() const noexcept {
        const detail::TypeTag* const wanted = &detail::type_tag<std::remove_const_t<T>>;
        return detail::same_type(tag_, wanted) ? static_cast<T*>(object_) : nullptr;
    }

private:
    void* object_ = nullptr;
    const detail::TypeTag* tag_ = nullptr;
};

/// The game's job system, for sharing out the running tweens. Accessors are then called from its threads.
class JobSystem {
public:
    /// One share of the work.
    using Job = void (*)(void* data, std::size_t index) noexcept;

    /// Calls `job(data, i)` for each `i` below `count`, on any threads, and returns when all have returned.
    virtual void parallel_for(std::size_t count, Job job, void* data) noexcept = 0;

protected:
    ~JobSystem() = default;
};

/// What all work must be fit for. Work that is not is refused when it is started.
enum class Capture : std::uint8_t { nothing, snapshots, saves, snapshots_and_saves };

/// How many things to make room for at the start, so that no frame asks for memory. It is no limit. The
/// room is for things of a usual size: names, captures, processes, data and contents of up to 64 bytes.
/// `usage`, in <tactus/inspect.hpp>, gives a run's peaks.
struct Reserve {
    std::size_t entities = 0;  ///< Alive at once.
    std::size_t work = 0;      ///< Of every kind.
    std::size_t messages = 0;  ///< On their way at once.
    std::size_t bytes = 0;     ///< More room: for larger things, long actions, deep machines and clocks.
};

/// A runtime's settings. What they point to must outlive it.
struct Config {
    /// Where all memory comes from; by default `new` and `delete`. Running out of it is fatal.
    std::pmr::memory_resource* memory = nullptr;
    /// What `Context::game` returns. It is never saved.
    GamePointer game{};
    /// Seeds every random stream.
    std::uint64_t seed = 0;
    /// What all work must be fit for.
    Capture require = Capture::nothing;
    /// How long a chain of work that makes more work at one instant may get, and how many passes an action
    /// may make without waiting.
    std::uint32_t max_chain_depth = 10'000;
    /// How much work all the chains of one instant may make, beyond 64 for each independent thing that runs
    /// and 16 for each that exists.
    std::uint32_t max_chain_total = 4'000'000;
    /// How long a reported cue is remembered, which is how far back a rollback can retract it.
    Duration cue_memory = std::chrono::seconds(10);
    /// Room to make at the start.
    Reserve reserve{};
    /// Shares out the running tweens when there are many. The results are the same.
    JobSystem* jobs = nullptr;
    /// The game's own version. Saves record it, and `Visitor::game_version` gives it back.
    std::uint32_t game_version = 0;
    /// How much one update may do within one second of the root clock, counting each thing that falls due and
    /// each step of a repeat's pass. Beyond it the busiest work fails with `runaway`, and beyond twice that,
    /// all that falls due.
    std::uint64_t max_update_work = 100'000'000;
};

}  // namespace tactus

#include <tactus/detail/pop_macros.hpp>
