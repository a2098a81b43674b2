// The ground, and what stands on it without taking part.

#include "vale/picture.hpp"

#include "window/shapes.hpp"

#include <algorithm>
#include <cmath>

namespace vale {
namespace {

constexpr float tree_line = 185;

struct Palette {
    Colour grass;
    Colour patch;
    Colour path;
    Colour leaves;
    Colour flower;
};

constexpr std::array<Palette, 4> palettes{{{0x8CCB6E, 0x9BD67A, 0xE3CE9A, 0x4E9A62, 0xFFF6CF},
                                           {0x9CC860, 0xB0D46C, 0xD9C48C, 0x57985A, 0xF2777A},
                                           {0x5C9E74, 0x68AB7C, 0xA9A585, 0x2F6E5E, 0xBFE8FF},
                                           {0x57647F, 0x626F8C, 0x8A8499, 0x383F5E, 0xD9A8F0}}};

// The places blend into each other around the brambles.
Colour colour_at(float x, Colour Palette::* part) {
    const float place = std::clamp((x / place_width) - 0.5F, 0.0F, 2.999F);
    const auto index = static_cast<std::size_t>(place);
    const float share = std::clamp(((place - std::floor(place)) - 0.3F) / 0.4F, 0.0F, 1.0F);
    return mix(palettes[index].*part, palettes[index + 1].*part, share);
}

// Calls `draw(index, x)` for things that lie about `gap` apart, as far as they can be seen.
template <class Draw>
void scatter(float left, float gap, int use, Draw draw) {
    const auto first = static_cast<int>(std::floor((left - 140) / gap));
    for (int i = first; static_cast<float>(i) * gap < left + Canvas::width + 140; ++i)
        draw(i, (static_cast<float>(i) + noise(i, use)) * gap);
}

float path_y(float x) {
    return 420 + (42 * std::sin(x / 210)) + (16 * std::sin(x / 77));
}

float somewhere_south(int index, int use) {
    return tree_line + 15 + (noise(index, use) * (Canvas::height - tree_line - 20));
}

void draw_cottage(const Canvas& house, Colour roof, float time) {
    house.ellipse({8, 0}, {100, 16}, {0x203020, 0.22F});
    house.rect({38, -160}, {58, -110}, 0x8C7468);
    for (const float puff : {0.0F, 0.33F, 0.66F}) {
        const float age = std::fmod((time * 0.25F) + puff, 1.0F);
        house.circle({48 + (age * 34), -166 - (age * 55)}, 6 + (age * 13), {0xFFFFFF, 0.55F * (1 - age)});
    }
    house.rect({-78, -80}, {78, 0}, 0xF6EAD0, 3);
    for (const float x : {-76.0F, -18.0F, 76.0F}) house.line({{x, -80}, {x, 0}}, 5, 0x7A5638);
    house.polygon({{-98, -72}, {-62, -138}, {62, -138}, {98, -72}}, roof);
    for (const float y : {-94.0F, -116.0F})
        house.line({{-98 + ((-72 - y) * 0.55F), y}, {98 - ((-72 - y) * 0.55F), y}}, 2,
                   mix(roof, 0x000000, 0.15F));
    house.rect({-62, -54}, {-32, 0}, 0x7A5638, 4);
    house.circle({-38, -26}, 2, 0xFFD98A);
    house.rect({10, -56}, {50, -24}, 0xFFD98A, 3);
    house.line({{30, -56}, {30, -24}}, 2, 0x7A5638);
    house.line({{10, -40}, {50, -40}}, 2, 0x7A5638);
}

void draw_stone(const Canvas& stone, float glow) {
    stone.ellipse({4, 0}, {30, 8}, {0x10101C, 0.3F});
    stone.polygon({{-22, 0}, {-18, -72}, {-2, -88}, {17, -76}, {22, 0}}, 0x9A9DB5);
    stone.polygon({{6, 0}, {4, -84}, {17, -76}, {22, 0}}, 0x7E819C);
    stone.line({{-10, -58}, {-3, -46}, {-10, -36}, {-4, -24}}, 2.5F, {0xE7B8FF, glow});
}

}  // namespace

float noise(int index, int use) {
    std::uint32_t bits =
        (static_cast<std::uint32_t>(index) * 0x9E3779B1U) + (static_cast<std::uint32_t>(use) * 0x85EBCA77U);
    for (int round = 0; round < 2; ++round) bits = (bits ^ (bits >> 15)) * 0x2C1B3C6DU;
    return static_cast<float>(bits >> 8) / (1 << 24);
}

Colour mix(Colour from, Colour to, float share) {
    std::uint32_t rgb = 0;
    for (const unsigned shift : {0U, 8U, 16U}) {
        const float part = std::lerp(static_cast<float>(from.rgb >> shift & 0xFFU),
                                     static_cast<float>(to.rgb >> shift & 0xFFU), share);
        rgb |= static_cast<std::uint32_t>(std::lround(part)) << shift;
    }
    return {rgb, std::lerp(from.alpha, to.alpha, share)};
}

void draw_ground(const Canvas& vale, float left, float time) {
    constexpr float strip = 20;
    for (float x = (std::floor(left / strip) - 2) * strip; x < left + Canvas::width + strip; x += strip) {
        const Colour grass = colour_at(x, &Palette::grass);
        vale.rect({x, -20}, {x + strip + 1, tree_line - 60},
                  mix(colour_at(x, &Palette::leaves), 0x0C1A24, 0.55F));
        vale.gradient({x, tree_line - 60}, {x + strip + 1, tree_line + 70}, mix(grass, 0x0C2A24, 0.5F),
                      grass);
        vale.rect({x, tree_line + 69}, {x + strip + 1, Canvas::height + 20}, grass);
    }
    scatter(left, 70, 1, [&](int i, float x) {
        const float size = 40 + (noise(i, 2) * 60);
        vale.ellipse({x, std::max(somewhere_south(i, 3), 290.0F)}, {size, size * 0.32F},
                     colour_at(x, &Palette::patch));
    });
    scatter(left, 15, 4, [&](int i, float x) {
        if (x < 3480)
            vale.ellipse({x, path_y(x)}, {34, 23 + (7 * noise(i, 5))}, colour_at(x, &Palette::path));
    });
    vale.ellipse({3620, 405}, {290, 160}, palettes[3].path);
    vale.ellipse({3620, 405}, {268, 144}, 0x7C778F);
    vale.ellipse({3620, 405}, {120, 62}, 0x858098);
    scatter(left, 55, 6, [&](int i, float x) {
        const glm::vec2 place(x, path_y(x) + ((noise(i, 7) - 0.5F) * 34));
        vale.ellipse(place, {5, 3}, mix(colour_at(x, &Palette::path), 0x000000, 0.14F));
    });
    scatter(left, 13, 8, [&](int i, float x) {
        const glm::vec2 root(x, somewhere_south(i, 9));
        if (std::abs(root.y - path_y(x)) < 38 || (std::abs(x - 3620) < 290 && std::abs(root.y - 405) < 165))
            return;
        const float sway = 2 * std::sin((time * 1.7F) + (x / 60));
        const Colour blade = mix(colour_at(x, &Palette::grass), colour_at(x, &Palette::leaves), 0.6F);
        vale.line({root + glm::vec2(sway - 5, -8), root, root + glm::vec2(sway + 1, -12)}, 1.6F, blade);
        vale.line({root, root + glm::vec2(sway + 6, -7)}, 1.6F, blade);
        if (noise(i, 10) < 0.3F)
            vale.circle(root + glm::vec2(sway + 1, -13), 3.2F, colour_at(x, &Palette::flower));
    });
}

void add_scenery(const Canvas& vale, float left, float time, std::vector<Standing>& all) {
    for (const int row : {0, 1, 2}) {
        scatter(left, 58, 11 + row, [&](int i, float x) {
            const float y = tree_line - (static_cast<float>(2 - row) * 46) + (noise(i, 14) * 16);
            const Colour leaves = mix(colour_at(x, &Palette::leaves), 0x0C1A24,
                                      (0.17F * static_cast<float>(2 - row)) + (0.1F * noise(i, 15)));
            const Canvas tree =
                vale.at({x, y}, glm::vec2(0.95F + (0.4F * noise(i, 16 + row))), 1.2F * std::sin(time + x));
            all.push_back({y, [tree, leaves] { draw_tree(tree, leaves); }});
        });
    }
    all.push_back({208, [=] { draw_cottage(vale.at({420, 214}), 0xC4574A, time); }});
    all.push_back({208, [=] { draw_cottage(vale.at({720, 208}, {-0.85F, 0.85F}), 0x5F7FA8, time + 2); }});
    for (const glm::vec2 place :
         {glm::vec2(3380, 235), {3520, 212}, {3720, 212}, {3860, 235}, {3965, 330}, {3965, 520}}) {
        all.push_back(
            {place.y, [=] { draw_stone(vale.at(place), 0.6F + (0.4F * std::sin(time + place.x))); }});
    }
}

void draw_foreground(const Canvas& vale, float left, float time) {
    scatter(left, 46, 20, [&](int i, float x) {
        const Colour leaves = mix(colour_at(x, &Palette::leaves), 0x0C1A24, 0.25F * noise(i, 21));
        vale.circle({x, Canvas::height + 22}, 36 + (16 * noise(i, 22)), leaves);
    });
    scatter(left, 60, 23, [&](int i, float x) {
        if (x < 2 * place_width) return;
        const float phase = time + (noise(i, 24) * 40);
        const glm::vec2 place(x + (24 * std::sin(phase * 0.6F)),
                              (noise(i, 25) * 520) + 60 + (14 * std::sin(phase)));
        const float glow = 0.5F + (0.5F * std::sin(phase * 2));
        const Colour light = colour_at(x, &Palette::flower);
        vale.circle(place, 7, {light.rgb, 0.18F * glow});
        vale.circle(place, 2, {light.rgb, glow});
    });
}

}  // namespace vale
