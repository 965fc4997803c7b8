/* libFuzzer's entry points. FUZZ_TARGET names the parser; without it, this lists them with seeds.
 */
#include "lib/json.h"
#include "lib/text.h"
#include "tests/fuzz/targets.h"

#include <stdint.h>
#include <stdio.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t size_max);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t size_max, unsigned seed);

static const struct fuzz_target *target;

int LLVMFuzzerInitialize(G_GNUC_UNUSED int *argc, G_GNUC_UNUSED char ***argv)
{
    for (target = fuzz_targets; target->name; target++) {
        if (fl_streq(target->name, g_getenv("FUZZ_TARGET"))) {
            g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
            fuzz_set_up();
            return 0;
        }
        g_autofree char *seeds = g_strjoinv(" ", (char **)target->seeds);
        if (!g_getenv("FUZZ_TARGET"))
            printf("%s %s\n", target->name, seeds);
    }
    exit(g_getenv("FUZZ_TARGET") ? EXIT_FAILURE : EXIT_SUCCESS);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GString) input = g_string_new_len((const char *)data, (gssize)size);

    target->accepts(input);
    return 0;
}

/* Adds each node after its parent. */
static void list_nodes(cJSON *parent, GPtrArray *pairs)
{
    FL_JSON_EACH (child, parent) {
        g_ptr_array_add(pairs, parent);
        g_ptr_array_add(pairs, child);
        list_nodes(child, pairs);
    }
}

static cJSON *odd_value(GRand *random)
{
    static const char *const values[] = {
        "null",   "true",   "false",      "0",           "-1",        "0.5",     "1",
        "2",      "65",     "2147483648", "-2147483649", "1e19",      "1e308",   "-1e308",
        "1e-320", "1e999",  "\"\"",       "\"inf\"",     "\"%s%n\"",  "\"../\"", "[]",
        "{}",     "[null]", "[[]]",       "[{}]",        "{\"\":{}}",
    };

    return cJSON_CreateRaw(values[g_rand_int_range(random, 0, G_N_ELEMENTS(values))]);
}

static cJSON *mutated_text(const char *text)
{
    char bytes[256] = "";
    size_t size = MIN(g_strlcpy(bytes, text, sizeof bytes), sizeof bytes - 1);

    bytes[LLVMFuzzerMutate((uint8_t *)bytes, size, sizeof bytes - 1)] = '\0';
    return cJSON_CreateString(bytes);
}

static void change_node(cJSON *parent, cJSON *node, const cJSON *other, GRand *random)
{
    int choice = g_rand_int_range(random, 0, 6);

    if (choice == 0) {
        cJSON_Delete(cJSON_DetachItemViaPointer(parent, node));
    } else if (choice == 1) {
        cJSON_AddItemToObject(parent, other->string ? other->string : "x",
                              cJSON_Duplicate(other, true));
    } else {
        cJSON *value = choice == 2                        ? cJSON_Duplicate(other, true)
                       : choice == 3 && node->valuestring ? mutated_text(node->valuestring)
                                                          : odd_value(random);
        cJSON_free(value->string);
        value->string = g_steal_pointer(&node->string);
        cJSON_ReplaceItemViaPointer(parent, node, value);
    }
}

/* Changing bytes mostly breaks the syntax, so JSON mostly has a node changed. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t size_max, unsigned seed)
{
    g_autofree char *text = g_strndup((const char *)data, size);
    g_autoptr(cJSON) root = seed % 8 ? cJSON_ParseWithOpts(text, NULL, true) : NULL;
    g_autoptr(GPtrArray) pairs = g_ptr_array_new();

    list_nodes(root, pairs);
    if (!pairs->len)
        return LLVMFuzzerMutate(data, size, size_max);
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    int place = 2 * g_rand_int_range(random, 0, (int)pairs->len / 2);
    int other = 2 * g_rand_int_range(random, 0, (int)pairs->len / 2);
    change_node(pairs->pdata[place], pairs->pdata[place + 1], pairs->pdata[other + 1], random);
    g_autofree char *changed = cJSON_PrintUnformatted(root);
    size = changed ? MIN(strlen(changed), size_max) : 0;
    memcpy(data, changed ? changed : "", size);
    return size;
}
