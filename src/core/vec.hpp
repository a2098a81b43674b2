#pragma once

#include "core/assert.hpp"
#include "core/hints.hpp"

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <memory_resource>
#include <span>
#include <type_traits>
#include <utility>

namespace tactus::detail {

using Memory = std::pmr::memory_resource;

// The base of what is neither copied nor moved.
struct Fixed {
    Fixed() = default;
    Fixed(const Fixed&) = delete;
    Fixed& operator=(const Fixed&) = delete;
};

// A growing array of plain data. Assigning copies bytes into the room that it has, and it never shrinks.
template <class T>
class Vec {
    static_assert(std::is_trivially_copyable_v<T>);

public:
    explicit Vec(Memory& memory) noexcept : memory_(&memory) {}
    Vec(const Vec&) = delete;
    Vec(Vec&& other) noexcept : memory_(other.memory_) { swap(other); }
    Vec& operator=(Vec&& other) noexcept {
        swap(other);
        return *this;
    }
    Vec& operator=(const Vec& other) {
        if (this == &other) return *this;
        clear();
        append(other);
        return *this;
    }
    ~Vec() { deallocate(); }

    [[nodiscard]] std::size_t size() const noexcept { return static_cast<std::size_t>(end_ - begin_); }
    [[nodiscard]] std::size_t capacity() const noexcept { return static_cast<std::size_t>(limit_ - begin_); }
    [[nodiscard]] bool empty() const noexcept { return end_ == begin_; }
    [[nodiscard]] Memory& memory() const noexcept { return *memory_; }
    T* data() noexcept { return begin_; }
    T* begin() noexcept { return begin_; }
    T* end() noexcept { return end_; }
    T& back() noexcept { return end_[-1]; }
    T& operator[](std::size_t i) noexcept { return begin_[i]; }
    [[nodiscard]] const T* data() const noexcept { return begin_; }
    [[nodiscard]] const T* begin() const noexcept { return begin_; }
    [[nodiscard]] const T* end() const noexcept { return end_; }
    [[nodiscard]] const T& back() const noexcept { return end_[-1]; }
    const T& operator[](std::size_t i) const noexcept { return begin_[i]; }

    TACTUS_INLINE void push_back(T item) {
        if (end_ == limit_) grow(size() + 1);
        *end_++ = item;
    }
    [[nodiscard]] bool full() const noexcept { return end_ == limit_; }
    T pop_back() noexcept {
        TACTUS_ASSERT(!empty());
        return *--end_;
    }
    void clear() noexcept { end_ = begin_; }
    void truncate(std::size_t count) noexcept {
        TACTUS_ASSERT(count <= size());
        end_ = begin_ + count;
    }
    // Items may be written from the place that this returns, and then counted by `end_at`.
    TACTUS_INLINE T* room_for(std::size_t count) {
        if (static_cast<std::size_t>(limit_ - end_) < count) grow(size() + count);
        return end_;
    }
    void end_at(T* end) noexcept {
        TACTUS_ASSERT(end >= begin_ && end <= limit_);
        end_ = end;
    }
    void reserve(std::size_t count) {
        if (count > capacity()) grow(count);
    }
    // New items are not initialised.
    void resize(std::size_t count) {
        reserve(count);
        end_ = begin_ + count;
    }
    void resize(std::size_t count, T fill) {
        const std::size_t old = std::min(size(), count);
        resize(count);
        std::fill(begin_ + old, end_, fill);
    }
    void append(std::span<const T> items) {
        if (items.empty()) return;
        resize(size() + items.size());
        std::memcpy(static_cast<void*>(end_ - items.size()), items.data(), items.size_bytes());
    }
    template <class Unwanted>
    void erase_if(Unwanted unwanted) {
        end_ = std::remove_if(begin_, end_, unwanted);
    }

private:
    static constexpr std::size_t alignment = std::max<std::size_t>(alignof(T), 16);

