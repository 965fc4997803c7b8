#include "core/compare/accept.h"

#include "core/scenario/file.h"
#include "core/scenario/shape.h"
#include "lib/jvm/version.h"
#include "lib/text.h"
#include "lib/units.h"

#include <math.h>

/* clang-format off */
static const struct fl_field item_fields[] = {
    {"change", FL_FIELD_CHOICE, .is_required = true,
     .choices = FL_WORDS("incident_exposed", "incident_worsened", "arm_broke", "expectation_failed",
                         "decision_changed", "flag_rejected", "metric_worse"),
     .help = "The kind of change."},
    {"reason", FL_FIELD_STRING, .is_required = true, .help = "Why it is acceptable."},
    {"scenario", FL_FIELD_NAME, .help = "Only in this scenario."},
    {"arm", FL_FIELD_NAME, .help = "Only in this arm."},
    {"metric", FL_FIELD_STRING, .help = "Only for this metric."},
    {"to", FL_FIELD_BOUND, .help = "Only if the decision is now this."},
    {"up_to", FL_FIELD_PROPORTION, .help = "Only if the metric is worse by no more than this."},
    {"flag", FL_FIELD_STRING, .help = "Only for this JVM option."},
    {"from_jdk", FL_FIELD_JDK_RANGE, .help = "Only from these JDKs."},
    {"to_jdk", FL_FIELD_JDK_RANGE, .help = "Only to these JDKs."},
    {0},
};

static const struct fl_field file_fields[] = {
    {"accept", FL_FIELD_LIST, .fields = item_fields, .help = "The reviewed changes."},
    {0},
};
/* clang-format on */

static const char *const scope_keys[] = {"scenario", "arm", "metric", "flag"};

static bool check_item(const fl_document *document, cJSON *item, GError **error)
{
    static const char *const owners[][2] = {
        {"to", "decision_changed"}, {"up_to", "metric_worse"}, {"flag", "flag_rejected"}};
    const char *reason = fl_json_string(item, "reason");

    for (cJSON *member = item->child, *next; member; member = next) {
        next = member->next;
        if (cJSON_IsNull(member))
            cJSON_Delete(cJSON_DetachItemViaPointer(item, member));
    }
    if (!reason[strspn(reason, " \t\r\n")])
        return fl_fail_at(document, fl_json_get(item, "reason"), error,
                          "it is empty; say why the change is acceptable, or remove the item");
    for (size_t i = 0; i < G_N_ELEMENTS(owners); i++)
        if (fl_json_get(item, owners[i][0]) &&
            !fl_streq(fl_json_string(item, "change"), owners[i][1]))
            return fl_fail_at(document, fl_json_get(item, owners[i][0]), error,
                              "only %s has this; remove it", owners[i][1]);
    g_autofree char *place = fl_document_locate(document, item);
    fl_json_put_text(item, "place", place);
    return true;
}

cJSON *fl_accept_load(const char *path, GError **error)
{
    g_autoptr(fl_document) document = fl_document_new(path);
    g_autoptr(GString) text = fl_file_read(path, error);
    g_autoptr(cJSON) root = text ? fl_file_parse(document, path, text, error) : NULL;

    if (!root ||
        !fl_shape_check(&(struct fl_shape){.document = document}, file_fields, root, error))
        return NULL;
    g_autoptr(cJSON) items = cJSON_CreateArray();
    FL_JSON_EACH (item, fl_json_get(root, "accept")) {
        if (!check_item(document, item, error))
            return NULL;
        cJSON_AddItemToArray(items, cJSON_Duplicate(item, true));
    }
    return g_steal_pointer(&items);
}

/* That of the change's arm, or of the only one, if the sides are two arms. */
static bool read_jdk(const cJSON *entry, const cJSON *change, struct fl_jdk_version *ret_version)
{
    const cJSON *arm = fl_result_arm(entry, fl_json_string(change, "arm"));
    const char *text = cJSON_GetStringValue(
        fl_json_follow(arm ? arm : fl_json_first(fl_json_get(entry, "arms")), "jdk.version"));

    return text && fl_jdk_version_parse(text, ret_version);
}

static bool is_on_jdk(const char *range, const cJSON *entry, const cJSON *change)
{
    struct fl_jdk_version version;

    return !range || (read_jdk(entry, change, &version) && fl_jdk_range_contains(range, &version));
}

