/* faultlab stop, and faultlab resume */
#include "containers/journal.h"
#include "containers/kill_switch.h"
#include "containers/run_lock.h"
#include "containers/state.h"
#include "core/cli/cli.h"
#include "lib/io.h"
#include "lib/result.h"
#include "reports/listings.h"

#include <unistd.h>

/* A runner that hangs is killed by its janitor, which then has processes and cgroups to remove. */
static const double PATIENCE_SECONDS = 45;

/* Whether the run that holds the lock, if any, has ended. */
static bool await_quiet(bool *ret_was_running)
{
    double deadline = fl_now() + PATIENCE_SECONDS;
    g_autoptr(GError) error = NULL;
    fl_run_lock *lock;

    while (!(lock = fl_run_lock_try(&error)) && !error && fl_now() < deadline) {
        *ret_was_running = true;
        g_usleep((gulong)(FL_RUN_LOCK_POLL_SECONDS * G_USEC_PER_SEC));
    }
    /* Runs that wait for the lock must see the switch too, even if `resume` follows at once. */
    g_usleep((gulong)(2 * FL_RUN_LOCK_POLL_SECONDS * G_USEC_PER_SEC));
    bool is_quiet = lock != NULL;
    fl_run_lock_release(lock);
    return is_quiet;
}

int fl_command_stop(const struct fl_arguments *arguments)
{
    g_autoptr(GPtrArray) leftovers = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(cJSON) listing = cJSON_CreateObject();
    g_autoptr(GError) error = NULL;
    bool was_running = false;

    if (!fl_kill_switch_turn_on(&error)) {
        fl_cli_complain("nothing was stopped: %s", error->message);
        return FL_VERDICT_ERROR;
    }
    if (geteuid() != 0 && !fl_state_is_chosen())
        fl_cli_complain("warning: this stops only your own runs, with or without sudo; `sudo "
                        "faultlab stop` reaches scheduled ones and other users' too");
    if (!await_quiet(&was_running))
        g_ptr_array_add(leftovers, g_strdup("a run has not ended; if it is another user's, run "
                                            "`sudo faultlab stop`"));
    fl_journal_undo_all_abandoned(&(struct fl_cleanup){.leftovers = leftovers});
    fl_json_put_flag(listing, "stopped", true);
    fl_json_put_flag(listing, "was_running", was_running);
    return fl_cli_print_cleanup(arguments, listing, leftovers, fl_listing_stop);
}

int fl_command_resume(const struct fl_arguments *arguments)
{
    g_autoptr(cJSON) listing = cJSON_CreateObject();
    g_autoptr(GError) error = NULL;
    g_autofree char *kill_switch = fl_kill_switch_find();

    if (!fl_kill_switch_turn_off(&error)) {
        fl_cli_complain("runs are still blocked: %s", error->message);
        return FL_VERDICT_ERROR;
    }
    fl_json_put_flag(listing, "stopped", false);
    fl_json_put_flag(listing, "was_stopped", kill_switch != NULL);
    fl_cli_print_listing(arguments, listing, fl_listing_resume);
    return EXIT_SUCCESS;
}
