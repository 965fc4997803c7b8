#include "lib/result.h"

#include "lib/text.h"

#include <math.h>

static const struct {
    const char *name;
    int severity;
} verdicts[] = {
    [FL_MET] = {"met", 0},
    [FL_VERDICT_UNSUPPORTED] = {"unsupported", 1},
    [FL_INCONCLUSIVE] = {"inconclusive", 2},
    [FL_NOT_MET] = {"not_met", 3},
    [FL_VERDICT_ERROR] = {"error", 4},
    [FL_ABORTED] = {"aborted", 5},
};

const char *fl_verdict_name(enum fl_verdict verdict)
{
    return verdicts[verdict].name;
}

enum fl_verdict fl_verdict_worse(enum fl_verdict left, enum fl_verdict right)
{
    return verdicts[left].severity >= verdicts[right].severity ? left : right;
}

void fl_result_put_ratio(cJSON *object, const char *key, double ratio)
{
    fl_json_put(object, key, isinf(ratio) ? cJSON_CreateString("inf") : cJSON_CreateNumber(ratio));
}

double fl_result_ratio(const cJSON *object, const char *key)
{
    return fl_streq(fl_json_string(object, key), "inf") ? INFINITY
                                                        : fl_json_number(object, key, NAN);
}
