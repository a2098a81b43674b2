#pragma once

// The primitives behind a Visitor. A reader leaves a field alone, and returns false, if it is absent. The
// elements of a list have empty names.
//
// Hashing a number is a few instructions, which a virtual call would treble, so that is done here.

#include <tactus/detail/push_macros.hpp>

#include <tactus/detail/always_inline.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

namespace tactus::detail {

// Processors disagree on a NaN's sign and payload, so all NaNs become one.
inline std::uint32_t portable_bits(float value) noexcept {
    const auto bits = std::bit_cast<std::uint32_t>(value);
    return (bits << 1) > 0xFF00'0000U ? 0x7FC0'0000U : bits;
}
inline std::uint64_t portable_bits(double value) noexcept {
    const auto bits = std::bit_cast<std::uint64_t>(value);
    return (bits << 1) > 0xFFE0'0000'0000'0000U ? 0x7FF8'0000'0000'0000U : bits;
}

class Archive {
public:
    enum class Mode : std::uint8_t { writes, reads, hashes };

    // What the next integer stands for.
    enum class Meaning : std::uint8_t { number, time, id };

    Archive(const Archive&) = delete;
    Archive& operator=(const Archive&) = delete;

    [[nodiscard]] bool reads() const noexcept { return mode_ == Mode::reads; }
    [[nodiscard]] bool hashes() const noexcept { return mode_ == Mode::hashes; }
    // The game's own, which the fields are of.
    [[nodiscard]] std::uint32_t version() const noexcept { return version_; }

    TACTUS_ALWAYS_INLINE bool integer(std::string_view name, std::int64_t& value) {
        return hashes() ? fold(name, static_cast<std::uint64_t>(value)) : on_integer(name, value);
    }
    bool real(std::string_view name, float& value) {
        return hashes() ? fold(name, portable_bits(value) + real_mark) : on_real(name, value);
    }
    bool real(std::string_view name, double& value) {
        return hashes() ? fold(name, portable_bits(value) + real_mark) : on_real(name, value);
    }
    // A reader points `value` into its input.
    bool text(std::string_view name, std::string_view& value) { return on_text(name, value); }
    // `close` follows each record or list that opened.
    TACTUS_ALWAYS_INLINE bool open_record(std::string_view name) {
        return hashes() ? fold(name, open_mark) : on_record(name);
    }
    TACTUS_ALWAYS_INLINE bool open_list(std::string_view name, std::size_t& size) {
        return hashes() ? fold(name, ~open_mark) : on_list(name, size);
    }
    void close() { hashes() ? void(fold({}, close_mark)) : on_close(); }

    void mean(Meaning meaning) noexcept {
        if (wants_meaning_) meaning_ = meaning;
    }
    // The field holds what its type cannot.
    virtual void mismatch(std::string_view /*name*/) {}
    // The next field may also be found under this name.
    virtual void formerly(std::string_view /*name*/) {}

protected:
    Archive(Mode mode, std::uint32_t version, bool wants_meaning = false) noexcept
        : version_(version), mode_(mode), wants_meaning_(wants_meaning) {}
    ~Archive() = default;

    // Of a name, only what the compiler can always work out ahead of time goes in.
    TACTUS_ALWAYS_INLINE bool fold(std::string_view name, std::uint64_t bits) noexcept {
        const auto letter = [name](std::size_t i) {
            return std::uint64_t{static_cast<unsigned char>(name[i])};
        };
        const std::size_t size = name.size();
        const std::uint64_t key =
            size == 0
                ? 0
                : (size << 24 ^ letter(0) << 16 ^ letter(size / 2) << 8 ^ letter(size - 1)) & 0x3FFF'FFFFU;
        sum_ = std::rotl((sum_ ^ (bits + key)) * 0x9E37'79B9'7F4A'7C15U, 29);
        return true;
    }
    [[nodiscard]] std::uint64_t sum() const noexcept { return sum_; }
    Meaning take_meaning() noexcept { return std::exchange(meaning_, Meaning::number); }
    void set_version(std::uint32_t version) noexcept { version_ = version; }

private:
    static constexpr std::uint64_t real_mark = 0x2545'F491U;
    static constexpr std::uint64_t open_mark = 0x1331'11EBU;
    static constexpr std::uint64_t close_mark = 0x33BC'C909U;

    virtual bool on_integer(std::string_view /*name*/, std::int64_t& /*value*/) { return true; }
    virtual bool on_real(std::string_view /*name*/, float& /*value*/) { return true; }
    virtual bool on_real(std::string_view /*name*/, double& /*value*/) { return true; }
    virtual bool on_text(std::string_view /*name*/, std::string_view& /*value*/) { return true; }
    virtual bool on_record(std::string_view /*name*/) { return true; }
    virtual bool on_list(std::string_view /*name*/, std::size_t& /*size*/) { return true; }
    virtual void on_close() {}

    std::uint64_t sum_ = 0x7461'6374'7573'0002U;
    std::uint32_t version_;
    Mode mode_;
    bool wants_meaning_;
    Meaning meaning_ = Meaning::number;
};

}  // namespace tactus::detail

#include <tactus/detail/pop_macros.hpp>
