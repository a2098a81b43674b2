#include "process/processes.hpp"

namespace tactus::detail {
namespace {

constexpr std::uint32_t final_hook = 1;  // a context's part

}  // namespace

Handle Processes::attach(const Launch& launch, const Source& process) {
    return start_work(core(), KindId::process, launch, [&](Index node) {
        core().node(node).data = core().state.frames.tickers.add({.process = core().keep(process)});
    });
}

Handle Processes::run_step(Index strand, Index entity, Ref process, Where where) {
    const Place place{core().at(strand), entity, core().node(strand).clock};
    const NodeRef node = add_work(core(), KindId::process, place, {.origin = {}, .where = where});
    node->data = core().state.frames.tickers.add({.process = process});
    watch(core(), strand, node, Role::resume);
    const auto handle = core().id<Handle>(node);
    const Pin pin(core(), node);
    fire(node);
    return handle;
}

void Processes::sleep(Index node, Flicks time) {
    delist(core(), node);
    core().schedule(node, time);
}

void Processes::fire(NodeRef node) {
    if (!node->has(Node::begun)) {
        begin_work(core(), node);
        ticker(node).order = core().timeline().next_seq++;
        const Ref process = ticker(node).process;
        if (const Hooks::Hook on_init = core().type_of(process)->hooks->on_init) {
            Context context = core().context(node);
            on_init(core().object(process), context, {});
        }
    }
    resume(node);
}

void Processes::resume(Index index) {
    const Node& node = core().node(index);
    const bool awake = node.status == Status::running && node.seq == 0;
    if (awake && core().type_of(ticker(index).process)->hooks->on_update != nullptr) enlist(core(), index);
}

void Processes::release(NodeRef node) {
    const Ref process = ticker(node).process;
    const Hooks& hooks = *core().type_of(process)->hooks;
    const Hooks::Hook unsuccessful = node->status == Status::failed ? hooks.on_fail : hooks.on_abort;
    const Hooks::Hook hook = node->status == Status::succeeded ? hooks.on_success : unsuccessful;
    if (hook != nullptr && node->has(Node::begun) && !core().quiet) {
        Context context = core().context(node, {}, final_hook);
        hook(core().object(process), context, {});
    }
    core().discard(process);
    core().state.frames.tickers.remove(node->data);
}

Index Processes::owner_for(NodeRef node, std::uint32_t part) {
    if (part != final_hook) return node;
    const NodeRef parent = core().at(node->parent);
    // What a step's process leaves behind belongs where its play's callbacks put things.
    return parent->kind == KindId::strand ? core().kind(parent).owner_for(parent, 0) : Index(parent);
}

bool Processes::skipping(Index node) const {
    const Index parent = core().node(node).parent;
    return core().node(parent).kind == KindId::strand && core().kind(parent).skipping(parent);
}

}  // namespace tactus::detail