static bool is_same_value(const cJSON *typed, const cJSON *value)
{
    g_autofree char *text = g_strstrip(fl_json_to_text(typed));
    int64_t bytes;
    double number;

    if (cJSON_IsString(value))
        return g_ascii_strcasecmp(text, value->valuestring) == 0;
    if (fl_parse_decimal(text, &number))
        return number == cJSON_GetNumberValue(value);
    return fl_parse_bytes(text, &bytes, NULL) && (double)bytes == cJSON_GetNumberValue(value);
}

/* An accepted slowdown is one still, in a run that is less sure of it. */
static enum fl_change_kind kind_to_accept(const cJSON *change)
{
    enum fl_change_kind kind = fl_change_kind(change);

    return kind == FL_METRIC_STRADDLES || kind == FL_METRIC_UNDECIDED ? FL_METRIC_WORSE : kind;
}

static bool covers(const cJSON *item, const cJSON *pair, const cJSON *change)
{
    for (size_t i = 0; i < G_N_ELEMENTS(scope_keys); i++)
        if (fl_json_get(item, scope_keys[i]) &&
            !is_same_value(fl_json_get(item, scope_keys[i]), fl_json_get(change, scope_keys[i])))
            return false;
    return fl_change_kind(item) == kind_to_accept(change) &&
           (!fl_json_get(item, "to") ||
            is_same_value(fl_json_get(item, "to"), fl_json_get(change, "to"))) &&
           !(fl_result_ratio(change, "size") > fl_json_number(item, "up_to", INFINITY)) &&
           is_on_jdk(fl_json_string(item, "from_jdk"), pair, change) &&
           is_on_jdk(fl_json_string(item, "to_jdk"), pair->next, change);
}

void fl_accept_apply(cJSON *items, const cJSON *pair, cJSON *changes)
{
    FL_JSON_EACH (change, changes) {
        if (fl_change_effect(change) == FL_MET)
            continue;
        FL_JSON_EACH (item, items) {
            if (!covers(item, pair, change))
                continue;
            fl_json_put_flag(item, "used", true);
            fl_json_put_copy(change, "accepted", fl_json_get(item, "reason"));
            fl_change_set_effect(change, FL_MET);
        }
    }
}

/* As far as the interval reaches, so that the next run's noise does not undo the review. */
static void draft_limit(cJSON *item, const cJSON *change)
{
    double most = fl_result_ratio(change, "ratio") > 1 ? fl_result_ratio(change, "high") - 1
                                                       : 1 - fl_result_ratio(change, "low");
    g_autofree char *text = g_strdup_printf("%.0f%%", ceil(most * 20) * 5);

    if (isfinite(most))
        fl_json_put_text(item, "up_to", text);
}

/* It lapses once the upgrade is made, and holds for later patches of the new JDK until then. */
static void draft_jdks(cJSON *item, const cJSON *pair, const cJSON *change)
{
    struct fl_jdk_version old;
    struct fl_jdk_version new;

    if (!read_jdk(pair, change, &old) || !read_jdk(pair->next, change, &new))
        return;
    g_autofree char *from = fl_jdk_version_format(&old);
    g_autofree char *to = g_strdup_printf("%d", new.parts[0]);
    fl_json_put_text(item, "from_jdk", from);
    fl_json_put_text(item, "to_jdk", to);
}

static bool has_item(const cJSON *items, const cJSON *item)
{
    FL_JSON_EACH (other, items)
        if (cJSON_Compare(other, item, true))
            return true;
    return false;
}

void fl_accept_draft(cJSON *items, const cJSON *pair, const cJSON *changes)
{
    FL_JSON_EACH (change, changes) {
        if (fl_change_effect(change) != FL_NOT_MET)
            continue;
        g_autoptr(cJSON) item = cJSON_CreateObject();
        fl_json_put_copy(item, "change", fl_json_get(change, "change"));
        for (size_t i = 0; i < G_N_ELEMENTS(scope_keys); i++)
            if (fl_json_get(change, scope_keys[i]))
                fl_json_put_copy(item, scope_keys[i], fl_json_get(change, scope_keys[i]));
        if (fl_change_kind(change) == FL_DECISION_CHANGED)
            fl_json_put_copy(item, "to", fl_json_get(change, "to"));
        if (fl_change_kind(change) == FL_METRIC_WORSE)
            draft_limit(item, change);
        draft_jdks(item, pair, change);
        fl_json_put_text(item, "reason", "");
        if (!has_item(items, item))
            cJSON_AddItemToArray(items, g_steal_pointer(&item));
    }
}
