#include "lib/port_variables.h"

#include "lib/port.h"

char *fl_expand_port(const char *text, const char *port)
{
    GString *expanded = g_string_new(text);

    g_string_replace(expanded, FL_PORT_VARIABLE, port, 0);
    return g_string_free(expanded, false);
}

GStrv fl_port_expand_all(const fl_port *port, const char *const *words)
{
    GPtrArray *expanded = g_ptr_array_new();

    for (; words && *words; words++)
        g_ptr_array_add(expanded, fl_expand_port(*words, port->number));
    g_ptr_array_add(expanded, NULL);
    return (GStrv)g_ptr_array_free(expanded, false);
}

char *fl_port_expand_named(const cJSON *ports, const char *text)
{
    GString *expanded = g_string_new(text);

    FL_JSON_EACH (port, ports) {
        g_autofree char *variable = g_strconcat(FL_NAMED_PORT_OPENING, port->string, "}", NULL);
        g_string_replace(expanded, variable, port->valuestring, 0);
    }
    return g_string_free(expanded, false);
}

GStrv fl_port_expand_words(const cJSON *ports, char *const *words)
{
    GStrv expanded = g_new0(char *, g_strv_length((GStrv)words) + 1);

    for (size_t i = 0; words[i]; i++)
        expanded[i] = fl_port_expand_named(ports, words[i]);
    return expanded;
}

static bool expand_string(cJSON *string, void *ports)
{
    g_autofree char *expanded = fl_port_expand_named(ports, string->valuestring);

    fl_json_become_string(string, expanded);
    return true;
}

void fl_port_expand_tree(const cJSON *ports, cJSON *tree)
{
    fl_json_visit_strings(tree, expand_string, (void *)ports);
}
