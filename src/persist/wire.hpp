#pragma once

// The archives through which state is saved, loaded, hashed and compared. Each starts in the root record.

#include "persist/wire_format.hpp"

#include <tactus/visitor.hpp>

namespace tactus::detail {

class WireWriter final : public Archive {
public:
    explicit WireWriter(std::pmr::memory_resource* memory)
        : Archive(false), tree_(memory), names_(memory), slots_(64, memory) {}

    // The whole file, or nothing if `too_deep()`.
    [[nodiscard]] std::pmr::vector<std::byte> finish();
    // Whether a record or list did not open because `wire_max_depth` were open already.
    [[nodiscard]] bool too_deep() const noexcept { return too_deep_; }

    bool integer(std::string_view name, std::int64_t& value) override;
    bool real(std::string_view name, float& value) override;
    bool real(std::string_view name, double& value) override;
    bool text(std::string_view name, std::string_view& value) override;
    bool open_record(std::string_view name) override { return open(name, WireKind::record); }
    // The list holds what is written before `close`, whatever `size` says.
    bool open_list(std::string_view name, std::size_t&) override { return open(name, WireKind::list); }
    void close() override;
    void mismatch(std::string_view /*name*/) override {}

private:
    struct Name {
        std::uint64_t hash = 0;
        std::size_t index = 0;   // 0 marks a free slot
        std::size_t offset = 0;  // in names_
        std::size_t size = 0;
    };
    struct Level {
        std::size_t begin = 0;  // in tree_, after the byte kept for the length
        bool is_list = false;
    };

    std::size_t intern(std::string_view name);
    std::size_t add_name(Name& slot, std::uint64_t hash, std::string_view name);
    std::byte* room(std::size_t size);
    std::byte* begin_field(std::string_view name, WireKind kind, std::size_t extra = 0);
    bool end_field(const std::byte* end) noexcept;
    bool open(std::string_view name, WireKind kind);

    std::pmr::vector<std::byte> tree_;
    std::size_t used_ = 0;               // of tree_
    std::pmr::vector<std::byte> names_;  // as in the file
    std::pmr::vector<Name> slots_;       // a hash table, at most half full
    std::size_t name_count_ = 0;
    std::array<Level, wire_max_depth + 1> levels_{};
    std::size_t depth_ = 0;
    bool too_deep_ = false;
};

// Reads `bytes`, which must outlive it and the texts that it gives out.
class WireReader final : public Archive {
public:
    WireReader(std::pmr::memory_resource* memory, std::span<const std::byte> bytes);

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

    bool integer(std::string_view name, std::int64_t& value) override;
    bool real(std::string_view name, float& value) override;
    bool real(std::string_view name, double& value) override;
    bool text(std::string_view name, std::string_view& value) override;
    bool open_record(std::string_view name) override { return open(name, WireKind::record); }
    bool open_list(std::string_view name, std::size_t& size) override;
    void close() override;
    void mismatch(std::string_view name) override;

private:
    struct Level {
        WireField field;
        const std::byte* next = nullptr;
        std::size_t taken = 0;        // elements of a list
        std::size_t searched = 0;     // fields of a record that searches have passed
        std::size_t index_begin = 0;  // its part of index_ runs from here to the end
    };
    using IndexEntry = std::pair<std::size_t, const std::byte*>;  // a name, and a field that has it

    [[nodiscard]] bool stopped() const noexcept {
        return fault_ != WireFault::none && fault_ != WireFault::mismatch;
    }
    bool find(std::string_view name, WireField& field);
    const std::byte* search(Level& level, std::string_view name);
    const std::byte* search_index(const Level& level, std::size_t name);
    bool open(std::string_view name, WireKind kind);
    bool wrong_kind(std::string_view name, WireKind found, WireKind wanted);
    bool begin_mismatch(std::string_view name);
    void write_path(std::string_view name);

    WireFile file_;
    std::array<Level, wire_max_depth + 1> levels_{};
    std::size_t depth_ = 0;
    std::pmr::vector<IndexEntry> index_;
    std::pmr::string message_;
    WireFault fault_ = file_.fault();
};

// A hash of names, values and structure that is equal on every platform. It is not cryptographic.
class WireHasher final : public Archive {
public:
    WireHasher() noexcept : Archive(false) {}

    [[nodiscard]] std::uint64_t value() const noexcept { return hash_step(hash_step(state_, 0), 0); }

    bool integer(std::string_view name, std::int64_t& value) override {
        return add(name, WireKind::integer, static_cast<std::uint64_t>(value));
    }
    bool real(std::string_view name, float& value) override {
        return add(name, WireKind::f32, portable_bits(value));
    }
    bool real(std::string_view name, double& value) override {
        return add(name, WireKind::f64, portable_bits(value));
    }
    bool text(std::string_view name, std::string_view& value) override {
        return add(name, WireKind::text, hash_text(value));
    }
    bool open_record(std::string_view name) override { return add(name, WireKind::record, 0); }
    bool open_list(std::string_view name, std::size_t&) override { return add(name, WireKind::list, 0); }
    void close() override { state_ = hash_step(state_, ~std::uint64_t{0}); }
    void mismatch(std::string_view /*name*/) override {}

private:
    bool add(std::string_view name, WireKind kind, std::uint64_t bits) noexcept {
        state_ = hash_step(hash_step(state_, hash_text(name) + static_cast<std::uint64_t>(kind)), bits);
        return true;
    }

    std::uint64_t state_ = 0x7461'6374'7573'0001U;
};

// The first field that differs between two files, as `work[3].process.fuel: 4 != 5`; empty if none does.
// An element with a text field called "name" shows as `work[3]("fuse")`.
std::pmr::string first_difference(std::pmr::memory_resource* memory, std::span<const std::byte> a,
                                  std::span<const std::byte> b);

}  // namespace tactus::detail
