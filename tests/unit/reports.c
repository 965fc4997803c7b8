/* The reports of stored results, whole, damaged and hostile; and the axes that they draw. */
#include "lib/io.h"
#include "lib/json_large.h"
#include "lib/result_file.h"
#include "lib/text.h"
#include "lib/units.h"
#include "reports/files.h"
#include "reports/html/evidence.h"
#include "reports/html/scale.h"
#include "reports/provenance.h"
#include "tests/unit/testing.h"

#include <sys/mman.h>
#include <unistd.h>

static const char *const FIXTURES[] = {"tests/fixtures/results/run.json",
                                       "tests/fixtures/results/compare.json"};

/* Whatever the path, the file holds the text that stands for the folder. */
static int open_text(const void *text, G_GNUC_UNUSED const char *path)
{
    int fd = memfd_create("evidence", MFD_CLOEXEC);

    assert_true(fl_write_all(fd, text, strlen(text)));
    assert_int_equal(lseek(fd, 0, SEEK_SET), 0);
    return fd;
}

static GString *render(const cJSON *result,
                       void (*renderer)(GString *out, const struct fl_report_source *source))
{
    GString *out = g_string_new(NULL);

    renderer(out, &(struct fl_report_source){result, open_text, "time,value\n1,5\n2,7\n3,6\n"});
    return out;
}

static cJSON *load(size_t index)
{
    g_autoptr(GError) error = NULL;
    cJSON *result = fl_result_read(FIXTURES[index], &error);

    assert_that(result, "%s", error->message);
    return result;
}

static void assert_renders_cleanly(const cJSON *result)
{
    for (const struct fl_report_file *file = fl_report_files; file->name; file++) {
        g_autoptr(GString) out = render(result, file->render);
        g_autofree char *printable = fl_printable(out->str);
        assert_that(out->len > 0 && g_str_equal(out->str, printable), "%s is not plain text",
                    file->name);
        assert_that(!strstr(out->str, "nan%") && !strstr(out->str, "inf%\""),
                    "%s has a mark without a place", file->name);
    }
}

static void list_nodes(cJSON *parent, GPtrArray *parents, GPtrArray *nodes)
{
    FL_JSON_EACH (node, parent) {
        g_ptr_array_add(parents, parent);
        g_ptr_array_add(nodes, node);
        list_nodes(node, parents, nodes);
    }
}

/* A copy in which one value is this JSON, or for NULL is gone. NULL if there are not so many. */
static cJSON *replace_node(const cJSON *result, guint index, const char *json)
{
    g_autoptr(cJSON) copy = cJSON_Duplicate(result, true);
    g_autoptr(GPtrArray) parents = g_ptr_array_new();
    g_autoptr(GPtrArray) nodes = g_ptr_array_new();

    list_nodes(copy, parents, nodes);
    if (index >= nodes->len)
        return NULL;
    cJSON *node = nodes->pdata[index];
    if (!json)
        cJSON_Delete(cJSON_DetachItemViaPointer(parents->pdata[index], node));
    else if (node->string)
        fl_json_put(parents->pdata[index], node->string, cJSON_Parse(json));
    else
        cJSON_ReplaceItemViaPointer(parents->pdata[index], node, cJSON_Parse(json));
    return g_steal_pointer(&copy);
}

TEST(any_one_damaged_value_is_refused_or_rendered)
{
    static const char *const damages[] = {NULL,    "null",  "\"\"", "-1",
                                          "1e308", "1e999", "[7]",  "{\"a\": null}"};
    int counts[2] = {0};

    EACH_INDEX (fixture, FIXTURES) {
        g_autoptr(cJSON) whole = load(fixture);
        for (guint step = 0;; step++) {
            g_autoptr(cJSON) result = replace_node(whole, step / G_N_ELEMENTS(damages),
                                                   damages[step % G_N_ELEMENTS(damages)]);
            if (!result)
                break;
            bool is_accepted = fl_result_check(result, "file", NULL);
            counts[is_accepted]++;
            if (is_accepted)
                assert_renders_cleanly(result);
        }
    }
    assert_that(counts[false] > 500 && counts[true] > 500, "%d refused, %d rendered", counts[false],
                counts[true]);
}

