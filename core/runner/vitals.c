#include "core/runner/vitals.h"

#include "containers/counters.h"
#include "lib/io.h"
#include "lib/result.h"
#include "lib/text.h"

#include <math.h>
#include <sys/statvfs.h>

/* Over less, one scheduling delay would read as a stall of the host. */
static const double PRESSURE_SECONDS = 0.25;

struct fl_reading fl_vitals_free_memory(void)
{
    g_autofree char *text = fl_read_kernel_file("/proc", "meminfo");

    return (struct fl_reading){.value = fl_number_after(text, "MemAvailable:") * 1024,
                               .total = fl_number_after(text, "MemTotal:") * 1024};
}

struct fl_reading fl_vitals_free_disk(const char *folder)
{
    struct statvfs disk;

    /* Some network file systems have no size. */
    if (statvfs(folder, &disk) < 0 || disk.f_blocks == 0)
        return (struct fl_reading){NAN, NAN, folder};
    return (struct fl_reading){(double)disk.f_bavail * (double)disk.f_frsize,
                               (double)disk.f_blocks * (double)disk.f_frsize, folder};
}

struct fl_reading fl_vitals_pressure(const char *series, struct fl_pressure_gauge *gauge)
{
    struct fl_pressure_gauge before = *gauge;

    if (fl_now() - before.taken < PRESSURE_SECONDS)
        return (struct fl_reading){.value = NAN};
    *gauge =
        (struct fl_pressure_gauge){fl_now(), fl_counters_of_host(series + strlen(FL_SERIES_HOST))};
    double share =
        (gauge->stalled_seconds - before.stalled_seconds) / (gauge->taken - before.taken);
    return (struct fl_reading){.value = before.taken == 0 ? NAN : MIN(1, share)};
}
