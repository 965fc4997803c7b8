#include "core/scenario/document.h"

#include "lib/io.h"
#include "lib/text.h"

struct place {
    const struct place *parent;
    const char *key; /* NULL for the root and for an array's items. */
    int index;
    struct fl_position position;
    const char *origin; /* Set if it came from the command line. */
};

struct fl_document {
    char *file_name;
    GStringChunk *strings;
    GPtrArray *places;
    GHashTable *place_of_node;
    size_t copied_bytes;
};

fl_document *fl_document_new(const char *file_name)
{
    fl_document *document = g_new0(fl_document, 1);

    document->file_name = g_strdup(file_name);
    document->strings = g_string_chunk_new(1024);
    document->places = g_ptr_array_new_with_free_func(g_free);
    document->place_of_node = g_hash_table_new(NULL, NULL);
    return document;
}

void fl_document_free(fl_document *document)
{
    if (!document)
        return;
    g_free(document->file_name);
    g_string_chunk_free(document->strings);
    g_ptr_array_unref(document->places);
    g_hash_table_unref(document->place_of_node);
    g_free(document);
}

/* Hands out the scanner's positions in the same order. */
static void assign_places(fl_document *document, cJSON *node, struct place place,
                          const struct fl_position **next_position)
{
    int index = 0;

    place.position = *(*next_position)++;
    /* A double would turn the version 1.10 into 1.1, and round a long id. */
    if (place.position.word && cJSON_IsNumber(node))
        node->valuestring = strndup(place.position.word, place.position.word_length);
    place.key = node->string ? g_string_chunk_insert(document->strings, node->string) : NULL;
    struct place *kept = g_memdup2(&place, sizeof place);
    g_ptr_array_add(document->places, kept);
    g_hash_table_insert(document->place_of_node, node, kept);

    FL_JSON_EACH (child, node)
        assign_places(document, child,
                      (struct place){.parent = kept, .index = index++, .origin = place.origin},
                      next_position);
}

bool fl_document_check_keys(const fl_document *document, const cJSON *node, int depth,
                            GError **error)
{
    g_autoptr(GHashTable) seen =
        cJSON_IsObject(node) ? g_hash_table_new(g_str_hash, g_str_equal) : NULL;

    FL_JSON_EACH (child, node) {
        if (depth > 0 && !fl_document_check_keys(document, child, depth - 1, error))
            return false;
        const cJSON *first = seen ? g_hash_table_lookup(seen, child->string) : NULL;
        if (first) {
            const struct place *earlier = g_hash_table_lookup(document->place_of_node, first);
            return fl_fail_at(document, child, error,
                              "duplicate key \"%s\", first given on line %d; keep only one",
                              child->string, earlier->position.line);
        }
        if (seen)
            g_hash_table_insert(seen, child->string, child);
    }
    return true;
}

static cJSON *build(fl_document *document, const char *text, const GArray *positions,
                    const char *origin, GError **error)
{
    g_autoptr(cJSON) root = cJSON_ParseWithOpts(fl_skip_bom(text), NULL, true);
    const struct fl_position *next_position = &g_array_index(positions, struct fl_position, 0);

    if (!root) {
        (void)fl_fail(error, "%s: there is not enough memory to read it", document->file_name);
        return NULL;
    }
    assign_places(document, root, (struct place){.origin = origin}, &next_position);
    return fl_document_check_keys(document, root, FL_NESTING_MAX, error) ? g_steal_pointer(&root)
                                                                         : NULL;
}

static cJSON *place_series(fl_document *document, cJSON *series, const GArray *positions)
{
    const struct fl_position *next_position = (const struct fl_position *)positions->data;

    FL_JSON_EACH (root, series)
        assign_places(document, root, (struct place){0}, &next_position);
    return series;
}

static cJSON *read_yaml_series(fl_document *document, const char *text, size_t length,
                               const struct fl_yaml_rules *rules, GError **error)
{
    g_autoptr(GArray) positions = g_array_new(false, false, sizeof(struct fl_position));
    cJSON *series = fl_yaml_read(text, length, rules, positions, error);

    if (!series)
        g_prefix_error(error, "%s:", document->file_name);
    return place_series(document, series, positions);
}

/* libyaml reads most JSON, but neither values in a row nor an escaped emoji. */
cJSON *fl_document_parse_series(fl_document *document, const char *text, size_t length,
                                const struct fl_yaml_rules *rules, GError **error)
{
    g_autoptr(GArray) positions =
        fl_syntax_scan_series(text, length, rules->nesting_max, rules->values_max);

    if (!positions)
        return read_yaml_series(document, text, length, rules, error);
    cJSON *series = cJSON_CreateArray();
    const char *at = fl_skip_bom(text);
    while (cJSON_AddItemToArray(
        series, cJSON_ParseWithLengthOpts(at, length - (size_t)(at - text), &at, false))) {
    }
    return place_series(document, series, positions);
}