TEST(parsing_in_parts_agrees_with_cjson)
{
    static const char signs[] = "{}[],:\" 1";
    g_autoptr(GRand) random = g_rand_new_with_seed(6);
    g_autoptr(cJSON) whole = load(1);
    g_autofree char *printed = cJSON_PrintUnformatted(whole);
    int counts[2] = {0};

    for (int i = 0; i < 3000; i++) {
        g_autofree char *text = g_strdup(printed);
        int line;
        text[g_rand_int_range(random, 0, (int)strlen(text))] =
            signs[g_rand_int_range(random, 0, sizeof signs)];
        g_autoptr(cJSON) expected = cJSON_ParseWithOpts(text, NULL, true);
        g_autoptr(cJSON) actual = fl_json_parse_large(text, i % 8, &line);
        assert_that(expected ? cJSON_Compare(actual, expected, true) : !actual, "case %d differs",
                    i);
        counts[expected != NULL]++;
    }
    assert_true(counts[false] > 500 && counts[true] > 500);
}

TEST(a_break_is_placed_even_after_the_text_before_it_is_gone)
{
    g_autoptr(GString) text = g_string_new("[\n");
    int line = 0;

    for (int i = 0; i < 50000; i++)
        g_string_append_printf(text, "%100d,\n", i);
    assert_null(fl_json_parse_large(g_string_append(text, "]")->str, 1, &line));
    assert_int_equal(line, 50002);
}

TEST(damage_is_named_by_its_place)
{
    static const char *const cases[][3] = {
        {"search.entry_above", "2", "file: search.entry_above is damaged"},
        {"verdict", "\"fine\"", "file: verdict is damaged"},
        {"scenarios", "[{\"name\": \"a\"}]", "file: scenarios[0].verdict is damaged or missing"},
        {"kind", "\"replay\"", "upgrade faultlab"},
        {"kind", "\"plan\"", "has no trials"},
        {"kind", "\"diff\"", "file: comparison is damaged"},
    };

    EACH_INDEX (i, cases) {
        g_autoptr(cJSON) result = load(0);
        cJSON *parent = strchr(cases[i][0], '.') ? fl_json_get(result, "search") : result;
        GError *error = NULL;
        fl_json_put(parent, fl_json_follow(result, cases[i][0])->string, cJSON_Parse(cases[i][1]));
        assert_refused(fl_result_check(result, "file", &error), &error, cases[i][2]);
    }
}

/* Words that the result itself defines stay as they are. */
static void append_to_texts(cJSON *parent, const char *suffix)
{
    static const char *const fixed[] = {"verdict", "kind", "status",  "shows",
                                        "high",    "unit", "started", NULL};

    FL_JSON_EACH (node, parent) {
        if (cJSON_IsString(node) && !(node->string && g_strv_contains(fixed, node->string))) {
            g_autofree char *longer = g_strconcat(node->valuestring, suffix, NULL);
            fl_json_become_string(node, longer);
        }
        append_to_texts(node, suffix);
    }
}

static char *skeleton_of(const cJSON *result,
                         void (*renderer)(GString *out, const struct fl_report_source *source))
{
    g_autoptr(GString) out = render(result, renderer);
    GString *skeleton = g_string_new(NULL);

    for (const char *at = out->str; *at; at++)
        if (strchr("<>\"", *at))
            g_string_append_c(skeleton, *at);
    return g_string_free(skeleton, false);
}

