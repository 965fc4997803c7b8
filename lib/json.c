#include "lib/json.h"

#include "lib/text.h"

cJSON *fl_json_follow(const cJSON *object, const char *dotted_path)
{
    g_auto(GStrv) keys = g_strsplit(dotted_path, ".", -1);

    for (char **key = keys; *key; key++)
        object = fl_json_get(object, *key);
    return (cJSON *)object;
}

const char *fl_json_string(const cJSON *object, const char *key)
{
    return cJSON_GetStringValue(fl_json_get(object, key));
}

double fl_json_number(const cJSON *object, const char *key, double fallback)
{
    const cJSON *member = fl_json_get(object, key);

    return cJSON_IsNumber(member) ? member->valuedouble : fallback;
}

bool fl_json_flag(const cJSON *object, const char *key)
{
    return cJSON_IsTrue(fl_json_get(object, key));
}

bool fl_json_has_string(const cJSON *array, const char *text)
{
    FL_JSON_EACH (item, array)
        if (fl_streq(cJSON_GetStringValue(item), text))
            return true;
    return false;
}

GPtrArray *fl_json_keys(const cJSON *object)
{
    GPtrArray *keys = g_ptr_array_new();

    FL_JSON_EACH (member, object)
        g_ptr_array_add(keys, member->string);
    return keys;
}

GStrv fl_json_to_strv(const cJSON *array)
{
    g_autoptr(GStrvBuilder) strings = g_strv_builder_new();

    FL_JSON_EACH (item, array)
        if (cJSON_IsString(item))
            g_strv_builder_add(strings, item->valuestring);
    return g_strv_builder_end(strings);
}

cJSON *fl_json_from_strv(const char *const *strings)
{
    cJSON *array = cJSON_CreateArray();

    for (; strings && *strings; strings++)
        cJSON_AddItemToArray(array, cJSON_CreateString(*strings));
    return array;
}

cJSON *fl_json_new_text(const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;

    return valid ? cJSON_CreateString(valid) : cJSON_CreateNull();
}

cJSON *fl_json_put(cJSON *object, const char *key, cJSON *value)
{
    if (fl_json_get(object, key))
        cJSON_ReplaceItemInObjectCaseSensitive(object, key, value);
    else
        cJSON_AddItemToObject(object, key, value);
    return value;
}

cJSON *fl_json_put_text(cJSON *object, const char *key, const char *text)
{
    return fl_json_put(object, key, fl_json_new_text(text));
}

cJSON *fl_json_put_number(cJSON *object, const char *key, double number)
{
    return fl_json_put(object, key, cJSON_CreateNumber(number));
}

cJSON *fl_json_put_flag(cJSON *object, const char *key, bool flag)
{
    return fl_json_put(object, key, cJSON_CreateBool(flag));
}

cJSON *fl_json_put_copy(cJSON *object, const char *key, const cJSON *value)
{
    return fl_json_put(object, key, value ? cJSON_Duplicate(value, true) : cJSON_CreateNull());
}

void fl_json_increase(cJSON *object, const char *key, double amount)
{
    fl_json_put_number(object, key, fl_json_number(object, key, 0) + amount);
}

cJSON *fl_json_ensure_object(cJSON *parent, const char *key)
{
    cJSON *object = fl_json_get(parent, key);

    return object ? object : cJSON_AddObjectToObject(parent, key);
}

cJSON *fl_json_append_object(cJSON *array)
{
    cJSON *object = cJSON_CreateObject();

    cJSON_AddItemToArray(array, object);
    return object;
}

void fl_json_move_items(cJSON *to, cJSON *from)
{
    while (from->child)
        cJSON_AddItemToArray(to, cJSON_DetachItemViaPointer(from, from->child));
}

/* Its key and its text may be shared, and then are not its own to free. */
static void become(cJSON *node, int type, char *text)
{
    if (!(node->type & cJSON_IsReference))
        cJSON_free(node->valuestring);
    node->valuestring = text;
    node->type = type | (node->type & cJSON_StringIsConst);
}

void fl_json_become_number(cJSON *node, double number)
{
    become(node, cJSON_Number, NULL);
    cJSON_SetNumberHelper(node, number);
}

void fl_json_become_string(cJSON *node, const char *text)
{
    become(node, cJSON_String, strdup(text));
}

char *fl_json_to_text(const cJSON *node)
{
    return node && node->valuestring ? g_strdup(node->valuestring) : cJSON_PrintUnformatted(node);
}

bool fl_json_visit_strings(cJSON *node, bool (*visit)(cJSON *string, void *data), void *data)
{
    if (cJSON_IsString(node))
        return visit(node, data);
    FL_JSON_EACH (child, node)
        if (!fl_json_visit_strings(child, visit, data))
            return false;
    return true;
}
