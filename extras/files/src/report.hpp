#pragma once

// Collects a file's faults. A place is a byte offset into the decoded text, until the very end.

#include <tactus/files.hpp>

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tactus::files::detail {

using Offset = std::uint32_t;

// A name in quotes, shortened, and safe to print on one line.
std::string in_quotes(std::string_view name);

// Whether the byte at `at` is the last of a line, which may end in LF, CRLF or CR.
bool ends_line(std::string_view text, std::size_t at) noexcept;

class Report {
public:
    // A fault that is told twice is kept once.
    void error(Offset at, std::string message);
    // A fault of the whole file.
    void refuse(std::string message) { refusal_ = std::move(message); }
    [[nodiscard]] bool clean() const noexcept { return faults_.empty() && refusal_.empty(); }
    [[nodiscard]] bool has_fault_at(Offset at) const;
    // Whether further faults would go untold.
    [[nodiscard]] bool full() const noexcept;

    // `; did you mean "x"?` if one of `names` is near `wrong`, else nothing. A name may be a map's entry.
    template <class Names>
    std::string hint(std::string_view wrong, const Names& names) {
        Nearest nearest{.wrong = wrong};
        for (const auto& name : names) {
            if (effort_left_ <= 0) break;
            if constexpr (requires { name.first; }) {
                consider(name.first, nearest);
            } else {
                consider(name, nearest);
            }
        }
        return nearest.name.empty() ? "" : "; did you mean " + in_quotes(nearest.name) + "?";
    }

    template <class Names>
    void unknown(Offset at, std::string_view kind, std::string_view name, const Names& names) {
        if (has_fault_at(at)) return;
        error(at, "unknown " + std::string(kind) + " " + in_quotes(name) + hint(name, names));
    }

    // In the order of `text`.
    [[nodiscard]] std::vector<SceneError> diagnostics(std::string_view file, std::string_view text) const;

private:
    struct Nearest {
        std::string_view wrong;
        std::string_view name{};
        std::size_t distance = SIZE_MAX;
    };

    void consider(std::string_view name, Nearest& nearest);

    std::set<std::pair<Offset, std::string>> faults_;
    std::string refusal_;
    // Hints cost faults times names, so a huge file's later faults go without.
    std::int64_t effort_left_ = 50'000'000;
};

}  // namespace tactus::files::detail
