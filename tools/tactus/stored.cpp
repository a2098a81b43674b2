// The commands that look into any game's saves and recordings.

#include "commands.hpp"
#include "json.hpp"
#include "log.hpp"

#include <tactus/detail/stored.hpp>

#include <cerrno>
#include <fstream>
#include <ostream>

namespace tactus::tool {
namespace {

using tactus::detail::StoredField;
using Kind = StoredField::Kind;
using Bytes = std::vector<std::byte>;

// Nothing, after it has told why.
std::optional<Bytes> read_whole(const std::string& path, std::ostream& errors) {
    constexpr std::uintmax_t too_large = std::uintmax_t{1} << 32;
    std::error_code fault;
    const std::uintmax_t size = std::filesystem::file_size(path_of(path), fault);
    if (!fault && size >= too_large) fault = std::make_error_code(std::errc::file_too_large);
    Bytes bytes(fault ? 0 : static_cast<std::size_t>(size));
    if (!fault && !std::ifstream(path_of(path), std::ios::binary)
                       .read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(size)))
        fault.assign(errno != 0 ? errno : EIO, std::generic_category());
    if (!fault) return bytes;
    refuse(errors, path, "cannot read the file: " + fault.message());
    return std::nullopt;
}

// Bytes that are not UTF-8 would be mended in a string, so they are given in hexadecimal.
std::string json_text(std::string_view bytes) {
    if (is_utf8(bytes)) return json_string(bytes);
    std::string text = R"({"hex": ")";
    for (const char byte : bytes) {
        for (const unsigned shift : {4U, 0U})
            text += "0123456789abcdef"[(static_cast<unsigned char>(byte) >> shift) & 15U];
    }
    return text + "\"}";
}

// One field to a line.
class JsonTree {
public:
    explicit JsonTree(std::ostream& out) noexcept : out_(out) {}

    void operator()(const StoredField& field) {
        const bool was_empty =
            std::exchange(is_empty_, field.kind == Kind::record || field.kind == Kind::list);
        if (field.kind == Kind::end) {
            const char bracket = closers_.back();
            closers_.pop_back();
            if (!was_empty) new_line();
            out_ << bracket << (closers_.empty() ? "\n" : "");
            return;
        }
        if (!closers_.empty()) {
            if (!was_empty) out_ << ',';
            new_line();
            if (closers_.back() == '}') out_ << json_string(field.name) << ": ";
        }
        write_value(field);
    }

private:
    void new_line() { out_ << '\n' << std::string(2 * closers_.size(), ' '); }
    void write_value(const StoredField& field) {
        switch (field.kind) {
            case Kind::flag: out_ << (field.integer != 0 ? "true" : "false"); break;
            case Kind::integer: out_ << field.integer; break;
            case Kind::single: out_ << json_number(static_cast<float>(field.real)); break;
            case Kind::real: out_ << json_number(field.real); break;
            case Kind::text: out_ << json_text(field.text); break;
            default:
                out_ << (field.kind == Kind::list ? '[' : '{');
                closers_ += field.kind == Kind::list ? ']' : '}';
        }
    }

    std::ostream& out_;
    std::string closers_;
    bool is_empty_ = true;  // the latest record or list
};

std::optional<Bytes> read_save(const std::string& path, std::ostream& errors) {
    std::optional<Bytes> bytes = read_whole(path, errors);
    if (!bytes) return bytes;
    std::string_view sort;
    auto note_sort = [&](const StoredField& field) { sort = sort.empty() ? field.name : sort; };
    const Result result = read_stored(*bytes, tactus::detail::Each<StoredField>(note_sort));
    if (result && sort == "tactus_save") return bytes;
    refuse(errors, path, result ? "this is a recording, and diff compares saves" : printable(result.message));
    return std::nullopt;
}

}  // namespace

int show_command(const Call& call, std::ostream& out, std::ostream& errors) {
    const std::optional<Bytes> bytes = read_whole(call.stored.front(), errors);
    if (!bytes) return exit_bad_input;
    JsonTree tree(out);
    const Result result = read_stored(*bytes, tactus::detail::Each<StoredField>(tree));
    return result ? 0 : refuse(errors, call.stored.front(), printable(result.message));
}

int diff_command(const Call& call, std::ostream& out, std::ostream& errors) {
    const std::optional<Bytes> first = read_save(call.stored.front(), errors);
    const std::optional<Bytes> second = read_save(call.stored.back(), errors);
    if (!first || !second) return exit_bad_input;
    const auto fields = differences(*first, *second);
    for (const auto& field : fields) out << field << '\n';
    return fields.empty() ? 0 : exit_run_error;
}

}  // namespace tactus::tool
