#pragma once

// The names of a runtime. They last for its life, and are outside snapshots; their numbers are not logical
// state, so saves and hashes hold the names themselves.

#include "core/flat_map.hpp"
#include "core/objects.hpp"

#include <tactus/detail/query.hpp>
#include <tactus/error.hpp>
#include <tactus/message.hpp>
#include <tactus/save.hpp>

namespace tactus::detail {

inline constexpr std::uint32_t max_types = 0xFFFF;

// A user's type, or a message that has only a name.
struct TypeInfo {
    const Type* type = nullptr;
    TextId name = 0;
    Ref defaults = 0;  // of a signal's fields: a permanent FieldBlock
};

struct QueryInfo {
    TextId name = 0;
    Ref function = 0;
    QueryShape shape{};
};

// Where work was started, and with which options.
struct Label {
    Where where{};
    TextId tag = 0;
    bool transient = false;
};

// The type's own name, out of the compiler's spelling of a function.
std::string_view spelled_name(const char* spelling) noexcept;

class Registry {
public:
    using EaseFunction = float (*)(float);

    explicit Registry(Memory& memory);

    TextId intern(std::string_view text);
    // Zero if it was never interned.
    [[nodiscard]] TextId find_text(std::string_view text) const noexcept { return text_ids_.find(text); }
    // It stays where it is.
    [[nodiscard]] std::string_view text(TextId id) const noexcept { return texts_[id]; }
    [[nodiscard]] std::uint64_t hash(TextId id) const noexcept { return hashes_[id]; }

    std::uint32_t number_of(const Label& label) {
        const std::uint32_t known = label_ids_.find(key_of(label));
        return known != 0 ? known : add_label(label);
    }
    [[nodiscard]] const Label& label(std::uint32_t id) const noexcept { return labels_[id]; }

    // Zero for an unknown signal, or if there are too many types.
    TypeId type_id(Topic topic) {
        if (topic.type == nullptr)
            return topic.signal < types_.size() && types_[topic.signal].name != 0 ? TypeId(topic.signal) : 0;
        const TypeId known = type_ids_.find(address(topic.type));
        return known != 0 ? known : add_type(*topic.type);
    }
    [[nodiscard]] const TypeInfo& type(TypeId id) const noexcept { return types_[id]; }
    [[nodiscard]] TypeId find_type(std::string_view name) const noexcept {
        return type_names_.find(find_text(name));
    }
    [[nodiscard]] TypeId find_type(const Type& type) const noexcept {
        const TypeId known = type_ids_.find(address(&type));
        return known != 0 ? known : find_twin(type);
    }
    // Zero if there are too many types.
    TypeId add_signal(std::string_view name);
    // For a name from a file: a signal is made on first use, so the game may not have come to it yet. Files
    // get only half of the room. Zero if that is used up.
    TypeId find_or_add_signal(std::string_view name) {
        const TypeId known = find_type(name);
        return known != 0 || name.empty() || type_count() >= max_types / 2 ? known : add_signal(name);
    }
    [[nodiscard]] std::size_t type_count() const noexcept { return types_.size(); }
    // Undoes `add_signal`, back to an earlier count.
    void forget_signals_from(std::size_t count) noexcept;
    // A type's first name is the one that it is saved under.
    void name_type(TypeId id, std::string_view name);
    // The registered name, else the compiler's.
    [[nodiscard]] std::string_view type_name(TypeId id) const noexcept;
    [[nodiscard]] std::string_view type_name(const Type& type) const noexcept;

    void name_function(Ref function, std::string_view name);
    [[nodiscard]] Ref find_function(std::string_view name) const noexcept {
        return functions_.find(find_text(name));
    }
    // Zero if it has none.
    [[nodiscard]] TextId function_name(Ref function) const noexcept { return function_names_.find(function); }

    void set_defaults(TypeId signal, Ref fields) noexcept { types_[signal].defaults = fields; }
    // The names of functions, oldest first.
    [[nodiscard]] std::span<const TextId> function_list() const noexcept { return function_list_; }

    // It replaces one of the same name.
    void add_query(const QueryInfo& query);
    // Its function is zero if there is none.
    [[nodiscard]] QueryInfo query(TextId name) const noexcept {
        const std::uint32_t number = query_numbers_.find(name);
        return number != 0 ? queries_[number - 1] : QueryInfo();
    }
    [[nodiscard]] std::span<const QueryInfo> queries() const noexcept { return queries_; }

    void name_easing(EaseFunction easing, std::string_view name);
    [[nodiscard]] EaseFunction find_easing(std::string_view name) const noexcept;
    // Zero if it has none.
    [[nodiscard]] TextId easing_name(EaseFunction easing) const noexcept;

    // False if the renamings would go round.
    bool rename(NameKind kind, std::string_view old_name, std::string_view new_name);
    // What a name from a save has become.
    [[nodiscard]] std::string_view present_name(NameKind kind, std::string_view name) const noexcept;

    // Definitions and their objects. References to them have `permanent_bit`, which this store never sees.
    Store library;

private:
    static std::uint64_t address(const void* pointer) noexcept {
        return reinterpret_cast<std::uintptr_t>(pointer);
    }
    static KeyPair key_of(const Label& label) noexcept {
        return {address(label.where.file),
                std::uint64_t{label.where.line} << 32 | label.tag.number << 1 | (label.transient ? 1U : 0U)};
    }
    static std::uint64_t key_of(NameKind kind, TextId name) noexcept {
        return std::uint64_t{name.number} << 8 | static_cast<std::uint8_t>(kind);
    }
    std::uint32_t add_label(Label label);
    TypeId add_type(const Type& type);
    // The number that another module's table for this type has, or zero.
    [[nodiscard]] TypeId find_twin(const Type& type) const noexcept;

    Vec<std::string_view> texts_;
    Vec<std::uint64_t> hashes_{texts_.memory()};  // of those
    FlatMap<std::string_view, TextId> text_ids_{texts_.memory()};
    Vec<Label> labels_{texts_.memory()};
    FlatMap<KeyPair, std::uint32_t> label_ids_{texts_.memory()};
    Vec<TypeInfo> types_{texts_.memory()};
    FlatMap<std::uint64_t, TypeId> type_ids_{texts_.memory()};
    FlatMap<KeyPair, TypeId> fingerprints_{texts_.memory()};  // with the size
    FlatMap<std::uint64_t, TypeId> type_names_{texts_.memory()};
    FlatMap<std::uint64_t, Ref> functions_{texts_.memory()};
    FlatMap<std::uint64_t, TextId> function_names_{texts_.memory()};
    Vec<TextId> function_list_{texts_.memory()};
    Vec<QueryInfo> queries_{texts_.memory()};
    FlatMap<std::uint64_t, std::uint32_t> query_numbers_{texts_.memory()};  // by name, from one
    Vec<EaseFunction> easings_{texts_.memory()};
    FlatMap<std::uint64_t, std::uint32_t> easing_numbers_{texts_.memory()};  // by name, from one
    FlatMap<std::uint64_t, TextId> easing_names_{texts_.memory()};
    FlatMap<std::uint64_t, TextId> new_names_{texts_.memory()};  // by kind and old name
};

}  // namespace tactus::detail
