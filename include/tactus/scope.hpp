#pragma once

#include <tactus/detail/push_macros.hpp>

#include <tactus/controller.hpp>

#include <cstdint>
#include <string_view>

namespace tactus {

/// How to make a scope.
struct ScopeOptions {
    /// After a load, it owns again what the scope of this name owned. Each different name is kept for the
    /// runtime's life.
    std::string_view name{};
    Clock clock{};           ///< What its work goes by.
    bool transient = false;  ///< A save leaves out all that it owns.
};

/// An owner that is a C++ object: what is started through it is cancelled when it is destroyed, and no
/// rollback brings that back. Make it a member of the object that the work points into.
///
/// It may be destroyed after its runtime, but can start nothing then.
class Scope : public Starter {
public:
    /// Its work goes by `clock`. `runtime` is a runtime, or any context of one.
    explicit Scope(Controller& runtime, Clock clock = {}) noexcept;
    /// The same, with options. It is a template so that `{}` still means the root clock.
    template <class = void>
    Scope(Controller& runtime, const ScopeOptions& options) noexcept : Scope(runtime, options.clock) {
        describe(options);
    }
    /// Takes over the work and the name of `other`, which stays usable. Pointer targets do not move along.
    Scope(Scope&& other) noexcept;
    /// Cancels its own work, and takes over that of `other`.
    Scope& operator=(Scope&& other) noexcept;
    /// Does what `cancel` does.
    ~Scope();

    /// Ends all that it owns, writing through no pointer. It can be used again.
    void cancel();

private:
    friend struct detail::Internals;

    void describe(const ScopeOptions& options) noexcept;

    Clock clock_;
    std::uint32_t label_ = 0;   // its name, and whether it is transient
    std::uint32_t ticket_ = 0;  // tells its work from another scope's, after a rollback
    Scope* previous_ = nullptr;
    Scope* next_ = nullptr;
};

}  // namespace tactus

#include <tactus/detail/pop_macros.hpp>
