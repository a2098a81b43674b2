#include "core/registry.hpp"

#include <gtest/gtest.h>

namespace tactus::detail {
namespace {

TEST(Spelling, ATypesNameIsFoundInEachCompilersText) {
    EXPECT_EQ(spelled_name("const char* tactus::detail::spelling_of() [with T = {anonymous}::Hit]"), "Hit");
    EXPECT_EQ(spelled_name("const char *tactus::detail::spelling_of() [T = (anonymous namespace)::Hit]"),
              "Hit");
    EXPECT_EQ(spelled_name("const char *__cdecl tactus::detail::spelling_of<struct Box<int>>(void)"),
              "Box<int>");
}

}  // namespace
}  // namespace tactus::detail
