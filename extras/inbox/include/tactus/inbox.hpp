#pragma once

#include <tactus/detail/push_macros.hpp>

#include <tactus/context.hpp>
#include <tactus/detail/intake.hpp>

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <mutex>
#include <new>
#include <type_traits>
#include <utility>

namespace tactus {

/// An inbox's settings.
struct InboxOptions {
    /// How many posts may wait for a drain.
    std::size_t capacity = 1'000'000;
    /// Where its memory comes from; by default `new` and `delete`. Threads that post call it, one at a time.
    /// Running out of it is fatal.
    std::pmr::memory_resource* memory = nullptr;
};

/// What came of a post. One that is not `accepted` leaves its argument as it was, and no error hook
/// hears of it.
enum class Posted : std::uint8_t {
    accepted,  ///< It waits for the next drain.
    full,      ///< `InboxOptions::capacity` posts are waiting.
    closed,    ///< `Inbox::close` was called.
};

/// The way into a runtime from other threads: any thread posts, and the runtime's thread drains. It must
/// outlive the threads' calls, but need not outlive the runtime, nor the runtime it.
class Inbox {
public:
    /// An empty, open inbox.
    explicit Inbox(const InboxOptions& options = {}) noexcept;
    /// Discards what has not been drained.
    ~Inbox();
    Inbox(const Inbox&) = delete;
    Inbox& operator=(const Inbox&) = delete;

    /// Has the next drain call `Controller::send`. A delay counts from then.
    template <class M>
    [[nodiscard]] Posted send(Entity receiver, M&& message, const SendOptions& options = {},
                              Where where = Where::here()) {
        return post_message(detail::Intake::Verb::send, receiver.integer(), std::forward<M>(message), options,
                            where);
    }
    /// Has the next drain call `Controller::publish`.
    template <class M>
    [[nodiscard]] Posted publish(M&& message, const SendOptions& options = {}, Where where = Where::here()) {
        return post_message(detail::Intake::Verb::publish, 0, std::forward<M>(message), options, where);
    }
    /// Has the next drain call `Controller::reply`.
    template <class M>
    [[nodiscard]] Posted reply(Handle request, M&& answer, Where where = Where::here()) {
        return post_message(detail::Intake::Verb::reply, request.integer(), std::forward<M>(answer), {},
                            where);
    }
    /// Has the next drain put `callback` on the agenda, as a timer with no delay. It may take a `Context&`.
    template <class F>
    [[nodiscard]] Posted call(F&& callback, Where where = Where::here()) {
        detail::need_callback<std::decay_t<F>>();
        return post(std::forward<F>(callback), [=](Controller& to, auto& kept) {
            detail::take_in(to, {.verb = detail::Intake::Verb::call, .callback = detail::moved(kept)}, where);
        });
    }

    /// Passes all that was posted before this call to `runtime`, in order, and returns how much that was.
    /// Call it on the runtime's thread. The messages arrive, and the callbacks run, through the agenda. Given
    /// a context, it sends and starts them as that context would. While a recorder replays, the
    /// runtime gets what was recorded instead, and the posts go on waiting.
    std::size_t drain(Controller& runtime);
    /// Refuses all further posts. What is waiting can still be drained.
    void close();
    /// How many posts are waiting.
    [[nodiscard]] std::size_t size() const;

private:
    struct Post {
        // Passes it on, unless `runtime` is null, and destroys its contents.
        void (*finish)(Post& post, Controller* runtime) noexcept = nullptr;
        Post* next = nullptr;
        std::size_t size = 0;
    };

    // The contents follow their post in one block.
    static constexpr std::size_t alignment = detail::object_alignment;
    static constexpr std::size_t header_size = (sizeof(Post) + alignment - 1) / alignment * alignment;
    static void* contents_of(Post& post) noexcept {
        return reinterpret_cast<std::byte*>(&post) + header_size;
    }

    template <class M>
    Posted post_message(detail::Intake::Verb verb, std::uint64_t id, M&& message, const SendOptions& options,
                        Where where) {
        return post(std::forward<M>(message), [=](Controller& to, auto& kept) {
            detail::take_in(
                to, {.verb = verb, .id = id, .letter = detail::letter(kept, true), .options = options},
                where);
        });
    }
    template <class T, class Pass>
    Posted post(T&& value, Pass pass) {
        struct Contents {
            std::decay_t<T> kept;
            Pass hand_on;
        };
        const std::scoped_lock lock(mutex_);
        if (closed_) return Posted::closed;
        if (waiting_ >= capacity_) return Posted::full;
        Post& fresh = spare(header_size + sizeof(Contents));
        ::new (contents_of(fresh)) Contents{std::forward<T>(value), pass};
        fresh.finish = [](Post& self, Controller* runtime) noexcept {
            Contents& contents = *std::launder(static_cast<Contents*>(contents_of(self)));
            if (runtime != nullptr) contents.hand_on(*runtime, contents.kept);
            contents.~Contents();
        };
        append_spare();
        return Posted::accepted;
    }

    // These two need the lock. A block stays the spare until it is appended, so a copy that throws loses
    // none.
    Post& spare(std::size_t size) noexcept;
    void append_spare() noexcept;

    std::size_t empty_into(Controller* runtime);

    mutable std::mutex mutex_;
    std::pmr::unsynchronized_pool_resource pool_;
    std::size_t capacity_;
    std::size_t waiting_ = 0;
    Post* first_ = nullptr;
    Post** end_ = &first_;
    Post* spare_ = nullptr;
    bool closed_ = false;
};

}  // namespace tactus

#include <tactus/detail/pop_macros.hpp>
