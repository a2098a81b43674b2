// All that touches the file system.

#include "limits.hpp"
#include "text.hpp"

#include <tactus/files.hpp>

#include <cerrno>
#include <fstream>
#include <system_error>

namespace tactus {

std::optional<std::string> files::detail::read_bytes(const std::filesystem::path& path, Report& report) {
    errno = 0;
    std::ifstream file(path, std::ios::binary);
    std::string bytes;
    std::string block(std::size_t{1} << 16, '\0');
    while (file && bytes.size() <= max_file_bytes) {
        file.read(block.data(), static_cast<std::streamsize>(block.size()));
        bytes.append(block, 0, static_cast<std::size_t>(file.gcount()));
    }
    // With libc++, a folder reads as an empty file.
    if (file.is_open() && !file.bad() && (!bytes.empty() || errno != EISDIR)) return bytes;
    report.refuse("cannot read the file: " + std::generic_category().message(errno != 0 ? errno : EIO));
    return std::nullopt;
}

bool SceneFile::changed() {
    std::error_code missing;
    const std::pair now(std::filesystem::last_write_time(path_, missing),
                        std::filesystem::file_size(path_, missing));
    // An editor that saves may leave it absent or empty for a moment.
    if (seen_ && (missing || now.second == 0)) return false;
    return std::exchange(seen_, now) != now;
}

}  // namespace tactus
