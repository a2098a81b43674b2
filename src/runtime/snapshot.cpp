// A snapshot is a second set of the states. Its runtime keeps a list of them, and empties them as it goes: so
// the copies of users' objects never outlive it, and no later runtime at its address can be mistaken for it.
//
// A restored object is where it was, so a snapshot goes back into the store that it was taken of. A load
// brings a store of its own, and the old one is then kept by the snapshots that need it.

#include "action/shared_fields.hpp"
#include "runtime/engine.hpp"

#include <tactus/snapshot.hpp>

namespace tactus {
namespace detail {

// It is also the memory resource of its states, to count what they hold.
struct SnapshotData final : Memory, Fixed {
    explicit SnapshotData(Engine& owner)
        : upstream(owner.core.memory.source()), engine(&owner), next(owner.first_snapshot) {
        if (next != nullptr) next->previous = this;
        owner.first_snapshot = this;
        states.emplace(*this);
    }
    ~SnapshotData() override { empty(); }

    TACTUS_RARE void empty() noexcept {
        if (engine == nullptr) return;
        (previous != nullptr ? previous->next : engine->first_snapshot) = next;
        if (next != nullptr) next->previous = previous;
        const Calling calling(std::exchange(engine, nullptr)->core);
        states.reset();
        home.reset();
    }

    void* do_allocate(std::size_t size, std::size_t alignment) override {
        bytes += size;
        return engine->core.memory.take_from_source(size, alignment);
    }
    void do_deallocate(void* block, std::size_t size, std::size_t alignment) override {
        bytes -= size;
        upstream.deallocate(block, size, alignment);
    }
    [[nodiscard]] bool do_is_equal(const Memory& other) const noexcept override { return this == &other; }

    Memory& upstream;
    std::size_t bytes = sizeof(SnapshotData);
    Engine* engine;  // null once it is empty
    SnapshotData* previous = nullptr;
    SnapshotData* next;
    std::optional<States> states;
    std::shared_ptr<Store> home;  // null if that is the runtime's present store
    std::uint32_t users = 1;      // its Snapshot, and a restore that is under way
};

namespace {

void let_go(SnapshotData* data) noexcept {
    if (--data->users == 0) std::pmr::polymorphic_allocator<>(&data->upstream).delete_object(data);
}

// Makes the store that `data` was taken of the present one. No object is left in either.
void go_home(Engine& engine, SnapshotData& data) noexcept {
    const std::shared_ptr<Store> home = data.home;
    std::swap(engine.core.state.objects, *home);
    for (SnapshotData* at = engine.first_snapshot; at != nullptr; at = at->next) {
        if (at->home == nullptr || at->home == home) at->home = at->home == nullptr ? home : nullptr;
    }
}

Result check_copyable(Engine& engine) {
    Core& core = engine.core;
    if (core.state.objects.copyable() && !owns_outside_state(core)) return {};
    NoArchive archive;
    StateWalk walk(engine, engine.walk_scratch, Purpose::check_snapshot, archive);
    walk.visit_all();
    return {ErrorCode::cannot_capture,
            join(core.memory, {"these cannot go into a snapshot:", walk.obstacles()})};
}

}  // namespace

void empty_snapshots(Engine& engine) noexcept {
    while (engine.first_snapshot != nullptr) engine.first_snapshot->empty();
}

void keep_for_snapshots(Engine& engine, Store& replaced) {
    if (engine.first_snapshot == nullptr) return;
    const auto home = std::allocate_shared<Store>(std::pmr::polymorphic_allocator<>(&engine.core.memory),
                                                  std::move(replaced));
    for (SnapshotData* at = engine.first_snapshot; at != nullptr; at = at->next) {
        if (at->home == nullptr) at->home = home;
    }
}

void list_latest_cues(const Engine& engine, Scratch<std::uint64_t>& latest) {
    for (SnapshotData* at = engine.first_snapshot; at != nullptr; at = at->next)
        latest.push_back(at->states->get<Cues::State>().latest);
}

std::pmr::memory_resource* memory_of(const Runtime& runtime) noexcept {
    return &Internals::core(runtime).memory.source();
}

Result lacks_frame(Runtime& runtime, std::int64_t frame, Where where) {
    Core& core = Internals::core(runtime);
    return announce(
        core, {ErrorCode::bad_snapshot, join(core.memory, {"the ring does not hold frame ", frame})}, where);
}

Result compare_runs(Runtime& runtime, std::span<const std::byte> first, std::span<const std::byte> second,
                    Where where) {
    Core& core = Internals::core(runtime);
    const std::pmr::string difference = first_difference(&core.memory, first, second);
    std::pmr::string text = join(core.memory, {"a step differs after a rewind, at ", difference});
    if (difference.empty()) text = describe_shared_field(core.engine->actions().playback);
    if (text.empty()) return {};
    return announce(core, {ErrorCode::out_of_sync, std::move(text)}, where);
}

}  // namespace detail

using namespace detail;

bool Snapshot::empty() const noexcept {
    return data_ == nullptr || data_->engine == nullptr;
}

std::size_t Snapshot::size() const noexcept {
    return empty() ? 0 : data_->bytes;
}

void Snapshot::clear() noexcept {
    if (data_ != nullptr) let_go(std::exchange(data_, nullptr));
}

Result Runtime::snapshot(Snapshot& snapshot, Where where) {
    Engine& engine = Internals::engine(*this);
    Core& core = engine.core;
    if (Result result = check_outside(core, "snapshot", where); !result) return result;
    if (Result result = check_copyable(engine); !result) return announce(core, result, where);

    const Calling calling(core);
    const bool reused =
        !snapshot.empty() && snapshot.data_->engine == &engine && snapshot.data_->home == nullptr;
    if (!reused || !snapshot.data_->states->get<CoreState>().objects.plain()) {
        // The old copies' destructors may change the runtime, so they run before any of it is copied.
        if (reused) {
            snapshot.data_->states->get<CoreState>().objects.clear();
        } else {
            snapshot.clear();
        }
        if (Result result = check_copyable(engine); !result) {
            snapshot.clear();
            return announce(core, result, where);
        }
    }
    if (!reused) {
        void* const room = core.memory.take_from_source(sizeof(SnapshotData), alignof(SnapshotData));
        snapshot.data_ = ::new (room) SnapshotData(engine);
    }
    snapshot.data_->states->copy_from(engine);
    return {};
}

Result Runtime::restore(const Snapshot& snapshot, Where where) {
    Engine& engine = Internals::engine(*this);
    Core& core = engine.core;
    if (Result result = check_outside(core, "restore", where); !result) return result;
    if (snapshot.empty() || snapshot.data_->engine != &engine) {
        const char* why = snapshot.empty() ? "the snapshot is empty" : "the snapshot is another runtime's";
        return announce(core, {ErrorCode::bad_snapshot, detail::join(core.memory, {why})}, where);
    }
    const Calling calling(core);
    // What is abandoned may own the snapshot.
    SnapshotData* const data = snapshot.data_;
    ++data->users;
    abandon_all(engine);
    if (data->home != nullptr) go_home(engine, *data);
    data->states->copy_to(engine);
    ++engine.replacements;
    engine.cues.rewound();
    Internals::reunite_scopes(engine);
    forget_after_update(engine);
    announce_rewind(core);
    let_go(data);
    if (core.tracing()) trace(core, {.kind = EventKind::restored});
    return {};
}

}  // namespace tactus
