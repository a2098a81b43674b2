#pragma once

#include "core/starting.hpp"

namespace tactus::detail {

struct Timer {
    Flicks period = 0;
    std::int64_t calls_left = 0;  // INT64_MAX never runs out
    Ref callback = 0;
    bool catches_up = true;
};

// A timer goes on the agenda for its first call as it is started, so timers and delayed messages keep the
// order of the calls that made them. It counts as begun from that first call.
class Timers final : public NodeKind {
public:
    Timers(Core& core, Pool<Timer>& timers) noexcept : NodeKind(core, KindId::timer), state(timers) {}

    Handle start(const Launch& launch, Interval interval, bool once, const Source& callback);
    // It does not wait for a predecessor.
    [[nodiscard]] Flicks time_left(NodeRef node) const noexcept;
    void set_time_left(NodeRef node, Flicks time);

    void launch(NodeRef node) override;
    void prefetch(Fetched<const Node*> nodes) const noexcept override;
    void fire(NodeRef node) override;
    void release(NodeRef node) override;
    [[nodiscard]] std::string_view name(Index node) const override;

    Pool<Timer>& state;
};

}  // namespace tactus::detail
