#pragma once

// Holds an update to Config::max_update_work, so that it ends whatever a forged save has put on the agenda.
//
// Once that is spent, the update may overdraw it by as much again, in four parts. Each part counts who does
// the work, and the next cuts the busiest of those, so bystanders go on. After the last, all that falls due
// is cut.

#include "core/flat_map.hpp"
#include "core/node.hpp"

namespace tactus::detail {

class WorkBudget {
public:
    static constexpr const char* excuse = "the update has done more than Config::max_update_work allows";

    explicit WorkBudget(Memory& memory) noexcept : counts_(memory), last_counts_(memory) {}

    void renew(std::uint64_t most, Flicks now) noexcept {
        left_ = most_ = static_cast<std::int64_t>(std::min<std::uint64_t>(most, INT64_MAX / 4));
        since_ = now;
        overdraft_ = 0;
    }
    // If this is false, ask `overdraw`.
    TACTUS_INLINE bool spend(std::uint32_t work) noexcept { return (left_ -= work) >= 0; }
    // False if the spender must be cut. It is the node of some work, or a type of message; `now` is root
    // time.
    bool overdraw(Index spender, std::uint32_t work, Flicks now) {
        return charge(std::uint64_t{spender} << 1, work, now);
    }
    bool overdraw(TypeId spender, Flicks now) { return charge(std::uint64_t{spender} << 1 | 1U, 1, now); }

private:
    bool charge(std::uint64_t spender, std::uint32_t work, Flicks now);

    std::int64_t left_ = 0;
    std::int64_t most_ = 0;
    Flicks since_ = 0;
    std::int64_t overdraft_ = 0;
    std::int64_t part_ends_at_ = 0;
    std::int64_t busiest_ = 0;                     // the highest of `counts_`
    std::int64_t cut_from_ = 0;                    // a count in `last_counts_`
    FlatMap<std::uint64_t, std::int64_t> counts_;  // of this part, by spender
    FlatMap<std::uint64_t, std::int64_t> last_counts_;
};

}  // namespace tactus::detail
