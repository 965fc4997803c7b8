#include "core/cli/consent.h"

#include "core/cli/cli.h"
#include "core/scenario/scenario.h"

bool fl_consent_is_needless(const GPtrArray *scenarios)
{
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; i < scenarios->len; i++) {
        const GPtrArray *intrusions = ((const fl_scenario *)scenarios->pdata[i])->intrusions;
        for (guint j = 0; j < intrusions->len; j++)
            if (g_hash_table_add(listed, intrusions->pdata[j]))
                fl_cli_complain("%s", (const char *)intrusions->pdata[j]);
    }
    if (g_hash_table_size(listed))
        fl_cli_complain("nothing ran, as faultlab did not create that; if you mean it, add "
                        "--allow-host");
    return g_hash_table_size(listed) == 0;
}
