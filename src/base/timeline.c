#include "base/timeline.h"

#include <math.h>

/* Evenly over the duration. A wave gets one for each radian, up to the most. */
enum { FEWEST_SAMPLES = 256, MOST_SAMPLES = 100000 };

/* What is quick mostly follows a switch, so the first few get samples that close in on them. */
enum { MOST_CLOSE_LOOKS = 64, HALVINGS = 20 };

/* Of one mean, and between two samples. */
enum { MOST_PIECES = 256 };

/* As a share of the time scale: the midpoint of such a piece is within 0.2 % of a wave's mean. */
static const double LONGEST_PIECE = 0.2;

/* As a share of the largest value: what is left of a decay that is over. */
static const double NEGLIGIBLE = 1e-9;

static double branch_of(const Term *term, double time) {
    const Term *const *of = term->operands;
    switch (term->operation) {
    case OP_MIN:
    case OP_MAX:
        return term_at_time(of[0], time) < term_at_time(of[1], time);
    case OP_ABS:
    case OP_POWER: /* which finds the top of a narrow bell */
        return term_at_time(of[0], time) < 0;
    case OP_DIVIDE:
        return term_at_time(of[1], time) < 0;
    case OP_IF:
        return term_at_time(of[0], time) != 0;
    default:
        return term->operation == OP_ROUND || operation_is_test(term->operation)
                   ? term_at_time(term, time)
                   : 0;
    }
}

static bool switches_between(const Term *term, double from, double to) {
    for (int i = 0; i < COUNT_OF(term->operands) && term->operands[i]; i++)
        if (switches_between(term->operands[i], from, to))
            return true;
    return fabs(branch_of(term, from) - branch_of(term, to)) > 0;
}

double timeline_next_switch(const Timeline *timeline, double from, double to) {
    if (!amount_varies(timeline->amount) ||
        !switches_between(amount_tree(timeline->amount), from, to))
        return INFINITY;
    double before = from, rounding = 1e-15 * to;
    while (to - before > rounding) {
        double middle = (before + to) / 2;
        if (switches_between(amount_tree(timeline->amount), from, middle))
            to = middle;
        else
            before = middle;
    }
    return to;
}

double timeline_mean(const Timeline *timeline, double from, double to) {
    if (!amount_varies(timeline->amount) || to <= from)
        return amount_at_time(timeline->amount, from);
    double sum = 0, start = from;
    for (int left = MOST_PIECES; start < to; left--) {
        double end =
            fmin(to, start + fmax(LONGEST_PIECE * timeline->time_scale, (to - start) / left));
        end = left > 1 ? fmin(end, timeline_next_switch(timeline, start, end)) : to;
        sum += amount_at_time(timeline->amount, (start + end) / 2) * (end - start);
        start = end;
    }
    return sum / (to - from);
}

/* ---- The survey */

/* In rad/s, of the quickest wave in it. Samples alone could miss one, if they kept in step. */
static double wave_rate(const Term *term, double time, double instant) {
    double rate = 0;
    const Term *const *of = term->operands;
    if ((term->operation == OP_SIN || term->operation == OP_COS || term->operation == OP_TAN) &&
        !switches_between(of[0], time, time + instant))
        rate = fabs(term_at_time(of[0], time + instant) - term_at_time(of[0], time)) * M_PI / 180 /
               instant;
    for (int i = 0; i < COUNT_OF(term->operands) && of[i]; i++)
        rate = fmax(rate, wave_rate(of[i], time, instant));
    return rate;
}

typedef struct {
    Timeline line;
    double limit;
    double time, value; /* of the last sample */
    double anchor;      /* the value that it has kept since `steady_from` */
    double steepest;
} Survey;

static void take_sample(Survey *survey, double time, bool is_after_switch) {
    Timeline *line = &survey->line;
    double value = amount_at_time(line->amount, time);
    if (!(fabs(value) <= survey->limit)) {
        line->fault_time = fmin(line->fault_time, time);
        return;
    }
    line->most = fmax(line->most, fabs(value));
    if (!is_after_switch && time > survey->time)
        survey->steepest =
            fmax(survey->steepest, fabs(value - survey->value) / (time - survey->time));
    if (fabs(value - survey->anchor) > NEGLIGIBLE * line->most) {
        survey->anchor = value;
        line->steady_from = time;
    }
    survey->time = time;
    survey->value = value;
}

/* From `start`, which is a sample already, toward `end`. */
static void look_closely(Survey *survey, double start, double end) {
    end = fmin(end, timeline_next_switch(&survey->line, start, end));
    for (int i = HALVINGS; i > 0; i--)
        take_sample(survey, start + ldexp(end - start, -i), false);
}

Timeline timeline_of(Amount amount, double duration, double limit) {
    double first = amount_at_time(amount, 0), rate = 0;
    Survey survey = {
        {amount, .time_scale = INFINITY, .fault_time = INFINITY}, limit, .anchor = first};
    take_sample(&survey, 0, true);
    for (int i = 0; i < FEWEST_SAMPLES && amount_varies(amount); i++)
        rate = fmax(rate,
                    wave_rate(amount_tree(amount), duration * i / FEWEST_SAMPLES, 1e-9 * duration));
    int count = (int)fmin(fmax(FEWEST_SAMPLES, duration * rate), MOST_SAMPLES), looks = 0;
    double start = 0;
    for (int i = 1; i <= count && amount_varies(amount) && isinf(survey.line.fault_time); i++) {
        double end = duration * i / count;
        if (i == 1)
            look_closely(&survey, 0, end);
        for (int left = looks < MOST_CLOSE_LOOKS ? MOST_PIECES : 2; left > 0 && start < end;
             left--) {
            double next = timeline_next_switch(&survey.line, start, end);
            start = left > 1 ? fmin(next, end) : end;
            take_sample(&survey, start, isfinite(next));
            if (isfinite(next) && looks++ < MOST_CLOSE_LOOKS)
                look_closely(&survey, start, end);
        }
    }
    Timeline line = survey.line;
    line.last = survey.value;
    line.time_scale = 1 / fmax(rate, survey.steepest / line.most);
    if (count == MOST_SAMPLES || looks > MOST_CLOSE_LOOKS) /* too much may have gone unseen */
        line.steady_from = duration;
    return line;
}
