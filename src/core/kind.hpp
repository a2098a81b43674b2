#pragma once

// How the core reaches the layers above it: each kind of node has one object with these functions.
// Saving is apart, in core/saver.hpp.

#include "core/node.hpp"

namespace tactus::detail {

struct Core;
struct Delivery;

// Memory is fetched for many things at once, so that the waits for it overlap.
template <class T>
using Fetched = std::span<const T>;
inline constexpr std::size_t fetched_at_once = 32;

// At most that many pointers.
template <class T>
class Gathered {
public:
    void add(T item) noexcept { items_[count_++] = item; }
    T pop() noexcept { return items_[--count_]; }
    void clear() noexcept { count_ = 0; }
    void fetch(T item) noexcept {
        add(item);
        prefetch_lines(item);
    }
    [[nodiscard]] Fetched<T> all() const noexcept { return {items_.data(), count_}; }

private:
    std::size_t count_ = 0;
    std::array<T, fetched_at_once> items_;
};

class NodeKind : Fixed {
public:
    // Enters itself in the core's table.
    NodeKind(Core& core, KindId id) noexcept;

    // ---- These run no user code but accessors, and end nothing.

    // Work was started, or its predecessor succeeded. By default, this schedules it for now.
    virtual void launch(NodeRef node);
    // It has ended, and so has all that ends with it: take it out of lists. It is off the agenda already.
    virtual void stop(NodeRef /*node*/) {}
    // It has just been frozen, or its clock is about to change. The core parks its agenda entry.
    virtual void suspend(Index /*node*/) {}
    // It has just thawed, perhaps onto another clock.
    virtual void resume(Index /*node*/) {}
    // Who owns what is started through a context of this node, which may have ended. By default, its owner.
    virtual Index owner_for(NodeRef node, std::uint32_t part);
    // These will be needed soon: fetch what they point to. None has been released.
    virtual void prefetch(Fetched<const Node*> /*nodes*/) const noexcept {}
    // For errors, traces and the inspector.
    [[nodiscard]] virtual std::string_view name(Index /*node*/) const { return {}; }
    // Whether its callbacks run early, because it is being finished or skipped.
    [[nodiscard]] virtual bool skipping(Index /*node*/) const { return false; }
    // The play that a watcher under it watches is about to be interrupted: by `winner`, or if that is zero,
    // by a value that is set.
    virtual void note_interruption(NodeRef /*watcher*/, Index /*winner*/) {}
    // Of the kind of machines: whether an entity is in that state.
    [[nodiscard]] virtual bool is_in(Index /*entity*/, std::string_view /*state*/) const { return false; }
    // Whether an exception from its code is no news, and must not be reported.
    [[nodiscard]] virtual bool excuses_exception(Index /*node*/) const { return false; }

    // ---- These may run user code. The node is pinned meanwhile, so it keeps its slot even if it ends.

    // Its agenda entry is due.
    virtual void fire(NodeRef /*node*/) {}
    // Its children are released: free its data, after its final hooks if it had begun and may run them.
    virtual void release(NodeRef /*node*/) {}
    // A poll node under it has its frame.
    virtual void tick(Index /*node*/, std::uint32_t /*cookie*/, Flicks /*dt*/) {}
    // What a watcher under it waited for has happened. The watcher is gone.
    virtual void notify(NodeRef /*node*/, std::uint32_t /*cookie*/, Outcome /*outcome*/) {}
    // A vigil under it is due.
    virtual void ask(NodeRef /*node*/, Index /*vigil*/) {}
    // Whether a waiter under it, which has a filter, takes this message.
    virtual bool wants(Index /*node*/, const Delivery& /*delivery*/) { return true; }
    // A message has come for it, or for a waiter under it, which is then gone. True if it was handled.
    virtual bool hear(NodeRef /*node*/, const Delivery& /*delivery*/) { return false; }
    // A context of it was told to succeed or fail. By default, this ends its work.
    virtual void conclude(Index node, Outcome outcome);

    // ---- These concern all nodes of the kind.

    // An update has run its agenda, and the game is to see the values of now.
    virtual void write_frame() {}
    // A restore or a load has replaced the states: drop what was kept for the old ones.
    virtual void rewound() {}
    // Whether any of its nodes owns something outside the states, such as a coroutine. A snapshot then looks
    // for obstacles, and a restore first ends all work quietly.
    [[nodiscard]] virtual bool owns_outside_state() const { return false; }

protected:
    ~NodeKind() = default;

    [[nodiscard]] Core& core() const noexcept { return core_; }

private:
    Core& core_;
};

}  // namespace tactus::detail
