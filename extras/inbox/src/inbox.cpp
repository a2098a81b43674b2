// One list under one lock. A drain takes the whole list and works through it unlocked, so posters never wait
// for the runtime, and an error hook or a destructor may post again.

#include <tactus/inbox.hpp>

namespace tactus {

namespace {

constexpr std::size_t largest_pooled_post = 65'536;

}  // namespace

Inbox::Inbox(const InboxOptions& options) noexcept
    : pool_({.max_blocks_per_chunk = 0, .largest_required_pool_block = largest_pooled_post},
            options.memory != nullptr ? options.memory : std::pmr::new_delete_resource()),
      capacity_(options.capacity) {}

Inbox::~Inbox() {
    close();
    empty_into(nullptr);
}

std::size_t Inbox::drain(Controller& runtime) {
    return detail::begin_drain(runtime) ? empty_into(&runtime) : 0;
}

void Inbox::close() {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
}

std::size_t Inbox::size() const {
    const std::scoped_lock lock(mutex_);
    return waiting_;
}

Inbox::Post& Inbox::spare(std::size_t size) noexcept {
    if (Post* unused = std::exchange(spare_, nullptr)) pool_.deallocate(unused, unused->size, alignment);
    spare_ = ::new (pool_.allocate(size, alignment)) Post{.size = size};
    return *spare_;
}

void Inbox::append_spare() noexcept {
    *end_ = spare_;
    end_ = &std::exchange(spare_, nullptr)->next;
    ++waiting_;
}

std::size_t Inbox::empty_into(Controller* runtime) {
    std::unique_lock lock(mutex_);
    Post* taken = std::exchange(first_, nullptr);
    const std::size_t count = std::exchange(waiting_, 0);
    end_ = &first_;
    lock.unlock();

    for (Post* each = taken; each != nullptr; each = each->next) each->finish(*each, runtime);

    lock.lock();
    while (taken != nullptr) {
        Post* done = std::exchange(taken, taken->next);
        pool_.deallocate(done, done->size, alignment);
    }
    return count;
}

}  // namespace tactus
