#pragma once

// Users' objects, and the library's own blocks of varying size.
//
// They lie in slabs that are neither moved nor freed while the store lives, so a restored object is where it
// was, and pointers into it hold. A reference is a slab's number and an offset. Blocks are cut from the
// newest slab, and freed ones wait in a list for each size.

#include "core/pool.hpp"

#include <tactus/detail/type.hpp>

#include <array>
#include <bit>

namespace tactus::detail {

// Set in references to definitions, which last for the runtime's life and are outside snapshots.
inline constexpr std::uint32_t permanent_bit = 1U << 31;
TACTUS_INLINE Ref as_permanent(Ref ref) noexcept {
    return Ref(ref.number | permanent_bit);
}
// The reference as its own store knows it.
TACTUS_INLINE Ref in_store(Ref ref) noexcept {
    return Ref(ref.number & ~permanent_bit);
}

class Store {
public:
    explicit Store(Memory& memory) noexcept : slabs_(memory), managed_(memory) {}
    Store(Store&& other) noexcept;
    Store& operator=(Store&& other) noexcept;
    // Destroys the objects here, and copies the other's to the same references. They must all be copyable.
    Store& operator=(const Store& other);
    ~Store();

    // Raw bytes, not initialised.
    TACTUS_INLINE Ref allocate(std::size_t size) {
        const std::size_t units = 2 + ((std::max<std::size_t>(size, 1) - 1) / sizeof(Header));
        const SizeClass fit = classify(static_cast<std::uint32_t>(units));
        Ref& first_free = books_.free[fit.number];
        if (first_free == 0) first_free = cut(fit);
        const Ref ref = first_free;
        Header& head = header(ref);
        first_free = Ref(head.link);
        head.type = nullptr;
        return ref;
    }
    // A moved, copied or default object; the type must allow that.
    Ref make(const Source& source);
    // Runs the object's destructor, which may use the store.
    TACTUS_INLINE void free(Ref ref) noexcept {
        Header& head = header(ref);
        if (head.type != nullptr && !head.type->trivial) destroy(ref);
        head.link = std::exchange(books_.free[head.size_class], ref);
    }
    // Destroys everything, and keeps the slabs.
    void clear() noexcept;

    [[nodiscard]] void* get(Ref ref) const noexcept { return &header(ref) + 1; }
    // Null for raw bytes.
    [[nodiscard]] const Type* type(Ref ref) const noexcept { return header(ref).type; }
    [[nodiscard]] bool copyable() const noexcept { return books_.uncopyable == 0; }
    // Whether no object has a destructor to run.
    [[nodiscard]] bool plain() const noexcept { return managed_.empty(); }

private:
    friend class Validator;

    struct alignas(object_alignment) Header {
        const Type* type;
        std::uint32_t size_class;
        std::uint32_t link;  // the next free block, or the position in `managed_`
    };
    struct Slab {
        Header* units;
        std::uint32_t capacity;
        std::uint32_t used;
    };
    static constexpr unsigned offset_bits = 12;
    static constexpr std::uint32_t slab_units = 1U << offset_bits;
    struct Books {
        std::array<Ref, 416> free{};
        std::uint32_t slabs_used = 0;
        std::uint32_t cutting = 0;  // the slab that small blocks come from, plus one
        std::uint32_t uncopyable = 0;
    };

    // Sizes are in units of 16 bytes: exact up to 256 units, then eight sizes for each doubling.
    struct SizeClass {
        std::uint32_t number;
        std::uint32_t units;
    };

    static SizeClass classify(std::uint32_t units) noexcept {
        if (units <= 256) return {units, units};
        const auto shift = static_cast<std::uint32_t>(std::bit_width(units - 1)) - 4;
        const std::uint32_t steps = ((units - 1) >> shift) + 1;
        return {208 + (shift * 8) + steps, steps << shift};
    }
    [[nodiscard]] Header& header(Ref ref) const noexcept {
        return (slabs_[ref.number >> offset_bits].units + (ref.number & (slab_units - 1)))[-1];
    }
    // A free block that is in no list.
    Ref cut(SizeClass fit);
    void destroy(Ref ref) noexcept;
    std::uint32_t take_slab(std::uint32_t units);
    void add_slab(std::uint32_t units);

    Vec<Slab> slabs_;
    Vec<Ref> managed_;  // objects that need more than their bytes copied
    Books books_;
};

}  // namespace tactus::detail
