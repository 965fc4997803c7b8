#include "core/scenario/yaml.h"

#include "core/scenario/yaml_problem.h"
#include "lib/io.h"
#include "lib/text.h"

#define CORE_TAG "tag:yaml.org,2002:"

/* What the shortest value takes in JSON, with its comma and its key's quotes. */
enum {
    NODE_BYTES = 4
};

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(yaml_event_t, yaml_event_delete)

struct reader {
    yaml_parser_t parser;
    const char *text;
    const struct fl_yaml_rules *rules;
    GHashTable *position_of_node;
    GHashTable *anchors; /* A node enters once it is complete, so there are no cycles. */
    cJSON *spent;        /* Nodes in no document, to which an anchor may still point. */
    size_t aliased_bytes;
    int values;
    GError **error;
};

static cJSON *refuse(const struct reader *reader, yaml_mark_t mark, const char *message)
{
    (void)fl_fail(reader->error, "%zu:%zu: %s", mark.line + 1, mark.column + 1, message);
    return NULL;
}

static cJSON *refuse_depth(const struct reader *reader, yaml_mark_t mark)
{
    g_autofree char *message = g_strdup_printf(FL_TOO_DEEP, reader->rules->nesting_max);

    return refuse(reader, mark, message);
}

static bool count_value(struct reader *reader, yaml_mark_t mark)
{
    return ++reader->values <= reader->rules->values_max ||
           fl_fail(reader->error, "%zu:%zu: %s" FL_TOO_MANY, mark.line + 1, mark.column + 1,
                   reader->aliased_bytes ? "with its aliases written out, " : "",
                   reader->rules->values_max);
}

static bool next_event(struct reader *reader, yaml_event_t *event)
{
    return yaml_parser_parse(&reader->parser, event) ||
           fl_yaml_explain(&reader->parser, reader->text, reader->error);
}

static void place(struct reader *reader, cJSON *node, yaml_mark_t mark)
{
    g_hash_table_insert(reader->position_of_node, node, g_memdup2(&mark, sizeof mark));
}

static yaml_mark_t mark_of(const struct reader *reader, const cJSON *node)
{
    return *(yaml_mark_t *)g_hash_table_lookup(reader->position_of_node, node);
}

/* A copy keeps the original's places, as that is where a bad value has to be changed. */
static cJSON *copy_aliased(struct reader *reader, const cJSON *node, yaml_mark_t alias, int depth)
{
    reader->aliased_bytes += NODE_BYTES + (node->string ? strlen(node->string) : 0) +
                             (node->valuestring ? strlen(node->valuestring) : 0);
    if (reader->aliased_bytes > reader->rules->aliased_bytes_max) {
        g_autofree char *message =
            g_strdup_printf("the aliases expand to over the limit of %zu MiB; use fewer",
                            reader->rules->aliased_bytes_max / FL_MIB);
        return refuse(reader, alias, message);
    }
    if ((cJSON_IsObject(node) || cJSON_IsArray(node)) && depth >= reader->rules->nesting_max)
        return refuse_depth(reader, alias);
    if (!count_value(reader, alias))
        return NULL;

    g_autoptr(cJSON) copy = cJSON_Duplicate(node, false);
    place(reader, copy, mark_of(reader, node));
    FL_JSON_EACH (child, node)
        if (!cJSON_AddItemToArray(copy, copy_aliased(reader, child, alias, depth + 1)))
            return NULL;
    return g_steal_pointer(&copy);
}

static cJSON *read_alias(struct reader *reader, const yaml_event_t *event, int depth)
{
    const cJSON *target = g_hash_table_lookup(reader->anchors, event->data.alias.anchor);
    cJSON *copy = target ? copy_aliased(reader, target, event->start_mark, depth)
                         : refuse(reader, event->start_mark,
                                  "this alias names no anchor that ends before it; define the "
                                  "anchor first, or put text that starts with * in quotes");

    if (copy)
        g_clear_pointer(&copy->string, cJSON_free);
    return copy;
}

/* Numbers and truth values keep their spelling, for the keys that take them as text. */
static cJSON *new_typed(const char *word)
{
    cJSON *node;

    if (g_strv_contains(FL_WORDS("", "~", "null", "Null", "NULL"), word))
        return cJSON_CreateNull();
    if (g_strv_contains(FL_WORDS("true", "True", "TRUE", "false", "False", "FALSE"), word))
        node = cJSON_CreateBool(g_ascii_tolower(word[0]) == 't');
    else if (fl_syntax_is_number(word))
        node = cJSON_CreateNumber(g_ascii_strtod(word, NULL));
    else
        return cJSON_CreateString(word);
    node->valuestring = strdup(word);
    return node;
}

