#include "lib/json_large.h"

#include "lib/io.h"
#include "lib/text.h"

#include <stdint.h>
#include <sys/mman.h>

struct cursor {
    const char *at;
    const char *end;
    char *kept; /* The text before this has gone back to the kernel. */
    int line_of_kept;
};

static int line_at(const struct cursor *cursor, const char *place)
{
    int line = cursor->line_of_kept;

    for (const char *at = cursor->kept; at < place; at++)
        line += *at == '\n';
    return line;
}

/* Whole MiBs lie on page boundaries, whatever the size of a page. */
static void release_parsed_text(struct cursor *cursor)
{
    char *first = cursor->kept + (-(uintptr_t)cursor->kept & (FL_MIB - 1));

    if (cursor->at - cursor->kept < (ptrdiff_t)(2 * FL_MIB))
        return;
    cursor->line_of_kept = line_at(cursor, first + FL_MIB);
    cursor->kept = first + FL_MIB;
    madvise(first, FL_MIB, MADV_DONTNEED);
}

static char *share(char *owned)
{
    static GHashTable *shared;

    if (!shared)
        shared = g_hash_table_new(g_str_hash, g_str_equal);
    char *valid = g_hash_table_lookup(shared, owned);
    if (valid) {
        cJSON_free(owned);
        return valid;
    }
    valid = g_utf8_validate(owned, -1, NULL) ? owned : g_utf8_make_valid(owned, -1);
    g_hash_table_insert(shared, owned, valid);
    return valid;
}

static void share_strings(cJSON *node)
{
    if (node->string) {
        node->string = share(node->string);
        node->type |= cJSON_StringIsConst;
    }
    if (node->valuestring) {
        node->valuestring = share(node->valuestring);
        node->type |= cJSON_IsReference;
    }
    FL_JSON_EACH (child, node)
        share_strings(child);
}

static bool take(struct cursor *cursor, char sign)
{
    cursor->at += strspn(cursor->at, " \t\r\n");
    if (*cursor->at != sign)
        return false;
    cursor->at++;
    return true;
}

static cJSON *parse_whole(struct cursor *cursor)
{
    cJSON *value = cJSON_ParseWithLengthOpts(cursor->at, (size_t)(cursor->end - cursor->at) + 1,
                                             &cursor->at, false);

    if (value)
        share_strings(value);
    release_parsed_text(cursor);
    return value;
}

static cJSON *parse_value(struct cursor *cursor, int depth)
{
    bool is_object = depth > 0 && take(cursor, '{');
    char closing = is_object ? '}' : ']';

    if (!is_object && (depth == 0 || !take(cursor, '[')))
        return parse_whole(cursor);
    g_autoptr(cJSON) parent = is_object ? cJSON_CreateObject() : cJSON_CreateArray();
    while (!take(cursor, closing)) {
        if (parent->child && !take(cursor, ','))
            return NULL;
        g_autoptr(cJSON) key = is_object ? parse_whole(cursor) : NULL;
        cJSON *member = !is_object || (cJSON_IsString(key) && take(cursor, ':'))
                            ? parse_value(cursor, depth - 1)
                            : NULL;
        if (!member)
            return NULL;
        if (key)
            cJSON_AddItemToObjectCS(parent, key->valuestring, member);
        else
            cJSON_AddItemToArray(parent, member);
    }
    return g_steal_pointer(&parent);
}

cJSON *fl_json_parse_large(char *text, int depth, int *ret_line)
{
    struct cursor cursor = {fl_skip_bom(text), text + strlen(text), text, 1};
    g_autoptr(cJSON) root = parse_value(&cursor, depth);

    if (root && take(&cursor, '\0'))
        return g_steal_pointer(&root);
    *ret_line = line_at(&cursor, cursor.at);
    return NULL;
}
