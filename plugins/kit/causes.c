#include "plugins/kit/causes.h"

void fl_causes_report(const struct fl_host *host, const cJSON *counts)
{
    if (!counts->child)
        return;
    g_autoptr(GString) summary = g_string_new("requests went wrong:");
    g_autofree char *details = cJSON_PrintUnformatted(counts);

    FL_JSON_EACH (count, counts)
        g_string_append_printf(summary, " %s (%.0f)%s", count->string, count->valuedouble,
                               count->next ? "," : "");
    host->finding("request_errors", summary->str, details);
}
