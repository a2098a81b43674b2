#include "persist/forged_world.hpp"

namespace world {

using namespace std::chrono_literals;

std::string try_forgery(Bytes bytes, std::size_t& loaded) {
    tc::detail::reseal(bytes);
    World game({.seed = 1, .tasks = true, .patches = true, .sagas = Sagas::durable});
    for (int i = 0; i < 4; ++i) game.step();
    const std::uint64_t before = game.hash();
    if (!game.rt.load(bytes, game.data, tc::OnMismatch::drop))
        return game.hash() == before ? "" : "a refused load changed the state";
    ++loaded;

    const tc::Result saved = game.rt.save(bytes, game.data);
    // A counter may be loaded at its very limit, which starting work again then passes.
    if (saved.message.ends_with("counters are used up")) return "";
    if (!saved) return "what was loaded cannot be saved: " + std::string(saved.message);
    World copy({.patches = true});
    copy.define_machine(game.edition);
    const tc::LoadReport reloaded = copy.rt.load(bytes, copy.data);
    if (!reloaded) return "what was saved cannot be loaded: " + std::string(reloaded.message);

    // One goes on at random. The other lets all that was loaded run, and is then torn down piece by piece.
    for (int i = 0; i < 12; ++i) game.step();
    static_cast<void>(game.hash());
    copy.rt.update(10ms);
    copy.rt.resume_all(tc::Select().of(tc::WorkKind::any));
    for (int i = 0; i < 3; ++i) copy.rt.update(100ms);
    for (const tc::Handle work : copy.data.work) copy.rt.skip(work);
    copy.rt.update(0s);
    copy.rt.finish_all();
    copy.rt.update(0s);
    for (const tc::Entity entity : copy.data.entities) copy.rt.destroy(entity);
    static_cast<void>(copy.hash());
    return "";
}

}  // namespace world
