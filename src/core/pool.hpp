#pragma once

#include "core/index.hpp"
#include "core/vec.hpp"

namespace tactus::detail {

// An array of plain data that grows by pages, so that a reference survives any callback. `I` indexes it.
template <class T, class I = std::uint32_t>
class Paged {
public:
    explicit Paged(Memory& memory) noexcept : pages_(memory) {}
    Paged(Paged&& other) noexcept : pages_(std::move(other.pages_)), size_(std::exchange(other.size_, 0)) {}
    Paged& operator=(Paged&& other) noexcept {
        pages_ = std::move(other.pages_);
        std::swap(size_, other.size_);
        return *this;
    }
    Paged& operator=(const Paged& other) {
        if (this == &other) return *this;
        reserve(size_ = other.size_);
        for (std::size_t done = 0; done < size_; done += page_size) {
            const std::size_t count = std::min<std::size_t>(size_ - done, page_size);
            std::memcpy(static_cast<void*>(pages_[done >> page_bits]), other.pages_[done >> page_bits],
                        count * sizeof(T));
        }
        return *this;
    }
    TACTUS_RARE ~Paged() {
        for (T* page : pages_) pages_.memory().deallocate(page, page_size * sizeof(T), 64);
    }

    T& operator[](I i) noexcept { return at(i); }
    const T& operator[](I i) const noexcept { return at(i); }
    [[nodiscard]] std::uint32_t size() const noexcept { return size_; }

    TACTUS_RARE I push_back(const T& item) {
        reserve(std::size_t{size_} + 1);
        at(size_) = item;
        return I(size_++);
    }

    void grow_to(std::uint32_t count, const T& item) {
        reserve(count);
        while (size_ < count) at(size_++) = item;
    }
    void reserve(std::size_t count) {
        while (pages_.size() * page_size < count) add_page();
    }

private:
    static_assert(std::is_trivially_copyable_v<T>);
    // Small pages keep small runtimes, and all snapshots, from holding much that is unused. With eight bits,
    // finding a place in one is a single instruction.
    static constexpr unsigned page_bits = sizeof(T) <= 64 ? 8 : 6;
    static constexpr std::uint32_t page_size = 1U << page_bits;

    [[nodiscard]] TACTUS_INLINE T& at(std::uint32_t i) const noexcept {
        return pages_[i >> page_bits][i & (page_size - 1)];
    }
    TACTUS_RARE void add_page() {
        pages_.push_back(static_cast<T*>(pages_.memory().allocate(page_size * sizeof(T), 64)));
    }

    Vec<T*> pages_;
    std::uint32_t size_ = 0;
};

// Records whose slots are layout, not logical state. A free one's first four bytes link it to the next.
template <class T>
class Pool {
public:
    explicit Pool(Memory& memory) noexcept : items_(memory) {}

    T& operator[](std::same_as<RecordIndex> auto i) noexcept { return items_[i]; }
    const T& operator[](std::same_as<RecordIndex> auto i) const noexcept { return items_[i]; }

    RecordIndex add(const T& item = {}) {
        const RecordIndex slot = take();
        items_[slot] = item;
        return slot;
    }
    // The record is not initialised.
    RecordIndex take() {
        if (free_ == 0) [[unlikely]] {
            if (items_.size() == 0) items_.push_back({});
            return items_.push_back({});
        }
        const RecordIndex slot = free_;
        std::memcpy(&free_, &items_[slot], sizeof free_);
        return slot;
    }
    void remove(std::same_as<RecordIndex> auto slot) noexcept {
        std::memcpy(static_cast<void*>(&items_[slot]), &free_, sizeof free_);
        free_ = slot;
    }
    // Of all slots, the free ones and the unused slot zero too.
    [[nodiscard]] RecordIndex size() const noexcept { return items_.size(); }

private:
    friend class Validator;

    Paged<T> items_;
    RecordIndex free_ = 0;
};

// An intrusive list in the order of joining, given as its first member. The first's `previous` is the last.
// `links(i)` gives the Links of member i.
template <class I>
struct Links {
    I next;
    I previous;
};

template <class I, class LinksOf>
TACTUS_INLINE void link_last(I& first, std::type_identity_t<I> member, LinksOf links) noexcept {
    if (first == 0) {
        first = member;
        links(member) = {0, member};
        return;
    }
    const I last = std::exchange(links(first).previous, member);
    links(last).next = member;
    links(member) = {0, last};
}

template <class I, class LinksOf>
TACTUS_INLINE void unlink(I& first, std::type_identity_t<I> member, LinksOf links) noexcept {
    const Links<I> own = links(member);
    (member == first ? first : links(own.previous).next) = own.next;
    if (first != 0) links(own.next != 0 ? own.next : first).previous = own.previous;
}

}  // namespace tactus::detail
