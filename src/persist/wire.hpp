#pragma once

// The archives through which state is saved, loaded, hashed and compared. Each starts in the root record.

#include "persist/wire_format.hpp"

#include <tactus/visitor.hpp>

namespace tactus::detail {

class WireWriter final : public Archive {
public:
    explicit WireWriter(std::pmr::memory_resource* memory, std::uint32_t game_version = 0)
        : Archive(Mode::writes, game_version), tree_(*memory), names_(memory), slots_(first_slots, memory) {}

    void reserve(std::size_t size) { room(size); }
    // Each record and list has been closed. `header` is a whole file, or empty.
    [[nodiscard]] std::size_t file_size(std::span<const std::byte> header) const noexcept;
    void write_file(std::span<const std::byte> header, std::byte* out) const noexcept;
    // The whole file, or nothing if `too_deep()`.
    [[nodiscard]] std::pmr::vector<std::byte> finish(std::span<const std::byte> header = {}) const;
    // Whether a record or list did not open because `wire_max_depth` were open already.
    [[nodiscard]] bool too_deep() const noexcept { return too_deep_; }

    // For many small trees that share one table of names.
    [[nodiscard]] std::span<const std::byte> fields() const noexcept { return tree_; }
    [[nodiscard]] std::span<const std::byte> names() const noexcept { return names_; }
    [[nodiscard]] std::size_t name_count() const noexcept { return name_count_; }
    void add_name(std::string_view name) { intern_slowly(name); }
    void clear_fields() noexcept {
        tree_.clear();
        too_deep_ = false;
    }

private:
    bool on_integer(std::string_view name, std::int64_t& value) override;
    bool on_real(std::string_view name, float& value) override;
    bool on_real(std::string_view name, double& value) override;
    bool on_text(std::string_view name, std::string_view& value) override;
    bool on_record(std::string_view name) override { return open(name, WireKind::record); }
    // The list holds what is written before `close`, whatever `size` says.
    bool on_list(std::string_view name, std::size_t& /*size*/) override { return open(name, WireKind::list); }
    void on_close() override;

    static constexpr std::size_t first_slots = 256;

    struct Name {
        NameEnds ends{{}};
        std::uint32_t index = 0;   // 0 marks a free slot
        std::uint32_t offset = 0;  // in names_
    };
    struct Level {
        std::size_t begin = 0;  // in tree_, after the byte kept for the length
        bool is_list = false;
    };

    [[nodiscard]] std::size_t home_of(std::string_view name, const NameEnds& ends) const noexcept;
    std::size_t intern(std::string_view name);
    std::size_t intern_slowly(std::string_view name);
    void grow_slots();
    std::byte* room(std::size_t size) { return tree_.room_for(size); }
    std::byte* begin_field(std::string_view name, WireKind kind, std::size_t extra = 0);
    bool end_field(std::byte* end) noexcept;
    bool open(std::string_view name, WireKind kind);

    Vec<std::byte> tree_;
    std::pmr::vector<std::byte> names_;  // as in the file
    std::pmr::vector<Name> slots_;       // a hash table, at most a quarter full
    std::size_t mask_ = first_slots - 1;
    std::size_t name_count_ = 0;
    std::array<Level, wire_max_depth + 1> levels_{};
    std::size_t depth_ = 0;
    bool in_list_ = false;
    bool too_deep_ = false;
};

// The fields of the game's that a load did not find, or did not read.
struct FieldNotes {
    // Beyond this many, a forged save is only making them up.
    static constexpr std::size_t most = 1000;

    explicit FieldNotes(Memory& memory, std::pmr::vector<Adjustment>& report) noexcept
        : listed(memory), adjustments(report) {}

    FlatMap<std::uint64_t, std::uint32_t> listed;  // by a hash of the path
    std::pmr::vector<Adjustment>& adjustments;
};

// Reads `bytes`, which must outlive it and the texts that it gives out.
class WireReader final : public Archive {
public:
    WireReader(std::pmr::memory_resource* memory, std::span<const std::byte> bytes);

    [[nodiscard]] std::uint32_t format() const noexcept { return file_.preamble().format; }
    // Reading goes on after `mismatch`. Every other fault is final, and makes all reads return false.
    [[nodiscard]] WireFault fault() const noexcept { return fault_; }
    // The cause of the latest fault. It outlasts `take_mismatch`.
    [[nodiscard]] const char* message() const noexcept { return message_.c_str(); }
    // Marks the content as malformed, unless there is a final fault already. `why` is copied.
    void fail(const char* why);
    // Whether a field did not suit its type since the last call; `message()` names the first that did not.
    bool take_mismatch() noexcept;
    // Goes back to the start of the root record, and forgets a mismatch.
    void rewind() noexcept;
    // Starts afresh on other fields: see WireFile::replace_root.
    void replace_root(std::span<const std::byte> fields);
    // Whether the open record's next field has this name.
    [[nodiscard]] TACTUS_INLINE bool comes_next(std::string_view name) const noexcept {
        const std::byte* at = level_->next;
        return at != level_->field.end && file_.is_named(take_varint(at), name);
    }

