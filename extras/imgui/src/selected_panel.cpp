// Why the selected thing does what it does.

#include "panels.hpp"
#include "widgets.hpp"

#include <cstdio>

namespace tactus::inspector {
namespace {

constexpr std::size_t most_lines = 12;

std::string value_text(const View& view, const VariableInfo& variable) {
    if (variable.entity) return *variable.entity ? view.entity_name(*variable.entity) : "null";
    std::string all;
    for (const double part : variable.numbers) {
        std::array<char, 32> digits{};
        std::snprintf(digits.data(), digits.size(), "%g", part);
        all.append(all.empty() ? "" : ", ").append(digits.data());
    }
    return all.empty() ? "?" : all;
}

void draw_variables(const View& view, Entity entity) {
    std::string all;
    for_each_variable(view.runtime, entity, [&](const VariableInfo& variable) {
        all.append(all.empty() ? "" : "   ")
            .append(variable.name)
            .append(" = ")
            .append(value_text(view, variable));
    });
    if (all.empty()) return;
    text(all, Tint::blue);
    tooltip(all);
}

// Such as: dash 1/2, 0.4 s
void draw_cooldowns(const View& view, Entity entity) {
    std::string all;
    for_each_cooldown(view.runtime, entity, [&](const CooldownInfo& cooldown) {
        all.append(all.empty() ? "cooldowns: " : "   ").append(cooldown.name).append(" ");
        all += std::to_string(cooldown.charges) + '/' + std::to_string(cooldown.max_charges);
        if (cooldown.left != Duration()) all.append(", ").append(seconds(cooldown.left));
    });
    if (all.empty()) return;
    text(all, Tint::yellow);
    tooltip(all);
}

void draw_effect(const View& view, const Item& item) {
    if (item.work_kind != WorkKind::effect) return;
    const EffectInfo effect = view.runtime.effect_of(item.entity, item.name);
    text("strength " + value_text(view, {.numbers = {&effect.strength, 1}}) + "   from " +
             value_text(view, {.entity = effect.from}),
         Tint::yellow);
}

void draw_deferred(const View& view, Handle machine) {
    std::string all;
    std::size_t count = 0;
    for_each_deferred(view.runtime, machine, [&](const Pending& message) {
        if (++count > most_lines) return;
        all.append(all.empty() ? "deferred: " : "   ").append(message.name);
        if (message.left != forever) all.append(", ").append(seconds(message.left));
    });
    if (count > most_lines) all += "   and " + number(count - most_lines) + " more";
    if (!all.empty()) text(all, Tint::violet);
}

void draw_step(const StepInfo& step) {
    std::string title =
        std::string(std::size_t{2} * step.depth, ' ').append(step.active ? "> " : "  ").append(step.what);
    if (!step.name.empty() && step.name != step.condition && !is_closure(step.name))
        title.append(" ").append(step.name);
    text(title, step.active ? Tint::green : Tint::dim);
    if (!step.condition.empty()) more(step.condition);
    if (step.answer) more(*step.answer ? "true" : "false", *step.answer ? Tint::green : Tint::red);
}

bool decides(const StepInfo& step) noexcept {
    constexpr auto deciding =
        std::to_array<std::string_view>({"branch", "check", "if", "while", "wait_until", "loop", "fallback"});
    return std::ranges::find(deciding, step.what) != deciding.end();
}

}  // namespace

void draw_selected(const View& view) {
    const std::optional<Item> item =
        view.runtime.alive(view.selected) ? inspect(view.runtime, view.selected.id) : std::nullopt;
    if (!item) return;
    draw_variables(view, item->entity);
    draw_cooldowns(view, item->entity);
    draw_effect(view, *item);
    draw_deferred(view, item->work);
    std::vector<StepInfo> steps;
    for_each_step(view.runtime, item->work, [&](const StepInfo& step) { steps.push_back(step); });
    if (std::ranges::none_of(steps, decides)) return;

    const float line = ImGui::GetTextLineHeightWithSpacing();
    if (ImGui::BeginChild("steps", {0, line * static_cast<float>(std::min(steps.size(), most_lines))})) {
        ImGuiListClipper clipper;
        clipper.Begin(static_cast<int>(steps.size()), line);
        while (clipper.Step()) {
            for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row)
                draw_step(steps[static_cast<std::size_t>(row)]);
        }
    }
    ImGui::EndChild();
}

}  // namespace tactus::inspector
