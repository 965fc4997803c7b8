#include "core/neighbors/tool.h"

#include "core/scenario/values.h"
#include "tests/unit/testing.h"

#define STATUS(count)                                                                              \
    "{\n  \"timestamp_ms\" : " #count                                                              \
    "500,\n  \"jobs\" : [\n    {\n      \"mixed\" : {\"total_ios\" : 999, "                        \
    "\"lat_ns\" : {\"mean\" : 2500000, \"N\" : " #count "0}}\n    }\n  ]\n}\n"
#define NOTE "note: a remark of fio's\n"
#define BROKEN "{\n  \"jobs\" : [fio: terminating on signal 15\n}\n"

/* Feeds the text in random pieces, and returns what is left for the log. */
static char *sift(struct fl_tool_job *job, const char *text, GRand *random)
{
    GString *log = g_string_new(NULL);

    while (*text) {
        int size = g_rand_int_range(random, 1, (int)MIN(strlen(text), 100) + 1);
        g_autoptr(GString) output = g_string_new_len(text, size);
        fl_tool_fio.sift(job, output);
        g_string_append(log, output->str);
        text += size;
    }
    return g_string_free(log, false);
}

TEST(fios_last_report_before_the_stop_counts_however_its_output_is_cut)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(cJSON) options = cJSON_Parse("{\"bs\": 512}");

    for (int round = 0; round < 500; round++) {
        g_autoptr(GString) unread = g_string_new(NULL);
        g_autoptr(cJSON) figures = cJSON_CreateObject();
        g_autoptr(cJSON) first = cJSON_Parse(STATUS(1));
        struct fl_tool_job job = {.options = options, .unread = unread, .first_status = first};
        g_autofree char *log = sift(&job, NOTE STATUS(2) STATUS(5) BROKEN NOTE, random);
        job.is_stopped = true;
        g_autofree char *last = sift(&job, STATUS(9), random);

        assert_string_equal(log, NOTE BROKEN NOTE);
        assert_string_equal(last, "");
        assert_true(fl_tool_fio.report(&job, figures, NULL));
        assert_near(fl_json_number(figures, "operations", NAN), 40.0);
        assert_near(fl_json_number(figures, "iops", NAN), 10.0);
        assert_near(fl_json_number(figures, "bandwidth", NAN), 5120.0);
        assert_near(fl_json_number(figures, "latency_mean", NAN), 0.0025);
        assert_null(fl_json_get(figures, "latency_p99"));
        cJSON_Delete(job.status);
    }
}

TEST(sizes_mean_what_the_tools_users_expect)
{
    static const struct {
        const char *text;
        double bytes;
    } cases[] = {{"4k", 4096},    {"4K", 4096},   {"4kb", 4096},   {"4KiB", 4096},   {"4Ki", 4096},
                 {" 4 k ", 4096}, {"4096", 4096}, {"2m", 2 << 20}, {"1.5G", 3 << 29}};

    EACH_INDEX (i, cases) {
        g_autoptr(cJSON) value = cJSON_CreateString(cases[i].text);
        assert_that(
            fl_value_normalize(&(struct fl_field){.type = FL_FIELD_TOOL_SIZE}, value, "/", NULL),
            "%s", cases[i].text);
        assert_near(value->valuedouble, cases[i].bytes);
    }
}

TEST(a_switch_is_a_bool_or_a_number)
{
    g_autoptr(cJSON) values = cJSON_Parse("[false, true, 0, 1, \"0\", \"1.0\"]");
    int index = 0;

    FL_JSON_EACH (value, values) {
        assert_true(
            fl_value_normalize(&(struct fl_field){.type = FL_FIELD_SWITCH}, value, "/", NULL));
        assert_int_equal(value->valuedouble, index++ % 2);
    }
}

/* Free text could name a file, a command or an address. */
TEST(no_option_takes_free_text)
{
    for (const struct fl_tool *const *tool = fl_tools; *tool; tool++)
        for (const struct fl_field *option = (*tool)->options; option->name; option++)
            assert_that(option->type == FL_FIELD_COUNT || option->type == FL_FIELD_CHOICE ||
                            option->type == FL_FIELD_TOOL_SIZE || option->type == FL_FIELD_SWITCH,
                        "%s", option->name);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fios_last_report_before_the_stop_counts_however_its_output_is_cut),
        cmocka_unit_test(sizes_mean_what_the_tools_users_expect),
        cmocka_unit_test(a_switch_is_a_bool_or_a_number),
        cmocka_unit_test(no_option_takes_free_text),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
