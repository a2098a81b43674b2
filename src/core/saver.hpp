#pragma once

// How each kind of node is saved, loaded and hashed: see core/codec.hpp. No running code refers to these, so
// a game that never saves does not carry them.

#include "core/codec.hpp"

#include <memory>

namespace tactus::detail {

class KindSaver : Fixed {
public:
    explicit KindSaver(Core& core) noexcept : core_(core) {}
    virtual ~KindSaver() = default;

    // Visits the kind's own data. When loading, it makes that data, and may not yet look at later nodes.
    virtual void visit(Index /*node*/, Codec& /*codec*/) {}
    // After all nodes are loaded: checks it against the others, and enters it in lists.
    virtual void link(Index /*node*/, Codec& /*codec*/) {}
    // Whether a loaded part, by its kind and its cookie or message type, is one that it could have made. This
    // is not asked of ties and successors' watchers. All nodes are visited by then, and none is linked.
    [[nodiscard]] virtual bool adopts(Index /*node*/, Index /*part*/) const { return false; }
    // Visits what the kind keeps apart from its nodes, before any node; and finishes it after all are linked.
    virtual void visit_tables(Codec& /*codec*/) {}
    virtual void link_tables(Codec& /*codec*/) {}
    // For Codec::table: the fields of a thing that nodes share. Loading sets it.
    virtual void visit_shared(Ref& /*thing*/, Codec& /*codec*/) {}

protected:
    [[nodiscard]] Core& core() const noexcept { return core_; }

private:
    Core& core_;
};

class Savers {
public:
    explicit Savers(Memory& memory) noexcept : allocator_(&memory) {}

    template <class Saver, class... Arguments>
    void add(KindId kind, Arguments&&... arguments) {
        savers_[static_cast<std::size_t>(kind)] =
            std::allocate_shared<Saver>(allocator_, std::forward<Arguments>(arguments)...);
    }
    KindSaver& operator[](KindId kind) const noexcept {
        TACTUS_ASSERT(savers_[static_cast<std::size_t>(kind)] != nullptr);
        return *savers_[static_cast<std::size_t>(kind)];
    }

private:
    std::pmr::polymorphic_allocator<> allocator_;
    std::array<std::shared_ptr<KindSaver>, kind_count> savers_;
};

// Visits the ticker of a process or a poll, apart from the process. Loading makes one that is out.
Ticker& visit_ticker(Core& core, Index node, Codec& codec);

// Each layer has such a function for its own kinds.
void add_savers(Savers& savers, Core& core);

}  // namespace tactus::detail
