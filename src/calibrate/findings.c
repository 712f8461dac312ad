/* No real track is free of drift, so a miss counts only if it is also large beside the sag: the RMS
 * by which the resistance bends the motion away from a steady one. An error of that size in the
 * motion can be an error of the same share in the coefficient. */
#include "calibrate/findings.h"

#include "track/bend.h"
#include "track/residuals.h"
#include "track/track_shape.h"
#include "world/scene/stage.h"

/* Independent noise is called a pattern this often. */
static const double SIGNIFICANCE = 1e-3;

/* Residuals this many times the jitter between samples are no tracking noise. */
static const double BEYOND_JITTER = 4;

/* As shares of the sag: for a miss beyond the jitter, and for a pattern. */
static const double SLIGHT_MISS = 0.02, SLIGHT_PATTERN = 0.03, LARGE_PATTERN = 0.1;

/* What a picture's distortion leaves, as a share of the distance. Real billiard rolls reach 0.0018,
 * which is 0.057 of their sag. */
static const double DISTORTION = 0.003;

/* A pattern is sought among so many further powers of time, if each has its samples. */
enum { MOST_TREND_TERMS = 5, SAMPLES_PER_TERM = 6 };

/* A doubt of this share of the coefficient is worth a finding. */
static const double LARGE_DOUBT = 0.15;

/* As a share of the resistance: a sideways pull that turns a roll by about ten degrees. */
static const double SLIGHT_PULL = 0.05;

/* As shares of a curved track's width: a miss of the turning points, and one of the replay. */
static const double LARGE_TURN_MISS = 0.008, LARGE_REPLAY_MISS = 0.03;

#define say(findings, kind, ...)                                                                   \
    (void)ARENA_PUSH((findings)->arena, (findings)->items, (findings)->count,                      \
                     ((CalibrationFinding){kind, arena_format((findings)->arena, __VA_ARGS__)}))

static double pull_of(const Setup *setup) {
    return setup->gravity / (1 + solid_of(setup).k.z);
}

static double sag_of(double deceleration, double span, bool is_speed) {
    return fabs(deceleration) * span * (is_speed ? 1 / sqrt(12) : span / sqrt(720));
}

/* With one coordinate, the residuals are the only sign of a hump, so less is let pass. */
static double harmless_pattern(const Roll *roll, double sag) {
    Series rolling = roll->rolling;
    if (rolling.is_speed)
        return LARGE_PATTERN * sag;
    double distance = rolling.value[rolling.count - 1] - rolling.value[0];
    double distortion = roll->measurement.all.dimensions > 1 ? DISTORTION * distance : 0;
    return fmax(SLIGHT_PATTERN * sag, fmin(LARGE_PATTERN * sag, distortion));
}

static const char *cause_of_miss(const Roll *roll, Series residuals, Pattern trend) {
    if (trend.rms < trend.left)
        return "the tracker may have slipped, or the body was jolted or wobbles; look at the "
               "residuals in the figure";
    if (roll->drag.a1.low > 0 && roll->drag.a0.high > 0 &&
        residuals_trend(residuals, 2).left < 2 * trend.left)
        return "the deceleration falls as the body slows, so f is only a mean; the cause is air "
               "(see --set), a soft surface, or a track that is not even (for a side view, give "
               "--up)";
    return "the track may have a dip or a hump (for a side view, give --up), or the body slid or "
           "was touched (cut that off with --from or --to)";
}

static void judge_residuals(CalibrationFindings *findings, const Roll *roll, double air,
                            double resistance) {
    Arena scratch = {0};
    Series residuals = dry_law_residuals(&scratch, roll->rolling, air, &roll->dry);
    double span = residuals.time[residuals.count - 1] - residuals.time[0];
    double sag = sag_of(resistance, span, residuals.is_speed), jitter = residuals_jitter(residuals);
    size_t terms = (size_t)fmin(MOST_TREND_TERMS, 1 + (double)residuals.count / SAMPLES_PER_TERM);
    Pattern trend = residuals_trend(residuals, terms);
    double miss = hypot(trend.rms, trend.left);
    const char *unit = residuals.is_speed ? "mm/s" : "mm";
    if ((trend.chance < SIGNIFICANCE && trend.rms > harmless_pattern(roll, sag)) ||
        miss > fmax(BEYOND_JITTER * jitter, SLIGHT_MISS * sag))
        say(findings, "misfit",
            "the constant law does not fit %s: it misses by %.3g %s RMS, and not at random, where "
            "the noise is %.2g %s; %s",
            roll->measurement.path, 1000 * miss, unit, 1000 * jitter, unit,
            cause_of_miss(roll, residuals, trend));
    arena_free(&scratch);
}

