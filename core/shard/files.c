#include "core/shard/files.h"

#include "lib/io.h"

#include <sys/stat.h>
#include <unistd.h>

struct copying {
    const fl_store *from; /* NULL if the shard's folder cannot be opened. */
    const fl_store *to;
    const char *entry_folder;
    GHashTable *copied;
    int dropped;
    char *first_dropped;
    GError *failure;
};

static void copy_bytes(struct copying *copying, int source, const char *path)
{
    fl_auto_close int target = fl_store_create_file(copying->to, path, &copying->failure);
    char buffer[65536];
    ssize_t count = 0;

    while (target >= 0 && (count = TEMP_FAILURE_RETRY(read(source, buffer, sizeof buffer))) > 0 &&
           fl_write_all(target, buffer, (size_t)count)) {
    }
    if (count != 0)
        fl_error_set_errno(&copying->failure, "cannot copy a file to %s/%s",
                           copying->to->shown_path, path);
}

/* Returns whether the path has a file in the merged folder. */
static bool copy_file(struct copying *copying, cJSON *path)
{
    const char *within_entry = strchr(path->valuestring, '/');
    fl_auto_close int source =
        copying->from && within_entry ? fl_store_open_file(copying->from, path->valuestring) : -1;
    struct stat status;

    if (source < 0 || fstat(source, &status) < 0 || !S_ISREG(status.st_mode)) {
        if (copying->dropped++ == 0)
            copying->first_dropped = g_build_filename(
                copying->from ? copying->from->shown_path : "", path->valuestring, NULL);
        return false;
    }
    char *moved = g_strconcat(copying->entry_folder, within_entry, NULL);
    fl_json_become_string(path, moved);
    if (g_hash_table_add(copying->copied, moved) && !copying->failure)
        copy_bytes(copying, source, path->valuestring);
    return !copying->failure;
}

static void copy_trial(struct copying *copying, const cJSON *trial)
{
    for (const char *const *key = (const char *[]){"files", "series", NULL}; *key; key++) {
        cJSON *paths = fl_json_get(trial, *key);
        for (cJSON *path = fl_json_first(paths), *next; path; path = next) {
            next = path->next;
            if (!copy_file(copying, path))
                cJSON_Delete(cJSON_DetachItemViaPointer(paths, path));
        }
    }
}

static void copy_entry(struct copying *copying, const char *shard_folder, const cJSON *entry,
                       const char *entry_folder)
{
    g_autoptr(fl_store) from = fl_store_visit(shard_folder, NULL);

    copying->from = from;
    copying->entry_folder = entry_folder;
    g_hash_table_remove_all(copying->copied);
    FL_JSON_EACH (arm, fl_json_get(entry, "arms")) {
        copy_trial(copying, fl_json_get(arm, "preparation"));
        FL_JSON_EACH (trial, fl_json_get(arm, "trials"))
            copy_trial(copying, trial);
    }
}

bool fl_shard_copy_files(const fl_shard_set *set, cJSON *merged, const fl_store *store,
                         GError **error)
{
    g_autoptr(GHashTable) copied = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(cJSON) uses = cJSON_CreateObject();
    struct copying copying = {.to = store, .copied = copied};

    FL_JSON_EACH (entry, fl_json_get(merged, "scenarios")) {
        g_autofree char *folder = fl_store_name_folder(uses, fl_json_string(entry, "name"));
        const struct fl_stored_shard *shard =
            set->chosen->pdata[(int)fl_json_number(entry, "shard", 0)];
        if (shard)
            copy_entry(&copying, shard->folder, entry, folder);
    }
    if (copying.dropped) {
        g_autofree char *warning = g_strdup_printf(
            "Logs, dumps or series left out, as they are missing, unreadable or links: %d, such as "
            "%s. To keep them, merge whole copies of the shards' folders.",
            copying.dropped, copying.first_dropped);
        cJSON_AddItemToArray(fl_json_follow(merged, "merged.warnings"), fl_json_new_text(warning));
    }
    g_free(copying.first_dropped);
    if (copying.failure)
        g_propagate_error(error, copying.failure);
    return !copying.failure;
}
