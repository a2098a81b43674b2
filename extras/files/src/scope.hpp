#pragma once

// What the steps around a step have settled: its entity, and its parameters.

#include "model.hpp"

namespace tactus::files::detail {

struct Scope {
    std::string_view entity{};  // empty if not known
    const Arguments* arguments = nullptr;
    const Scope* outer = nullptr;    // the scope around `arguments`
    std::string_view self = entity;  // the one played on

    // The scope of `step`, which must live no longer than this one.
    [[nodiscard]] Scope inside(const StepModel& step) const {
        Scope inner = step.arguments ? Scope{entity, step.arguments.get(), this, self} : *this;
        if (!step.entity) return inner;
        const Operand& subject = inner.resolve(step.entity);
        inner.entity = subject.form == Operand::Form::entity ? subject.name : std::string_view();
        return inner;
    }

    // What `operand` comes to, which is a parameter still if the file leaves it open. It calls `found` with
    // each argument on the way: one may pass on a parameter of the scope around it.
    template <class Found>
    [[nodiscard]] const Operand& resolve(const Operand& operand, Found found) const {
        const Operand* result = &operand;
        for (const Scope* scope = this; scope->arguments != nullptr; scope = scope->outer) {
            if (result->form != Operand::Form::parameter) break;
            const auto argument = scope->arguments->find(result->name);
            if (argument == scope->arguments->end()) continue;
            found(argument->second);
            result = &argument->second.value;
        }
        return *result;
    }
    [[nodiscard]] const Operand& resolve(const Operand& operand) const {
        return resolve(operand, [](const Argument&) {});
    }
};

}  // namespace tactus::files::detail
