/* What `run` and `compare` share: from the command line to plans, a result folder and its end. */
#pragma once

#include "core/cli/cli.h"
#include "core/runner/run.h"

typedef struct fl_session {
    const struct fl_arguments *arguments;
    struct fl_load_options options; /* Without a JDK. */
    fl_machine *machine;
    guint32 seed;
    struct fl_run_terms terms;
    GPtrArray *scenarios;
    GPtrArray *plans;
    GHashTable *warnings; /* Those printed so far. */
    cJSON *result;
    fl_store *store;
    fl_run *run;
    GString *unprinted;
} fl_session;

/* Here and below, what fails has complained of bad usage or input. */
fl_session *fl_session_open(const struct fl_arguments *arguments);
void fl_session_free(fl_session *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fl_session, fl_session_free)

/* Adds a file's scenarios to the session's. */
typedef bool fl_session_loader(fl_session *session, const char *path, const GString *text,
                               void *data, GError **error);

/* Loads the files that the operands name, or else the shipped ones, as far as --tag keeps them. */
bool fl_session_load(fl_session *session, const char *shipped_tag, fl_session_loader *load,
                     void *data);

/* Prints a warning, unless it has been printed. */
void fl_session_warn(fl_session *session, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Makes the result, with no entries, if there is none. */
void fl_session_record(fl_session *session);

/* That, and a plan and an entry for each scenario that lacks them. */
void fl_session_plan(fl_session *session);

/* The result's folder, where -o or --results puts it. */
fl_store *fl_session_create_store(const struct fl_arguments *arguments, const char *label);

/* Makes that, and begins the run. */
bool fl_session_begin(fl_session *session, const char *label);

/* Once the run is aborted, this waits for its end: a reader that hangs must not hold that up. */
void fl_session_print(fl_session *session, const GString *text);

/* Ends the run, prints what `render` makes of the result, and returns the exit code. */
int fl_session_end(fl_session *session, enum fl_verdict verdict,
                   void (*render)(GString *out, const cJSON *result, const char *folder));