static cJSON *read_scalar(const struct reader *reader, const yaml_event_t *event)
{
    const char *text = (const char *)event->data.scalar.value;
    const char *tag = (const char *)event->data.scalar.tag;
    bool is_plain = event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    gunichar first = is_plain ? g_utf8_get_char(text) : 0;

    if (strlen(text) != event->data.scalar.length)
        return refuse(reader, event->start_mark, "this text holds a NUL; remove the escape");
    if (fl_syntax_is_odd_space(first))
        return refuse(reader, event->start_mark, FL_ODD_SPACE);
    if (reader->rules->refuses_curly_quotes && fl_syntax_is_curly_quote(first))
        return refuse(reader, event->start_mark,
                      "YAML takes only straight quotes; replace this one with \", or put the "
                      "whole text in them");
    bool is_text = tag ? g_strv_contains(FL_WORDS("!", CORE_TAG "str"), tag) : !is_plain;
    return is_text ? cJSON_CreateString(text) : new_typed(text);
}

static cJSON *read_node(struct reader *reader, const yaml_event_t *event, int depth);

/* Adds nodes to `array` until the event that ends it. */
static bool read_items(struct reader *reader, cJSON *array, int depth)
{
    for (;;) {
        g_auto(yaml_event_t) event = {0};
        if (!next_event(reader, &event))
            return false;
        if (event.type == YAML_SEQUENCE_END_EVENT)
            return true;
        if (!cJSON_AddItemToArray(array, read_node(reader, &event, depth)))
            return false;
    }
}

/* The mapping's own keys win, and then those of the earlier source. */
static bool merge(struct reader *reader, cJSON *object, const cJSON *sources, int depth)
{
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    bool is_list = cJSON_IsArray(sources);
    yaml_mark_t mark = mark_of(reader, sources);

    FL_JSON_EACH (member, object)
        g_hash_table_add(taken, member->string);
    for (const cJSON *source = is_list ? sources->child : sources; source;
         source = is_list ? source->next : NULL) {
        if (!cJSON_IsObject(source))
            return refuse(reader, mark, "only mappings can be merged; write <<: *anchor");
        FL_JSON_EACH (member, source)
            if (!g_hash_table_contains(taken, member->string) &&
                !cJSON_AddItemToArray(object, copy_aliased(reader, member, mark, depth)))
                return false;
        FL_JSON_EACH (member, source)
            g_hash_table_add(taken, member->string);
    }
    return true;
}

static bool is_merge_key(const yaml_event_t *event)
{
    return event->type == YAML_SCALAR_EVENT &&
           event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
           fl_streq((const char *)event->data.scalar.value, "<<");
}

static bool is_simple_key(const yaml_event_t *event)
{
    return event->type == YAML_SCALAR_EVENT && !event->data.scalar.anchor;
}

/* Returns the value, named and placed by its key. */
static cJSON *read_member(struct reader *reader, const yaml_event_t *key_event, int depth)
{
    g_auto(yaml_event_t) event = {0};
    cJSON *key = read_node(reader, key_event, depth);

    if (!key)
        return NULL;
    if (is_simple_key(key_event)) {
        reader->values--;
        g_hash_table_remove(reader->position_of_node, key);
        g_clear_pointer(&key, cJSON_Delete);
    } else {
        cJSON_AddItemToArray(reader->spent, key);
    }
    const char *name = key_event->type == YAML_SCALAR_EVENT
                           ? (const char *)key_event->data.scalar.value
                           : key->valuestring;
    if (!name)
        return refuse(reader, key_event->start_mark,
                      "a key must be text; put a value that starts with { or [ in quotes");
    cJSON *value = next_event(reader, &event) ? read_node(reader, &event, depth) : NULL;
    if (value) {
        value->string = strdup(name);
        place(reader, value, key_event->start_mark);
    }
    return value;
}

