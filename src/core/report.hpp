#pragma once

// Errors and traces. Reporting an error runs the hook, which is user code and may end anything.

#include "core/core.hpp"

#include <initializer_list>

namespace tactus::detail {

// A piece of an error's text.
class Piece {
public:
    Piece(std::string_view text) noexcept : text_(text) {}
    Piece(const char* text) noexcept : text_(text) {}
    Piece(const std::pmr::string& text) noexcept : text_(text) {}
    template <std::integral Number>
    Piece(Number number) noexcept : number_(static_cast<std::int64_t>(number)), is_number_(true) {}

    void append_to(std::pmr::string& out) const;

private:
    std::string_view text_{};
    std::int64_t number_ = 0;
    bool is_number_ = false;
};
using Pieces = std::initializer_list<Piece>;

std::pmr::string join(Memory& memory, Pieces pieces) noexcept;
// A name from a save, cut short and made printable.
std::pmr::string quoted(Memory& memory, std::string_view name);

// A call is refused. Returns false.
TACTUS_RARE bool refuse(Core& core, ErrorCode code, Where where, Pieces text);
// Something went wrong in the work that `node` is or is part of. The text gains its name, entity and site.
TACTUS_RARE void complain(Core& core, Index node, ErrorCode code, Pieces text);
// The same, and then the work fails.
TACTUS_RARE void fail(Core& core, Index node, ErrorCode code, Pieces text);

// Such as: action "board" on entity "priest"
std::pmr::string describe(const Core& core, Index node);
// Where work was started.
Where site_of(const Core& core, Index work) noexcept;

// Whether a duration is from 0 to `forever`; else this refuses the call, naming `what`.
inline bool check_time(Core& core, Duration time, const char* what, Where where) {
    return (time.flicks() >= 0 && time.valid()) ||
           refuse(core, ErrorCode::bad_time, where,
                  {what, time.valid() ? " is negative" : " is NaN or too long"});
}
// Whether a name is not empty; else this refuses the call.
inline bool check_name(Core& core, std::string_view name, Where where) {
    return !name.empty() || refuse(core, ErrorCode::bad_value, where, {"a name cannot be empty"});
}
// Whether a callback was given; else this refuses the call.
inline bool check_given(Core& core, const Source& callback, Where where) {
    return !callback.empty() || refuse(core, ErrorCode::bad_value, where, {"the function is null"});
}

// Fills in the time.
TACTUS_RARE void trace(const Core& core, Event event);
TACTUS_RARE void trace_work(const Core& core, EventKind kind, Index work);
// Tells the tracers, the mark hook, and the mark's own handler.
void announce_mark(Core& core, Context&& context, std::string_view name, const MarkData& data = {});

}  // namespace tactus::detail
