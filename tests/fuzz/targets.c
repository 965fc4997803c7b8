#include "tests/fuzz/targets.h"

#include "containers/journal.h"
#include "core/cli/cli.h"
#include "core/init/convert.h"
#include "core/neighbors/tool.h"
#include "core/scenario/sweep.h"
#include "core/schedule/outcome.h"
#include "lib/cpulist.h"
#include "lib/io.h"
#include "lib/jvm/counters.h"
#include "lib/jvm/version.h"
#include "lib/result_file.h"
#include "lib/statuses.h"
#include "lib/units.h"
#include "tests/fuzz/harmless.h"

#include <math.h>
#include <sys/stat.h>

static char *folder;
static fl_catalog *catalog;
static char *boot_id;
static char *cgroup_mount_identity;

static void remove_folder(void)
{
    fuzz_remove(folder);
}

void fuzz_set_up(void)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *plugins = g_canonicalize_filename("../../../plugins", program);
    struct stat top = {0};

    stat("/sys/fs/cgroup", &top);
    cgroup_mount_identity =
        g_strdup_printf("\"%ju:%ju\"", (uintmax_t)top.st_dev, (uintmax_t)top.st_ino);
    boot_id = fl_read_kernel_file("/proc/sys/kernel/random", "boot_id");
    folder = g_dir_make_tmp("fuzz-XXXXXX", NULL);
    g_assert(folder);
    atexit(remove_folder);
    catalog = fl_catalog_new((const char *[]){plugins, NULL});
    g_setenv("TOKEN", "not-for-results", true);
}

static char *save(const char *name, const GString *input)
{
    char *path = g_build_filename(folder, name, NULL);
    /* Without this flag, GLib 2.74 keeps the end of a longer file. */
    bool is_saved = g_file_set_contents_full(path, input->str, (gssize)input->len,
                                             G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL);

    g_assert(is_saved);
    return path;
}

/* Whatever is refused must come with a reason. */
static bool settle(bool is_accepted, GError **error)
{
    g_assert(is_accepted ? !*error : *error && (*error)->message[0]);
    g_clear_error(error);
    return is_accepted;
}

static bool scenario(const GString *input)
{
    g_autoptr(GPtrArray) points = g_ptr_array_new_with_free_func((GDestroyNotify)fl_scenario_free);
    GError *error = NULL;

    return settle(fl_sweep_load("/dev/stdin", input, &(struct fl_load_options){.catalog = catalog},
                                points, &error),
                  &error);
}

static bool is_quantity(const char *text)
{
    GError *error = NULL;
    int64_t millicores = 0;
    int64_t bytes = 0;
    double seconds = 0;
    double fraction = 0;
    cpu_set_t cpus;
    struct fl_statuses statuses;
    struct fl_jdk_version version = {{17}, 1};
    int kinds = fl_parse_percentage(text, &fraction) + fl_jdk_version_parse(text, &version);

    kinds += settle(fl_parse_cpu(text, &millicores, &error), &error);
    kinds += settle(fl_parse_bytes(text, &bytes, &error), &error);
    kinds += settle(fl_parse_duration(text, &seconds, &error), &error);
    kinds += settle(fl_cpulist_parse(text, &cpus, &error), &error);
    kinds += settle(fl_statuses_parse(text, &statuses, &error), &error);
    if (settle(fl_jdk_range_check(text, &error), &error))
        kinds += 1 + fl_jdk_range_contains(text, &version);
    g_assert(millicores >= 0 && bytes >= 0 && seconds >= 0 && isfinite(seconds + fraction));
    g_free(fl_format_value((double)bytes, "bytes"));
    g_free(fl_format_value(seconds, "seconds"));
    g_free(fl_format_value(fraction, "fraction"));
    g_free(fl_format_span(seconds));
    return kinds > 0;
}

/* One a line. The readers of scenarios and manifests let only UTF-8 through. */
static bool quantities(const GString *input)
{
    g_autofree char *valid = g_strchomp(g_utf8_make_valid(input->str, -1));
    g_auto(GStrv) lines = g_strsplit(valid, "\n", -1);
    bool are_all = true;

    for (char **line = lines; *line; line++)
        are_all &= is_quantity(*line);
    return are_all;
}

/* What we write, we must read back as the same tree. */
static void check_yaml_of(const cJSON *tree)
{
    g_autoptr(GString) text = fl_yaml_write(tree);
    g_autoptr(fl_document) document = fl_document_new("draft");
    g_autoptr(cJSON) again = fl_document_parse_yaml(document, text->str, text->len, NULL);

    g_assert(!again || cJSON_Compare(tree, again, true));
    (void)scenario(text);
}

static bool convert(const fl_manifest *manifest, const struct fl_workload *workload)
{
    const cJSON *first = fl_json_first(fl_json_get(workload->pod, "containers"));
    GError *error = NULL;
    struct fl_choice choice;

    if (!settle(fl_choice_make(manifest, workload->name, fl_json_string(first, "name"), &choice,
                               &error),
                &error))
        return false;
    const cJSON *plugin = fl_catalog_get(catalog, fl_convert_plugin_for(&choice))->description;
    g_autoptr(fl_draft) draft = fl_convert(manifest, &choice, plugin, NULL, &error);
    if (draft)
        check_yaml_of(draft->scenario);
    return settle(draft != NULL, &error);
}

