/* faultlab merge */
#include "core/cli/session.h"
#include "core/runner/record.h"
#include "core/shard/files.h"
#include "core/shard/join.h"
#include "reports/shards.h"

static fl_shard_set *read_shards(char *const *paths, GError **error)
{
    g_autoptr(fl_shard_set) set = fl_shard_set_new();
    bool has_any = false;

    for (char *const *path = paths; *path; path++) {
        if (!fl_shard_set_read(set, *path, error))
            return NULL;
        has_any |= g_file_test(*path, G_FILE_TEST_EXISTS);
    }
    if (has_any)
        return g_steal_pointer(&set);
    (void)fl_fail(error,
                  "%s does not exist; name the folders that `faultlab run --shard I/N` wrote",
                  paths[0]);
    return NULL;
}

/* The result comes after its files, so a merge that is killed leaves none that lacks them. */
static bool save(const fl_shard_set *set, fl_store *store, cJSON *result, GError **error)
{
    return fl_shard_copy_files(set, result, store, error) && fl_store_save(store, result, error) &&
           fl_store_save_reports(store, result, error);
}

int fl_command_merge(const struct fl_arguments *arguments)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(fl_shard_set) set = read_shards(arguments->operands, &error);

    if (!set)
        return fl_cli_refuse(error);
    g_autoptr(fl_store) store = fl_session_create_store(arguments, "merge");
    if (!store)
        return FL_EXIT_USAGE;
    g_autoptr(cJSON) result = fl_record_result("run", arguments->argv);
    enum fl_verdict verdict = fl_shard_join(set, result);
    const cJSON *leftovers = fl_json_get(result, "leftovers");

    if (fl_json_string(result, "reason"))
        fl_cli_complain("the run is not whole: %s", fl_json_string(result, "reason"));
    if (save(set, store, result, &error)) {
        fl_cli_print_result(arguments, result, store->shown_path, fl_shards_merged);
    } else {
        fl_cli_complain("%s", error->message);
        verdict = fl_verdict_worse(verdict, FL_VERDICT_ERROR);
    }
    FL_JSON_EACH (leftover, leftovers)
        fl_cli_complain("clean-up is incomplete: %s", leftover->valuestring);
    return fl_json_first(leftovers) ? FL_EXIT_UNCLEAN : (int)verdict;
}
