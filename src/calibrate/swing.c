#include "calibrate/swing.h"

#include "world/scene/stage.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>

/* Every so many rows of a longer recording are used, which bounds the time of a fit. */
enum { MOST_SAMPLES = 20000 };

/* With fewer, the samples do not show where the body turned. */
enum { FEWEST_SAMPLES_PER_SWING = 5 };

/* Motion stands out if it exceeds so many times the noise, and this share of the track's width. */
static const double MOTION_IN_NOISE = 10, MOTION_IN_WIDTH = 0.02;

/* As shares of the width. Real recordings stay under a fifth of these. */
static const double MOST_OFF_PATH = 0.02, MOST_MISFIT = 0.03;

/* A ball in a groove, or a wrong shape, changes the timing by less than this factor. */
static const double MOST_SCALE_ERROR = 2;

/* A sample so many times farther from the path than the rest is no noise. */
static const double GLITCH_IN_NOISE = 8;

typedef struct {
    size_t count;
    int *lines;
    double *time, *x, *y;
} Picture;

/* Two level coordinates are projected on their line. */
static Picture picture_of(Arena *arena, const Measurement *measurement) {
    const Samples *all = &measurement->all;
    size_t stride = (measurement->series.count - 1) / MOST_SAMPLES + 1;
    size_t count = (measurement->series.count - 1) / stride + 1, up = all->dimensions - 1;
    double *level[] = {ARENA_NEW(arena, double, count), ARENA_NEW(arena, double, count)};
    Picture picture = {count, ARENA_NEW(arena, int, count), ARENA_NEW(arena, double, count),
                       level[0], ARENA_NEW(arena, double, count)};
    for (size_t i = 0; i < count; i++) {
        size_t row = measurement->first_sample + i * stride;
        picture.lines[i] = all->lines[row];
        picture.time[i] = all->time[row];
        picture.y[i] = all->motion[up][row] * (measurement->columns.points_down ? -1 : 1);
        level[0][i] = all->motion[0][row];
        level[1][i] = all->motion[1][row];
    }
    if (up > 1) {
        project_on_main_axis(level, up, count, true);
        double sign = gsl_stats_covariance(level[0], 1, all->motion[0] + measurement->first_sample,
                                           stride, count);
        for (size_t i = 0; i < count && sign < 0; i++)
            level[0][i] = -level[0][i];
    }
    return picture;
}

/* Leaves out the still frames at either end. */
static Picture moving_part(Picture picture, double least_motion) {
    size_t first = 0, end = picture.count;
    while (first < end && fabs(picture.x[first] - picture.x[0]) <= least_motion)
        first++;
    while (end > first && fabs(picture.x[end - 1] - picture.x[picture.count - 1]) <= least_motion)
        end--;
    return (Picture){end - first, picture.lines + first, picture.time + first, picture.x + first,
                     picture.y + first};
}

static bool find_path(Picture picture, Place place, double hidden_drift, CurveFit *path,
                      Error *error) {
    if (picture.count < FEWEST_CURVE_POINTS)
        return refuse(error, place, "too few rows: %zu show motion, and a curved track needs %d",
                      picture.count, FEWEST_CURVE_POINTS);
    if (gsl_stats_min(picture.x, 1, picture.count) == gsl_stats_max(picture.x, 1, picture.count))
        return refuse(error, place, "no motion: the body does not move across the picture");
    if (!curve_fit(picture.x, picture.y, picture.count, hidden_drift, path))
        return refuse(error, place,
                      "the points fix no track: they are at too few places, or one lies far from "
                      "all the others");
    double width = path->curve.right - path->curve.left;
    for (size_t i = 0; i < picture.count; i++) {
        CurvePoint at = curve_at(&path->curve, picture.x[i]);
        double gap = fabs(picture.y[i] - at.height) / hypot(1, at.slope);
        if (gap > fmax(GLITCH_IN_NOISE * path->rms, MOTION_IN_WIDTH * width))
            return refuse(error, ((Place){place.source, picture.lines[i]}),
                          "the body is %.3g m off its track at %.10g s; delete the row if it is a "
                          "glitch, or cut it off with --from or --to",
                          gap, picture.time[i]);
    }
    return path->rms <= MOST_OFF_PATH * width ||
           refuse(error, place,
                  "the path is not one track seen from the side: its points lie %.3g m RMS from "
                  "the best curve; check --up, and cut off a lift or a fall with --from or --to",
                  path->rms);
}

