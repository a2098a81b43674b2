#include "core/report.hpp"

#include "core/ending.hpp"

#include <charconv>
#include <cstdio>
#include <cstdlib>

namespace tactus::detail {
namespace {

void print(const Error& error) {
    if (error.where.line != 0)
        std::fprintf(stderr, "%s:%u: ", error.where.file, static_cast<unsigned>(error.where.line));
    std::fprintf(stderr, "tactus: %s: %.*s\n", to_string(error.code), static_cast<int>(error.message.size()),
                 error.message.data());
}

void raise(Core& core, const Error& error) {
    if (core.tracing())
        trace(core, {.kind = EventKind::error,
                     .name = error.message,
                     .entity = error.entity,
                     .work = error.work,
                     .where = error.where});
    // An error that the hook itself makes is printed, since telling the hook might never end.
    if (core.error_hook == 0 || core.reporting) return print(error);
    core.reporting = true;
    const Calling calling(core);
    core.call(core.error_hook, core.context(Index{}), &error);
    core.reporting = false;
}

void append_quoted(std::pmr::string& out, std::string_view name) {
    if (!name.empty()) out.append(" \"").append(name).append("\"");
}

void append_entity(std::pmr::string& out, const Core& core, Index entity) {
    out.append("entity");
    const std::string_view name = core.kind(KindId::entity).name(entity);
    append_quoted(out, name);
    if (name.empty())
        out.append(join(core.memory, {" ", entity.number, " (key ", core.node(entity).key, ")"}));
}

}  // namespace

void assertion_failed(const char* condition, const char* file, int line) noexcept {
    std::fprintf(stderr, "%s:%d: tactus: internal check failed: %s\n", file, line, condition);
    std::abort();
}

TACTUS_RARE void Piece::append_to(std::pmr::string& out) const {
    if (!is_number_) return void(out.append(text_));
    std::array<char, 24> digits{};
    out.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number_).ptr);
}

std::pmr::string join(Memory& memory, Pieces pieces) noexcept {
    std::pmr::string text(&memory);
    for (const Piece& piece : pieces) piece.append_to(text);
    return text;
}

std::pmr::string quoted(Memory& memory, std::string_view name) {
    constexpr std::size_t longest = 100;
    std::pmr::string text("\"", &memory);
    for (const char c : name.substr(0, longest)) text += static_cast<unsigned char>(c) < ' ' ? '?' : c;
    text += name.size() > longest ? "...\"" : "\"";
    return text;
}

bool refuse(Core& core, ErrorCode code, Where where, Pieces text) {
    raise(core, {.code = code, .message = join(core.memory, text), .where = where});
    return false;
}

void complain(Core& core, Index node, ErrorCode code, Pieces text) {
    const Index work = core.work_of(node);
    raise(core, {.code = code,
                 .message = join(core.memory, {describe(core, work), ": ", join(core.memory, text)}),
                 .where = site_of(core, work),
                 .work = is_work(core.node(work).kind) ? core.id<Handle>(work) : Handle(),
                 .entity = core.id<Entity>(core.node(work).entity)});
}

void fail(Core& core, Index node, ErrorCode code, Pieces text) {
    const Index work = core.work_of(node);
    const Pin pin(core, work);
    complain(core, work, code, text);
    if (is_work(core.node(work).kind)) end(core, work, failed(Reason::error));
}

TACTUS_RARE std::pmr::string describe(const Core& core, Index node) {
    const NodeRef work = core.work_of(node);
    std::pmr::string text(&core.memory);
    if (is_work(work->kind)) {
        text.append(to_string(public_kind(work->kind)));
        append_quoted(text, core.kind(work).name(work));
        if (work->entity != 0) text.append(" on ");
    } else if (work->entity == 0) {
        text.append(work->kind == KindId::clock ? "a clock" : "a scope");
    }
    if (work->entity != 0) append_entity(text, core, work->entity);
    return text;
}

Where site_of(const Core& core, Index work) noexcept {
    return is_work(core.node(work).kind) ? core.names.label(site_and_tag(core.node(work))).where : Where{};
}

void trace(const Core& core, Event event) {
    TACTUS_ASSERT(core.tracing());
    event.time = Duration::from_flicks(core.now(0));
    for (Tracer* tracer : core.tracers) tracer->trace(event);
}

void trace_work(const Core& core, EventKind kind, Index work) {
    const Node& node = core.node(work);
    trace(core, {.kind = kind,
                 .name = core.kind(work).name(work),
                 .entity = core.id<Entity>(node.entity),
                 .work = core.id<Handle>(work),
                 .outcome = node.outcome(),
                 .where = site_of(core, work)});
}

void announce_mark(Core& core, Context&& context, std::string_view name, const MarkData& data) {
    if (core.tracing())
        trace(core,
              {.kind = EventKind::mark, .name = name, .entity = context.entity(), .work = context.handle()});
    const Calling calling(core);
    if (core.mark_hook != 0) core.call(core.mark_hook, Context(context), &name);
    if (core.call_mark_handler == nullptr) return;
    if (const Ref handler = core.mark_handlers.find(core.names.find_text(name)))
        core.call_mark_handler(core, handler, std::move(context), data);
}

}  // namespace tactus::detail
