#include "core/plan/syscall_rules.h"

#include "containers/injector.h"
#include "lib/syscall_names.h"

GArray *fl_syscall_rules_read(const cJSON *container)
{
    const cJSON *syscalls = fl_json_get(container, "syscalls");

    if (!fl_json_first(syscalls))
        return NULL;
    GArray *rules = g_array_new(false, false, sizeof(struct fl_syscall_rule));
    FL_JSON_EACH (settings, syscalls) {
        struct fl_syscall_rule rule = {
            .name = settings->string,
            .number = fl_syscall_number(settings->string),
            .delay_seconds = fl_json_number(settings, "delay", 0),
            .errno_value = (int)fl_json_number(settings, "errno", 0),
            .probability = fl_json_number(settings, "probability", 1),
        };
        g_array_append_val(rules, rule);
    }
    return rules;
}

bool fl_syscall_rules_check(const GArray *rules, fl_machine *machine, GError **error)
{
    for (guint i = 0; rules && i < rules->len; i++) {
        const struct fl_syscall_rule *rule = &g_array_index(rules, struct fl_syscall_rule, i);
        if (rule->number >= 0)
            continue;
        g_autofree char *cure = fl_syscall_explain_absence(rule->name);
        return fl_unsupported(error,
                              "container.syscalls.%s cannot fire, as this architecture has no such "
                              "call; %s",
                              rule->name, cure);
    }
    return !rules || fl_machine_check_seccomp(machine, error);
}
