#include "core/runner/run.h"

#include "containers/state.h"
#include "core/compare/unknown_flags.h"
#include "core/runner/activity.h"
#include "core/runner/outlook.h"
#include "core/runner/pair_rounds.h"
#include "core/runner/record.h"
#include "core/runner/rounds.h"
#include "lib/io.h"
#include "lib/secrets.h"

struct fl_run {
    struct fl_run_setup setup;
    fl_lab *lab;
    fl_images *images; /* Made on first use. */
    GError *lab_failure;
    GError *save_failure;
    cJSON *name_uses;
    GPtrArray *leftovers;
    struct fl_activity start;
    struct fl_progress progress;
};

/* Returns false, and leaves the host alone, if no scenario can or may run. */
static bool open_lab(fl_run *run)
{
    unsigned controllers = 0;
    bool needs_disk = false;

    for (guint i = 0; i < run->setup.plans->len; i++) {
        const fl_plan *plan = run->setup.plans->pdata[i];
        controllers |= plan->obstacle ? 0 : plan->controllers;
        needs_disk |= !plan->obstacle && plan->has_disk;
    }
    if (fl_lab_is_aborted(run->lab) || !controllers || !fl_lab_lock(run->lab, &run->lab_failure))
        return false;
    /* The wait was another run's time. */
    run->start = fl_activity_now();
    fl_record_start(run->setup.result);
    g_autofree char *folder = fl_state_folder();
    fl_journal_undo_abandoned(folder, &(struct fl_cleanup){.leftovers = run->leftovers});
    return fl_lab_open(run->lab, run->setup.machine, controllers, needs_disk,
                       run->setup.store->temporary_file, &run->lab_failure);
}

static void save(fl_run *run)
{
    g_clear_error(&run->save_failure);
    fl_activity_record(run->setup.result, run->start);
    fl_store_save(run->setup.store, run->setup.result, &run->save_failure);
}

static char *folder_for(const fl_run *run, const cJSON *entry)
{
    g_autofree char *name =
        g_strjoin(".", fl_json_string(entry, "name"), fl_json_string(entry, "side"), NULL);

    return fl_store_name_folder(run->name_uses, name);
}

fl_run *fl_run_begin(const struct fl_run_setup *setup)
{
    fl_run *run = g_new(fl_run, 1);

    *run = (fl_run){
        .setup = *setup,
        .lab = fl_lab_new(&setup->terms),
        .start = fl_activity_now(),
        .name_uses = cJSON_CreateObject(),
        .leftovers = g_ptr_array_new_with_free_func(g_free),
    };
    if (open_lab(run))
        save(run);
    return run;
}

static const GError *obstacle_to(const fl_run *run, const fl_plan *plan)
{
    if (plan->obstacle || run->lab_failure)
        return plan->obstacle ? plan->obstacle : run->lab_failure;
    return plan->has_disk ? run->lab->device_failure : NULL;
}

static bool is_aborted(void *lab)
{
    return fl_lab_is_aborted(lab);
}

/* Under the lock and the journal, a fetch disturbs no other run and leaves nothing. */
static void settle(fl_run *run, fl_plan *plan, cJSON *entry)
{
    fl_lab *lab = run->lab;

    if (obstacle_to(run, plan) || !fl_plan_has_images(plan) || fl_lab_is_aborted(lab))
        return;
    if (!run->images)
        run->images = fl_images_new(&(struct fl_image_yard){lab->name, lab->scratch, lab->journal,
                                                            lab->cgroup, is_aborted, lab});
    fl_plan_settle(plan, run->images, run->setup.machine);
    if (fl_lab_is_aborted(lab))
        g_clear_error(&plan->obstacle);
    fl_record_settled(entry, plan);
}

static struct fl_stage_setup stage_for(fl_run *run, const fl_plan *plan, cJSON *entry,
                                       const char *folder)
{
    return (struct fl_stage_setup){run->lab, run->setup.store, run->setup.result, plan,      entry,
                                   folder,   run->setup.seed,  &run->progress,    run->start};
}

static void record_time(const fl_run *run, const struct fl_stage_setup *stage, double started,
                        bool has_finished)
{
    fl_json_put_number(stage->entry, "duration", fl_now() - started);
    if (has_finished)
        return;
    fl_record_unjudged(stage->entry, stage->plan, FL_ABORTED,
                       fl_json_string(run->lab->abort, "message"));
    fl_json_put_text(stage->entry, "aborted_by", fl_json_string(run->lab->abort, "cause"));
}

