// Compilers give the same name to different types that have no linkage: those of anonymous namespaces, local
// classes, lambdas, and templates of any of these. Each compiler marks them in its own way.

#include "core/flat_map.hpp"

#include <tactus/detail/identity.hpp>

#include "core/hints.hpp"

#include <algorithm>
#include <charconv>
#include <initializer_list>
#include <string_view>

namespace tactus::detail {
namespace {

bool has_any_of(std::string_view text, std::initializer_list<std::string_view> marks) noexcept {
    return std::ranges::any_of(marks, [text](std::string_view mark) { return text.find(mark) != text.npos; });
}

// GCC puts a local class's function before its name. Clang and MSVC do not show that it is local.
bool is_spelled_as_private(std::string_view spelling) noexcept {
    return has_any_of(spelling, {"{anonymous}", "(anonymous ", "`anonymous", "<lambda", "(lambda ",
                                 "<unnamed", "(unnamed ", ")::", " const::", " volatile::", "&::", "(& "});
}

// A symbol is private if it has a function or a variable in it, as the scope of a local class or as a
// template's argument.
bool is_private_symbol(std::string_view symbol, std::string_view spelling) noexcept {
    // Microsoft's ABI
    if (symbol.starts_with("??")) return has_any_of(symbol.substr(2), {"??", "?A0x", "$1?", "$E?"});
    // The Itanium ABI marks one with a Z. A name is its length and its letters, which may also have a Z.
    const char* const end = symbol.data() + symbol.size();
    for (const char* at = symbol.data(); at != end;) {
        if (*at == 'Z') return true;
        std::size_t length = 0;
        const char* const letters = std::from_chars(at, end, length).ptr;
        const std::string_view name = std::string_view(letters, end).substr(0, length);
        // Other numbers are followed by what the spelling does not have.
        const bool is_name = length != 0 && spelling.find(name) != spelling.npos;
        at = is_name ? letters + name.size() : at + 1;
    }
    return false;
}

}  // namespace

TACTUS_RARE Fingerprint take_fingerprint(const char* spelling, const char* symbol) noexcept {
    if (is_spelled_as_private(spelling) || is_private_symbol(symbol, spelling)) return {};
    const bool is_from_gcc = has_any_of(spelling, {"[with T = "});
    return {.of_symbol = *symbol != '\0' ? hash_of(std::string_view(symbol)) : 0,
            .of_spelling = is_from_gcc ? hash_of(std::string_view(spelling)) : 0};
}

bool are_twins(const Identity& a, const Identity& b) noexcept {
    if (a.home == b.home || a.size != b.size || a.home == nullptr || b.home == nullptr) return false;
    const Fingerprint first = a.fingerprint();
    const Fingerprint second = b.fingerprint();
    // A symbol is exact, while GCC may spell one template with or without its default arguments.
    if (first.of_symbol != 0 && second.of_symbol != 0) return first.of_symbol == second.of_symbol;
    return first.of_spelling != 0 && first.of_spelling == second.of_spelling;
}

}  // namespace tactus::detail
