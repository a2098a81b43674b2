// What is recorded is bounded by the picture, not by the run: things closer together than a pixel are kept
// once.

#include "plot.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace tactus::tool {
namespace {

constexpr double page_width = 1000;
constexpr double left = 170;
constexpr double span = 800;
constexpr double letter_width = 6.6;
constexpr double row_height = 18;
constexpr double panel_height = 90;
constexpr std::int64_t sample_count = 1600;
constexpr std::size_t label_rows = 6;

// Okabe and Ito's palette, which colour-blind readers can tell apart.
constexpr std::array line_colours{"#0072b2", "#d55e00", "#009e73", "#cc79a7"};
constexpr std::array state_colours{"#cfe3f3", "#f8dfc4", "#cdebdc", "#efd9e7", "#f3eebe", "#dedcf0"};

std::string formatted(const char* format, double number) {
    std::array<char, 64> text{};
    std::snprintf(text.data(), text.size(), format, number + 0.0);
    return text.data();
}

std::string attribute(std::string_view name, double number) {
    return ' ' + std::string(name) + "=\"" + formatted("%.1f", number) + '"';
}

std::string escaped(std::string_view name) {
    const std::string text = printable(name);
    std::string result;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const std::string_view rest = std::string_view(text).substr(at);
        // XML has no way to write U+FFFE and U+FFFF.
        if (rest.starts_with("\xEF\xBF\xBE") || rest.starts_with("\xEF\xBF\xBF")) {
            result += "\xEF\xBF\xBD";
            at += 2;
        } else {
            const char letter = text[at];
            result += letter == '&'   ? "&amp;"
                      : letter == '<' ? "&lt;"
                      : letter == '>' ? "&gt;"
                                      : rest.substr(0, 1);
        }
    }
    return result;
}

double pixels(std::string_view text) noexcept {
    return static_cast<double>(width_of(text)) * letter_width;
}

// As much of `text` as fits in `room`, cut between characters.
std::string fitted(std::string_view text, double room) {
    if (pixels(text) <= room) return std::string(text);
    std::size_t size = std::min<std::size_t>(text.size() - 1, 600);
    const auto inside_character = [&] { return (static_cast<unsigned char>(text[size]) & 0xC0U) == 0x80U; };
    while (size > 0 && (inside_character() || pixels(text.substr(0, size)) + letter_width > room)) --size;
    return size < 2 ? "" : std::string(text.substr(0, size)) + "\xE2\x80\xA6";
}

// 1, 2 or 5 times a power of ten, which cuts `range` into about ten parts.
double tick_step(double range) {
    const double power = std::pow(10.0, std::floor(std::log10(range / 10)));
    const double ratio = range / 10 / power;
    return power * (ratio > 5 ? 10 : ratio > 2 ? 5 : ratio > 1 ? 2 : 1);
}

class Page {
public:
    explicit Page(double seconds) : seconds_(seconds > 0 ? seconds : 1) {}

    void heading(std::string_view title) {
        y_ += 26;
        text(12, y_, fitted(title, 430), R"( font-size="15" font-weight="bold")");
        double x = 470;
        for (const auto event : {Line::Event::mark, Line::Event::message, Line::Event::dropped,
                                 Line::Event::call, Line::Event::branch, Line::Event::end}) {
            symbol(event, x, y_ - 4, to_string(event));
            text(x + 9, y_, to_string(event));
            x += pixels(to_string(event)) + 42;
        }
        y_ += 8;
    }

    void track(std::string_view name, const Plot::Track& track) {
        y_ += 24;
        text(12, y_, fitted(name, page_width * 0.8), R"( font-size="13" font-weight="bold")");
        y_ += 6;
        for (const auto& [property, values] : track.values) panel(property, track.times, values);
        if (!track.lanes.empty()) states(track.lanes);
        if (!track.moments.empty()) moments(track.moments);
        if (!track.values.empty() || !track.lanes.empty() || !track.moments.empty()) axis();
    }

    void note(std::string_view words) {
        y_ += 24;
        text(12, y_, words);
    }

    [[nodiscard]] std::string finish() const {
        const std::string size = attribute("width", page_width) + attribute("height", y_ + 12);
        return R"(<svg xmlns="http://www.w3.org/2000/svg")" + size + R"( viewBox="0 0 )" +
               formatted("%.1f ", page_width) + formatted("%.1f", y_ + 12) +
               R"(" font-family="sans-serif" font-size="11" fill="#222">)" + "\n<rect" + size +
               " fill=\"#fff\"/>\n" + body_ + "</svg>\n";
    }

