#include "persist/loader.hpp"

namespace tactus::detail {
namespace {

// One to find what the game lacks, one for what depended on that, and a few to spare.
constexpr int max_trials = 6;
constexpr std::size_t max_causes_listed = 20;

// Puts blank states in the place of the live ones, for as long as it lives.
class Trial : Fixed {
public:
    explicit Trial(Parts& parts) : parts_(parts), live_(parts.core.memory) { live_.swap(parts); }
    ~Trial() { live_.swap(parts_); }

private:
    Parts& parts_;
    States live_;
};

}  // namespace

void abandon_all(Parts& parts) {
    Core& core = parts.core;
    Vec<Tracer*> tracers(std::move(core.tracers));
    core.quiet = core.closing = true;
    end_children(core, Nodes::root);
    parts.messages.store.cancel_all();
    core.state.objects.clear();
    core.quiet = core.closing = false;
    core.tracers = std::move(tracers);
}

Result Loader::fault() const {
    const WireFault fault = plan_.reader.fault();
    if (fault == WireFault::none) return {};
    return {fault == WireFault::newer_version ? ErrorCode::newer_save
            : fault == WireFault::mismatch    ? ErrorCode::save_mismatch
                                              : ErrorCode::bad_save,
            join(core_.memory, {plan_.reader.message()})};
}

Result Loader::list_mismatches() const {
    std::pmr::string text("the save does not fit the game:", &core_.memory);
    std::size_t listed = 0;
    for (const std::size_t loss : plan_.mismatches) {
        const std::pmr::string line = join(core_.memory, {"\n  ", plan_.losses[loss].cause});
        if (text.find(line) != std::pmr::string::npos) continue;
        text += line;
        if (++listed == max_causes_listed) break;
    }
    return {ErrorCode::save_mismatch, std::move(text)};
}

Result Loader::walk_once() {
    TACTUS_ASSERT(core_.state.nodes.slots.size() == 0);
    plant_roots(core_.state);
    plan_.reader.rewind();
    plan_.changed = false;
    if (!plan_.for_real) plan_.used.clear();
    StateWalk(parts_, room_, Purpose::load, plan_.reader, &plan_).visit_all();
    ++plan_.walks;
    return fault();
}

Result Loader::try_states(OnMismatch policy) {
    if (Result result = fault(); !result) return result;
    if (std::int64_t mark = 0; plan_.reader.integer("dump", mark))
        return {ErrorCode::bad_save, join(core_.memory, {"it is a dump, which is only for comparing"})};
    while (plan_.walks < max_trials) {
        const Trial trial(parts_);
        if (Result result = walk_once(); !result) return result;
        if (policy == OnMismatch::refuse && !plan_.mismatches.empty()) break;
        if (plan_.changed) continue;
        const Overload overload = find_overload(parts_);
        return {overload.why.empty() ? ErrorCode::none : ErrorCode::limit_reached,
                join(core_.memory, {overload.why})};
    }
    return list_mismatches();
}

Result Loader::try_game() {
    if (game_.object == nullptr) return {};
    plan_.reader.rewind();
    Visitor visitor(plan_.reader);
    if (game_.visit_copy != nullptr) {
        game_.visit_copy(game_.object, visitor);
        return fault();
    }
    // What cannot be copied is saved, so that it can be put back.
    WireWriter writer(&core_.memory);
    Visitor writing(writer);
    game_.visit(game_.object, writing);
    game_.visit(game_.object, visitor);
    Result result = fault();
    if (!result) {
        const std::pmr::vector<std::byte> before = writer.finish();
        WireReader reader(&core_.memory, before);
        Visitor undoing(reader);
        game_.visit(game_.object, undoing);
    }
    return result;
}

Result Loader::rehearse(OnMismatch policy) {
    const std::size_t types = core_.names.type_count();
    Result tried = try_states(policy);
    Result result = tried ? try_game() : std::move(tried);
    if (!result) core_.names.forget_signals_from(types);
    return result;
}

// By copying, so that the live states keep their room, and their objects' slabs, for older snapshots.
void Loader::clear_states() {
    States(core_.memory).copy_to(parts_);
}

Result Loader::replace() {
    abandon_all(parts_);
    clear_states();
    plan_.for_real = true;
    Result result = walk_once();
    if (result && !plan_.changed) return result;
    clear_states();
    plant_roots(core_.state);
    return {ErrorCode::bad_save,
            join(core_.memory, {"a visit function refused what it had accepted; the runtime is now empty"})};
}

void Loader::finish() {
    plan_.reader.rewind();
    Visitor visitor(plan_.reader);
    if (game_.object != nullptr) game_.visit(game_.object, visitor);

    const Nodes& nodes = core_.state.nodes;
    const auto restarts = [&](Index node) {
        return node < plan_.fates.size() && plan_.fates[node] == LoadPlan::Fate::restarted;
    };
    Scratch<std::uint64_t> restarted(core_.id_scratch);
    {
        Scratch<Index> ending(core_.scratch);
        for (Index at = Nodes::root; at != 0; at = nodes.walk(Nodes::root, at)) {
            const Node& node = nodes[at];
            if (node.kind == KindId::lost || (restarts(node.parent) && has_own_life(node.kind))) {
                ending.push_back(at);
            } else if (restarts(at)) {
                restarted.push_back(nodes.id(at));
            }
        }
        const bool was_quiet = std::exchange(core_.quiet, true);
        end_all(core_, ending, cancelled(Reason::save_mismatch));
        core_.quiet = was_quiet;
    }
    for (std::size_t i = 0; i < restarted.size(); ++i) {
        const Index work = nodes.find(restarted[i]);
        if (work != 0 && !nodes[work].has(Node::chained) && nodes[work].seq == 0)
            core_.kind(work).launch(core_.at(work));
    }
}

}  // namespace tactus::detail
