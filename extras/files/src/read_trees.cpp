// The steps of behaviour trees.

#include "read.hpp"

namespace tactus::files::detail {
namespace {

using Type = StepModel::Type;

constexpr double max_weight = 1e30;

class TreeReader {
public:
    TreeReader(const Values& values, Scene& scene) noexcept : values_(values), scene_(scene) {}

    void read(Fields& fields, const Json& verb, StepModel& step) {
        const std::string_view key = verb.key;
        step.type = Type::tree;
        if (key == "check" || key == "wait_until") {
            step.op = key == "check" ? Op::check : Op::watch_until;
            step.expression = values_.expression(&verb);
        } else if (key == "if") {
            step.op = Op::branch;
            step.expression = values_.expression(&verb);
            step.children = {child(fields.required("then"), verb), child(fields.optional("else"), verb)};
        } else if (key == "while") {
            step.op = Op::while_true;
            step.expression = values_.expression(&verb);
            step.children = {child(fields.required("do"), verb)};
        } else if (key == "cooldown") {
            step.op = Op::cooldown;
            step.name = values_.name(&verb).text;
            step.time = values_.operand(fields.required("time"), Role::time);
            step.children = {child(fields.required("do"), verb)};
        } else if (key == "random" || key == "priority" || key == "best") {
            read_choice(fields, verb, step);
        } else {
            step.op = key == "invert"  ? Op::invert
                      : key == "try"   ? Op::attempt
                      : key == "retry" ? Op::retry
                                       : Op::loop;
            step.children = {child(&verb, verb)};
            if (step.op == Op::retry) step.passes = read_times(values_, fields);
        }
        if (step.op == Op::watch_until || (step.op >= Op::while_true && step.op != Op::random))
            read_every(fields, step);
    }

private:
    // One that does nothing, if there is none.
    StepIndex child(const Json* json, const Json& verb) {
        return json != nullptr ? read_step(values_, *json, scene_)
                               : scene_.add({.type = Type::sequence, .at = verb.at});
    }

    void read_every(Fields& fields, StepModel& step) {
        const Json* const every = fields.optional("every");
        step.time = values_.operand(every, Role::time);
        if (step.time.is_given() && Duration(step.time.exact) == Duration())
            values_.report().error(step.time.at, R"("every" must be above zero)");
        const Json* const spread = fields.optional("spread");
        if (!values_.flag(spread)) return;
        step.set(StepFlag::spread);
        if (every == nullptr) values_.report().error(spread->key_at, R"("spread" needs an "every")");
    }

    void read_choice(Fields& fields, const Json& verb, StepModel& step) {
        step.op = verb.key == "random" ? Op::random : verb.key == "priority" ? Op::priority : Op::best;
        for (const Json& item : values_.list(&verb)) step.children.push_back(read_branch(item, step.op));
        if (verb.type == Json::Type::array && verb.items.empty())
            values_.report().error(verb.at, "a choice needs at least one branch");
        if (step.op == Op::priority && values_.flag(fields.optional("hold"))) step.set(StepFlag::hold);
        if (step.op == Op::best)
            step.number = values_.number(fields.optional("margin"), 0, max_weight).value_or(0);
    }

    StepIndex read_branch(const Json& json, Op choice) {
        Fields fields(values_, json, "a branch");
        StepModel branch{.type = Type::tree, .at = json.at, .op = Op::option, .number = 1};
        const Json* const asked = choice == Op::best
                                      ? fields.required("score")
                                      : fields.optional(choice == Op::random ? "weight" : "when");
        if (choice == Op::random && asked != nullptr && asked->type == Json::Type::number) {
            branch.number = values_.number(asked, 0, max_weight).value_or(1);
        } else {
            branch.expression = values_.expression(asked);
        }
        branch.is_scored = choice != Op::priority;
        branch.children = {child(fields.required("do"), json)};
        branch.name = values_.name(fields.optional("name")).text;
        const StepModel& body = scene_.steps[branch.children.front()];
        if (branch.name.empty() && body.type == Type::reference) branch.name = body.name;
        if (branch.name.empty() && branch.expression != nullptr) branch.name = branch.expression->text;
        return scene_.add(std::move(branch));
    }

    const Values& values_;
    Scene& scene_;
};

}  // namespace

void read_tree_step(const Values& values, Fields& fields, const Json& verb, Scene& scene, StepModel& step) {
    TreeReader(values, scene).read(fields, verb, step);
}

}  // namespace tactus::files::detail
