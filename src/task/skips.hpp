#pragma once

// Skipping a task.
//
// A request is a part under the task, and works in steps at one instant. Each step is a late entry, so that
// all that the last one caused has happened. It finds what would happen next, and brings the entries of the
// task, of what that awaits and of what it owns forward by the time until then. So they all run through the
// agenda, in the order that time would have given them, and no clock moves.

#include "action/actions.hpp"
#include "task/tasks.hpp"

namespace tactus::detail {

// Its `data` adds up the weights of its steps.
class Skips final : public NodeKind {
public:
    Skips(Tasks& tasks, Actions& actions) noexcept
        : NodeKind(tasks.core, KindId::skip_request), tasks_(tasks), actions_(actions) {}

    // False if the task is being skipped already, or waits for the player.
    bool skip(Index task);
    // For a request that has been loaded.
    void enlist(Index request) { requests_.push_back(request); }

    void fire(NodeRef node) override;
    void notify(NodeRef node, std::uint32_t cookie, Outcome outcome) override;
    void suspend(Index node) override;
    void stop(NodeRef node) override;
    // These two take any node. Whether it is in work that a skip hurries:
    [[nodiscard]] bool skipping(Index node) const override;
    // That fiber needs the player, so the skips that wait for it are over.
    void conclude(Index node, Outcome outcome) override;

private:
    // Work that a skip hurries.
    struct Hurried {
        Index work;
        bool is_awaited;           // its waits are met; otherwise it only has its time
        bool is_rival = false;     // it is awaited from a branch of an `any`
        bool has_time = false;     // it waits for time, other than in an endless repeat
        bool needs_frame = false;  // its next entry is the end of a wait for frames
        double speed = 1;          // against the task
        Flicks next = 0;           // how long until its next entry, in its own time
    };
    // The waits that time does not end, in the order in which they are met.
    enum class Waits : std::uint8_t { unrivalled, rivals, unending };

    void gather_awaited(Index task) const;
    void gather_owned() const;
    void gather(Index task);
    void find_next(Hurried& one) const;
    void add(const Hurried& one) const;
    [[nodiscard]] bool hurries(Index request, Index node) const;
    [[nodiscard]] Index request_of(Index task) const noexcept;
    [[nodiscard]] Index awaited_by(Index fiber) const;
    [[nodiscard]] bool can_hurry(Index work) const;
    [[nodiscard]] bool is_rival(const Hurried& one, Index line) const noexcept;
    [[nodiscard]] FiberState* counting_frames(const Hurried& one, Index line) const noexcept;
    [[nodiscard]] bool needs_player() const;

    std::uint32_t step(Index request);
    bool test_conditions();
    bool resume_awaited();
    [[nodiscard]] Index find_wait(Waits which) const;
    void meet(Index line, Waits which);
    void pass_time(Flicks time);
    void step_again(Index request);

    Tasks& tasks_;
    Actions& actions_;
    Vec<Index>& requests_ = tasks_.durables.state.skips;
    // What the last `gather` found. User code may ask `skipping`, which gathers anew.
    mutable Vec<Hurried> hurried_{core().memory};
    mutable FlatMap<std::uint64_t, std::uint32_t> is_hurried_{core().memory};
    // By request: the weight of the steps for which a rival's wait has been put off.
    FlatMap<std::uint64_t, std::uint32_t> put_off_{core().memory};
};

void add_savers(Savers& savers, Tasks& tasks, Skips& skips);

}  // namespace tactus::detail
