// Rare turns: charts and contexts that are used too late, and the less usual parts of a drawing.

#include "machine/support.hpp"

#include <optional>

namespace {

using tc::ErrorCode;
using testing::ElementsAre;
using testing::HasSubstr;

struct Edges : testing::Test, support::Stage {
    std::string drawn() {
        std::string text;
        EXPECT_TRUE(rt.write_graph(rt.define(chart), tc::GraphFormat::mermaid, text));
        return text;
    }

    tc::Chart chart = rt.chart("test");
};

TEST_F(Edges, AChartThatWasMovedFromIsRefused) {
    chart.state("a");
    const tc::Chart taken = std::move(chart);
    std::string told;
    // NOLINTBEGIN(bugprone-use-after-move)
    EXPECT_FALSE(rt.check(chart, [&](const tc::Error& error) { told = error.message; }));
    EXPECT_FALSE(rt.define(chart));
    // NOLINTEND(bugprone-use-after-move)
    EXPECT_THAT(told, HasSubstr("moved from"));
    EXPECT_THAT(take_errors(), ElementsAre(ErrorCode::bad_value));
    EXPECT_EQ(begin(taken), "+a");
}

TEST_F(Edges, OnlyAStateHasAFormerNameAndItIsNotEmpty) {
    chart.root().formerly("old");
    chart.state("a").formerly("");
    std::vector<std::string> told;
    EXPECT_FALSE(rt.check(chart, [&](const tc::Error& error) { told.emplace_back(error.message); }));
    EXPECT_THAT(told, ElementsAre(HasSubstr("the root has no names"), HasSubstr("a former name is empty")));
}

TEST_F(Edges, AContextWithoutWorkGetsAStandInForData) {
    struct Wallet {
        int gold = 3;
    };
    std::vector<ErrorCode> codes;
    std::optional<tc::Context> kept;
    rt.on_error([&](tc::Context& ctx, const tc::Error& error) {
        codes.push_back(error.code);
        if (!kept) kept.emplace(ctx);
    });
    rt.update(-1s);
    ASSERT_TRUE(kept);
    EXPECT_EQ(kept->data<Wallet>().gold, 3);
    EXPECT_THAT(codes, ElementsAre(ErrorCode::bad_time, ErrorCode::wrong_type));
}

TEST_F(Edges, ADrawingNamesEachTrigger) {
    const tc::State a = chart.state("a").play(tc::wait(1s));
    a.state("inner");
    a.state("done").final();
    a.on(signal("ping"), [] {});
    a.when([] { return true; }).to("b");
    a.always().only_if([] { return false; }).to("b");
    a.on_fail().to("b");
    a.on_end().to("b");
    a.on_final().to("b");
    a.on(signal("poke")).run([] {});
    chart.state("b");
    const std::string text = drawn();
    for (const char* label : {"s1 : handles ping", "s4 : when", "s4 : always #91;if#93;", "s4 : failure",
                              "s4 : end", "s4 : final", "s1 : poke #47; stay"}) {
        EXPECT_THAT(text, HasSubstr(std::string("s1 --> ") + label + "\n"));
    }
}

TEST_F(Edges, AParallelRootIsDrawnAsAStateWithRegions) {
    chart.root().parallel();
    chart.state("legs");
    chart.state("arms");
    EXPECT_EQ(drawn(), R"(stateDiagram-v2
  state "test" as s0 {
    state "legs" as s1
    --
    state "arms" as s2
  }
)");
}

}  // namespace
