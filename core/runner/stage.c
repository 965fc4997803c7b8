#include "core/runner/stage.h"

#include "containers/undo.h"
#include "core/judge/judge.h"
#include "core/judge/reach.h"
#include "core/runner/dependencies.h"
#include "core/runner/shelf.h"
#include "lib/io.h"

static bool start_worker(struct fl_stage *stage, GError **error)
{
    const fl_plan *plan = stage->setup.plan;
    struct fl_worker_arm arms[FL_ARMS_MAX] = {0};
    struct fl_worker_job job = {plan->scenario->plugin, plan->scenario->folder,
                                plan->scenario->metrics, arms, stage->pen};

    for (int i = 0; i < plan->arm_count; i++) {
        const struct fl_planned_arm *arm = &plan->arms[i];
        if (!arm->obstacle)
            arms[i] = (struct fl_worker_arm){arm->arm->name, arm->params,
                                             (const char *const *)arm->jvm_args, arm->jdk};
    }
    fl_worker_free(stage->worker);
    stage->worker = fl_worker_start(&job, error);
    return stage->worker != NULL;
}

bool fl_stage_open(struct fl_stage *stage, GError **error)
{
    const fl_plan *plan = stage->setup.plan;
    g_autofree char *name = fl_lab_next_name(stage->setup.lab, "arms");

    stage->scratch = fl_lab_make_folder(stage->setup.lab->scratch, name, NULL, error);
    for (int i = 0; stage->scratch && i < plan->arm_count; i++) {
        const struct fl_planned_arm *arm = &plan->arms[i];
        if (arm->obstacle)
            continue;
        stage->arm_dirs[i] =
            fl_scratch_make_work_folder(stage->scratch, arm->arm->name, arm, error);
        if (!stage->arm_dirs[i])
            return false;
    }
    stage->pen = stage->scratch ? fl_lab_make_pen(stage->setup.lab, "plugin", error) : NULL;
    return stage->pen && start_worker(stage, error);
}

bool fl_stage_prepares(const struct fl_stage *stage)
{
    return fl_json_flag(stage->setup.plan->scenario->plugin->description, "prepares");
}

static bool save_if_due(const struct fl_stage_setup *setup, GError **error)
{
    if (!fl_store_is_save_due(setup->store))
        return true;
    fl_activity_record(setup->result, setup->run_start);
    return fl_store_save(setup->store, setup->result, error);
}

bool fl_stage_run_trial(struct fl_stage *stage, int arm_index, struct fl_turn *turn, GError **error)
{
    const struct fl_stage_setup *setup = &stage->setup;
    const char *arm_name = setup->plan->arms[arm_index].arm->name;
    cJSON *arm = fl_json_get(fl_json_get(setup->entry, "arms"), arm_name);
    GError *failure = NULL;

    /* A comparison goes on after one arm has taken the plugin child down. */
    if (fl_lab_is_aborted(setup->lab) ||
        !fl_janitor_ensure(&setup->lab->janitor, setup->lab->journal, error) ||
        (!stage->worker->pid && !start_worker(stage, error)))
        return false;
    fl_progress_show(setup->progress, setup->entry_folder, turn, arm_name);
    double started = fl_now();
    cJSON *record = fl_trial_run(
        &(struct fl_trial_setup){setup->lab, setup->store, setup->plan, stage->worker, setup->entry,
                                 setup->entry_folder, arm_index, stage->arm_dirs[arm_index],
                                 turn->round, setup->seed, stage->kept_dependencies},
        &failure);
    turn->round_trials_left--;
    if (turn->round < 0) {
        fl_json_put(arm, "preparation", record);
    } else {
        fl_json_put_number(record, "sequence", turn->sequence++);
        setup->progress->timed_seconds += fl_now() - started;
        setup->progress->timed_trials++;
        cJSON_AddItemToArray(fl_json_get(arm, "trials"), fl_shelf_put(record));
    }

    if (failure && turn->round < 0)
        g_propagate_prefixed_error(error, failure, "preparing arm \"%s\": ", arm_name);
    else if (failure)
        g_propagate_prefixed_error(error, failure, "arm \"%s\", trial %d: ", arm_name, turn->round);
    return !failure && !setup->lab->abort && save_if_due(setup, error);
}

bool fl_stage_close(struct fl_stage *stage, GError **error)
{
    fl_worker_free(stage->worker);
    bool is_gone = fl_dependencies_end_kept(stage->kept_dependencies, stage->setup.lab, error) &&
                   fl_cgroup_remove(stage->pen, error) &&
                   (!stage->scratch || fl_undo_path(stage->scratch, error));
    fl_cgroup_free(stage->pen);
    g_free(stage->scratch);
    for (int i = 0; i < FL_ARMS_MAX; i++)
        g_free(stage->arm_dirs[i]);
    fl_judge_summarize(stage->setup.entry);
    fl_reach_judge(stage->setup.plan, stage->setup.entry);
    return is_gone;
}

void fl_shuffle(int *order, int count, GRand *random)
{
    for (int i = count - 1; i > 0; i--) {
        int other = g_rand_int_range(random, 0, i + 1);
        int moved = order[i];
        order[i] = order[other];
        order[other] = moved;
    }
}
