#pragma once

// How the core drives plays and strands.

#include "action/compiler.hpp"
#include "action/interpreter.hpp"

namespace tactus::detail {

class StrandKind final : public NodeKind {
public:
    StrandKind(Interpreters& interpreters, CompilerScratch& scratch, KindId id) noexcept
        : NodeKind(interpreters.playback.core, id),
          interpreters_(interpreters),
          playback_(interpreters.playback),
          scratch_(scratch),
          id_(id),
          loaded_programs_(core().memory) {}

    void launch(Index node) override;
    void prefetch(const Node& node, unsigned link) const noexcept override;
    void fire(Index node) override;
    void stop(Index node) override;
    void release(Index node) override;
    void suspend(Index node) override;
    void resume(Index node) override;
    void tick(Index node, std::uint32_t cookie, Flicks dt) override;
    void notify(Index node, std::uint32_t cookie, Outcome outcome) override;
    bool wants(Index node, const Delivery& delivery) override;
    bool hear(Index node, const Delivery& delivery) override;
    void conclude(Index node, Outcome outcome) override;
    [[nodiscard]] std::string_view name(Index node) const override;
    [[nodiscard]] bool skipping(Index node) const override {
        return playback_.strand(playback_.strand(node).play).has(Strand::finishing);
    }

    void visit(Index index, Codec& codec) override;
    void link(Index node, Codec& codec) override;
    [[nodiscard]] bool adopts(Index node, Index index) const override;
    void visit_tables(Codec& codec) override;
    void link_tables(Codec& codec) override;
    [[nodiscard]] Index shared_by(Index node) const override { return playback_.strand(node).program; }
    void visit_shared(Index& program, Codec& codec) override;
    [[nodiscard]] Repetition repetition(Index node) const override;

private:
    void interpret(Index node, const Strand& strand);
    bool visit_play(Index node, Codec& codec);
    void visit_log(Index node, Codec& codec);
    void link_log(Index node, Codec& codec);
    [[nodiscard]] bool is_sound(Index index) const noexcept;
    [[nodiscard]] bool fits_parent(Index index) const noexcept;
    [[nodiscard]] bool may_write_on_stop(Index node) const noexcept;

    Interpreters& interpreters_;
    Playback& playback_;
    CompilerScratch& scratch_;
    KindId id_;
    Vec<Ref> loaded_programs_;  // of which a load is a user, until it has linked its plays
};

// The agenda entry through which a play is finished.
class FinishRequestKind final : public NodeKind {
public:
    explicit FinishRequestKind(Interpreters& interpreters) noexcept
        : NodeKind(interpreters.playback.core, KindId::finish_request), interpreters_(interpreters) {}

    static void add(Core& core, Index play) { core.schedule(core.add_part(KindId::finish_request, play), 0); }
    void fire(Index node) override;

private:
    Interpreters& interpreters_;
};

}  // namespace tactus::detail
