#include "message/fields.hpp"

#include "core/report.hpp"

#include <cmath>

namespace tactus::detail {
namespace {

// An object's own record is the first that is opened. Its fields lie in there, and a vector's numbers below.
constexpr std::size_t field_depth = 1;

// Calls `found(name, quantity)` for each field that is a number, a time, an entity or a vector.
template <class Found>
class FieldLister final : public Archive {
public:
    FieldLister(std::uint32_t version, Found found) noexcept
        : Archive(Mode::writes, version, true), found_(found) {}

private:
    bool add(std::string_view name, Quantity value) {
        if (depth_ == field_depth) found_(name, value);
        if (depth_ != field_depth + 1) return true;
        is_vector_ =
            is_vector_ && value.kind != Quantity::Kind::entity && vector_.size < vector_.numbers.size();
        if (is_vector_) vector_.kind = value.kind, vector_.numbers[vector_.size++] = value.numbers[0];
        return true;
    }
    bool open(std::string_view name) {
        is_vector_ = depth_ == field_depth;
        if (is_vector_) name_ = name, vector_ = {};
        return ++depth_, true;
    }
    bool on_integer(std::string_view name, std::int64_t& value) override {
        const Meaning meant = take_meaning();
        if (meant == Meaning::id)
            return add(name, Quantity::of(Entity::from_integer(static_cast<std::uint64_t>(value))));
        return add(name, Quantity::of(meant == Meaning::time ? Duration::from_flicks(value).seconds()
                                                             : static_cast<double>(value)));
    }
    bool on_real(std::string_view name, float& value) override { return add(name, quantity_of(value)); }
    bool on_real(std::string_view name, double& value) override { return add(name, quantity_of(value)); }
    bool on_text(std::string_view /*name*/, std::string_view& /*value*/) override {
        return is_vector_ = false, true;
    }
    bool on_record(std::string_view name) override { return open(name); }
    bool on_list(std::string_view name, std::size_t& /*size*/) override { return open(name); }
    void on_close() override {
        if (--depth_ == field_depth && is_vector_ && vector_.size != 0) found_(name_, vector_);
    }

    Found found_;
    std::size_t depth_ = 0;
    std::string_view name_;
    Quantity vector_;
    bool is_vector_ = false;
};

// Loads the fields that it has, as a save that lacks all others would.
class FieldGiver final : public Archive {
public:
    FieldGiver(const Core& core, std::span<const NamedQuantity> fields,
               Scratch<std::uint32_t>& taken) noexcept
        : Archive(Mode::reads, core.config.game_version, true),
          names_(core.names),
          fields_(fields),
          taken_(taken) {}

    void mismatch(std::string_view /*name*/) override { taken_[last_] = 0; }

private:
    const Quantity* find(std::string_view name) noexcept {
        for (std::size_t i = 0; depth_ == field_depth && i < fields_.size(); ++i) {
            if (names_.text(fields_[i].name) == name) return &fields_[last_ = i].value;
        }
        return nullptr;
    }
    // Null unless there is a number for this field, or this part of a vector.
    const double* number(std::string_view name) noexcept {
        if (depth_ > field_depth) {
            const Quantity& vector = fields_[last_].value;
            taken_[last_] = ++part_ == vector.size ? 1 : 0;
            return part_ <= vector.size ? &vector.numbers[part_ - 1] : nullptr;
        }
        const Quantity* const found = find(name);
        if (found == nullptr || found->size != 1) return nullptr;
        return taken_[last_] = 1, found->numbers.data();
    }
    bool on_integer(std::string_view name, std::int64_t& value) override {
        const Meaning meant = take_meaning();
        if (meant == Meaning::id) {
            const Quantity* const found = find(name);
            if (found == nullptr || found->kind != Quantity::Kind::entity) return false;
            return value = static_cast<std::int64_t>(found->entity.integer()), taken_[last_] = 1, true;
        }
        const double* const given = number(name);
        if (given == nullptr) return false;
        value = round_to_flicks(*given, meant == Meaning::time ? flicks_per_second : 1);
        return true;
    }
    bool on_real(std::string_view name, float& value) override {
        const double* const given = number(name);
        constexpr double most = std::numeric_limits<float>::max();
        return given != nullptr && (value = static_cast<float>(std::clamp(*given, -most, most)), true);
    }
    bool on_real(std::string_view name, double& value) override {
        const double* const given = number(name);
        return given != nullptr && (value = *given, true);
    }
    bool on_text(std::string_view /*name*/, std::string_view& /*value*/) override { return false; }
    bool on_record(std::string_view name) override {
        if (depth_ != 0 && find(name) == nullptr) return false;
        return part_ = 0, ++depth_, true;
    }
    bool on_list(std::string_view name, std::size_t& size) override {
        if (depth_ == 0 || !on_record(name)) return false;
        return size = fields_[last_].value.size, true;
    }
    void on_close() override { --depth_; }