enum fl_verdict fl_run_scenario(fl_run *run, fl_plan *plan, cJSON *entry)
{
    settle(run, plan, entry);

    g_autofree char *folder = folder_for(run, entry);
    struct fl_stage_setup stage = stage_for(run, plan, entry, folder);
    double started = fl_now();
    enum fl_verdict verdict;

    if (obstacle_to(run, plan)) {
        verdict = fl_record_failure(entry, plan, obstacle_to(run, plan));
    } else {
        fl_outlook_update(&run->progress, run->setup.plans, plan, run->setup.result);
        verdict = fl_lab_is_aborted(run->lab) ? FL_ABORTED : fl_rounds_run(&stage);
        record_time(run, &stage, started, verdict != FL_ABORTED);
    }
    save(run);
    return verdict;
}

static void skip_pair(const fl_run *run, fl_plan *const plans[2], cJSON *const entries[2])
{
    for (int side = 0; side < 2; side++)
        if (obstacle_to(run, plans[side]))
            fl_record_failure(entries[side], plans[side], obstacle_to(run, plans[side]));
        else
            fl_record_unjudged(entries[side], plans[side], FL_INCONCLUSIVE,
                               "it was not run, as the other side cannot");
}

void fl_run_pair(fl_run *run, fl_plan *const plans[2], cJSON *const entries[2],
                 const struct fl_gate *gate)
{
    for (int side = 0; side < 2 && !obstacle_to(run, plans[!side]); side++) {
        settle(run, plans[side], entries[side]);
        if (!fl_lab_is_aborted(run->lab))
            fl_unknown_flags_record(plans[side], entries[side]);
    }

    g_autofree char *old_folder = folder_for(run, entries[0]);
    g_autofree char *new_folder = folder_for(run, entries[1]);
    const struct fl_stage_setup sides[] = {stage_for(run, plans[0], entries[0], old_folder),
                                           stage_for(run, plans[1], entries[1], new_folder)};
    double started = fl_now();

    if (obstacle_to(run, plans[0]) || obstacle_to(run, plans[1])) {
        skip_pair(run, plans, entries);
    } else {
        fl_outlook_update(&run->progress, run->setup.plans, plans[1], run->setup.result);
        bool has_finished = !fl_lab_is_aborted(run->lab) && fl_pair_rounds_run(sides, gate);
        record_time(run, &sides[0], started, has_finished);
        record_time(run, &sides[1], started, has_finished);
    }
    save(run);
}

bool fl_run_is_aborted(const fl_run *run)
{
    return run->lab->abort != NULL;
}

static void record_end(const fl_run *run, enum fl_verdict verdict)
{
    cJSON *result = run->setup.result;
    cJSON *listed = cJSON_AddArrayToObject(result, "leftovers");

    fl_json_put_text(result, "verdict", fl_verdict_name(verdict));
    fl_json_put_flag(result, "complete", verdict != FL_ABORTED);
    for (guint i = 0; i < run->leftovers->len; i++)
        cJSON_AddItemToArray(listed, fl_json_new_text(run->leftovers->pdata[i]));
    for (guint i = 0; i < run->setup.plans->len; i++)
        fl_secrets_mask_json(((const fl_plan *)run->setup.plans->pdata[i])->scenario->secrets,
                             listed);
}

int fl_run_end(fl_run *run, enum fl_verdict verdict)
{
    if (run->lab->abort) {
        verdict = FL_ABORTED;
        fl_json_put_copy(run->setup.result, "abort", run->lab->abort);
    }
    fl_lab_close(run->lab, run->leftovers);
    g_clear_pointer(&run->images, fl_images_free);
    record_end(run, verdict);
    save(run);

    /* A verdict that was not stored must not pass a gate. */
    if (run->save_failure ||
        !fl_store_save_reports(run->setup.store, run->setup.result, &run->save_failure)) {
        verdict = fl_verdict_worse(verdict, FL_VERDICT_ERROR);
        fl_json_put_text(run->setup.result, "verdict", fl_verdict_name(verdict));
        fl_json_put_text(run->setup.result, "reason", run->save_failure->message);
    }
    int exit_code = run->leftovers->len ? FL_EXIT_UNCLEAN : (int)verdict;
    g_clear_error(&run->save_failure);
    g_clear_error(&run->lab_failure);
    cJSON_Delete(run->name_uses);
    g_ptr_array_unref(run->leftovers);
    fl_lab_free(run->lab);
    g_free(run);
    return exit_code;
}
