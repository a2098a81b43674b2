#include "catalog.hpp"

#include "fields.hpp"
#include "text.hpp"

#include <tactus/detail/scripting.hpp>

namespace tactus {
namespace files::detail {
namespace {

using tactus::detail::Each;
using tactus::detail::GameName;
using tactus::detail::NamedValue;

// The parts of a manifest that list names with their fields.
constexpr std::array<std::pair<std::string_view, ByName<Sizes> Catalog::*>, 4> holders{
    {{"signals", &Catalog::signals},
     {"types", &Catalog::types},
     {"processes", &Catalog::processes},
     {"functions", &Catalog::functions}}};

ByName<Sizes>& holders_of(Catalog& catalog, GameName::Kind kind) noexcept {
    switch (kind) {
        case GameName::Kind::signal: return catalog.signals;
        case GameName::Kind::type: return catalog.types;
        case GameName::Kind::process: return catalog.processes;
        default: return catalog.functions;
    }
}

QueryModel query_of(const tactus::detail::QueryShape& shape) {
    const auto size = [](int numbers) { return numbers != 0 ? numbers : entity_size; };
    QueryModel query{{}, size(shape.result)};
    for (const int numbers : std::span(shape.arguments).first(shape.count))
        query.takes.push_back(size(numbers));
    return query;
}

int read_size(const Values& values, const Json* json) {
    if (json == nullptr || json->type != Json::Type::string)
        return static_cast<int>(values.whole(json, 1, 4).value_or(1));
    values.choice(json, "size", {"entity"});
    return entity_size;
}

Sizes read_sizes(const Values& values, const Json* json) {
    Sizes sizes;
    for (const Json* member : values.named(json)) sizes[member->key] = read_size(values, member);
    return sizes;
}

void read_catalog(const Values& values, const Json& json, Catalog& catalog) {
    Fields fields(values, json, "a manifest");
    values.whole(fields.required("tactus_manifest"), 1, 1);
    catalog.properties = read_sizes(values, fields.optional("properties"));
    catalog.variables = read_sizes(values, fields.optional("variables"));
    for (const auto& [key, part] : holders) {
        for (const Json* member : values.named(fields.optional(key)))
            (catalog.*part)[member->key] = read_sizes(values, member);
    }
    for (const Json* member : values.named(fields.optional("queries"))) {
        Fields own(values, *member, "a query");
        QueryModel& query = catalog.queries[member->key];
        for (const Json& size : values.list(own.optional("takes")))
            query.takes.push_back(read_size(values, &size));
        query.gives = read_size(values, own.required("gives"));
    }
    for (const Name& name : values.names(fields.optional("effects"))) catalog.effects.emplace(name.text);
    for (const Name& name : values.names(fields.optional("marks"))) catalog.marks.emplace(name.text);
    for (const Name& name : values.names(fields.optional("entities")))
        catalog.entities.emplace(name.text, Entity());
}

std::string size_text(int size) {
    return size == entity_size ? R"("entity")" : std::to_string(size);
}

template <class Items, class Write>
std::string joined(const Items& items, std::string_view separator, Write write) {
    std::string text;
    for (const auto& item : items) text.append(text.empty() ? "" : separator).append(write(item));
    return text;
}

// One name to a line, so that a change of the game is a small change of the file.
template <class T, class Write>
std::string section(std::string_view key, const ByName<T>& names, Write write) {
    const std::string lines = joined(names, ",", [&](const auto& entry) {
        return "\n    " + json_string(entry.first) + ": " + write(entry.second);
    });
    return ",\n  " + json_string(key) + ": {" + lines + (lines.empty() ? "}" : "\n  }");
}

std::string manifest_of(const Catalog& catalog) {
    std::string text = "{\n  \"tactus_manifest\": 1" + section("properties", catalog.properties, size_text) +
                       section("variables", catalog.variables, size_text);
    const auto field = [](const auto& entry) {
        return json_string(entry.first) + ": " + size_text(entry.second);
    };
    for (const auto& [key, part] : holders)
        text += section(key, catalog.*part,
                        [&](const Sizes& fields) { return '{' + joined(fields, ", ", field) + '}'; });
    text += section("queries", catalog.queries, [](const QueryModel& query) {
        return R"({"takes": [)" + joined(query.takes, ", ", size_text) + R"(], "gives": )" +
               size_text(query.gives) + '}';
    });
    text += ",\n  \"effects\": [" + joined(catalog.effects, ", ", json_string) + ']';
    text += ",\n  \"marks\": [" + joined(catalog.marks, ", ", json_string) + ']';
    return text + ",\n  \"entities\": [" +
           joined(catalog.entities, ", ", [](const auto& entry) { return json_string(entry.first); }) +
           "]\n}\n";
}

}  // namespace

Catalog catalog_of(Runtime& runtime, const SceneOptions& options, bool with_fields) {
    std::vector<GameName> names;
    auto keep = [&](const GameName& name) { names.push_back(name); };
    tactus::detail::list_names(runtime, Each<GameName>(keep));

    Catalog catalog;
    for (const GameName& one : names) {
        const std::string name(one.name);
        if (one.kind == GameName::Kind::property || one.kind == GameName::Kind::variable) {
            Sizes& sizes = one.kind == GameName::Kind::property ? catalog.properties : catalog.variables;
            if (one.is_entity || one.size != 0) sizes[name] = one.is_entity ? entity_size : one.size;
        } else if (one.kind == GameName::Kind::effect) {
            catalog.effects.insert(name);
        } else if (one.kind == GameName::Kind::mark) {
            catalog.marks.insert(name);
        } else if (one.kind == GameName::Kind::query) {
            catalog.queries[name] = query_of(one.shape);
        } else {
            Sizes& fields = holders_of(catalog, one.kind)[name];
            auto add = [&](const NamedValue& field) {
                fields[std::string(field.name)] =
                    field.value.size != 0 ? static_cast<int>(field.value.size) : entity_size;
            };
            if (with_fields) tactus::detail::list_fields(runtime, one, Each<NamedValue>(add));
        }
    }
    for (const auto& [name, entity] : options.entities) {
        if (entity) catalog.entities[name] = entity;
    }
    return catalog;
}

Catalog read_manifest(const std::filesystem::path& path, std::vector<SceneError>& errors) {
    Report report;
    Catalog catalog;
    const std::string text = decode(read_bytes(path, report).value_or(""), report);
    if (const std::optional<Json> json = report.clean() ? parse_json(text, report) : std::nullopt)
        read_catalog(Values(report), *json, catalog);
    errors = report.diagnostics(display_name(path), text);
    return catalog;
}

}  // namespace files::detail

std::string write_manifest(Runtime& runtime, const SceneOptions& options) {
    return files::detail::manifest_of(files::detail::catalog_of(runtime, options, true));
}

}  // namespace tactus
