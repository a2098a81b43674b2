#include <tactus/inbox.hpp>
#include <tactus/runtime.hpp>
#include <tactus/task.hpp>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <atomic>
#include <memory>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

namespace tc = tactus;
using namespace std::chrono_literals;
using testing::ElementsAre;

namespace {

struct Numbered {
    std::size_t thread = 0;
    int number = 0;
};

struct Text {
    std::string text;
};

struct Shared {
    std::shared_ptr<int> value;
};

class InboxTest : public testing::Test {
protected:
    tc::Runtime rt;
    tc::Entity target = rt.create();
    tc::Inbox inbox;
};

TEST_F(InboxTest, PassesPostsOnInOrderWithoutRunningThem) {
    std::vector<std::string> log;
    rt.on(target, [&](const Text& message) { log.push_back(message.text); });
    rt.subscribe([&](const Text& message) { log.push_back("published " + message.text); });
    const Text kept{"b"};
    EXPECT_EQ(inbox.send(target, Text{"a"}), tc::Posted::accepted);
    EXPECT_EQ(inbox.publish(kept), tc::Posted::accepted);
    EXPECT_EQ(inbox.call([&](tc::Context&) { log.emplace_back("c"); }), tc::Posted::accepted);
    rt.update(1s);
    EXPECT_EQ(inbox.size(), 3U);
    EXPECT_EQ(inbox.drain(rt), 3U);
    EXPECT_TRUE(log.empty());
    rt.update(0s);
    EXPECT_THAT(log, ElementsAre("a", "published b", "c"));
    EXPECT_EQ(inbox.drain(rt), 0U);
}

TEST_F(InboxTest, ADelayCountsFromTheDrain) {
    tc::Duration arrived;
    rt.on(target, [&](tc::Context& ctx, const Text&) { arrived = ctx.now(); });
    EXPECT_EQ(inbox.send(target, Text{}, {.after = 2s}), tc::Posted::accepted);
    rt.update(1s);
    inbox.drain(rt);
    rt.update(5s);
    EXPECT_EQ(arrived, tc::Duration(3s));
}

TEST_F(InboxTest, ManyThreadsLoseNothingAndKeepTheirOwnOrder) {
    constexpr int each = 5'000;
    std::array<int, 4> next{};
    rt.on(target, [&](const Numbered& message) { EXPECT_EQ(message.number, next.at(message.thread)++); });
    tc::Inbox small({.capacity = 64});
    std::atomic<std::size_t> done = 0;
    std::vector<std::thread> threads;
    for (std::size_t thread = 0; thread < next.size(); ++thread) {
        threads.emplace_back([&, thread] {
            for (int number = 0; number < each; ++number) {
                while (small.send(target, Numbered{thread, number}) == tc::Posted::full)
                    std::this_thread::yield();
            }
            ++done;
        });
    }
    while (done < next.size() || small.size() > 0) {
        if (small.drain(rt) == 0) std::this_thread::yield();
        rt.update(1ms);
    }
    for (std::thread& thread : threads) thread.join();
    EXPECT_THAT(next, testing::Each(each));
}

TEST_F(InboxTest, AWorkerAnswersATask) {
    std::thread worker;
    rt.on(target, [&](tc::Context& ctx, const Numbered& job) {
        worker = std::thread([this, job, request = ctx.envelope().request] {
            EXPECT_EQ(inbox.reply(request, Text{std::to_string(job.number * 2)}), tc::Posted::accepted);
        });
    });
    std::string result;
    rt.spawn([&](tc::Context ctx) -> tc::Task<> {
        const auto answer = co_await ctx.request<Text>(target, Numbered{0, 21});
        if (answer) result = answer->text;
    });
    rt.update(0s);
    worker.join();
    inbox.drain(rt);
    rt.update(0s);
    EXPECT_EQ(result, "42");
}

TEST_F(InboxTest, ARefusedPostKeepsItsArgument) {
    tc::Inbox small({.capacity = 1});
    Shared message{std::make_shared<int>(1)};
    EXPECT_EQ(small.send(target, Text{}), tc::Posted::accepted);
    EXPECT_EQ(small.send(target, static_cast<Shared&&>(message)), tc::Posted::full);
    small.close();
    EXPECT_EQ(small.drain(rt), 1U);
    EXPECT_EQ(small.send(target, static_cast<Shared&&>(message)), tc::Posted::closed);
    EXPECT_NE(message.value, nullptr);
}

TEST_F(InboxTest, DestroysWhatWasNeverDrained) {
    const auto value = std::make_shared<int>(1);
    {
        tc::Inbox brief;
        EXPECT_EQ(brief.send(target, Shared{value}), tc::Posted::accepted);
        EXPECT_EQ(value.use_count(), 2);
    }
    EXPECT_EQ(value.use_count(), 1);
}

TEST_F(InboxTest, AnErrorNamesTheLineThatPostedAndItsHookMayPost) {
    std::uint32_t line = 0;
    rt.on_error([&](const tc::Error& error) {
        line = error.where.line;
        EXPECT_EQ(inbox.send(target, Text{}), tc::Posted::accepted);
    });
    EXPECT_EQ(inbox.send(target, Text{}, {.after = -1s}), tc::Posted::accepted);
    const std::uint32_t expected = __LINE__ - 1;
    EXPECT_EQ(inbox.drain(rt), 1U);
    EXPECT_EQ(line, expected);
    EXPECT_EQ(inbox.size(), 1U);
}

#if defined(__cpp_exceptions)
TEST_F(InboxTest, ACopyThatThrowsPostsNothing) {
    struct Fragile {
        Fragile() = default;
        Fragile(const Fragile&) { throw std::runtime_error("copy"); }
        Fragile(Fragile&&) noexcept = default;
    };
    const Fragile fragile;
    EXPECT_THROW(static_cast<void>(inbox.send(target, fragile)), std::runtime_error);
    EXPECT_EQ(inbox.send(target, Text{}), tc::Posted::accepted);
    EXPECT_EQ(inbox.drain(rt), 1U);
}

TEST(InboxDeathTest, RunningOutOfMemoryEndsTheProgram) {
    const auto post = [] {
        try {
            std::array<std::byte, 16'384> room{};
            std::pmr::monotonic_buffer_resource memory(room.data(), room.size(),
                                                       std::pmr::null_memory_resource());
            tc::Inbox inbox({.memory = &memory});
            while (inbox.publish(Numbered{}) == tc::Posted::accepted) {
            }
        } catch (const std::bad_alloc&) {
            return;
        }
    };
    EXPECT_DEATH_IF_SUPPORTED(post(), "bad_alloc");
}
#endif

TEST_F(InboxTest, TwoRuntimesOnTwoThreadsShareNothing) {
    const auto run = [](int& wakes) {
        tc::Runtime own;
        own.spawn([&wakes](tc::Context) -> tc::Task<> {
            for (;; ++wakes) co_await tc::any(1ms, 2ms);
        });
        own.update(1s);
    };
    std::array<int, 2> wakes{};
    std::thread other(run, std::ref(wakes[0]));
    run(wakes[1]);
    other.join();
    EXPECT_THAT(wakes, testing::Each(1000));
}

}  // namespace
