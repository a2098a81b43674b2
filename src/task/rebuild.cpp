#include "task/rebuild.hpp"

#include "task/results.hpp"
#include "task/tasks.hpp"

namespace tactus::detail {
namespace {

// Live, only deliveries and clean-ups nest fibers, and each of those stops at 128.
constexpr std::uint32_t max_nested_fibers = 300;

bool matches(const Wait& journalled, const Wait& code) noexcept {
    return journalled.sort == code.sort && journalled.type_number == code.type_number &&
           (journalled.label == code.label || journalled.label == 0 || code.label == 0);
}

}  // namespace

bool read_result(std::span<const std::byte> bytes, const DurableCall& call) {
    if (call.visit == nullptr) return bytes.empty();
    ResultReader reader(bytes);
    Visitor visitor(reader);
    call.visit(call.self, visitor);
    return reader.fitted();
}

Rebuild::Rebuild(Durables& durables, Index task)
    : durables_(durables),
      task_(task),
      frame_(durables.make_frame(task)),
      outer_(std::exchange(durables.detached, &frame_)),
      entries_(durables.entry_scratch),
      fibers_(durables.fiber_scratch),
      fault_(&durables.core.memory) {
    frame_.rebuild = this;
    durables.record_of(task).journal.list(entries_);
    fibers_.push_back(&frame_.task);
    pass_patches();
}

Rebuild::~Rebuild() {
    frame_.rebuild = nullptr;
    durables_.detached = outer_;
    if (!kept_) durables_.drop(frame_);
}

void Rebuild::pass_patches() noexcept {
    while (next_ < entries_.size() && entries_[next_]->what.sort == Sort::patch) ++next_;
}

TACTUS_INLINE void Rebuild::advance() noexcept {
    patches_ = ++next_;
    pass_patches();
}

bool Rebuild::has_patch(std::string_view name) noexcept {
    for (std::size_t i = patches_; i < next_; ++i) {
        if (durables_.core.names.text(entries_[i]->what.label) == name) return true;
    }
    return false;
}

DurableFiber* Rebuild::numbered(std::uint32_t number) noexcept {
    return number < fibers_.size() ? fibers_[number] : nullptr;
}

TACTUS_RARE std::pmr::string Rebuild::describe(const Wait& what, std::string_view label) const {
    const Registry& names = durables_.core.names;
    std::pmr::string text(traits_of(what.sort).name, &durables_.core.memory);
    if (what.type_number != 0) text.append(" \"").append(names.type_name(what.type())).append("\"");
    if (label.empty()) label = names.text(what.label);
    if (!label.empty()) text.append(" labelled ").append(quoted(durables_.core.memory, label));
    return text;
}

TACTUS_RARE bool Rebuild::stray(Piece expected, Piece found) {
    if (!std::exchange(frame_.broken, true))
        fault_ = join(durables_.core.memory, {"its code strays from its journal at entry ", next_ + 1,
                                              ": expected ", expected, ", found ", found});
    return false;
}

bool Rebuild::answer(DurableFiber& fiber, const DurableCall& call) {
    // Other branches may have gone on inside the call.
    while (peek() != nullptr && peek()->fiber != fiber.number && !frame_.broken) replay(*peek());
    if (frame_.broken) return false;
    const JournalEntry* const entry = peek();
    const Registry& names = durables_.core.names;
    if (entry == nullptr || entry->what.sort != call.sort ||
        (entry->what.label != 0 && !call.label.empty() && names.text(entry->what.label) != call.label)) {
        Wait expected = entry != nullptr ? entry->what : Wait();
        if (entry == nullptr) {
            each_node([&](Index node, const DurableFiber* own) {
                if (own == &fiber) expected = durables_.record_of(node).state.wait;
                return true;
            });
        }
        return stray(describe(expected), describe({call.sort}, call.label));
    }
    if (!read_result(entry->bytes(), call))
        return stray(describe(entry->what), "one whose result has another shape");
    advance();
    return true;
}

void Rebuild::replay(const JournalEntry& entry) {
    DurableFiber* const fiber = numbered(entry.fiber);
    if (fiber == nullptr || fiber->on_stack) return void(stray(describe(entry.what), "no such branch"));
    if (entry.what.sort == Sort::drop) return replay_drop(*fiber);
    const Wait& wait = fiber->state->wait;
    if (!traits_of(entry.what.sort).is_wait || !matches(entry.what, wait))
        return void(stray(describe(entry.what), describe(wait)));
    if (fiber->ended) return void(stray(describe(entry.what), "a branch that has lost"));
    if (traits_of(wait.sort).is_fork && (!fiber->decided || fiber->fork->running != 0))
        return void(stray(describe(entry.what), "one that waits for more branches"));
    if (depth_ == max_nested_fibers) return void(stray(describe(entry.what), "another branch's call"));
    give_result(*fiber, entry);
    advance();
    ++depth_;
    drive(*fiber);
    --depth_;
}

void Rebuild::replay_drop(DurableFiber& fiber) {
    const Wait& wait = fiber.state->wait;
    const bool has_branches = fiber.step == Fiber::Step::fork && fiber.fork->running != 0;
    if (!fiber.ended || has_branches) return void(stray(traits_of(Sort::drop).name, describe(wait)));
    destroy_coroutines(fiber);
    remove(fiber);
    advance();
}

void Rebuild::remove(DurableFiber& branch) noexcept {
    branch.parent->fork->branches[branch.position].fiber = nullptr;
    fibers_[branch.number] = nullptr;
    durables_.remove_branch(branch);
}

TACTUS_INLINE void Rebuild::give_result(DurableFiber& fiber, const JournalEntry& entry) {
    fiber.state->wait = {};
    fiber.decided = false;
    if (entry.what.sort == Sort::condition) fiber.state->met = static_cast<bool>(entry.outcome);
    if (entry.what.sort == Sort::work) *fiber.outcome = entry.outcome;
    if (!traits_of(entry.what.sort).has_message) return;
    fiber.probe->missed = entry.outcome.reason;
    if (const Caught* caught = caught_by(entry)) {
        const void* const contents =
            caught->contents != 0 ? durables_.tasks.storage.get(caught->contents) : nullptr;
        fiber.probe->keep(*fiber.probe, frame_.task.context, contents, caught->envelope);
    }
}

// As Tasks::drive.
void Rebuild::drive(DurableFiber& fiber) {
    while (!frame_.broken) {
        if (const JournalEntry* next = peek();
            next != nullptr && next->what.sort == Sort::pause && next->fiber == fiber.number) {
            fiber.state->wait = {Sort::resume};
            return advance();
        }
        fiber.on_stack = true;
        const std::coroutine_handle<> handle = resume_top(fiber);
        fiber.on_stack = false;
        if (fiber.ended || frame_.broken) {
            fiber.step = Fiber::Step::resume;
            return;
        }
        if (fiber.step == Fiber::Step::call) continue;
        if (fiber.step == Fiber::Step::fork) {
            for (Branch& branch : fiber.fork->branches) {
                fibers_.push_back(&durables_.add_fiber(frame_));
                take_branch(*(branch.fiber = frame_.newest), fiber, branch);
            }
            return;
        }
        if (!handle.done()) return;
        if (fiber.top->caller == nullptr) return finish(fiber);
        fiber.step = Fiber::Step::returned;
    }
}

void Rebuild::finish(DurableFiber& fiber) {
    if (fiber.parent == nullptr) {
        const Wait expected = peek() != nullptr ? peek()->what : durables_.record_of(task_).state.wait;
        return void(stray(describe(expected), fiber.top->threw ? "an exception" : "the end of the task"));
    }
    DurableFiber& parent = as_durable(*fiber.parent);
    parent.decided = hand_back(fiber);
    remove(fiber);
    if (!parent.decided) return;
    Scratch<DurableFiber*> forks(durables_.fiber_scratch);
    for (forks.push_back(&parent); !forks.empty();) {
        for (const Branch& branch : forks.pop_back()->fork->branches) {
            if (branch.fiber == nullptr) continue;
            DurableFiber& loser = as_durable(*branch.fiber);
            if (!std::exchange(loser.ended, true) && loser.step == Fiber::Step::fork) forks.push_back(&loser);
        }
    }
}

bool Rebuild::check_node(Index node, DurableFiber* fiber) {
    const Core& core = durables_.core;
    const Wait& saved = durables_.record_of(node).state.wait;
    const Index parent = node != task_ ? core.node(node).parent : 0;
    if (fiber == nullptr || fiber->ended || fiber->node != 0 ||
        (fiber->parent != nullptr ? fiber->parent->node : 0) != parent)
        return stray(describe(saved), "no such branch");
    if (!matches(saved, fiber->state->wait)) return stray(describe(saved), describe(fiber->state->wait));
    fiber->node = node;
    return true;
}

bool Rebuild::run() {
    const DurableRecord& record = durables_.record_of(task_);
    if (!durables_.call_function(frame_, record.function))
        return stray("the start of the task", "no coroutine");
    drive(frame_.task);
    while (peek() != nullptr && !frame_.broken) replay(*peek());
    if (!frame_.broken)
        each_node([this](Index node, DurableFiber* fiber) { return check_node(node, fiber); });
    for (const DurableFiber* at = frame_.newest; at != nullptr && !frame_.broken; at = at->by_age.previous) {
        if (at->node == 0) stray("no further branch", describe(at->state->wait));
    }
    return !frame_.broken;
}

void Rebuild::keep() {
    for (DurableFiber* at = frame_.newest; at != nullptr; at = at->by_age.previous)
        durables_.attach(*at, at->node);
    kept_ = true;
}

}  // namespace tactus::detail
