#pragma once

#include "action/playback.hpp"

namespace tactus::detail {

class Holds;
class Savers;
class Timers;

// Its `data` is a Ticker. It sleeps while it has begun and has an agenda entry.
class Processes final : public NodeKind, public StepProcesses {
public:
    explicit Processes(Core& core) noexcept : NodeKind(core, KindId::process) {}

    Handle attach(const Launch& launch, const Source& process);
    Handle run_step(Index strand, Index entity, Ref process, Where where) override;
    void sleep(Index node, Flicks time);

    void fire(NodeRef node) override;
    void stop(NodeRef node) override { delist(core(), node); }
    void suspend(Index node) override { delist(core(), node); }
    void resume(Index index) override;
    void release(NodeRef node) override;
    Index owner_for(NodeRef node, std::uint32_t part) override;
    [[nodiscard]] std::string_view name(Index node) const override {
        return core().object_name(ticker(node).process);
    }
    [[nodiscard]] bool skipping(Index node) const override;

private:
    [[nodiscard]] Ticker& ticker(Index node) const noexcept {
        return core().state.frames.tickers[core().node(node).data];
    }
};

void add_savers(Savers& savers, Core& core, Processes& processes, Timers& timers, Holds& holds);

}  // namespace tactus::detail
