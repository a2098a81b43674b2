#include "machine/machines.hpp"

#include "machine/macrostep.hpp"

namespace tactus::detail {
namespace {

std::string_view data_name(const Core& core, const Type* type) noexcept {
    return type != nullptr ? core.names.type_name(*type) : "no data";
}

// A text that only equal charts share; zero if the draft names no source.
TextId origin_of(const Draft& draft) {
    if (draft.source.empty()) return 0;
    std::pmr::string text = join(draft.core.memory, {draft.name.number});
    for (const Ref program : draft.plays) text += join(draft.core.memory, {" ", program.number});
    return draft.core.names.intern(text.append(":").append(draft.source));
}

}  // namespace

// `report` may do anything, to the draft too, so it is told only when the compiler is done.
bool Machines::compile_for_use(const Draft& draft, Definition& chart, Each<Error> report) const {
    std::pmr::vector<std::pair<Error, std::pmr::string>> mistakes(&core().memory);
    auto collect = [&](const Error& error) { mistakes.emplace_back(error, error.message); };
    const auto mistake = [&](ErrorCode code, Pieces what) {
        const std::string_view chart_name = draft.core.names.text(draft.name);
        collect({.code = code,
                 .message = join(core().memory, {"chart \"", chart_name, "\": ", join(core().memory, what)}),
                 .where = draft.where});
    };
    if (&draft.core != &core()) {
        mistake(ErrorCode::bad_value, {"it is another runtime's"});
    } else if (draft.defined) {
        mistake(ErrorCode::wrong_state, {"it has been defined already; make a new one"});
    } else {
        compile(draft, chart, Each<Error>(collect));
        const Definition* old = newest(Inner::make<Machine>(families_.find(draft.name)));
        if (old != nullptr && !same_type(old->data, draft.data))
            mistake(ErrorCode::wrong_type, {"it was defined with ", data_name(core(), old->data),
                                            ", and cannot be again with ", data_name(core(), draft.data)});
    }
    for (auto& [error, text] : mistakes) {
        error.message = text;
        report(error);
    }
    return mistakes.empty();
}

Machine Machines::define(Draft& draft) {
    Definition compiled(core().memory);
    auto tell = [this](const Error& error) { refuse(core(), error.code, error.where, {error.message}); };
    if (!compile_for_use(draft, compiled, Each<Error>(tell))) return {};
    Definition& chart = keep_once(std::move(compiled), draft);
    draft.defined = true;
    if (const std::uint32_t family = families_.find(chart.name)) {
        std::exchange(newest_[family - 1], &chart)->replaced = true;
        chart.replaced = false;
        wake_family(chart.name);
        return Inner::make<Machine>(family);
    }
    newest_.push_back(&chart);
    const auto family = static_cast<std::uint32_t>(newest_.size());
    families_.set(chart.name, family);
    return Inner::make<Machine>(family);
}

Definition& Machines::keep(Definition&& chart) {
    Definition& kept = charts_.emplace_front(std::move(chart));
    by_number_.push_back(&kept);
    kept.number = static_cast<std::uint32_t>(by_number_.size());
    return kept;
}

// If a chart was made from the same source before, that one serves again, and the draft frees its callbacks.
Definition& Machines::keep_once(Definition&& chart, Draft& draft) {
    const TextId origin = origin_of(draft);
    if (const std::uint32_t known = sources_.find(origin)) return *with_source_[known - 1];
    draft.callbacks.clear();
    Definition& kept = keep(std::move(chart));
    if (origin == 0) return kept;
    with_source_.push_back(&kept);
    sources_.set(origin, static_cast<std::uint32_t>(with_source_.size()));
    return kept;
}

// A machine that a snapshot brings back has no such entry, and moves over before it next does anything.
void Machines::wake_family(TextId chart_name) {
    Scratch<Index> machines(core().scratch);
    for (Index at = state.families.find(chart_name); at != 0;
         at = state.family_links[core().node(at).data].next)
        machines.push_back(at);
    std::ranges::sort(machines);
    for (const Index at : machines) {
        // Its chart may be the one that serves again, and a load takes a machine with an entry to be behind.
        instance(at).behind = true;
        if (core().node(at).status == Status::running && core().node(at).seq == 0) core().schedule(at, 0);
    }
}

// Calls `edit(first, links)` for the list that a machine belongs in.
template <class Edit>
void Machines::edit_family(Index machine, Edit edit) {
    const auto links = [this](Index at) -> auto& { return state.family_links[core().node(at).data]; };
    state.families.change(instance(machine).chart->name, [&](Index& first) { edit(first, links); });
}

void Machines::add_instance(Index machine, const Definition& chart) {
    const RecordIndex record = core().node(machine).data = state.instances.add({.behind = true});
    while (state.family_links.size() <= record) state.family_links.push_back({});
    lay_out(state.instances[record], chart);
    edit_family(machine, [&](Index& first, auto links) { link_last(first, machine, links); });
}

Machine Machines::find(std::string_view chart_name) const noexcept {
    return Inner::make<Machine>(families_.find(core().names.find_text(chart_name)));
}

const Definition* Machines::newest(Machine machine) const noexcept {
    return machine && Inner::of(machine) <= newest_.size() ? newest_[Inner::of(machine) - 1] : nullptr;
}

Handle Machines::start(const Launch& launch, std::string_view own_name, Machine machine, const Source& data) {
    const auto refused = [&](ErrorCode code, Pieces text) {
        refuse(core(), code, launch.where, text);
        return Handle();
    };
    const Definition* chart = newest(machine);
    if (chart == nullptr)
        return refused(ErrorCode::unknown_name, {"the machine is null, or another runtime's"});
    const std::string_view chart_name = core().names.text(chart->name);
    if (data.type != nullptr && !same_type(data.type, chart->data))
        return refused(ErrorCode::wrong_type,
                       {"machine \"", chart_name, "\" takes ", data_name(core(), chart->data), ", not ",
                        data_name(core(), data.type)});
    const Place place = resolve(core(), launch);
    if (place.owner == 0) return born_cancelled(core(), KindId::machine);
    if (place.entity == 0)
        return refused(ErrorCode::needs_entity, {"machine \"", chart_name, "\" needs an entity"});
    const TextId text = own_name.empty() ? 0 : core().names.intern(own_name);
    if (const Index other = named(place.entity, text))
        return refused(ErrorCode::wrong_state,
                       {"an entity has one machine at a time", text != 0 ? " under each name" : "", ", and ",
                        describe(core(), other), " has not ended",
                        text != 0 ? "" : "; to run several, start them under names"});
    if (text != 0 && !has_room_for_named(place.entity))
        return refused(ErrorCode::limit_reached,
                       {"an entity has at most ", max_named_machines, " named machines"});
    const NodeRef node = add_work(core(), KindId::machine, place, launch);
    add_instance(node, *chart);
    add_to_entity({.node = node, .name = text, .order = text != 0 ? core().timeline().next_seq++ : 0});
    instance(node).data = core().keep(data.type != nullptr ? data : Source{.type = chart->data});
    return launch_work(core(), node);
}

bool Machines::refuse_unknown(const Definition& chart, std::string_view state_name, Where where) {
    return refuse(core(), ErrorCode::unknown_name, where,
                  {"chart \"", core().names.text(chart.name), "\" has no state called \"", state_name, "\""});
}

bool Machines::ask_change(StateRef ref, Change change, std::string_view state_name, Where where) {
    if (ref.machine->ended()) return false;
    Instance& asked = instance(ref.machine);
    if (ref.state >= asked.chart->size()) ref.state = 0;
    const Definition& chart = asked.busy ? *asked.chart : newest(*asked.chart);
    const bool named = has_target(change);
    const StateId target = named ? chart.names.find(state_name) : 0;
    if (named && target == 0) return refuse_unknown(chart, state_name, where);
    if (asked.busy) {
        innermost_->request(ref.machine, {change, target, ref.state});
        return true;
    }
    if (ref.machine->has(Node::chained))
        return refuse(core(), ErrorCode::wrong_state, where,
                      {describe(core(), ref.machine), " waits for its predecessor"});
    ask_through_agenda(ref.machine, {change, chart[target].name, (*asked.chart)[ref.state].name});
    return true;
}

void Machines::ask_through_agenda(Index machine, const NamedRequest& request) {
    const Index node = core().add_part(KindId::change, machine);
    request.put_in(core().node(node));
    core().schedule(node, 0);
}

bool Machines::is_in(Index entity, std::string_view state_name) const {
    const NodeRef node = with_state(entity, state_name, core().at(0));
    if (node == 0) return false;
    const Configuration sets = configuration(instance(node));
    const StateId id = sets.chart().names.find(state_name);
    return id != 0 && sets.active().has(id);
}

bool Machines::check_is_in(Index machine, std::string_view state_name, Where where) {
    if (machine == 0) return false;
    const Configuration sets = configuration(instance(machine));
    const Definition& chart = sets.chart();
    if (const StateId id = chart.names.find(state_name)) return sets.active().has(id);
    return newest(chart).names.find(state_name) == 0 && refuse_unknown(chart, state_name, where);
}

void* Machines::stand_in(const Type& type) {
    const auto key = reinterpret_cast<std::uintptr_t>(&type);
    if (stand_ins_.find(key) == 0) stand_ins_.set(key, core().keep_for_good({.type = &type}));
    return core().object(stand_ins_.find(key));
}

void Machines::lay_out(Instance& of, const Definition& chart) {
    of.chart = &chart;
    of.own_words = {};
    of.block = 0;
    if (chart.instance_words() <= of.own_words.size()) return;
    of.block = core().state.objects.allocate(chart.instance_words() * sizeof(StateSet::Word));
    std::fill_n(&core().object<StateSet::Word>(of.block), chart.instance_words(), 0);
}

Ref Machines::make_pushed(const Definition& chart) {
    const std::size_t size = sizeof(Pushed) + (chart.set_words * sizeof(StateSet::Word));
    const Ref block = core().state.objects.allocate(size);
    std::memset(core().object(block), 0, size);
    return block;
}

std::uint32_t Machines::count_pushes(Index machine) const noexcept {
    std::uint32_t count = 0;
    for (Ref at = state.pushes.find(machine); at != 0; at = core().object<Pushed>(at).older) ++count;
    return count;
}

void Machines::forget_pushes(Index machine) noexcept {
    for (Ref at = state.pushes.find(machine); at != 0;)
        core().discard(std::exchange(at, core().object<Pushed>(at).older));
    state.pushes.erase(machine);
}

NodeRef Machines::activation(NodeRef machine, const Configuration& sets, StateId id) {
    TACTUS_ASSERT(sets.active().has(id) && !machine->ended());
    if (id == 0) return machine;
    if (const Index known = sets.activation(id)) return core().at(known);
    const NodeRef added = core().add_part(KindId::activation, machine);
    activated_state.set(*added.node, id);
    sets.set_activation(id, Index(added));
    return added;
}

TACTUS_FLATTEN Index Machines::owner_for(NodeRef node, std::uint32_t part) {
    const StateId id = part & UINT16_MAX;
    if (id == 0 || node->ended()) return node;
    // A context may have been kept since its state was left.
    Instance& owner = instance(node);
    const Configuration sets = configuration(owner);
    const bool stays = id < owner.chart->size() && sets.active().has(id) && id != owner.leaving;
    return stays ? Index(activation(node, sets, id)) : 0;
}

void Machines::prefetch(Fetched<const Node*> nodes) const noexcept {
    Gathered<const Instance*> instances;
    for (const Node* node : nodes) instances.fetch(&state.instances[node->data]);
    for (const Instance* own : instances.all()) {
        if (own->data != 0) prefetch_lines(core().state.objects.get(own->data));
    }
}

std::string_view Machines::name(Index node) const {
    return core().names.text(instance(node).chart->name);
}

void Machines::release(NodeRef node) {
    Instance& ended = instance(node);
    const Configuration sets = configuration(ended);
    const auto innermost_active = [&] { return sets.active().last(0, sets.chart().size()); };
    for (StateId id = innermost_active(); id != no_state && !core().quiet; id = innermost_active())
        finish_leaving(node, sets, id);
    core().discard(std::exchange(ended.data, {}));
    core().discard(ended.block);
    forget_pushes(node);
    backlog(ended).clear();
    edit_family(node, [&](Index& first, auto links) { unlink(first, node, links); });
    state.instances.remove(node->data);
}

std::string_view Machines::ActivationKind::name(Index node) const {
    const Node& part = core().node(node);
    if (part.ended()) return {};
    return core().names.text((*machines_.instance(part.parent).chart)[activated_state(part)].name);
}

}  // namespace tactus::detail