TEST(no_text_changes_the_markup_around_it)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(8);
    /* A table lays out short cells in another way. */
    g_autofree char *padding = g_strnfill(30, 'x');

    for (int i = 0; i < 100; i++) {
        g_autoptr(cJSON) plain = load(i % G_N_ELEMENTS(FIXTURES));
        g_autoptr(cJSON) hostile = cJSON_Duplicate(plain, true);
        g_autofree char *noise = random_text(random, "<>\"'&%s\\\n\r\t\x01\x1b\xff\xc3]=/!-", 12);
        g_autofree char *suffix = g_strconcat(padding, noise, NULL);
        append_to_texts(plain, padding);
        append_to_texts(hostile, suffix);
        assert_renders_cleanly(hostile);
        for (int is_page = 0; is_page <= 1; is_page++) {
            g_autofree char *expected =
                skeleton_of(plain, is_page ? fl_html_render : fl_junit_render);
            g_autofree char *actual =
                skeleton_of(hostile, is_page ? fl_html_render : fl_junit_render);
            assert_that(g_str_equal(actual, expected), "the markup changed in case %d", i);
        }
    }
}

TEST(a_comment_stays_within_what_github_takes)
{
    g_autofree char *ticks = g_strnfill(5000, '`');
    g_autoptr(GString) stars = g_string_new(NULL);

    for (int i = 0; i < 3000; i++)
        g_string_append(stars, " *");
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(FIXTURES); i++) {
        g_autoptr(cJSON) result = load(i / 2);
        append_to_texts(result, i % 2 ? ticks : stars->str);
        g_autoptr(GString) out = render(result, fl_markdown_render);
        assert_in_range(out->len, 1, 65536);
    }
}

TEST(the_command_to_run_again_has_the_seed_and_no_folder)
{
    static const char *const cases[][2] = {
        {"[\"fl\", \"run\", \"-o\", \"out\", \"a b\", \"--seed\", \"7\"]",
         "sudo fl run --seed=7 'a b'"},
        {"[\"fl\", \"run\", \"--output=x\", \"--seed=7\", \"--set\", \"a=-o\"]",
         "sudo fl run --seed=7 --set a=-o"},
    };

    EACH_INDEX (i, cases) {
        g_autoptr(cJSON) result = load(0);
        fl_json_put(result, "command", cJSON_Parse(cases[i][0]));
        g_autofree char *command = fl_provenance_command(result);
        assert_string_equal(command, cases[i][1]);
    }
}

TEST(an_axis_holds_its_values_in_order_and_a_linear_one_holds_zero)
{
    static const char *const units[] = {NULL,      "count",    "bytes",
                                        "seconds", "fraction", FL_SCALE_RATIO};
    g_autoptr(GRand) random = g_rand_new_with_seed(3);

    for (int i = 0; i < 20000; i++) {
        bool is_log = i % 2;
        double ends[] = {log_normal(random, 8) * (is_log || i % 3 ? 1 : -1), log_normal(random, 8)};
        struct fl_range range = {fmin(ends[0], ends[1]), fmax(ends[0], ends[1])};
        const char *unit = units[g_rand_int_range(random, 0, G_N_ELEMENTS(units))];
        struct fl_scale scale = is_log ? fl_scale_log(range, unit) : fl_scale_linear(range, unit);
        double low = fl_scale_tick(&scale, 0);
        double high = fl_scale_tick(&scale, scale.steps);
        double slack = 1e-7 * (is_log ? low : high - low);
        assert_in_range(scale.steps, 1, FL_SCALE_STEPS_MAX);
        assert_that(low <= range.min + slack && range.max <= high * (1 + 1e-7) + slack &&
                        (is_log || low <= 0),
                    "%g to %g is drawn from %g to %g", range.min, range.max, low, high);
        assert_true(fl_scale_percent(&scale, range.min) <= fl_scale_percent(&scale, range.max));
        assert_true(fabs(fl_scale_percent(&scale, fl_scale_tick(&scale, 1)) - 100.0 / scale.steps) <
                    1e-6);
    }
}

