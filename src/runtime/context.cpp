#include "runtime/engine.hpp"

#include <cstdlib>

namespace tactus {

using namespace detail;

namespace {

void conclude(const Context& context, Outcome outcome) {
    Core& core = Internals::core(context);
    const Index self = Internals::self(context);
    if (!core.node(self).ended()) core.kind(self).conclude(self, outcome);
}

std::uint64_t& stream(Engine& engine, Entity entity) noexcept {
    const Index node = engine.core.find(entity);
    return node != 0 ? engine.core.entity(node).random : engine.core.state.random;
}

}  // namespace

Entity Context::entity() const noexcept {
    return subject_of(Internals::core(*this), Internals::origin(*this));
}

Handle Context::handle() const noexcept {
    const Index self = Internals::self(*this);
    if (self == 0) return Handle::from_integer(Internals::origin(*this).self.integer());
    return Internals::core(*this).id<Handle>(Internals::core(*this).work_of(self));
}

Duration Context::now() const noexcept {
    const Core& core = Internals::core(*this);
    return Duration::from_flicks(core.now(core.node(Internals::self(*this)).clock));
}

bool Context::skipping() const noexcept {
    const Engine& engine = Internals::engine(*this);
    const Index self = Internals::self(*this);
    return engine.core.kind(self).skipping(self) ||
           (!engine.task_state.skips.empty() && engine.core.kind(KindId::skip_request).skipping(self));
}

void Context::succeed() {
    conclude(*this, succeeded);
}

void Context::fail() {
    conclude(*this, failed(Reason::requested));
}

void Context::sleep(Duration time, Where where) {
    Core& core = Internals::core(*this);
    const Index self = Internals::self(*this);
    if (!check_time(core, time, "a sleep", where) || core.node(self).ended()) return;
    if (core.node(self).kind == KindId::process) return core.engine->processes().sleep(self, time.flicks());
    refuse(core, ErrorCode::wrong_kind, where, {"only a process can sleep; a task awaits the time instead"});
}

void Context::mark(std::string_view name, Entity entity) {
    Origin origin = Internals::origin(*this);
    if (entity) origin.subject = entity;
    announce_mark(Internals::core(*this), Context(origin), name);
}

Envelope Context::envelope() const noexcept {
    return Internals::engine(*this).messages.current_envelope();
}

const GamePointer& Context::game_pointer() const noexcept {
    return Internals::core(*this).config.game;
}

void Context::lacks_game(const char* spelling) const noexcept {
    complain(Internals::core(*this), Internals::self(*this), ErrorCode::wrong_type,
             {"Config::game is not a pointer to ", spelled_name(spelling)});
    std::abort();
}

void detail::report_exception(Context& context, const char* what) noexcept {
    Core& core = Internals::core(context);
    const Index self = Internals::self(context);
    if (core.kind(self).excuses_exception(self)) return;
    if (self != 0) return fail(core, self, ErrorCode::exception, {"a callback threw: ", what});
    refuse(core, ErrorCode::exception, {}, {"a callback threw: ", what});
}

std::uint64_t Random::bits() noexcept {
    return detail::draw(stream(*engine_, entity_));
}

int Random::between(int low, int high) noexcept {
    if (high <= low) return low;
    // With at most 2^32 choices, the bias of the remainder is below 2^-32.
    const auto choices = static_cast<std::uint64_t>(std::int64_t{high} - low) + 1;
    return static_cast<int>(low + static_cast<std::int64_t>(bits() % choices));
}

float Random::uniform(float low, float high) noexcept {
    const double share = static_cast<double>(bits() >> 40) * 0x1p-24;
    const auto value = static_cast<float>(low + ((static_cast<double>(high) - low) * share));
    return value == high ? low : value;
}

bool Random::chance(double probability) noexcept {
    return share_of_random(bits()) < probability;
}

}  // namespace tactus