    const Registry& names_;
    std::span<const NamedQuantity> fields_;
    Scratch<std::uint32_t>& taken_;
    std::size_t depth_ = 0;
    std::size_t last_ = 0;
    std::uint32_t part_ = 0;
};

template <class Found>
void each_field(const Core& core, const Type& type, const void* object, Found found) {
    FieldLister lister(core.config.game_version, found);
    Visitor visitor(lister);
    if (type.visit != nullptr) type.visit(const_cast<void*>(object), visitor);
}

}  // namespace

Ref make_field_block(Store& store, std::size_t size) {
    const Ref ref = store.allocate(sizeof(FieldBlock) + (size * sizeof(FieldBlock::Item)));
    std::ranges::fill((::new (store.get(ref)) FieldBlock{size})->items(), FieldBlock::Item{});
    return ref;
}

Quantity read_field(const Core& core, TypeId type, const void* contents, std::string_view name) {
    Quantity result;
    const TypeInfo& info = core.names.type(type);
    if (info.type != nullptr) {
        each_field(core, *info.type, contents, [&](std::string_view own, const Quantity& value) {
            if (own == name) result = value;
        });
        return result;
    }
    for (const void* block :
         {info.defaults != 0 ? core.object(info.defaults) : nullptr, const_cast<void*>(contents)}) {
        if (block == nullptr) continue;
        for (const FieldBlock::Item& item : static_cast<FieldBlock*>(const_cast<void*>(block))->items()) {
            if (core.names.text(item.name) == name) result = Quantity::of(item.value);
        }
    }
    return result;
}

TextId write_fields(const Core& core, const Type& type, void* object, std::span<const NamedQuantity> fields) {
    if (fields.empty()) return 0;
    Scratch<std::uint32_t> taken(const_cast<Core&>(core).number_scratch);
    std::fill_n(taken.extend(fields.size()), fields.size(), 0U);
    FieldGiver giver(core, fields, taken);
    Visitor visitor(giver);
    if (type.visit != nullptr) type.visit(object, visitor);
    const auto missed = static_cast<std::size_t>(std::ranges::find(taken, 0U) - taken.begin());
    return missed < fields.size() ? fields[missed].name : 0;
}

void list_fields(Core& core, const Type& type, Each<NamedQuantity> visit) {
    if (type.construct == nullptr) return;
    const Ref object = core.keep({.type = &type});
    each_field(core, type, core.object(object), [&](std::string_view name, const Quantity& value) {
        visit({core.names.intern(name), value});
    });
    core.discard(object);
}

bool call_with_data(Core& core, Ref callback, Context&& context, Ref given,
                    std::span<const NamedQuantity> fields) {
    const Type* const wanted = core.type_of(callback)->argument;
    if (wanted == nullptr) return core.call(callback, std::move(context));
    const auto turn_down = [&](Pieces text) {
        const Index work = core.find(context.handle());
        return work != 0 ? fail(core, work, ErrorCode::wrong_type, text)
                         : void(refuse(core, ErrorCode::wrong_type, {}, text)),
               false;
    };
    const std::string_view name = core.names.type_name(*wanted);
    if (given != 0 ? !same_type(core.type_of(given), wanted) : wanted->construct == nullptr)
        return turn_down({"its function takes a ", name, ", and is given none"});
    if (given != 0) return core.call(callback, std::move(context), core.object(given));
    const Ref made = core.keep({.type = wanted});
    const TextId missed = write_fields(core, *wanted, core.object(made), fields);
    const bool result =
        missed != 0
            ? turn_down({name, " has no field \"", core.names.text(missed), "\" that takes its value"})
            : core.call(callback, std::move(context), core.object(made));
    core.discard(made);
    return result;
}

}  // namespace tactus::detail