TEST(ticks_and_times_are_round_and_human)
{
    static const struct {
        struct fl_range range;
        const char *unit;
        const char *labels;
    } cases[] = {
        {{0.003, 0.35}, "seconds", "0|100 ms|200 ms|300 ms|400 ms|"},
        {{1e8, 1.4e8}, "bytes", "0|64 MiB|128 MiB|192 MiB|"},
        {{0, 0}, "count", "0|1|"},
        {{5, 31000}, "count", "0|10k|20k|30k|40k|"},
        {{-3, 3}, NULL, "-4|-2|0|2|4|"},
    };
    static const char *const spans[][2] = {
        {"8.5", "8.5 s"}, {"59.7", "1 min 0 s"}, {"125", "2 min 5 s"}, {"7199", "2 h 0 min"}};

    EACH_INDEX (i, cases) {
        struct fl_scale scale = fl_scale_linear(cases[i].range, cases[i].unit);
        g_autoptr(GString) labels = g_string_new(NULL);
        for (int tick = 0; tick <= scale.steps; tick++) {
            g_autofree char *label = fl_scale_label(&scale, tick);
            g_string_append_printf(labels, "%s|", label);
        }
        assert_string_equal(labels->str, cases[i].labels);
    }
    EACH_INDEX (i, spans) {
        g_autofree char *text = fl_format_span(g_ascii_strtod(spans[i][0], NULL));
        assert_string_equal(text, spans[i][1]);
    }
}

TEST(a_long_series_is_thinned_but_keeps_its_spike)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(4);

    for (int i = 0; i < 20; i++) {
        g_autoptr(GString) text = g_string_new("\xEF\xBB\xBFtime,value\r\n\r\n");
        int count = g_rand_int_range(random, 1, 5000);
        int spike = g_rand_int_range(random, 0, count);
        double peak = 0;
        for (int j = 0; j < count; j++)
            g_string_append_printf(text, "%d,%f\r\n", j, j == spike ? 9 : g_rand_double(random));
        g_string_append(text, "9999,");
        g_autoptr(GArray) points =
            fl_evidence_series(&(struct fl_report_source){NULL, open_text, text->str}, "any");
        assert_in_range(points->len, 1, MIN(count, 502));
        for (guint j = 0; j < points->len; j++) {
            const struct fl_point *point = &g_array_index(points, struct fl_point, j);
            assert_true(point->time < count && (j == 0 || point->time > point[-1].time));
            peak = point->value == 9 ? point->time : peak;
        }
        assert_near(peak, (double)spike);
    }
}

TEST(no_two_junit_cases_share_a_class_and_a_name)
{
    EACH_INDEX (fixture, FIXTURES) {
        g_autoptr(cJSON) result = load(fixture);
        g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
        cJSON *entry = fl_json_first(fl_json_get(result, "scenarios"));
        cJSON *changes = fl_json_get(result, "changes");
        cJSON *list = changes ? changes : fl_json_get(entry, "expectations");
        cJSON_DeleteItemFromObjectCaseSensitive(result, "search");
        for (int i = 0; i < 2; i++)
            assert_true(cJSON_AddItemToArray(list, cJSON_Duplicate(list->child, true)));
        g_autoptr(GString) out = render(result, fl_junit_render);
        g_auto(GStrv) parts = g_regex_split(fl_pattern("<testcase (.*?) time="), out->str, 0);
        for (guint i = 1; i < g_strv_length(parts); i += 2)
            assert_that(g_hash_table_add(seen, parts[i]), "%s is there twice", parts[i]);
        assert_non_null(strstr(out->str, " (3)\" time="));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_one_damaged_value_is_refused_or_rendered),
        cmocka_unit_test(parsing_in_parts_agrees_with_cjson),
        cmocka_unit_test(a_break_is_placed_even_after_the_text_before_it_is_gone),
        cmocka_unit_test(damage_is_named_by_its_place),
        cmocka_unit_test(no_text_changes_the_markup_around_it),
        cmocka_unit_test(a_comment_stays_within_what_github_takes),
        cmocka_unit_test(the_command_to_run_again_has_the_seed_and_no_folder),
        cmocka_unit_test(an_axis_holds_its_values_in_order_and_a_linear_one_holds_zero),
        cmocka_unit_test(ticks_and_times_are_round_and_human),
        cmocka_unit_test(a_long_series_is_thinned_but_keeps_its_spike),
        cmocka_unit_test(no_two_junit_cases_share_a_class_and_a_name),
    };

    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