    void swap(Vec& other) noexcept {
        std::swap(memory_, other.memory_);
        std::swap(begin_, other.begin_);
        std::swap(end_, other.end_);
        std::swap(limit_, other.limit_);
    }
    void deallocate() noexcept {
        if (void* room = begin_) memory_->deallocate(room, capacity() * item_size, alignment);
    }
    TACTUS_RARE void grow(std::size_t needed) {
        const std::size_t count = size();
        const std::size_t room = std::max({needed, capacity() + capacity() / 2, std::size_t{16}});
        T* items = static_cast<T*>(memory_->allocate(room * item_size, alignment));
        if (count != 0) std::memcpy(static_cast<void*>(items), begin_, count * item_size);
        deallocate();
        begin_ = items;
        end_ = items + count;
        limit_ = items + room;
    }

    static constexpr std::size_t item_size = sizeof(T);  // NOLINT(bugprone-sizeof-expression)

    Memory* memory_;
    T* begin_ = nullptr;
    T* end_ = nullptr;
    T* limit_ = nullptr;
};

// A Vec whose items leave at the front. Their room is used again when it is empty or full.
template <class T>
class Queue {
public:
    explicit Queue(Memory& memory) noexcept : items_(memory) {}
    Queue(Queue&&) noexcept = default;
    Queue& operator=(Queue&&) noexcept = default;
    Queue& operator=(const Queue& other) {
        if (this != &other) std::ranges::copy(other, refill(other.size()));
        return *this;
    }

    [[nodiscard]] bool empty() const noexcept { return begin() == end(); }
    [[nodiscard]] std::size_t size() const noexcept { return static_cast<std::size_t>(end() - begin()); }
    [[nodiscard]] const T* begin() const noexcept { return front_; }
    [[nodiscard]] const T* end() const noexcept { return items_.end(); }
    [[nodiscard]] const T& back() const noexcept { return items_.back(); }
    // How many have left since it was last empty or full.
    [[nodiscard]] auto popped() const noexcept { return static_cast<std::size_t>(front_ - items_.begin()); }

    TACTUS_INLINE void push_back(T item) {
        if (empty()) refill(0);
        if (items_.full()) make_room();
        items_.push_back(item);
    }
    void pop_front() noexcept { ++front_; }
    // Replaces all with `count` items that are not initialised, and returns the first.
    T* refill(std::size_t count) {
        items_.clear();
        items_.resize(count);
        return front_ = items_.begin();
    }
    template <class Unwanted>
    void erase_if(Unwanted unwanted) {
        items_.erase_if([&](const T& item) { return &item < front_ || unwanted(item); });
        front_ = items_.begin();
    }

private:
    TACTUS_RARE void make_room() {
        erase_if([](const T& /*item*/) { return false; });
        items_.reserve(items_.size() + (items_.size() / 2) + 1);
        front_ = items_.begin();
    }

    Vec<T> items_;
    T* front_ = nullptr;
};

// The top of a scratch stack, for code that may be re-entered. Index it: the stack may move as it grows.
template <class T>
class Scratch : Fixed {
public:
    explicit Scratch(Vec<T>& stack) noexcept : stack_(stack), base_(stack.size()) {}
    ~Scratch() { stack_.truncate(base_); }

    TACTUS_INLINE void push_back(const T& item) { stack_.push_back(item); }
    T pop_back() noexcept { return stack_.pop_back(); }
    // Adds items that are not initialised, and returns the first.
    T* extend(std::size_t count) {
        stack_.resize(stack_.size() + count);
        return stack_.end() - count;
    }
    [[nodiscard]] std::size_t size() const noexcept { return stack_.size() - base_; }
    [[nodiscard]] bool empty() const noexcept { return size() == 0; }
    T& operator[](std::size_t i) noexcept { return stack_[base_ + i]; }
    T* begin() noexcept { return stack_.begin() + base_; }
    T* end() noexcept { return stack_.end(); }

private:
    Vec<T>& stack_;
    std::size_t base_;
};

}  // namespace tactus::detail
