// A file is replaced by writing a new one in the same folder, forcing it to the disk, and renaming it over
// the old one. The systems differ only in the few calls of namespace `os`, which set errno if they fail.

#include "persist/file.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#ifdef _WIN32
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <io.h>
#include <share.h>
#include <windows.h>
#else
#include <unistd.h>
#endif

namespace tactus::detail {
namespace {

constexpr std::size_t max_path = 4096;
constexpr std::size_t max_transfer = std::size_t{1} << 30;
constexpr int max_temporaries = 10'000;
constexpr const char* too_large = "the file is too large: the limit is 4 GiB";
constexpr const char* not_regular = "the path names a folder or a device, not a file";

namespace os {

bool failed_with(int error) noexcept {
    errno = error;
    return false;
}

#ifdef _WIN32

using Path = std::array<wchar_t, max_path>;
using Status = struct _stat64;
constexpr std::wstring_view separators = L"/\\:";

bool make_path(const char* utf8, Path& path) noexcept {
    return MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, utf8, -1, path.data(), int{max_path}) != 0 ||
           failed_with(GetLastError() == ERROR_INSUFFICIENT_BUFFER ? ENAMETOOLONG : EILSEQ);
}
int open_with(const Path& path, int flags) noexcept {
    int file = -1;
    errno = _wsopen_s(&file, path.data(), flags | _O_BINARY | _O_NOINHERIT, _SH_DENYNO, _S_IREAD | _S_IWRITE);
    return file;
}
int open_to_read(const Path& path) noexcept {
    return open_with(path, _O_RDONLY);
}
int create_new(const Path& path) noexcept {
    return open_with(path, _O_WRONLY | _O_CREAT | _O_EXCL);
}
int open_to_append(const Path& path) noexcept {
    return open_with(path, _O_WRONLY | _O_APPEND);
}
bool resize(int file, std::uint64_t size) noexcept {
    const int error = _chsize_s(file, static_cast<std::int64_t>(size));
    return error == 0 || failed_with(error);
}
bool status_of(const Path& path, Status& status) noexcept {
    return _wstat64(path.data(), &status) == 0;
}
bool status_of(int file, Status& status) noexcept {
    return _fstat64(file, &status) == 0;
}
std::ptrdiff_t transfer(int file, std::byte* to, std::size_t size) noexcept {
    return _read(file, to, static_cast<unsigned>(size));
}
std::ptrdiff_t transfer(int file, const std::byte* from, std::size_t size) noexcept {
    return _write(file, from, static_cast<unsigned>(size));
}
bool sync(int file) noexcept {
    return _commit(file) == 0;
}
bool close(int file) noexcept {
    return _close(file) == 0;
}
void remove(const Path& path) noexcept {
    _wunlink(path.data());
}
bool is_read_only(const Path& /*path*/, const Status& status) noexcept {
    return (status.st_mode & _S_IWRITE) == 0;
}
// A virus scanner or an indexer opens a new file for a moment, and nothing can be moved meanwhile.
bool replace(const Path& from, const Path& to) noexcept {
    constexpr DWORD longest_pause = 1024;  // in milliseconds; together they make two seconds
    for (DWORD pause = 1;; pause *= 2) {
        if (MoveFileExW(from.data(), to.data(), MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH) != 0)
            return true;
        const DWORD error = GetLastError();
        const bool in_use =
            error == ERROR_ACCESS_DENIED || error == ERROR_SHARING_VIOLATION || error == ERROR_LOCK_VIOLATION;
        if (!in_use || pause > longest_pause) return failed_with(error == ERROR_DISK_FULL ? ENOSPC : EACCES);
        ::Sleep(pause);
    }
}

#else

using Path = std::array<char, max_path>;
using Status = struct stat;
constexpr std::string_view separators = "/";

bool make_path(const char* utf8, Path& path) noexcept {
    const std::size_t size = std::strlen(utf8) + 1;
    if (size > path.size()) return failed_with(ENAMETOOLONG);
    std::memcpy(path.data(), utf8, size);
    return true;
}
int open_to_read(const Path& path) noexcept {
    return ::open(path.data(), O_RDONLY | O_CLOEXEC);
}
int create_new(const Path& path) noexcept {
    return ::open(path.data(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
}
int open_to_append(const Path& path) noexcept {
    return ::open(path.data(), O_WRONLY | O_APPEND | O_CLOEXEC);
}
bool resize(int file, std::uint64_t size) noexcept {
    return ::ftruncate(file, static_cast<off_t>(size)) == 0;
}
bool status_of(const Path& path, Status& status) noexcept {
    return ::stat(path.data(), &status) == 0;
}
bool status_of(int file, Status& status) noexcept {
    return ::fstat(file, &status) == 0;
}
std::ptrdiff_t transfer(int file, std::byte* to, std::size_t size) noexcept {
    return ::read(file, to, size);
}
std::ptrdiff_t transfer(int file, const std::byte* from, std::size_t size) noexcept {
    return ::write(file, from, size);
}
bool sync(int file) noexcept {
#ifdef F_FULLFSYNC
    if (::fcntl(file, F_FULLFSYNC) == 0) return true;
#endif
    return ::fsync(file) == 0 || errno == EINVAL;  // which says that the file system has no such call
}
bool close(int file) noexcept {
    return ::close(file) == 0;
}
void remove(const Path& path) noexcept {
    ::unlink(path.data());
}
// A rename asks only the folder for leave. The mode counts too, since `access` lets the superuser do
// anything.
bool is_read_only([[maybe_unused]] const Path& path, [[maybe_unused]] const Status& status) noexcept {
#ifdef __wasi__
    return false;  // it has no permissions
#else
    return (status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) == 0 ||
           (::access(path.data(), W_OK) != 0 && errno == EACCES);
#endif
}
bool replace(const Path& from, const Path& to) noexcept {
    return std::rename(from.data(), to.data()) == 0;
}

#endif

// Without a separator, npos + 1 is 0.
std::size_t folder_size_of(const Path& path) noexcept {
    return std::basic_string_view(path.data()).find_last_of(separators) + 1;
}

#if defined(_WIN32) || defined(__wasi__)

bool follow_links(Path& /*path*/) noexcept {
    return true;
}
void copy_permissions(int /*file*/, const Status& /*from*/) noexcept {}
void sync_folder(const Path& /*folder*/) noexcept {}

#else

// One at a time, since the last may lead to a file that is yet to be made.
bool follow_links(Path& path) noexcept {
    constexpr int most_links = 40;
    for (int followed = 0; followed < most_links; ++followed) {
        Path target{};
        const std::ptrdiff_t length = ::readlink(path.data(), target.data(), target.size());
        if (length < 0) return true;
        const auto size = static_cast<std::size_t>(length);
        const std::size_t kept = target[0] == '/' ? 0 : folder_size_of(path);
        if (kept + size >= path.size()) return failed_with(ENAMETOOLONG);
        std::memcpy(path.data() + kept, target.data(), size + 1);
    }
    return failed_with(ELOOP);
}
void copy_permissions(int file, const Status& from) noexcept {
    ::fchmod(file, from.st_mode & 0777);
}
// Makes a rename outlast a power cut. If it fails, one of the two whole files is there all the same.
void sync_folder(const Path& folder) noexcept {
    const int file = ::open(folder[0] == 0 ? "." : folder.data(), O_RDONLY | O_CLOEXEC);
    if (file < 0) return;
    sync(file);
    close(file);
}

#endif

}  // namespace os

const char* last_cause() noexcept {
    switch (errno) {
        case ENOENT:
        case ENOTDIR: return "the file or its folder does not exist";
        case EACCES:
        case EPERM: return "permission is denied, or the file is in use";
        case EROFS: return "the disk is read-only";
        case ENOSPC: return "the disk is full";
#ifdef EDQUOT
        case EDQUOT: return "the disk quota is used up";
#endif
        case EFBIG: return "the file is larger than the system allows";
        case EISDIR: return not_regular;
        case ENAMETOOLONG: return "the path is too long";
        case EILSEQ: return "the path is not valid UTF-8";
        case EINVAL: return "the path is not valid";
        case ELOOP: return "the path's links form a loop";
        case EMFILE:
        case ENFILE: return "too many files are open";
        case EEXIST: return "the folder holds too many tactus-*.tmp files";
        default: return "the system reported an input or output error";
    }
}

class OpenFile : Fixed {
public:
    explicit OpenFile(int file) noexcept : file_(file) {}
    ~OpenFile() { os::close(file_); }

private:
    int file_;
};

bool is_regular(const os::Status& status) noexcept {
    return (status.st_mode & S_IFMT) == S_IFREG;
}

const char* convert_path(const char* utf8_path, os::Path& path) noexcept {
    if (utf8_path == nullptr || *utf8_path == 0) return "the path is empty";
    return os::make_path(utf8_path, path) ? nullptr : last_cause();
}

// Writes const bytes, and reads into others.
template <class Byte>
const char* transfer_all(int file, std::span<Byte> bytes) noexcept {
    while (!bytes.empty()) {
        const std::ptrdiff_t moved = os::transfer(file, bytes.data(), std::min(bytes.size(), max_transfer));
        if (moved == 0) return "the file ended early";
        if (moved < 0 && errno != EINTR) return last_cause();
        if (moved > 0) bytes = bytes.subspan(static_cast<std::size_t>(moved));
    }
    return nullptr;
}

// Appends a name that no other writer has to the folder in `path`, and opens that file.
int create_temporary(os::Path& path, std::size_t folder_size) noexcept {
    for (int number = 0; number < max_temporaries; ++number) {
        std::array<char, 32> name{};
        if (folder_size + name.size() > path.size()) {
            errno = ENAMETOOLONG;
            break;
        }
        std::snprintf(name.data(), name.size(), "tactus-%d.tmp", number);
        std::copy(name.begin(), name.end(), path.data() + folder_size);
        const int file = os::create_new(path);
        if (file >= 0 || errno != EEXIST) return file;
    }
    return -1;
}

}  // namespace

const char* write_file_atomically(const char* utf8_path, std::span<const std::byte> bytes) noexcept {
    os::Path path{};
    if (const char* cause = convert_path(utf8_path, path)) return cause;
    if (const std::uint64_t size = bytes.size(); size > max_file_size) return too_large;
    if (!os::follow_links(path)) return last_cause();
    os::Status old{};
    const bool exists = os::status_of(path, old);
    if (exists && !is_regular(old)) return not_regular;
    if (exists && os::is_read_only(path, old)) return "the file is read-only";

    const std::size_t folder_size = os::folder_size_of(path);
    os::Path temporary = path;
    const int file = create_temporary(temporary, folder_size);
    if (file < 0) return last_cause();
    if (exists) os::copy_permissions(file, old);

    const char* cause = transfer_all(file, bytes);
    if (cause == nullptr && !os::sync(file)) cause = last_cause();
    if (!os::close(file) && cause == nullptr) cause = last_cause();
    if (cause == nullptr && !os::replace(temporary, path)) cause = last_cause();
    if (cause != nullptr) {
        os::remove(temporary);
        return cause;
    }
    path[folder_size] = 0;
    os::sync_folder(path);
    return nullptr;
}

const char* read_file(const char* utf8_path, Vec<std::byte>& bytes, std::size_t most,
                      std::uint64_t* file_size) {
    os::Path path{};
    if (const char* cause = convert_path(utf8_path, path)) return cause;
    os::Status status{};
    if (os::status_of(path, status) && !is_regular(status)) return not_regular;
    const int file = os::open_to_read(path);
    if (file < 0) return last_cause();
    const OpenFile closer(file);

    // The size of what was opened: the path may have been replaced since.
    if (!os::status_of(file, status)) return last_cause();
    const auto size = static_cast<std::uint64_t>(status.st_size);
    if (size > max_file_size || size > PTRDIFF_MAX) return too_large;
    Vec<std::byte> content(bytes.memory());
    content.resize(std::min(static_cast<std::size_t>(size), most));
    if (const char* cause = transfer_all(file, std::span(content))) return cause;
    bytes = std::move(content);
    if (file_size != nullptr) *file_size = size;
    return nullptr;
}

const char* GrowingFile::begin(const char* utf8_path, std::span<const std::byte> start) noexcept {
    TACTUS_ASSERT(!is_open());
    if (const char* cause = write_file_atomically(utf8_path, start)) return cause;
    os::Path path{};
    if (const char* cause = convert_path(utf8_path, path)) return cause;
    file_ = os::open_to_append(path);
    size_ = start.size();
    return is_open() ? nullptr : last_cause();
}

const char* GrowingFile::append(std::span<const std::byte> bytes) noexcept {
    TACTUS_ASSERT(is_open());
    size_ += bytes.size();
    return size_ > max_file_size ? too_large : transfer_all(file_, bytes);
}

const char* GrowingFile::shorten(std::uint64_t count) noexcept {
    TACTUS_ASSERT(is_open() && count <= size_);
    size_ -= count;
    return os::resize(file_, size_) ? nullptr : last_cause();
}

const char* GrowingFile::close() noexcept {
    return !is_open() || os::close(std::exchange(file_, -1)) ? nullptr : last_cause();
}

}  // namespace tactus::detail
