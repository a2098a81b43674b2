#include "persist/cues.hpp"

#include "persist/wire.hpp"

namespace tactus::detail {

void Cues::add(TypeId type, const Letter& letter, Entity entity) {
    const Type* const payload = core_.names.type(type).type;
    const Ref contents = payload != nullptr ? contents_.make({payload, letter.object, letter.movable}) : 0;
    Key key = core_.key(entity);
    Flicks time = core_.now(0);

    WireHasher hasher(core_.config.game_version);
    Visitor visitor(hasher);
    // A rollback may shift ids, so the entity goes in by its key alone.
    visitor({}, type.number)({}, time)({}, key);
    if (payload != nullptr) payload->visit(contents_.get(contents), visitor);
    const std::uint64_t previous = std::exchange(state.latest, ++last_serial_);
    log_.push_back(
        {last_serial_, previous, hasher.value(), 0, takes_, time, entity, key, type, contents, 0, true});
}

void Cues::rewound() noexcept {
    rewound_at_ = std::min(rewound_at_, log_.size());
    restored_update_ = core_.state.frames.number;
}

void Cues::clear() noexcept {
    log_.clear();
    contents_.clear();
    taken_ = 0;
    rewound_at_ = first_undone_ = none;
}

void Cues::take(Each<Cue> function) {
    if (rewound_at_ != none) find_standing();
    if (first_undone_ != none) {
        match_undone();
        retract(function);
    }
    const std::uint64_t reported_before = last_number_;
    // What `function` itself cues waits for the next call.
    for (const std::size_t end = log_.size(); taken_ < end; ++taken_) {
        if (!log_[taken_].is_new()) continue;
        log_[taken_].number = ++last_number_;
        function(show(log_[taken_], false));
    }
    if (std::exchange(taken_at_, core_.now(0)) != core_.now(0)) still_since_ = takes_;
    if (last_number_ != reported_before) ++takes_;
}

void Cues::find_standing() noexcept {
    std::uint64_t wanted = state.latest;
    const std::size_t rewound_at = std::exchange(rewound_at_, none);
    for (std::size_t i = log_.size(); i-- > 0;) {
        Record& record = log_[i];
        // Once the new chain meets the old, they are the same.
        if (i < rewound_at && record.stands && record.serial == wanted) break;
        record.stands = record.serial == wanted;
        if (record.stands) wanted = record.previous;
        if (record.is_new()) taken_ = std::min(taken_, i);
        if (record.is_undone()) first_undone_ = std::min(first_undone_, i);
    }
}

void Cues::match_undone() {
    undone_.clear();
    for (std::size_t i = log_.size(); i-- > first_undone_;) {
        if (!log_[i].is_undone()) continue;
        log_[i].next_equal = undone_.find(log_[i].identity);
        undone_.set(log_[i].identity, static_cast<std::uint32_t>(i + 1));
    }
    for (Record& record : std::span(log_.begin() + taken_, log_.end())) {
        const std::uint32_t equal = record.is_new() ? undone_.find(record.identity) : 0;
        if (equal == 0) continue;
        record.number = std::exchange(log_[equal - 1].number, 0);
        undone_.set(record.identity, log_[equal - 1].next_equal);
    }
}

void Cues::retract(Each<Cue> function) {
    // Straight after a restore, what was done at that very time may still be done again.
    const Flicks passed = core_.now(0) - (core_.state.frames.number == restored_update_ ? 1 : 0);
    // By index, since `function` may add to the log.
    for (std::size_t i = std::exchange(first_undone_, none); i < log_.size(); ++i) {
        if (!log_[i].is_undone()) continue;
        if (log_[i].time > passed) {
            first_undone_ = std::min(first_undone_, i);
            continue;
        }
        const Cue cue = show(log_[i], true);
        log_[i].number = 0;
        function(cue);
    }
}

// A reported cue that the run and every snapshot have stands for good, and one that none has and that is not
// reported never will. Each rule here takes the beginning or the end of a chain, so the rest stays whole.
void Cues::forget(Scratch<std::uint64_t>& latest) {
    const Flicks oldest = core_.now(0) - std::max<Flicks>(core_.config.cue_memory.flicks(), 0);
    const std::uint64_t oldest_take =
        takes_ - still_since_ > most_takes_at_one_time ? takes_ - most_takes_at_one_time : 0;
    const auto reach = [this](std::uint64_t serial, std::uint32_t count) {
        reached_.change(serial, [count](std::uint32_t& own) { own += count; });
    };
    reached_.clear();
    for (const std::uint64_t serial : latest) reach(serial, 1);
    const std::size_t untaken = log_.size() - taken_;
    for (std::size_t i = log_.size(); i-- > 0;) {
        Record& record = log_[i];
        const std::uint32_t snapshots = reached_.find(record.serial);
        reached_.erase(record.serial);
        reach(record.previous, snapshots);
        const bool settled =
            record.stands ? snapshots == latest.size() : snapshots == 0 && record.number == 0;
        if (i >= taken_ || !(settled || record.time < oldest || record.take < oldest_take)) continue;
        record.serial = 0;
    }
    log_.erase_if([&](const Record& record) {
        if (record.serial == 0 && record.contents != 0) contents_.free(record.contents);
        return record.serial == 0;
    });
    taken_ = log_.size() - untaken;
    if (first_undone_ != none) first_undone_ = 0;
    forget_at_ = log_.size() + (log_.size() / 4) + 16;
}

Cue Cues::show(const Record& record, bool retracted) const noexcept {
    return {.retracted = retracted,
            .number = record.number,
            .time = Duration::from_flicks(record.time),
            .entity = record.entity,
            .key = record.key,
            .name = core_.names.type_name(record.type),
            .type = core_.names.type(record.type).type,
            .payload = record.contents != 0 ? contents_.get(record.contents) : nullptr};
}

}  // namespace tactus::detail
