// The tree of work, the machines, and the buttons that act on what is selected in either.

#include "panels.hpp"
#include "widgets.hpp"

namespace tactus::inspector {
namespace {

// Deeper rows are indented no further, so that their names stay in sight.
constexpr std::uint32_t deepest_indent = 12;

Tint tint_of(const Item& item) noexcept {
    if (item.kind == ItemKind::state || item.work_kind == WorkKind::machine) return Tint::violet;
    return item.kind == ItemKind::work ? Tint::plain : Tint::blue;
}

std::string title_of(const View& view, const Item& item) {
    if (item.kind == ItemKind::entity) return view.entity_name(item.entity);
    return std::string(item.name.empty() || is_closure(item.name) ? kind_name(item) : item.name);
}

void set_paused(Runtime& runtime, Owner id, ItemKind kind, bool paused) {
    if (kind == ItemKind::work) {
        control(runtime, paused ? Verb::pause_work : Verb::resume_work, id);
    } else if (kind == ItemKind::clock) {
        control(runtime, paused ? Verb::pause_clock : Verb::resume_clock, id);
    } else if (kind == ItemKind::entity) {
        control(runtime, paused ? Verb::pause_entity : Verb::resume_entity, id);
    } else {
        control(runtime, paused ? Verb::pause_owned : Verb::resume_owned, id);
    }
}

void draw_verbs(View& view) {
    Runtime& runtime = view.runtime;
    const Owner id = runtime.alive(view.selected) ? view.selected.id : Owner();
    const std::optional<Item> item = inspect(runtime, id);
    // A button may end the item, and its texts with it.
    const std::string title = item ? title_of(view, *item) : std::string();
    const Handle work = item && item->kind == ItemKind::work ? item->work : Handle();
    const bool action = item && item->work_kind == WorkKind::action;
    const bool task = item && item->work_kind == WorkKind::task;

    ImGui::BeginDisabled(!item);
    if (ImGui::Button("Pause") && item) set_paused(runtime, id, item->kind, true);
    ImGui::SameLine();
    if (ImGui::Button("Resume") && item) set_paused(runtime, id, item->kind, false);
    ImGui::SameLine();
    if (ImGui::Button("Cancel")) control(runtime, work ? Verb::cancel_work : Verb::cancel_owned, id);
    ImGui::SameLine();
    if (ImGui::Button("Finish") && !(action && control(runtime, Verb::finish_work, work)))
        control(runtime, Verb::finish_owned, id);
    ImGui::EndDisabled();
    ImGui::SameLine();
    ImGui::BeginDisabled(!action && !task);
    if (ImGui::Button("Skip")) control(runtime, Verb::skip, work);
    ImGui::EndDisabled();
    ImGui::SameLine();
    text(!item  ? "nothing is selected"
         : work ? title
                : "the work of " + title,
         item ? Tint::plain : Tint::dim);
}

// Makes the whole row a button, and leaves the cursor at the start of its first column.
bool row_clicked(const View& view, Owner id) {
    ImGui::TableNextColumn();
    const ImVec2 start = ImGui::GetCursorScreenPos();
    const bool clicked =
        ImGui::Selectable("##row", view.selected.id == id && view.runtime.alive(view.selected),
                          ImGuiSelectableFlags_SpanAllColumns);
    ImGui::SetCursorScreenPos(start);
    return clicked;
}

void draw_arrow(ImVec2 corner, float size, bool open) {
    const auto at = [&](float along, float across) {
        return open ? ImVec2(corner.x + ((1 - across) * size), corner.y + (along * size))
                    : ImVec2(corner.x + (along * size), corner.y + (across * size));
    };
    ImGui::GetWindowDrawList()->AddTriangleFilled(at(0.3F, 0.25F), at(0.72F, 0.5F), at(0.3F, 0.75F),
                                                  ImGui::GetColorU32(colour(Tint::dim)));
}

void status_cell(const Item& item) {
    if (item.interrupter) return cell("interrupted", Tint::yellow);
    const bool has_status = item.kind == ItemKind::clock || item.kind == ItemKind::entity;
    if (has_status && item.status == Status::paused) return cell("paused", Tint::yellow);
    if (item.kind != ItemKind::work) return cell({});
    if (item.status == Status::not_started) return cell("waiting", Tint::dim);
    cell(to_string(item.status), item.status == Status::paused ? Tint::yellow : Tint::green);
}

void progress_cell(const Item& item) {
    const std::string left = item.left ? seconds(*item.left) : std::string();
    if (!item.progress) return cell(left, Tint::dim);
    bar_cell(*item.progress, item.left ? left.c_str() : nullptr);
}

// Such as "alive/legs/walk, arms/aim": a comma starts the next parallel region.
std::string active_states(const MachineView& machine) {
    std::string states;
    bool after_leaf = false;
    machine.for_each_state([&](const ActiveState& state) {
        if (!states.empty()) states += after_leaf ? ", " : "/";
        states += state.name;
        after_leaf = state.leaf;
    });
    return states;
}

// Such as: 12 entries; Choice, 2.5 s (ambush)
std::string task_summary(const Runtime& runtime, const Item& item) {
    std::string summary =
        item.journal ? number(*item.journal) + (item.journal == 1U ? " entry" : " entries") : "";
    const char* separator = summary.empty() ? "" : "; ";
    for_each_wait(runtime, item.work, [&](const WaitInfo& wait) {
        summary += std::exchange(separator, ", ");
        const bool named = !wait.name.empty() && !is_closure(wait.name);
        summary += named ? std::string(wait.name) : wait.left ? seconds(*wait.left) : std::string(wait.what);
        if (!wait.label.empty()) summary.append(" (").append(wait.label).append(")");
    });
    return summary;
}

void draw_item(View& view, const Row& row, const Item& item) {
    const bool clicked = row_clicked(view, row.id);
    const float size = ImGui::GetTextLineHeight();
    ImVec2 corner = ImGui::GetCursorScreenPos();
    corner.x += size * static_cast<float>(std::min(row.depth, deepest_indent));
    const bool folds = view.filter.empty() && first_owned(view.runtime, row.id);
    if (folds) draw_arrow(corner, size, view.tree.is_open(row.id));
    const float mouse = ImGui::GetMousePos().x;
    if (clicked && folds && mouse >= corner.x && mouse < corner.x + size) {
        view.tree.toggle(row.id);
    } else if (clicked) {
        view.selected = view.runtime.watch(row.id);
    }

    ImGui::SetCursorScreenPos({corner.x + size, corner.y});
    text(title_of(view, item), tint_of(item));
    if (item.work_kind == WorkKind::machine) {
        const MachineView machine(view.runtime, item.work);
        if (!machine.name().empty()) more(std::string("as ").append(machine.name()), Tint::dim);
        more(std::string("[").append(active_states(machine)) + "]", Tint::dim);
    }
    if (item.stacks > 1) more("x" + std::to_string(item.stacks), Tint::yellow);
    if (item.work_kind == WorkKind::task && item.status != Status::not_started) {
        const std::string summary = task_summary(view.runtime, item);
        more(std::string("[").append(summary) + "]", Tint::dim);
        tooltip(summary);
    }
    if (!item.tag.empty()) more(std::string("#").append(item.tag), Tint::yellow);
    if (item.kind == ItemKind::work &&
        item.entity != inspect(view.runtime, item.owner).value_or(Item()).entity)
        more("on " + view.entity_name(item.entity), Tint::dim);
    cell(kind_name(item), Tint::dim);
    status_cell(item);
    progress_cell(item);
    where_cell(item.kind == ItemKind::work ? item.where : Where());
}

void journey_cell(const Journey* journey) {
    std::string path;
    std::string times;
    // Newest first, since a narrow column cuts off the end.
    for (std::size_t i = journey != nullptr ? journey->size : 0; i-- > 0;) {
        const Journey::Stop& stop = journey->stops[i];
        path.append(path.empty() ? "" : " < ").append(stop.state);
        times.append(times.empty() ? "" : "\n").append(seconds(stop.time)).append("  ").append(stop.state);
    }
    cell(path, Tint::dim);
    tooltip(times);
}

void draw_machine(View& view, const Row& row, const Item& item) {
    if (row_clicked(view, row.id)) view.selected = view.runtime.watch(row.id);
    text(view.entity_name(item.entity), Tint::blue);
    const MachineView machine(view.runtime, item.work);
    cell(machine.name().empty() ? std::string(item.name)
                                : std::string(item.name).append(" as ").append(machine.name()));
    status_cell(item);
    const std::string states = active_states(machine);
    cell(states, Tint::violet);
    tooltip(states);
    journey_cell(view.history.journey(item.work));
}

void draw_outline(View& view, const Outline& outline, const Table& table,
                  void (*draw)(View&, const Row&, const Item&)) {
    table.fetched_rows(
        outline.size(), [&](std::size_t first, std::size_t count) { return outline.visible(first, count); },
        [&](const Row& row) {
            if (const std::optional<Item> item = inspect(view.runtime, row.id)) draw(view, row, *item);
        });
}

}  // namespace

void draw_work(View& view) {
    if (ImGui::Button("Fold")) view.tree.open_all(false);
    ImGui::SameLine();
    if (ImGui::Button("Unfold")) view.tree.open_all(true);
    ImGui::SameLine(0, ImGui::GetFontSize() * 1.5F);
    draw_verbs(view);
    view.tree.advance(view.filter);
    draw_count(view.tree.size(), view.tree.complete());
    draw_selected(view);
    const Table table(
        "work", {{"Name", 6}, {"Kind", 1.9F}, {"Status", 1.7F}, {"Progress", 2.2F}, {"Started at", 3.4F}});
    draw_outline(view, view.tree, table, draw_item);
}

void draw_machines(View& view) {
    draw_verbs(view);
    view.machines.advance(view.filter);
    draw_count(view.machines.size(), view.machines.complete());
    const Table table("machines",
                      {{"Entity", 2}, {"Chart", 2}, {"Status", 1.6F}, {"States", 3.4F}, {"Latest", 5}});
    draw_outline(view, view.machines, table, draw_machine);
}

}  // namespace tactus::inspector
