#pragma once

// Typed access to JSON. Each reader takes null for an absent value, reports a wrong one, and gives a default
// for both, so that reading goes on and finds the other faults.

#include "model.hpp"

#include <initializer_list>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tactus::files::detail {

// What an operand stands for.
enum class Role : std::uint8_t { value, time, speed, entity };

// "one number", "3 numbers", "an entity".
std::string describe_size(int size);

// Why `operand`, whose value is given, cannot have `role`; or nothing.
std::string misfit(const Operand& operand, Role role);

class Values {
public:
    // Without a scene it reads no expressions. `entities` are the names that begin with "=", and yet are
    // none.
    explicit Values(Report& report, Scene* scene = nullptr, std::set<std::string_view> entities = {}) noexcept
        : report_(report), scene_(scene), entities_(std::move(entities)) {}

    [[nodiscard]] Report& report() const noexcept { return report_; }

    bool is(const Json* json, Json::Type type) const;
    std::span<const Json> list(const Json* json) const;
    // The members of an object whose keys are names.
    std::vector<const Json*> named(const Json* json) const;
    bool flag(const Json* json) const;
    Name name(const Json* json) const;
    // One name, or a list.
    std::vector<Name> names(const Json* json) const;
    std::optional<double> number(const Json* json, double least, double most) const;
    std::optional<double> positive(const Json* json, double most) const;
    std::optional<std::int64_t> whole(const Json* json, std::int64_t least, std::int64_t most) const;
    std::vector<float> floats(const Json* json, std::size_t least, std::size_t most) const;
    // The index of a word among `words`.
    std::optional<std::size_t> choice(const Json* json, std::string_view kind,
                                      std::initializer_list<std::string_view> words) const;

    // A condition, a score or a weight. Null only if `json` is.
    const Expression* expression(const Json* json) const;
    // Numbers, an entity, null, a parameter or an expression.
    Operand operand(const Json* json) const;
    Operand operand(const Json* json, Role role) const;
    // The same, but no parameter or expression.
    Operand constant(const Json* json, Role role) const;
    Duration time(const Json* json) const { return constant(json, Role::time).exact; }

    // The expressions of the operands that were read, until a step takes them for its `let`s.
    mutable std::vector<const Expression*> pending;

private:
    bool good_name(std::string_view text, Offset at) const;

    Report& report_;
    Scene* scene_;
    std::set<std::string_view> entities_;
};

// An object whose keys are fixed. When it goes, it reports the keys that nobody asked for.
class Fields {
public:
    // `kind` is as in "a transition".
    Fields(const Values& values, const Json& object, std::string kind);
    ~Fields();
    Fields(const Fields&) = delete;
    Fields& operator=(const Fields&) = delete;

    const Json* optional(std::string_view key);
    const Json* required(std::string_view key);
    // The member with one of `keys`, of which there must be exactly one.
    const Json* one_of(std::span<const std::string_view> keys);
    const Json* one_of(std::initializer_list<std::string_view> keys) {
        return one_of({keys.begin(), keys.size()});
    }
    // The same for the key that decides which others there may be. Without it, they are not judged.
    const Json* verb(std::span<const std::string_view> keys);

private:
    Report& report_;
    const Json& object_;
    std::string kind_;
    std::vector<std::string_view> known_;
    std::vector<std::string> missing_;
    bool undecided_ = false;
};

}  // namespace tactus::files::detail
