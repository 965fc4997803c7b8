#include "lib/result_file.h"

#include "lib/io.h"
#include "lib/json_large.h"
#include "lib/result.h"
#include "lib/result_shape.h"
#include "lib/text.h"

#include <fcntl.h>
#include <math.h>

#define RESTORE "restore the file, or run it again"

/* scenarios[i].arms.NAME.trials[j] */
static const int TRIAL_DEPTH = 6;

static const size_t RESULT_BYTES_MAX = 1024 * FL_MIB;

char *fl_result_file_in(const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_DIR) ? g_build_filename(path, "result.json", NULL)
                                                 : g_strdup(path);
}

bool fl_result_check(const cJSON *result, const char *file, GError **error)
{
    double format = fl_json_number(result, "faultlab_result", NAN);
    const char *kind = fl_json_string(result, "kind");

    if (!(format >= 1) || (format == FL_RESULT_FORMAT && !kind))
        return fl_fail(error, "%s is not a whole result; name a folder that `faultlab run` wrote",
                       file);
    if (format != FL_RESULT_FORMAT)
        return fl_fail(error, "%s has format %g, and this faultlab reads %d; upgrade faultlab",
                       file, format, FL_RESULT_FORMAT);
    if (fl_streq(kind, "plan"))
        return fl_fail(
            error, "%s is the result of a plan, which has no trials; name one of `faultlab run`",
            file);
    if (!g_strv_contains((const char *[]){"run", "compare", "diff", NULL}, kind))
        return fl_fail(
            error,
            "%s is of the kind \"%.20s\", which this faultlab does not know; upgrade faultlab",
            file, kind);
    g_autofree char *place = fl_result_find_damage(result);
    return !place || fl_fail(error, "%s: %s is damaged or missing; " RESTORE, file, place);
}

static GString *read_text(const char *file, GError **error)
{
    fl_auto_close int fd = open(file, O_RDONLY | O_CLOEXEC);

    if (fd >= 0)
        return fl_read_all(fd, file, RESULT_BYTES_MAX, error);
    (void)fl_fail(error, "cannot read %s: %s; name a folder that `faultlab run` wrote", file,
                  g_strerror(errno));
    return NULL;
}

static cJSON *parse(const char *file, GError **error)
{
    g_autoptr(GString) text = read_text(file, error);
    int line;

    if (!text)
        return NULL;
    cJSON *result = fl_json_parse_large(text->str, TRIAL_DEPTH, &line);
    if (result)
        return result;
    (void)fl_fail(error, "%s is not a whole result, as its JSON breaks off at line %d; " RESTORE,
                  file, line);
    return NULL;
}

cJSON *fl_result_read(const char *path, GError **error)
{
    g_autofree char *file = fl_result_file_in(path);
    g_autoptr(cJSON) result = parse(file, error);

    return result && fl_result_check(result, file, error) ? g_steal_pointer(&result) : NULL;
}
