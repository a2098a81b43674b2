// The slots that are not in use. A burst leaves many, so they are packed, as docs/save-format.md describes:
// each is a step from the one before, and a run that repeats the steps of a few slots back is one byte.

#include "persist/state_walk.hpp"

namespace tactus::detail {
namespace {

enum class Token : std::uint8_t { alike, different, repeat };
constexpr unsigned token_bits = 2;
constexpr std::size_t longest_repeat = 4;
constexpr std::size_t furthest_repeat = 8;

std::int64_t step_to(std::span<const FreeSlot> slots, std::size_t i) noexcept {
    return std::int64_t{slots[i].slot} - (i != 0 ? slots[i - 1].slot : 0);
}

bool are_alike(const FreeSlot& a, const FreeSlot& b) noexcept {
    return a.generation == b.generation && a.outcome == b.outcome;
}

void pack(std::span<const FreeSlot> slots, Vec<std::byte>& out) {
    out.clear();
    for (std::size_t i = 0; i < slots.size();) {
        std::size_t best = 0;
        std::size_t best_back = 0;
        for (std::size_t back = 1; back <= std::min(i, furthest_repeat) && best < longest_repeat; ++back) {
            std::size_t count = 0;
            const auto repeats = [&](std::size_t at) {
                return step_to(slots, at) == step_to(slots, at - back) &&
                       are_alike(slots[at], slots[at - back]);
            };
            while (count < longest_repeat && i + count < slots.size() && repeats(i + count)) ++count;
            if (count > best) std::tie(best, best_back) = std::pair(count, back);
        }
        const auto put = [&](std::uint64_t number) {
            out.end_at(store_varint(out.room_for(max_varint_size), number));
        };
        const auto put_token = [&](Token token, std::uint64_t number) {
            put(number << token_bits | static_cast<unsigned>(token));
        };
        if (best != 0) {
            put_token(Token::repeat, ((best_back - 1) * longest_repeat) + best - 1);
        } else if (i != 0 && are_alike(slots[i], slots[i - 1])) {
            put_token(Token::alike, zigzag(step_to(slots, i)));
        } else {
            put_token(Token::different, zigzag(step_to(slots, i)));
            put(slots[i].generation);
            put((static_cast<unsigned>(slots[i].outcome.status) * 8) +
                static_cast<unsigned>(slots[i].outcome.reason));
        }
        i += std::max<std::size_t>(best, 1);
    }
}

// False if it is malformed.
bool unpack(std::span<const std::byte> bytes, Vec<FreeSlot>& slots) {
    const std::byte* const end = bytes.data() + bytes.size();
    const auto add = [&](std::int64_t step, FreeSlot like) {
        like.slot = (slots.empty() ? 0 : slots.back().slot) + static_cast<std::uint32_t>(step);
        slots.push_back(like);
    };
    for (const std::byte* at = bytes.data(); at != end;) {
        std::uint64_t head = 0;
        if (!take_checked(at, end, head)) return false;
        const auto token = static_cast<Token>(head & ((1U << token_bits) - 1));
        const std::uint64_t number = head >> token_bits;
        if (token == Token::different) {
            std::uint64_t generation = 0;
            std::uint64_t outcome = 0;
            if (!take_checked(at, end, generation) || !take_checked(at, end, outcome)) return false;
            if (generation > UINT32_MAX || outcome >= 64) return false;
            add(unzigzag(number), {0,
                                   static_cast<std::uint32_t>(generation),
                                   {static_cast<Status>(outcome / 8), static_cast<Reason>(outcome % 8)}});
        } else if (token == Token::alike && !slots.empty()) {
            add(unzigzag(number), slots.back());
        } else if (token == Token::repeat &&
                   number / longest_repeat < std::min(slots.size(), furthest_repeat)) {
            for (std::uint64_t count = 0; count <= number % longest_repeat; ++count) {
                const std::size_t model =
                    slots.size() - 1 - static_cast<std::size_t>(number / longest_repeat);
                add(step_to(slots, model), slots[model]);
            }
        } else {
            return false;
        }
    }
    return true;
}

FreeSlot free_slot_of(const Nodes& nodes, Index slot) noexcept {
    const Node& node = nodes[slot];
    return {slot.number, node.generation, is_work(node.kind) ? node.outcome() : Outcome{}};
}

}  // namespace

void StateWalk::free_slots(std::string_view name) {
    if (archive_.hashes()) {
        list(name, room_.free_slots.size(), [&](std::size_t i) {
            FreeSlot& free = room_.free_slots[i];
            (*this)({}, free.slot)({}, free.generation)({}, free.outcome.status)({}, free.outcome.reason);
        });
        return;
    }
    if (!loading()) pack(room_.free_slots, own_.packed);
    std::string_view bytes;
    if (!loading()) bytes = {reinterpret_cast<const char*>(own_.packed.data()), own_.packed.size()};
    text(name, bytes);
    room_.free_slots.clear();
    if (loading())
        require(unpack(std::as_bytes(std::span(bytes)), room_.free_slots),
                "a list of free slots is malformed");
}

// Version 1 has a list of ids for the spare slots, and of records for the others.
void StateWalk::read_old_free_slots(std::string_view name) {
    room_.free_slots.clear();
    list(name, 0, [&](std::size_t /*position*/) {
        std::uint64_t id = 0;
        Outcome outcome;
        if (name == "spare") {
            (*this)({}, id);
        } else {
            record({}, [&] {
                (*this)("id", id);
                choice("status", outcome.status, Status::expired);
                choice("reason", outcome.reason, Reason::save_mismatch);
            });
        }
        room_.free_slots.push_back(
            {static_cast<std::uint32_t>(id), static_cast<std::uint32_t>(id >> 32), outcome});
    });
}

void StateWalk::visit_free_nodes() {
    Nodes& nodes = core_.state.nodes;
    Vec<FreeSlot>& slots = room_.free_slots;
    const auto list_from = [&](Index first) {
        slots.clear();
        for (Index at = first; at != 0; at = nodes[at].siblings.next)
            slots.push_back(free_slot_of(nodes, at));
    };
    if (!loading()) {
        list_from(nodes.first_spare);
        std::size_t retired =
            nodes.slots.size() - Nodes::fixed - nodes.live - nodes.waiting_count - slots.size();
        free_slots("spare");
        // The slots in quarantine, oldest first, and then the retired ones.
        list_from(nodes.waiting_count != 0 ? nodes.first_waiting : 0);
        for (Index at{Nodes::fixed}; retired != 0; ++at) {
            if (nodes[at].generation != UINT32_MAX || !nodes[at].has(Node::released)) continue;
            slots.push_back(free_slot_of(nodes, at));
            --retired;
        }
        return free_slots("ended");
    }

    const auto each_claimed = [&](std::string_view name, auto visit) {
        format() == 1 ? read_old_free_slots(name) : free_slots(name);
        for (const FreeSlot& free : slots) {
            if (!ok() || !claim(std::uint64_t{free.generation} << 32 | free.slot)) return;
            visit(Index(free.slot), free);
        }
    };
    Index* link = &nodes.first_spare;
    each_claimed("spare", [&](Index slot, const FreeSlot& free) {
        require(free.generation != UINT32_MAX, "a retired slot is free");
        *std::exchange(link, &nodes[slot].siblings.next) = slot;
    });
    each_claimed("ended", [&](Index slot, const FreeSlot& free) {
        const auto [status, reason] = free.outcome;
        if (!require(status >= Status::succeeded && status <= Status::expired, "status is out of range"))
            return;
        Node& node = nodes[slot];
        node.kind = status == Status::expired ? KindId::entity : KindId::lost;
        node.status = std::min(status, Status::cancelled);
        node.reason = reason;
        ++nodes.live;
        nodes.census.add(node.kind);
        nodes.free(slot, node);
    });
    require(claimed_ == nodes.slots.size(), "a slot is neither free nor in use");
}

}  // namespace tactus::detail
