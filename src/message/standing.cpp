#include "message/standing.hpp"

namespace tactus::detail {

StandingListener StandingListeners::add(TypeId type, const Source& callback) {
    const RecordIndex at = records_.add({.id = ++last_id_,
                                         .type = type,
                                         .callback = core_.keep_for_good(callback),
                                         .is_named = callback.type == nullptr});
    by_id_.set(last_id_, at);
    by_type_.change(type, [&](RecordIndex& first) { link_last(first, at, links()); });
    return StandingListener::from_integer(last_id_);
}

bool StandingListeners::remove(StandingListener listener) {
    const RecordIndex at = by_id_.find(listener.integer());
    if (at == 0) return false;
    by_id_.erase(listener.integer());
    by_type_.change(records_[at].type, [&](RecordIndex& first) { unlink(first, at, links()); });
    let_go(at);
    return true;
}

void StandingListeners::forget_all() noexcept {
    by_type_.clear();
    by_id_.clear();
}

void StandingListeners::let_go(RecordIndex at) noexcept {
    if (--records_[at].users != 0) return;
    const Record record = records_[at];
    records_.remove(at);
    const Calling calling(core_);
    if (!record.is_named) core_.names.library.free(in_store(record.callback));
}

TACTUS_NOINLINE void StandingListeners::tell(TypeId type, const void* contents, Entity receiver) {
    // By id, since each may remove any other.
    Scratch<std::uint64_t> ids(core_.id_scratch);
    for (RecordIndex at = by_type_.find(type); at != 0; at = records_[at].links.next)
        ids.push_back(records_[at].id);
    const Calling calling(core_);
    for (std::size_t i = 0; i < ids.size(); ++i) {
        const RecordIndex at = by_id_.find(ids[i]);
        if (at == 0) continue;
        ++records_[at].users;
        core_.call(records_[at].callback, core_.context(Index{}, receiver), contents);
        let_go(at);
    }
}

}  // namespace tactus::detail
