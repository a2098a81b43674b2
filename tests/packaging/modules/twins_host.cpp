// A program and a plugin that share no tables agree on which type is which. Usage: twins PLUGIN

#include "twins.hpp"

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

#include <cstdio>
#include <vector>

namespace tc = tactus;
using namespace std::chrono_literals;

struct Namesake {
    double number = 0;
};

namespace {

decltype(&run_errand) plugin = nullptr;
int failures = 0;

void expect(bool holds, const char* claim) {
    if (!holds) std::printf("failure %d: not true that %s\n", ++failures, claim);
}

struct Scene : World {
    Scene() {
        guard = rt.create();
        rt.on_error([](const tc::Error& error) {
            expect(false, "there is no error");
            std::printf("%.*s\n", static_cast<int>(error.message.size()), error.message.data());
        });
    }
    void ask(const char* errand) {
        plugin(errand, rt, *this);
        rt.update(0s);
    }
    void hear_hits() {
        rt.on(guard, [this](const Hit& hit) { heard += hit.points; });
    }
    tc::Property<Level> name_level() {
        return rt.property<Level>("level", [this](tc::Key) { return &level; });
    }
    tc::Machine define_guard() {
        tc::Chart chart = rt.chart<Guard>("guard");
        chart.state("idle").on<Hit>().to("alert");
        chart.state("alert");
        return rt.define(chart);
    }

    tc::Runtime rt{{.game = static_cast<World*>(this)}};
};

void messages_are_heard() {
    Scene s;
    s.rt.register_type<Hit>("hit");
    s.hear_hits();
    s.rt.subscribe([&s](const ZoneOf<Hit>&) { s.heard += 10; });
    s.ask("send");
    expect(s.heard == 13, "the plugin's messages are heard, registered or not");
    s.ask("register");
    expect(s.agrees, "both may register a type");
}

void requests_are_answered() {
    Scene s;
    s.ask("answer");
    s.rt.register_type<Hit>("hit");
    s.rt.request(s.guard, Hit{4}, [&s](const Reply& reply) { s.heard = reply.points; });
    s.rt.update(0s);
    expect(s.heard == 8, "the plugin answers a type that it met before it was registered");
}

void private_types_stay_apart() {
    Scene s;
    s.hear_hits();
    with_private_types([&s]<class M>(M) { s.rt.on(s.guard, [&s](const M&) { ++s.heard; }); });
    s.rt.on(s.guard, [&s](const Namesake&) { ++s.heard; });
    plugin("send private", s.rt, s);
    expect(s.rt.update(0s).unhandled == 7, "types that only share a name are not heard");
    with_private_types([&s](auto message) { s.rt.send(s.guard, message); });
    s.rt.update(0s);
    expect(s.heard == 6, "they are heard in their own module");
}

void contents_can_be_read() {
    Scene s;
    s.rt.send(s.guard, Hit{5}, {.after = 1s});
    s.rt.cue(Hit{7});
    s.ask("look");
    expect(s.agrees, "the plugin reads pending messages and cues");
}

void parameters_are_bound() {
    Scene s;
    s.hear_hits();
    s.rt.define("strike", tc::sequence(tc::send(tc::Param<Hit>{"blow"}),
                                       tc::to(s.name_level(), tc::Param<Level>{"goal"}).over(1s)));
    s.ask("bind");
    s.rt.update(500ms);
    expect(s.heard == 3 && s.level.height == 4, "the plugin binds messages and values");
}

void properties_are_shared() {
    Scene s;
    const tc::Property<Level> level = s.name_level();
    s.ask("animate");
    s.rt.update(500ms);
    expect(s.level.height == 4, "the plugin animates the program's property");
    s.ask("name property");
    expect(s.agrees && s.rt.set(s.guard, level, Level{1}), "the plugin names it again");

    const tc::Handle first = s.rt.play(tc::to(&s.loose, 9).over(1s), s.guard);
    s.ask("take pointer");
    expect(s.rt.outcome(first).reason == tc::Reason::interrupted, "a newer tween takes a pointer");
}

void machines_are_shared() {
    Scene s;
    s.define_guard();
    s.ask("start");
    s.ask("define");
    expect(s.agrees, "the plugin starts the program's machine, and defines it again");
    s.rt.send(s.guard, Hit{2});
    s.rt.update(0s);
    const Guard* data = s.rt.data<Guard>(s.guard);
    expect(data != nullptr && data->alarms == 12, "both reach its data");
}

void work_is_saved() {
    Scene s;
    s.rt.register_type<Hit>("hit");
    s.rt.register_type<Burn>("burn");
    s.rt.register_type<Guard>("guard");
    s.define_guard();
    s.ask("start");
    s.ask("leave work");
    std::vector<std::byte> bytes;
    tc::Snapshot snapshot;
    expect(s.rt.save(bytes) && s.rt.snapshot(snapshot), "the plugin's work is saved");
    const std::uint64_t hash = s.rt.hash();
    const auto rest = [&s] {
        s.heard = 0;
        s.rt.update(1s);
        return s.heard;
    };
    expect(rest() == 103, "its process, message and handler run");
    expect(s.rt.load(bytes) && s.rt.hash() == hash && rest() == 103, "they do so after a load");
    expect(s.rt.restore(snapshot) && s.rt.hash() == hash && rest() == 103, "they do so after a restore");
}

}  // namespace

int main(int count, char** arguments) {
    if (count != 2) return 2;
#ifdef _WIN32
    const auto entry = reinterpret_cast<void (*)()>(GetProcAddress(LoadLibraryA(arguments[1]), "run_errand"));
#else
    void* const library = dlopen(arguments[1], RTLD_NOW);
    void* const entry = library != nullptr ? dlsym(library, "run_errand") : nullptr;
#endif
    plugin = reinterpret_cast<decltype(plugin)>(entry);
    expect(plugin != nullptr, "the plugin opens");
    if (plugin == nullptr) return 1;
    for (const auto test :
         {messages_are_heard, requests_are_answered, private_types_stay_apart, contents_can_be_read,
          parameters_are_bound, properties_are_shared, machines_are_shared, work_is_saved})
        test();
    return failures;
}
