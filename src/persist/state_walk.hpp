#pragma once

// One walk over all of a runtime's logical state, in any direction.
//
// A load never unmakes what it has half made. When a walk meets something that the game lacks, it notes the
// node's fate in the plan and is thrown away; the next walk loads that node as `lost`, without its data.
//
// A field that has its usual value is left out, which is most of what makes a walk quick.

#include "persist/parts.hpp"
#include "persist/wire.hpp"

namespace tactus::detail {

// What one walk leaves to the next, so that its memory is used again.
struct WalkScratch : CodecRoom {
    // A node whose children are being visited.
    struct Level {
        Index node;
        std::uint32_t part_depth;
        bool doomed;  // what it owns will not outlast the load
    };

    // A shared thing, and the first node that uses it.
    struct Use {
        Ref thing;
        Index node;
    };

    explicit WalkScratch(Memory& memory) noexcept : CodecRoom(memory), path(memory), clocks(memory) {}

    Vec<Level> path;
    Vec<ClockIndex> clocks;  // oldest first
    Vec<Use> things{path.memory()};
    Vec<std::byte> packed{path.memory()};
    std::size_t last_save_size = 0;
    // The definitions in which a check found no obstacle, by purpose. Neither they nor their names go away.
    FlatMap<KeyPair, std::uint32_t> cleared{path.memory()};
};

// What the walks of one load have found out.
struct LoadPlan {
    enum class Fate : std::uint8_t { kept, dropped, restarted };

    LoadPlan(RuntimeMemory& memory, std::span<const std::byte> bytes)
        : reader(&memory, bytes), size(bytes.size()), fates(memory), losses(&memory.source()) {}

    WireReader reader;
    std::size_t size;
    Vec<Fate> fates;  // by slot
    // Why shared things are missing: positions in `causes` plus one, by kind and number.
    FlatMap<KeyPair, std::uint32_t> missing{fates.memory()};
    std::pmr::vector<std::pmr::string> causes{&fates.memory()};
    std::pmr::vector<Loss> losses;
    std::pmr::vector<std::size_t> mismatches{&fates.memory()};  // the losses that a changed game caused
    // Each walk finds these two anew. The losses are mismatches too, of work that is kept.
    std::pmr::vector<Loss> partial_losses{losses.get_allocator()};
    std::pmr::vector<Adjustment> adjustments{losses.get_allocator()};
    FieldNotes notes{fates.memory(), adjustments};
    bool has_doomed = false;  // some node is to be ended or restarted
    int walks = 0;            // that are over
    bool changed = false;     // the last walk found a new mismatch, so it did not finish
};

class StateWalk final : public Codec {
public:
    // `plan` is for loading, into blank states.
    StateWalk(Parts& parts, WalkScratch& room, Purpose purpose, Archive& archive, LoadPlan* plan = nullptr);

    void visit_all();
    // Only this work and what it owns.
    void visit_work(Index work);
    // Adds each node's name, to make a difference easier to place.
    void name_nodes() noexcept { names_nodes_ = true; }
    // Makes an obstacle of whatever a save would not bring back as it is.
    void require_whole() noexcept { needs_whole_ = true; }
    // A line for each different obstacle; empty if there is none.
    [[nodiscard]] std::pmr::string obstacles() const;
    TACTUS_RARE void obstacle_at(Index node, std::string_view why);

    [[nodiscard]] bool ends_with(Index node, Index other) const override;
    void free_slots(std::string_view name) override;
    using Codec::free_slots;
    void table(std::string_view name, KindId users) override;
    bool shared(std::string_view name, Ref& thing) override;
    void mismatch(std::string_view why, Remedy remedy) override;
    void lost_field(std::string_view what, std::string_view name) override;
    void concern(Index node) override { current_ = node; }
    void adjust(Adjustment::Kind kind, Pieces text) override;
    bool afford(std::uint64_t bytes) override;
    void drop_message(Entity receiver, Owner asker) override;
    void obstacle(std::string_view why) override { obstacle_at(current_, why); }
    void restart() override;
    [[nodiscard]] bool restarting() const override;

private:
    using Fate = LoadPlan::Fate;
    struct Link {
        std::uint64_t order;
        std::uint32_t position;
        Index node;
    };
    struct Watching {
        Index target;
        Index watcher;
    };

