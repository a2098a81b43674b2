#pragma once

// How the kinds of node are saved, loaded, hashed and checked for capture: each has one `visit` for all four.
//
// The core visits a node's own fields (id, owner, entity, clock, status, flags, agenda entry, tag, watchers),
// and a kind visits what its `data` and, for a part, its `label` stand for. Visit logical state only: no pool
// slot, reference, text id, address, site or frame number may reach a hash. Rebuild the rest in `link`.
//
// A load goes: every kind's `visit_tables`; `visit` of each node, parents first; `adopts` of each part's
// parent; `link` of each node; every kind's `link_tables`. It fills blank states, which take the place of the
// live ones if all goes well, and are otherwise thrown away without any `stop` or `release`. So it must
// change nothing but the states listed in persist/parts.hpp, and after `corrupt` or `unknown` it may return
// with its data half made.
//
// A save may be forged. Whatever the running code takes for granted must be checked here: each range, each
// index into a program or chart, each cookie, and that a part which must exist does. A value that is out of
// range is reported, and replaced by one in range.

#include "core/report.hpp"

namespace tactus::detail {

enum class Purpose : std::uint8_t { save, load, hash, check_snapshot, check_save };

// What a load that may drop things does about one that the game no longer has. What is dropped, and the work
// and parts beneath it, are loaded as KindId::lost without being visited, and then end quietly.
enum class Remedy : std::uint8_t {
    drop_work,      // the work that the node is, or is part of
    drop_node,      // this part alone
    restart_work,   // see `restarting`
    leave_to_kind,  // the work is listed as a loss, and its kind makes up for it
};

// What a user's object must be fit for.
struct Use {
    enum class As : std::uint8_t { data, process, callback, function, task };

    As as = As::data;
    Takes takes = Takes::nothing;   // what a callback is given; it is free to take nothing
    const Type* type = nullptr;     // of that argument; or of data, where null allows any
    std::uint32_t result_size = 0;  // if not zero, what a callback must return
    bool optional = false;          // the reference may be zero

    static constexpr Use data(const Type* type) noexcept { return {.type = type}; }
    static constexpr Use process() noexcept { return {.as = As::process}; }
    static constexpr Use task() noexcept { return {.as = As::task}; }
    static constexpr Use callback(Takes takes = Takes::nothing) noexcept { return {As::callback, takes}; }
    // A callback that may take an object of any type.
    static constexpr Use function() noexcept { return {.as = As::function}; }
    // A callback that is given a message; `type` is null for a signal.
    static constexpr Use handler(const Type* type) noexcept { return {As::callback, Takes::object, type}; }
    static constexpr Use giving(std::uint32_t size) noexcept {
        return {.as = As::callback, .result_size = size};
    }
    [[nodiscard]] constexpr Use or_none() const noexcept { return {as, takes, type, result_size, true}; }

    [[nodiscard]] bool fits(const Type& given) const noexcept;
};

// A slot of a node or a message that is not in use. Its generation and its place in line are logical state.
struct FreeSlot {
    std::uint32_t slot = 0;
    std::uint32_t generation = 0;
    Outcome outcome{};  // of the work that it held
};

// The tables of one walk. They keep their room, so that hashing allocates nothing once warm.
struct CodecRoom {
    explicit CodecRoom(Memory& memory) noexcept : memo(memory), clock_numbers(memory), free_slots(memory) {}

    FlatMap<KeyPair, std::uint32_t> memo;
    Vec<std::uint32_t> clock_numbers;  // by ClockIndex; when loading, the two are equal
    Vec<FreeSlot> free_slots;
};

class Codec : Fixed {
public:
    [[nodiscard]] Purpose purpose() const noexcept { return purpose_; }
    [[nodiscard]] bool loading() const noexcept { return purpose_ == Purpose::load; }
    [[nodiscard]] bool hashing() const noexcept { return purpose_ == Purpose::hash; }
    // Only obstacles matter, and `visit_tables` may not have run: `Config::require` checks new work alone.
    [[nodiscard]] bool checking() const noexcept { return purpose_ >= Purpose::check_snapshot; }
    // Of the save that is being loaded; otherwise the newest.
    [[nodiscard]] std::uint32_t format() const noexcept { return format_; }
    // False once the save is known to be corrupt.
    [[nodiscard]] bool ok() const noexcept { return ok_; }

