// A walk's faults, and its tables of shared things.

#include "persist/state_walk.hpp"

namespace tactus::detail {
namespace {

constexpr std::size_t max_obstacles_listed = 100;
// As for the slots of nodes, four of which a byte can describe.
constexpr std::size_t memory_per_byte = 4 * sizeof(Node);

// The walk's own keys in the memo, beyond those of the kinds.
enum class Space : std::uint8_t { obstacles = 1, things, digests };

KeyPair key_of(Space space, KindId kind, std::uint64_t key) noexcept {
    return {static_cast<std::uint64_t>(space) << 8 | static_cast<std::uint64_t>(kind), key};
}

}  // namespace

AllSavers::AllSavers(Parts& parts) : Savers(parts.core.memory) {
    add_savers(*this, parts.core);
    add_savers(*this, parts.core, parts.messages);
    add_savers(*this, parts.actions());
    parts.trees();
    add_tree_savers(*this, parts.actions().playback);
    add_savers(*this, parts.core, parts.effects());
    add_savers(*this, parts.core, parts.machines());
    add_savers(*this, parts.core, parts.processes(), parts.timers(), parts.holds());
    add_savers(*this, parts.tasks(), parts.skips());
}

StateWalk::StateWalk(Parts& parts, WalkScratch& room, Purpose purpose, Archive& archive, LoadPlan* plan)
    : StateWalk(parts.core, parts.savers(), room, purpose, archive, plan) {
    room.memo.clear();
    room.things.clear();
}

void StateWalk::obstacle_at(Index node, std::string_view why) {
    if (loading() || hashing()) return;
    const Index work = core_.work_of(node);
    const Where site = site_of(core_, work);
    const KeyPair key =
        key_of(Space::obstacles, {}, hash_of(KeyPair{hash_of(site.file), hash_of(why) + site.line}));
    if (room_.memo.find(key) != 0 || obstacles_listed_ == max_obstacles_listed) {
        ++obstacles_unlisted_;
        return;
    }
    room_.memo.set(key, 1);
    ++obstacles_listed_;
    obstacles_ += "\n  ";
    if (site.line != 0) obstacles_ += join(core_.memory, {site.file, ":", site.line, ": "});
    if (work != 0) obstacles_.append(describe(core_, work)).append(": ");
    obstacles_ += why;
}

std::pmr::string StateWalk::obstacles() const {
    if (obstacles_unlisted_ == 0) return {obstacles_, &core_.memory};
    return join(core_.memory, {obstacles_, "\n  and ", obstacles_unlisted_, " more"});
}

void StateWalk::refuse_save(std::string_view why) {
    const Pieces in_slot{why, " (in slot ", current_.number, ")"};
    plan_->reader.fail(join(core_.memory, current_ != 0 ? in_slot : Pieces{why}).c_str());
}

std::string_view StateWalk::take_mismatch() {
    return plan_->reader.take_mismatch() ? plan_->reader.message() : "";
}

void StateWalk::link_in_order(std::uint64_t order) {
    if (!in_tables_) links_.back().order = order;
}

void StateWalk::add_loss(Index work, Entity entity, bool restarted, std::string_view why) noexcept {
    plan_->losses.push_back({restarted, core_.id<Handle>(work), entity, join(core_.memory.source(), {why})});
}

void StateWalk::mismatch(std::string_view why, Remedy remedy) {
    if (!loading() || !ok()) return;
    if (in_tables_) {
        if (cause_.empty()) cause_ = why;
        return;
    }
    if (remedy == Remedy::leave_to_kind) {
        const auto entity = core_.id<Entity>(core_.node(current_).entity);
        return plan_->partial_losses.push_back(
            {true, core_.id<Handle>(current_), entity, join(core_.memory.source(), {why})});
    }
    Index target = remedy == Remedy::drop_node ? current_ : core_.work_of(current_);
    // A deferral is nothing without its message.
    if (core_.node(core_.node(target).parent).kind == KindId::deferral && remedy == Remedy::drop_node)
        target = core_.node(target).parent;
    // A process that is a step of an action takes the action with it.
    while (remedy == Remedy::drop_work && core_.node(core_.node(target).parent).kind == KindId::strand)
        target = core_.work_of(core_.node(target).parent);
    const Node& node = core_.node(target);
    if (!require(!has_own_life(node.kind), why)) return;

    Fate& fate = plan_->fates[target];
    const Fate wanted = remedy == Remedy::restart_work ? Fate::restarted : Fate::dropped;
    if (fate == Fate::dropped || fate == wanted) return;
    fate = wanted;
    plan_->changed = true;
    changed_node_ = target;
    plan_->mismatches.push_back(plan_->losses.size());
    add_loss(is_work(node.kind) ? target : 0, core_.id<Entity>(node.entity), wanted == Fate::restarted, why);
}

void StateWalk::adjust(Adjustment::Kind kind, Pieces text) {
    plan_->adjustments.push_back({kind, core_.id<Handle>(current_),
                                  core_.id<Entity>(core_.node(current_).entity),
                                  join(core_.memory.source(), text)});
}

void StateWalk::lost_field(std::string_view what, std::string_view name) {
    FlatMap<std::uint64_t, std::uint32_t>& listed = plan_->notes.listed;
    if (listed.size() > FieldNotes::most || listed.find(hash_of(name)) != 0) return;
    listed.set(hash_of(name), 1);
    plan_->adjustments.push_back(
        {.kind = Adjustment::Kind::field_unread,
         .text = join(core_.memory.source(),
                      {what, " ", quoted(name), " is in the save, and the game has none"})});
}

bool StateWalk::afford(std::uint64_t bytes) {
    afforded_ += bytes;
    return require(afforded_ / memory_per_byte <= plan_->size, "it claims more than it can hold");
}

void StateWalk::drop_message(Entity receiver, Owner asker) {
    if (asker) askers_.push_back(asker);
    // Every walk drops the same ones.
    if (plan_->walks == 0) {
        plan_->mismatches.push_back(plan_->losses.size());
        add_loss(0, receiver, false, cause_);
    }
    cause_.clear();
}

void StateWalk::restart() {
    restarts_ = for_save();
    if (!loading() || plan_->fates[current_] != Fate::kept) return;
    plan_->fates[current_] = Fate::restarted;
    const auto entity = core_.id<Entity>(core_.node(current_).entity);
    add_loss(current_, entity, true, "it starts again after every load");
}

bool StateWalk::restarting() const {
    return loading() && plan_->fates[Index(core_.work_of(current_))] == Fate::restarted;
}

void StateWalk::table(std::string_view name, KindId users) {
    tables_[static_cast<std::size_t>(users)].name = name;
    if (loading())
        records(name, 0, [&](std::size_t i) { load_thing(users, static_cast<std::uint32_t>(i + 1)); });
}

// Things are numbered by their first users, whose order is logical state.
std::uint32_t StateWalk::number_thing(KindId users, Ref thing) {
    // A loaded action is a copy of the defined one that later plays use; a hash must see no difference.
    const KeyPair contents = key_of(Space::digests, users, hashing() ? digest(savers_[users], thing) : thing);
    if (room_.memo.find(contents) == 0) {
        own_.things.push_back({thing, current_});
        room_.memo.set(contents, ++tables_[static_cast<std::size_t>(users)].size);
    }
    room_.memo.set(key_of(Space::things, users, thing), room_.memo.find(contents));
    return room_.memo.find(contents);
}

void StateWalk::write_tables() {
    for (const KindTraits& kind : kind_traits) {
        const Table& table = tables_[static_cast<std::size_t>(kind.id)];
        if (table.name.empty()) continue;
        WalkScratch::Use* use = own_.things.begin();
        records(table.name, table.size, [&](std::size_t /*position*/) {
            while (core_.node(use->node).kind != kind.id) ++use;
            current_ = use->node;
            savers_[kind.id].visit_shared(use++->thing, *this);
        });
    }
    current_ = 0;
}

std::uint64_t StateWalk::digest(KindSaver& kind, Ref thing) {
    WireHasher hasher(archive_.version());
    StateWalk inner(core_, savers_, own_, Purpose::hash, hasher, nullptr);
    kind.visit_shared(thing, inner);
    return hasher.value();
}

void StateWalk::check_thing(KindId users, Ref thing) {
    const KeyPair key{static_cast<std::uint64_t>(purpose()), thing};
    if (own_.cleared.find(key) != 0) return;
    const std::size_t before = obstacles_listed_ + obstacles_unlisted_;
    savers_[users].visit_shared(thing, *this);
    if (thing >= permanent_bit && obstacles_listed_ + obstacles_unlisted_ == before) own_.cleared.set(key, 1);
}

// One that cannot be loaded may be left half made, so another walk must follow, which passes it over.
void StateWalk::load_thing(KindId users, std::uint32_t number) {
    const KeyPair key = key_of(Space::things, users, number);
    if (plan_->missing.find(key) != 0) return;
    Ref thing = 0;
    savers_[users].visit_shared(thing, *this);
    if (cause_.empty()) return room_.memo.set(key, thing);
    plan_->causes.push_back(cause_);
    cause_.clear();
    plan_->missing.set(key, static_cast<std::uint32_t>(plan_->causes.size()));
    plan_->changed = true;
}

bool StateWalk::shared(std::string_view name, Ref& thing) {
    const KindId users = core_.node(current_).kind;
    if (checking()) {
        if (thing != 0) check_thing(users, thing);
        return true;
    }
    std::uint32_t saved = loading() ? 0 : room_.memo.find(key_of(Space::things, users, thing));
    if (saved == 0 && !loading() && thing != 0) saved = number_thing(users, thing);
    (*this)(name, saved);
    if (!loading()) return true;
    thing = Ref(room_.memo.find(key_of(Space::things, users, saved)));
    if (const std::uint32_t cause = plan_->missing.find(key_of(Space::things, users, saved))) {
        mismatch(plan_->causes[cause - 1], Remedy::drop_work);
        return false;
    }
    return require(saved == 0 || thing != 0, "a node refers to nothing in its table");
}

}  // namespace tactus::detail