cJSON *fl_document_parse_yaml(fl_document *document, const char *text, size_t length,
                              GError **error)
{
    static const struct fl_yaml_rules rules = {FL_NESTING_MAX, FL_MIB, true, FL_VALUES_MAX};
    g_autoptr(cJSON) series = read_yaml_series(document, text, length, &rules, error);
    cJSON *root = fl_json_first(series);

    if (series && !root)
        (void)fl_fail(error, "%s:1:1: " FL_EMPTY_FILE, document->file_name);
    else if (root && root->next)
        (void)fl_fail_at(document, root->next, error,
                         "this is a second YAML document; give each scenario a file of its own");
    else if (root && fl_document_check_keys(document, root, FL_NESTING_MAX, error))
        return cJSON_DetachItemViaPointer(series, root);
    return NULL;
}

cJSON *fl_document_parse(fl_document *document, const char *text, size_t length, GError **error)
{
    g_autoptr(GArray) positions = fl_syntax_scan(text, length, error);

    if (!positions) {
        g_prefix_error(error, "%s:", document->file_name);
        return NULL;
    }
    return build(document, text, positions, NULL, error);
}

cJSON *fl_document_parse_value(fl_document *document, const char *text, const char *origin,
                               GError **error)
{
    g_autoptr(GArray) positions = fl_syntax_scan(text, strlen(text), NULL);
    const char *kept_origin = g_string_chunk_insert(document->strings, origin);

    if (positions)
        return build(document, text, positions, kept_origin, error);
    g_autoptr(cJSON) string = cJSON_CreateString(text);
    const struct fl_position *nowhere = &(struct fl_position){0};
    assign_places(document, string, (struct place){.origin = kept_origin}, &nowhere);
    if (g_utf8_validate(text, -1, NULL))
        return g_steal_pointer(&string);
    (void)fl_fail_at(document, string, error, "the value is not UTF-8 text; type it as UTF-8");
    return NULL;
}

static void share_place(fl_document *document, cJSON *copy, const cJSON *original)
{
    g_hash_table_insert(document->place_of_node, copy,
                        g_hash_table_lookup(document->place_of_node, original));
}

cJSON *fl_document_copy(fl_document *document, const cJSON *node)
{
    cJSON *copy = cJSON_Duplicate(node, false);

    share_place(document, copy, node);
    document->copied_bytes += sizeof *copy + (node->string ? strlen(node->string) : 0) +
                              (node->valuestring ? strlen(node->valuestring) : 0);
    FL_JSON_EACH (child, node)
        cJSON_AddItemToArray(copy, fl_document_copy(document, child));
    return copy;
}

size_t fl_document_copied_bytes(const fl_document *document)
{
    return document->copied_bytes;
}

/* `existing` is the target's member with the patch's key, or NULL. */
static void patch_member(fl_document *document, cJSON *target, cJSON *existing, const cJSON *patch)
{
    if (!cJSON_IsObject(patch) || !cJSON_IsObject(existing)) {
        if (cJSON_IsNull(patch)) {
            cJSON_Delete(existing ? cJSON_DetachItemViaPointer(target, existing) : NULL);
            return;
        }
        cJSON *fresh = cJSON_IsObject(patch) ? cJSON_Duplicate(patch, false)
                                             : fl_document_copy(document, patch);
        share_place(document, fresh, patch);
        if (existing)
            cJSON_ReplaceItemViaPointer(target, existing, fresh);
        else
            cJSON_AddItemToArray(target, fresh);
        existing = fresh;
    }
    if (!cJSON_IsObject(patch))
        return;

    /* cJSON looks keys up in linear time, which a large `env` would make quadratic. */
    g_autoptr(GHashTable) members = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FL_JSON_EACH (member, existing)
        g_hash_table_insert(members, g_strdup(member->string), member);
    FL_JSON_EACH (change, patch)
        patch_member(document, existing, g_hash_table_lookup(members, change->string), change);
}

void fl_document_patch(fl_document *document, cJSON *target, const cJSON *patch)
{
    patch_member(document, target, fl_json_get(target, patch->string), patch);
}

static void append_path(GString *path, const struct place *place)
{
    if (!place->parent)
        return;
    append_path(path, place->parent);
    if (place->key)
        g_string_append_printf(path, "%s%.80s", path->len ? "." : "", place->key);
    else
        g_string_append_printf(path, "[%d]", place->index);
}

char *fl_document_locate(const fl_document *document, const cJSON *node)
{
    const struct place *place = g_hash_table_lookup(document->place_of_node, node);
    g_autoptr(GString) path = g_string_new(NULL);

    if (!place)
        return g_strdup(document->file_name);
    append_path(path, place);
    const char *joint = path->len ? ": " : "";
    if (place->origin)
        return g_strdup_printf("%s: %s%s%s", document->file_name, place->origin, joint, path->str);
    return g_strdup_printf("%s:%d:%d%s%s", document->file_name, place->position.line,
                           place->position.column, joint, path->str);
}

void fl_document_blame(const fl_document *document, const cJSON *node, GError **error)
{
    g_autofree char *location = fl_document_locate(document, node);

    g_prefix_error(error, "%s: ", location);
}
