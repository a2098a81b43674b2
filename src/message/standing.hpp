#pragma once

// Listeners that are definitions. They are no nodes, so they take no ids, and no snapshot or save has them.

#include "core/core.hpp"

namespace tactus::detail {

class StandingListeners {
public:
    explicit StandingListeners(Core& core) noexcept : core_(core) {}

    StandingListener add(TypeId type, const Source& callback);
    bool remove(StandingListener listener);
    // For when the runtime is about to destroy all of its library.
    void forget_all() noexcept;

    [[nodiscard]] bool hear(TypeId type) const noexcept { return by_type_.find(type) != 0; }
    // Calls those for `type`, oldest first. `receiver` is null for a published message.
    void tell(TypeId type, const void* contents, Entity receiver);

private:
    struct Record {
        Links<RecordIndex> links{};
        std::uint64_t id = 0;
        TypeId type = 0;
        Ref callback = 0;
        bool is_named = false;    // the callback is the registry's
        std::uint32_t users = 1;  // one until it is removed, and one for each call of it that is under way
    };

    auto links() noexcept {
        return [this](RecordIndex at) -> auto& { return records_[at].links; };
    }
    void let_go(RecordIndex at) noexcept;

    Core& core_;
    Pool<Record> records_{core_.memory};
    FlatMap<std::uint64_t, RecordIndex> by_type_{core_.memory};  // the first of each
    FlatMap<std::uint64_t, RecordIndex> by_id_{core_.memory};
    std::uint64_t last_id_ = 0;
};

}  // namespace tactus::detail
