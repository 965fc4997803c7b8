#include "lib/jvm/collectors.h"
#include "lib/jvm/final_flags.h"
#include "lib/jvm/flags.h"
#include "lib/jvm/version.h"
#include "tests/unit/testing.h"

TEST(versions_are_read_as_jdks_write_them)
{
    static const char *const cases[][2] = {
        {"1.8.0_472", "8.0.472"},        {"8u191", "8.0.191"}, {"17.0.15+6", "17.0.15"},
        {"11.0.15-internal", "11.0.15"}, {"26-ea", "26"},
    };
    struct fl_jdk_version version;

    EACH_INDEX (i, cases) {
        assert_true(fl_jdk_version_parse(cases[i][0], &version));
        g_autofree char *text = fl_jdk_version_format(&version);
        assert_string_equal(text, cases[i][1]);
    }
    assert_false(fl_jdk_version_parse("latest", &version));
}

TEST(ranges_compare_only_the_parts_written)
{
    /* A range, a version inside it, and one outside. */
    static const char *const cases[][3] = {
        {"17", "17.0.15", "18"},   {"<=17", "17.0.15", "18"},
        {">17", "18", "17.0.15"},  {"8, 11", "11.0.2", "9"},
        {"11-17", "17.0.1", "21"}, {">=8u191 <20", "1.8.0_332", "1.8.0_181"},
        {"21+", "25", "17"},       {">=11.0.17 <12 || >=19", "11.0.30", "17.0.15"},
    };
    struct fl_jdk_version inside;
    struct fl_jdk_version outside;
    GError *error = NULL;

    EACH_INDEX (i, cases) {
        assert_true(fl_jdk_version_parse(cases[i][1], &inside) &&
                    fl_jdk_version_parse(cases[i][2], &outside));
        assert_that(fl_jdk_range_contains(cases[i][0], &inside) &&
                        !fl_jdk_range_contains(cases[i][0], &outside),
                    "%s", cases[i][0]);
    }
    assert_refused(fl_jdk_range_check("17 ||", &error), &error, "not a range");
    assert_refused(fl_jdk_range_check("21-17", &error), &error, "not a range");
    assert_refused(fl_jdk_range_check(">=21 <11", &error), &error, "no version is in");
    assert_refused(fl_jdk_range_check(">17 <18", &error), &error, "no version is in");
    assert_true(fl_jdk_range_check(">17.0.4 <17.0.6", NULL) && fl_jdk_range_check("<9", NULL));
}

TEST(an_alternative_adds_exactly_its_own_versions)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(8);
    int valid = 0;

    for (int i = 0; i < 20000; i++) {
        g_autofree char *range = random_text(random, "12778.u<>=|-+, ", 8);
        g_autofree char *wider = g_strconcat("7 || ", range, NULL);
        struct fl_jdk_version version = {{g_rand_int_range(random, 6, 29)}, 1};
        if (!fl_jdk_range_check(range, NULL))
            continue;
        valid++;
        assert_that(fl_jdk_range_contains(wider, &version) ==
                        (version.parts[0] == 7 || fl_jdk_range_contains(range, &version)),
                    "%s", range);
    }
    assert_true(valid > 1000);
}

static bool check(const char *const *options, GError **error)
{
    g_autoptr(GHashTable) flags =
        fl_jvm_flags_parse("[Global flags]\n"
                           "    uintx MaxHeapSize      := 106954752      {product}\n"
                           "   double MaxRAMPercentage  = 60.000000      {product} {environment}\n"
                           "     bool UseG1GC           = false          {product} {default}\n"
                           "     bool UseSerialGC       = true           {product} {ergonomic}\n");

    assert_string_equal(fl_jvm_collector(flags), "Serial");
    return fl_jvm_check_options(
        options, &(struct fl_jvm_settings){flags, .arguments = "-Da=1 -Db=1 -Db=2"}, error);
}

