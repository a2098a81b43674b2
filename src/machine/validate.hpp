#pragma once

#include "core/validator.hpp"
#include "machine/machines.hpp"

namespace tactus::detail {

// The instances and the held messages must have been checked.
void check_machines(Validator& validator, const MachineState& state, const MessageState& messages);

}  // namespace tactus::detail