/* A glitch along the track looks like two turns in quick succession. */
static bool check_turns(const SwingData *data, Picture picture, Place place, Error *error) {
    for (size_t i = 1; i < data->turn_count; i++) {
        size_t sample = data->turns[i].sample;
        if (sample - data->turns[i - 1].sample < FEWEST_SAMPLES_PER_SWING)
            return refuse(error, ((Place){place.source, picture.lines[sample]}),
                          "the body turns twice within %d rows; delete the row if it is a glitch, "
                          "or film at a higher rate",
                          FEWEST_SAMPLES_PER_SWING);
    }
    return true;
}

/* A gap of half the time between two turns may hide one, and the fit counts them. */
static bool check_gaps(const SwingData *data, Picture picture, Place place, Error *error) {
    if (!swing_fits_turns(data))
        return true;
    const Turn *first = data->turns, *last = first + data->turn_count - 1;
    double longest = (last->time - first->time) / (double)(data->turn_count - 1) / 2;
    for (size_t i = first->sample; i <= last->sample + 1; i++)
        if (picture.time[i] - picture.time[i - 1] > longest)
            return refuse(error, ((Place){place.source, picture.lines[i]}),
                          "%.3g s are missing before this row, which may hide a turn; choose a "
                          "part without the gap with --from or --to",
                          picture.time[i] - picture.time[i - 1]);
    return true;
}

const SwingFit *swing_best_fit(const Swing *swing) {
    const SwingFit *growing = &swing->growing;
    bool grows = fitted_p_value(growing->crr_per_speed, growing->freedom) < DRAG_SIGNIFICANCE;
    return grows && growing->crr_per_speed.value > 0 ? growing : &swing->constant;
}

double swing_scale(const Swing *swing) {
    return swing_best_fit(swing)->law.gravity / swing->data.known.gravity;
}

static bool check_fit(const Swing *swing, Error *error) {
    const Curve *path = &swing->data.path->curve;
    bool fits = isfinite(swing->constant.crr.low) &&
                swing_best_fit(swing)->rms < MOST_MISFIT * (path->right - path->left) &&
                fabs(log(swing_scale(swing))) < log(MOST_SCALE_ERROR);
    return fits ||
           refuse(error, swing->measurement.place,
                  "the body does not move as gravity would move it on this track; check the units "
                  "of length and time, and that '%s' points %s (a minus in --up turns it over); "
                  "cut off a push, a bounce or a catch with --from or --to",
                  swing->measurement.columns.columns[swing->measurement.columns.count - 1].title,
                  swing->measurement.columns.points_down ? "down" : "up");
}

static double top_speed_of(const Swing *swing) {
    const SwingFit *fit = swing_best_fit(swing);
    Series x = swing->data.x;
    SwingState state = fit->start;
    double top = fabs(state.speed), step = x.time[x.count - 1] / (double)x.count;
    for (size_t i = 0; i < x.count; i++) {
        swing_advance(&fit->law, &state, x.time[i], step);
        top = fmax(top, fabs(state.speed));
    }
    return top;
}

/* From `swing->measurement`, whose last coordinate is the height. */
static bool find_swing(Arena *arena, const SideView *view, Swing *swing, Error *error) {
    Place place = swing->measurement.place;
    Picture picture = picture_of(arena, &swing->measurement);
    CurveFit *path = ARENA_NEW(arena, CurveFit, 1);
    if (!find_path(picture, place, 0, path, error))
        return false;
    double least_motion =
        fmax(MOTION_IN_NOISE * path->rms, MOTION_IN_WIDTH * (path->curve.right - path->curve.left));
    picture = moving_part(picture, least_motion / 2);
    swing->start_time = picture.count ? picture.time[0] : 0;
    for (size_t i = 0; i < picture.count; i++)
        picture.time[i] -= swing->start_time;

    const Setup *setup = &view->setup;
    SwingData *data = &swing->data;
    *data = (SwingData){.x = {false, picture.count, picture.time, picture.x},
                        .path = path,
                        .known = {.k = solid_of(setup).k.z,
                                  .gravity = setup->gravity,
                                  .tilt = radians(setup->incline),
                                  .air = calibration_air(setup)},
                        .tilt_error = radians(view->incline_error) / gsl_cdf_ugaussian_Pinv(0.975)};
    data->turns = turns_find(arena, data->x, least_motion, &data->turn_count);
    if (!find_path(picture, place, swing_hidden_drift(data), path, error) ||
        !check_gaps(data, picture, place, error) || !check_turns(data, picture, place, error))
        return false;
    swing->heights = picture.y;
    swing->constant = fit_swing(data, false);
    swing->growing = fit_swing(data, true);
    if (!check_fit(swing, error))
        return false;
    swing->top_speed = top_speed_of(swing);
    return true;
}

