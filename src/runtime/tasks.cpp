// Spawning tasks, and the memory of their frames.

#include "runtime/engine.hpp"

namespace tactus {
namespace detail {
namespace {

// Before each frame, since operator delete is given no context.
struct alignas(object_alignment) FramePrefix {
    Store* store;
    Ref ref;
};

}  // namespace

void* allocate_frame(const Context& context, std::size_t size) noexcept {
    Store& store = Internals::engine(context).tasks().frames;
    const Ref ref = store.allocate(sizeof(FramePrefix) + size);
    return ::new (store.get(ref)) FramePrefix{&store, ref} + 1;
}

void free_frame(void* memory) noexcept {
    const FramePrefix& prefix = static_cast<const FramePrefix*>(memory)[-1];
    prefix.store->free(prefix.ref);
}

}  // namespace detail

Started Starter::start_task(const detail::Source& function, Entity entity, const Options& options,
                            Where where) {
    return detail::Internals::start(*this, entity, options, where,
                                    [&](detail::Engine& engine, const detail::Launch& launch) {
                                        return engine.tasks().spawn(launch, function);
                                    });
}

}  // namespace tactus
