/* faultlab compare */
#include "core/cli/gate.h"
#include "core/cli/locate.h"
#include "core/cli/session.h"
#include "core/compare/fitness.h"
#include "core/compare/forecast.h"
#include "core/compare/unknown_flags.h"
#include "core/images/reference.h"
#include "core/runner/dry_run.h"
#include "core/runner/record.h"
#include "core/scenario/sides.h"
#include "core/scenario/sweep.h"
#include "reports/comparison.h"

#define SUITE_TAG "upgrade"

static const char *const side_names[] = {"from", "to"};

/* Old and new. Either both JDKs are NULL or neither is, and so with the images and the arms. */
struct sides {
    const char *jdks[2];
    const char *images[2];
    const char *arms[2];
};

static bool check_sides(const struct sides *sides, bool has_operands, GError **error)
{
    if (!sides->images[0] != !sides->images[1])
        return fl_fail(error, "give both --from-image and --to-image, or neither");
    if (sides->images[0] && (sides->jdks[0] || sides->jdks[1]))
        return fl_fail(error, "an image brings its own JDK, so leave out --from and --to");
    if (!sides->jdks[0] != !sides->jdks[1] ||
        (!sides->jdks[0] && !sides->images[0] && !sides->arms[0] && !sides->arms[1]))
        return fl_fail(error, "give both --from and --to, as in `faultlab compare --from 17 --to "
                              "21`; `faultlab jdks` lists the JDKs found");
    if (!sides->arms[0] != !sides->arms[1])
        return fl_fail(error, "give both --from-arm and --to-arm, or neither");
    return !sides->arms[0] || has_operands ||
           fl_fail(error, "name the scenario that has these arms");
}

static bool load_side(const fl_session *session, const char *path, const GString *text,
                      const struct sides *sides, int side, GPtrArray *scenarios, GError **error)
{
    struct fl_load_options options = session->options;

    options.jdk = sides->jdks[side];
    options.image = sides->images[side];
    options.jdk_option = "--from and --to";
    if (!fl_sweep_load(path, text, &options, scenarios, error))
        return false;
    for (guint i = 0; i < scenarios->len; i++) {
        fl_scenario *scenario = scenarios->pdata[i];
        if (fl_json_get(scenario->sweep, "jdk"))
            return fl_fail(error, "%s sweeps the JDK; choose one with --set jdk=VERSION", path);
        if (sides->images[0] && fl_json_get(scenario->sweep, "container.image"))
            return fl_fail(error, "%s sweeps the image; take that out of its sweep", path);
        if (sides->arms[0] && !fl_sides_keep(scenario, sides->arms, side, error))
            return false;
    }
    return true;
}

static bool load_pairs(fl_session *session, const char *path, const GString *text, void *sides,
                       GError **error)
{
    g_autoptr(GPtrArray) old = g_ptr_array_new_with_free_func((GDestroyNotify)fl_scenario_free);
    g_autoptr(GPtrArray) new = g_ptr_array_new_with_free_func((GDestroyNotify)fl_scenario_free);

    if (!load_side(session, path, text, sides, 0, old, error) ||
        !load_side(session, path, text, sides, 1, new, error))
        return false;
    bool mimics_old = fl_fitness_mimics_old_jdk(new->pdata[0]);
    if (!session->arguments->operands[0] &&
        (mimics_old || fl_fitness_pins_jdk(old->pdata[0]) || fl_fitness_pins_jdk(new->pdata[0]))) {
        fl_session_warn(session, "passing over %s, which would hide a change of JDK", path);
        return true;
    }
    if (mimics_old &&
        (((const struct sides *)sides)->jdks[0] || ((const struct sides *)sides)->images[0]))
        fl_session_warn(session,
                        "%s is tagged " FL_MIMICS_OLD_JDK_TAG
                        ", so it may hide what the new JDK changes; "
                        "compare those tagged " SUITE_TAG " too",
                        path);
    while (old->len) {
        g_ptr_array_add(session->scenarios, g_ptr_array_steal_index(old, 0));
        g_ptr_array_add(session->scenarios, g_ptr_array_steal_index(new, 0));
    }
    return true;
}

static void describe_side(const fl_session *session, const struct sides *sides, int side)
{
    const fl_jdk *jdk = sides->jdks[side]
                            ? fl_jdk_finder_get(session->machine->jdks, sides->jdks[side], NULL)
                            : NULL;
    cJSON *point = cJSON_AddObjectToObject(fl_json_ensure_object(session->result, "comparison"),
                                           side_names[side]);
    int index = 0;

    if (sides->jdks[side])
        fl_json_put_text(point, "jdk", jdk ? jdk->version_text : sides->jdks[side]);
    if (sides->images[side])
        fl_json_put_text(point, "image", sides->images[side]);
    if (sides->arms[side])
        fl_json_put_text(point, "arm", sides->arms[side]);
    FL_JSON_EACH (entry, fl_json_get(session->result, "scenarios")) {
        const fl_plan *plan = session->plans->pdata[index];
        if (index++ % 2 != side)
            continue;
        fl_json_put_text(entry, "side", side_names[side]);
        FL_JSON_EACH (value, point)
            fl_json_put_copy(fl_json_get(entry, "point"), value->string, value);
        fl_unknown_flags_record(plan, entry);
    }
}