    StateWalk(Core& core, Savers& savers, WalkScratch& room, Purpose purpose, Archive& archive,
              LoadPlan* plan)
        : Codec(core, purpose, archive, room, plan != nullptr ? plan->reader.format() : wire_version),
          savers_(savers),
          own_(room),
          plan_(plan) {}

    [[nodiscard]] bool comes_next(std::string_view name) const override {
        return plan_->reader.comes_next(name);
    }
    void take_notes(std::string_view subject) override {
        plan_->reader.take_notes(subject.empty() ? nullptr : &plan_->notes, subject);
    }
    void refuse_save(std::string_view why) override;
    std::string_view take_mismatch() override;
    void link_in_order(std::uint64_t order) override;
    void add_loss(Index work, Entity entity, bool restarted, std::string_view why) noexcept;
    std::uint64_t digest(KindSaver& kind, Ref thing);
    void check_thing(KindId users, Ref thing);
    void load_thing(KindId users, std::uint32_t number);
    std::uint32_t number_thing(KindId users, Ref thing);
    void write_tables();

    // In walk_counters.cpp.
    void visit_counters();
    void visit_clocks();
    void visit_clock(ClockIndex index);
    bool claim(std::uint64_t id);

    // In walk_free_slots.cpp.
    void visit_free_nodes();
    void read_old_free_slots(std::string_view name);

    // In walk_nodes.cpp.
    void visit_nodes();
    template <bool Loading>
    TACTUS_INLINE void visit_node(NodeRef at);
    template <bool Loading>
    TACTUS_INLINE bool visit_kind(NodeRef at, KindId& kind);
    template <bool Loading>
    TACTUS_INLINE void visit_common(NodeRef at);
    void write_name(Index index, KindId kind);
    TACTUS_INLINE void load_common(NodeRef at, unsigned flags, std::uint64_t entry, Flicks due);
    TACTUS_INLINE void visit_data(NodeRef at, KindId kind);
    void check_whole(NodeRef at, KindId kind);
    void visit_watchers(Index index);
    TACTUS_INLINE bool place(NodeRef at);
    void settle_fate(NodeRef at);

    // In walk_links.cpp.
    void link_all();
    void link_watchers();
    void link_common(Index index);
    void check_chains();
    void check_releasable();
    template <class Fields>
    void for_kinds(Fields fields) {
        for (const KindTraits& kind : kind_traits) {
            if (ok()) fields(savers_[kind.id]);
        }
    }

    Savers& savers_;
    WalkScratch& own_;
    LoadPlan* plan_;
    Index current_ = 0;  // the node that faults are about
    bool names_nodes_ = false;
    bool needs_whole_ = false;
    // When writing, the tables come after the nodes, which number their things.
    struct Table {
        std::string_view name;
        std::uint32_t size = 0;
    };
    std::array<Table, kind_count> tables_{};
    bool restarts_ = false;  // `restart` was called for the node that is being saved
    // Of the node that was visited last, which a follower goes by: see core/bundles.hpp.
    std::uint64_t last_entry_ = 0;
    Flicks last_due_ = 0;

    std::pmr::string obstacles_{&core_.memory};
    std::size_t obstacles_listed_ = 0;
    std::size_t obstacles_unlisted_ = 0;

    // For loading.
    std::uint32_t claimed_ = 0;  // slots
    Index changed_node_ = 0;     // whose fate the visit of the current node has changed
    bool in_tables_ = false;
    std::pmr::string cause_{&core_.memory};  // of the latest mismatch in a table
    std::uint64_t afforded_ = 0;
    Vec<Link> links_{core_.memory};
    Vec<Watching> watching_{core_.memory};
    Vec<Owner> askers_{core_.memory};  // whose question or answer was dropped
    FlatMap<KeyPair, std::uint32_t> ties_{core_.memory};
};

}  // namespace tactus::detail
