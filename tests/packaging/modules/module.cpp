#include "module.hpp"

using namespace std::chrono_literals;

void run_module(tactus::Runtime& rt, tactus::Entity guard) {
    rt.send(guard, Hit{3});
    rt.after(1s, [](tactus::Context& ctx) { ctx.game<Game>().damage += 10; });
    rt.play(tactus::to(rt.find_property<Level>("level"), Level{8}).over(1s), guard);
    if (Guard* data = rt.data<Guard>(guard)) ++data->alarms;
}
