#include "core/store/ledger.h"

#include "containers/ownership.h"
#include "lib/io.h"
#include "lib/json.h"
#include "lib/text.h"
#include "lib/user.h"

#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

enum {
    LEDGER_FORMAT = 1,
    LINE_BYTES_MAX = 8192,
};

static int open_ledger(int folder_fd, int flags)
{
    return openat(folder_fd, FL_LEDGER_FILE, flags | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0666);
}

static bool append(int fd, const cJSON *record)
{
    g_autofree char *json = cJSON_PrintUnformatted(record);
    g_autofree char *line = g_strconcat(json, "\n", NULL);

    return fd >= 0 && fl_write_all(fd, line, strlen(line));
}

static double next_order(const char *parent)
{
    g_autoptr(GArray) earlier = fl_ledger_list_results(parent);
    double now_millis = floor((double)g_get_real_time() / 1000);

    return earlier->len ? fmax(now_millis, g_array_index(earlier, struct fl_ledgered, 0).order + 1)
                        : now_millis;
}

bool fl_ledger_begin(int folder_fd, const char *folder)
{
    g_autofree char *parent = g_path_get_dirname(folder);
    g_autofree char *name = g_path_get_basename(folder);
    g_autoptr(cJSON) heading = cJSON_CreateObject();

    fl_json_put_number(heading, "faultlab_ledger", LEDGER_FORMAT);
    fl_json_put_text(heading, "folder", name);
    fl_json_put_number(heading, "order", next_order(parent));
    fl_auto_close int fd = open_ledger(folder_fd, O_WRONLY | O_CREAT | O_EXCL);
    if (fd >= 0)
        fl_user_give(fl_user_invoking(), fd);
    return append(fd, heading);
}

bool fl_ledger_add(int folder_fd, const char *relative_path)
{
    fl_auto_close int fd = open_ledger(folder_fd, O_WRONLY | O_APPEND);
    g_autoptr(cJSON) path = cJSON_CreateString(relative_path);

    return append(fd, path);
}

bool fl_ledger_exists(int folder_fd)
{
    fl_auto_close int fd = open_ledger(folder_fd, O_RDONLY);

    return fd >= 0;
}

/* A line that a full disk tore does not parse, and its file was never made. */
static cJSON *read_records(int folder_fd, int lines_max)
{
    fl_auto_close int fd = open_ledger(folder_fd, O_RDONLY);
    FILE *file = fd < 0 ? NULL : fdopen(fd, "r");
    cJSON *records = cJSON_CreateArray();
    char line[LINE_BYTES_MAX];

    if (!file)
        return records;
    fd = -1;
    while (lines_max-- > 0 && fgets(line, sizeof line, file))
        cJSON_AddItemToArray(records, cJSON_ParseWithOpts(line, NULL, true));
    fclose(file);
    return records;
}

GPtrArray *fl_ledger_list_files(int folder_fd)
{
    g_autoptr(cJSON) records = read_records(folder_fd, G_MAXINT);
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);

    FL_JSON_EACH (record, records)
        if (cJSON_IsString(record))
            g_ptr_array_add(paths, g_strdup(record->valuestring));
    return paths;
}

/* NaN unless the ledger was begun for a folder of this very name. */
static double order_of(const char *folder)
{
    fl_auto_close int fd = open(folder, O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    g_autoptr(cJSON) records = read_records(fd, 1);
    g_autofree char *name = g_path_get_basename(folder);
    const cJSON *heading = fl_json_first(records);

    return fl_json_number(heading, "faultlab_ledger", 0) == LEDGER_FORMAT &&
                   fl_streq(fl_json_string(heading, "folder"), name)
               ? fl_json_number(heading, "order", NAN)
               : NAN;
}

static int newest_first(const void *left, const void *right)
{
    const struct fl_ledgered *a = left;
    const struct fl_ledgered *b = right;

    return a->order == b->order ? strcmp(b->path, a->path) : a->order < b->order ? 1 : -1;
}

static void clear_ledgered(void *result)
{
    g_free(((struct fl_ledgered *)result)->path);
}

GArray *fl_ledger_list_results(const char *parent)
{
    g_autoptr(GPtrArray) paths = fl_list_folder(parent, "");
    GArray *results = g_array_new(false, false, sizeof(struct fl_ledgered));

    g_array_set_clear_func(results, clear_ledgered);
    for (guint i = 0; i < paths->len; i++) {
        double order = order_of(paths->pdata[i]);
        if (isfinite(order))
            g_array_append_vals(results, &(struct fl_ledgered){g_strdup(paths->pdata[i]), order},
                                1);
    }
    g_array_sort(results, newest_first);
    return results;
}
