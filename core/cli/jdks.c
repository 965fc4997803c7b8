/* faultlab jdks */
#include "core/cli/cli.h"
#include "lib/jvm/finder.h"
#include "reports/listings.h"

int fl_command_jdks(const struct fl_arguments *arguments)
{
    g_autoptr(fl_jdk_finder) finder = fl_jdk_finder_new();
    g_autoptr(cJSON) listing = cJSON_CreateObject();
    cJSON *items = cJSON_AddArrayToObject(listing, "jdks");
    const GPtrArray *jdks = fl_jdk_finder_all(finder);

    for (guint i = 0; i < jdks->len; i++) {
        cJSON *item = fl_jdk_to_json(jdks->pdata[i]);
        fl_json_put_flag(item, "default", jdks->pdata[i] == fl_jdk_finder_default(finder));
        cJSON_AddItemToArray(items, item);
    }
    if (jdks->len == 0) {
        g_autofree char *advice = fl_jdk_finder_advice(finder);
        fl_json_put_text(listing, "advice", advice);
    }
    fl_cli_warn_all(fl_jdk_finder_problems(finder));
    fl_cli_print_listing(arguments, listing, fl_listing_jdks);
    return EXIT_SUCCESS;
}
