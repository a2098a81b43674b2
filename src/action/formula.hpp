#pragma once

// Expressions, as they lie among a program's constants, and working them out.
//
// A formula may be forged, so each term checks what it takes.

#include "action/tweens.hpp"
#include "core/cooldowns.hpp"
#include "effect/effects.hpp"
#include "message/fields.hpp"

namespace tactus::detail {

inline constexpr std::size_t max_terms = 100'000;
inline constexpr auto last_term_op = TermOp::stacks;

// Where a formula's names lead.
struct FormulaScope {
    const Script& script;
    Context context;                    // for queries and draws
    Entity subject;                     // the step's entity, which may be null
    Entity self;                        // the one played on
    const Delivery* message = nullptr;  // without it, the fields that the play has kept
};

class Formulas {
public:
    Formulas(Playback& playback, Tweens& tweens, const Cooldowns& cooldowns, const Effects& effects) noexcept
        : playback_(playback), tweens_(tweens), cooldowns_(cooldowns), effects_(effects) {}

    // Returns what is wrong, or nothing. It runs user code. What it stores is added to `Playback::stored`.
    std::pmr::string evaluate(FormulaScope& scope, Operand formula, Quantity& result);

private:
    class Run;

    Playback& playback_;
    Tweens& tweens_;
    const Cooldowns& cooldowns_;
    const Effects& effects_;
    Vec<Quantity> stack_{playback_.core.memory};
};

// The field of a message that is being delivered, or for "sender" who sent it.
Quantity field_of(const Core& core, const Delivery& delivery, std::string_view name);
// Gives it to the parameters of the `let` at `pc`. Returns what is wrong with it, or nothing.
std::pmr::string fill_slots(const Properties& properties, const Script& script, std::uint32_t pc,
                            const Quantity& quantity);
bool convert_numbers(const Quantity& quantity, const Format& format, void* out) noexcept;
bool is_true(const Quantity& quantity) noexcept;

}  // namespace tactus::detail
