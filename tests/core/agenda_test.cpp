// The agenda and the clocks, against a reference that keeps one sorted set for each clock, and finds when a
// head is due by bisection.

#include "runtime/engine.hpp"
#include "support/fixture.hpp"

#include <random>
#include <set>

namespace support {
namespace {

using tc::Duration;
using Flicks = std::int64_t;

constexpr Flicks one_second = tc::flicks_per_second;

class Reference {
public:
    struct Item {
        Flicks due = 0;
        std::size_t number = 0;  // in the order of scheduling
        friend auto operator<=>(Item, Item) = default;
    };
    struct Clock {
        std::size_t parent = 0;
        Flicks anchor = 0;
        Flicks parent_anchor = 0;
        Flicks eighths = 8;
        std::set<Item> items{};
    };
    struct Head {
        Flicks root_time = 0;
        std::size_t clock = 0;
        Item item{};
    };

    [[nodiscard]] Flicks reading(std::size_t index, Flicks root_time) const {
        const Clock& clock = clocks[index];
        if (index == 0) return root_time;
        return clock.anchor + ((reading(clock.parent, root_time) - clock.parent_anchor) * clock.eighths / 8);
    }
    void change(std::size_t index, Flicks eighths, Flicks jump) {
        Clock& clock = clocks[index];
        if (eighths == clock.eighths && jump == 0) return;
        clock.anchor = reading(index, now) + jump;
        clock.parent_anchor = reading(clock.parent, now);
        clock.eighths = eighths;
    }
    [[nodiscard]] std::optional<Head> first(Flicks limit) const {
        std::optional<Head> best;
        for (std::size_t i = 0; i < clocks.size(); ++i) {
            if (clocks[i].items.empty()) continue;
            const Item item = *clocks[i].items.begin();
            Flicks high = best ? best->root_time : limit;
            if (reading(i, high) < item.due) continue;
            for (Flicks low = now; low < high;) {
                const Flicks middle = low + ((high - low) / 2);
                if (reading(i, middle) >= item.due) {
                    high = middle;
                } else {
                    low = middle + 1;
                }
            }
            if (!best || high < best->root_time || item.number < best->item.number) best = {high, i, item};
        }
        return best;
    }

    std::vector<Clock> clocks{1};
    Flicks now = 0;
};

// Does the same random things to a runtime and to the reference, between updates and from callbacks.
class Race : Harness {
public:
    Race(unsigned seed, std::size_t clock_count) : random_(seed) {
        rt.on(inbox_, [this](const Note& note) { fired(note.number); });
        while (clocks_.size() < clock_count) {
            const std::size_t parent = below(std::min<std::size_t>(clocks_.size(), 4));
            clocks_.push_back(rt.create_clock({.parent = clocks_[parent]}));
            reference_.clocks.push_back({.parent = parent});
        }
    }

    void play(int backlog) {
        for (int i = 0; i < backlog; ++i) schedule();
        for (int frame = 0; frame < 120 && !testing::Test::HasFailure(); ++frame) {
            for (int i = 0; i < 10; ++i) meddle();
            if (below(40) == 0) {
                for (int i = 0; i < backlog * 2; ++i) cancel();
                for (int i = 0; i < backlog; ++i) schedule();
            }
            if (below(20) == 0) check_next_due();
            limit_ = reference_.now + (below(10) == 0 ? span() : one_second / 60);
            rt.update(Duration::from_flicks(limit_ - reference_.now));
            running_.reset();
            EXPECT_FALSE(reference_.first(limit_)) << "something was due, and did not run";
            reference_.now = limit_;
            for (std::size_t i = 0; i < clocks_.size(); ++i) EXPECT_EQ(rt.now(clocks_[i]).flicks(), now(i));
        }
        EXPECT_GT(fired_, 100);
    }

private:
    struct Note {
        std::size_t number;
    };
    struct Booking {
        std::size_t clock = 0;
        Flicks due = 0;
        tc::Handle timer{};
        tc::MessageId message{};
    };

    std::size_t below(std::size_t bound) { return static_cast<std::size_t>(random_() % bound); }
    // From nothing to far beyond the wheel, with many ties.
    Flicks span() {
        const auto any = static_cast<Flicks>(random_() >> 1);
        const std::array<Flicks, 7> spans{0,
                                          any % 4,
                                          any % 8 * (one_second / 60),
                                          any % (one_second / 50),
                                          any % one_second,
                                          any % (one_second * 30),
                                          any % (one_second * 200)};
        return spans[below(spans.size())];
    }
    [[nodiscard]] Flicks now(std::size_t clock) const {
        const bool runs = running_ && running_->clock == clock;
        return runs ? running_->item.due : reference_.reading(clock, reference_.now);
    }

