#pragma once

#include "core/vec.hpp"

#include <memory>

namespace tactus::detail {

// Room for an object that is made when it is first asked for. Only `get` refers to the object's code, so the
// linker can leave that out of a program that never calls it.
template <class T>
class OnDemand : Fixed {
public:
    OnDemand() noexcept {}
    ~OnDemand() {
        if (destroy_ != nullptr) destroy_(&object_);
    }

    explicit operator bool() const noexcept { return destroy_ != nullptr; }
    T& operator*() noexcept { return object_; }

    template <class... Arguments>
    TACTUS_INLINE T& get(Arguments&... arguments) {
        if (destroy_ == nullptr) make(arguments...);
        return object_;
    }

private:
    template <class... Arguments>
    TACTUS_RARE void make(Arguments&... arguments) {
        std::construct_at(&object_, arguments...);
        destroy_ = [](T* object) { std::destroy_at(object); };
    }

    void (*destroy_)(T*) = nullptr;
    union {
        T object_;  // NOLINT(readability-identifier-naming): it is private to the class
    };
};

}  // namespace tactus::detail
