#pragma once

#include "core/starting.hpp"

namespace tactus::detail {

struct Hold {
    Links<RecordIndex> links{};  // among the begun holds of its clock, oldest first; else `previous` is zero
    double scale = 1;
    double product = 1;  // of its scale and those of the holds before it
    Flicks time = 0;
    Flicks extra = 0;         // by which it was extended before it began
    std::uint64_t order = 0;  // the sequence number of its beginning
    ClockIndex clock = 0;     // the one that it holds, of which it is a user
};

// Work that scales a clock while it runs. It is tied to that clock's node.
class Holds final : public NodeKind {
public:
    Holds(Core& core, Pool<Hold>& holds) noexcept : NodeKind(core, KindId::hold), state(holds) {}

    Handle start(const Launch& launch, Clock clock, double scale, Duration time);
    [[nodiscard]] Flicks time_left(NodeRef node) const noexcept;
    // If it has not begun, that is no less than its whole time.
    void set_time_left(NodeRef node, Flicks time);

    void fire(NodeRef node) override;
    void stop(NodeRef node) override;
    void release(NodeRef node) override;

    // Enters a hold among those of its clock, and gives a clock the scale that those make.
    void enlist(Index node);
    void apply(ClockIndex clock);

    Pool<Hold>& state;

private:
    [[nodiscard]] double product_of(RecordIndex first) const noexcept;
};

}  // namespace tactus::detail
