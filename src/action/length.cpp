#include "action/length.hpp"

#include "action/retargets.hpp"

namespace tactus::detail {
namespace {

// After this many tweens, the remaining passes of a repeat count as long as its last.
constexpr std::size_t most_followed = 100'000;

Flicks plus(Flicks a, Flicks b) noexcept {
    return std::min(a + b, max_flicks);
}

Flicks times(Flicks length, std::int64_t count) noexcept {
    return length != 0 && count > max_flicks / length ? max_flicks : length * count;
}

class Surveyor {
public:
    Surveyor(const Playback& playback, const Tweens& tweens, Survey& survey, Index play) noexcept
        : playback_(playback), tweens_(tweens), survey_(survey), play_(play) {
        survey.values.clear();
        survey.positions.clear();
        survey.undo.clear();
    }

    // The step begins at the position `at`.
    Flicks length(std::uint32_t pc, Flicks at) {
        const Instruction& step = script_[pc];
        if (step.op == Op::tween) return tween(pc, at);
        if (step.op == Op::wait) return script_.get<Duration>(step.time).flicks();
        if (step.op == Op::repeat) return repeat(pc, at);
        Flicks total = 0;
        for (std::uint32_t child = pc + 1; child < step.end; child = script_[child].end) {
            total = step.op == Op::parallel ? std::max(total, length(child, at))
                                            : plus(total, length(child, plus(at, total)));
        }
        return total;
    }

private:
    std::byte* part(std::uint32_t position, const Format& format) noexcept {
        return &survey_.values[position - 1].value.bytes[format.offset];
    }

    // The position of the value that a field is part of, or zero. Bytes that no step has met yet are read.
    std::uint32_t meet(const Instruction& step, const Field& field) {
        const KeyPair key{field.entity != nullptr ? key_of(field.entity) : field.key, step.subject};
        std::uint32_t position = survey_.positions.find(key);
        if (position == 0) {
            survey_.values.push_back({});
            survey_.positions.set(key, position = static_cast<std::uint32_t>(survey_.values.size()));
        }
        const Format& format = field.format;
        std::uint64_t& known = survey_.values[position - 1].known;
        const std::uint64_t wanted = UINT64_MAX >> (64U - format.size) << format.offset;
        if ((known & wanted) == wanted) return position;
        Value first{};
        if (first_read(playback_.strand(play_), script_, step) != 0) {
            copy_value(first.data(), script_.local(step.first), format.size);
        } else if (!tweens_.start_value(field, first)) {
            return 0;
        }
        for (std::size_t i = 0; i < format.size; ++i) {
            if ((known >> (format.offset + i) & 1U) == 0) part(position, format)[i] = first.bytes[i];
        }
        known |= wanted;
        return position;
    }

    Flicks tween(std::uint32_t pc, Flicks at) {
        const Instruction& step = script_[pc];
        const bool by_values = script_.program().has(Program::measured_by_values) && !step.additive();
        if (!by_values) return script_.get<Duration>(step.time).flicks();
        Index target = 0;
        if (!playback_.find_target(playback_.core.node(play_), script_, step, target)) return 0;
        const Field field = playback_.field(script_, step, target);
        const std::uint32_t position = meet(step, field);
        if (position == 0) return 0;
        std::byte* value = part(position, field.format);
        TweenRun run{};
        ++followed_;
        run.start = at;
        if (!recall_retarget(playback_, play_, pc, run) && !plan({script_, step}, value, run)) return 0;
        if (retracing_ != 0) {
            survey_.undo.push_back({position, field.format, at, {}, run.from});
            copy_value(survey_.undo.back().before.data(), value, field.format.size);
        }
        if (step.motion != Motion::blink) copy_value(value, run.to.data(), field.format.size);
        return run.length;
    }

    Flicks retrace(std::uint32_t pc, std::int64_t passes, Flicks at) {
        const std::size_t kept = survey_.undo.size();
        ++retracing_;
        const Flicks pass = length(pc, at);
        --retracing_;
        for (std::size_t i = survey_.undo.size(); passes % 2 == 0 && i > kept; --i) {
            // As in a log, a leap at the very start of the pass is not taken back.
            const Survey::Change& change = survey_.undo[i - 1];
            copy_value(part(change.position, change.format),
                       (change.at == at ? change.start : change.before).data(), change.format.size);
        }
        if (retracing_ == 0) survey_.undo.clear();
        return times(pass, passes);
    }

    Flicks repeat(std::uint32_t pc, Flicks at) {
        const Instruction& step = script_[pc];
        const auto passes = script_.get<std::int64_t>(step.value);
        if (passes == 0 || passes == endless) return passes == 0 ? 0 : max_flicks;
        if (step.mode != RepeatMode::restart) return retrace(pc + 1, passes, at);
        Flicks total = 0;
        for (std::int64_t left = passes; left > 0; --left) {
            const std::size_t before = followed_;
            const Flicks pass = length(pc + 1, plus(at, total));
            if (followed_ == before || followed_ > most_followed) return plus(total, times(pass, left));
            total = plus(total, pass);
        }
        return total;
    }

    const Playback& playback_;
    const Tweens& tweens_;
    Survey& survey_;
    Index play_;
    Script script_ = playback_.script(playback_.strand(play_));
    std::size_t followed_ = 0;
    std::uint32_t retracing_ = 0;
};

}  // namespace

Flicks measure(const Playback& playback, const Tweens& tweens, Survey& survey, Index play) {
    return Surveyor(playback, tweens, survey, play).length(0, 0);
}

}  // namespace tactus::detail
