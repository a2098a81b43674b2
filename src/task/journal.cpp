#include "task/journal.hpp"

namespace tactus::detail {
namespace {

// Each page is twice as large as a full one before it, so a short journal stays small.
constexpr std::uint32_t smallest_page = 128;
constexpr std::uint32_t largest_page = 4096;

constexpr std::uint32_t room_of(const JournalEntry& entry) noexcept {
    constexpr std::uint32_t alignment = alignof(JournalEntry);
    return std::uint32_t{sizeof entry} + ((entry.size + alignment - 1) / alignment * alignment);
}

}  // namespace

struct alignas(JournalEntry) Journal::Page {
    Store* store;
    Journal before;
    Ref self;
    std::uint32_t room;
    std::uint32_t used = 0;
    std::uint32_t users = 1;
    bool has_messages = false;

    [[nodiscard]] std::byte* at(std::uint32_t offset) noexcept {
        return reinterpret_cast<std::byte*>(this + 1) + offset;
    }
    template <class Visit>
    void each_entry(std::uint32_t end, Visit visit) {
        for (std::uint32_t offset = 0; offset < end;) {
            const auto& entry = *reinterpret_cast<const JournalEntry*>(at(offset));
            offset += room_of(entry);
            visit(entry);
        }
    }
};

void Journal::append(Store& store, JournalEntry entry, std::span<const std::byte> bytes) {
    entry.size = static_cast<std::uint32_t>(bytes.size());
    const std::uint32_t needed = room_of(entry);
    const bool at_end = last_ != nullptr && last_->used == used_;
    if (!at_end || last_->room - used_ < needed) {
        const std::uint32_t usual = at_end ? std::min(2 * last_->room, largest_page) : smallest_page;
        const std::uint32_t room = std::max(usual, needed);
        const Ref ref = store.allocate(sizeof(Page) + room);
        last_ = ::new (store.get(ref)) Page{.store = &store, .before = *this, .self = ref, .room = room};
        used_ = 0;
    }
    ::new (last_->at(used_)) JournalEntry(entry);
    std::ranges::copy(bytes, last_->at(used_) + sizeof entry);
    last_->used = used_ += needed;
    ++length_;
}

void Journal::append(Store& store, const JournalEntry& entry, const Caught& caught) {
    append(store, entry, std::as_bytes(std::span(&caught, 1)));
    last_->has_messages |= caught.contents != 0;
}

void Journal::list(Scratch<const JournalEntry*>& out) const {
    const JournalEntry** const first = out.extend(length_);
    for (const Journal* part = this; part->last_ != nullptr; part = &part->last_->before) {
        const JournalEntry** to = first + part->last_->before.length_;
        prefetch_lines(part->last_->before.last_, 4);
        part->last_->each_entry(part->used_, [&](const JournalEntry& entry) {
            *to++ = &entry;
            if (const Caught* caught = caught_by(entry); caught != nullptr && caught->contents != 0)
                prefetch_lines(part->last_->store->get(caught->contents));
        });
    }
}

void Journal::retain() const noexcept {
    if (last_ != nullptr) ++last_->users;
}

void Journal::release() noexcept {
    for (Page* page = std::exchange(*this, {}).last_; page != nullptr && --page->users == 0;) {
        Store& store = *page->store;
        page->each_entry(page->has_messages ? page->used : 0, [&](const JournalEntry& entry) {
            if (const Caught* caught = caught_by(entry); caught != nullptr && caught->contents != 0)
                store.free(caught->contents);
        });
        store.free(std::exchange(page, page->before.last_)->self);
    }
}

TaskState& TaskState::operator=(const TaskState& other) {
    if (this == &other) return *this;
    // Most records keep their page, which then is not touched.
    for (RecordIndex i = 0; i < std::max(records.size(), other.records.size()); ++i) {
        const Journal old = i < records.size() ? records[i].journal : Journal();
        const Journal next = i < other.records.size() ? other.records[i].journal : Journal();
        if (old.shares_page_with(next)) continue;
        next.retain();
        replaced_.push_back(old);
    }
    records = other.records;
    skips = other.skips;
    while (!replaced_.empty()) replaced_.pop_back().release();
    return *this;
}

TaskState::~TaskState() {
    for (RecordIndex i = 0; i < records.size(); ++i) records[i].journal.release();
}

}  // namespace tactus::detail
