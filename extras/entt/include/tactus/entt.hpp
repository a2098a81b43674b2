#pragma once

// Joins a runtime to an EnTT registry: components' fields as properties, and work that ends with its entity.

#include <tactus/detail/push_macros.hpp>

#include <tactus/inspect.hpp>
#include <tactus/runtime.hpp>

#include <entt/container/dense_map.hpp>
#include <entt/entity/registry.hpp>

#include <algorithm>
#include <string_view>
#include <type_traits>
#include <vector>

namespace tactus {

/// Gives EnTT's entities partners in a runtime, and destroys each partner, with all its work, when its entity
/// is destroyed. The runtime and the registry must outlive it, and a runtime can have one at a time.
class EnttBridge {
public:
    /// Starts to listen for the destruction of entities in `registry`.
    EnttBridge(Runtime& runtime, entt::registry& registry) : runtime_(runtime), registry_(registry) {
        listen();
    }
    /// Destroys every partner, so that no work is left to reach into the registry.
    ~EnttBridge() {
        // Clean-up hooks may make more.
        while (!partners_.empty()) end_partners([](entt::entity) { return true; });
        registry_.on_destroy<entt::entity>().disconnect(this);
    }
    EnttBridge(const EnttBridge&) = delete;
    EnttBridge& operator=(const EnttBridge&) = delete;

    /// Names a component's field, as in `property("alpha", &Sprite::alpha)`. A tween fails if its entity
    /// lacks the component, or is no partner. To C++, a pointer to an inherited field is the base class's, so
    /// name the component then: `property<Position>("x", &Position::x)`.
    template <class Component = void, Animatable T, class Class>
    Property<T> property(std::string_view name, T Class::* field, Blend blend = Blend::standard,
                         Where where = Where::here()) {
        using Found = std::conditional_t<std::is_void_v<Component>, Class, Component>;
        static_assert(std::is_convertible_v<Found*, const Class*>,
                      "tactus: the field must be the component's own, or one of a public base class");
        return runtime_.property<T>(name, FieldOf<Found, T Class::*>{&registry_, field}, blend, where);
    }
    /// Names a whole component that can be animated, as in `property<Position>("position")`.
    template <Animatable Component>
    Property<Component> property(std::string_view name, Blend blend = Blend::standard,
                                 Where where = Where::here()) {
        const auto accessor = [registry = &registry_](Key key) {
            return registry->try_get<Component>(id(key));
        };
        return runtime_.property<Component>(name, accessor, blend, where);
    }

    /// The partner of `id`. If it has none, one is made with `options`, whose key is ignored. If `id` is not
    /// valid, this is an entity that has ended, so work on it is born cancelled.
    Entity entity(entt::entity id, EntityOptions options = {}, Where where = Where::here()) {
        if (const Entity known = find(id)) return known;
        options.key = partner_mark | entt::to_integral(id);
        const Entity made = runtime_.create(options, where);
        if (usable(id)) {
            partners_.insert_or_assign(id, runtime_.watch(made));
        } else {
            runtime_.destroy(made);
        }
        return made;
    }
    /// The partner of `id`, or null.
    [[nodiscard]] Entity find(entt::entity id) const {
        const auto found = partners_.find(id);
        return found != partners_.end() && runtime_.alive(found->second) ? found->second.id : Entity();
    }
    /// EnTT's entity for a partner's key, as in `id(ctx.key())`; `entt::null` for any other key.
    [[nodiscard]] static entt::entity id(Key key) noexcept {
        if ((key & ~id_mask) != partner_mark) return entt::null;
        return static_cast<entt::entity>(key & id_mask);
    }

    /// Destroys the partner and then `id`, so that clean-up hooks still find the components, and may change
    /// the registry. An invalid `id` is ignored.
    void destroy(entt::entity id) {
        runtime_.destroy(find(id));
        if (usable(id)) registry_.destroy(id);
    }

    /// Finds the partners again, and destroys those whose entity is gone. Call it after both the registry and
    /// the runtime have been restored or loaded.
    void relink() {
        listen();
        partners_.clear();
        for (std::vector<Owner> open{runtime_.root_owner()}; !open.empty();) {
            const Owner owner = open.back();
            open.pop_back();
            for (Owner at = first_owned(runtime_, owner); at; at = next_owned(runtime_, at))
                open.push_back(at);
            // What is not an entity has the key 0.
            const auto partner = Entity::from_integer(owner.integer());
            if (const entt::entity found = id(runtime_.key(partner)); found != entt::null)
                partners_.insert_or_assign(found, runtime_.watch(partner));
        }
        end_partners([this](entt::entity each) { return !registry_.valid(each); });
    }

private:
    static_assert(sizeof(entt::entity) <= 4, "tactus: EnttBridge needs EnTT's default 32-bit identifiers");
    // Keeps the default key, 0, from naming EnTT's first entity. These bits are in saves.
    static constexpr Key partner_mark = Key{0x456E5454} << 32;
    static constexpr Key id_mask = 0xFFFFFFFF;

    template <class Component, class Member>
    struct FieldOf {
        static constexpr const char* tactus_advice =
            ": the entity lacks the component. If the field is inherited, name the component, as in "
            "property<Position>(\"x\", &Position::x)";

        auto* operator()(Key key) const {
            Component* component = registry->try_get<Component>(id(key));
            return component != nullptr ? &(component->*field) : nullptr;
        }

        entt::registry* registry;
        Member field;
    };

    [[nodiscard]] bool usable(entt::entity id) const {
        return registry_.valid(id) && std::find(dying_.begin(), dying_.end(), id) == dying_.end();
    }

    void listen() { registry_.on_destroy<entt::entity>().connect<&EnttBridge::end_partner>(*this); }

    void end_partner(entt::registry& /*registry*/, entt::entity id) {
        const Entity partner = find(id);
        partners_.erase(id);
        // The registry calls it valid until this returns.
        dying_.push_back(id);
        runtime_.destroy(partner);
        dying_.pop_back();
    }

    // Goes by id, since the map's order is not the same after `relink`.
    template <class Unwanted>
    void end_partners(Unwanted unwanted) {
        std::vector<entt::entity> ids;
        for (const auto& partner : partners_) {
            if (unwanted(partner.first)) ids.push_back(partner.first);
        }
        std::sort(ids.begin(), ids.end());
        for (const entt::entity each : ids) end_partner(registry_, each);
    }

    Runtime& runtime_;
    entt::registry& registry_;
    entt::dense_map<entt::entity, Watch<Entity>> partners_;
    std::vector<entt::entity> dying_;
};

}  // namespace tactus

#include <tactus/detail/pop_macros.hpp>
