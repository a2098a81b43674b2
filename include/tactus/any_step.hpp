#pragma once

// Actions that are put together at run time.

#include <tactus/detail/push_macros.hpp>

#include <tactus/steps.hpp>

#include <cstddef>
#include <memory_resource>
#include <new>
#include <type_traits>
#include <utility>

namespace tactus {

/// Holds a step of any type, so that different steps fit in one list. Unlike other steps, it allocates.
class AnyStep : public StepBase<AnyStep> {
public:
    /// A step that does nothing.
    AnyStep() noexcept = default;

    /// Takes its memory from `memory`, as its copies do.
    template <class S>
        requires(!std::same_as<S, AnyStep> && Step<S>)
    AnyStep(S step, std::pmr::memory_resource* memory = std::pmr::get_default_resource())
        : held_(Holder<S>::make(std::move(step), memory)) {}

    /// Copies the step that `other` holds.
    AnyStep(const AnyStep& other) : held_(other.held_ != nullptr ? other.held_->copy() : nullptr) {}
    /// Leaves `other` a step that does nothing.
    AnyStep(AnyStep&& other) noexcept : held_(std::exchange(other.held_, nullptr)) {}
    /// Holds the step of `other` instead.
    AnyStep& operator=(AnyStep other) noexcept {
        std::swap(held_, other.held_);
        return *this;
    }
    ~AnyStep() {
        if (held_ != nullptr) held_->dispose();
    }

    /// Not API.
    void emit(detail::Emitter& out) const { held_ != nullptr ? held_->emit(out) : sequence().emit(out); }

private:
    struct Held {
        virtual void emit(detail::Emitter& out) const = 0;
        [[nodiscard]] virtual Held* copy() const = 0;
        virtual void dispose() noexcept = 0;

    protected:
        ~Held() = default;
    };

    template <class S>
    struct Holder final : Held {
        Holder(S held, std::pmr::memory_resource* from) : step(std::move(held)), memory(from) {}

        static Held* make(S held, std::pmr::memory_resource* from) {
            return std::pmr::polymorphic_allocator<>(from).new_object<Holder>(std::move(held), from);
        }
        void emit(detail::Emitter& out) const override { step.emit(out); }
        [[nodiscard]] Held* copy() const override { return make(step, memory); }
        void dispose() noexcept override { std::pmr::polymorphic_allocator<>(memory).delete_object(this); }

        S step;
        std::pmr::memory_resource* memory;
    };

    Held* held_ = nullptr;
};

namespace detail {

template <class Steps>
class [[nodiscard]] Listed : public StepBase<Listed<Steps>> {
public:
    Listed(Op op, Steps steps) : op_(op), steps_(std::move(steps)) {
        static_assert(Step<std::remove_cvref_t<decltype(*steps_.begin())>>,
                      "tactus: this needs a list of steps, such as a std::vector<tactus::AnyStep>");
    }

    void emit(Emitter& out) const {
        if (!out.open({.op = op_})) return;
        for (const auto& step : steps_) step.emit(out);
        out.close();
    }

private:
    Op op_;
    Steps steps_;
};

}  // namespace detail

/// A `sequence` of the steps in a container or span.
template <class Steps>
auto sequence_of(Steps steps) {
    return detail::Listed<Steps>(detail::Op::sequence, std::move(steps));
}

/// A `parallel` of the steps in a container or span.
template <class Steps>
auto parallel_of(Steps steps) {
    return detail::Listed<Steps>(detail::Op::parallel, std::move(steps));
}

/// A `race` of the steps in a container or span, which must not be empty.
template <class Steps>
auto race_of(Steps steps) {
    return detail::Listed<Steps>(detail::Op::race, std::move(steps));
}

/// A `fallback` of the steps in a container or span.
template <class Steps>
auto fallback_of(Steps steps) {
    return detail::Listed<Steps>(detail::Op::fallback, std::move(steps));
}

}  // namespace tactus

#include <tactus/detail/pop_macros.hpp>