private:
    [[nodiscard]] double x_of(double time) const noexcept { return left + span * time / seconds_; }

    void text(double x, double y, std::string_view words, std::string_view style = {}) {
        if (words.empty()) return;
        body_ += "<text" + attribute("x", x) + attribute("y", y) + std::string(style) + '>' + escaped(words) +
                 "</text>\n";
    }

    void box(double x, double width, double height, std::string_view fill, std::string_view tip = {}) {
        body_ += "<rect" + attribute("x", x) + attribute("y", y_) + attribute("width", width) +
                 attribute("height", height) + " fill=\"" + std::string(fill) + '"' +
                 (tip.empty()
                      ? "/>\n"
                      : R"( stroke="#fff" stroke-width="0.5"><title>)" + escaped(tip) + "</title></rect>\n");
    }

    template <class F>
    void each_tick(F function) const {
        const double step = tick_step(seconds_);
        for (int tick = 0; tick * step <= seconds_ * 1.000001; ++tick) function(tick * step);
    }

    void backdrop(std::string_view label, double height) {
        box(left, span, height, "#f6f6f6");
        std::string path;
        each_tick([&](double time) {
            path += formatted("M%.1f ", x_of(time)) + formatted("%.1f", y_) + formatted("v%.1f", height);
        });
        body_ += R"(<path stroke="#ddd" d=")" + path + "\"/>\n";
        text(20, y_ + 13, fitted(label, 92));
    }

    void axis() {
        y_ += 10;
        each_tick([&](double time) {
            text(x_of(time), y_, formatted("%g s", time), R"( text-anchor="middle" fill="#666")");
        });
    }

    void panel(std::string_view property, const std::vector<double>& times,
               const std::vector<Value>& values) {
        double low = HUGE_VAL;
        double high = -HUGE_VAL;
        for (const Value& value : values) {
            for (const double number : numbers(value)) {
                if (!std::isfinite(number)) continue;
                low = std::min(low, number);
                high = std::max(high, number);
            }
        }
        const bool flat = !(high > low);
        const double height = flat ? row_height : panel_height;
        const auto y_of = [&](double number) {
            return flat ? y_ + height / 2 : y_ + 8 + (height - 16) * (high - number) / (high - low);
        };
        backdrop(property, height);
        for (const double number : {low, high}) {
            if (std::isfinite(number))
                text(left - 5, y_of(number) + 4, formatted("%.4g", number),
                     R"( text-anchor="end" fill="#666")");
            if (flat) break;
        }

        const std::size_t size = numbers(values.front()).size();
        for (std::size_t part = 0; part < size; ++part) {
            const std::string colour = line_colours[part];
            if (size > 1 && !flat)
                text(20 + 20 * static_cast<double>(part), y_ + 30, '[' + std::to_string(part) + ']',
                     " fill=\"" + colour + '"');
            body_ += R"(<polyline fill="none" stroke-width="1.5" stroke-linejoin="round" stroke=")" + colour +
                     R"(" points=")";
            const auto at = [&](std::size_t i) { return numbers(values[i])[part]; };
            for (std::size_t i = 0; i < values.size(); ++i) {
                const bool level = i > 0 && i + 1 < values.size() && at(i - 1) == at(i) && at(i) == at(i + 1);
                if (!level && std::isfinite(at(i)))
                    body_ += formatted("%.1f,", x_of(times[i])) + formatted("%.1f ", y_of(at(i)));
            }
            body_ += "\"/>\n";
        }
        y_ += height + 4;
    }

    void states(const std::map<std::size_t, std::vector<Plot::Stay>>& lanes) {
        backdrop("states", row_height * static_cast<double>(lanes.size()));
        std::map<std::string_view, std::size_t> colours;
        for (const auto& [index, lane] : lanes) {
            for (const Plot::Stay& stay : lane) {
                const std::size_t colour = colours.emplace(stay.name, colours.size()).first->second;
                const double width = std::max(x_of(stay.to) - x_of(stay.from), 1.5);
                box(x_of(stay.from), width, row_height, state_colours[colour % state_colours.size()],
                    stay.name + formatted(", %g", stay.from) + formatted(" to %g s", stay.to));
                text(x_of(stay.from) + 3, y_ + 13, fitted(stay.name, width - 4));
            }
            y_ += row_height;
        }
        y_ += 4;
    }

    void symbol(Line::Event event, double x, double y, std::string_view tip) {
        const char* shape =
            event == Line::Event::mark      ? R"(m0 -4l4 8h-8z" fill="#d55e00")"
            : event == Line::Event::message ? R"(m-4 0a4 4 0 1 0 8 0a4 4 0 1 0 -8 0" fill="#0072b2")"
            : event == Line::Event::dropped ? R"(m-4 -4l8 8m0 -8l-8 8" stroke="#0072b2" stroke-width="1.5")"
            : event == Line::Event::call    ? R"(m0 4l4 -8h-8z" fill="#e69f00")"
            : event == Line::Event::branch  ? R"(m0 -5l5 5l-5 5l-5 -5z" fill="#cc79a7")"
                                            : R"(m-3.5 -3.5h7v7h-7z" fill="#009e73")";
        body_ += "<path d=\"" + formatted("M%.1f ", x) + formatted("%.1f", y) + shape + "><title>" +
                 escaped(tip) + "</title></path>\n";
    }

    // Each goes in the first row where its label has room; those that find none go unlabelled in a last one.
    void moments(const std::vector<Plot::Moment>& moments) {
        struct Place {
            std::size_t row;
            std::string label;
            bool before;
        };
        std::vector<Place> places;
        std::array<double, label_rows> taken{};
        std::size_t rows = 1;
        for (const Plot::Moment& moment : moments) {
            const double x = x_of(moment.time);
            std::string label = fitted(moment.label, 200);
            const double room = pixels(label) + 8;
            const bool before = x + room > page_width;
            std::size_t row = 0;
            while (row < label_rows && taken[row] > x - (before ? room : 6)) ++row;
            if (row < label_rows) taken[row] = x + (before ? 6 : room);
            places.push_back({row, row < label_rows ? std::move(label) : "", before});
            rows = std::max(rows, row + 1);
        }

        backdrop("events", row_height * static_cast<double>(rows));
        for (std::size_t i = 0; i < moments.size(); ++i) {
            const Place& place = places[i];
            const double x = x_of(moments[i].time);
            const double y = y_ + row_height * (static_cast<double>(place.row) + 0.5);
            symbol(moments[i].event, x, y, moments[i].label + formatted(", %g s", moments[i].time));
            text(x + (place.before ? -7 : 7), y + 4, place.label,
                 place.before ? R"( text-anchor="end")" : "");
        }
        y_ += row_height * static_cast<double>(rows) + 4;
    }

    double seconds_;
    double y_ = 0;
    std::string body_;
};

