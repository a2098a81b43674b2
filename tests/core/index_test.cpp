// Mixing up two kinds of index does not compile.

#include "core/core.hpp"
#include "message/message_store.hpp"

#include <type_traits>

namespace tactus::detail {
namespace {

template <class A, class B>
concept Comparable = requires(A a, B b) { a == b; } || requires(A a, B b) { a < b; };
template <class A, class B>
concept Mixable = std::is_constructible_v<A, B> || std::is_assignable_v<A&, B> || Comparable<A, B>;

template <class I, class... All>
constexpr bool stands_apart() {
    static_assert(sizeof(I) == 4 && std::is_trivially_copyable_v<I>);
    static_assert(std::is_trivially_default_constructible_v<I> &&
                  std::has_unique_object_representations_v<I>);
    static_assert(std::is_convertible_v<I, std::uint32_t> && std::is_convertible_v<I, std::uint64_t>);
    static_assert(!std::is_convertible_v<I, int> && !std::is_convertible_v<I, std::uint16_t>);
    static_assert(!std::is_convertible_v<I, bool>);
    static_assert(!std::is_convertible_v<std::uint32_t, I> && std::is_constructible_v<I, std::uint32_t>);
    static_assert(!requires(I index, std::uint32_t number) { index == number; });
    return ((Mixable<I, All> == std::is_same_v<I, All>) && ...);
}
template <class... All>
constexpr bool all_stand_apart = (stands_apart<All, All...>() && ...);
static_assert(all_stand_apart<Index, MessageIndex, ClockIndex, Ref, TextId, TypeId, PropertyId>);

static_assert(std::is_convertible_v<NodeRef, Index>);
static_assert(!std::is_convertible_v<NodeRef, ClockIndex> && !std::is_convertible_v<NodeRef, RecordIndex>);

template <class Table, class I>
concept IndexedBy = requires(Table& table, I index) { table[index]; };
static_assert(IndexedBy<Pool<Observer>, RecordIndex>);
static_assert(!IndexedBy<Pool<Observer>, Index> && !IndexedBy<Pool<Observer>, NodeRef>);
static_assert(IndexedBy<Nodes, Index> && !IndexedBy<Nodes, RecordIndex> && !IndexedBy<Nodes, MessageIndex>);
static_assert(IndexedBy<Clocks, ClockIndex> && !IndexedBy<Clocks, Index>);
static_assert(IndexedBy<decltype(MessageState::slots), MessageIndex>);
static_assert(!IndexedBy<decltype(MessageState::slots), Index>);

template <class I>
concept RemovesRecord = requires(Pool<Observer>& pool, I index) { pool.remove(index); };
static_assert(RemovesRecord<RecordIndex> && !RemovesRecord<Index>);

template <class I>
concept FindsNode = requires(Core& core, I index) { core.node(index); };
static_assert(FindsNode<Index> && FindsNode<NodeRef> && !FindsNode<RecordIndex> && !FindsNode<ClockIndex>);

static_assert(!std::is_constructible_v<std::uint32_t, decltype(Node::label)>);
static_assert(!std::is_assignable_v<decltype(Node::label)&, std::uint32_t>);

}  // namespace
}  // namespace tactus::detail
