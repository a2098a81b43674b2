#include <tactus/easing.hpp>

#include <cstddef>

namespace tactus {
namespace {

constexpr std::array<const char*, ease_count> names{
    // clang-format off
    "linear",
    "sine_in",    "sine_out",    "sine_in_out",    "sine_out_in",
    "quad_in",    "quad_out",    "quad_in_out",    "quad_out_in",
    "cubic_in",   "cubic_out",   "cubic_in_out",   "cubic_out_in",
    "quart_in",   "quart_out",   "quart_in_out",   "quart_out_in",
    "quint_in",   "quint_out",   "quint_in_out",   "quint_out_in",
    "expo_in",    "expo_out",    "expo_in_out",    "expo_out_in",
    "circ_in",    "circ_out",    "circ_in_out",    "circ_out_in",
    "back_in",    "back_out",    "back_in_out",    "back_out_in",
    "elastic_in", "elastic_out", "elastic_in_out", "elastic_out_in",
    "bounce_in",  "bounce_out",  "bounce_in_out",  "bounce_out_in",
    // clang-format on
};

// Both in the order of Ease; each family has a short and a long name.
constexpr std::array<std::string_view, 4> modes{"in", "out", "inout", "outin"};
constexpr std::array<std::array<std::string_view, 2>, 10> families{{
    {"sine", "sinusoidal"},
    {"quad", "quadratic"},
    {"cubic", "cubic"},
    {"quart", "quartic"},
    {"quint", "quintic"},
    {"expo", "exponential"},
    {"circ", "circular"},
    {"back", "back"},
    {"elastic", "elastic"},
    {"bounce", "bounce"},
}};

bool joins(std::string_view word, std::string_view first, std::string_view second) noexcept {
    return word.size() == first.size() + second.size() && word.starts_with(first) && word.ends_with(second);
}

// A name without its capitals and separators, and without the word "ease".
class Word {
public:
    explicit Word(std::string_view name) noexcept {
        for (const char letter : name) {
            if (letter == '_' || letter == '-' || letter == '.' || letter == ' ') continue;
            if (size_ == letters_.size()) return;
            letters_[size_++] =
                letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
            if (!text().ends_with("ease")) continue;
            size_ -= 4;
            had_ease_ = true;
        }
    }

    [[nodiscard]] std::string_view text() const noexcept { return {letters_.data(), size_}; }
    [[nodiscard]] bool had_ease() const noexcept { return had_ease_; }

private:
    std::array<char, 24> letters_{};  // more than any easing has
    std::size_t size_ = 0;
    bool had_ease_ = false;
};

}  // namespace

const char* to_string(Ease ease) noexcept {
    const auto index = static_cast<std::size_t>(ease);
    return index < names.size() ? names[index] : "unknown";
}

std::optional<Ease> find_ease(std::string_view name) noexcept {
    const Word plain(name);
    const std::string_view word = plain.text();
    if (word == "linear") return Ease::linear;

    for (std::size_t index = 0; index < families.size() * modes.size(); ++index) {
        const std::string_view mode = modes[index % modes.size()];
        for (const std::string_view family : families[index / modes.size()]) {
            if (joins(word, family, mode) || joins(word, mode, family)) return static_cast<Ease>(index + 1);
        }
    }
    return std::nullopt;
}

std::optional<Easing> find_easing(std::string_view name) noexcept {
    if (const std::optional<Ease> ease = find_ease(name)) return *ease;
    const Word word(name);
    if (!word.had_ease()) return std::nullopt;
    if (word.text().empty()) return Easing::ease();
    if (word.text() == "in") return Easing::ease_in();
    if (word.text() == "out") return Easing::ease_out();
    if (word.text() == "inout") return Easing::ease_in_out();
    return std::nullopt;
}

}  // namespace tactus