// Children go under their parent: side by side in one lane, or if they are regions, under one another.
std::map<std::string_view, std::size_t> assign_lanes(const std::vector<StateModel>& states) {
    std::vector<std::size_t> below(states.size());
    for (std::size_t i = states.size(); i-- > 1;) {
        std::size_t& parents = below[states[i].parent];
        parents =
            states[states[i].parent].parallel ? parents + below[i] + 1 : std::max(parents, below[i] + 1);
    }
    std::map<std::string_view, std::size_t> lanes;
    std::vector<std::size_t> next(states.size());
    for (std::size_t i = 1; i < states.size(); ++i) {
        std::size_t& lane = next[states[i].parent];
        lanes[states[i].name.text] = lane;
        next[i] = lane + 1;
        if (states[states[i].parent].parallel) lane += below[i] + 1;
    }
    return lanes;
}

}  // namespace

Plot::Plot(const Scene& scene, const std::set<std::string_view>& only, Duration end) : end_(end) {
    for (const auto& [name, entity] : scene.entities) {
        if (only.empty() ? tracks_.size() >= max_entities : !only.contains(name)) continue;
        Track& track = tracks_[name];
        if (entity.machine) track.lane_of = assign_lanes(scene.machines.at(entity.machine.text).states);
    }
    if (only.empty()) left_out_ = scene.entities.size() - tracks_.size();
}

std::vector<Duration> Plot::sample_times() const {
    std::vector<Duration> times;
    const std::int64_t share = end_.flicks() / sample_count;
    const std::int64_t rest = end_.flicks() % sample_count;
    for (std::int64_t i = 0; i <= sample_count; ++i)
        times.push_back(Duration::from_flicks(share * i + rest * i / sample_count));
    times.erase(std::unique(times.begin(), times.end()), times.end());
    return times;
}

void Plot::enter(Track& track, const Line& line) const {
    std::vector<Stay>& stays = track.lanes[track.lane_of.at(line.name)];
    const double now = line.time.seconds();
    if (stays.size() >= 2 && now - stays[stays.size() - 2].from <= end_.seconds() / span) stays.pop_back();
    stays.push_back({std::string(line.name), now, end_.seconds()});
}

void Plot::write(const Line& line) {
    const auto found = tracks_.find(line.actor->name);
    if (found == tracks_.end()) return;
    Track& track = found->second;
    const double now = line.time.seconds();

    if (line.event == Line::Event::sample) {
        track.times.push_back(now);
        for (const auto& [name, value] : line.values) track.values[name].push_back(value);
    } else if (line.event == Line::Event::enter) {
        enter(track, line);
    } else if (line.event == Line::Event::exit) {
        track.lanes.at(track.lane_of.at(line.name)).back().to = now;
    } else {
        std::vector<Moment>& moments = track.moments;
        if (moments.size() > label_rows &&
            now - moments[moments.size() - label_rows - 1].time <= end_.seconds() / span)
            return;
        const std::string outcome =
            line.event == Line::Event::end ? std::string(" ") + to_string(line.outcome) : "";
        moments.push_back({line.event, std::string(line.name) + outcome, now});
    }
}

std::string Plot::svg(std::string_view title) const {
    Page page(end_.seconds());
    page.heading(title);
    for (const auto& [name, track] : tracks_) page.track(name, track);
    if (tracks_.empty()) page.note("The scene has no entities.");
    if (left_out_ > 0)
        page.note(std::to_string(left_out_) + " more entities are left out; choose with --entity.");
    return page.finish();
}

}  // namespace tactus::tool
