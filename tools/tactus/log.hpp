#pragma once

// The lines that a run gives, and two ways to print them.

#include "cast.hpp"

#include <iosfwd>

namespace tactus::tool {

// Only a plot shows the branches that trees take.
struct Line {
    enum class Event : std::uint8_t { mark, message, dropped, enter, exit, end, sample, call, branch };

    Duration time{};
    Event event = Event::mark;
    const Actor* actor = nullptr;
    std::string_view name{};
    Status outcome = Status::succeeded;      // of an end
    std::vector<std::string_view> states{};  // of a sample, as are its values
    std::map<std::string_view, Value> values{};
};

const char* to_string(Line::Event event) noexcept;

class Log {
public:
    virtual void write(const Line& line) = 0;

protected:
    ~Log() = default;
};

class JsonLog final : public Log {
public:
    explicit JsonLog(std::ostream& out) noexcept : out_(out) {}
    void write(const Line& line) override;

private:
    std::ostream& out_;
};

class TableLog final : public Log {
public:
    TableLog(std::ostream& out, const Cast& cast);
    void write_heading();
    void write(const Line& line) override;

private:
    void row(std::string_view time, std::string_view entity, std::string_view event, std::string_view detail);

    std::ostream& out_;
    std::size_t entity_width_;
};

// `name` as it is, or in quotes and escaped if it holds a control character.
std::string printable(std::string_view name);
// About how many columns UTF-8 text takes.
std::size_t width_of(std::string_view text) noexcept;

}  // namespace tactus::tool
