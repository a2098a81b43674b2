#pragma once

// What the calls that snapshot, hash, save and load take and give. docs/saving.md has their promises.

#include <tactus/detail/push_macros.hpp>

#include <tactus/detail/inner.hpp>
#include <tactus/error.hpp>
#include <tactus/visitor.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

namespace tactus {

/// How a snapshot, restore, save or load went. The error hook is told of a failure too. It holds memory from
/// the runtime's `Config::memory`.
struct Result {
    ErrorCode code = ErrorCode::none;  ///< `none` after a success.
    std::pmr::string message{};        ///< The cause; empty after a success.

    /// Whether it succeeded.
    explicit operator bool() const noexcept { return code == ErrorCode::none; }
};

/// What a load does about a type, function, property or state that the game no longer has.
enum class OnMismatch : std::uint8_t {
    refuse,  ///< The load fails with `save_mismatch`, and changes nothing.
    drop,    ///< What needs it is dropped; a machine leaves a state that is gone.
};

/// The kinds of thing that a save knows by name, for `Runtime::renamed`.
enum class NameKind : std::uint8_t {
    property,  ///< A property or a variable.
    function,  ///< From `Runtime::function`.
    query,     ///< From `Runtime::query`.
    easing,    ///< From `Runtime::register_easing`.
    signal,    ///< A message that is no registered type.
    machine,   ///< A chart.
    effect,    ///< An effect.
    cooldown,  ///< A cooldown.
    clock,     ///< A clock, which effects find by its name.
};

/// Something that a load did not bring back as it was.
struct Loss {
    bool restarted = false;    ///< It goes on from a start or a default state. Otherwise it was dropped.
    Handle work{};             ///< Null for a message.
    Entity entity{};           ///< The work's entity, or the message's receiver.
    std::pmr::string cause{};  ///< Such as: the game has no type "Fuse"
};

/// Something that a load decided, to fit a save to a changed game. It never refuses the load.
struct Adjustment {
    /// What was decided.
    enum class Kind : std::uint8_t {
        timeout_dropped,    ///< An active state no longer has a timeout that was running.
        timeout_started,    ///< An active state has gained a timeout, which starts now.
        body_started,       ///< It has gained a body, or now waits for one that had ended.
        transitions_asked,  ///< Its chart has changed, so its `always` and `when` transitions are asked.
        exit_skipped,       ///< A redefinition before the save removed an active state, and its code with it.
        field_unread,       ///< The save has a field that no `visit` read.
        field_defaulted,    ///< The save lacks a field, which keeps its value or takes its default.
    };

    Kind kind = Kind::timeout_dropped;  ///< What to test; the wording of `text` may change.
    Handle work{};            ///< The machine. Null for a field, which is listed once for all objects.
    Entity entity{};          ///< The machine's.
    std::pmr::string text{};  ///< Such as: state "active" gains a timeout of 30 s to "failed"
};

/// How a load went, and what it changed to fit the game.
struct LoadReport : Result {
    std::pmr::vector<Loss> losses{};             ///< What was dropped or started again.
    std::pmr::vector<Adjustment> adjustments{};  ///< What was decided without a loss.
    std::uint32_t game_version = 0;              ///< The save's; 0 if release 0.1.0 wrote it.
};

namespace detail {

struct GameRef {
    void* object = nullptr;
    void (*visit)(void* object, Visitor& visitor) = nullptr;
    void (*visit_copy)(void* original, Visitor& visitor) = nullptr;
};

}  // namespace detail

/// The game's own data, to go with the runtime's: a reference to anything `Visitable`, or to nothing.
class GameData {
public:
    constexpr GameData() noexcept = default;
    /// A load tries the save on a copy of `game` first, if it has a copy constructor.
    template <Visitable Game>
        requires(!std::is_const_v<Game>)
    GameData(Game& game) noexcept : game_{.object = &game, .visit = visit_as<Game>} {
        static_assert(!std::same_as<Game, OnMismatch>,
                      "tactus: the game's data, or {}, goes before the policy");
        if constexpr (std::is_copy_constructible_v<Game>) {
            game_.visit_copy = [](void* original, Visitor& visitor) {
                Game copy(*static_cast<const Game*>(original));
                visit_as<Game>(&copy, visitor);
            };
        }
    }
    /// Anything else does not compile, and says why.
    template <class Other>
    GameData(const Other& /*other*/) noexcept {
        static_assert(sizeof(Other) == 0,
                      "tactus: the game's data is a variable, not const and no pointer, with "
                      "`void visit(tactus::Visitor&)`. For none, pass {}");
    }

private:
    friend struct detail::Inner;

    [[nodiscard]] const detail::GameRef& inner() const noexcept { return game_; }
    template <class Game>
    static void visit_as(void* game, Visitor& visitor) {
        visitor("game", *static_cast<Game*>(game));
    }

    detail::GameRef game_;
};

/// A container for a save, such as `std::vector<std::byte>` or `std::string`.
template <class T>
concept ByteBuffer = requires(T& bytes) {
    bytes.resize(std::size_t{});
    requires sizeof(*bytes.data()) == 1;
};

/// Reads the header that was given to `Runtime::save`, and nothing else of the save. If it has none, `header`
/// stays as it is. It needs no runtime, and changes nothing if it fails.
[[nodiscard]] Result read_save_header(
    std::span<const std::byte> bytes, GameData header,
    std::pmr::memory_resource* memory = std::pmr::new_delete_resource()) noexcept;
/// The same, from the start of a file, whose path is UTF-8.
[[nodiscard]] Result read_save_header_file(
    std::string_view path, GameData header,
    std::pmr::memory_resource* memory = std::pmr::new_delete_resource()) noexcept;

/// The first field that differs between two saves, or two dumps, with both values; empty if none does.
[[nodiscard]] std::pmr::string first_difference(
    std::span<const std::byte> a, std::span<const std::byte> b,
    std::pmr::memory_resource* memory = std::pmr::new_delete_resource()) noexcept;

/// The fields that differ between two saves, or two dumps: at most `most`, those of the game's own data
/// first.
[[nodiscard]] std::pmr::vector<std::pmr::string> differences(
    std::span<const std::byte> a, std::span<const std::byte> b, std::size_t most = SIZE_MAX,
    std::pmr::memory_resource* memory = std::pmr::new_delete_resource()) noexcept;

namespace detail {

// A ByteBuffer, without its type.
struct ByteSink {
    template <ByteBuffer Bytes>
    explicit ByteSink(Bytes& bytes) noexcept
        : buffer(&bytes), resize([](void* held, std::size_t size) noexcept -> void* {
              static_cast<Bytes*>(held)->resize(size);
              return static_cast<Bytes*>(held)->data();
          }) {}

    void* buffer;
    void* (*resize)(void* buffer, std::size_t size) noexcept;
};

}  // namespace detail
}  // namespace tactus

#include <tactus/detail/pop_macros.hpp>
