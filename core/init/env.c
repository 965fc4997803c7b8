#include "core/init/env.h"

#include "core/init/jvm_variables.h"
#include "core/init/redact.h"
#include "lib/http_syntax.h"
#include "lib/io.h"
#include "lib/text.h"

#define OF_THE_IMAGE "^(PATH|HOME|JAVA_HOME|JRE_HOME|LD_PRELOAD|LD_LIBRARY_PATH|TMPDIR)$"

/* NULL if the reference stays as typed, as one to a later variable or a shell's $(date) does. */
static const char *look_up(const struct fl_conversion *conversion, const char *name,
                           bool is_argument)
{
    const cJSON *variable = fl_json_get(conversion->variables, name);
    bool may_be_from_elsewhere = fl_json_first(fl_json_get(conversion->container, "envFrom")) &&
                                 fl_matches("\\A[A-Z_][A-Z0-9_]*+\\z", name);

    if (!variable)
        return may_be_from_elsewhere ? FL_BLANK : NULL;
    if (!variable->valuestring)
        return FL_BLANK;
    return is_argument && fl_jvm_variable_holds_options(name, variable->valuestring)
               ? NULL
               : variable->valuestring;
}

static char *expand(struct fl_conversion *conversion, const cJSON *node, bool is_argument,
                    GError **error)
{
    const char *at = fl_manifest_text(node);
    g_autoptr(GString) text = g_string_new(NULL);
    const char *last_closing = at ? strrchr(at, ')') : NULL;

    while (at && *at && conversion->expanded_bytes + text->len <= FL_MIB) {
        const char *closing = at[0] == '$' && at[1] == '(' && last_closing && at < last_closing
                                  ? strchr(at, ')')
                                  : NULL;
        if (!closing) {
            g_string_append_c(text, *at);
            at += at[0] == '$' && at[1] == '$' ? 2 : 1;
            continue;
        }
        g_autofree char *name = g_strndup(at + 2, (size_t)(closing - at) - 2);
        const char *value = look_up(conversion, name, is_argument);
        g_string_append_len(text, value ? value : at, value ? -1 : closing + 1 - at);
        at = closing + 1;
    }
    conversion->expanded_bytes += text->len;
    if (conversion->expanded_bytes <= FL_MIB)
        return g_strdup(text->str);
    (void)fl_fail_at(conversion->manifest->document, node, error,
                     "the variables and the command come to over a scenario's limit of 1 MiB; "
                     "shorten them");
    return NULL;
}

char *fl_env_expand_argument(struct fl_conversion *conversion, const cJSON *argument,
                             GError **error)
{
    return expand(conversion, argument, true, error);
}

static const char *obstacle_to(const struct fl_conversion *conversion, const char *name,
                               const char *value)
{
    if (fl_jvm_variable_holds_options(name, value))
        return NULL; /* They are judged one by one. */
    if (fl_redact_is_secret_setting(name, value))
        return "is named like a secret";
    return fl_conversion_obstacle(conversion, value);
}

static bool resolve(struct fl_conversion *conversion, const cJSON *entry, GError **error)
{
    const char *name = fl_manifest_text_at(entry, "name", "");
    const cJSON *source = fl_json_first(fl_json_get(entry, "valueFrom"));

    if (!name[0] || strchr(name, '='))
        return fl_fail_at(conversion->manifest->document, entry, error,
                          "give the variable a name without \"=\", and its value under \"value\"");
    g_autofree char *value = expand(conversion, fl_json_get(entry, "value"), false, error);
    if (!value)
        return false;
    const char *obstacle = obstacle_to(conversion, name, value);
    if (source)
        fl_draft_omit(conversion->draft, "the variable %s (valueFrom.%s)", name, source->string);
    else if (obstacle)
        fl_draft_omit(conversion->draft, "the variable %s, which %s", name, obstacle);
    g_autofree char *kept =
        source || obstacle
            ? NULL
            : fl_port_plan_rewrite_variable(&conversion->port, conversion->draft, name, value);
    fl_json_put_text(conversion->variables, name, kept);
    return true;
}

bool fl_env_resolve(struct fl_conversion *conversion, GError **error)
{
    const cJSON *entries = fl_conversion_take(conversion, conversion->container, "env");

    FL_JSON_EACH (entry, entries) {
        const char *value = fl_manifest_text_at(entry, "value", "");
        if (fl_redact_is_secret_setting(fl_manifest_text_at(entry, "name", ""), value))
            fl_redact_learn(conversion->secrets, value);
    }
    FL_JSON_EACH (entry, entries)
        if (!resolve(conversion, entry, error))
            return false;
    FL_JSON_EACH (entry, fl_conversion_take(conversion, conversion->container, "envFrom")) {
        const char *secret = fl_manifest_text_at(entry, "secretRef.name", NULL);
        fl_draft_omit(conversion->draft, "the variables of %s %s (envFrom)",
                      secret ? "Secret" : "ConfigMap",
                      secret ? secret : fl_manifest_text_at(entry, "configMapRef.name", "unnamed"));
    }
    return true;
}

void fl_env_carry(struct fl_conversion *conversion)
{
    fl_draft *draft = conversion->draft;

    FL_JSON_EACH (variable, conversion->variables) {
        const char *name = variable->string;
        bool has_moved =
            variable->valuestring && fl_jvm_variable_holds_options(name, variable->valuestring);
        /* In the pod it replaced the image's own value, which must not come back. */
        if (has_moved && conversion->has_image)
            fl_json_put_text(fl_draft_object(draft, "container.env"), name, "");
        if (!variable->valuestring || has_moved)
            continue;
        if (fl_matches(OF_THE_IMAGE, name) && !conversion->has_image)
            fl_draft_omit(draft, "the variable %s, which points into the image", name);
        else if (fl_draft_is_service(draft) && fl_streq(name, "PORT") &&
                 !fl_streq(variable->valuestring, FL_PORT_VARIABLE))
            fl_draft_omit(draft, "the variable PORT, which the plugin sets to a free port");
        else
            fl_json_put_copy(fl_draft_object(draft, "container.env"), name, variable);
    }
}
