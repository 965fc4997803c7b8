#include "core/cli/session.h"

#include "core/cli/consent.h"
#include "core/cli/locate.h"
#include "core/cli/options.h"
#include "core/runner/record.h"
#include "core/scenario/assign.h"
#include "core/scenario/fields.h"
#include "lib/io.h"
#include "lib/secrets.h"
#include "lib/text.h"
#include "lib/units.h"

#include <math.h>
#include <signal.h>
#include <unistd.h>

static bool read_terms(const struct fl_arguments *arguments, struct fl_run_terms *terms,
                       GError **error)
{
    const char *deadline = fl_cli_single(arguments->deadline);
    double seconds = INFINITY;

    if (deadline && !fl_parse_duration(deadline, &seconds, error))
        return fl_fail_prefix(error, "--deadline: ");
    *terms = (struct fl_run_terms){fl_now() + seconds, seconds, arguments->refuses_to_wait};
    return seconds > 0 || fl_fail(error,
                                  "--deadline %s leaves no time; give one such as 30m, or "
                                  "leave it out for none",
                                  deadline);
}

fl_session *fl_session_open(const struct fl_arguments *arguments)
{
    g_autoptr(fl_session) session = g_new(fl_session, 1);
    g_autoptr(GError) error = NULL;
    guint64 seed = g_random_int();
    guint64 trials = 0;

    *session = (fl_session){
        .arguments = arguments,
        .options = {fl_locate_plugins(arguments), arguments->assignments,
                    .sweeps = arguments->sweeps},
        .machine = fl_machine_inspect(fl_cli_single(arguments->cgroup_parent)),
        .scenarios = g_ptr_array_new_with_free_func((GDestroyNotify)fl_scenario_free),
        .plans = g_ptr_array_new_with_free_func((GDestroyNotify)fl_plan_free),
        .unprinted = g_string_new(NULL),
        .warnings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    /* This may start the command afresh, so it comes before a scenario is read from a pipe. */
    fl_machine_secure_cgroup(session->machine, arguments->argv);
    if (!fl_options_number(arguments->seed, "seed", 0, G_MAXUINT32, &seed, &error) ||
        !fl_options_number(arguments->trials, "trials", 1, FL_TRIALS_MAX, &trials, &error) ||
        !read_terms(arguments, &session->terms, &error) ||
        !fl_store_check(fl_cli_single(arguments->output), &error)) {
        fl_cli_refuse(error);
        return NULL;
    }
    session->seed = (guint32)seed;
    session->options.trials = (int)trials;
    return g_steal_pointer(&session);
}

void fl_session_free(fl_session *session)
{
    g_clear_pointer(&session->store, fl_store_free);
    cJSON_Delete(session->result);
    g_string_free(session->unprinted, true);
    g_hash_table_unref(session->warnings);
    g_ptr_array_unref(session->plans);
    g_ptr_array_unref(session->scenarios);
    fl_machine_free(session->machine);
    fl_catalog_free(session->options.catalog);
    g_free(session);
}

static bool is_selected(const fl_session *session, const char *path, const GString *text,
                        const char *needed_tag)
{
    g_autoptr(fl_document) document = fl_document_new(path);
    g_autoptr(cJSON) tree = fl_file_parse(document, path, text, NULL);

    /* One that cannot be read is kept, so that loading it says what is wrong. */
    return !cJSON_IsObject(tree) ||
           (fl_locate_has_tag(session->arguments, tree) &&
            (!needed_tag || fl_json_has_string(fl_json_get(tree, "tags"), needed_tag)));
}

static bool check_size(const GPtrArray *scenarios)
{
    long trials = 0;

    for (guint i = 0; i < scenarios->len; i++) {
        const fl_scenario *scenario = scenarios->pdata[i];
        trials += (long)scenario->max_trials * scenario->arms->len;
    }
    if (scenarios->len == 0)
        fl_cli_complain("no scenario has that tag; `faultlab list --json` shows the shipped tags");
    if (trials > FL_TRIALS_MAX)
        fl_cli_complain("these scenarios may take %ld trials, over the limit of %d a run; name "
                        "fewer, or lower max_trials (all the shards of a run count together)",
                        trials, FL_TRIALS_MAX);
    return scenarios->len > 0 && trials <= FL_TRIALS_MAX;
}

/* Complains of every bad file, not only the first. */
bool fl_session_load(fl_session *session, const char *shipped_tag, fl_session_loader *load,
                     void *data)
{
    char *const *operands = session->arguments->operands;
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) paths =
        operands[0] ? fl_locate_scenarios(operands, &error) : fl_locate_shipped();
    bool are_valid = paths != NULL;

    if (!paths)
        fl_cli_refuse(error);
    for (guint i = 0; paths && i < paths->len; i++) {
        const char *path = paths->pdata[i];
        g_autoptr(GString) text = fl_file_read(path, &error);
        if (text && (!is_selected(session, path, text, operands[0] ? NULL : shipped_tag) ||
                     load(session, path, text, data, &error)))
            continue;
        fl_cli_refuse(error);
        g_clear_error(&error);
        are_valid = false;
    }
    return are_valid && check_size(session->scenarios);
}