    // ---- Plain fields. The elements of a list have empty names.

    // Anything Visitable, unchecked: flags, counters, and ids that may be stale.
    template <class T>
    TACTUS_INLINE Codec& operator()(std::string_view name, T& value) {
        visitor_(name, value);
        return *this;
    }
    // Whether to visit a field that is left out where it is not `needed`. A load looks only at the next
    // field.
    [[nodiscard]] TACTUS_INLINE bool has(std::string_view name, bool needed) const {
        return loading() ? comes_next(name) : needed;
    }
    // One that is left out while it is false.
    TACTUS_INLINE Codec& flag(std::string_view name, bool& value) {
        return has(name, value) ? (*this)(name, value) : *this;
    }
    // A node's label, which is a number or an enum from `first` to `last`.
    template <class T>
    TACTUS_INLINE void label(std::string_view name, Node& node, NodeLabel<T> access,
                             std::type_identity_t<T> last, std::type_identity_t<T> first = {}) {
        T value = access(node);
        number(name, value, first, last);
        access.set(node, value);
    }
    [[nodiscard]] Visitor& visitor() noexcept { return visitor_; }

    // An integer or enum from `low` to `high`.
    template <class T>
    TACTUS_INLINE void number(std::string_view name, T& value, std::type_identity_t<T> low,
                              std::type_identity_t<T> high) {
        auto wide = static_cast<std::int64_t>(value);
        archive_.integer(name, wide);
        if (!loading()) return;
        const bool fits = wide >= static_cast<std::int64_t>(low) && wide <= static_cast<std::int64_t>(high);
        if (!fits) out_of_range(name);
        value = fits ? static_cast<T>(wide) : low;
    }
    template <class Enum>
    TACTUS_INLINE void choice(std::string_view name, Enum& value, Enum last) {
        number(name, value, Enum{}, last);
    }
    // A span, or a clock's reading.
    TACTUS_INLINE void time(std::string_view name, Flicks& value, Flicks low = 0, Flicks high = max_flicks) {
        number(name, value, low, high);
    }
    // By default, any finite number.
    template <std::floating_point T>
    void real(std::string_view name, T& value, std::type_identity_t<T> low = std::numeric_limits<T>::lowest(),
              std::type_identity_t<T> high = std::numeric_limits<T>::max()) {
        archive_.real(name, value);
        if (!loading() || (value >= low && value <= high)) return;
        out_of_range(name);
        value = low;
    }
    // Zero, or a sequence number that has been issued.
    TACTUS_INLINE void seq(std::string_view name, std::uint64_t& value) {
        const Timeline& timeline = core_.timeline();
        std::int64_t saved = saved_seq(value);
        number(name, saved, saved_seq(timeline.next_urgent_seq) + 1, saved_seq(timeline.next_seq) - 1);
        if (loading())
            value = saved > 0 ? first_ordinary_seq + static_cast<std::uint64_t>(saved - 1)
                              : static_cast<std::uint64_t>(-saved);
    }
    // The same; and nodes that visit one are linked in that order, after all that visit none.
    void order(std::string_view name, std::uint64_t& value);
    // A loaded text points into the save.
    void text(std::string_view name, std::string_view& value) { archive_.text(name, value); }
    // The name of one of the game's things, which it may have changed since the save.
    void name_of(std::optional<NameKind> kind, std::string_view name, std::string_view& value) {
        text(name, value);
        if (loading() && kind) value = core_.names.present_name(*kind, value);
    }
    // As `text`, when not loading, for one whose `hash_of` is known.
    TACTUS_INLINE void known_text(std::string_view name, std::string_view value, std::uint64_t hash) {
        auto bits = static_cast<std::int64_t>(hash);
        archive_.hashes() ? archive_.integer(name, bits) : archive_.text(name, value);
    }
    TACTUS_INLINE void known_text(std::string_view name, TextId value) {
        known_text(name, core_.names.text(value), core_.names.hash(value));
    }
    // These two are left out while they are empty.
    void interned(std::string_view name, TextId& value, std::optional<NameKind> kind = {});
    // From Core::keep_text.
    void kept_text(std::string_view name, Ref& value, std::optional<NameKind> kind = {});
    // To save or hash them, fill this and call `free_slots`, which fills it when loading.
    [[nodiscard]] Vec<FreeSlot>& free_slots() noexcept { return room_.free_slots; }
    virtual void free_slots(std::string_view name) = 0;

