#pragma once

#include "core/vec.hpp"

namespace tactus::detail {

// A slot of a pool. Zero is none.
using Index = std::uint32_t;

// An array of plain data that grows by pages, so that a reference survives any callback.
template <class T>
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
    ~Paged() {
        for (T* page : pages_) pages_.memory().deallocate(page, page_size * sizeof(T), 64);
    }

    T& operator[](Index i) noexcept { return pages_[i >> page_bits][i & (page_size - 1)]; }
    const T& operator[](Index i) const noexcept { return pages_[i >> page_bits][i & (page_size - 1)]; }
    [[nodiscard]] Index size() const noexcept { return size_; }

    TACTUS_RARE Index push_back(const T& item) {
        reserve(std::size_t{size_} + 1);
        (*this)[size_] = item;
        return size_++;
    }
    void clear() noexcept { size_ = 0; }
    void reserve(std::size_t count) {
        while (pages_.size() * page_size < count) [[unlikely]]
            add_page();
    }

private:
    static_assert(std::is_trivially_copyable_v<T>);
    // Small pages keep small runtimes, and all snapshots, from holding much that is unused. With eight bits,
    // finding a place in one is a single instruction.
    static constexpr unsigned page_bits = 8;
    static constexpr Index page_size = 1U << page_bits;

    TACTUS_RARE void add_page() {
        pages_.push_back(static_cast<T*>(pages_.memory().allocate(page_size * sizeof(T), 64)));
    }

    Vec<T*> pages_;
    Index size_ = 0;
};

// Records whose slots are layout, not logical state. A free one's first four bytes link it to the next.
template <class T>
class Pool {
public:
    explicit Pool(Memory& memory) noexcept : items_(memory) {}

    T& operator[](Index i) noexcept { return items_[i]; }
    const T& operator[](Index i) const noexcept { return items_[i]; }

    Index add(const T& item = {}) {
        const Index slot = take();
        items_[slot] = item;
        return slot;
    }
    // The record is not initialised.
    Index take() {
        if (free_ == 0) [[unlikely]] {
            if (items_.size() == 0) items_.push_back({});
            return items_.push_back({});
        }
        const Index slot = free_;
        std::memcpy(&free_, &items_[slot], sizeof free_);
        return slot;
    }
    void remove(Index slot) noexcept {
        std::memcpy(static_cast<void*>(&items_[slot]), &free_, sizeof free_);
        free_ = slot;
    }
    void reserve(std::size_t count) { items_.reserve(count); }

private:
    friend class Validator;

    Paged<T> items_;
    Index free_ = 0;
};

// An intrusive list in the order of joining, given as its first member. The first's `previous` is the last.
// `links(i)` gives the Links of member i.
struct Links {
    Index next;
    Index previous;
};

template <class I, class LinksOf>
TACTUS_INLINE void link_last(I& first, I member, Links& own, LinksOf links) noexcept {
    if (first == 0) {
        first = member;
        own = {0, member};
        return;
    }
    const I last = std::exchange(links(first).previous, member);
    links(last).next = member;
    own = {0, last};
}
template <class I, class LinksOf>
void link_last(I& first, I member, LinksOf links) noexcept {
    link_last(first, member, links(member), links);
}

template <class I, class LinksOf>
TACTUS_INLINE void unlink(I& first, I member, Links own, LinksOf links) noexcept {
    if (member == first) {
        first = own.next;
    } else {
        links(own.previous).next = own.next;
    }
    if (first != 0) links(own.next != 0 ? own.next : first).previous = own.previous;
}
template <class I, class LinksOf>
void unlink(I& first, I member, LinksOf links) noexcept {
    unlink(first, member, links(member), links);
}

}  // namespace tactus::detail
