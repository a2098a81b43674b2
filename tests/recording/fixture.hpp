#pragma once

#include "recording/arena.hpp"
#include "support/fixture.hpp"

namespace arena {

using tc::ErrorCode;
using tc::RecorderMode;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

struct Test : testing::Test, Game {
    ~Test() override { EXPECT_THAT(errors, IsEmpty()) << last_error; }

    void expect_error(ErrorCode code, const char* words) {
        EXPECT_THAT(std::exchange(errors, {}), ElementsAre(code));
        EXPECT_THAT(last_error, HasSubstr(words));
    }
    // That another game verifies the recording, and ends as this one has.
    void expect_replay(Game& other) {
        ASSERT_TRUE(other.recorder.load(bytes())) << other.last_error;
        EXPECT_TRUE(other.recorder.verify_all()) << other.last_error;
        EXPECT_EQ(other.hash(), hash());
    }
    void expect_replay() {
        Game other;
        expect_replay(other);
    }
};

}  // namespace arena
