#include "action/shared_fields.hpp"

namespace tactus::detail {
namespace {

// The bytes that a tween writes. Behind a setter they count from zero, for each property and key.
struct Written {
    std::uint64_t property;  // zero if `begin` is an address
    Key key;
    std::uintptr_t begin;
    std::uintptr_t end;
    Index node;
};

}  // namespace

std::pmr::string describe_shared_field(const Playback& playback) {
    Core& core = playback.core;
    const Nodes& nodes = core.state.nodes;
    Vec<Written> all(core.memory);
    const Calling calling(core);
    for (Index at = Nodes::root; at != 0; at = nodes.walk(Nodes::root, at)) {
        const bool is_strand = nodes[at].kind == KindId::play || nodes[at].kind == KindId::strand;
        if (!is_strand || nodes[at].has(Node::frozen) || !playback.strand(at).writes()) continue;
        const Field field = TweenView::of(playback, at).field;
        if (field.entity == nullptr) continue;
        const PropertyRecord& record = playback.properties[field.property];
        const auto find = record.access.find;
        const std::uintptr_t whole =
            find != nullptr ? reinterpret_cast<std::uintptr_t>(find(record.accessor, field.key)) : 0;
        if (find != nullptr && whole == 0) continue;
        const std::uintptr_t begin = whole + field.format.offset;
        all.push_back({whole != 0 ? 0 : field.property.number, whole != 0 ? 0 : field.key, begin,
                       begin + field.format.size, at});
    }
    std::ranges::sort(all, {}, [](const Written& one) {
        return std::tuple(one.property, one.key, one.begin, one.node.number);
    });

    const auto way_of = [&](const Written& one) {
        const TweenView view = TweenView::of(playback, one.node);
        return std::pair(view.strand.target, view.field.property);
    };
    const auto name_of = [&](const Written& one) {
        const auto [entity, property] = way_of(one);
        return join(core.memory,
                    {"\"", playback.properties.name(property), "\" of ", describe(core, entity)});
    };
    const Written* furthest = nullptr;
    for (const Written& one : all) {
        const bool overlaps = furthest != nullptr && furthest->property == one.property &&
                              furthest->key == one.key && furthest->end > one.begin;
        if (overlaps && way_of(*furthest) != way_of(one))
            return join(core.memory, {"two tweens write to one field, so its value may differ after a load: ",
                                      name_of(*furthest), ", and ", name_of(one)});
        if (!overlaps || one.end > furthest->end) furthest = &one;
    }
    return std::pmr::string(&core.memory);
}

}  // namespace tactus::detail
