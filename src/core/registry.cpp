#include "core/registry.hpp"

namespace tactus::detail {

std::string_view spelled_name(const char* spelling) noexcept {
    std::string_view text = spelling;
    // GCC and Clang give "... [T = Name]", and MSVC "... spelling_of<struct Name>(void)".
    if (const std::size_t start = text.find("T = "); start != std::string_view::npos) {
        text = text.substr(start + 4, text.size() - start - 5);
    } else if (const std::size_t open = text.find('<'); open != std::string_view::npos) {
        text = text.substr(open + 1, text.rfind('>') - open - 1);
    }
    for (const std::string_view noise : {"struct ", "class ", "{anonymous}::", "(anonymous namespace)::"}) {
        if (text.starts_with(noise)) text.remove_prefix(noise.size());
    }
    return text;
}

TACTUS_RARE Registry::Registry(Memory& memory) : library(memory), texts_(memory) {
    texts_.push_back("");
    hashes_.push_back(hash_of(texts_.back()));
    labels_.push_back({});
    types_.push_back({});
}

TACTUS_NOINLINE TextId Registry::intern(std::string_view text) {
    if (text.empty()) return 0;
    if (const TextId known = find_text(text)) return known;
    char* copy = static_cast<char*>(library.get(library.allocate(text.size())));
    text.copy(copy, text.size());
    const auto id = static_cast<TextId>(texts_.size());
    texts_.push_back({copy, text.size()});
    hashes_.push_back(hash_of(text));
    text_ids_.set(texts_.back(), id);
    return id;
}

TACTUS_RARE std::uint32_t Registry::add_label(Label label) {
    const auto id = static_cast<std::uint32_t>(labels_.size());
    labels_.push_back(label);
    label_ids_.set(key_of(label), id);
    return id;
}

TACTUS_RARE TypeId Registry::add_type(const Type& type) {
    TypeId id = find_twin(type);
    if (id == 0) {
        if (types_.size() > max_types) return 0;
        id = static_cast<TypeId>(types_.size());
        types_.push_back({.type = &type});
        const Fingerprint own = type.identity.fingerprint();
        for (const std::uint64_t hash : {own.of_symbol, own.of_spelling}) {
            if (hash != 0) fingerprints_.set({hash, type.size}, id);
        }
    }
    type_ids_.set(address(&type), id);
    return id;
}

TACTUS_NOINLINE TypeId Registry::find_twin(const Type& type) const noexcept {
    const Fingerprint own = type.identity.fingerprint();
    for (const std::uint64_t hash : {own.of_symbol, own.of_spelling}) {
        const TypeId id = hash != 0 ? fingerprints_.find({hash, type.size}) : TypeId();
        if (id != 0 && same_type(types_[id].type, &type)) return id;
    }
    return 0;
}

TypeId Registry::add_signal(std::string_view name) {
    const auto id = static_cast<TypeId>(types_.size());
    if (types_.size() > max_types) return 0;
    types_.push_back({});
    name_type(id, name);
    return id;
}

void Registry::forget_signals_from(std::size_t count) noexcept {
    while (types_.size() > count && types_.back().type == nullptr) type_names_.erase(types_.pop_back().name);
}

void Registry::name_type(TypeId id, std::string_view name) {
    TACTUS_ASSERT(find_type(name) == 0);
    const TextId text = intern(name);
    if (types_[id].name == 0) types_[id].name = text;
    type_names_.set(text, id);
}

std::string_view Registry::type_name(TypeId id) const noexcept {
    const TypeInfo& info = types_[id];
    return info.name != 0 || info.type == nullptr ? text(info.name) : spelled_name(info.type->spelling());
}

std::string_view Registry::type_name(const Type& type) const noexcept {
    const TypeId id = find_type(type);
    return id != 0 ? type_name(id) : spelled_name(type.spelling());
}

void Registry::add_query(const QueryInfo& query) {
    if (const std::uint32_t number = query_numbers_.find(query.name))
        return void(queries_[number - 1] = query);
    queries_.push_back(query);
    query_numbers_.set(query.name, static_cast<std::uint32_t>(queries_.size()));
}

void Registry::name_function(Ref function, std::string_view name) {
    if (find_function(name) == 0) function_list_.push_back(intern(name));
    const TextId text = intern(name);
    functions_.set(text, function);
    function_names_.set(function, text);
}

// A name means its latest function, and a function is saved under its first name.
void Registry::name_easing(EaseFunction easing, std::string_view name) {
    const TextId text = intern(name);
    easings_.push_back(easing);
    easing_numbers_.set(text, static_cast<std::uint32_t>(easings_.size()));
    if (easing_name(easing) == 0) easing_names_.set(reinterpret_cast<std::uintptr_t>(easing), text);
}

Registry::EaseFunction Registry::find_easing(std::string_view name) const noexcept {
    const std::uint32_t number = easing_numbers_.find(find_text(name));
    return number != 0 ? easings_[number - 1] : nullptr;
}

TextId Registry::easing_name(EaseFunction easing) const noexcept {
    return easing_names_.find(reinterpret_cast<std::uintptr_t>(easing));
}

bool Registry::rename(NameKind kind, std::string_view old_name, std::string_view new_name) {
    const TextId from = intern(old_name);
    const TextId to = intern(new_name);
    for (TextId at = to; at != 0; at = new_names_.find(key_of(kind, at))) {
        if (at == from) return false;
    }
    new_names_.set(key_of(kind, from), to);
    return true;
}

std::string_view Registry::present_name(NameKind kind, std::string_view name) const noexcept {
    if (new_names_.size() == 0) return name;
    for (TextId at = find_text(name); (at = new_names_.find(key_of(kind, at))) != 0;) name = text(at);
    return name;
}

}  // namespace tactus::detail
