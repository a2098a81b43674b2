#pragma once

#include "action/actions.hpp"
#include "core/saver.hpp"

namespace tactus::detail {

// Saves, loads and hashes plays, or strands.
class StrandSaver final : public KindSaver {
public:
    StrandSaver(Actions& actions, KindId id) noexcept
        : KindSaver(actions.playback.core),
          interpreters_(actions.interpreters),
          playback_(actions.playback),
          scratch_(actions.compiler_scratch),
          id_(id),
          loaded_programs_(core().memory) {}

    void visit(Index index, Codec& codec) override;
    void link(Index node, Codec& codec) override;
    [[nodiscard]] bool adopts(Index node, Index index) const override;
    void visit_tables(Codec& codec) override;
    void link_tables(Codec& codec) override;
    [[nodiscard]] Ref shared_by(Index node) const override { return playback_.strand(node).program; }
    void visit_shared(Ref& program, Codec& codec) override;
    [[nodiscard]] Repetition repetition(Index node) const override;

private:
    bool visit_play(Index node, Codec& codec);
    void visit_log(Index node, Codec& codec);
    void link_log(Index node, Codec& codec);
    [[nodiscard]] bool is_sound(Index index) const noexcept;
    [[nodiscard]] bool fits_parent(Index index) const noexcept;

    Interpreters& interpreters_;
    Playback& playback_;
    CompilerScratch& scratch_;
    KindId id_;
    Vec<Ref> loaded_programs_;  // of which a load is a user, until it has linked its plays
};

inline void add_savers(Savers& savers, Actions& actions) {
    for (const KindId kind : {KindId::play, KindId::strand}) savers.add<StrandSaver>(kind, actions, kind);
    savers.add<KindSaver>(KindId::finish_request, actions.playback.core);
}

}  // namespace tactus::detail