    // Calls `fields()` inside a record. False if the save lacks it.
    template <class Fields>
    TACTUS_INLINE bool record(std::string_view name, Fields fields) {
        if (!archive_.open_record(name)) return false;
        fields();
        archive_.close();
        return true;
    }
    // Calls `element(i)`, which visits one unnamed field, `size` times; when loading, as often as the save
    // says. Returns that count. Grow storage in `element`, so that memory follows what has been read.
    template <class Element>
    std::size_t list(std::string_view name, std::size_t size, Element element) {
        if (!archive_.open_list(name, size)) return 0;
        for (std::size_t i = 0; i < size && ok_; ++i) element(i);
        archive_.close();
        return size;
    }
    // A list whose elements are records, of `fields(i)`.
    template <class Fields>
    std::size_t records(std::string_view name, std::size_t size, Fields fields) {
        return list(name, size,
                    [&](std::size_t i) { require(record({}, [&] { fields(i); }), "a record is expected"); });
    }

    // ---- References

    // A node's slot, or zero. What it holds is known only in `link`: use `expect` there.
    TACTUS_INLINE void node(std::string_view name, Index& value) {
        number(name, value.number, 0, core_.state.nodes.slots.size() - 1);
    }
    // Whether the node is alive and of that kind; else the save is corrupt. Any work may have become `lost`.
    bool expect(Index node, KindId kind);
    // For `link`: whether `node` is sure to end no later than `other`, its entity or one that it is tied to.
    [[nodiscard]] virtual bool ends_with(Index node, Index other) const = 0;
    // The caller retains a loaded clock, if it is a user of it.
    void clock(std::string_view name, ClockIndex& value);
    // A message type or signal, which is not zero. False if the game lacks it; `unknown` has been called.
    bool type(std::string_view name, TypeId& value, Remedy remedy = Remedy::drop_work);
    // A named function by its name; another object by its type's name and its `visit`. Loading makes it in
    // the state's store. False if it is unknown or does not fit; `unknown` or `corrupt` has been called.
    bool object(std::string_view name, Ref& value, const Use& use, Remedy remedy = Remedy::drop_work);
    // The fields of an object that exists already, and whose type is known from elsewhere. False likewise.
    bool contents(const Type& type, void* object, Remedy remedy = Remedy::drop_work);
    // Calls `fields`, whose form is the game's: one that no longer fits is a mismatch, and not damage.
    // `type` is null for a property's value.
    template <class Fields>
    bool changeable(const Type* type, Remedy remedy, Fields fields) {
        if (loading() && !begin_changeable(type)) return false;
        fields();
        return !loading() || still_fits(type, remedy);
    }

    // ---- Things that several nodes share, saved once each

    // For `visit_tables`: the distinct things that the nodes of a kind pass to `shared`, each through that
    // kind's `visit_shared`. An `unknown` in there is passed on to each node that uses the thing.
    virtual void table(std::string_view name, KindId users) = 0;
    // For `visit`: a thing of its kind's table, or zero. When checking, this calls `visit_shared` instead.
    // False if it could not be loaded.
    virtual bool shared(std::string_view name, Ref& thing) = 0;
    // A map for one walk, in which each kind has keys of its own. Zero is absent.
    [[nodiscard]] std::uint32_t recall(KindId kind, std::uint64_t key) const noexcept {
        return room_.memo.find({static_cast<std::uint64_t>(kind), key});
    }
    void remember(KindId kind, std::uint64_t key, std::uint32_t value) {
        room_.memo.set({static_cast<std::uint64_t>(kind), key}, value);
    }

