// Many delayed messages, for one receiver.

#include "harness.hpp"

#include <array>
#include <queue>

namespace bench {
namespace {

struct Note {
    std::uint64_t number;
    std::uint64_t hops;
};
static_assert(sizeof(Note) == 16);

// Its digest depends on the order of deliveries.
struct Receiver {
    void take(const Note& note) { digest = (digest * 31) + note.number + note.hops; }
    std::int64_t next_delay() { return dice.time_below(10 * second); }
    [[nodiscard]] double result() const { return static_cast<double>(digest % (std::uint64_t{1} << 52)); }

    std::uint64_t digest = 0;
    Dice dice;
};

class Queue {
public:
    explicit Queue(std::size_t count) {
        for (std::uint64_t i = 0; i < count; ++i) heap_.push({receiver.next_delay(), sent_++, {i, 0}});
    }

    void update() {
        for (now_ += frame.flicks(); heap_.top().due <= now_;) {
            const Item item = heap_.top();
            heap_.pop();
            receiver.take(item.note);
            heap_.push({item.due + receiver.next_delay(), sent_++, {item.note.number, item.note.hops + 1}});
        }
    }

    Receiver receiver;

private:
    struct Item {
        std::int64_t due;
        std::uint64_t order;
        Note note;

        bool operator<(const Item& other) const {
            return due != other.due ? due > other.due : order > other.order;
        }
    };

    std::priority_queue<Item> heap_;
    std::int64_t now_ = 0;
    std::uint64_t sent_ = 0;
};

void delayed(const std::string& name, std::size_t count, int frames_per_round) {
    Metered ours;
    Receiver receiver;
    const tc::Entity entity = ours.rt.create();
    ours.rt.on(entity, [&receiver, entity](tc::Context& ctx, const Note& note) {
        receiver.take(note);
        ctx.send(entity, Note{note.number, note.hops + 1}, {.after = flicks(receiver.next_delay())});
    });
    const std::size_t before = ours.meter.bytes;
    for (std::size_t i = 0; i < count; ++i)
        ours.rt.send(entity, Note{i, 0}, {.after = flicks(receiver.next_delay())});
    Queue peer(count);

    // Each is delivered every five seconds on average, once the start has been forgotten.
    const Plan plan{.items_per_call = static_cast<double>(count) / 300,
                    .calls = frames_per_round,
                    .warm_up = 3600 / frames_per_round};
    const auto update = [&] { ours.rt.update(frame); };
    compare(name, plan, ours.meter, update, [&] { peer.update(); });
    require_same(name, receiver.result(), peer.receiver.result());
    if (count != 100'000) return;
    report("message_bytes", static_cast<double>(ours.meter.bytes - before) / static_cast<double>(count));
    report_frames(name, update);
}

const std::array rows{
    add_row("delayed_1k", [] { delayed("delayed_1k", 1000, 3600); }),
    add_row("delayed_100k", [] { delayed("delayed_100k", 100'000, 300); }),
    add_row("delayed_1m", [] { delayed("delayed_1m", 1'000'000, 30); }),
};

}  // namespace
}  // namespace bench
