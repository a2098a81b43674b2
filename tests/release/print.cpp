#include "print.hpp"

#include <bit>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <string>

namespace release {
namespace {

std::string unfinished;

template <class Integer>
void append(Integer number, int base, char after) {
    std::array<char, 24> digits{};
    unfinished.append(digits.data(),
                      std::to_chars(digits.data(), digits.data() + digits.size(), number, base).ptr);
    unfinished += after;
}

}  // namespace

void put_text(std::string_view text) {
    unfinished.append(text.empty() ? "-" : text) += ' ';
}

void put_integer(std::int64_t number) {
    append(number, 10, ' ');
}

// The two halves are easier to read than the whole.
void put_id(std::uint64_t id) {
    unfinished += '#';
    append(id & 0xFFFF'FFFFU, 10, '.');
    append(id >> 32U, 10, ' ');
}

// The sign and payload of a NaN are the compiler's choice.
void put_real(float number) {
    if (std::isnan(number)) return put_text("nan");
    unfinished += 'x';
    append(std::bit_cast<std::uint32_t>(number), 16, ' ');
}

void put_real(double number) {
    if (std::isnan(number)) return put_text("nan");
    unfinished += 'x';
    append(std::bit_cast<std::uint64_t>(number), 16, ' ');
}

void end_line() {
    // A callback may have ended the line already.
    if (unfinished.empty()) return;
    unfinished.back() = '\n';
    std::fwrite(unfinished.data(), 1, unfinished.size(), stdout);
    unfinished.clear();
}

void put(tc::Duration time) {
    append(time.flicks(), 10, ' ');
}

void put(tc::Outcome outcome) {
    put(outcome.status);
    put(outcome.reason);
}

void put(const tc::Envelope& envelope) {
    for (const tc::Entity entity : {envelope.from, envelope.to, envelope.group}) put(entity);
    put(envelope.sent);
    put(envelope.due);
    put(envelope.request);
}

}  // namespace release