    // Until it is called with null, tells `notes` of each field that is absent or is not read, in the records
    // that are opened from now on. Their paths begin with `subject`, in place of the outermost one's name.
    void take_notes(FieldNotes* notes, std::string_view subject = {}) noexcept;

    void mismatch(std::string_view name) override;
    void formerly(std::string_view name) override;

private:
    struct Level {
        WireField field;
        const std::byte* next = nullptr;
        const std::byte* quick_end =
            nullptr;  // its end, or its beginning while each field needs a closer look
        const std::byte* left_order_at =
            nullptr;                  // all fields before this were read; null while that is `next`
        std::size_t taken = 0;        // how many fields were read
        std::size_t searched = 0;     // fields of a record that searches have passed
        std::size_t index_begin = 0;  // its part of index_ runs from here to the end
        std::size_t read_begin = 0;   // likewise, of read_
    };
    struct IndexEntry {
        std::size_t name;
        const std::byte* field;

        auto operator<=>(const IndexEntry&) const noexcept = default;
    };

    bool on_integer(std::string_view name, std::int64_t& value) override;
    bool on_real(std::string_view name, float& value) override;
    bool on_real(std::string_view name, double& value) override;
    bool on_text(std::string_view name, std::string_view& value) override;
    bool on_record(std::string_view name) override { return open(name, WireKind::record); }
    bool on_list(std::string_view name, std::size_t& size) override;
    void on_close() override;

    [[nodiscard]] bool stopped() const noexcept {
        return fault_ != WireFault::none && fault_ != WireFault::mismatch;
    }
    [[nodiscard]] bool is_noted() const noexcept { return notes_ != nullptr && depth_ > notes_depth_; }
    template <class Use>
    bool read(std::string_view name, Use use);
    template <class Use>
    bool read_slowly(std::string_view name, Use use);
    const std::byte* find_out_of_order(std::string_view name);
    const std::byte* search(Level& level, std::size_t name);
    const std::byte* search_index(const Level& level, std::size_t name);
    bool open(std::string_view name, WireKind kind);
    bool take_whole_real(WireKind kind, std::uint64_t bits, std::string_view name, std::int64_t& value);
    bool wrong_kind(std::string_view name, WireKind found, WireKind wanted);
    bool begin_mismatch(std::string_view name);
    void write_path(std::string_view name);
    void note_unread();
    void note(Adjustment::Kind kind, std::string_view name);

    WireFile file_;
    std::array<Level, wire_max_depth + 1> levels_{};
    std::size_t depth_ = 0;
    Level* level_ = levels_.data();  // the one at `depth_`
    Vec<IndexEntry> index_;
    Vec<const std::byte*> read_{index_.memory()};     // the fields that were read out of order
    Vec<std::size_t> former_names_{index_.memory()};  // of the next field
    FieldNotes* notes_ = nullptr;
    std::string_view subject_;
    std::size_t notes_depth_ = 0;
    std::pmr::string message_;
    WireFault fault_ = file_.fault();
};

// A hash of names, values and structure that is equal on every platform. It is not cryptographic.
class WireHasher final : public Archive {
public:
    explicit WireHasher(std::uint32_t game_version = 0) noexcept : Archive(Mode::hashes, game_version) {}

    [[nodiscard]] std::uint64_t value() const noexcept { return mix(sum()); }

private:
    bool on_text(std::string_view name, std::string_view& value) override {
        return fold(name, ~hash_text(value));
    }
};

// Visits nothing, for the purposes that only look for obstacles.
class NoArchive final : public Archive {
public:
    NoArchive() noexcept : Archive(Mode::writes, 0) {}
};

// The first field that differs between two files, as `work[3].process.fuel: 4 != 5`; empty if none does.
// An element with a text field called "name" shows as `work[3]("fuse")`.
std::pmr::string first_difference(std::pmr::memory_resource* memory, std::span<const std::byte> a,
                                  std::span<const std::byte> b);
// At most `most` of them, the game's first. Nodes are matched by their ids.
std::pmr::vector<std::pmr::string> differences(std::pmr::memory_resource* memory,
                                               std::span<const std::byte> a, std::span<const std::byte> b,
                                               std::size_t most);
// The same for the game's data alone, without the named fields that only one of the two has.
std::pmr::vector<std::pmr::string> differences_in_data(std::pmr::memory_resource* memory,
                                                       std::span<const std::byte> a,
                                                       std::span<const std::byte> b, std::size_t most);

}  // namespace tactus::detail
