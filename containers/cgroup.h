/* One cgroup, whether it is a folder of the v2 tree or one in each v1 hierarchy. */
#pragma once

#include "containers/journal.h"
#include "lib/json.h"

enum fl_controller {
    FL_CPU,
    FL_CPUACCT,
    FL_CPUSET,
    FL_MEMORY,
    FL_PIDS,
    FL_IO,
    FL_CONTROLLER_COUNT,
};

#define FL_BIT(controller) (1U << (controller))

/* No container can do without these. */
#define FL_BASIC_CONTROLLERS (FL_BIT(FL_CPU) | FL_BIT(FL_CPUACCT) | FL_BIT(FL_MEMORY))

typedef struct fl_cgroup {
    int version;
    char *folders[FL_CONTROLLER_COUNT]; /* NULL where it lacks the controller. Some are equal. */
    bool is_mounted_in_part;            /* A mount shows only a branch of its hierarchy. */
} fl_cgroup;

const char *fl_controller_name(enum fl_controller controller, int cgroup_version);

/* The controllers that it has, as bits. */
unsigned fl_cgroup_controllers(const fl_cgroup *cgroup);

/* Controllers can share a folder, and each folder is to be visited once. */
bool fl_cgroup_is_first_with_folder(const fl_cgroup *cgroup, int controller);

/*
 * Makes a child with those of `controllers` that the parent has. `journal` is NULL when the
 * parent is ours, and so already journaled with everything beneath it.
 */
fl_cgroup *fl_cgroup_create(const fl_cgroup *parent, const char *name, unsigned controllers,
                            fl_journal *journal, GError **error);

/* Likewise, a child without limits, whose only job is to let its processes be found and ended. */
fl_cgroup *fl_cgroup_create_pen(const fl_cgroup *parent, const char *name, fl_journal *journal,
                                GError **error);

/* Lets its children use the controllers. v2 refuses while it holds processes; v1 needs nothing. */
bool fl_cgroup_delegate(const fl_cgroup *cgroup, unsigned controllers, GError **error);

/* Whether cgroup.controllers or cgroup.subtree_control names it. */
bool fl_cgroup_lists(const char *folder, const char *file, const char *controller);

/* The folder and those of all the cgroups beneath it, parents first. */
GPtrArray *fl_cgroup_list_tree(const char *folder);

/* The folder of its highest ancestor that can be seen. */
char *fl_cgroup_top(const char *folder);

/* The ids of the processes in that very folder. */
GStrv fl_cgroup_members(const char *folder);

/* Tries to move each of them, and returns how many there were. */
guint fl_cgroup_move_members(const char *source, const char *destination);

/* Moves the calling process, which must have one thread. */
bool fl_cgroup_join(const fl_cgroup *cgroup, GError **error);

char *fl_cgroup_read(const fl_cgroup *cgroup, enum fl_controller controller, const char *file);

/* Sets errno on failure. */
bool fl_cgroup_write(const fl_cgroup *cgroup, enum fl_controller controller, const char *file,
                     const char *value);

/* Kills what is in it and removes it. Accepts NULL. */
bool fl_cgroup_remove(const fl_cgroup *cgroup, GError **error);

void fl_cgroup_free(fl_cgroup *cgroup);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fl_cgroup, fl_cgroup_free)
