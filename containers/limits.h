/* A container's resources, and the cgroup files that Kubernetes would write for them. */
#pragma once

#include "containers/cgroup.h"

#include <stdint.h>

enum fl_weight_formula {
    FL_WEIGHT_QUADRATIC,
    FL_WEIGHT_LINEAR,
};

/* Zero and NULL mean "not set". */
struct fl_limits {
    int64_t cpu_request_milli;
    int64_t cpu_limit_milli;
    int64_t cpu_period_usec;
    int64_t memory_bytes;
    int64_t pids;
    const char *cpus;
    enum fl_weight_formula weight_formula;
};

struct fl_setting {
    enum fl_controller controller;
    const char *file;
    char *value;
    bool is_optional; /* Some kernels lack the file. */
};

/* An array of struct fl_setting, which owns their values. */
GArray *fl_settings_new(void);
void fl_settings_add(GArray *settings, struct fl_setting setting);

/* Adds the one for its CPU request. */
void fl_settings_add_weight(GArray *settings, const struct fl_limits *limits, int cgroup_version);

int64_t fl_cpu_shares(int64_t millicores);
int64_t fl_cpu_weight(int64_t shares, enum fl_weight_formula formula);

/* The settings, in the order that they must be written. */
GArray *fl_limits_settings(const struct fl_limits *limits, int cgroup_version);

/* The controllers that a container with these limits cannot do without. */
unsigned fl_limits_controllers(const struct fl_limits *limits);

/* Each writes a setting and reads it back. `read_back` gets a member for each file. */
bool fl_setting_apply(const struct fl_setting *setting, const fl_cgroup *cgroup, cJSON *read_back,
                      GError **error);
bool fl_limits_apply(const GArray *settings, const fl_cgroup *cgroup, cJSON *read_back,
                     GError **error);
