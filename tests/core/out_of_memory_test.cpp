// Each test lets every allocation of some job fail in turn, and expects the program to end there.

#include "support/probes.hpp"

#include <tactus/snapshot.hpp>
#include <tactus/task.hpp>

#include <cstdlib>
#include <exception>
#include <new>

namespace support {
namespace {

constexpr int terminated = 42;

// Refuses one allocation, and then goes on, as a budget does.
class Budget final : public std::pmr::memory_resource {
public:
    std::size_t allocations = 0;
    std::size_t refused = SIZE_MAX;

private:
    void* do_allocate(std::size_t size, std::size_t alignment) override {
        if (allocations++ == refused) throw std::bad_alloc();
        return std::pmr::new_delete_resource()->allocate(size, alignment);
    }
    void do_deallocate(void* block, std::size_t size, std::size_t alignment) override {
        std::pmr::new_delete_resource()->deallocate(block, size, alignment);
    }
    [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
        return this == &other;
    }
};

// `job` is given a budget. It catches everything, so that only the library can end the program.
void expect_each_refusal_to_terminate(void (*job)(Budget& budget)) {
    Budget counting;
    job(counting);
    ASSERT_GT(counting.allocations, 0U);
    for (std::size_t refused = 0; refused < counting.allocations; ++refused) {
        const auto run = [&] {
            std::set_terminate([] { std::_Exit(terminated); });
            Budget budget;
            budget.refused = refused;
            try {
                job(budget);
            } catch (...) {
                std::_Exit(1);
            }
        };
        ASSERT_EXIT(run(), testing::ExitedWithCode(terminated), "") << "allocation " << refused;
    }
}

struct Nudge {};

tc::Task<> nap(tc::Context /*ctx*/) {
    co_await 1s;
}

TEST(OutOfMemoryDeathTest, EndsTheProgramInsideACallback) {
    expect_each_refusal_to_terminate([](Budget& budget) {
        float x = 0;
        tc::Runtime rt({.memory = &budget});
        rt.on_error([](const tc::Error& /*error*/) {});
        const auto property = rt.property<float>("x", [&x](tc::Key /*key*/) { return &x; });
        rt.after(1ms, [&](tc::Context& ctx) {
            const tc::Entity entity = ctx.create({.name = "made", .clock = ctx.create_clock()});
            ctx.play(tc::to(property, 1).over(1s), entity);
            ctx.on(entity, [](const Nudge& /*ping*/) {});
            ctx.send(entity, Nudge{}, {.after = 5ms});
            ctx.spawn(nap, entity);
            ctx.cue(Nudge{});
            (void)rt.save_file("refused inside a callback");
        });
        rt.update(2s);
    });
}

TEST(OutOfMemoryDeathTest, EndsTheProgramWhileReserving) {
    expect_each_refusal_to_terminate(
        [](Budget& budget) { const tc::Runtime rt({.memory = &budget, .reserve = {.work = 10}}); });
}

TEST(OutOfMemoryDeathTest, EndsTheProgramInSnapshotsSavesAndLoads) {
    struct Game {
        int score = 0;
        void visit(tc::Visitor& v) { v("score", score); }
    };
    expect_each_refusal_to_terminate([](Budget& budget) {
        // With a reserve, only what is not in the pools asks the budget.
        const tc::Config config{.memory = &budget, .reserve = {.work = 10}};
        tc::Runtime rt(config);
        rt.register_type<Idle>("a process that the other runtime does not know");
        rt.attach(Idle{});
        Game game;
        (void)tc::check_sync(rt, game, [&] { rt.update(1s); });
        std::pmr::vector<std::byte> bytes(&budget);
        (void)rt.save(bytes);

        tc::Runtime other(config);
        other.on_error([](const tc::Error& /*error*/) {});
        (void)other.load(bytes);
        (void)other.load(bytes, {}, tc::OnMismatch::drop);
        (void)tc::first_difference(bytes, {}, &budget);
    });
}

TEST(OutOfMemory, InTheGamesOwnCodeIsAnOrdinaryException) {
    Harness h;
    const tc::Handle timer = h.rt.after(1s, [] { throw std::bad_alloc(); });
    h.rt.update(1s);
    EXPECT_EQ(h.rt.outcome(timer), failed(tc::Reason::error));
    EXPECT_THAT(h.take_errors(), testing::ElementsAre(tc::ErrorCode::exception));
}

}  // namespace
}  // namespace support
