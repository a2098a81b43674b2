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

bool is_shared(const char* spelling, const char* symbol) {
    const Fingerprint fingerprint = take_fingerprint(spelling, symbol);
    return fingerprint.of_symbol != 0 || fingerprint.of_spelling != 0;
}

TEST(Spelling, OnlyATypeWithLinkageHasAFingerprint) {
    // GCC without RTTI
    EXPECT_TRUE(is_shared("f() [with T = my_const::Box<void(int&)>]", ""));
    for (const char* spelling :
         {"f() [with T = {anonymous}::Hit]", "f() [with T = Box<main()::Hit>]",
          "f() [with T = S::g() const::Hit]", "f() [with T = S::g() &&::Hit]", "f() [with T = <lambda()>]",
          "f() [with T = <unnamed struct>]", "f() [with T = At<(& counter)>]"})
        EXPECT_FALSE(is_shared(spelling, "")) << spelling;
    // Clang
    EXPECT_TRUE(is_shared("f() [T = XYZ::Zone<3>]", "N6tactus6detail5NamedIN3XYZ4ZoneILi3EEEEE"));
    EXPECT_FALSE(is_shared("f() [T = Hit]", ""));
    EXPECT_FALSE(is_shared("f() [T = Hit]", "N6tactus6detail5NamedIZ4initE3HitEE"));
    EXPECT_FALSE(is_shared("f() [T = Row<9, Hit>]", "N6tactus6detail5NamedI3RowILi9EZ4initE3HitEEE"));
    EXPECT_FALSE(
        is_shared("f() [T = (anonymous namespace)::A]", "N6tactus6detail5NamedIN12_GLOBAL__N_11AEEE"));
    // Microsoft's ABI
    EXPECT_TRUE(
        is_shared("f<struct Box<struct Hit>>(void)", "??$symbol_of@U?$Box@UHit@@@@@detail@tactus@@YAPEBDXZ"));
    for (const char* symbol : {"??$symbol_of@UHit@?1??init@@9@@detail@tactus@@YAPEBDXZ",
                               "??$symbol_of@UHit@?A0xB40F17D@@@detail@tactus@@YAPEBDXZ",
                               "??$symbol_of@U?$At@$1?counter@@3HA@@@detail@tactus@@YAPEBDXZ"})
        EXPECT_FALSE(is_shared("f<struct Hit>(void)", symbol)) << symbol;
}

TEST(Spelling, TwoTablesOfOneModuleAreTwoTypes) {
    const char other_module = 0;
    Type twin = type_of<int>;
    EXPECT_FALSE(same_type(&twin, &type_of<int>));
    twin.identity.home = &other_module;
    EXPECT_TRUE(same_type(&twin, &type_of<int>));
    EXPECT_FALSE(same_type(&twin, &type_of<float>));
    EXPECT_FALSE(same_type<Type>(&twin, nullptr));
}

}  // namespace
}  // namespace tactus::detail
