#include "persist/loader.hpp"

#include "core/control.hpp"

namespace tactus::detail {
namespace {

// One to find what the game lacks, one for what depended on that, and a few to spare.
constexpr int max_trials = 6;
constexpr std::size_t max_causes_listed = 20;

}  // namespace

bool owns_outside_state(const Core& core) noexcept {
    return std::ranges::any_of(
        core.kinds, [](const NodeKind* kind) { return kind != nullptr && kind->owns_outside_state(); });
}

void abandon_all(Parts& parts) {
    Core& core = parts.core;
    if (core.state.objects.plain() && !owns_outside_state(core)) return;
    Vec<Tracer*> tracers(std::move(core.tracers));
    core.quiet = core.closing = true;
    end_children(core, Nodes::root);
    parts.messages.store.cancel_all();
    core.state.objects.clear();
    core.quiet = core.closing = false;
    core.tracers = std::move(tracers);
}

void announce_rewind(Core& core) {
    for (NodeKind* kind : core.kinds) {
        if (kind != nullptr) kind->rewound();
    }
}

Result result_of(const WireReader& reader, Memory& memory) {
    const WireFault fault = reader.fault();
    return fault != WireFault::none ? Result{code_of(fault), join(memory, {reader.message()})} : Result{};
}

Result try_game(WireReader& reader, const GameRef& game, std::uint32_t game_version, Memory& memory) {
    if (game.object == nullptr) return {};
    Visitor visitor(reader);
    if (game.visit_copy != nullptr) {
        game.visit_copy(game.object, visitor);
        return result_of(reader, memory);
    }
    // What cannot be copied is saved, so that it can be put back.
    WireWriter writer(&memory, game_version);
    Visitor writing(writer);
    game.visit(game.object, writing);
    game.visit(game.object, visitor);
    Result result = result_of(reader, memory);
    if (!result) {
        const std::pmr::vector<std::byte> before = writer.finish();
        WireReader undoing(&memory, before);
        read_game(undoing, game);
    }
    return result;
}

void read_game(WireReader& reader, const GameRef& game) {
    reader.rewind();
    Visitor visitor(reader);
    if (game.object != nullptr) game.visit(game.object, visitor);
}

Result Loader::list_mismatches() const {
    std::pmr::string text("the save does not fit the game:", &core_.memory);
    std::size_t listed = 0;
    const auto list = [&](const Loss& loss) {
        if (listed == max_causes_listed) return;
        const std::pmr::string line = join(core_.memory, {"\n  ", loss.cause});
        if (text.find(line) != std::pmr::string::npos) return;
        text += line;
        ++listed;
    };
    for (const std::size_t loss : plan_.mismatches) list(plan_.losses[loss]);
    for (const Loss& loss : plan_.partial_losses) list(loss);
    return {ErrorCode::save_mismatch, std::move(text)};
}

Result Loader::walk_once() {
    plan_.reader.rewind();
    plan_.changed = false;
    plan_.partial_losses.clear();
    plan_.adjustments.clear();
    plan_.notes.listed.clear();
    aside_.emplace(core_.memory).swap(parts_);
    plant_roots(core_.state);
    StateWalk(parts_, room_, Purpose::load, plan_.reader, &plan_).visit_all();
    aside_->swap(parts_);
    ++plan_.walks;
    return result_of(plan_.reader, core_.memory);
}

Result Loader::try_states(OnMismatch policy) {
    if (Result result = result_of(plan_.reader, core_.memory); !result) return result;
    if (plan_.reader.comes_next("dump"))
        return {ErrorCode::bad_save, join(core_.memory, {"it is a dump, which is only for comparing"})};
    while (plan_.walks < max_trials) {
        if (Result result = walk_once(); !result) return result;
        if (policy == OnMismatch::refuse && !(plan_.mismatches.empty() && plan_.partial_losses.empty()))
            break;
        if (!plan_.changed) return {};
    }
    return list_mismatches();
}

Result Loader::rehearse(OnMismatch policy) {
    const std::size_t types = core_.names.type_count();
    const auto try_data = [&] {
        if (const bool is_saved = plan_.reader.comes_next("game"); is_saved != (game_.object != nullptr)) {
            const char* const text = is_saved ? "the game's data is in the save, and the load was given none"
                                              : "the game's data is not in the save, and stays as it is";
            plan_.adjustments.push_back(
                {.kind = is_saved ? Adjustment::Kind::field_unread : Adjustment::Kind::field_defaulted,
                 .text = join(*plan_.adjustments.get_allocator().resource(), {text})});
        }
        plan_.reader.rewind();
        plan_.reader.take_notes(&plan_.notes, "game");
        Result result = try_game(plan_.reader, game_, core_.config.game_version, core_.memory);
        plan_.reader.take_notes(nullptr);
        return result;
    };
    Result tried = try_states(policy);
    Result result = tried ? try_data() : std::move(tried);
    if (!result) core_.names.forget_signals_from(types);
    return result;
}

Store& Loader::replace() {
    abandon_all(parts_);
    aside_->swap(parts_);
    return aside_->get<CoreState>().objects;
}

LoadReport Loader::finish() {
    read_game(plan_.reader, game_);
    end_and_restart();
    for (Loss& loss : plan_.partial_losses) plan_.losses.push_back(std::move(loss));
    return {{}, std::move(plan_.losses), std::move(plan_.adjustments), plan_.reader.version()};
}

void Loader::end_and_restart() {
    if (!plan_.has_doomed) return;
    const Nodes& nodes = core_.state.nodes;
    const auto restarts = [&](Index node) {
        return node < plan_.fates.size() && plan_.fates[node] == LoadPlan::Fate::restarted;
    };
    Scratch<std::uint64_t> restarted(core_.id_scratch);
    {
        Scratch<Index> ending(core_.scratch);
        for (Index at = Nodes::root; at != 0; at = nodes.walk(Nodes::root, at)) {
            const Node& node = nodes[at];
            if (node.kind == KindId::lost || is_transient(core_, node) ||
                (restarts(node.parent) && has_own_life(node.kind))) {
                ending.push_back(at);
            } else if (restarts(at)) {
                restarted.push_back(nodes.id(at));
            }
        }
        const bool was_quiet = std::exchange(core_.quiet, true);
        end_all(core_, ending, cancelled(Reason::save_mismatch));
        core_.quiet = was_quiet;
    }
    for (Index at = Nodes::root; at != 0; at = nodes.walk(Nodes::root, at)) {
        if (nodes[at].kind == KindId::entity && nodes[at].has(Node::frozen)) thaw_entity(core_, at);
    }
    for (std::size_t i = 0; i < restarted.size(); ++i) {
        const Index work = nodes.find(restarted[i]);
        if (work != 0 && !nodes[work].has(Node::chained) && nodes[work].seq == 0)
            core_.kind(work).launch(core_.at(work));
    }
}

}  // namespace tactus::detail
