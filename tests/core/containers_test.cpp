#include "core/flat_map.hpp"
#include "core/gaps.hpp"
#include "core/objects.hpp"
#include "support/probes.hpp"

#include <map>
#include <random>

namespace tactus::detail {
namespace {

using support::CountingMemory;
using testing::ElementsAre;

// Few hashes, all at the end of the table, so that runs are long and wrap round.
struct Colliding {
    std::uint64_t value = 0;
    friend auto operator<=>(Colliding, Colliding) = default;
};
std::uint64_t hash_of(Colliding key) {
    return ~(key.value % 5);
}

template <class K>
void compare_with_a_tree(unsigned seed) {
    CountingMemory memory;
    FlatMap<K, std::uint32_t> map(memory);
    std::map<K, RecordIndex> tree;
    std::mt19937 random(seed);
    for (int i = 0; i < 3000; ++i) {
        const K key{random() % 100};
        const auto value = static_cast<RecordIndex>(random() % 3);
        map.set(key, value);
        tree.erase(key);
        if (value != 0) tree[key] = value;
        const K other{random() % 100};
        ASSERT_EQ(map.find(other), tree.contains(other) ? tree[other] : 0);
        ASSERT_EQ(map.size(), tree.size());
    }
    map.clear();
    EXPECT_EQ(map.find(tree.begin()->first), 0U);
}

TEST(FlatMap, AgreesWithATree) {
    for (unsigned seed = 0; seed < 4; ++seed) {
        compare_with_a_tree<std::uint64_t>(seed);
        compare_with_a_tree<Colliding>(seed);
    }
}

TEST(FlatMap, GrowsAgainAfterARollbackWithoutAllocating) {
    CountingMemory memory;
    FlatMap<std::uint64_t, std::uint32_t> map(memory);
    FlatMap<std::uint64_t, std::uint32_t> before(memory);
    before.set(5000, 1);
    std::size_t warm = 0;
    for (int round = 0; round < 2; ++round) {
        warm = memory.allocations;
        map = before;
        for (RecordIndex i = 1; i < 1000; ++i) map.set(i, i);
        for (RecordIndex i = 1; i < 1000; ++i) ASSERT_EQ(map.find(i), i);
        EXPECT_EQ(map.find(5000), 1U);
    }
    EXPECT_EQ(memory.allocations, warm);
}

TEST(Gaps, GiveTheLowestPlaceThatFits) {
    using tc::detail::Gaps;
    struct alignas(Gaps::grain) Grain {
        std::array<std::byte, Gaps::grain> bytes;
    };
    std::vector<Grain> room(500);
    std::string used(room.size(), '.');
    std::vector<std::pair<std::size_t, std::size_t>> pieces;
    Gaps gaps;
    gaps.give(room.data(), room.size() * Gaps::grain);
    std::mt19937 random(1);
    for (int step = 0; step < 20'000; ++step) {
        if (pieces.size() > random() % 300) {
            std::swap(pieces[random() % pieces.size()], pieces.back());
            const auto [at, size] = pieces.back();
            pieces.pop_back();
            gaps.give(&room[at], size * Gaps::grain);
            used.replace(at, size, size, '.');
            continue;
        }
        const std::size_t size = 1 + (random() % 9);
        const std::size_t at = used.find(std::string(size, '.'));
        ASSERT_EQ(gaps.take(size * Gaps::grain), at != std::string::npos ? &room[at] : nullptr);
        if (at == std::string::npos) continue;
        used.replace(at, size, size, '#');
        pieces.emplace_back(at, size);
    }
}

TEST(Pool, KeepsRecordsInPlaceAndReusesSlots) {
    CountingMemory memory;
    Pool<std::uint64_t> pool(memory);
    const RecordIndex first = pool.add(7);
    const std::uint64_t* address = &pool[first];
    EXPECT_NE(first, 0U);
    for (int i = 0; i < 5000; ++i) pool.add();
    EXPECT_EQ(&pool[first], address);
    EXPECT_EQ(*address, 7U);
    pool.remove(first);
    EXPECT_EQ(pool.add(), first);
}

TEST(Links, KeepTheOrderOfJoining) {
    std::array<Links<RecordIndex>, 5> links{};
    const auto links_of = [&](RecordIndex i) -> auto& { return links[i]; };
    RecordIndex first = 0;
    for (const RecordIndex member : {1U, 2U, 3U, 4U}) link_last(first, member, links_of);
    for (const RecordIndex member : {4U, 2U, 1U}) unlink(first, member, links_of);
    for (const RecordIndex member : {2U, 1U}) link_last(first, member, links_of);
    std::vector<RecordIndex> order;
    for (RecordIndex at = first; at != 0; at = links[at].next) order.push_back(at);
    EXPECT_THAT(order, ElementsAre(3, 2, 1));
}

TEST(Store, BlocksOfAnySizeAreAlignedApartAndStayPut) {
    struct Block {
        Ref ref;
        const char* address;
        std::string bytes;
    };
    CountingMemory memory;
    Store store(memory);
    std::vector<Block> blocks;
    std::mt19937 random(1);
    for (int i = 0; i < 3000; ++i) {
        const std::size_t size = random() % (std::size_t{2} << random() % 17);
        const Ref ref = store.allocate(size);
        auto* address = static_cast<char*>(store.get(ref));
        ASSERT_EQ(reinterpret_cast<std::uintptr_t>(address) % object_alignment, 0U);
        blocks.push_back({ref, address, std::string(size, static_cast<char>(i))});
        blocks.back().bytes.copy(address, size);
        if (random() % 2 == 0) continue;
        std::swap(blocks[random() % blocks.size()], blocks.back());
        store.free(blocks.back().ref);
        blocks.pop_back();
    }
    for (const Block& block : blocks) {
        ASSERT_EQ(store.get(block.ref), block.address);
        ASSERT_TRUE(std::string_view(block.address, block.bytes.size()) == block.bytes);
    }
}

TEST(Store, RestoresObjectsWhereTheyWereByTheirCopyConstructors) {
    CountingMemory memory;
    const auto shared = std::make_shared<int>(1);
    {
        Store store(memory);
        Store snapshot(memory);
        const Ref pointer = store.make(copied(shared));
        const Ref number = store.make(copied(5));
        const void* address = store.get(pointer);
        snapshot = store;
        EXPECT_EQ(shared.use_count(), 3);
        store.free(pointer);
        *static_cast<int*>(store.get(number)) = 6;
        store.allocate(1'000'000);
        store = snapshot;
        EXPECT_EQ(shared.use_count(), 3);
        EXPECT_EQ(store.get(pointer), address);
        EXPECT_EQ(*static_cast<int*>(store.get(number)), 5);
    }
    EXPECT_EQ(shared.use_count(), 1);
}

TEST(Store, KnowsWhetherItCanBeCopied) {
    CountingMemory memory;
    Store store(memory);
    auto unique = std::make_unique<int>();
    const Ref ref = store.make(moved(unique));
    EXPECT_FALSE(store.copyable());
    store.free(ref);
    EXPECT_TRUE(store.copyable());
}

TEST(Store, LetsADestructorUseIt) {
    CountingMemory memory;
    Store store(memory);
    int freed = 0;
    const auto add = [&](std::function<void()> function) {
        support::Farewell object = support::farewell(std::move(function));
        return store.make(moved(object));
    };
    const Ref first = add([&] { ++freed; });
    add([&] {
        store.free(first);
        add([&] { ++freed; });
    });
    store.clear();
    EXPECT_EQ(freed, 2);
}

}  // namespace
}  // namespace tactus::detail
