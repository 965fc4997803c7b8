/* Builds the parts of result.json that describe a run and its scenarios. */
#pragma once

#include "core/plan/plan.h"

/* Until a run ends, its verdict is `aborted`: that is what a killed one leaves behind. */
cJSON *fl_record_result(const char *kind, const char *const *command);
cJSON *fl_record_run(const fl_machine *machine, const char *const *command, guint32 seed);

/* Sets its `started` to now. */
void fl_record_start(cJSON *result);

/* The entry as it stands before any trial. */
cJSON *fl_record_entry(const fl_plan *plan);

/* Adds what is known of the plan once it is settled. */
void fl_record_settled(cJSON *entry, const fl_plan *plan);

/* Says in an arm's part of the entry where its target is, and returns that `target`. */
cJSON *fl_record_target(cJSON *arm, const fl_plan *plan, const fl_target *found);

/* An empty object for a neighbor's cgroup files, in an arm's part of the entry. */
cJSON *fl_record_neighbor_limits(cJSON *arm, const char *name);

/* A dependency's object in an arm's part of the entry. */
cJSON *fl_record_dependency(cJSON *arm, const char *name);

/* Ends an entry that could not be judged; its expectations share the verdict. */
enum fl_verdict fl_record_unjudged(cJSON *entry, const fl_plan *plan, enum fl_verdict verdict,
                                   const char *reason);
enum fl_verdict fl_record_failure(cJSON *entry, const fl_plan *plan, const GError *failure);

void fl_record_note(cJSON *entry, const char *sentence);
void fl_record_simulated(cJSON *entry, const char *name, const char *explanation);
