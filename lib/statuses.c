#include "lib/statuses.h"

#define CURE "write a status, a class or a range, such as 200, \"2xx\" or \"200-204, 404\""

static bool add_item(const char *item, struct fl_statuses *statuses)
{
    if (!g_regex_match_simple("^[1-5](xx|[0-9]{2}( *- *[1-5][0-9]{2})?)$", item,
                              G_REGEX_CASELESS | G_REGEX_RAW, 0))
        return false;
    bool is_class = !g_ascii_isdigit(item[1]);
    const char *dash = strchr(item, '-');
    long first = is_class ? (item[0] - '0') * 100L : strtol(item, NULL, 10);
    long last = dash ? strtol(dash + 1, NULL, 10) : first + (is_class ? 99 : 0);

    for (long status = first; status <= last; status++)
        statuses->has[status] = true;
    return first <= last;
}

bool fl_statuses_parse(const char *text, struct fl_statuses *ret_statuses, GError **error)
{
    g_auto(GStrv) items = g_strsplit(text, ",", -1);
    struct fl_statuses statuses = {0};

    if (!items[0])
        return fl_fail(error, "no status is given; " CURE);
    for (char **item = items; *item; item++)
        if (!add_item(g_strstrip(*item), &statuses))
            return fl_fail(error, "\"%.80s\" is not an HTTP status; " CURE, *item);
    *ret_statuses = statuses;
    return true;
}

bool fl_statuses_have(const struct fl_statuses *statuses, long status)
{
    return status >= FL_STATUS_MIN && status <= FL_STATUS_MAX && statuses->has[status];
}
