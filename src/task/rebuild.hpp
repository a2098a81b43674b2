#pragma once

// Makes a durable task's frame, by running a copy of its function against its journal.
//
// It goes through the entries, and resumes each fiber that went on, as the live loop did. But no fiber has a
// node and no wait begins, so nothing in the runtime changes. At the end each fiber must wait for what its
// node does. The journal may be forged, or be that of other code.

#include "task/durables.hpp"

namespace tactus::detail {

class Rebuild : Fixed {
public:
    Rebuild(Durables& durables, Index task);
    // Drops the frame, unless it is kept.
    ~Rebuild();

    // False if the code strayed.
    bool run();
    // Which entry, what was expected, and what was found.
    [[nodiscard]] const std::pmr::string& fault() const noexcept { return fault_; }

    // ---- After a run that went well

    // Makes it the task's frame.
    void keep();
    [[nodiscard]] const TaskFrame& frame() const noexcept { return frame_; }
    // Calls `visit(node, fiber)` for the task and each of its branches, parents first, while it returns
    // true. The fiber is null if the code has no such branch.
    template <class Visit>
    void each_node(Visit visit) {
        const Core& core = durables_.core;
        for (Index at = task_; at != 0;) {
            const bool is_own = at == task_ || core.node(at).kind == KindId::durable_branch;
            if (is_own && !visit(at, numbered(durables_.record_of(at).number))) return;
            at = core.state.nodes.walk(task_, at, is_own);
        }
    }

    // ---- For the task's code

    // Gives a call its result. False if the code strayed.
    bool answer(DurableFiber& fiber, const DurableCall& call);
    [[nodiscard]] bool has_patch(std::string_view name) noexcept;

private:
    // The next entry that is no patch; null at the end.
    const JournalEntry* peek() noexcept { return next_ < entries_.size() ? entries_[next_] : nullptr; }
    void advance() noexcept;
    void pass_patches() noexcept;
    DurableFiber* numbered(std::uint32_t number) noexcept;

    void replay(const JournalEntry& entry);
    void replay_drop(DurableFiber& fiber);
    void give_result(DurableFiber& fiber, const JournalEntry& entry);
    void drive(DurableFiber& fiber);
    void finish(DurableFiber& fiber);
    void remove(DurableFiber& branch) noexcept;
    bool check_node(Index node, DurableFiber* fiber);

    [[nodiscard]] std::pmr::string describe(const Wait& what, std::string_view label = {}) const;
    // `expected` is what the journal has. Returns false.
    bool stray(Piece expected, Piece found);

    Durables& durables_;
    Index task_;
    TaskFrame& frame_;
    TaskFrame* outer_;
    Scratch<const JournalEntry*> entries_;
    Scratch<DurableFiber*> fibers_;  // by number; null once gone
    std::size_t patches_ = 0;        // the entries from here up to `next_` are patches
    std::size_t next_ = 0;
    std::uint32_t depth_ = 0;  // of fibers that went on inside the calls of others
    std::pmr::string fault_;
    bool kept_ = false;
};

// Whether the bytes are a whole result of the call's shape, which it then has.
bool read_result(std::span<const std::byte> bytes, const DurableCall& call);

}  // namespace tactus::detail