/* The path shows only the part of a tilt that lies across it. A part along it is as likely. */
static void judge_bend(CalibrationFindings *findings, const Roll *roll, double pull,
                       double resistance) {
    Fitted sideways = bend_steady_pull(roll);
    double most = fmax(fabs(sideways.low), fabs(sideways.high));
    if (most < SLIGHT_PULL * resistance)
        return;
    const char *evidence =
        sideways.low * sideways.high > 0
            ? arena_format(findings->arena,
                           "curves as on a floor that is tilted by %.2g degrees across it",
                           asin(fmin(1, fabs(sideways.value) / pull)) / radians(1))
            : "curves, and is too short or too noisy to rule out a tilted floor";
    say(findings, "tilt",
        "%s %s; a tilt along the roll would pass for resistance, so check the floor with a level, "
        "or roll both ways; if the body was deflected, cut that off with --from or --to",
        roll->measurement.path, evidence);
}

void findings_of_roll(CalibrationFindings *findings, const Roll *roll, const Setup *setup,
                      bool is_incline_given) {
    double pull = pull_of(setup);
    double resistance = roll->dry.deceleration.value + pull * sin(radians(setup->incline));
    judge_residuals(findings, roll, calibration_air(setup), resistance);
    if (roll->measurement.bend > 0)
        judge_bend(findings, roll, pull, resistance);
    Slope slope = track_shape_slope(roll);
    if (!is_incline_given && pull * slope.sine > LARGE_DOUBT * resistance)
        say(findings, "slope",
            "%s may show a slope of %.2g degrees, and gravity would then pass for resistance; if "
            "'%s' is the height, give --up, and if the view is from above, --incline 0",
            roll->measurement.path, asin(slope.sine) / radians(1), slope.column);
}

void findings_of_swing(CalibrationFindings *findings, const Swing *swing,
                       const SwingReplay *replay) {
    const SwingData *data = &swing->data;
    const SwingFit *fit = swing_best_fit(swing);
    Series residuals = data->x;
    Arena scratch = {0};
    double *gaps = ARENA_NEW(&scratch, double, residuals.count);
    for (size_t i = 0; i < residuals.count; i++)
        gaps[i] = data->x.value[i] - replay->x[i];
    residuals.value = gaps;
    double noise = fmax(data->path->rms, residuals_jitter(residuals));
    arena_free(&scratch);

    double width = data->path->curve.right - data->path->curve.left;
    double passes = (double)data->turn_count + 1, span = data->x.time[data->x.count - 1];
    double resistance = swing->constant.crr.value * fit->law.gravity / (1 + fit->law.k);
    double large = swing_fits_turns(data)
                       ? LARGE_TURN_MISS * width
                       : LARGE_PATTERN * passes * sag_of(resistance, span / passes, false);
    if (fit->rms > fmax(BEYOND_JITTER * noise, large))
        say(findings, "misfit",
            "the law does not fit %s: it misses by %.3g mm RMS, where the noise is %.2g mm; the "
            "body may have slid or been touched (cut that off with --from or --to), or the picture "
            "is distorted",
            swing->measurement.path, 1000 * fit->rms, 1000 * noise);
    else if (!(replay->rms < LARGE_REPLAY_MISS * width))
        say(findings, "misfit",
            "the replay in ODE does not follow %s: its resistance may differ from that of the "
            "other rolls, or the body leaves the track",
            swing->measurement.path);
}

/* Where the resistance grows with speed, the interval of its mean says nothing of the noise. */
void findings_of_interval(CalibrationFindings *findings, const Calibration *calibration,
                          double known_margin) {
    Fitted crr = calibration->crr;
    bool grows = calibration_law(calibration).crr_per_speed > 0 &&
                 calibration->crr_per_speed.high < 2 * calibration->crr_per_speed.value;
    if (!grows && crr.high - crr.value > hypot(LARGE_DOUBT * crr.value, known_margin))
        say(findings, "imprecise",
            "the data fixes the coefficient only to within %.0f %%: the rolls are too short for "
            "their noise, are uneven, or differ; film longer rolls, or more of them",
            100 * (crr.high / crr.value - 1));
}
