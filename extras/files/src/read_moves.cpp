// The steps that move a property, and their easings.

#include "read.hpp"

namespace tactus::files::detail {
namespace {

using Shape = Move::Shape;

constexpr std::int64_t max_count = 1'000'000;
constexpr double max_factor = 1e6;

std::optional<int> read_count(const Values& values, const Json* json, std::int64_t least = 1) {
    const auto count = values.whole(json, least, max_count);
    return count ? std::optional(static_cast<int>(*count)) : std::nullopt;
}

Easing read_named_easing(const Values& values, const Json& json) {
    if (const auto ease = find_easing(json.text)) return *ease;
    // Other libraries' spellings are offered too, so that a slip in one of those finds its mark.
    std::vector<std::string> names{"ease", "ease-in", "ease-out", "ease-in-out"};
    for (int index = 0; index < ease_count; ++index) {
        const std::string name = to_string(static_cast<Ease>(index));
        names.push_back(name);
        const std::size_t family_end = name.find('_');
        if (family_end == std::string::npos) continue;
        const std::string turned = name.substr(family_end) + '_' + name.substr(0, family_end);
        std::string camel = "ease";
        for (std::size_t i = 1; i < turned.size(); ++i) {
            if (turned[i] != '_')
                camel += turned[i - 1] == '_' ? static_cast<char>(turned[i] - 'a' + 'A') : turned[i];
        }
        names.push_back(camel);
    }
    values.report().unknown(json.at, "easing", json.text, names);
    return {};
}

EaseMode read_mode(const Values& values, Fields& fields) {
    const auto mode = values.choice(fields.required("mode"), "mode", {"in", "out", "in_out", "out_in"});
    return static_cast<EaseMode>(mode.value_or(0));
}

void read_pace(const Values& values, Fields& fields, Move& move, Operand& time) {
    const Json* pace = fields.one_of({"time", "speed"});
    if (pace != nullptr && pace->key == "speed") {
        move.speed = values.operand(pace, Role::speed);
    } else {
        time = values.operand(pace, Role::time);
    }
    read_easing(values, fields.optional("ease"), move);
}

void read_tween(const Values& values, Fields& fields, Move& move) {
    const Json* goal = fields.one_of({"to", "by"});
    if (goal != nullptr && goal->key == "to" && goal->text == "current") {
        move.shape = Shape::back;
        move.from = values.operand(fields.required("from"), Role::value);
    } else {
        move.shape = goal != nullptr && goal->key == "by" ? Shape::by : Shape::to;
        move.to = values.operand(goal, Role::value);
        move.from = values.operand(fields.optional("from"), Role::value);
    }
    const Json* hops = fields.optional("hops");
    move.jump =
        values.operand(hops != nullptr ? fields.required("jump") : fields.optional("jump"), Role::value);
    move.count = read_count(values, hops);
}

void read_blend(const Values& values, Fields& fields, Move& move) {
    // In the order of Blend.
    const auto blend =
        values.choice(fields.optional("blend"), "blend",
                      {"standard", "linear", "linear_light", "oklab", "degrees", "degrees_increasing",
                       "degrees_decreasing", "radians", "radians_increasing", "radians_decreasing",
                       "quaternion", "quaternion_w_first", "premultiplied"});
    move.blend = static_cast<Blend>(blend.value_or(0));
}

void read_path(const Values& values, Fields& fields, Move& move) {
    move.closed = values.flag(fields.optional("closed"));
    move.constant_speed = values.flag(fields.optional("constant_speed"));
    move.relative = values.flag(fields.optional("relative"));
    if (move.shape == Shape::spline) move.centripetal = values.flag(fields.optional("centripetal"));
    const Json* points = fields.required("points");
    if (!values.is(points, Json::Type::array)) return;
    for (const Json& point : points->items) {
        if (point.type != Json::Type::number && point.type != Json::Type::array) {
            values.report().error(point.at, "a point of a path is a number or a list of numbers");
        } else {
            move.points.push_back(values.operand(&point));
        }
    }

    const std::size_t count = points->items.size();
    const char* need = count < 2 ? "a path needs at least 2 points" : nullptr;
    if (need == nullptr && move.shape == Shape::bezier) {
        if (move.closed && count % 3 != 0) need = "a closed Bezier path needs 3 points for each curve";
        if (!move.closed && count > 3 && count % 3 != 1) need = "a Bezier path needs 2, 3 or 3n + 1 points";
    }
    if (need != nullptr) values.report().error(points->at, need + (", not " + std::to_string(count)));
}

void read_wobble(const Values& values, Fields& fields, Move& move) {
    move.to = values.operand(fields.required(move.shape == Shape::blink ? "to" : "by"), Role::value);
    if (move.shape == Shape::blink) {
        move.count = read_count(values, fields.required("times"));
    } else if (move.shape != Shape::additive) {
        move.count = read_count(values, fields.optional("swings"));
    }
    if (move.shape == Shape::shake) {
        move.seed =
            static_cast<std::uint64_t>(values.whole(fields.optional("seed"), 0, UINT32_MAX).value_or(0));
    }
    read_easing(values, fields.optional("ease"), move);
}

Operand read_frame(const Values& values, const Json* json) {
    return values.whole(json, -max_count, max_count) ? values.operand(json) : Operand{};
}

}  // namespace

void read_easing(const Values& values, const Json* json, Move& move) {
    if (json == nullptr) return;
    if (json->type == Json::Type::string) {
        move.easing = read_named_easing(values, *json);
        return;
    }
    Fields fields(values, *json, "an easing");
    constexpr std::array<std::string_view, 5> kinds{"bezier", "steps", "back", "elastic", "sampled"};
    const Json* kind = fields.verb(kinds);
    if (kind == nullptr) return;

    if (kind->key == "bezier") {
        const std::vector<float> numbers = values.floats(kind, 4, 4);
        if (numbers.empty()) return;
        for (const std::size_t x : {0U, 2U}) values.number(&kind->items[x], 0, 1);
        move.easing = Easing::bezier(numbers[0], numbers[1], numbers[2], numbers[3]);
    } else if (kind->key == "steps") {
        const auto index = values.choice(fields.optional("jump"), "jump", {"start", "end", "none", "both"});
        const StepJump jump = index ? static_cast<StepJump>(*index) : StepJump::end;
        move.easing =
            Easing::steps(read_count(values, kind, jump == StepJump::none ? 2 : 1).value_or(2), jump);
    } else if (kind->key == "back") {
        const double overshoot = values.number(kind, -max_factor, max_factor).value_or(0);
        move.easing = Easing::back(read_mode(values, fields), static_cast<float>(overshoot));
    } else if (kind->key == "elastic") {
        const double amplitude = values.number(kind, 1, max_factor).value_or(1);
        const double period =
            values.number(fields.optional("period"), 1 / max_factor, max_factor).value_or(0.3);
        move.easing = Easing::elastic(read_mode(values, fields), static_cast<float>(amplitude),
                                      static_cast<float>(period));
    } else {
        move.samples = values.floats(kind, 2, SIZE_MAX);
    }
}

std::optional<int> read_component(const Values& values, const Json* json) {
    const auto index = values.whole(json, 0, 3);
    return index ? std::optional(static_cast<int>(*index)) : std::nullopt;
}

std::unique_ptr<Move> read_move(const Values& values, Fields& fields, const Json& verb, Operand& time) {
    auto move = std::make_unique<Move>();
    move->property = values.name(&verb);
    move->component = read_component(values, fields.optional("component"));

    const std::string_view key = verb.key;
    if (key != "set" && key != "flipbook" && key != "blink") read_blend(values, fields, *move);
    if (key == "tween") {
        read_tween(values, fields, *move);
        read_pace(values, fields, *move, time);
    } else if (key == "set") {
        move->shape = Shape::set;
        move->to = values.operand(fields.required("to"));  // the property may hold an entity
    } else if (key == "spring") {
        move->shape = Shape::spring;
        move->to = values.operand(fields.required("to"), Role::value);
        SpringOptions& spring = move->spring;
        spring.frequency = values.number(fields.optional("frequency"), 1 / max_factor, max_factor)
                               .value_or(spring.frequency);
        spring.damping =
            values.number(fields.optional("damping"), 1 / max_factor, max_factor).value_or(spring.damping);
        move->velocity = values.operand(fields.optional("velocity"), Role::value);
        move->inherit_velocity = values.flag(fields.optional("inherit_velocity"));
    } else if (key == "shift") {
        move->shape = Shape::shift;
        move->to = values.operand(fields.required("by"), Role::value);
        read_pace(values, fields, *move, time);
    } else if (key == "follow") {
        move->shape = Shape::follow;
        move->leader = values.operand(fields.required("leader"), Role::entity);
        read_pace(values, fields, *move, time);
    } else if (key == "bezier" || key == "spline") {
        move->shape = key == "bezier" ? Shape::bezier : Shape::spline;
        read_path(values, fields, *move);
        read_pace(values, fields, *move, time);
    } else if (key == "flipbook") {
        move->shape = Shape::flipbook;
        move->from = read_frame(values, fields.required("from"));
        move->to = read_frame(values, fields.required("to"));
        time = values.operand(fields.required("time"), Role::time);
    } else {
        move->shape = key == "blink"   ? Shape::blink
                      : key == "shake" ? Shape::shake
                      : key == "punch" ? Shape::punch
                                       : Shape::additive;
        read_wobble(values, fields, *move);
        time = values.operand(fields.required("time"), Role::time);
    }
    return move;
}

}  // namespace tactus::files::detail
