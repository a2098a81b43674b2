// The calls that a durable task's own code makes: live they are journalled, and in a rebuild they are
// answered from the journal.

#include "task/rebuild.hpp"
#include "task/results.hpp"
#include "task/tasks.hpp"

#include <cstdio>
#include <cstdlib>
#include <exception>

namespace tactus::detail {
namespace {

// Code that has no true values may loop on those that it gets. From here on every call unwinds it.
constexpr std::uint32_t vain_calls_to_unwind = 1000;
constexpr std::uint32_t most_vain_calls = 1'000'000;

// The others give nothing, or a null id as after a refusal. Those need not throw, and so suit a destructor.
bool needs_true_value(const DurableCall& call) noexcept {
    const Sort sort = call.sort;
    return call.visit != nullptr &&
           (sort == Sort::once || sort == Sort::now || sort == Sort::random || sort == Sort::skipping);
}

Verdict call_in_vain(const Core& core, TaskFrame& frame, const DurableCall& call) noexcept {
    if (++frame.vain_calls == most_vain_calls) {
        const std::pmr::string task = describe(core, core.state.nodes.recall(frame.id.integer()));
        std::fprintf(
            stderr,
            "tactus: a durable task has strayed from its journal or failed, and loops without waiting "
            "where no exception can end it: %s\n",
            task.c_str());
        std::abort();
    }
    // A second exception would end the program.
    const bool unwinds = needs_true_value(call) || frame.vain_calls >= vain_calls_to_unwind;
    return unwinds && std::uncaught_exceptions() == 0 ? Verdict::unwind : Verdict::skipped;
}

}  // namespace

TaskFrame* Durables::frame_of(Owner task) const noexcept {
    if (detached != nullptr && detached->id == task) return detached;
    const NodeRef node = core.state.nodes.recall(task.integer());
    if (node->kind != KindId::durable_task || node->has(Node::released)) return nullptr;
    const DurableFiber* const fiber = find(node);
    return fiber != nullptr ? fiber->frame : nullptr;
}

// The result goes through its bytes at once, so that the code never sees more than a rebuild will.
bool Durables::record_call(DurableFiber& fiber, Context& context, const DurableCall& call) {
    if (!check_room(fiber)) return false;
    {
        const RunningAside running(fiber, CallMode::direct);
        if (!call.run(call.self, context)) return false;
    }
    result_scratch_.clear();
    if (call.visit != nullptr) {
        ResultWriter writer(result_scratch_, core.config.game_version);
        Visitor writing(writer);
        call.visit(call.self, writing);
        if (writer.too_deep() || result_scratch_.size() > max_result_size) {
            break_off(*fiber.frame, ErrorCode::limit_reached,
                      {"the result of a once() takes at most 16 MiB, and nests at most 128 deep"});
            return false;
        }
        if (!read_result(result_scratch_, call)) {
            break_off(*fiber.frame, ErrorCode::bad_value,
                      {"the result of a once() does not load as it was saved; check its visit()"});
            return false;
        }
    }
    const TextId label = call.label.empty() ? 0 : core.names.intern(call.label);
    append(fiber, {.what = {.sort = call.sort, .label = label}}, result_scratch_);
    return true;
}

Verdict Durables::call(Owner task, Context& context, const DurableCall& call) noexcept {
    TaskFrame* const frame = frame_of(task);
    if (frame == nullptr || frame->task.running == nullptr) return Verdict::unjournalled;
    DurableFiber& fiber = as_durable(*frame->task.running);
    if (fiber.calls != CallMode::journalled)
        return fiber.calls == CallMode::direct ? Verdict::unjournalled : Verdict::skipped;
    if (!frame->broken) {
        if (frame->rebuild != nullptr ? frame->rebuild->answer(fiber, call)
                                      : record_call(fiber, context, call))
            return Verdict::done;
        frame->broken = true;
    }
    return call_in_vain(core, *frame, call);
}

bool Durables::patched(Owner task, std::string_view name) noexcept {
    TaskFrame* const frame = frame_of(task);
    if (frame == nullptr || frame->task.running == nullptr) return true;
    DurableFiber& fiber = as_durable(*frame->task.running);
    if (fiber.calls != CallMode::journalled || frame->broken) return true;
    if (frame->rebuild != nullptr) return frame->rebuild->has_patch(name);
    if (check_room(fiber)) append(fiber, {.what = {.sort = Sort::patch, .label = core.names.intern(name)}});
    return true;
}

}  // namespace tactus::detail
