#pragma once

// An intake as the fields of a recording's chunk. Types, signals and functions go by their names.

#include "runtime/engine.hpp"

namespace tactus::detail {

// Why it cannot be recorded; empty if it can.
std::pmr::string obstacle_to_recording(Core& core, const Intake& intake);
// Precondition: it has no obstacle.
void write_intake(Core& core, const Intake& intake, Visitor& visitor, Archive& archive);

// An intake that is read back, with the object that it carries.
class RecordedIntake : Fixed {
public:
    RecordedIntake(Core& core, Store& objects) noexcept : core_(core), objects_(objects) {}
    ~RecordedIntake();

    // The fields may be forged, or of another version of the game.
    [[nodiscard]] Result read(WireReader& reader);

    Intake intake;

private:
    Result read_contents(Visitor& visitor, Archive& archive);

    Core& core_;
    Store& objects_;
    Ref object_ = 0;
};

}  // namespace tactus::detail
