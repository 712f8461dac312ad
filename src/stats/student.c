#include "stats/student.h"

#include <gsl/gsl_cdf.h>

double student_reach(int64_t count) {
    return gsl_cdf_tdist_Pinv(0.975, (double)(count - 1));
}
