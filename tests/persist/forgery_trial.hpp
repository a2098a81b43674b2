#pragma once

#include "persist/forgery.hpp"
#include "support/seeds.hpp"

#include <tactus/runtime.hpp>

namespace world {

// Forges what `next_save(seed)` gives, `usual_count` times or TACTUS_FORGERIES. Each forgery must be refused
// by `victim`, or else survive `run()` and be fit to save and load again.
template <class NextSave, class Run>
void try_forgeries(tc::Runtime& victim, std::uint64_t usual_count, NextSave next_save, Run run) {
    const std::uint64_t count = support::asked("TACTUS_FORGERIES", usual_count);
    std::uint64_t accepted = 0;
    for (std::uint64_t seed = 0; seed < count; ++seed) {
        SCOPED_TRACE(seed);
        Field root = parse(next_save(seed));
        ASSERT_FALSE(root.fields.empty());
        mutate(root, seed);
        if (!victim.load(serialise(root))) continue;
        ++accepted;
        run();
        Bytes bytes;
        const tc::Result saved = victim.save(bytes);
        // A counter may be loaded at its very limit, which going on then passes.
        if (saved.message.ends_with("counters are used up")) continue;
        ASSERT_STREQ(saved.message.c_str(), "");
        ASSERT_STREQ(victim.load(bytes).message.c_str(), "");
    }
    EXPECT_GT(accepted, count / 10);
    EXPECT_LT(accepted, count);
}

}  // namespace world
