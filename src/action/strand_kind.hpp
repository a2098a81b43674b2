#pragma once

// How the core drives plays and strands.

#include "action/interpreter.hpp"

namespace tactus::detail {

class StrandKind final : public NodeKind {
public:
    StrandKind(Interpreters& interpreters, KindId id) noexcept
        : NodeKind(interpreters.playback.core, id),
          interpreters_(interpreters),
          playback_(interpreters.playback),
          id_(id) {}

    void launch(NodeRef node) override;
    void prefetch(Fetched<const Node*> nodes) const noexcept override;
    void fire(NodeRef node) override { interpreters_.fire(node); }
    void write_frame() override;
    void stop(NodeRef node) override;
    void release(NodeRef node) override;
    void suspend(Index node) override;
    void resume(Index node) override;
    void tick(Index node, std::uint32_t cookie, Flicks dt) override;
    void notify(NodeRef node, std::uint32_t cookie, Outcome outcome) override;
    bool wants(Index node, const Delivery& delivery) override;
    bool hear(NodeRef node, const Delivery& delivery) override;
    void conclude(Index node, Outcome outcome) override;
    [[nodiscard]] std::string_view name(Index node) const override;
    [[nodiscard]] bool skipping(Index node) const override {
        return playback_.root_of(node).has(Strand::finishing);
    }

private:
    [[nodiscard]] bool may_write_on_stop(const TweenView& view) const noexcept;

    Interpreters& interpreters_;
    Playback& playback_;
    KindId id_;
};

// The agenda entry through which a play is finished.
class FinishRequestKind final : public NodeKind {
public:
    explicit FinishRequestKind(Interpreters& interpreters) noexcept
        : NodeKind(interpreters.playback.core, KindId::finish_request), interpreters_(interpreters) {}

    static void add(Core& core, Index play) { core.schedule(core.add_part(KindId::finish_request, play), 0); }
    void fire(NodeRef node) override;

private:
    Interpreters& interpreters_;
};

}  // namespace tactus::detail
