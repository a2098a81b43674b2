#pragma once

// What has happened to a durable task since it began, or since its last checkpoint.
//
// Entries never change, so snapshots share them. They lie in pages, each of which counts its users and points
// back to a place in the one before. A journal is a place in its last page. After a rollback that page has
// entries beyond the place, which a snapshot may still need, so the journal goes on in a new one.

#include "core/objects.hpp"
#include "task/fiber.hpp"

namespace tactus::detail {

// It is followed by `size` bytes: a call's result, or a `Caught` for a wait that a message ended.
struct alignas(8) JournalEntry {
    Wait what;                // of a call, only the sort and the label; a patch's name is its label
    std::uint32_t fiber = 0;  // its number
    std::uint32_t size = 0;
    Outcome outcome{};  // of awaited work; of another wait, `succeeded` if it was met, or else the reason

    [[nodiscard]] std::span<const std::byte> bytes() const noexcept {
        return {reinterpret_cast<const std::byte*>(this + 1), size};
    }
};

struct Caught {
    Envelope envelope;
    Ref contents;  // in the journal's store; zero for a signal
};

// Null unless the entry has a message.
inline const Caught* caught_by(const JournalEntry& entry) noexcept {
    const bool has_one = traits_of(entry.what.sort).has_message && entry.size != 0;
    return has_one ? reinterpret_cast<const Caught*>(&entry + 1) : nullptr;
}

// Copying one does not count a user: see `retain`.
class Journal {
public:
    [[nodiscard]] std::uint32_t length() const noexcept { return length_; }

    void append(Store& store, JournalEntry entry, std::span<const std::byte> bytes = {});
    // It takes over the message.
    void append(Store& store, const JournalEntry& entry, const Caught& caught);
    // Adds the entries to `out`, oldest first.
    void list(Scratch<const JournalEntry*>& out) const;

    [[nodiscard]] bool shares_page_with(const Journal& other) const noexcept { return last_ == other.last_; }
    void retain() const noexcept;
    // Empties it. This may run the destructors of messages.
    void release() noexcept;

private:
    struct Page;

    Page* last_ = nullptr;
    std::uint32_t used_ = 0;  // bytes of that page
    std::uint32_t length_ = 0;
};

// The `data` of a durable task, or of one of its branches.
struct DurableRecord {
    FiberState state{};
    std::uint32_t number = 0;  // counts the fibers since the journal began; the task's own is zero
    // Of a task:
    Ref function = 0;  // as it was when the journal began
    Journal journal{};
    std::uint64_t stamp = 0;  // of the journal's last change; none is ever issued again
    // Of a branch:
    Handle adopted{};
};

struct TaskState {
    explicit TaskState(Memory& memory) noexcept : records(memory), skips(memory), replaced_(memory) {}
    TaskState(TaskState&&) noexcept = default;
    TaskState& operator=(TaskState&&) noexcept = default;
    // It shares the journals.
    TaskState& operator=(const TaskState& other);
    ~TaskState();

    Pool<DurableRecord> records;  // a free one has no journal and no stamp
    Vec<Index> skips;             // the nodes that ask for tasks to be skipped

private:
    Vec<Journal> replaced_;
};

}  // namespace tactus::detail
