#include "harness.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <numeric>

namespace bench {
namespace {

// Nanoseconds of the thread's CPU time, where the system keeps that.
double cpu_time_once(const Work& work) {
#ifdef CLOCK_THREAD_CPUTIME_ID
    timespec start{};
    timespec end{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start);
    work();
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &end);
    return (static_cast<double>(end.tv_sec - start.tv_sec) * 1e9) +
           static_cast<double>(end.tv_nsec - start.tv_nsec);
#else
    return time_once(work);
#endif
}

// Nanoseconds for each item.
double time_round(const Plan& plan, const Work& side, const std::uint64_t* items_done) {
    const auto calls = [&] {
        for (int i = 0; i < plan.calls; ++i) side();
    };
    const std::uint64_t before = items_done != nullptr ? *items_done : 0;
    const double time = plan.wall_time ? time_once(calls) : cpu_time_once(calls);
    if (items_done != nullptr) return time / static_cast<double>(*items_done - before);
    return time / (plan.calls * plan.items_per_call);
}

// The rows print their own figures.
class Silent final : public benchmark::BenchmarkReporter {
public:
    bool ReportContext(const Context& /*context*/) override { return true; }
    void ReportRuns(const std::vector<Run>& /*runs*/) override {}
};

}  // namespace

void* Meter::do_allocate(std::size_t size, std::size_t alignment) {
    ++allocations;
    bytes += size;
    return std::pmr::new_delete_resource()->allocate(size, alignment);
}

void Meter::do_deallocate(void* block, std::size_t size, std::size_t alignment) {
    bytes -= size;
    std::pmr::new_delete_resource()->deallocate(block, size, alignment);
}

void report_growth(const std::string& name, void (*job)(std::size_t count)) {
    for (const std::size_t thousands : {1U, 10U, 100U}) {
        const std::size_t count = thousands * 1000;
        std::vector<double> times(thousands < 100 ? 7 : 3);
        for (double& time : times) time = time_once([&] { job(count); });
        report(name + "_" + std::to_string(thousands) + "k_ns", median(times) / static_cast<double>(count));
    }
}

double time_once(const Work& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    benchmark::ClobberMemory();
    return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
}

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

void compare(const std::string& name, const Plan& plan, const Meter& meter, const Work& ours,
             const Work& peer) {
    const Both<std::uint64_t>* done = plan.items_done;
    Both<std::vector<double>> times;
    const auto our_round = [&] {
        times.ours.push_back(time_round(plan, ours, done ? &done->ours : nullptr));
    };
    const auto peer_round = [&] {
        times.peer.push_back(time_round(plan, peer, done ? &done->peer : nullptr));
    };
    std::size_t allocations = 0;
    for (int round = -plan.warm_up; round < plan.rounds; ++round) {
        if (round == 0) {
            times = {};
            allocations = 0;
        }
        if (plan.between) plan.between();
        const std::size_t before = meter.allocations;
        // Each side goes first in half of the rounds, so that neither is favoured by the cache.
        if (round % 2 != 0) peer_round();
        our_round();
        if (round % 2 == 0) peer_round();
        allocations += meter.allocations - before;
    }
    report(name, median(times.peer) / median(times.ours));
    report(name + ".ns", median(times.ours));
    report(name + ".peer_ns", median(times.peer));
    report(name + ".allocations", static_cast<double>(allocations));
}

void report_frames(const std::string& name, const Work& update) {
    std::vector<double> times(2000);
    for (double& time : times) time = time_once(update) / 1000;
    report(name + ".median_frame_us", median(times));
    report(name + ".slowest_frame_us", std::ranges::max(times));
}

void report(const std::string& name, double figure) {
    std::printf("%s %.6g\n", name.c_str(), figure);
    std::fflush(stdout);
}

void report_missing(const std::string& name, const std::string& peer) {
    std::printf("%s missing %s\n", name.c_str(), peer.c_str());
}

void require_same(const std::string& name, double ours, double peer, double tolerance) {
    if (std::abs(ours - peer) <= tolerance) return;
    std::fprintf(stderr, "%s: the two sides disagree: %.17g and %.17g\n", name.c_str(), ours, peer);
    std::abort();
}

void require_close(const std::string& name, double ours, double peer, double share) {
    require(name, ours != 0, "nothing was done");
    require_same(name, ours, peer, share * std::abs(ours));
}

void require(const std::string& name, bool holds, const char* fault) {
    if (holds) return;
    std::fprintf(stderr, "%s: %s\n", name.c_str(), fault);
    std::abort();
}

bool add_row(const char* name, Work row) {
    const auto once = [row = std::move(row)](benchmark::State& state) {
        while (state.KeepRunning()) row();
    };
    benchmark::RegisterBenchmark(name, once)->Iterations(1);
    return true;
}

bool add_row(const char* name, void (*row)(const std::string& name)) {
    return add_row(name, [name, row] { row(name); });
}

bool add_missing_rows(std::initializer_list<const char*> names, const char* peer) {
    for (const char* name : names) add_row(name, [name, peer] { report_missing(name, peer); });
    return true;
}

int run(int argc, char** argv) {
    benchmark::Initialize(&argc, argv);
    if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
    Silent silent;
    benchmark::RunSpecifiedBenchmarks(&silent);
    return 0;
}

std::vector<std::size_t> shuffled(std::size_t count) {
    std::vector<std::size_t> order(count);
    std::iota(order.begin(), order.end(), 0);
    Dice dice{7};
    for (std::size_t i = count; i > 1; --i) std::swap(order[i - 1], order[dice.below(i)]);
    return order;
}

}  // namespace bench
