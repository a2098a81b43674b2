#include "core/objects.hpp"

namespace tactus::detail {

Store::Store(Store&& other) noexcept
    : slabs_(std::move(other.slabs_)),
      managed_(std::move(other.managed_)),
      books_(std::exchange(other.books_, {})) {}

Store& Store::operator=(Store&& other) noexcept {
    slabs_ = std::move(other.slabs_);
    managed_ = std::move(other.managed_);
    std::swap(books_, other.books_);
    return *this;
}

Store& Store::operator=(const Store& other) {
    if (this == &other) return *this;
    clear();
    books_ = other.books_;
    for (std::uint32_t i = 0; i < books_.slabs_used; ++i) {
        const Slab& from = other.slabs_[i];
        // A slab that is there fits: a snapshot belongs to one runtime, whose slabs never change in size.
        if (i == slabs_.size()) add_slab(from.capacity);
        slabs_[i].used = from.used;
        std::memcpy(slabs_[i].units, from.units, from.used * sizeof(Header));
    }
    managed_ = other.managed_;
    for (const Ref ref : managed_) type(ref)->copy(get(ref), other.get(ref));
    return *this;
}

Store::~Store() {
    clear();
    for (const Slab slab : slabs_) slabs_.memory().deallocate(slab.units, slab.capacity * sizeof(Header), 64);
}

void Store::clear() noexcept {
    while (!managed_.empty()) free(managed_.back());
    books_ = {};
}

Ref Store::make(const Source& source) {
    const Type& type = *source.type;
    const Ref ref = allocate(type.size);
    Header& head = header(ref);
    head.type = &type;
    if (source.object == nullptr) {
        type.construct(get(ref));
    } else if (source.movable) {
        type.move(get(ref), source.object);
    } else {
        type.copy(get(ref), source.object);
    }
    if (!type.trivial) {
        head.link = static_cast<std::uint32_t>(managed_.size());
        managed_.push_back(ref);
        if (type.copy == nullptr) ++books_.uncopyable;
    }
    return ref;
}

TACTUS_NOINLINE void Store::destroy(Ref ref) noexcept {
    const Header& head = header(ref);
    const Ref last = managed_.pop_back();
    if (last != ref) managed_[header(last).link = head.link] = last;
    if (head.type->copy == nullptr) --books_.uncopyable;
    head.type->destroy(get(ref));
}

TACTUS_RARE Ref Store::cut(SizeClass fit) {
    const std::uint32_t units = fit.units;
    std::uint32_t number = books_.cutting - 1;
    if (units > slab_units / 4) {
        number = take_slab(units);
    } else if (books_.cutting == 0 || slabs_[number].used + units > slab_units) {
        number = take_slab(slab_units);
        books_.cutting = number + 1;
    }
    const std::uint32_t offset = slabs_[number].used;
    slabs_[number].used += units;
    slabs_[number].units[offset] = {.type = nullptr, .size_class = fit.number, .link = 0};
    return Ref((number << offset_bits) + offset + 1);
}

// A rollback leaves spare slabs, which are taken in the same order when the run repeats. One that is too
// small is passed over, since a snapshot may still need it where it is.
std::uint32_t Store::take_slab(std::uint32_t units) {
    for (;;) {
        if (books_.slabs_used == slabs_.size()) add_slab(units);
        const std::uint32_t number = books_.slabs_used++;
        slabs_[number].used = 0;
        if (slabs_[number].capacity >= units) return number;
    }
}

void Store::add_slab(std::uint32_t units) {
    slabs_.push_back({static_cast<Header*>(slabs_.memory().allocate(units * sizeof(Header), 64)), units, 0});
}

}  // namespace tactus::detail
