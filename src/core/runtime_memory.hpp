#pragma once

// A runtime's memory: it counts what the pools take, and holds the room that the config reserves.
//
// Which pools a given amount of work fills depends on its kinds, clocks and properties, so the reserve is
// one block that all of them draw on.

#include "core/gaps.hpp"
#include "core/vec.hpp"

#include <tactus/config.hpp>

namespace tactus::detail {

// The config's resource, or the default one.
Memory& source_of(const Config& config) noexcept;

class RuntimeMemory final : public Memory, Fixed {
public:
    RuntimeMemory(const Config& config, Allocate from_source);
    ~RuntimeMemory() override;

    // For whatever may outlive the runtime. It may throw, so only `noexcept` code may allocate from it.
    [[nodiscard]] Memory& source() const noexcept { return source_; }
    // Memory of the source that is not counted here. It ends the program if there is none.
    [[nodiscard]] void* take_from_source(std::size_t size, std::size_t alignment) const noexcept {
        return from_source_(source_, size, alignment);
    }
    [[nodiscard]] std::size_t bytes() const noexcept { return bytes_; }
    [[nodiscard]] std::size_t peak() const noexcept { return peak_; }

private:
    void* do_allocate(std::size_t size, std::size_t alignment) override;
    void do_deallocate(void* block, std::size_t size, std::size_t alignment) override;
    [[nodiscard]] bool do_is_equal(const Memory& other) const noexcept override { return this == &other; }

    Memory& source_;
    Allocate from_source_;
    std::size_t reserved_;
    void* block_ = nullptr;
    Gaps gaps_;
    std::size_t bytes_ = 0;
    std::size_t peak_ = 0;
};

}  // namespace tactus::detail
