/* A body may truly start at zero, pass it or stop there. So a stretch of placeholders counts as
 * lost only if the body would have had to jump to get there. */
#include "calibrate/lost_frames.h"

/* In the file's own unit, in every column of the motion. */
static const double PLACEHOLDERS[] = {0, -1, -999, 999, -9999, 9999};

/* A jump is this many times the longest of the steps beside it, and this share of the whole motion,
 * so that a flicker of one pixel at rest is none. */
static const double JUMP_IN_STEPS = 2, JUMP_IN_RANGE = 0.01;
enum { STEPS_COMPARED = 5, MOST_ROWS_SKIPPED = 100 };

typedef struct {
    const Samples *samples;
    const Columns *columns;
    double least_jump;
} Track;

static bool is_placeholder(const Track *track, size_t row) {
    for (int k = 0; k < COUNT_OF(PLACEHOLDERS); k++) {
        bool matches = true;
        for (size_t i = 0; i < track->samples->dimensions; i++)
            matches = matches && track->samples->motion[i][row] ==
                                     PLACEHOLDERS[k] * track->columns->columns[1 + i].unit;
        if (matches)
            return true;
    }
    return false;
}

static double distance(const Samples *samples, size_t from, size_t to) {
    double sum = 0;
    for (size_t i = 0; i < samples->dimensions; i++)
        sum += pow(samples->motion[i][to] - samples->motion[i][from], 2);
    return sqrt(sum);
}

static double pace(const Samples *samples, size_t from, size_t to) {
    return distance(samples, from, to) / fabs(samples->time[to] - samples->time[from]);
}

/* Between the placeholder at `edge` and the row beside it. Going below row 0 wraps past the end. */
static bool jumps(const Track *track, size_t edge, ptrdiff_t outwards) {
    const Samples *samples = track->samples;
    size_t beside = edge + (size_t)outwards, last = beside, row = beside + (size_t)outwards;
    if (beside >= samples->count || distance(samples, edge, beside) <= track->least_jump)
        return false;
    double fastest = 0;
    int steps = 0, skipped = 0;
    for (; row < samples->count && steps < STEPS_COMPARED && skipped < MOST_ROWS_SKIPPED;
         row += (size_t)outwards) {
        if (is_placeholder(track, row)) {
            skipped++;
            continue;
        }
        fastest = fmax(fastest, pace(samples, last, row));
        last = row;
        steps++;
    }
    return steps > 0 && pace(samples, edge, beside) > JUMP_IN_STEPS * fastest;
}

static bool is_lost(const Track *track, size_t first, size_t end) {
    bool before = jumps(track, first, -1), after = jumps(track, end - 1, 1);
    /* A speed does jump from zero at the launch, and to zero at a catch. */
    if (track->columns->is_speed && track->samples->motion[0][first] == 0)
        return first > 0 && end < track->samples->count && before &&
               distance(track->samples, end - 1, end) > track->least_jump;
    return before || after;
}

static double range_of(const Track *track) {
    double range = 0;
    size_t first = 0, count = track->samples->count;
    while (first < count && is_placeholder(track, first))
        first++;
    for (size_t row = first; row < count; row++)
        if (!is_placeholder(track, row))
            range = fmax(range, distance(track->samples, first, row));
    return range;
}

void lost_frames_remove(Samples *samples, Measurement *measurement) {
    Track track = {samples, &measurement->columns, 0};
    track.least_jump = JUMP_IN_RANGE * range_of(&track);
    Arena scratch = {0};
    bool *lost = ARENA_NEW(&scratch, bool, samples->count);
    for (size_t first = 0, end; first < samples->count; first = end) {
        end = first + 1;
        if (!is_placeholder(&track, first))
            continue;
        while (end < samples->count && distance(samples, first, end) == 0)
            end++;
        bool verdict = is_lost(&track, first, end);
        for (size_t row = first; row < end; row++)
            lost[row] = verdict;
    }

    size_t kept = 0;
    for (size_t row = 0; row < samples->count; row++) {
        if (lost[row]) {
            if (measurement->lost_count++ == 0)
                measurement->first_lost_line = samples->lines[row];
            continue;
        }
        samples->lines[kept] = samples->lines[row];
        samples->time[kept] = samples->time[row];
        for (size_t i = 0; i < samples->dimensions; i++)
            samples->motion[i][kept] = samples->motion[i][row];
        kept++;
    }
    samples->count = kept;
    arena_free(&scratch);
}
