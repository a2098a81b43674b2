// Stands in for extras/files/src/disk.cpp on WebAssembly, where the C++ library has no file system.

#include "text.hpp"

#include <tactus/files.hpp>

#include <cstdio>

namespace tactus {

std::optional<std::string> files::detail::read_bytes(const std::filesystem::path& path, Report& report) {
    std::FILE* const file = std::fopen(display_name(path).c_str(), "rb");
    if (file == nullptr) return report.refuse("cannot read the file"), std::nullopt;
    std::string bytes;
    for (int byte = 0; (byte = std::fgetc(file)) != EOF;) bytes += static_cast<char>(byte);
    std::fclose(file);
    return bytes;
}

bool SceneFile::changed() {
    const bool is_first = !seen_;
    seen_.emplace();
    return is_first;
}

}  // namespace tactus
