#include "core/runner/dependency.h"

#include "containers/counters.h"
#include "containers/undo.h"
#include "core/runner/environment.h"
#include "lib/http_syntax.h"
#include "lib/io.h"
#include "lib/process.h"

#include <signal.h>

static const double STOP_GRACE_SECONDS = 5;
static const double STOP_POLL_SECONDS = 0.02;

static void free_dependency(struct fl_dependency *dependency)
{
    fl_port_release(&dependency->port);
    fl_cgroup_free(dependency->cgroup);
    cJSON_Delete(dependency->limits);
    g_clear_pointer(&dependency->turn.old_limits, g_array_unref);
    g_string_free(dependency->output_tail, true);
    g_free(dependency->awaited_text);
    g_free(dependency->scratch);
    g_free(dependency);
}

struct fl_dependency *fl_dependency_new(fl_lab *lab, const struct fl_planned_dependency *plan,
                                        GError **error)
{
    struct fl_dependency *dependency = g_new0(struct fl_dependency, 1);
    g_autofree char *name = fl_lab_next_name(lab, "dependency");
    unsigned controllers = lab->controllers & ~(plan->limits.cpus ? 0 : FL_BIT(FL_CPUSET));

    dependency->plan = plan;
    dependency->limits = cJSON_CreateObject();
    dependency->output_tail = g_string_new(NULL);
    if (fl_port_reserve(&dependency->port, error) &&
        (dependency->scratch = fl_lab_make_folder(lab->scratch, name, NULL, error)) &&
        (dependency->cgroup = fl_cgroup_create(lab->cgroup, name, controllers, NULL, error)) &&
        fl_limits_apply(plan->settings, dependency->cgroup, dependency->limits, error))
        return dependency;
    free_dependency(dependency);
    return NULL;
}

static GStrv expand_ports(const struct fl_dependency *dependency,
                          const struct fl_trial_state *trial, char *const *words)
{
    g_auto(GStrv) named = fl_port_expand_words(trial->ports, words);

    return fl_port_expand_all(&dependency->port, (const char *const *)named);
}

char *fl_dependency_ready_text(const struct fl_dependency *dependency,
                               const struct fl_trial_state *trial, const char *key)
{
    char *text = (char *)fl_json_string(dependency->plan->ready, key);
    g_auto(GStrv) words = expand_ports(dependency, trial, (char *[]){text, NULL});

    return g_strdup(words[0]);
}

static struct fl_program *start_inside(const struct fl_dependency *dependency,
                                       struct fl_trial_state *trial, struct fl_program_order order,
                                       const cJSON *extra_env, GError **error)
{
    const struct fl_interior *interior = &dependency->plan->interior;
    g_auto(GStrv) argv = expand_ports(dependency, trial, order.argv);
    g_auto(GStrv) env = fl_environment_of_dependency(trial, dependency->plan, extra_env);

    order.role = FL_ROLE_DEPENDENCY;
    order.argv = argv;
    order.env = env;
    order.workdir = fl_interior_workdir(interior, trial->setup.plan->scenario->folder);
    order.interior = interior;
    return order.cgroup ? fl_program_start(trial, &order, error) : NULL;
}

struct fl_program *fl_dependency_start_beside(const struct fl_dependency *dependency,
                                              struct fl_trial_state *trial,
                                              struct fl_program_order order, const cJSON *env,
                                              GError **error)
{
    order.cgroup = fl_trial_pen(trial, error);
    order.companion = dependency->program;
    return start_inside(dependency, trial, order, env, error);
}

static void look_for_text(void *data, GString *output)
{
    struct fl_dependency *dependency = data;
    GString *tail = dependency->output_tail;

    if (!dependency->awaited_text)
        return;
    size_t length = strlen(dependency->awaited_text);
    g_string_append_len(tail, output->str, (gssize)output->len);
    if (memmem(tail->str, tail->len, dependency->awaited_text, length))
        g_clear_pointer(&dependency->awaited_text, g_free);
    g_string_erase(tail, 0, (gssize)(tail->len - MIN(tail->len, length)));
}

bool fl_dependency_start(struct fl_dependency *dependency, struct fl_trial_state *trial,
                         GError **error)
{
    const struct fl_planned_dependency *plan = dependency->plan;
    g_autofree char *text = fl_dependency_ready_text(dependency, trial, "log");
    g_autofree char *name = g_strconcat(FL_DEPENDENCY_LOG_PREFIX, plan->name, NULL);

    g_free(dependency->awaited_text);
    dependency->awaited_text = text && text[0] ? g_steal_pointer(&text) : NULL;
    g_string_truncate(dependency->output_tail, 0);
    dependency->is_ready = false;
    dependency->program = start_inside(dependency, trial,
                                       (struct fl_program_order){
                                           .name = name,
                                           .argv = plan->argv,
                                           .cgroup = dependency->cgroup,
                                           .scratch = dependency->scratch,
                                           .sift = look_for_text,
                                           .sift_data = dependency,
                                       },
                                       NULL, error);
    return dependency->program || fl_fail_prefix(error, "did not start: ");
}

bool fl_dependency_check_life(const struct fl_dependency *dependency, struct fl_trial_state *trial,
                              GError **error)
{
    struct fl_program *program = dependency->program;

    if (program && fl_program_is_running(program) &&
        fl_wait_readable(program->child->channel_fd, 0))
        fl_program_collect(program, trial);
    if (fl_counters_now(dependency->cgroup, "oom_kills") > 0)
        return fl_fail(error, "was OOM-killed; raise its memory_limit");
    if (!program || !fl_program_exited_by_itself(program))
        return true;
    return fl_fail(error, "%s with status %d; %s",
                   dependency->is_ready ? "died" : "exited before it was ready,",
                   program->child->exit_code,
                   program->child->exit_code ? "see its log, and check its command and limits"
                                             : "keep it running, in the foreground");
}

static int stop_signal_of(const struct fl_dependency *dependency)
{
    const fl_image *image = dependency->plan->interior.image;
    const char *name = image ? fl_json_string(image->config, "StopSignal") : NULL;

    return name && fl_signal_named(name) ? fl_signal_named(name) : SIGTERM;
}

/* What it keeps in a folder of the host should be whole afterwards. */
void fl_dependency_stop(struct fl_dependency *dependency, fl_lab *lab, struct fl_trial_state *trial)
{
    struct fl_program *program = dependency->program;
    double deadline = fl_now() + STOP_GRACE_SECONDS;

    if (!program)
        return;
    fl_program_stop(program, stop_signal_of(dependency));
    while (fl_program_is_running(program) && fl_now() < deadline && !fl_lab_is_aborted(lab) &&
           !fl_wait_readable(program->child->channel_fd, fl_now() + STOP_POLL_SECONDS))
        fl_program_pump(program, trial);
    if (trial) {
        fl_program_finish(program, trial);
        return;
    }
    /* If it will not die, the removal of its cgroup says so. */
    fl_child_kill(program->child, NULL);
    g_clear_pointer(&dependency->program, fl_program_free);
}

bool fl_dependency_remove(struct fl_dependency *dependency, GError **error)
{
    bool is_gone =
        fl_cgroup_remove(dependency->cgroup, error) && fl_undo_path(dependency->scratch, error);

    free_dependency(dependency);
    return is_gone;
}
