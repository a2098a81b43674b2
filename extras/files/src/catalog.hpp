#pragma once

// What a game has named for files to use. It comes from a runtime, or from a manifest of one.

#include "report.hpp"

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace tactus::files::detail {

// A size is how many numbers a value has, or one of these.
inline constexpr int entity_size = -1;
inline constexpr int unknown_size = 0;

template <class T>
using ByName = std::map<std::string, T, std::less<>>;
using Sizes = ByName<int>;

struct QueryModel {
    std::vector<int> takes;
    int gives = 1;
};

struct Catalog {
    Sizes properties;
    Sizes variables;
    ByName<Sizes> signals;  // each with its fields, as are the next three
    ByName<Sizes> types;
    ByName<Sizes> processes;
    ByName<Sizes> functions;
    ByName<QueryModel> queries;
    std::set<std::string, std::less<>> effects;
    std::set<std::string, std::less<>> marks;  // that have a handler of their own
    ByName<Entity> entities;                   // null in a manifest
};

// Finding the fields makes an object of each registered type, so that is left out unless it is needed.
Catalog catalog_of(Runtime& runtime, const SceneOptions& options, bool with_fields);

// Adds the faults of the manifest to `errors`.
Catalog read_manifest(const std::filesystem::path& path, std::vector<SceneError>& errors);

}  // namespace tactus::files::detail
