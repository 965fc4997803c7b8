/* faultlab run */
#include "core/cli/find.h"
#include "core/cli/locate.h"
#include "core/runner/dry_run.h"
#include "core/runner/record.h"
#include "core/scenario/sweep.h"
#include "core/shard/plan.h"
#include "core/sweep/cliffs.h"
#include "core/sweep/matrix.h"
#include "reports/dry_run.h"
#include "reports/shards.h"
#include "reports/sweeps.h"
#include "reports/terminal.h"

/* Those of --sweep, and the one that a repeated --jdk stands for. */
static GStrv list_sweeps(const struct fl_arguments *arguments)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autoptr(cJSON) jdks = cJSON_CreateArray();

    if (arguments->sweeps)
        g_strv_builder_addv(builder, (const char **)arguments->sweeps);
    for (char **typed = arguments->jdk; typed && *typed; typed++) {
        g_autofree char *jdk = fl_locate_jdk(*typed);
        cJSON_AddItemToArray(jdks, cJSON_CreateString(jdk));
    }
    g_autofree char *list = cJSON_PrintUnformatted(jdks);
    g_autofree char *sweep = g_strconcat("jdk=", list, NULL);
    if (cJSON_GetArraySize(jdks) > 1)
        g_strv_builder_add(builder, sweep);
    return g_strv_builder_end(builder);
}

static bool load_points(fl_session *session, const char *path, const GString *text,
                        void *masked_values, GError **error)
{
    if (session->arguments->shard)
        fl_shard_gather_masked(masked_values, path, text, session->options.assignments);
    return fl_sweep_load(path, text, &session->options, session->scenarios, error);
}

static bool read_shard(const struct fl_arguments *arguments, struct fl_shard *ret_shard)
{
    g_autoptr(GError) error = NULL;

    if (arguments->shard && arguments->find)
        fl_cli_complain("--find picks each value from the last verdict, so it cannot be split; "
                        "drop --shard, or list the values with --sweep");
    else if (arguments->shard && !fl_shard_parse(arguments->shard[0], ret_shard, &error))
        fl_cli_refuse(error);
    else
        return true;
    return false;
}

static void plan_shard(fl_session *session, struct fl_shard shard, const GString *masked_values)
{
    /* The command line is masked with the secrets of the other shards' scenarios too. */
    fl_session_record(session);
    fl_json_put(session->result, "shard",
                fl_shard_describe(shard, session->scenarios, masked_values));
    fl_shard_select(shard, session->scenarios);
    fl_session_plan(session);

    /* As a note it follows the entry wherever that is shown, in a `diff` too. */
    g_autofree char *note = fl_shards_note(session->result);
    FL_JSON_EACH (entry, fl_json_get(session->result, "scenarios"))
        fl_record_note(entry, note);
}

static int show_plans(const fl_session *session)
{
    g_autoptr(GString) out = g_string_new(NULL);
    enum fl_verdict verdict = fl_dry_run(session->result, session->plans, session->machine);

    FL_JSON_EACH (entry, fl_json_get(session->result, "scenarios")) {
        g_string_append(out, out->len ? "\n" : "");
        fl_dry_run_render(out, entry, session->result);
    }
    if (session->arguments->shard)
        fl_shards_plan(out, session->result);
    if (session->arguments->wants_json)
        fl_cli_print_listing(session->arguments, session->result, NULL);
    else
        fl_cli_print(out);
    return (int)verdict;
}

/* The sweep that this scenario, at `index` in the run, is the last point of; or NULL. */
static const cJSON *record_sweep(const fl_session *session, const fl_scenario *scenario, int index)
{
    if (!scenario->sweep->child || scenario->point_index + 1 < scenario->point_count)
        return NULL;
    cJSON *sweeps = fl_json_get(session->result, "sweeps");
    cJSON *sweep = fl_cliffs_describe(scenario->sweep, fl_json_get(session->result, "scenarios"),
                                      index - scenario->point_index);
    cJSON_AddItemToArray(sweeps ? sweeps : cJSON_AddArrayToObject(session->result, "sweeps"),
                         sweep);
    if (fl_json_get(scenario->sweep, "jdk"))
        fl_json_put(session->result, "matrix",
                    fl_matrix_describe(fl_json_get(session->result, "scenarios")));
    return sweep;
}

static char *label_for_folder(const fl_session *session)
{
    const cJSON *shard = fl_json_get(session->result, "shard");

    if (shard)
        return g_strdup_printf("shard-%.0f-of-%.0f", fl_json_number(shard, "index", 0),
                               fl_json_number(shard, "count", 0));
    const fl_scenario *first = session->scenarios->pdata[0];
    return g_strdup((int)session->plans->len > first->point_count ? "run" : first->name);
}

/* A shard has only some of a sweep's points, so it leaves the cliffs and the matrix to `merge`. */
static int run_plans(fl_session *session)
{
    g_autofree char *label = label_for_folder(session);
    bool is_shard = session->arguments->shard;
    const cJSON *entries = fl_json_get(session->result, "scenarios");
    enum fl_verdict verdict = FL_MET;
    const char *gap = "";
    int index = 0;

    if (!fl_session_begin(session, label))
        return FL_EXIT_USAGE;
    FL_JSON_EACH (entry, entries) {
        fl_plan *plan = session->plans->pdata[index];
        g_autoptr(GString) out = g_string_new(gap);
        verdict = fl_verdict_worse(verdict, fl_run_scenario(session->run, plan, entry));
        const cJSON *sweep = is_shard ? NULL : record_sweep(session, plan->scenario, index);
        index++;
        if (sweep)
            fl_sweeps_render(out, sweep, session->result, session->store->shown_path);
        else if (is_shard || !plan->scenario->sweep->child)
            fl_terminal_entry(out, entry, session->result, session->store->shown_path);
        if (session->arguments->wants_json || out->len == strlen(gap))
            continue;
        fl_session_print(session, out);
        gap = "\n\n";
    }
    if (is_shard)
        return fl_session_end(session, verdict, fl_shards_closing);
    return fl_session_end(session, verdict,
                          fl_json_get(session->result, "sweeps") ? fl_sweeps_closing
                                                                 : fl_terminal_closing);
}

int fl_command_run(const struct fl_arguments *arguments)
{
    g_autoptr(fl_session) session = fl_session_open(arguments);
    g_auto(GStrv) sweeps = list_sweeps(arguments);
    g_autofree char *jdk =
        arguments->jdk && !arguments->jdk[1] ? fl_locate_jdk(arguments->jdk[0]) : NULL;
    g_autoptr(GString) masked_values = g_string_new(NULL);
    struct fl_shard shard = {0};

    if (!session || !read_shard(arguments, &shard))
        return FL_EXIT_USAGE;
    if (!arguments->operands[0] && !arguments->tags) {
        fl_cli_complain("name a scenario to run; `faultlab list` shows the shipped ones");
        return FL_EXIT_USAGE;
    }
    session->options.jdk = jdk;
    session->options.sweeps = sweeps;
    g_autoptr(fl_search) search = arguments->find ? fl_search_new(session) : NULL;
    if (arguments->find ? !search || !fl_session_load(session, NULL, fl_search_load_ends, search)
                        : !fl_session_load(session, NULL, load_points, masked_values))
        return FL_EXIT_USAGE;
    if (arguments->shard)
        plan_shard(session, shard, masked_values);
    else
        fl_session_plan(session);
    if (arguments->is_dry_run)
        return show_plans(session);
    return search ? fl_search_run(search, session) : run_plans(session);
}
