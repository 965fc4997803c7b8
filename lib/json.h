/* Short, case-sensitive and NULL-tolerant access to cJSON trees. */
#pragma once

#include <cJSON.h>
#include <glib.h>
#include <stdbool.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

/* NOLINTBEGIN(bugprone-macro-parentheses): `item` is being declared. */
#define FL_JSON_EACH(item, parent)                                                                 \
    for (cJSON *item = fl_json_first(parent); item; item = item->next)
/* Where `item->string` is needed. A list that a damaged file has for an object counts as empty. */
#define FL_JSON_EACH_KEY(item, object)                                                             \
    for (cJSON *item = fl_json_first(object); item && item->string; item = item->next)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline cJSON *fl_json_first(const cJSON *parent)
{
    return parent ? parent->child : NULL;
}

static inline cJSON *fl_json_get(const cJSON *object, const char *key)
{
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

/* The value at a path of keys, such as "container.disk", or NULL. */
cJSON *fl_json_follow(const cJSON *object, const char *dotted_path);

/* NULL unless the member is a string. */
const char *fl_json_string(const cJSON *object, const char *key);
double fl_json_number(const cJSON *object, const char *key, double fallback);
bool fl_json_flag(const cJSON *object, const char *key);
bool fl_json_has_string(const cJSON *array, const char *text);

/* An object's keys, borrowed from it. */
GPtrArray *fl_json_keys(const cJSON *object);

GStrv fl_json_to_strv(const cJSON *array);
cJSON *fl_json_from_strv(const char *const *strings);

/* A string made valid UTF-8, or null for NULL. */
cJSON *fl_json_new_text(const char *text);

/* These add a member or replace it, and return it. */
cJSON *fl_json_put(cJSON *object, const char *key, cJSON *value);
cJSON *fl_json_put_text(cJSON *object, const char *key, const char *text);
cJSON *fl_json_put_number(cJSON *object, const char *key, double number);
cJSON *fl_json_put_flag(cJSON *object, const char *key, bool flag);
cJSON *fl_json_put_copy(cJSON *object, const char *key, const cJSON *value);

/* Adds to a member, which starts at 0. */
void fl_json_increase(cJSON *object, const char *key, double amount);

/* The member, which is added as an empty object if it is absent. */
cJSON *fl_json_ensure_object(cJSON *parent, const char *key);

/* Adds a new object to an array, and returns it. */
cJSON *fl_json_append_object(cJSON *array);

/* Empties one array onto the end of another. */
void fl_json_move_items(cJSON *to, cJSON *from);

/* Change a scalar where it stands. */
void fl_json_become_number(cJSON *node, double number);
void fl_json_become_string(cJSON *node, const char *text);

/* A string as it is, a scenario's number as it was typed, and anything else as compact JSON. */
char *fl_json_to_text(const cJSON *node);

/* Calls `visit` on every string in the tree, until it returns false. */
bool fl_json_visit_strings(cJSON *node, bool (*visit)(cJSON *string, void *data), void *data);
