#include "core/scenario/yaml.h"
#include "lib/text.h"

#include <yaml.h>

/* Whatever starts otherwise could be a number, a date or a time to some reader. */
#define PLAIN_START "^(--?[a-z]|[a-z/_$])"
#define RETYPED_WORD "^(y|n|yes|no|on|off|true|false|null)$"
#define NEEDS_CARE "[^ -~]|: | #|[: ]$"

static int append(void *out, unsigned char *bytes, size_t size)
{
    g_string_append_len(out, (const char *)bytes, (gssize)size);
    return true;
}

static int add_scalar(yaml_document_t *document, const char *text, bool is_plain)
{
    return yaml_document_add_scalar(document, NULL, (const yaml_char_t *)text, -1,
                                    is_plain ? YAML_PLAIN_SCALAR_STYLE
                                             : YAML_DOUBLE_QUOTED_SCALAR_STYLE);
}

static int add_text(yaml_document_t *document, const char *text)
{
    return add_scalar(document, text,
                      fl_matches("(?i)" PLAIN_START, text) &&
                          !fl_matches("(?i)" RETYPED_WORD "|" NEEDS_CARE, text));
}

static int add_node(yaml_document_t *document, const cJSON *node)
{
    if (cJSON_IsString(node))
        return add_text(document, node->valuestring);
    if (cJSON_IsArray(node)) {
        int list = yaml_document_add_sequence(document, NULL, YAML_BLOCK_SEQUENCE_STYLE);
        FL_JSON_EACH (item, node)
            yaml_document_append_sequence_item(document, list, add_node(document, item));
        return list;
    }
    if (cJSON_IsObject(node)) {
        int mapping = yaml_document_add_mapping(document, NULL, YAML_BLOCK_MAPPING_STYLE);
        FL_JSON_EACH (member, node) {
            int key = add_text(document, member->string);
            yaml_document_append_mapping_pair(document, mapping, key, add_node(document, member));
        }
        return mapping;
    }
    g_autofree char *word = fl_json_to_text(node);
    return add_scalar(document, word, true);
}

GString *fl_yaml_write(const cJSON *root)
{
    GString *out = g_string_new(NULL);
    yaml_emitter_t emitter;
    yaml_document_t document;

    yaml_emitter_initialize(&emitter);
    yaml_emitter_set_output(&emitter, append, out);
    yaml_emitter_set_unicode(&emitter, true);
    yaml_emitter_set_width(&emitter, -1);
    yaml_document_initialize(&document, NULL, NULL, NULL, true, true);
    add_node(&document, root);
    yaml_emitter_dump(&emitter, &document); /* This frees the document. */
    yaml_emitter_delete(&emitter);
    return out;
}