    // ---- Faults

    [[nodiscard]] std::pmr::string quoted(std::string_view name) const {
        return detail::quoted(core_.memory, name);
    }
    // No run could have made this save. Ignored unless loading.
    TACTUS_RARE void corrupt(std::string_view why);
    // Returns `sound`; if that is false, the save is corrupt.
    bool require(bool sound, std::string_view why) {
        if (!sound) corrupt(why);
        return sound;
    }
    // When loading: the game has no `what` ("type", "state") called `name`.
    TACTUS_RARE void unknown(std::string_view what, std::string_view name, Remedy remedy = Remedy::drop_work);
    // The same, for any other way in which the game has changed.
    virtual void mismatch(std::string_view why, Remedy remedy) = 0;
    // When loading: the save has a value that the game has no place for. It is listed once for each name.
    virtual void lost_field(std::string_view what, std::string_view name) = 0;
    // For `link_tables`: what follows, up to the next call, is about this node.
    virtual void concern(Index node) = 0;
    // For `link`: tells the report of a decision about the work that is being linked.
    virtual void adjust(Adjustment::Kind kind, Pieces text) = 0;
    // When loading: whether the save is large enough to justify this much more memory; else it is corrupt.
    virtual bool afford(std::uint64_t bytes) = 0;
    // After a mismatch in the table of messages: one is dropped, and so is the request that it belongs to.
    virtual void drop_message(Entity receiver, Owner asker) = 0;
    // The node cannot go into a snapshot (Purpose::check_snapshot), or a save (save and check_save); say
    // which by calling this only then. `why` is such as "it is a coroutine". Ignored when hashing or loading.
    virtual void obstacle(std::string_view why) = 0;
    [[nodiscard]] bool for_save() const noexcept {
        return purpose_ == Purpose::save || purpose_ == Purpose::check_save;
    }

    // ---- Starting again

    // For the `visit` of work that has begun and cannot be saved in mid-run, in every direction: what it owns
    // is left out of a save, and a load restarts it.
    virtual void restart() = 0;
    // When loading: whether the work that is being visited or linked will start again, by `restart` or by
    // Remedy::restart_work. Its kind then makes its data as for new work. The core ends all that it owned but
    // its ties, marks it as not begun, and calls `launch`.
    [[nodiscard]] virtual bool restarting() const = 0;

protected:
    Codec(Core& core, Purpose purpose, Archive& archive, CodecRoom& room, std::uint32_t format) noexcept
        : core_(core),
          archive_(archive),
          room_(room),
          visitor_(archive),
          format_(format),
          purpose_(purpose) {}
    ~Codec() = default;

    // Makes the save corrupt if a field of the library's own did not suit its type. Returns `ok()`.
    bool check_fields();
    bool begin_changeable(const Type* type);
    bool still_fits(const Type* type, Remedy remedy);

    [[nodiscard]] virtual bool comes_next(std::string_view name) const = 0;
    // The fields from here on are the game's, of what is called `subject`; if that is empty, the library's.
    virtual void take_notes(std::string_view subject) = 0;
    virtual void refuse_save(std::string_view why) = 0;
    // Why a field did not suit its type since the last call; empty if all did.
    virtual std::string_view take_mismatch() = 0;
    virtual void link_in_order(std::uint64_t order) = 0;

    Core& core_;
    Archive& archive_;
    CodecRoom& room_;

private:
    // Ordinary numbers count up from 1 in a save, and urgent ones down from -1.
    static std::int64_t saved_seq(std::uint64_t seq) noexcept {
        return seq >= first_ordinary_seq ? static_cast<std::int64_t>(seq - first_ordinary_seq + 1)
                                         : -static_cast<std::int64_t>(seq);
    }
    TACTUS_RARE void out_of_range(std::string_view name);
    bool load_object(Ref& value, const Use& use, Remedy remedy);
    void write_object(Ref value);

    Visitor visitor_;
    std::uint32_t format_;
    Purpose purpose_;
    bool ok_ = true;
};

}  // namespace tactus::detail
