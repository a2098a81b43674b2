#include "core/work_budget.hpp"

namespace tactus::detail {

TACTUS_RARE bool WorkBudget::charge(std::uint64_t spender, std::uint32_t work, Flicks now) {
    // What runs only a few times in a part is no cause of the trouble, however little the others do.
    constexpr std::int64_t least_cut = 8;
    if (now - since_ >= flicks_per_second) {
        renew(static_cast<std::uint64_t>(most_), now);
        return true;
    }
    left_ = 0;
    if (overdraft_ == 0) counts_.clear();
    if (overdraft_ == 0 || overdraft_ >= part_ends_at_) {
        std::swap(counts_, last_counts_);
        counts_.clear();
        cut_from_ = std::max(std::exchange(busiest_, 0) / 2, least_cut);
        part_ends_at_ = overdraft_ + (most_ / 4);
    }
    overdraft_ += work;
    if (overdraft_ > most_ || last_counts_.find(spender) >= cut_from_) return false;
    counts_.change(spender, [&](std::int64_t& count) { busiest_ = std::max(busiest_, count += work); });
    return true;
}

}  // namespace tactus::detail
