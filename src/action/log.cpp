#include "action/log.hpp"

namespace tactus::detail {
namespace {

Ref allocate_log(Core& core, Log header, std::uint32_t capacity) {
    const Ref log = core.state.objects.allocate(sizeof(Log) + (capacity * sizeof(LogEvent)));
    header.capacity = capacity;
    ::new (core.object(log)) Log(header);
    return log;
}

using What = LogEvent::What;

void append(Playback& playback, Ref& log, Index node, Flicks at, What what, const TweenRun* run = nullptr) {
    append_event(playback.core, log, {.at = at, .what = what, .pc = playback.strand(node).pc, .strand = node},
                 run);
}

// Calls `visit(log, time into its pass)` for each strand above `node` that is recording.
template <class Visit>
void each_recorder(Playback& playback, Index node, Visit visit) {
    const Index play = playback.play_of(node);
    while (node != play) {
        node = playback.core.node(node).parent;
        Strand& above = playback.strand(node);
        if (above.has(Strand::recording) && !playback.core.node(node).ended())
            visit(above.log, playback.elapsed(play) - playback.core.object<Log>(above.log).start);
    }
}

}  // namespace

void start_log(Playback& playback, Index node) {
    Strand& strand = playback.strand(node);
    strand.log = allocate_log(playback.core, {.start = playback.elapsed(playback.play_of(node))}, 2);
    playback.root_of(node).set(Strand::logged);
    strand.set(Strand::recording);
}

void append_event(Core& core, Ref& ref, LogEvent event, const TweenRun* run) {
    Log* log = &core.object<Log>(ref);
    if (log->size == max_log_events) {
        log->overflowed = true;
        return;
    }
    if (log->size == log->capacity) {
        const Ref larger = allocate_log(core, *log, log->capacity * 2);
        std::ranges::copy(log->events(), core.object<Log>(larger).events().begin());
        core.discard(std::exchange(ref, larger));
        log = &core.object<Log>(ref);
    }
    if (run != nullptr) event.run = keep(core, *run);
    ++log->size;
    log->events().back() = event;
}

bool seal_log(Playback& playback, Index node) {
    Strand& strand = playback.strand(node);
    strand.set(Strand::recording, false);
    Log& log = playback.core.object<Log>(strand.log);
    FlatMap<std::uint64_t, std::uint32_t>& open = playback.open_runs;
    open.clear();
    std::uint32_t kept = 0;
    bool paired = true;
    for (LogEvent event : log.events()) {
        if (event.what != What::effect) {
            const Index by = std::exchange(event.strand, {});
            const std::uint32_t begin = open.find(by);
            if (event.what == What::end && begin != 0 && event.run != 0)
                std::swap(event.run, log.events()[begin - 1].run);
            if (event.what == What::end) playback.core.discard(std::exchange(event.run, {}));
            if (event.what == What::end && begin == 0) continue;
            paired = paired && (event.what == What::end || begin == 0);
            event.partner = begin != 0 ? begin - 1 : kept;
            open.set(by, begin != 0 ? 0 : kept + 1);
        }
        log.events()[kept++] = event;
    }
    log.size = kept;
    return paired && open.size() == 0 && !log.overflowed;
}

void discard_log(Core& core, Ref log) noexcept {
    if (log == 0) return;
    for (const LogEvent& event : core.object<Log>(log).events()) core.discard(event.run);
    core.discard(log);
}

bool is_recorded(Playback& playback, Index node) {
    bool found = false;
    each_recorder(playback, node, [&](Ref, Flicks) { found = true; });
    return found;
}

void record(Playback& playback, Index node, What what, const TweenRun* run) {
    each_recorder(playback, node, [&](Ref& log, Flicks at) {
        TweenRun shifted;
        if (run != nullptr) {
            std::memcpy(&shifted, run, sizeof shifted);
            shifted.start -= playback.core.object<Log>(log).start;
        }
        append(playback, log, node, at, what, run != nullptr ? &shifted : nullptr);
    });
}

void record_late_end(Playback& playback, Index node) {
    const Strand& strand = playback.strand(node);
    const bool timed = strand.doing == Doing::timing || strand.doing == Doing::replayed;
    if (!timed || playback.script(playback.root_of(node))[strand.pc].op != Op::tween) return;
    record(playback, node, What::end);
}

void record_leap(Playback& playback, Index node, const Value& before, const Value& start) {
    each_recorder(playback, node, [&](Ref& log, Flicks at) {
        if (at == 0) return;
        TweenRun leap{};
        leap.start = at;
        leap.plain = true;
        leap.from = before;
        leap.to = start;
        append(playback, log, node, at, What::begin, &leap);
        append(playback, log, node, at, What::end);
    });
}

}  // namespace tactus::detail
