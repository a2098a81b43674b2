#pragma once

// The bytes of what a `once` returned, as docs/save-format.md describes them. They are the same on every
// platform, and hold the result's whole shape, so that a reader of another shape notices.

#include "core/vec.hpp"

#include <tactus/detail/archive.hpp>

namespace tactus::detail {

inline constexpr std::size_t max_result_size = std::size_t{16} << 20;

enum class ResultTag : std::uint8_t { integer, f32, f64, text, record, list, end };

class ResultWriter final : public Archive {
public:
    // It adds to `out`.
    ResultWriter(Vec<std::byte>& out, std::uint32_t game_version);

    [[nodiscard]] bool too_deep() const noexcept { return too_deep_; }

private:
    bool on_integer(std::string_view name, std::int64_t& value) override;
    bool on_real(std::string_view name, float& value) override;
    bool on_real(std::string_view name, double& value) override;
    bool on_text(std::string_view name, std::string_view& value) override;
    bool on_record(std::string_view name) override { return open(name, ResultTag::record, 0); }
    bool on_list(std::string_view name, std::size_t& size) override {
        return open(name, ResultTag::list, size);
    }
    void on_close() override;

    bool open(std::string_view name, ResultTag tag, std::size_t size);
    bool put(std::string_view name, ResultTag tag, std::uint64_t number);

    Vec<std::byte>& out_;
    std::size_t depth_ = 0;
    bool too_deep_ = false;
};

// The bytes may be forged.
class ResultReader final : public Archive {
public:
    explicit ResultReader(std::span<const std::byte> bytes) noexcept;

    // Whether all was read, and as what it was written.
    [[nodiscard]] bool fitted() const noexcept { return fits_ && at_ == end_; }

    void mismatch(std::string_view /*name*/) override { fits_ = false; }
    void formerly(std::string_view name) override;

private:
    bool on_integer(std::string_view name, std::int64_t& value) override;
    bool on_real(std::string_view name, float& value) override;
    bool on_real(std::string_view name, double& value) override;
    bool on_text(std::string_view name, std::string_view& value) override;
    bool on_record(std::string_view name) override;
    bool on_list(std::string_view name, std::size_t& size) override;
    void on_close() override;

    bool open(std::string_view name, ResultTag tag, std::size_t& size);
    bool take(std::string_view name, ResultTag tag, std::uint64_t& number) noexcept;
    // The same, for a number that is a count of what follows.
    bool take_size(std::string_view name, ResultTag tag, std::size_t& size) noexcept;

    const std::byte* at_;
    const std::byte* end_;
    std::size_t depth_ = 0;
    bool renamed_ = false;  // the next field has one of its former names
    bool fits_ = true;
};

}  // namespace tactus::detail
