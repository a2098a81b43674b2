// Checks the machines' backlogs, and the lists of their families.

#include "machine/validate.hpp"

namespace tactus::detail {
namespace {

class BacklogCheck {
public:
    BacklogCheck(Validator& validator, const BacklogState& state, const MessageState& messages)
        : validator_(validator), items_(state.items), messages_(messages) {}

    void check(Index machine, const Instance& instance) {
        validator_.require(instance.may_defer || instance.backlog == 0, "a machine overlooks its backlog",
                           machine);
        each_item(instance.backlog, 0, UINT64_MAX, [&](const BacklogItem& group) {
            std::uint64_t oldest = UINT64_MAX;
            each_item(group.members, 0, UINT64_MAX, [&](const BacklogItem& member) {
                oldest = std::min(oldest, member.key);
                check_member(machine, group, member);
            });
            const bool freed = group.keeper == no_state;
            validator_.require(
                group.members != 0 &&
                    group.key == (freed ? oldest : Backlog::kept_key(group.keeper, group.type)),
                "a group of deferrals is empty, or has the wrong key", machine);
        });
        std::uint64_t last = 0;
        for (Index at = core_.node(machine).first_child; at != 0; at = core_.node(at).siblings.next) {
            if (core_.node(at).kind != KindId::deferral) continue;
            validator_.require(std::exchange(last, arrivals_[at]) < arrivals_[at],
                               "a deferral is not in its machine's backlog, or is out of order", at);
        }
    }

private:
    template <class Visit>
    void each_item(RecordIndex top, std::uint64_t above, std::uint64_t below, const Visit& visit) {
        if (top == 0 || !validator_.claim(claims_, top, "an item is in a backlog twice")) return;
        const BacklogItem& item = items_[top];
        validator_.require(above < item.key && item.key < below, "a backlog is out of order", top);
        each_item(item.lower, above, item.key, visit);
        visit(item);
        each_item(item.higher, item.key, below, visit);
    }

    void check_member(Index machine, const BacklogItem& group, const BacklogItem& member) {
        const Index at = member.deferral;
        if (!validator_.require(validator_.in_use(at, KindId::deferral) && core_.node(at).parent == machine &&
                                    arrivals_[at] == 0,
                                "a backlog lists what is no deferral of its machine, or lists one twice", at))
            return;
        arrivals_[at] = member.key;
        const MessageIndex slot(core_.node(core_.node(at).first_child).data);
        validator_.require(messages_.slots[slot].type() == group.type,
                           "a deferral is in another type's group", at);
    }

    Validator& validator_;
    const Core& core_ = validator_.core;
    const Pool<BacklogItem>& items_;
    const MessageState& messages_;
    Vec<std::uint32_t> claims_ = validator_.counts(Validator::size_of(items_));
    std::pmr::vector<std::uint64_t> arrivals_{core_.state.nodes.slots.size(), 0, &validator_.memory};
};

}  // namespace

void check_machines(Validator& validator, const MachineState& state, const MessageState& messages) {
    const Core& core = validator.core;
    BacklogCheck backlogs(validator, state.backlogs, messages);
    const auto name_of = [&](Index at) { return state.instances[core.node(at).data].chart->name; };
    const auto links = [&](Index at) {
        const bool known =
            validator.require(validator.in_use(at, KindId::machine), "a family lists no machine", at);
        return known ? state.family_links[core.node(at).data] : Links<Index>{};
    };
    std::size_t machines = 0;
    std::size_t listed = 0;
    std::size_t families = 0;
    for (const Index index : validator.nodes()) {
        if (core.node(index).kind != KindId::machine) continue;
        ++machines;
        backlogs.check(index, state.instances[core.node(index).data]);
        if (state.families.find(name_of(index)) != index) continue;
        ++families;
        validator.each_in_list(index, core.state.nodes.slots.size(), links, [&](Index at) {
            ++listed;
            validator.require(name_of(at) == name_of(index), "a machine is in another chart's family", at);
        });
    }
    validator.require(listed == machines && families == state.families.size(),
                      "the families do not list just the machines");
}

}  // namespace tactus::detail
