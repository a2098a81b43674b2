#pragma once

#include <tactus/detail/push_macros.hpp>

#include <tactus/runtime.hpp>

#include <cstdint>
#include <iosfwd>
#include <map>
#include <string>
#include <string_view>
#include <utility>

namespace tactus {

/// Writes what happens in a runtime as Chrome's trace-event JSON, which Perfetto shows: a process for each
/// entity, a span for each piece of work and each stay in a state, and an instant for all else. Times are
/// those of the root clock.
class ChromeTrace final : public Tracer {
public:
    /// Adds itself to `runtime`; remove it for the frames that a rollback repeats. Both arguments must
    /// outlive it.
    ChromeTrace(Runtime& runtime, std::ostream& out);
    /// Ends the spans that are still open, and the JSON. Not from a callback.
    ~ChromeTrace();
    ChromeTrace(const ChromeTrace&) = delete;
    ChromeTrace& operator=(const ChromeTrace&) = delete;

    /// Lists `entity` now, under `name`. Others are listed under their own names when they first occur.
    void introduce(Entity entity, std::string_view name);

private:
    // Some work, or a machine and one of its states.
    using SpanKey = std::pair<Handle, std::string>;

    void trace(const Event& event) noexcept override;
    std::string fields(const Event& event, std::string_view category);
    void begin(const Event& event, SpanKey key, std::string_view category);
    bool end(const Event& event, const SpanKey& key, std::string_view arguments);
    void write(char phase, Duration time, std::string_view fields, std::string_view arguments = {});

    Runtime& runtime_;
    std::ostream& out_;
    std::map<Entity, std::size_t> processes_;
    std::map<SpanKey, std::string> open_;  // each with the fields that its beginning and its end share
    std::uint64_t spans_ = 0;
    bool empty_ = true;
};

}  // namespace tactus

#include <tactus/detail/pop_macros.hpp>
