#include "core/scenario/document.h"
#include "tests/unit/testing.h"

static cJSON *parse(fl_document *document, const char *text, GError **error)
{
    return fl_document_parse(document, text, strlen(text), error);
}

static cJSON *random_value(GRand *random, int depth)
{
    int kind = g_rand_int_range(random, 0, depth ? 6 : 4);
    g_autofree char *text = random_text(random, "ab\"\\/\n\t\x01 {},:", 6);

    if (kind < 2)
        return kind ? cJSON_CreateTrue() : cJSON_CreateNull();
    if (kind < 4)
        return kind == 2 ? cJSON_CreateString(text)
                         : cJSON_CreateNumber(g_rand_int_range(random, -9999, 9999) / 64.0);
    cJSON *parent = kind == 4 ? cJSON_CreateArray() : cJSON_CreateObject();
    for (int left = g_rand_int_range(random, 0, 5); left > 0; left--) {
        g_autofree char *key = g_strdup_printf("%s%d", text, left);
        cJSON_AddItemToObject(parent, key, random_value(random, depth - 1));
    }
    return parent;
}

TEST(valid_json_is_read_whole)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(6);

    for (int i = 0; i < 3000; i++) {
        g_autoptr(fl_document) document = fl_document_new("f");
        g_autoptr(cJSON) original = random_value(random, 4);
        g_autofree char *text = i % 2 ? cJSON_Print(original) : cJSON_PrintUnformatted(original);
        g_autoptr(cJSON) parsed = parse(document, text, NULL);
        assert_that(cJSON_Compare(original, parsed, true), "%s", text);
    }
}

TEST(damaged_json_is_read_or_refused_with_a_place)
{
    static const char damage[] = "\"\\,:{}[]0-.eu \n\xff";
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    g_autoptr(GRegex) placed = g_regex_new("^f:\\d+:\\d+: ", G_REGEX_RAW, 0, NULL);
    int refused = 0;

    for (int i = 0; i < 10000; i++) {
        g_autoptr(fl_document) document = fl_document_new("f");
        g_autoptr(cJSON) original = random_value(random, 3);
        g_autofree char *text = cJSON_PrintUnformatted(original);
        g_autoptr(GError) error = NULL;
        text[g_rand_int_range(random, 0, (int)strlen(text))] =
            damage[g_rand_int_range(random, 0, sizeof damage)];
        g_autoptr(cJSON) parsed = parse(document, text, &error);
        assert_that(parsed || g_regex_match(placed, error->message, 0, NULL), "%s", text);
        refused += !parsed;
    }
    assert_in_range(refused, 5000, 9900);
}

TEST(what_cjson_would_let_through_is_refused)
{
    static const char *const cases[][2] = {
        {"[1.]", "f:1:2:"},          {"[1e999]", "f:1:2:"},
        {"[\"\\ud800\"]", "f:1:3:"}, {"[\"\\u12\"]", "f:1:3:"},
        {"[\"a\tb\"]", "f:1:4:"},    {"{}\r\n\r\nx", "f:3:1:"},
        {"[\"é\", 'a']", "f:1:7:"},  {"{\"a\": {\"b\": 1, \"\\u0062\": 2}}", "f:1:16: a.b: dupl"},
    };

    EACH_INDEX (i, cases) {
        g_autoptr(fl_document) document = fl_document_new("f");
        GError *error = NULL;
        g_autoptr(cJSON) parsed = parse(document, cases[i][0], &error);
        assert_refused(parsed != NULL, &error, cases[i][1]);
    }
}

TEST(patches_merge_objects_replace_the_rest_and_keep_places)
{
    g_autoptr(fl_document) document = fl_document_new("f");
    g_autoptr(cJSON) target = parse(
        document, "{\"k\": {\"kept\": 1, \"gone\": 2, \"list\": [1, 2], \"plain\": 3}}", NULL);
    g_autoptr(cJSON) patch = parse(
        document, "{\"k\": {\"gone\": null,\n\"list\": [null], \"plain\": {\"a\": null}}}", NULL);

    fl_document_patch(document, target, fl_json_get(patch, "k"));
    g_autofree char *merged = cJSON_PrintUnformatted(target);
    g_autofree char *place = fl_document_locate(document, fl_json_get(target->child, "list"));
    assert_string_equal(merged, "{\"k\":{\"kept\":1,\"list\":[null],\"plain\":{}}}");
    assert_string_equal(place, "f:2:1: k.list");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(valid_json_is_read_whole),
        cmocka_unit_test(damaged_json_is_read_or_refused_with_a_place),
        cmocka_unit_test(what_cjson_would_let_through_is_refused),
        cmocka_unit_test(patches_merge_objects_replace_the_rest_and_keep_places),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
