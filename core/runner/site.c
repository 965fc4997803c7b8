#include "core/runner/site.h"

#include "containers/throttle.h"

fl_cgroup *fl_site_add_container(const struct fl_site *site, fl_lab *lab, const char *kind,
                                 const struct fl_limits *limits, GError **error)
{
    g_autofree char *name = fl_lab_next_name(lab, kind);
    unsigned left_out =
        (limits->cpus ? 0 : FL_BIT(FL_CPUSET)) | (site->shared_io_folder ? FL_BIT(FL_IO) : 0);
    fl_cgroup *container = fl_cgroup_create(site->node ? site->node : lab->cgroup, name,
                                            lab->controllers & ~left_out, NULL, error);

    if (container && site->shared_io_folder)
        container->folders[FL_IO] = g_strdup(site->shared_io_folder);
    return container;
}

/* Weights count only among siblings, so against a dependency the node stands for all in it. */
static bool weigh_node(const fl_cgroup *node, const struct fl_planned_arm *arm, GError **error)
{
    g_autoptr(GArray) settings = fl_settings_new();
    g_autoptr(cJSON) read_back = cJSON_CreateObject();
    struct fl_limits all = arm->limits;

    for (int i = 0; i < arm->neighbor_count; i++)
        all.cpu_request_milli += arm->neighbors[i].limits.cpu_request_milli;
    fl_settings_add_weight(settings, &all, node->version);
    return fl_limits_apply(settings, node, read_back, error);
}

static bool make_node(struct fl_site *site, fl_lab *lab, const struct fl_planned_arm *arm,
                      GError **error)
{
    g_autofree char *name = fl_lab_next_name(lab, "node");

    site->node = fl_cgroup_create(lab->cgroup, name, lab->controllers, NULL, error);
    return site->node && fl_cgroup_delegate(site->node, lab->controllers, error) &&
           (!arm->dependency_count || weigh_node(site->node, arm, error));
}

static bool make_disk(struct fl_site *site, fl_lab *lab, const struct fl_planned_arm *arm,
                      cJSON *read_back, GError **error)
{
    g_assert(lab->device && site->node);
    g_autofree char *folder = fl_lab_make_folder(site->scratch.folder, "disk", NULL, error);
    g_autoptr(GArray) caps =
        fl_throttle_settings(&arm->disk, lab->device->numbers, site->node->version);

    if (!folder || !fl_disk_mount(lab->device, folder, error))
        return false;
    site->disk = g_steal_pointer(&folder);
    site->disk_dir = fl_scratch_make_work_folder(site->disk, "data", arm, error);
    /* A v1 cap does not reach child cgroups, so one queue means one cgroup. */
    if (site->node->version == 1 && caps->len > 0)
        site->shared_io_folder = site->node->folders[FL_IO];
    return site->disk_dir && fl_limits_apply(caps, site->node, read_back, error);
}

/* Every arm of such a scenario gets a node, so that the arms differ only as it says. */
bool fl_site_build(struct fl_site *site, fl_lab *lab, const fl_plan *plan,
                   const struct fl_planned_arm *arm, cJSON *read_back, GError **error)
{
    /* An arm without a disk gets its memory back. */
    if (!fl_scratch_make(&site->scratch, lab, arm, error) ||
        (lab->device &&
         !fl_loop_device_resize(lab->device, arm->disk.size_bytes, lab->signal_fd, error)) ||
        ((plan->has_disk || plan->has_neighbors) && !make_node(site, lab, arm, error)) ||
        (arm->disk.size_bytes && !make_disk(site, lab, arm, read_back, error)))
        return false;
    site->container = fl_site_add_container(site, lab, "trial", &arm->limits, error);
    return site->container && fl_limits_apply(arm->settings, site->container, read_back, error);
}

void fl_site_lift_caps(const struct fl_site *site)
{
    if (site->disk && site->node->folders[FL_IO])
        fl_throttle_lift(site->node->folders[FL_IO]);
}

bool fl_site_remove(struct fl_site *site, fl_lab *lab, GError **error)
{
    return fl_cgroup_remove(site->node ? site->node : site->container, error) &&
           (!site->disk || fl_disk_unmount(site->disk, error)) &&
           fl_scratch_empty(&site->scratch, lab, error);
}

void fl_site_clear(struct fl_site *site)
{
    fl_cgroup_free(site->container);
    fl_cgroup_free(site->node);
    fl_scratch_clear(&site->scratch);
    g_free(site->disk);
    g_free(site->disk_dir);
}