TEST(a_heap_is_rounded_to_regions_and_its_share_yields_to_a_size)
{
    g_autoptr(GHashTable) flags =
        fl_jvm_flags_parse("[Global flags]\n"
                           "   size_t MaxHeapSize       = 637534208      {product}\n"
                           "   size_t G1HeapRegionSize  = 16777216       {product}\n"
                           "   double MaxRAMPercentage  = 60.000000      {product}\n");
    const char *share = "-XX:MaxRAMPercentage=60";
    struct fl_jvm_settings jvm = {flags, .arguments = "-XX:MaxRAMPercentage=60 -Xmx600m"};
    GError *error = NULL;

    assert_true(fl_jvm_check_options((const char *[]){share, "-Xmx600m", NULL}, &jvm, NULL));
    assert_refused(fl_jvm_check_options((const char *[]){share, NULL}, &jvm, &error), &error,
                   "-Xmx600m overrides it");
}

TEST(options_must_have_taken_effect)
{
    static const char *const failures[][2] = {
        {"-XX:+UseG1GC", "runs with UseG1GC=false"},
        {"-Xmx1g", "MaxHeapSize=106954752"},
        {"-XX:+Gone", "has no flag Gone"},
        {"-Db=1", "a later option overrides it"},
        {"-Dc=1", "did not receive it"},
    };
    GError *error = NULL;

    assert_true(check((const char *[]){"-Xmx1g", "-Xmx101m", "-XX:MaxRAMPercentage=60",
                                       "-XX:-UseG1GC", "-Da=1", NULL},
                      NULL));
    EACH_INDEX (i, failures)
        assert_refused(check((const char *[]){failures[i][0], NULL}, &error), &error,
                       failures[i][1]);
}

TEST(a_value_may_be_aligned_or_added_to_but_not_overridden)
{
    static const struct {
        const char *option;
        const char *later;
        const char *row; /* What the JVM then lists, after the type. */
        int jdk;
        bool has_effect;
    } cases[] = {
        {"-XX:G1HeapRegionSize=4m", "-XX:G1HeapRegionSize=32m", "G1HeapRegionSize = 33554432", 17,
         false},
        {"-XX:G1HeapRegionSize=1m", "-XX:G1HeapRegionSize=2m", "G1HeapRegionSize = 2097152", 17,
         false},
        {"-XX:G1HeapRegionSize=4m", "", "G1HeapRegionSize = 33554432", 17, false},
        {"-XX:G1HeapRegionSize=3m", "", "G1HeapRegionSize = 2097152", 11, true},
        {"-XX:G1HeapRegionSize=3m", "", "G1HeapRegionSize = 4194304", 17, true},
        {"-Xmx1020m", "-XX:MaxHeapSize=1g", "MaxHeapSize = 1073741824", 17, false},
        {"-Xmx1g", "-Xmx1024m", "MaxHeapSize = 1073741824", 17, true},
        {"-Xmx101m", "-Dchild=-server -Xmx1g", "MaxHeapSize = 106954752", 17, true},
        {"-Xss512k", "", "ThreadStackSize = 512", 17, true},
        {"-Xss512k", "-Xss1m", "ThreadStackSize = 1024", 17, false},
        {"-XX:CompressedClassSpaceSize=100m", "", "CompressedClassSpaceSize = 117440512", 25, true},
        {"-XX:CompressedClassSpaceSize=100m", "-XX:CompressedClassSpaceSize=112m",
         "CompressedClassSpaceSize = 117440512", 25, false},
        {"-XX:HeapDumpPath=/tmp", "-XX:HeapDumpPath=/tmp/x", "HeapDumpPath = /tmp/x", 17, false},
        {"-XX:HeapDumpPath=/a b", "", "HeapDumpPath = /a b {product}", 17, true},
        {"-XX:OnError=a", "-XX:OnError=b", "OnError := a\n   OnError += b {product}", 8, true},
        {"-XX:OnError=b", "", "OnError = a\n   OnError += b {product}", 17, true},
        {"-XX:FlightRecorderOptions:stackdepth=128", "", "FlightRecorderOptions = stackdepth=128",
         17, true},
        {"-XX:StartFlightRecording:name=a", "-XX:StartFlightRecording",
         "StartFlightRecording = dumponexit=false", 17, true},
        {"-XX:+TraceClassLoading", "", "", 11, true},
        {"-XX:+TraceClassLoading", "-XX:-TraceClassLoading", "", 11, false},
        {"-XX:+TraceClassLoading", "", "", 17, false},
    };

    EACH_INDEX (i, cases) {
        g_autofree char *listing = g_strconcat(" type ", cases[i].row, NULL);
        g_autofree char *arguments = g_strjoin(" ", cases[i].option, cases[i].later, NULL);
        g_autoptr(GHashTable) flags = fl_jvm_flags_parse(listing);
        struct fl_jvm_settings jvm = {flags, arguments, {{cases[i].jdk}, 1}};
        assert_that(fl_jvm_check_options((const char *[]){cases[i].option, NULL}, &jvm, NULL) ==
                        cases[i].has_effect,
                    "%s on JDK %d", arguments, cases[i].jdk);
    }
}

