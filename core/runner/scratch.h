/* A trial's scratch folders. What one trial leaves as good as new serves the next. */
#pragma once

#include "core/plan/plan.h"
#include "core/runner/lab.h"

struct fl_scratch {
    char *folder;
    char *work;        /* In it, for the workload and its helpers. */
    fl_spare_tmp *tmp; /* NULL unless a workload has borrowed it. */
};

bool fl_scratch_make(struct fl_scratch *scratch, fl_lab *lab, const struct fl_planned_arm *arm,
                     GError **error);

/* A new folder in which the arm's workload and its helpers can write, and no other user. */
char *fl_scratch_make_work_folder(const char *parent, const char *name,
                                  const struct fl_planned_arm *arm, GError **error);

/* NULL if the host has none, or another workload of the trial has it. */
const fl_spare_tmp *fl_scratch_borrow_tmp(struct fl_scratch *scratch, fl_lab *lab);

/* Once the trial's processes have gone. After a failure, what stays goes with the lab. */
bool fl_scratch_empty(struct fl_scratch *scratch, fl_lab *lab, GError **error);

void fl_scratch_clear(struct fl_scratch *scratch);