static bool read_members(struct reader *reader, cJSON *object, int depth)
{
    const cJSON *sources = NULL;

    for (;;) {
        g_auto(yaml_event_t) event = {0};
        if (!next_event(reader, &event))
            return false;
        if (event.type == YAML_MAPPING_END_EVENT)
            return !sources || merge(reader, object, sources, depth);
        bool merges = is_merge_key(&event);
        if (merges && sources)
            return refuse(reader, event.start_mark,
                          "duplicate key \"<<\"; merge several with <<: [*first, *second]");
        cJSON *member = read_member(reader, &event, depth);
        if (!cJSON_AddItemToArray(merges ? reader->spent : object, member))
            return false;
        sources = merges ? member : sources;
    }
}

static cJSON *read_collection(struct reader *reader, const yaml_event_t *event, int depth)
{
    bool is_object = event->type == YAML_MAPPING_START_EVENT;
    g_autoptr(cJSON) node = is_object ? cJSON_CreateObject() : cJSON_CreateArray();

    if (depth >= reader->rules->nesting_max)
        return refuse_depth(reader, event->start_mark);
    return (is_object ? read_members : read_items)(reader, node, depth + 1) ? g_steal_pointer(&node)
                                                                            : NULL;
}

static bool is_known_tag(const char *tag)
{
    return fl_streq(tag, "!") ||
           (g_str_has_prefix(tag, CORE_TAG) &&
            g_strv_contains(FL_WORDS("str", "int", "float", "bool", "null", "map", "seq", "merge"),
                            tag + strlen(CORE_TAG)));
}

static cJSON *read_node(struct reader *reader, const yaml_event_t *event, int depth)
{
    /* Scalars, sequences and mappings all start with these two members. */
    const char *anchor = (const char *)event->data.scalar.anchor;
    const char *tag = (const char *)event->data.scalar.tag;

    if (event->type == YAML_ALIAS_EVENT)
        return read_alias(reader, event, depth);
    if (tag && !is_known_tag(tag))
        return refuse(reader, event->start_mark,
                      "this tag means nothing here; remove it, or put text that starts with ! in "
                      "quotes");
    if (!count_value(reader, event->start_mark))
        return NULL;
    cJSON *node = event->type == YAML_SCALAR_EVENT ? read_scalar(reader, event)
                                                   : read_collection(reader, event, depth);
    if (node)
        place(reader, node, event->start_mark);
    if (node && anchor)
        g_hash_table_insert(reader->anchors, g_strdup(anchor), node);
    return node;
}

static void list_positions(const struct reader *reader, const cJSON *node, GArray *positions)
{
    yaml_mark_t mark = mark_of(reader, node);
    struct fl_position position = {.line = (int)mark.line + 1, .column = (int)mark.column + 1};

    g_array_append_val(positions, position);
    FL_JSON_EACH (child, node)
        list_positions(reader, child, positions);
}

static bool read_document(struct reader *reader, cJSON *documents, GArray *positions)
{
    g_auto(yaml_event_t) event = {0};
    cJSON *root = next_event(reader, &event) ? read_node(reader, &event, 0) : NULL;

    g_hash_table_remove_all(reader->anchors);
    if (root && !cJSON_IsNull(root))
        list_positions(reader, root, positions);
    g_hash_table_remove_all(reader->position_of_node);
    return cJSON_AddItemToArray(cJSON_IsNull(root) ? reader->spent : documents, root);
}

static bool read_documents(struct reader *reader, cJSON *documents, GArray *positions)
{
    for (;;) {
        g_auto(yaml_event_t) event = {0};
        if (!next_event(reader, &event))
            return false;
        if (event.type == YAML_STREAM_END_EVENT)
            return true;
        if (event.type == YAML_DOCUMENT_START_EVENT && !read_document(reader, documents, positions))
            return false;
    }
}

cJSON *fl_yaml_read(const char *text, size_t length, const struct fl_yaml_rules *rules,
                    GArray *positions, GError **error)
{
    g_autoptr(GHashTable) position_of_node = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) anchors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(cJSON) spent = cJSON_CreateArray();
    g_autoptr(cJSON) documents = cJSON_CreateArray();
    struct reader reader = {.text = text,
                            .rules = rules,
                            .position_of_node = position_of_node,
                            .anchors = anchors,
                            .spent = spent,
                            .error = error};

    yaml_parser_initialize(&reader.parser);
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)text, length);
    bool is_read = read_documents(&reader, documents, positions);
    yaml_parser_delete(&reader.parser);
    return is_read ? g_steal_pointer(&documents) : NULL;
}