TEST(a_heap_that_its_share_did_not_size_is_explained)
{
    /* The arguments, the heap in MiB, and part of the explanation. */
    static const struct {
        const char *arguments;
        int heap_mib;
        const char *phrase;
    } cases[] = {
        {"-XX:MaxRAMPercentage=75.0", 100, "by MinRAMPercentage"},
        {"-XX:MaxRAMPercentage=75.0", 124, "by MinRAMPercentage"},
        {"-XX:MaxRAMPercentage=10.0", 126, "floor"},
        {"-XX:MaxRAMPercentage=25.0", 128, NULL},
        {"-XX:MaxRAMPercentage=60.0 -XX:MinRAMPercentage=60.0", 120, NULL},
        {"-XX:MaxRAMPercentage=75.0 -Xmx100m", 100, NULL},
        {"", 100, NULL},
    };

    EACH_INDEX (i, cases) {
        g_autofree char *listing =
            g_strdup_printf("size_t MaxHeapSize = %d", cases[i].heap_mib << 20);
        g_autoptr(GHashTable) flags = fl_jvm_flags_parse(listing);
        const char *text = fl_jvm_explain_small_heap(
            &(struct fl_jvm_settings){flags, .arguments = cases[i].arguments});
        assert_that(cases[i].phrase ? text && strstr(text, cases[i].phrase) : !text, "case %zu", i);
    }
}

TEST(jdk_8_reads_1023_bytes_and_64_options)
{
    const struct fl_jdk_version old = {{8}, 1};
    g_autofree char *long_text = g_strnfill(1024, 'x');
    g_autoptr(GString) many = g_string_new(" -Da=\"b 'c\"  -Dd='e f'");
    GError *error = NULL;

    assert_true(fl_jvm_check_tool_options(long_text + 1, &old, NULL));
    assert_true(fl_jvm_check_tool_options(long_text, &(struct fl_jdk_version){{11}, 1}, NULL));
    assert_refused(fl_jvm_check_tool_options(long_text, &old, &error), &error, "1024 bytes");
    for (int count = 2; count < 64; count++)
        g_string_append(many, " -ea");
    assert_true(fl_jvm_check_tool_options(many->str, &old, NULL));
    g_string_append(many, " -ea");
    assert_refused(fl_jvm_check_tool_options(many->str, &old, &error), &error, "65 options");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(versions_are_read_as_jdks_write_them),
        cmocka_unit_test(ranges_compare_only_the_parts_written),
        cmocka_unit_test(an_alternative_adds_exactly_its_own_versions),
        cmocka_unit_test(a_heap_is_rounded_to_regions_and_its_share_yields_to_a_size),
        cmocka_unit_test(options_must_have_taken_effect),
        cmocka_unit_test(a_value_may_be_aligned_or_added_to_but_not_overridden),
        cmocka_unit_test(a_heap_that_its_share_did_not_size_is_explained),
        cmocka_unit_test(jdk_8_reads_1023_bytes_and_64_options),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
