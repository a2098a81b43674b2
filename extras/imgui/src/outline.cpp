#include "outline.hpp"

#include "filter.hpp"

#include <algorithm>
#include <utility>

namespace tactus::inspector {
namespace {

// For the clocks, scopes and states of one owner, which `usage` does not count.
constexpr std::size_t uncounted = 65'536;

}  // namespace

const char* kind_name(const Item& item) noexcept {
    return item.kind == ItemKind::work ? to_string(item.work_kind) : to_string(item.kind);
}

void Outline::restart(bool keep_shown) noexcept {
    rows_.restart(keep_shown);
    trail_.clear();
}

void Outline::advance(std::string_view filter) {
    filtered_ = shows_ == Shows::machines || !filter.empty();
    if (trail_.empty()) {
        trail_.push_back({.row = {runtime_.root_owner()}, .listed = true});
        // An owner may gain things faster than they are visited, and the pass must still get past it.
        const Usage now = usage(runtime_);
        most_owned_ = now.entities.now + now.work.now + uncounted;
    }
    // The way on is from the last thing that is still there.
    for (; trail_.size() > 1 && !runtime_.alive(trail_.back().row.id); trail_.pop_back()) {
        if (trail_.back().listed) rows_.next.pop_back();
    }
    for (std::size_t i = 0; i < slice; ++i) {
        if (step(filter)) continue;
        rows_.finish();
        trail_.clear();
        return;
    }
}

bool Outline::step(std::string_view filter) {
    auto owner = static_cast<std::uint32_t>(trail_.size() - 1);
    const Owner last = trail_[owner].row.id;
    Owner next = owner == 0 || is_open(last) ? first_owned(runtime_, last) : Owner();
    for (; !next || trail_[owner].owned >= most_owned_; owner = trail_[owner].owner) {
        if (owner == 0) return false;
        next = next_owned(runtime_, trail_[owner].row.id);
    }
    ++trail_[owner].owned;
    trail_.push_back({.row = {next, owner == 0 ? 0 : trail_[owner].row.depth + 1},
                      .owner = owner,
                      .matched = !filtered_ || trail_[owner].matched});
    consider(filter);
    return true;
}

bool Outline::wants_machine(const Item& item, std::string_view filter) const {
    if (item.work_kind != WorkKind::machine) return false;
    if (filter.empty()) return true;
    bool found = matches(filter, {item.name, item.tag, runtime_.name(item.entity)});
    MachineView(runtime_, item.work).for_each_state([&](const ActiveState& state) {
        found = found || matches(filter, {state.name});
    });
    return found;
}

// Lists the newest visit if it is wanted, after any of its owners that are not listed yet.
void Outline::consider(std::string_view filter) {
    Visit& visit = trail_.back();
    if (!visit.matched) {
        const Item item = inspect(runtime_, visit.row.id).value_or(Item());
        if (shows_ == Shows::machines) {
            visit.listed = wants_machine(item, filter);
            if (visit.listed) rows_.next.push_back({visit.row.id});
            return;
        }
        visit.matched = matches(filter, {item.name, item.tag, kind_name(item)});
        if (!visit.matched) return;
    }
    const auto start = static_cast<std::ptrdiff_t>(rows_.next.size());
    for (Visit* at = &visit; !std::exchange(at->listed, true); at = &trail_[at->owner])
        rows_.next.push_back(at->row);
    std::reverse(rows_.next.begin() + start, rows_.next.end());
}

// The row below this one, as things stand now; one with a null id at the end.
Row Outline::after(Row row) const {
    if (const Owner owned = is_open(row.id) ? first_owned(runtime_, row.id) : Owner())
        return {owned, row.depth + 1};
    for (;; --row.depth) {
        const Owner next = next_owned(runtime_, row.id);
        if (next || row.depth == 0) return {next, row.depth};
        row.id = inspect(runtime_, row.id).value_or(Item()).owner;
    }
}

std::vector<Row> Outline::visible(std::size_t first, std::size_t count) const {
    const auto alive = [this](const Row& row) { return runtime_.alive(row.id); };
    if (filtered_) return rows_.living(first, count, alive);
    // Without a filter, the list only says where to start, so folding and new work show at once.
    std::vector<Row> rows = rows_.living(first, 1, alive);
    if (first == 0) rows.assign(1, {first_owned(runtime_, runtime_.root_owner())});
    while (!rows.empty() && rows.back().id && rows.size() < count) rows.push_back(after(rows.back()));
    if (!rows.empty() && !rows.back().id) rows.pop_back();
    return rows;
}

bool Outline::is_open(Owner id) const {
    return filtered_ || open_by_default_ != toggled_.contains(id.integer());
}

void Outline::toggle(Owner id) {
    if (filtered_) return;
    std::erase_if(toggled_,
                  [this](std::uint64_t each) { return !runtime_.alive(Owner::from_integer(each)); });
    if (toggled_.erase(id.integer()) == 0) toggled_.insert(id.integer());
    restart(true);
}

void Outline::open_all(bool open) {
    open_by_default_ = open;
    toggled_.clear();
    restart(false);
}

void Mail::advance(std::string_view filter) {
    std::size_t seen = 0;
    const auto consider = [&](const Pending& message) {
        ++seen;
        const Envelope& envelope = message.envelope;
        if (filter.empty() ||
            matches(filter, {message.name, runtime_.name(envelope.to), runtime_.name(envelope.from)}))
            ids_.next.push_back(message.id);
    };
    // An empty place costs little, and a pool that was once full has many.
    for (int round = 0; round < 16 && seen < slice; ++round) {
        position_ = scan_pending(runtime_, consider, position_, slice);
        if (position_ != 0) continue;
        if (ids_.next.size() <= slice) sort_by_time_left();
        return ids_.finish();
    }
}

void Mail::sort_by_time_left() {
    std::vector<std::pair<Duration, MessageId>> timed;
    for (const MessageId id : ids_.next) {
        if (const std::optional<Pending> message = inspect(runtime_, id))
            timed.emplace_back(message->left, id);
    }
    std::sort(timed.begin(), timed.end());
    ids_.next.clear();
    for (const auto& each : timed) ids_.next.push_back(each.second);
}

}  // namespace tactus::inspector
