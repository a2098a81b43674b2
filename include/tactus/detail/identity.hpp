#pragma once

// Which type is which. Inside one module (a program, or a shared library) the address of a table stands for a
// type. Modules may each have their own copy of that table, as DLLs always do, so tables of different modules
// are compared by the type's name. A type whose name another could share has no twins.

#include <tactus/detail/push_macros.hpp>

#include <tactus/detail/always_inline.hpp>
#include <tactus/detail/visible.hpp>

#include <cstdint>
#include <typeinfo>

namespace tactus::detail {

template <class T>
const char* spelling_of() {
#if defined(_MSC_VER) && !defined(__clang__)
    return __FUNCSIG__;
#else
    return __PRETTY_FUNCTION__;
#endif
}

// Unlike `T` itself, this is complete, and keeps `const`.
template <class T>
struct Named {};

// The linker's name for something that is made of `T`; empty where the compiler gives none.
template <class T>
const char* symbol_of() {
#if defined(_MSC_VER)
    return __FUNCDNAME__;
#elif defined(__cpp_rtti)
    return typeid(Named<T>).name();
#else
    return "";
#endif
}

// Hashes of a type's two names. Each is zero if that name does not settle which type it is.
struct Fingerprint {
    std::uint64_t of_symbol = 0;
    std::uint64_t of_spelling = 0;
};

Fingerprint take_fingerprint(const char* spelling, const char* symbol) noexcept;

template <class T>
Fingerprint fingerprint_of() noexcept {
    static const Fingerprint fingerprint = take_fingerprint(spelling_of<T>(), symbol_of<T>());
    return fingerprint;
}

// Each module has its own.
TACTUS_HIDDEN inline char this_module = 0;

struct Identity {
    const char* home = nullptr;  // its module
    Fingerprint (*fingerprint)() noexcept = nullptr;
    std::uint32_t size = 0;  // zero where the type may be incomplete
};

template <class T>
consteval Identity identify(std::uint32_t size) {
    return {&this_module, fingerprint_of<T>, size};
}

// Whether two tables of different modules stand for one type.
TACTUS_RARE_QUERY bool are_twins(const Identity& a, const Identity& b) noexcept;

// Compare tables with this, never by address. Either may be null.
template <class Table>
bool same_type(const Table* a, const Table* b) noexcept {
    if (a == b) [[likely]]
        return true;
    return a != nullptr && b != nullptr && are_twins(a->identity, b->identity);
}

}  // namespace tactus::detail

#include <tactus/detail/pop_macros.hpp>