    void schedule() {
        const std::size_t number = bookings_.size();
        const std::size_t clock =
            below(below(2) == 0 ? clocks_.size() : std::min<std::size_t>(clocks_.size(), 2));
        const Duration delay = Duration::from_flicks(span());
        Booking booking{.clock = clock, .due = now(clock) + delay.flicks()};
        if (below(2) == 0) {
            booking.timer = rt.after(delay, [this, number] { fired(number); }, {.clock = clocks_[clock]});
        } else {
            booking.message = rt.send(inbox_, Note{number}, {.after = delay, .clock = clocks_[clock]});
        }
        bookings_.push_back(booking);
        reference_.clocks[clock].items.insert({booking.due, number});
    }
    void cancel() {
        const std::size_t number = below(bookings_.size());
        if (running_ && running_->item.number == number) return;
        const Booking& booking = bookings_[number];
        EXPECT_EQ(rt.cancel(booking.timer) || rt.cancel(booking.message),
                  reference_.clocks[booking.clock].items.erase({booking.due, number}) == 1);
    }
    void change_clock() {
        const std::size_t clock = below(clocks_.size());
        if (clock == 0) return;
        if (below(4) == 0) {
            const Flicks jump = span() % one_second;
            rt.advance(clocks_[clock], Duration::from_flicks(jump));
            return reference_.change(clock, reference_.clocks[clock].eighths, jump);
        }
        const std::array<Flicks, 6> choices{0, 1, 3, 8, 13, 40};
        const Flicks eighths = choices[below(choices.size())];
        rt.set_scale(clocks_[clock], static_cast<double>(eighths) / 8);
        reference_.change(clock, eighths, 0);
    }
    void meddle() {
        const std::size_t choice = below(20);
        if (choice == 0) return change_clock();
        choice < 7 ? cancel() : schedule();
    }

    void check_next_due() {
        const std::optional<Reference::Head> head = reference_.first(Flicks{1} << 48);
        EXPECT_EQ(rt.next_due(), head ? std::optional(Duration::from_flicks(head->root_time)) : std::nullopt);
    }
    void fired(std::size_t number) {
        if (testing::Test::HasFailure()) return;
        ++fired_;
        running_ = reference_.first(limit_);
        ASSERT_TRUE(running_);
        ASSERT_EQ(number, running_->item.number);
        ASSERT_EQ(rt.now().flicks(), running_->root_time);
        ASSERT_EQ(rt.now(clocks_[running_->clock]).flicks(), running_->item.due);
        reference_.clocks[running_->clock].items.erase(running_->item);
        reference_.now = running_->root_time;
        meddle();
    }

    std::mt19937_64 random_;
    Reference reference_;
    std::vector<tc::Clock> clocks_{rt.root_clock()};
    tc::Entity inbox_ = rt.create();
    std::vector<Booking> bookings_;
    std::optional<Reference::Head> running_;
    Flicks limit_ = 0;
    int fired_ = 0;
};

TEST(Agenda, AgreesWithTheReference) {
    unsigned seed = 0;
    for (const std::size_t clocks : {1U, 2U, 5U, 24U}) {
        for (const int backlog : {10, 10, 300, 300, 3000}) {
            SCOPED_TRACE(++seed);
            Race(seed, clocks).play(backlog);
        }
    }
}

struct AgendaSize : RuntimeTest {
    std::size_t entries() { return tc::detail::Internals::core(rt).timeline().size(); }
};

TEST_F(AgendaSize, CancelledEntriesDoNotPileUp) {
    const tc::Entity inbox = rt.create();
    const tc::Clock stopped = rt.create_clock({.scale = 0});
    for (const tc::Clock clock : {rt.root_clock(), stopped}) rt.after(1h, [] {}, {.clock = clock});
    const tc::Handle fidget = rt.after(2h, [] {});
    for (int frame = 0; frame < 500; ++frame) {
        for (const tc::Clock clock : {rt.root_clock(), stopped}) {
            for (const Duration delay : {Duration(10s), Duration(3h), tc::forever}) {
                for (int i = 0; i < 5; ++i) {
                    rt.cancel(rt.after(delay, [] {}, {.clock = clock}));
                    rt.cancel(rt.send(inbox, 0, {.after = delay, .clock = clock}));
                }
            }
        }
        rt.pause(fidget);
        rt.resume(fidget);
        rt.update(1ms);
        ASSERT_LT(entries(), 200U);
    }
}

TEST_F(AgendaSize, AClockThatIsGoneLeavesNoEntries) {
    const tc::Clock level = rt.create_clock();
    for (int i = 0; i < 1000; ++i) rt.after(Duration(10ms) * i, [] {}, {.owner = level});
    rt.destroy(level);
    EXPECT_EQ(entries(), 0U);
    EXPECT_FALSE(rt.next_due());
}

TEST(Agenda, LosesNoEntryIfAForgedSaveRepeatsASequenceNumber) {
    struct AllLive final : tc::detail::Liveness {
        [[nodiscard]] bool live(const tc::detail::Entry& /*entry*/) const noexcept override { return true; }
        static void begin_instant() noexcept {}
        static void expect(std::span<const tc::detail::Entry> /*coming*/) noexcept {}
    } const all;
    tc::detail::Timeline timeline(*std::pmr::new_delete_resource());
    for (std::uint32_t i = 0; i < 100; ++i) timeline.push(0, {one_second * (1 + (i / 4)), 7, i, 0}, 0);
    std::multiset<std::uint32_t> popped;
    for (tc::detail::Entry entry{}; timeline.pop(100 * one_second, all, entry);) popped.insert(entry.index);
    EXPECT_EQ(popped.size(), 100U);
    for (std::uint32_t i = 0; i < 100; ++i) EXPECT_EQ(popped.count(i), 1U) << i;
}

TEST(Agenda, KeepsTheOrderOfALargeCrowdAtFewInstants) {
    Harness h;
    std::vector<std::pair<Duration, int>> order;
    const auto add = [&](Duration delay, int i) {
        h.rt.after(delay, [&order, i](tc::Context& ctx) { order.emplace_back(ctx.now(), i); });
    };
    for (int i = 0; i < 30'000; ++i) add(i % 3 == 0 ? 0s : 1s + Duration::from_flicks(-i % 50), i);
    h.rt.update(2s);
    EXPECT_EQ(order.size(), 30'000U);
    EXPECT_TRUE(std::is_sorted(order.begin(), order.end()));
}

}  // namespace
}  // namespace support
