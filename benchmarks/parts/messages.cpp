// Messages as a game sends them, against a queue and a table of handlers.

#include "../harness.hpp"

#include <array>
#include <optional>
#include <queue>

#ifdef BENCH_HAS_ENTT
#include <entt/signal/dispatcher.hpp>
#endif

namespace bench {
namespace {

// ---- An item is a message that is delivered and sent again, up to a second later. 10,000 are pending.

// It carries its own dice, so its way does not depend on the other messages.
template <std::size_t Bytes>
struct Note {
    std::uint64_t dice_state;
    std::array<std::uint64_t, (Bytes / 8) - 1> load{1};
};

template <std::uint32_t Receivers, class Message, class Send>
void pass_on(Message note, Send send) {
    Dice dice{note.dice_state};
    const std::uint32_t receiver = dice.below(Receivers);
    const std::int64_t delay = dice.time(1, 1000);
    note.dice_state = dice.state;
    send(receiver, note, delay);
}

template <class Message>
class PeerQueue {
public:
    explicit PeerQueue(std::uint32_t receivers) : handlers(receivers) {}

    void send(std::uint32_t receiver, const Message& note, std::int64_t delay) {
        queue_.push({now_ + delay, sent_++, receiver, note});
    }

    void update(std::int64_t dt) {
        const std::int64_t end = now_ + dt;
        while (queue_.top().due <= end) {
            const Letter letter = queue_.top();
            queue_.pop();
            now_ = letter.due;
            for (const auto& handler : handlers[letter.receiver]) handler(letter.note);
        }
        now_ = end;
    }

    std::vector<std::vector<std::function<void(const Message&)>>> handlers;

private:
    struct Letter {
        std::int64_t due;
        std::uint64_t order;
        std::uint32_t receiver;
        Message note;

        bool operator<(const Letter& other) const {
            return due > other.due || (due == other.due && order > other.order);
        }
    };

    std::priority_queue<Letter> queue_;
    std::int64_t now_ = 0;
    std::uint64_t sent_ = 0;
};

// Many receivers are on the game's clock. A single one has a runtime with no clock but the root.
template <std::size_t Bytes, std::uint32_t Receivers, bool SecondHandler>
void delayed(const std::string& name) {
    using Message = Note<Bytes>;
    constexpr bool many = Receivers > 1;
    Meter meter;
    std::optional<World> world;
    std::optional<tc::Runtime> bare;
    const tc::Config config{.memory = &meter};
    tc::Runtime& rt = many ? world.emplace(Receivers, config).rt : bare.emplace(config);
    const std::vector<tc::Entity> agents = many ? world->agents : std::vector{rt.create()};
    PeerQueue<Message> peer(Receivers);
    Both<std::uint64_t> seen;
    Both<std::uint64_t> sums;
    for (std::uint32_t i = 0; i < Receivers; ++i) {
        rt.on(agents[i], [&](tc::Context& ctx, const Message& message) {
            ++seen.ours;
            pass_on<Receivers>(message, [&](std::uint32_t receiver, const Message& note, std::int64_t delay) {
                ctx.send(agents[receiver], note, {.after = flicks(delay)});
            });
        });
        peer.handlers[i].push_back([&](const Message& message) {
            ++seen.peer;
            pass_on<Receivers>(message, [&](std::uint32_t receiver, const Message& note, std::int64_t delay) {
                peer.send(receiver, note, delay);
            });
        });
        if constexpr (SecondHandler) {
            rt.on(agents[i], [&](const Message& message) { sums.ours += message.dice_state; });
            peer.handlers[i].push_back([&](const Message& message) { sums.peer += message.dice_state; });
        }
    }
    for (std::uint32_t i = 0; i < crowd; ++i) {
        pass_on<Receivers>(Message{dice_for(i).state},
                           [&](std::uint32_t receiver, const Message& note, std::int64_t delay) {
                               rt.send(agents[receiver], note, {.after = flicks(delay)});
                               peer.send(receiver, note, delay);
                           });
    }
    compare(
        name, {.calls = 60, .items_done = &seen}, meter, [&] { rt.update(frame); },
        [&] { peer.update(many ? game_frame : frame.flicks()); });
    require_close(name, static_cast<double>(seen.ours), static_cast<double>(seen.peer));
    if (SecondHandler) require(name, sums.ours == sums.peer, "the second handlers saw different messages");
}

// ---- An item is a message without delay. In a frame, 1,000 go to random ones of 10,000 receivers.

#ifdef BENCH_HAS_ENTT
struct Poke {
    std::uint32_t receiver;
    std::uint32_t amount;
};

struct HandlerTable {
    void route(const Poke& poke) { handlers[poke.receiver](poke); }

    std::vector<std::function<void(const Poke&)>> handlers;
};

void immediate(const std::string& name) {
    constexpr std::uint32_t per_frame = 1000;
    MeteredWorld ours;
    const std::vector<tc::Entity>& agents = ours.world.agents;
    HandlerTable table;
    Both<std::uint64_t> sums;
    for (std::uint32_t i = 0; i < crowd; ++i) {
        ours.rt.on(agents[i], [&sums, i](const Poke& poke) { sums.ours += poke.amount * i; });
        table.handlers.emplace_back([&sums, i](const Poke& poke) { sums.peer += poke.amount * i; });
    }
    entt::dispatcher dispatcher;
    dispatcher.sink<Poke>().connect<&HandlerTable::route>(table);
    Both<Dice> dice;
    compare(
        name, {.items_per_call = per_frame, .calls = 20}, ours.meter,
        [&] {
            for (std::uint32_t i = 0; i < per_frame; ++i) {
                const std::uint32_t receiver = dice.ours.below(crowd);
                ours.rt.send(agents[receiver], Poke{receiver, i});
            }
            ours.rt.update(frame);
        },
        [&] {
            for (std::uint32_t i = 0; i < per_frame; ++i) dispatcher.enqueue(Poke{dice.peer.below(crowd), i});
            dispatcher.update();
        });
    require_close(name, static_cast<double>(sums.ours), static_cast<double>(sums.peer));
}
#else
void immediate(const std::string& name) {
    report_missing(name, "EnTT");
}
#endif

const std::array rows{
    add_row("ref_message", delayed<16, 1, false>), add_row("two_handlers", delayed<16, 1, true>),
    add_row("message_40", delayed<40, 1, false>),  add_row("many_receivers", delayed<16, crowd, false>),
    add_row("many_no_delay", immediate),
};

}  // namespace
}  // namespace bench
