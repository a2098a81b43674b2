#include "action/simple.hpp"

#include "core/ending.hpp"

namespace tactus::detail {

template <std::size_t Width>
TACTUS_INLINE bool ShortWay::begin(const Runner& runner, Strand& root, const Script& script,
                                   const PropertyRecord& property) {
    const auto& [index, node, own, step] = runner;
    const Key key = core_.node(node.entity).key;
    EntityRecord& entity = core_.entity(node.entity);
    const Flicks length = script.get<Duration>(step.time).flicks();
    if (entity.first_claim != 0 || length <= 0 || length >= Batches::longest) return false;
    const void* field = property.access->find(property.accessor, key);
    if (field == nullptr) return false;

    using Floats = std::array<float, Width>;
    const auto from = load_value<Floats>(field);
    auto to = load_value<Floats>(script.at(step.value));
    for (std::size_t c = 0; c < Width; ++c) {
        if (!is_ordinary(from[c]) || !is_ordinary(to[c])) return false;
        if (step.aim != Aim::relative) continue;
        // Adding zero turns a negative one positive, as the long way's doubles do.
        to[c] = (from[c] + to[c]) + 0.0F;
        if (!is_ordinary(to[c])) return false;
    }
    if (script.program().has(Program::solo) && !root.has(Strand::kept)) {
        core_.discard(std::exchange(root.frame, 0));
    } else if (step.first != 0 && script.first_read(step) == 0) {
        script.first_read(step) = ++script.reads();
        std::memcpy(script.first_value(step), &from, sizeof from);
    }
    const Row row = batches_.add<Width>(
        step, {key, index, node.clock, core_.now(node.clock), rate_of(length), &from, &to});
    own.run = row.block;
    own.lane = row.lane;
    own.set(Strand::batched);
    own.next_claim = 0;
    own.target = node.entity;
    own.doing = Doing::timing;
    entity.first_claim = index;
    return true;
}

template <std::size_t Width>
TACTUS_INLINE bool ShortWay::end(const Runner& runner, const PropertyRecord& property) {
    Strand& own = runner.strand;
    const Key key = core_.node(own.target).key;
    EntityRecord& entity = core_.entity(own.target);
    if (entity.first_claim != runner.index || own.next_claim != 0) return false;
    auto* field = static_cast<float*>(property.access->find(property.accessor, key));
    if (field == nullptr) return false;
    Block& block = batches_.block(own.run);
    for (std::size_t c = 0; c < Width; ++c)
        std::memcpy(field + c, &block.ends()[(2 * c) + 1][own.lane], sizeof(float));
    if (const Index moved = batches_.remove<Width>(block, own.lane)) {
        Strand& other = playback_.strand(moved);
        other.run = own.run;
        other.lane = own.lane;
    }
    entity.first_claim = own.run = own.target = 0;
    own.set(Strand::batched, false);
    return true;
}

// It leaves the strand to be scheduled.
TACTUS_INLINE bool ShortWay::begin(const Runner& runner, Strand& root, const Script& script) {
    const PropertyRecord& property = playback_.properties[runner.step.subject];
    switch (property.type->count) {
        case 1: return begin<1>(runner, root, script, property);
        case 2: return begin<2>(runner, root, script, property);
        case 3: return begin<3>(runner, root, script, property);
        default: return begin<4>(runner, root, script, property);
    }
}

TACTUS_INLINE bool ShortWay::end(const Runner& runner) {
    if (!runner.step.simple || !runner.strand.has(Strand::batched)) return false;
    const PropertyRecord& property = playback_.properties[runner.step.subject];
    switch (property.type->count) {
        case 1: return end<1>(runner, property);
        case 2: return end<2>(runner, property);
        case 3: return end<3>(runner, property);
        default: return end<4>(runner, property);
    }
}

bool ShortWay::begin_tween(Index index, Strand& root, const Script& script) {
    Strand& own = playback_.strand(index);
    const Instruction& step = script[own.pc];
    const Flicks length = script.get<Duration>(step.time).flicks();
    if (!begin({index, core_.node(index), own, step}, root, script)) return false;
    core_.schedule(index, length);
    return true;
}

bool ShortWay::end_tween(Index index, const Script& script) {
    Strand& own = playback_.strand(index);
    return end({index, core_.node(index), own, script[own.pc]});
}

bool ShortWay::wake(Index play, Node& node, Strand& root) {
    const Script script = playback_.script(root);
    constexpr unsigned unusual = Strand::kept | Strand::backward | Strand::seeks_first | Strand::recording;
    if ((root.flags & unusual) != 0 || script.program().has(Program::retraces)) return false;
    if (root.doing == Doing::timing) {
        const Instruction& step = script[root.pc];
        if (step.op != Op::wait && !end({play, node, root, step})) return false;
        root.target = 0;
        root.doing = Doing::ready;
        ++root.pc;
    } else if (!node.has(Node::begun) && node.first_watcher == 0 && !core_.tracing()) {
        node.status = Status::running;
        node.set(Node::begun);
        root.set(Strand::stilled, false);
        root.origin += core_.now(node.clock);
    } else {
        return false;
    }
    for (; root.pc < script.program().step_count; ++root.pc) {
        const Instruction& step = script[root.pc];
        if (step.op == Op::sequence) continue;
        if (!step.simple && (step.op != Op::wait || step.entity != 0)) return false;
        const Flicks length = script.get<Duration>(step.time).flicks();
        if (step.simple ? !begin({play, node, root, step}, root, script) : length == 0) return false;
        root.target = node.entity;
        root.doing = Doing::timing;
        core_.schedule_idle(play, node, length);
        return true;
    }
    detail::end(core_, play, succeeded);
    return true;
}

}  // namespace tactus::detail