/* A pair that runs the same on both sides would pass whatever the new JDK or image does. */
static void block_blind_pairs(const fl_session *session, const struct sides *sides)
{
    const char *(*find_blindness)(const fl_scenario *) =
        sides->images[0] ? fl_fitness_ignores_image : fl_fitness_ignores_jdk;

    for (guint i = 0; !sides->arms[0] && i < session->plans->len; i += 2) {
        fl_plan *const *plans = (fl_plan *const *)session->plans->pdata + i;
        const char *old_reason = find_blindness(plans[0]->scenario);
        const char *reason = old_reason ? old_reason : find_blindness(plans[1]->scenario);
        for (int side = 0; reason && side < 2; side++)
            if (!plans[side]->obstacle)
                (void)fl_unsupported(&plans[side]->obstacle, "%s", reason);
    }
}

static bool takes_any_metric(const GPtrArray *scenarios)
{
    for (guint i = 0; i < scenarios->len; i++)
        if (fl_json_flag(((const fl_scenario *)scenarios->pdata[i])->plugin->description,
                         "open_metrics"))
            return true;
    return false;
}

/* Returns how many pairs can run. */
static int record_forecast(fl_session *session, const struct fl_gate *gate)
{
    cJSON *forecasts =
        cJSON_AddArrayToObject(fl_json_get(session->result, "comparison"), "forecast");
    const fl_plan *const *plans = (const fl_plan *const *)session->plans->pdata;
    int runnable = 0;

    for (const cJSON *old = fl_json_get(session->result, "scenarios")->child; old;
         old = old->next->next, plans += 2) {
        cJSON *forecast = fl_forecast(plans, old->next, gate);
        double needed = fl_json_number(forecast, "rounds_needed", 0);
        cJSON_AddItemToArray(forecasts, forecast);
        runnable += !fl_json_get(forecast, "reason");
        if (needed > plans[1]->scenario->max_trials)
            fl_session_warn(session,
                            "%s: max_trials is %d, and its metrics may need %.0f rounds for any "
                            "verdict; raise it, or name fewer metrics with --gate",
                            plans[1]->scenario->path, plans[1]->scenario->max_trials, needed);
    }
    return runnable;
}

/* A tag that was never moved to the new build would pass any gate. */
static void warn_of_one_image(cJSON *old)
{
    FL_JSON_EACH (arm, fl_json_get(old, "arms"))
        if (!cJSON_Compare(fl_json_follow(arm, "image.digest"),
                           fl_json_follow(fl_result_arm(old->next, arm->string), "image.digest"),
                           true))
            return;
    if (fl_json_follow(old, "point.image"))
        fl_record_note(old->next, "Both sides have the same digest, so one image was compared with "
                                  "itself.");
}

static int run_pairs(fl_session *session, const fl_gating *gating)
{
    fl_plan *const *plans = (fl_plan *const *)session->plans->pdata;

    fl_json_put_text(session->result, "kind", "compare");
    cJSON_AddArrayToObject(session->result, "changes");
    if (!fl_session_begin(session, "compare"))
        return FL_EXIT_USAGE;
    for (cJSON *old = fl_json_get(session->result, "scenarios")->child; old;
         old = old->next->next, plans += 2) {
        fl_run_pair(session->run, plans, (cJSON *[]){old, old->next}, &gating->gate);
        warn_of_one_image(old);
    }
    return fl_session_end(session, fl_gating_judge(gating, session->result, session->store),
                          fl_comparison_render);
}

/* A path on the command line starts at the working directory, not at a scenario's folder. */
static char *locate_image(const char *option, GStrv typed, GError **error)
{
    char *reference = typed ? fl_reference_normalize(typed[0], NULL, error) : NULL;

    g_prefix_error(error, "%s: ", option);
    return reference;
}

int fl_command_compare(const struct fl_arguments *arguments)
{
    g_autofree char *from = fl_locate_jdk(fl_cli_single(arguments->from_jdk));
    g_autofree char *to = fl_locate_jdk(fl_cli_single(arguments->to_jdk));
    g_autoptr(GError) error = NULL;
    g_autofree char *from_image = locate_image("--from-image", arguments->from_image, &error);
    g_autofree char *to_image =
        error ? NULL : locate_image("--to-image", arguments->to_image, &error);
    struct sides sides = {{from, to},
                          {from_image, to_image},
                          {fl_cli_single(arguments->from_arm), fl_cli_single(arguments->to_arm)}};
    g_auto(fl_gating) gating = {0};

    if (error || !check_sides(&sides, arguments->operands[0], &error))
        return fl_cli_refuse(error);
    g_autoptr(fl_session) session = fl_session_open(arguments);
    if (!session || !fl_session_load(session, SUITE_TAG, load_pairs, &sides))
        return FL_EXIT_USAGE;
    fl_session_plan(session);
    block_blind_pairs(session, &sides);
    describe_side(session, &sides, 0);
    describe_side(session, &sides, 1);
    if (!fl_gating_read(&gating, arguments, session->result, takes_any_metric(session->scenarios),
                        &error))
        return fl_cli_refuse(error);

    int runnable = record_forecast(session, &gating.gate);
    if (!arguments->is_dry_run)
        return run_pairs(session, &gating);
    fl_dry_run(session->result, session->plans, session->machine);
    fl_cli_print_listing(arguments, session->result, fl_comparison_forecast);
    return runnable ? FL_MET : FL_VERDICT_UNSUPPORTED;
}
