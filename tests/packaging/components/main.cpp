// Calls into each compiled component, so that it has to link.

#include <tactus/files.hpp>
#include <tactus/imgui.hpp>
#include <tactus/inbox.hpp>

int main() {
    tactus::Runtime rt;
    const tactus::Inspector inspector(rt);
    tactus::Inbox inbox;
    bool called = false;
    if (inbox.call([&called] { called = true; }) != tactus::Posted::accepted) return 1;
    inbox.drain(rt);
    rt.update({});
    const auto loaded = tactus::load_scene_text(rt, R"({"actions": {"rest": {"wait": 1}}})");
    return called && loaded && rt.find_action("rest") ? 0 : 1;
}
