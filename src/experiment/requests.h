/* What an experiment asks for beyond its worlds: statistics across them, and figures. */
#pragma once

#include "experiment/attachments.h"
#include "experiment/axis.h"

/* One value on each of some axes of a grid. */
typedef struct {
    AxisSet held;
    int64_t positions[MOST_AXES];
} Selection;

enum { MOST_SOBOL_WORLDS = 5000000 }; /* their results are held in memory for the bootstrap */

/* Each `result` is a position in the schema. */
typedef struct {
    struct {
        int result;
        int factor_count; /* 0: none is fitted */
        const Axis *factors[MOST_AXES];
        Selection at; /* in a grid, the axes that are no factor */
    } power_law;
    struct {
        bool is_wanted;
        int result;
        int64_t resamples;
    } sobol;
    struct {
        const Axis *timesteps; /* NULL unless a grid has three or more */
        int result;
        double tolerance, absolute_tolerance; /* the first is relative, and the two add up */
        const Axis *seeds;                    /* whose scatter is allowed for; or NULL */
        bool only_extrapolates; /* as some stored files did: none is held against the finest */
    } convergence;
    struct {
        int count; /* 0: none is stored */
        int *results;
    } summary;
} StatisticsRequest;

enum {
    MOST_FIGURES = 100,
    MOST_CURVES = 24,
    MOST_PANELS = 12,
    MOST_CONTOURS = 24,
    MOST_BINS = 1000
};

enum { MOST_DATA_FILES = 8, MOST_DATA_ROWS = 100000 };

/* The parts of a point: first those that a figure names, and then the errors of two. */
enum { DATA_X, DATA_Y, DATA_COLOR, DATA_PANEL, DATA_X_ERROR, DATA_Y_ERROR, DATA_PARTS };
enum { DATA_SHOWN = DATA_X_ERROR };

/* A file that is drawn over a figure. A table is read here, and a results file when it is drawn. */
typedef struct {
    const char *label;
    Place place;
    Attachment file;
    bool is_results;
    int at_count;
    struct HeldValue {
        const Parameter *parameter;
        double value;
    } * at; /* on the axes of the results file */
    int count;
    double *columns[DATA_PARTS]; /* NULL where the table has none */
    NameAt *choices[DATA_PARTS];
} FigureData;

/* Arithmetic that a figure shows. Its text takes the place of a name. */
typedef struct {
    Amount amount; /* its ids are positions in `names` */
    int name_count;
    const char **names;
    Dimension dimensions[MOST_FORMULA_NAMES]; /* of those */
    Powers powers;
    bool is_truth;
    const Axis *axis; /* that it runs along, on the side of a grid's figure; or NULL */
} FigureFormula;

/* The exponent that a power law should have. */
typedef struct {
    const char *factor;
    double least, most;
} ExpectedExponent;

/* The drawing is in analysis/. Names are spelt as in the results file, and are NULL where not
 * given. */
typedef struct {
    const char *name, *title, *kind;
    const char *x, *y, *color, *panel;
    const char *second_y; /* drawn beside y, in its unit */
    const char *x_scale, *y_scale, *color_scale;
    Selection at;    /* the axes that it shows one value of */
    AxisSet repeats; /* those that it shows the mean over, or pools */
    int64_t bins;    /* of a histogram; 0 leaves them to the drawing */
    int contour_count;
    double *contours; /* levels of `color` */
    int body_count;
    const char **bodies;   /* whose trajectories it shows */
    double size[2];        /* width and height in metres; 0 where it is left to the drawing */
    const char *labels[2]; /* of x and y */
    bool has_limits[2];
    double limits[2][2]; /* NaN for an end that is left to the drawing */
    int data_count;
    FigureData *data;
    const FigureFormula *formulas[DATA_PANEL]; /* of x, y and color; NULL for a plain name */
    ShownUnit units[DATA_PANEL];
    const FigureFormula *theory; /* of y, drawn behind the curves; or NULL */
    const char *theory_label;
    double within; /* how near to its data it should come; or 0 */
    bool is_within_share;
    int exponent_count;
    ExpectedExponent *exponents;
} Figure;
