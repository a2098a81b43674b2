// Draws the chart that standard input describes. Usage: draw_chart mermaid|graphviz
//
// Names are in hexadecimal, and states are numbered in order from the root, which is 0.
//
//   NAME                       of the chart
//   state PARENT NAME          parallel STATE       final STATE      history STATE
//   initial STATE TARGET       on STATE TARGET SIGNAL

#include <tactus/tactus.hpp>

#include <iostream>
#include <string>
#include <vector>

namespace {

template <class T>
T next() {
    T value{};
    std::cin >> value;
    return value;
}

std::string next_name() {
    const auto digits = next<std::string>();
    std::string name;
    for (std::size_t at = 0; at < digits.size(); at += 2)
        name += static_cast<char>(std::stoi(digits.substr(at, 2), nullptr, 16));
    return name;
}

}  // namespace

int main(int count, char** arguments) {
    if (count != 2) return 2;
    tactus::Runtime rt;
    tactus::Chart chart = rt.chart(next_name());
    std::vector<tactus::State> states{chart.root()};
    std::vector<std::string> names(1);
    for (std::string word; std::cin >> word;) {
        const tactus::State state = states.at(next<std::size_t>());
        if (word == "state") states.push_back(state.state(names.emplace_back(next_name())));
        if (word == "parallel") state.parallel();
        if (word == "final") state.final();
        if (word == "history") state.history();
        if (word == "initial") state.initial(names.at(next<std::size_t>()));
        if (word == "on") {
            const std::string& target = names.at(next<std::size_t>());
            state.on(rt.signal(next_name())).to(target);
        }
    }
    const bool mermaid = std::string(arguments[1]) == "mermaid";
    const auto format = mermaid ? tactus::GraphFormat::mermaid : tactus::GraphFormat::graphviz;
    std::string text;
    if (!rt.write_graph(rt.define(chart), format, text)) return 1;
    std::cout << text;
}
