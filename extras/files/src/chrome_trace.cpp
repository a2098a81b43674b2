// Spans are the format's "async" events, since work and the states of parallel regions overlap without
// nesting.

#include <tactus/chrome_trace.hpp>

#include "json.hpp"

#include <ostream>

namespace tactus {

using files::detail::json_number;
using files::detail::json_string;

ChromeTrace::ChromeTrace(Runtime& runtime, std::ostream& out) : runtime_(runtime), out_(out) {
    out_ << R"({"displayTimeUnit":"ms","traceEvents":[)";
    runtime_.add_tracer(*this);
}

ChromeTrace::~ChromeTrace() {
    runtime_.remove_tracer(*this);
    for (const auto& [key, shared] : open_) write('e', runtime_.now(), shared, R"("unfinished":true)");
    out_ << "\n]}\n" << std::flush;
}

void ChromeTrace::introduce(Entity entity, std::string_view name) {
    const std::string id = std::to_string(processes_.emplace(entity, processes_.size() + 1).first->second);
    const std::string unnamed = entity ? "entity " + id : "runtime";
    write('M', {}, R"("name":"process_name","tid":)" + id + R"(,"pid":)" + id,
          R"("name":)" + json_string(name.empty() ? unnamed : name));
}

std::string ChromeTrace::fields(const Event& event, std::string_view category) {
    if (!processes_.contains(event.entity))
        introduce(event.entity, event.entity ? runtime_.name(event.entity) : "");
    const std::string id = std::to_string(processes_[event.entity]);
    return R"("name":)" + json_string(event.name) + R"(,"cat":)" + json_string(category) + R"(,"tid":)" + id +
           R"(,"pid":)" + id;
}

void ChromeTrace::write(char phase, Duration time, std::string_view fields, std::string_view arguments) {
    const double microseconds = static_cast<double>(time.flicks()) * 1e6 / flicks_per_second;
    out_ << (std::exchange(empty_, false) ? "\n" : ",\n") << R"({"ph":")" << phase << R"(","ts":)"
         << json_number(microseconds) << ',' << fields << R"(,"args":{)" << arguments << "}}";
}

void ChromeTrace::begin(const Event& event, SpanKey key, std::string_view category) {
    // After a rollback, what is open may begin again.
    end(event, key, R"("unfinished":true)");
    std::string shared =
        fields(event, category) + R"(,"id2":{"local":")" + std::to_string(++spans_) + R"("})";
    write('b', event.time, shared);
    open_.emplace(std::move(key), std::move(shared));
}

bool ChromeTrace::end(const Event& event, const SpanKey& key, std::string_view arguments) {
    const auto span = open_.find(key);
    if (span == open_.end()) return false;
    write('e', event.time, span->second, arguments);
    open_.erase(span);
    return true;
}

void ChromeTrace::trace(const Event& event) noexcept {
    std::string arguments;
    switch (event.kind) {
        case EventKind::work_started: return begin(event, {event.work, {}}, "work");
        case EventKind::entered: return begin(event, {event.work, std::string(event.name)}, "state");
        case EventKind::work_ended:
            arguments = R"("outcome":)" + json_string(to_string(event.outcome.status)) + R"(,"reason":)" +
                        json_string(to_string(event.outcome.reason));
            if (end(event, {event.work, {}}, arguments)) return;
            break;
        case EventKind::exited:
            if (end(event, {event.work, std::string(event.name)}, {})) return;
            break;
        default:
            if (runtime_.alive(event.from)) arguments = R"("from":)" + json_string(runtime_.name(event.from));
    }
    write('i', event.time, fields(event, to_string(event.kind)) + R"(,"s":"t")", arguments);
}

}  // namespace tactus
