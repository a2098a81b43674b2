#include "persist/wire.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <optional>
#include <random>
#include <set>
#include <string>
#include <vector>

namespace tactus::detail {
namespace {

using Bytes = std::pmr::vector<std::byte>;
using testing::HasSubstr;

std::pmr::memory_resource* heap() {
    return std::pmr::new_delete_resource();
}

template <class Fields>
Bytes save_fields(Fields fields) {
    WireWriter writer(heap());
    Visitor visitor(writer);
    fields(visitor);
    return writer.finish();
}

template <class T>
Bytes save(T value) {
    return save_fields([&](Visitor& v) { v("it", value); });
}

// What a saved value loads as; nothing if it does not suit the type.
template <class To, class From>
std::optional<To> convert(From from) {
    const Bytes bytes = save(std::move(from));
    WireReader reader(heap(), bytes);
    To value{};
    Visitor{reader}("it", value);
    return reader.fault() == WireFault::none ? std::optional(value) : std::nullopt;
}

template <class T>
std::uint64_t hash(T value) {
    WireHasher hasher;
    Visitor{hasher}("it", value);
    return hasher.value();
}

template <class A, class B>
std::string difference(A a, B b) {
    return std::string(first_difference(heap(), save(std::move(a)), save(std::move(b))));
}

// A file with a right checksum around any names and tree.
Bytes sealed(const std::vector<int>& content) {
    Bytes bytes = WireWriter(heap()).finish();
    bytes.resize(wire_preamble_size);
    for (const int byte : content) bytes.push_back(static_cast<std::byte>(byte));
    bytes.resize(bytes.size() + wire_checksum_size);
    reseal(bytes);
    return bytes;
}

WireFault fault_of(std::span<const std::byte> bytes) {
    return WireReader(heap(), bytes).fault();
}

enum class Mood : std::uint8_t { calm, cross };

struct Spot {
    float x, y, z;
    bool operator==(const Spot&) const = default;
};

struct Tint {
    std::uint8_t r, g, b, a;
    bool operator==(const Tint&) const = default;
};

struct Item {
    std::string name;
    int fuel = 0;
    bool operator==(const Item&) const = default;
};

void tactus_visit(Visitor& v, Item& item) {
    v("name", item.name)("fuel", item.fuel, -1);
}

struct World {
    bool flag = false;
    char letter = 0;
    std::int64_t least = 0;
    std::uint64_t most = 0;
    double real = 0;
    Mood mood{};
    Duration time;
    Entity entity;
    Spot spot{};
    Tint tint{};
    std::optional<int> some, none;
    std::pair<int, float> pair;
    std::array<short, 2> array{};
    std::vector<bool> bits;
    std::vector<Item> items;
    std::map<std::string, std::set<int>> map;