static bool manifest(const GString *input)
{
    GError *error = NULL;
    g_autoptr(fl_manifest) parsed = fl_manifest_parse("manifest", input, &error);

    return settle(parsed != NULL, &error) &&
           convert(parsed, &g_array_index(parsed->workloads, struct fl_workload, 0));
}

static bool jvm_file(const GString *input)
{
    g_autofree char *path = save("jvm.log", input);

    return fl_command_explain(&(struct fl_arguments){.operands = (char *[]){path, NULL}}) == 0;
}

/* The copy has no room past its end, so the sanitizer sees a read there. */
static bool jvm_counters(const GString *input)
{
    g_autofree char *file = g_memdup2(input->str, input->len);
    gint64 value;

    return fl_jvm_counter(file, input->len, "absent", &value) == FL_COUNTER_ABSENT &&
           fl_jvm_counter(file, input->len, "sun.zip.zipFiles", &value) == FL_COUNTER_FOUND;
}

static bool has_figures(const struct fl_tool *tool, const struct fl_tool_job *job)
{
    g_autoptr(cJSON) figures = cJSON_CreateObject();
    GError *error = NULL;

    settle(tool->report(job, figures, &error), &error);
    FL_JSON_EACH (figure, figures)
        g_assert(isfinite(figure->valuedouble) && figure->valuedouble >= 0);
    return fl_json_number(figures, "operations", 0) > 0;
}

static bool fio_output(const GString *input)
{
    g_autoptr(cJSON) options = cJSON_Parse("{\"bs\": 4096}");
    g_autoptr(GString) unread = g_string_new(NULL);
    struct fl_tool_job job = {.options = options, .unread = unread};
    size_t step = input->len / 7 + 1;
    GError *error = NULL;
    double work;

    for (size_t at = 0; at < input->len; at += step) {
        g_autoptr(GString) part =
            g_string_new_len(input->str + at, (gssize)MIN(step, input->len - at));
        fl_tool_fio.sift(&job, part);
        settle(fl_tool_fio.progress(&job, &work, &error), &error);
        if (!job.first_status)
            job.first_status = cJSON_Duplicate(job.status, true);
    }
    bool has_worked = has_figures(&fl_tool_fio, &job);
    cJSON_Delete(job.status);
    cJSON_Delete(job.first_status);
    return has_worked;
}

static bool neighbor_output(const GString *input)
{
    g_autoptr(cJSON) options = cJSON_Parse("{\"cpu\": 1, \"vm\": 1}");

    g_free(save("report.yaml", input));
    return fio_output(input) + has_figures(&fl_tool_stress_ng,
                                           &(struct fl_tool_job){
                                               .options = options,
                                               .folder = folder,
                                           }) >
           0;
}

/* Every command that reads one gets it. */
static bool result(const GString *input)
{
    g_autofree char *path = save("result.json", input);
    g_autofree char *merged = g_build_filename(folder, "merged", NULL);
    struct fl_arguments arguments = {.argv = (const char *[]){"faultlab", NULL},
                                     .operands = (char *[]){path, path, NULL}};
    g_autoptr(cJSON) read = fl_result_read(path, NULL);

    if (!read)
        return false;
    g_assert(fl_outcome_of(read, FL_STATUS_UNKNOWN) != 0);
    int status = fl_command_report(&arguments);
    g_assert(status == 0);
    fl_command_diff(&arguments);
    arguments.operands = (char *[]){path, NULL};
    arguments.output = (char *[]){merged, NULL};
    if (fl_json_get(read, "shard"))
        fl_command_merge(&arguments);
    fuzz_remove(merged);
    return true;
}

static bool journal(const GString *input)
{
    g_autoptr(GString) text = g_string_new_len(input->str, (gssize)input->len);

    /* The seeds are of another boot, which leaves less to undo, and of another cgroup mount. */
    g_string_replace(text, "00000000-0000-4000-8000-000000000000", boot_id, 1);
    g_string_replace(text, "\"29:1\"", cgroup_mount_identity, 1);
    g_autofree char *path = save("faultlab-1-0.journal", text);
    g_autoptr(GPtrArray) leftovers = g_ptr_array_new_with_free_func(g_free);
    struct fl_cleanup cleanup = {.leftovers = leftovers};

    fl_journal_undo(path, &cleanup);
    /* A journal goes only when nothing of it is left. */
    g_assert(g_file_test(path, G_FILE_TEST_EXISTS) == (leftovers->len > 0));
    return cleanup.runs_cleaned == 1;
}

#define SEEDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define OWN "tests/fuzz/seeds/"
#define RELEASED "tests/released/*/"

const struct fuzz_target fuzz_targets[] = {
    {"scenario", scenario, SEEDS("scenarios/*.json", RELEASED "scenarios/[!p]*")},
    {"quantities", quantities, SEEDS(OWN "quantities.txt")},
    {"manifest", manifest,
     SEEDS(OWN "manifest-*", "examples/tomcat/deployment.yaml",
           "packaging/kubernetes/cronjob.yaml")},
    {"thread-dump", jvm_file, SEEDS(OWN "dump-*")},
    {"gc-log", jvm_file, SEEDS(OWN "gc-*")},
    {"jvm-counters", jvm_counters, SEEDS(OWN "counters")},
    {"neighbor-output", neighbor_output, SEEDS(OWN "fio.txt", OWN "stress-ng.yaml")},
    {"result", result,
     SEEDS(OWN "result-*", "tests/fixtures/results/*", RELEASED "results/*/result.json")},
    {"journal", journal, SEEDS(RELEASED "journal.jsonl")},
    {0},
};
