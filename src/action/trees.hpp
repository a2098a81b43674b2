#pragma once

// The steps of behaviour trees. They are operations of the one interpreter, which reaches them through this
// object, so that a game without trees does not carry their code.

#include "action/actions.hpp"
#include "action/formula.hpp"

namespace tactus::detail {

class Savers;

class Trees final : public TreeSteps, Fixed {
public:
    Trees(Actions& actions, Cooldowns& cooldown_layer, Effects& effect_layer) noexcept;

    Progress begin(Interpreter& it, Index node) override;
    Progress child_ended(Interpreter& it, Index node, Index child, Progress result) override;
    void ask(Index node) override;

    // computing.cpp
    bool holds(Interpreter& it, const Instruction& step) override;
    Progress perform(Interpreter& it, const Instruction& step) override;
    bool fill_process(Interpreter& it, const Instruction& step, Ref process) override;
    void keep_fields(const Script& script, const Delivery& delivery) override;
    // Zero after a fault, which fails the play.
    double score(Interpreter& it, const Instruction& step);
    // Fills the slots of the `let` at `pc`. False if the play is interrupted.
    bool compute(Interpreter& it, const Instruction& step, std::uint32_t pc);
    // Sends a default message with these fields, of which there is at least one. Null if that is refused.
    MessageId send_fields(const Address& address, TypeId type, std::span<const NamedQuantity> fields,
                          Entity from, const SendOptions& options, Where where);

    // An `apply` or a `remove` step. False if it is refused.
    bool change_effect(const Instruction& step, Index entity, Entity from,
                       std::span<const NamedQuantity> data, Where where);

    Cooldowns& cooldowns;
    Effects& effects;
    Formulas formulas;
    Vec<double> weight_scratch;
    Vec<Read> read_scratch;

private:
    Quantity evaluate(Interpreter& it, const Instruction& step);

    Plays& plays_;
    Playback& playback_ = plays_.playback;
};

// The number of the option that a strand under a choice runs, counted from one; zero if it runs none.
std::uint32_t option_of(const Script& script, std::uint32_t choice, const Node& child) noexcept;

// The savers of vigils and cooldowns, and that of entities, which hold those and variables.
void add_tree_savers(Savers& savers, Playback& playback);

}  // namespace tactus::detail
