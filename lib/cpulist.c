#include "lib/cpulist.h"

#include "lib/io.h"

static bool parse_cpu(char *text, guint64 *ret_cpu)
{
    return g_ascii_string_to_unsigned(g_strstrip(text), 10, 0, CPU_SETSIZE - 1, ret_cpu, NULL);
}

static bool add_range(const char *range, cpu_set_t *set)
{
    g_auto(GStrv) ends = g_strsplit(range, "-", 2);
    guint64 first;
    guint64 last;

    if (!ends[0] || !parse_cpu(ends[0], &first) || !parse_cpu(ends[ends[1] ? 1 : 0], &last))
        return false;
    for (guint64 cpu = first; cpu <= last; cpu++)
        CPU_SET(cpu, set);
    return first <= last;
}

bool fl_cpulist_parse(const char *text, cpu_set_t *ret_set, GError **error)
{
    g_auto(GStrv) ranges = g_strsplit(text, ",", -1);
    bool is_valid = ranges[0] != NULL;
    cpu_set_t set;

    CPU_ZERO(&set);
    for (char **range = ranges; is_valid && *range; range++)
        is_valid = add_range(*range, &set);
    if (!is_valid)
        return fl_fail(
            error, "\"%s\" is not a list of CPUs below %d; write one such as \"0\" or \"0-3,8\"",
            text, CPU_SETSIZE);
    *ret_set = set;
    return true;
}

char *fl_cpulist_format(const cpu_set_t *set)
{
    GString *text = g_string_new(NULL);

    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        if (!CPU_ISSET(cpu, set))
            continue;
        int first = cpu;
        while (cpu + 1 < CPU_SETSIZE && CPU_ISSET(cpu + 1, set))
            cpu++;
        g_string_append_printf(text, "%s%d", text->len ? "," : "", first);
        if (cpu > first)
            g_string_append_printf(text, "-%d", cpu);
    }
    return g_string_free(text, false);
}

int fl_cpulist_count_in(const char *folder, const char *name)
{
    g_autofree char *text = fl_read_kernel_file(folder, name);
    cpu_set_t set;

    return text && fl_cpulist_parse(text, &set, NULL) ? CPU_COUNT(&set) : 0;
}