    void visit(Visitor& v) {
        v("flag", flag)("letter", letter)("least", least)("most", most)("real", real)("mood", mood);
        v("time", time)("entity", entity)("spot", spot)("tint", tint)("some", some)("none", none);
        v("pair", pair)("array", array)("bits", bits)("items", items)("map", map);
    }
    bool operator==(const World&) const = default;
};

World full_world() {
    return {true,
            '\xE9',
            INT64_MIN,
            UINT64_MAX,
            0.1,
            Mood::cross,
            Duration::frame(60),
            Entity::from_integer(77),
            {1.5F, 0, -2},
            {1, 2, 3, 255},
            4,
            std::nullopt,
            {5, 6.5F},
            {-7, 8},
            {true, false, true},
            {{"fuse", 4}, {std::string("a\0b", 3), 0}},
            {{"odd", {1, 3}}, {"", {}}}};
}

struct Nest {
    std::vector<Nest> inner;
    void visit(Visitor& v) { v("inner", inner); }
};

TEST(Wire, EveryVisitableTypeComesBack) {
    EXPECT_EQ(convert<World>(full_world()), full_world());
    EXPECT_EQ(convert<World>(World{}), World{});
    EXPECT_TRUE(std::signbit(*convert<float>(-0.0F)));
    EXPECT_TRUE(std::isnan(*convert<double>(std::nan(""))));
}

TEST(Wire, LengthsOfEveryWidthComeBack) {
    for (const std::size_t around : {128U, 16'384U, 2'097'152U}) {
        for (std::size_t size = around - 6; size <= around; ++size) {
            const std::vector<std::string> texts{std::string(size, 'x')};
            EXPECT_TRUE(convert<std::vector<std::string>>(texts) == texts) << size;
        }
    }
}

TEST(Wire, WritesTheDocumentedBytes) {
    const Bytes bytes = save_fields([](Visitor& v) {
        int gold = 3;
        std::vector<float> at{0, 1.5F};
        v("gold", gold)("at", at);
    });
    std::string hex;
    for (const std::byte byte : bytes) {
        for (const int shift : {4, 0}) hex += "0123456789abcdef"[static_cast<int>(byte) >> shift & 15];
    }
    EXPECT_EQ(hex,
              "89544143540d0a1a0200000033000000000000000000000000000000"
              "0204676f6c640261740906170602030000c03fd70db9f5");
}

TEST(Wire, FieldsAreFoundInAnyOrderOrAbsent) {
    for (const int count : {5, 30'000}) {
        const auto name = [](int i) { return "field number " + std::to_string(i); };
        const Bytes bytes = save_fields([&](Visitor& v) {
            Item item{"inner", 9};
            v("item", item);
            for (int i = 0; i < count; ++i) v(name(i), i);
        });
        WireReader reader(heap(), bytes);
        Visitor v(reader);
        for (int i = count - 1; i >= 0; i -= 2) {
            std::array<int, 3> got{-1, -1, -1};
            Item item;
            v(name(i), got[0])("fuel", got[1])("item", item)("nowhere", got[2], 7);
            ASSERT_EQ(got, (std::array{i, -1, 7}));
            ASSERT_EQ(item.fuel, 9);
        }
        EXPECT_EQ(reader.fault(), WireFault::none);
    }
}

TEST(Wire, RepeatedNamesAreReadInTurnAndRewindStartsOver) {
    std::array<int, 2> numbers{1, 2};
    const Bytes bytes =
        save_fields([&](Visitor& v) { v("x", numbers[0])("x", numbers[1])("list", numbers); });
    WireReader reader(heap(), bytes);
    for (int pass = 0; pass < 2; ++pass) {
        std::array<int, 2> got{};
        Visitor{reader}("x", got[0])("x", got[1]);
        EXPECT_EQ(got, numbers);
        std::size_t size = 0;
        EXPECT_TRUE(reader.open_list("list", size));
        reader.rewind();
    }
}

TEST(Wire, NumbersConvertWhenTheyFit) {
    EXPECT_EQ(convert<double>(1.5F), 1.5);
    EXPECT_EQ(convert<float>(0.1), 0.1F);
    EXPECT_EQ(convert<float>(-3), -3.0F);
    EXPECT_EQ(convert<int>(-3.0), -3);
    EXPECT_EQ(convert<int>(0.0F), 0);
    for (const double real : {0.5, 1e19, std::nan("")}) EXPECT_EQ(convert<std::int64_t>(real), std::nullopt);
    EXPECT_EQ(convert<float>(1e300), std::nullopt);
    EXPECT_EQ(convert<std::uint8_t>(256), std::nullopt);
    EXPECT_EQ(convert<bool>(2), std::nullopt);
    EXPECT_EQ(convert<double>(std::string("1")), std::nullopt);
    EXPECT_EQ(convert<std::string>(1), std::nullopt);
    EXPECT_EQ(convert<Item>(std::vector{1}), std::nullopt);
    EXPECT_EQ((convert<std::array<int, 1>>(std::vector{1, 2})), std::nullopt);
}

TEST(Wire, AMismatchNamesItsPathAndReadingGoesOn) {
    const Bytes bytes = save(std::vector<std::pair<int, int>>{{1, 2}, {300, 4}, {400, 6}});
    WireReader reader(heap(), bytes);
    std::vector<std::pair<std::uint8_t, int>> pairs;
    Visitor{reader}("it", pairs);
    EXPECT_EQ(pairs.at(2).second, 6);
    EXPECT_EQ(reader.fault(), WireFault::mismatch);
    EXPECT_TRUE(reader.take_mismatch());
    EXPECT_FALSE(reader.take_mismatch());
    EXPECT_STREQ(reader.message(), "it[1].first: the saved value does not fit the field's type");

    int number = 0;
    Visitor{reader}("it", number);
    EXPECT_STREQ(reader.message(), "it: the save holds a list where an integer is expected");
}

TEST(Wire, FailIsFinal) {
    const Bytes bytes = save(Item{"fuse", 4});
    WireReader reader(heap(), bytes);
    ASSERT_TRUE(reader.open_record("it"));
    reader.fail("no such owner");
    reader.fail("something else");
    reader.rewind();
    EXPECT_FALSE(reader.open_record("it"));
    EXPECT_EQ(reader.fault(), WireFault::malformed);
    EXPECT_STREQ(reader.message(), "it: no such owner");
}

TEST(Wire, DamageIsRefusedWithItsCause) {
    Bytes bytes = save(full_world());
    for (std::size_t size = 0; size < bytes.size(); ++size) {
        ASSERT_EQ(fault_of(std::span(bytes).first(size)), WireFault::truncated) << size;
    }
    for (std::size_t bit = 0; bit < bytes.size() * 8; ++bit) {
        const std::size_t at = bit / 8;
        bytes[at] ^= std::byte{1} << bit % 8;
        const WireFault fault = fault_of(bytes);
        if (fault != WireFault::truncated || at < wire_length_offset || at >= wire_envelope_size) {
            ASSERT_EQ(fault, at < wire_magic.size() ? WireFault::not_a_save : WireFault::corrupt) << bit;
        }
        bytes[at] ^= std::byte{1} << bit % 8;
    }
    bytes[wire_version_offset] = std::byte{wire_version + 1};
    reseal(bytes);
    EXPECT_EQ(fault_of(bytes), WireFault::newer_version);
    bytes.emplace_back();
    EXPECT_EQ(fault_of(bytes), WireFault::corrupt);
}

TEST(Wire, MalformedTreesAreRefused) {
    EXPECT_EQ(fault_of(sealed({1, 1, 'a', 0x0F, 1, 0})), WireFault::none);
    for (const std::vector<int>& content :
         std::vector<std::vector<int>>{{},                              // no name table
                                       {0xFF, 0xFF, 0xFF, 0xFF, 0x7F},  // more names than bytes
                                       {1, 9, 'a'},                     // a name that overruns
                                       {2, 1, 'a', 1, 'a'},             // a name twice
                                       {0, 0x08},                       // a name not in the table
                                       {1, 1, 'a', 0x0F, 1, 0x08},      // an element with a name
                                       {0, 3, 0, 0},                    // half a float
                                       {0, 6, 2, 5, 1, 'x'},            // a text that leaves its record
                                       {0, 1, 255, 255, 255, 255, 255, 255, 255, 255, 255, 2},  // 65 bits
                                       {0, 7, 255, 255, 255, 255, 255, 255, 255, 255, 255,
                                        1}})  // a list of 2^64 - 1 bytes
    {
        EXPECT_EQ(fault_of(sealed(content)), WireFault::malformed) << testing::PrintToString(content);
    }
}

TEST(Wire, NestingIsLimitedAlikeInWritingAndReading) {
    Nest nest;
    for (std::size_t depth = 2; depth < wire_max_depth; depth += 2) nest = Nest{{nest}};
    EXPECT_TRUE(convert<Nest>(nest).has_value());

    WireWriter writer(heap());
    std::vector<Nest> deeper{nest};
    Visitor{writer}("it", deeper);
    EXPECT_TRUE(writer.too_deep());
    EXPECT_TRUE(writer.finish().empty());

    std::vector<int> content{0};
    for (int inside = wire_max_depth; inside >= 0; --inside) {
        content.insert(content.end(), {6, 0x80 | (3 * inside & 0x7F), 3 * inside >> 7});
    }
    const Bytes bytes = sealed(content);
    EXPECT_THAT(WireReader(heap(), bytes).message(), HasSubstr("128 deep"));
}

TEST(Wire, ResealedDamageIsReadInBoundedMemory) {
    const Bytes original = save(full_world());
    std::mt19937 random(1);
    std::vector<std::byte> arena(64 * original.size());
    std::set<WireFault> seen;
    for (int round = 0; round < 5000; ++round) {
        Bytes bytes = original;
        for (int i = 0; i <= round % 3; ++i)
            bytes[random() % bytes.size()] = static_cast<std::byte>(random());
        reseal(bytes);
        std::pmr::monotonic_buffer_resource memory(arena.data(), arena.size(),
                                                   std::pmr::null_memory_resource());
        WireReader reader(&memory, bytes);
        World world;
        Visitor{reader}("it", world);
        seen.insert(reader.fault());
        ASSERT_LT(world.items.size(), bytes.size());
        if (first_difference(&memory, original, bytes).empty()) {
            ASSERT_EQ(world, full_world());
        }
    }
    EXPECT_THAT(seen, testing::IsSupersetOf({WireFault::none, WireFault::malformed, WireFault::mismatch}));
}

TEST(WireHasher, IsFixedAndSeesValuesAndStructure) {
    EXPECT_EQ(hash(full_world()), 11297607859731687350U);
    EXPECT_EQ(hash(std::nan("1")), hash(-std::nan("2")));
    EXPECT_EQ(hash(std::nanf("1")), hash(-std::nanf("2")));
    using Lists = std::vector<std::vector<int>>;
    std::set<std::uint64_t> hashes{hash(0),
                                   hash(0.0),
                                   hash(-0.0),
                                   hash(Lists{{1}, {2}}),
                                   hash(Lists{{1, 2}, {}}),
                                   hash(Lists{{2}, {1}})};
    for (std::size_t size = 0; size < 20; ++size) {
        for (std::size_t at = 0; at <= size; ++at) {
            std::string text(size, '\0');
            if (at < size) text[at] = 'x';
            hashes.insert(hash(text));
        }
    }
    EXPECT_EQ(hashes.size(), 6U + 210U);
}

TEST(WireDifference, NamesTheFirstFieldAndBothValues) {
    World changed = full_world();
    EXPECT_EQ(difference(full_world(), changed), "");
    changed.items[0].fuel = 5;
    EXPECT_EQ(difference(full_world(), changed), R"(it.items[0]("fuse").fuel: 4 != 5)");
    changed.spot.y = -0.0F;
    EXPECT_EQ(difference(full_world(), changed), "it.spot.y: 0 != -0");
    EXPECT_EQ(difference(std::vector{1}, std::vector{1, 2}), "it[1]: absent != 2");
    EXPECT_EQ(difference(std::string("a\n"), Item{}), R"(it: "a?" != a record)");
    EXPECT_EQ(difference(Item{}, Spot{}), R"(it.name: "" != absent)");
    EXPECT_EQ(difference(std::nan("1"), -std::nan("")), "");

    int one = 1;
    const Bytes ab = save_fields([&](Visitor& v) { v("a", one)("b", one); });
    EXPECT_EQ(first_difference(heap(), save_fields([&](Visitor& v) { v("b", one); }), ab), "a: absent != 1");
    EXPECT_EQ(first_difference(heap(), ab, save_fields([&](Visitor& v) { v("b", one)("a", one); })),
              "a: the fields are in a different order");
    EXPECT_EQ(first_difference(heap(), ab, {}), "the second file cannot be read: the save is empty");
}

}  // namespace
}  // namespace tactus::detail