void fl_session_warn(fl_session *session, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *warning = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!g_hash_table_contains(session->warnings, warning))
        fl_cli_complain("warning: %s", warning);
    g_hash_table_add(session->warnings, warning);
}

/* The command line as it may be stored. */
static GStrv masked_command(const struct fl_arguments *arguments, const GPtrArray *scenarios)
{
    GStrv words = g_strdupv((char **)arguments->argv);

    for (int i = 1; words[i]; i++) {
        size_t skipped = g_str_has_prefix(words[i], "--set=") ? strlen("--set=") : 0;
        g_autofree char *word = words[i];
        if (skipped || fl_streq(arguments->argv[i - 1], "--set")) {
            g_autofree char *assignment = fl_assignment_masked(word + skipped);
            words[i] = g_strdup_printf("%.*s%s", (int)skipped, word, assignment);
        } else {
            words[i] = g_strdup(word);
        }
        for (guint j = 0; j < scenarios->len; j++) {
            g_autofree char *unmasked = words[i];
            words[i] = fl_secrets_mask(((fl_scenario *)scenarios->pdata[j])->secrets, unmasked);
        }
    }
    return words;
}

void fl_session_record(fl_session *session)
{
    if (session->result)
        return;
    g_auto(GStrv) command = masked_command(session->arguments, session->scenarios);
    session->machine->retry_command =
        fl_locate_own_command(session->arguments, (const char *const *)command + 1);
    session->result = fl_record_run(session->machine, (const char *const *)command, session->seed);
}

void fl_session_plan(fl_session *session)
{
    fl_session_record(session);
    for (guint i = session->plans->len; i < session->scenarios->len; i++) {
        const fl_scenario *scenario = session->scenarios->pdata[i];
        fl_plan *plan = fl_plan_make(scenario, session->machine);
        for (guint j = 0; j < scenario->warnings->len; j++)
            fl_session_warn(session, "%s", (const char *)scenario->warnings->pdata[j]);
        g_ptr_array_add(session->plans, plan);
        cJSON_AddItemToArray(fl_json_get(session->result, "scenarios"), fl_record_entry(plan));
    }
}

fl_store *fl_session_create_store(const struct fl_arguments *arguments, const char *label)
{
    g_autoptr(GError) error = NULL;

    /* Killed while it began the ledger, a run would leave a folder that nothing prunes. */
    signal(SIGXFSZ, SIG_IGN);
    fl_store *store = arguments->results
                          ? fl_store_create_under(arguments->results[0], label, &error)
                          : fl_store_create(fl_cli_single(arguments->output), label, &error);
    if (!store)
        fl_cli_refuse(error);
    return store;
}

bool fl_session_begin(fl_session *session, const char *label)
{
    if (!session->arguments->allows_host && !fl_consent_is_needless(session->scenarios))
        return false;
    session->store = fl_session_create_store(session->arguments, label);
    if (!session->store)
        return false;
    session->run =
        fl_run_begin(&(struct fl_run_setup){session->machine, session->plans, session->store,
                                            session->result, session->seed, session->terms});
    return true;
}

void fl_session_print(fl_session *session, const GString *text)
{
    if (fl_run_is_aborted(session->run))
        g_string_append_len(session->unprinted, text->str, (gssize)text->len);
    else
        fl_cli_print(text);
}

/* All is cleaned up and stored by now, so only output can be lost. */
static void bound_printing(const struct fl_run_terms *terms)
{
    static const double GRACE_SECONDS = 10;

    if (isfinite(terms->deadline))
        alarm((unsigned)fmin(fmax(terms->deadline - fl_now(), 0) + GRACE_SECONDS, G_MAXINT));
}

int fl_session_end(fl_session *session, enum fl_verdict verdict,
                   void (*render)(GString *out, const cJSON *result, const char *folder))
{
    int exit_code = fl_run_end(g_steal_pointer(&session->run), verdict);
    const char *abort_message = fl_json_string(fl_json_get(session->result, "abort"), "message");

    bound_printing(&session->terms);
    fl_cli_print(session->unprinted);
    if (abort_message)
        fl_cli_complain("aborted: %s", abort_message);
    if (fl_json_string(session->result, "reason"))
        fl_cli_complain("%s", fl_json_string(session->result, "reason"));
    fl_cli_print_result(session->arguments, session->result, session->store->shown_path, render);
    FL_JSON_EACH (leftover, fl_json_get(session->result, "leftovers"))
        fl_cli_complain("clean-up is incomplete: %s", leftover->valuestring);
    if (exit_code == FL_EXIT_UNCLEAN)
        fl_cli_complain("cure that, and then run `%sfaultlab clean`", geteuid() ? "" : "sudo ");
    return exit_code;
}
