#include "cast.hpp"

#include "build.hpp"

#include <algorithm>

namespace tactus::tool {
namespace {

Value value_of(const std::array<float, 4>& n, int size) noexcept {
    switch (size) {
        case 2: return std::array{n[0], n[1]};
        case 3: return std::array{n[0], n[1], n[2]};
        case 4: return n;
        default: return n[0];
    }
}

}  // namespace

std::span<const float> numbers(const Value& value) noexcept {
    return std::visit(
        []<class T>(const T& held) -> std::span<const float> {
            if constexpr (std::is_same_v<T, float>) {
                return {&held, 1};
            } else {
                return held;
            }
        },
        value);
}

Cast::Cast(const Scene& scene, const Catalog* game) : scene_(scene), game_(game) {
    for (const auto& [name, variable] : scene.variables) usual_sizes_[name] = variable.value.shape();
    for (const auto& [name, model] : scene.entities) {
        Actor& actor = actors_.emplace_back(Actor{.name = name, .model = &model});
        for (const auto& [property, value] : model.values) {
            actor.values[property] = value_of(value.numbers, value.size);
            usual_sizes_.emplace(property, value.size);
        }
        entities_[name] = {};
    }
}

void Cast::make_clocks() {
    for (const auto& [name, model] : scene_.clocks) {
        std::vector<std::string_view> unmade;
        for (std::string_view next = name; !next.empty() && !clocks_.contains(next);
             next = scene_.clocks.at(next).parent.text) {
            unmade.push_back(next);
        }
        for (; !unmade.empty(); unmade.pop_back()) {
            const ClockModel& last = scene_.clocks.at(unmade.back());
            const Clock parent = clock(last.parent.text);
            clocks_[unmade.back()] =
                runtime_->create_clock({.name = unmade.back(), .parent = parent, .scale = last.scale});
        }
    }
}

void Cast::populate(Runtime& runtime) {
    runtime_ = &runtime;
    make_clocks();
    for (const auto& [name, variable] : scene_.variables) declare_variable(runtime, name, variable.value);
    const bool needs_own_clocks = scene_.has_holding_effects();
    for (std::size_t index = 0; index < actors_.size(); ++index) {
        Actor& actor = actors_[index];
        actor.entity = runtime.create({.name = actor.name,
                                       .key = index,
                                       .clock = clock(actor.model->clock.text),
                                       .own_clock = needs_own_clocks});
        actor.clock = runtime.clock_of(actor.entity);
        entities_[actor.name] = actor.entity;
        indexes_[actor.entity] = index;
        // A save may hold a play of an action that the file no longer has.
        for (const auto& [property, value] : actor.model->values) runtime_name(property, value.size);
    }
    for (const Actor& actor : actors_) set_variables(actor);
}

void Cast::set_variables(const Actor& actor) {
    for (const auto& entry : actor.model->variables) {
        const Operand& given = entry.second;
        const auto set = [&]<class T>(const T& value) {
            runtime_->set(actor.entity, runtime_->find_property<T>(entry.first), value);
        };
        if (given.form != Operand::Form::entity) std::visit(set, value_of(given.numbers, given.size));
        if (!given.name.empty()) set(entities_.at(given.name));
    }
}

std::map<std::string_view, Value> Cast::values_of(const Actor& actor) const {
    std::map<std::string_view, Value> values = actor.values;
    for (const auto& entry : scene_.variables) {
        const int size = entry.second.value.shape();
        const auto read = [&]<class T>(const T& /*shape*/) {
            values[entry.first] = runtime_->value(actor.entity, runtime_->find_property<T>(entry.first));
        };
        if (size != entity_size) std::visit(read, value_of({}, size));
    }
    return values;
}

const Actor* Cast::find(Entity entity) const noexcept {
    const auto index = indexes_.find(entity);
    return index != indexes_.end() ? &actors_[index->second] : nullptr;
}

std::vector<float> Cast::all_numbers() const {
    std::vector<float> all;
    for (const Actor& actor : actors_) {
        for (const auto& [name, value] : actor.values) {
            const std::span<const float> some = numbers(value);
            all.insert(all.end(), some.begin(), some.end());
        }
    }
    return all;
}

void Cast::set_all_numbers(std::span<const float> all) {
    for (Actor& actor : actors_) {
        for (auto& [name, value] : actor.values) {
            const std::size_t size = numbers(value).size();
            std::array<float, 4> some{};
            std::copy_n(all.begin(), size, some.begin());
            value = value_of(some, static_cast<int>(size));
            all = all.subspan(size);
        }
    }
}

std::optional<int> Cast::size_of(std::string_view entity, std::string_view property) const {
    if (scene_.variables.contains(property)) return usual_size(property);
    const auto model = scene_.entities.find(entity);
    if (model == scene_.entities.end()) return std::nullopt;
    const auto value = model->second.values.find(property);
    if (value == model->second.values.end()) return 0;
    return value->second ? std::optional<int>(value->second.size) : std::nullopt;
}

std::vector<std::string_view> Cast::properties(std::string_view entity) const {
    std::vector<std::string_view> names;
    for (const auto& [name, size] : usual_sizes_) {
        if (size_of(entity, name) != 0) names.push_back(name);
    }
    return names;
}

int Cast::usual_size(std::string_view property) const {
    const auto found = usual_sizes_.find(property);
    return found != usual_sizes_.end() ? found->second : 0;
}

// One name may have different sizes on different entities, and a runtime's property has only one.
std::string Cast::runtime_name(std::string_view property, int size) {
    if (scene_.variables.contains(property)) return std::string(property);
    std::string name = std::string(property) + '[' + std::to_string(size) + ']';
    if (runtime_->property_info(name)) return name;
    std::visit(
        [&]<class T>(T /*shape*/) {
            runtime_->property<T>(name, [this, property](Key key) -> T* {
                auto& values = actors_[static_cast<std::size_t>(key)].values;
                const auto value = values.find(property);
                return value != values.end() ? std::get_if<T>(&value->second) : nullptr;
            });
        },
        value_of({}, size));
    return name;
}

}  // namespace tactus::tool
