#include "core/runtime_memory.hpp"

namespace tactus::detail {
namespace {

constexpr std::size_t grain = Gaps::grain;

// These allow for pools that grow by half, and for the gaps that they leave. The tests of reserving fill each
// kind of pool against them.
constexpr std::size_t first_pages = std::size_t{4} << 20;
constexpr std::size_t bytes_per_entity = 256;
constexpr std::size_t bytes_per_work = 1536;
constexpr std::size_t bytes_per_message = 512;

constexpr std::size_t whole_grains(std::size_t size) noexcept {
    return (std::max<std::size_t>(size, 1) + grain - 1) / grain * grain;
}

std::size_t room_for(const Reserve& reserve) noexcept {
    // An absurd count must not wrap round to a small size.
    const auto times = [](std::size_t count, std::size_t size) {
        return std::min(count, SIZE_MAX / 16 / size) * size;
    };
    const std::size_t room = times(reserve.entities, bytes_per_entity) + times(reserve.work, bytes_per_work) +
                             times(reserve.messages, bytes_per_message) + times(reserve.bytes, 1);
    return room == 0 ? 0 : whole_grains(room + first_pages);
}

std::uintptr_t address(const void* pointer) noexcept {
    return reinterpret_cast<std::uintptr_t>(pointer);
}

}  // namespace

Memory& source_of(const Config& config) noexcept {
    return config.memory != nullptr ? *config.memory : *std::pmr::new_delete_resource();
}

RuntimeMemory::RuntimeMemory(const Config& config, Allocate from_source)
    : source_(source_of(config)), from_source_(from_source), reserved_(room_for(config.reserve)) {
    if (reserved_ == 0) return;
    block_ = take_from_source(reserved_, grain);
    gaps_.give(block_, reserved_);
}

RuntimeMemory::~RuntimeMemory() {
    if (block_ != nullptr) source_.deallocate(block_, reserved_, grain);
}

void* RuntimeMemory::do_allocate(std::size_t size, std::size_t alignment) {
    peak_ = std::max(peak_, bytes_ += size);
    void* const piece = alignment <= grain ? gaps_.take(whole_grains(size)) : nullptr;
    return piece != nullptr ? piece : take_from_source(size, alignment);
}

void RuntimeMemory::do_deallocate(void* block, std::size_t size, std::size_t alignment) {
    bytes_ -= size;
    if (address(block) - address(block_) >= reserved_) return source_.deallocate(block, size, alignment);
    gaps_.give(block, whole_grains(size));
}

}  // namespace tactus::detail
