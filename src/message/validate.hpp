#pragma once

#include "core/validator.hpp"
#include "message/messages.hpp"

namespace tactus::detail {

// This counts the messages' uses of clocks.
void check_messages(Validator& validator, const MessageState& state);
// `entries` is what `Validator::check_agenda` listed.
void check_message_entries(Validator& validator, const MessageState& state, std::span<const Entry> entries);
void check_bundles(Validator& validator);
void check_listeners(Validator& validator, const ListenerState& state);

}  // namespace tactus::detail