typedef struct {
    Arena *arena;
    const SideView *view;
    Swing **swings;
    size_t *count;
} SwingList;

static bool add_swing(void *context, const Measurement *measurement, Error *error) {
    const SwingList *list = context;
    Swing swing = {.measurement = *measurement};
    if (!find_swing(list->arena, list->view, &swing, error))
        return false;
    (void)ARENA_PUSH(list->arena, *list->swings, *list->count, swing);
    return true;
}

bool swings_read(Arena *arena, const Table *table, const RunOptions *options, const SideView *view,
                 Swing **swings, size_t *count, Error *error) {
    return runs_visit(arena, table, options, add_swing, &(SwingList){arena, view, swings, count},
                      error);
}

/* Passes that were filmed with one camera share its tilt, and their mean is no better than that. */
static Fitted pool_with_tilt(const Fitted *values, size_t count, double shared_margin) {
    Fitted pooled = fitted_pool(values, count);
    double margin = pooled.high - pooled.value;
    double widening = count > 1 ? hypot(margin, shared_margin) / margin : 1;
    return (Fitted){pooled.value, pooled.standard_error * widening,
                    pooled.value - margin * widening, pooled.value + margin * widening};
}

static void pool_laws(const Swing *swings, size_t count, double tilt_margin,
                      Calibration *calibration) {
    Arena arena = {0};
    Fitted *crr = ARENA_NEW(&arena, Fitted, 3 * count), *slow = crr + count, *growth = slow + count;
    size_t known = 0;
    double freedom = NAN;
    for (size_t i = 0; i < count; i++) {
        const SwingFit *growing = &swings[i].growing;
        crr[i] = swings[i].constant.crr;
        tilt_margin = swings[i].data.turn_count > 0 ? 0 : tilt_margin;
        if (isfinite(growing->crr.low) && isfinite(growing->crr_per_speed.low)) {
            slow[known] = growing->crr;
            growth[known++] = growing->crr_per_speed;
            freedom = known > 1 ? (double)known - 1 : growing->freedom;
        }
    }
    const Fitted unknown = {NAN, NAN, NAN, NAN};
    calibration->crr = pool_with_tilt(crr, count, tilt_margin);
    calibration->slow_crr = known ? pool_with_tilt(slow, known, tilt_margin) : unknown;
    calibration->crr_per_speed = known ? fitted_pool(growth, known) : unknown;
    calibration->drag_p_value = fitted_p_value(calibration->crr_per_speed, freedom);
    arena_free(&arena);
}

bool swings_pool(const Swing *swings, size_t count, const SideView *view, Calibration *calibration,
                 Error *error) {
    const Setup *setup = &view->setup;
    pool_laws(swings, count, radians(view->incline_error), calibration);
    double on_level = setup->gravity / (1 + solid_of(setup).k.z);
    calibration->coefficient = fitted_scaled(calibration->crr, setup->radius, 0);
    calibration->deceleration = fitted_scaled(calibration->crr, on_level, 0);
    calibration->deceleration_over_g =
        fitted_scaled(calibration->crr, on_level / setup->gravity, 0);
    calibration->a0 = fitted_scaled(calibration->slow_crr, on_level, 0);
    calibration->a1 = fitted_scaled(calibration->crr_per_speed, on_level, 0);
    calibration->setup = *setup;
    setup_set(&calibration->setup, PARAMETER_coefficient, calibration->coefficient.value);
    return calibration->crr.value > 0 ||
           refuse(
               error, swings[0].measurement.place,
               "no rolling resistance: f/r would be %.3g (95 %%: %.3g to %.3g); if the "
               "picture's x axis slopes, give --incline (positive: downhill), or film more swings",
               calibration->crr.value, calibration->crr.low, calibration->crr.high);
}
