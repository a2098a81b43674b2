#include "log.hpp"

#include <algorithm>
#include <ostream>

namespace tactus::tool {
namespace {

template <class Items, class Format>
std::string joined(const Items& items, std::string_view separator, Format format) {
    std::string text;
    for (const auto& item : items) text.append(text.empty() ? "" : separator).append(format(item));
    return text;
}

std::string value_text(const Value& value, std::string_view separator) {
    const std::string text =
        joined(numbers(value), separator, [](float number) { return json_number(number); });
    return numbers(value).size() == 1 ? text : '[' + text + ']';
}

// To the microsecond, with no zeros beyond the millisecond, and padded so that the points line up.
std::string time_text(Duration time) {
    const std::int64_t micro =
        (time.flicks() % flicks_per_second * 1'000'000 + flicks_per_second / 2) / flicks_per_second;
    std::string whole = std::to_string(time.flicks() / flicks_per_second + micro / 1'000'000);
    std::string fraction = std::to_string(1'000'000 + micro % 1'000'000).substr(1);
    for (std::size_t i = fraction.size(); i-- > 3 && fraction[i] == '0';) fraction[i] = ' ';
    return whole.insert(0, 4 - std::min<std::size_t>(whole.size(), 4), ' ') + '.' + fraction;
}

}  // namespace

const char* to_string(Line::Event event) noexcept {
    constexpr std::array names{"mark", "message", "dropped", "enter", "exit",
                               "end",  "sample",  "call",    "branch"};
    return names[static_cast<std::size_t>(event)];
}

std::string printable(std::string_view name) {
    const auto control = [](char letter) { return static_cast<unsigned char>(letter) < ' '; };
    return std::any_of(name.begin(), name.end(), control) ? json_string(name) : std::string(name);
}

std::size_t width_of(std::string_view text) noexcept {
    std::size_t width = 0;
    for (const char letter : text) {
        const auto byte = static_cast<unsigned char>(letter);
        // By their first bytes: combining accents take none, and East Asian scripts and emoji take two.
        const bool none = (byte >= 0x80 && byte < 0xC0) || byte == 0xCC;
        width += none ? 0 : (byte >= 0xE3 && byte <= 0xED) || byte >= 0xF0 ? 2 : 1;
    }
    return width;
}

void JsonLog::write(const Line& line) {
    if (line.event == Line::Event::branch) return;
    std::string text = R"({"t":)" + json_number(line.time.seconds()) + R"(,"event":")" +
                       to_string(line.event) + R"(","entity":)" + json_string(line.actor->name);
    if (line.event == Line::Event::sample) {
        const auto member = [](const auto& entry) {
            return json_string(entry.first) + ':' + value_text(entry.second, ",");
        };
        text += R"(,"values":{)" + joined(line.values, ",", member) + '}';
        if (line.actor->model->machine)
            text += R"(,"states":[)" + joined(line.states, ",", json_string) + ']';
    } else {
        text += R"(,"name":)" + json_string(line.name);
    }
    if (line.event == Line::Event::end) text += R"(,"outcome":)" + json_string(to_string(line.outcome));
    out_ << text << "}\n";
}

TableLog::TableLog(std::ostream& out, const Cast& cast) : out_(out), entity_width_(width_of("entity")) {
    constexpr std::size_t widest = 32;
    for (const Actor& actor : cast.actors()) {
        entity_width_ = std::max(entity_width_, std::min(width_of(printable(actor.name)), widest));
    }
}

void TableLog::write_heading() {
    row("    time   ", "entity", "event", "detail");
}

void TableLog::row(std::string_view time, std::string_view entity, std::string_view event,
                   std::string_view detail) {
    const auto padded = [](std::string_view text, std::size_t width) {
        return std::string(text).append(width - std::min(width, width_of(text)) + 2, ' ');
    };
    std::string text = padded(time, 0) + padded(entity, entity_width_) + padded(event, width_of("message")) +
                       std::string(detail);
    out_ << text.erase(text.find_last_not_of(' ') + 1) << '\n';
}

void TableLog::write(const Line& line) {
    if (line.event == Line::Event::branch) return;
    std::string detail = printable(line.name);
    if (line.event == Line::Event::end) detail.append(" ").append(to_string(line.outcome));
    if (line.event == Line::Event::sample) {
        detail = joined(line.values, "  ", [](const auto& entry) {
            return printable(entry.first) + " = " + value_text(entry.second, ", ");
        });
        if (!line.states.empty())
            detail += (detail.empty() ? "in " : "  in ") + joined(line.states, ", ", printable);
    }
    row(time_text(line.time), printable(line.actor->name), to_string(line.event), detail);
}

}  // namespace tactus::tool
