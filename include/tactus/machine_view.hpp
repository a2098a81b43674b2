#pragma once

#include <tactus/detail/push_macros.hpp>

#include <tactus/controller.hpp>

#include <string_view>
#include <type_traits>

namespace tactus {

/// One running machine, for an entity that has several. Its calls are those of a `Controller` with the same
/// names. Once the machine has ended they do nothing. It must not outlive its runtime; keep it as a `Handle`.
class MachineView : public Handle {
public:
    /// It is null unless `machine` is one that has not ended.
    MachineView(const Controller& runtime, Handle machine) noexcept;

    /// The name that it was started under, which may be empty. Valid for the runtime's life.
    [[nodiscard]] std::string_view name() const noexcept;
    /// As `Controller::state_of`.
    [[nodiscard]] std::string_view state() const noexcept;
    /// As `Controller::is_in`.
    [[nodiscard]] bool is_in(std::string_view state, Where where = Where::here()) const;
    /// As `Controller::for_each_state`.
    template <class F>
    void for_each_state(F function) const {
        list_states(detail::Each<ActiveState>(function));
    }
    /// As `Controller::data`.
    template <class Data>
    [[nodiscard]] Data* data() const noexcept {
        return static_cast<Data*>(find_data(detail::type_of<std::remove_const_t<Data>>));
    }

    /// As `Controller::change_to`.
    bool change_to(std::string_view state, Where where = Where::here()) {
        return ask_change(detail::Change::go, state, where);
    }
    /// As `Controller::go_back`.
    bool go_back(Where where = Where::here()) { return ask_change(detail::Change::back, {}, where); }
    /// As `Controller::push_state`.
    bool push_state(std::string_view state, Where where = Where::here()) {
        return ask_change(detail::Change::push, state, where);
    }
    /// As `Controller::pop_state`.
    bool pop_state(Where where = Where::here()) { return ask_change(detail::Change::pop, {}, where); }
    /// As `Controller::forget_pushes`.
    bool forget_pushes(Where where = Where::here()) { return ask_change(detail::Change::forget, {}, where); }

private:
    void list_states(detail::Each<ActiveState> function) const;
    [[nodiscard]] void* find_data(const detail::Type& type) const noexcept;
    bool ask_change(detail::Change change, std::string_view state, Where where);

    detail::Engine* engine_;
};

}  // namespace tactus

#include <tactus/detail/pop_macros.hpp>
