#include "containers/throttle.h"

#include "containers/kernel_file.h"
#include "lib/io.h"

#include <inttypes.h>

#define V2_FILE "io.max"

/* In the order in which io.max reads back. */
static const struct cap {
    const char *v1_file;
    const char *v2_key;
    bool counts_bytes;
} caps[] = {
    {"blkio.throttle.read_bps_device", "rbps", true},
    {"blkio.throttle.write_bps_device", "wbps", true},
    {"blkio.throttle.read_iops_device", "riops", false},
    {"blkio.throttle.write_iops_device", "wiops", false},
};

static int64_t rate_of(const struct fl_disk *disk, const struct cap *cap)
{
    return cap->counts_bytes ? disk->bytes_per_second : disk->iops;
}

static char *v2_line(const struct fl_disk *disk, const char *device)
{
    GString *line = g_string_new(device);

    for (size_t i = 0; i < G_N_ELEMENTS(caps); i++) {
        if (rate_of(disk, &caps[i]))
            g_string_append_printf(line, " %s=%" PRId64, caps[i].v2_key, rate_of(disk, &caps[i]));
        else
            g_string_append_printf(line, " %s=max", caps[i].v2_key);
    }
    return g_string_free(line, false);
}

GArray *fl_throttle_settings(const struct fl_disk *disk, const char *device, int cgroup_version)
{
    GArray *settings = fl_settings_new();

    if (cgroup_version == 2 && fl_disk_is_capped(disk))
        fl_settings_add(settings,
                        (struct fl_setting){FL_IO, V2_FILE, v2_line(disk, device), false});
    for (size_t i = 0; cgroup_version == 1 && i < G_N_ELEMENTS(caps); i++) {
        if (!rate_of(disk, &caps[i]))
            continue;
        char *line = g_strdup_printf("%s %" PRId64, device, rate_of(disk, &caps[i]));
        fl_settings_add(settings, (struct fl_setting){FL_IO, caps[i].v1_file, line, false});
    }
    return settings;
}

/* A run has one device, so a file has at most one line. NULL if it has none. */
static char *capped_device(const char *folder, const char *file)
{
    g_autofree char *line = fl_read_kernel_file(folder, file);

    return line && line[0] ? g_strndup(line, strcspn(line, " ")) : NULL;
}

void fl_throttle_lift(const char *folder)
{
    g_autofree char *v2_device = capped_device(folder, V2_FILE);

    if (v2_device) {
        g_autofree char *line = v2_line(&(struct fl_disk){0}, v2_device);
        fl_write_kernel_file(folder, V2_FILE, line);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(caps); i++) {
        g_autofree char *device = capped_device(folder, caps[i].v1_file);
        g_autofree char *line = device ? g_strconcat(device, " 0", NULL) : NULL;
        if (line)
            fl_write_kernel_file(folder, caps[i].v1_file, line);
    }
}
