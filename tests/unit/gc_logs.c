#include "lib/jvm/pauses.h"
#include "lib/text.h"
#include "tests/unit/testing.h"

#define TIMES " [Times: user=0.03 sys=0.01, real=0.02 secs] \n"

static const struct example {
    const char *log;
    const char *collector;
    const char *pauses; /* Each one's kind, milliseconds and user time. */
} examples[] = {
    {"0.1: [GC (Allocation Failure)  512K->496K(2048K), 0.0070000 secs]\n"
     "0.2: [Full GC (System.gc())  496K->400K(2048K), 0.0200000 secs]\n",
     NULL, "young 7 nan;full 20 nan;"},
    {"0.1: [GC (Allocation Failure) --[PSYoungGen: 5K->5K(9K)] 7K->9K(20K), 0,0070000 secs]"
     " [Times: user=0,03 sys=0,00, real=0,01 secs]\n",
     "Parallel", "young 7 0.03;"},
    {"0.1: [GC (Allocation Failure) 0.1: [DefNew: 5K->5K(9K), 0.0010000 secs]0.1: [Tenured: "
     "9K->4K(11K), 0.0080000 secs] 14K->4K(20K), [Metaspace: 2K->2K(9K)], 0.0095000 secs]" TIMES,
     "Serial", "full 9.5 0.03;"},
    {"1.0: [GC (CMS Initial Mark) [1 CMS-initial-mark: 5K(9K)] 7K(20K), 0.0010000 secs]" TIMES
     "1.1: [CMS-concurrent-mark: 0.100/0.100 secs] [Times: user=0.50 sys=0.00, real=0.10 secs]\n"
     "1.2: [GC (Allocation Failure) 1.2: [ParNew1.2: [CMS-concurrent-preclean: 0.1/0.1 secs]"
     " [Times: user=0.50 sys=0.00, real=0.10 secs]\n: 5K->1K(9K), 0.0010000 secs] 9K->5K(20K), "
     "0.0020000 secs]" TIMES "1.3: [GC (CMS Final Remark) [YG occupancy: 1 K (9 K)]1.3: [GC (CMS "
     "Final Remark) 1.3: [ParNew\n"
     ": 1K->1K(9K), 0.0010000 secs] 5K->5K(20K), 0.0010000 secs]" TIMES
     "1.3: [Rescan (parallel) , 0.0010000 secs][1 CMS-remark: 5K(9K)] 5K(20K), 0.0030000 "
     "secs]" TIMES,
     "CMS", "initial mark 1 0.03;young 2 0.03;remark 3 0.03;"},
    {"2.0: [GC pause (G1 Evacuation Pause) (young)2.0: [GC concurrent-root-region-scan-end, "
     "0.0500000 secs]\n, 0.0040000 secs]\n   [GC Worker Start (ms): Min: 2.0]\n" TIMES
     "2.1: [GC concurrent-mark-end, 0.1000000 secs]\n"
     "2.2: [GC remark 2.2: [GC ref-proc, 0.0001000 secs], 0.0010000 secs]\n" TIMES
     "2.3: [GC cleanup 9M->9M(64M), 0.0005000 secs]\n",
     "G1", "young 4 0.03;remark 1 0.03;cleanup 0.5 nan;"},
    {"3.0: [Pause Init Mark, start]\n3.0: [Pause Init Mark, 0.250 ms]\n"
     "3.1: [Concurrent marking 9M->9M(64M), 5.000 ms]\n",
     "Shenandoah", "init mark 0.25 nan;"},
    {"[0.1s][info][gc] Using Serial\n[0.2s][info][gc,start] GC(4) Pause Young (Allocation "
     "Failure)\n"
     "[0.3s][info][gc] GC(5) Pause Full (Allocation Failure) 9M->4M(19M) 30.000ms\n"
     "[0.3s][info][gc] GC(4) Pause Young (Allocation Failure) 9M->4M(19M) 31.000ms\n"
     "[0.3s][info][gc,cpu] GC(4) User=0.03s Sys=0.00s Real=0.03s\n",
     "Serial", "full 31 0.03;"},
    {"GC(3) Pause Young (CMS Final Remark) 9M->9M(19M) 2.000ms\n"
     "GC(3) User=0.01s Sys=0.00s Real=0.00s\nGC(2) Pause Remark 9M->9M(19M) 5.000ms\n"
     "GC(2) User=0.03s Sys=0.00s Real=0.01s\n",
     "CMS", "remark 5 0.03;"},
    {"GC(3) Pause Young (Normal) (G1 Evacuation Pause) 9M->9M(19M) 2.000ms\n"
     "GC(2) Pause Remark 9M->9M(19M) 5.000ms\n",
     "G1", "young 2 nan;remark 5 nan;"},
    {"GC(1) Pause Init Mark 0.100ms\nGC(1) Pause Final Roots 0.050ms\n", "Shenandoah",
     "init mark 0.1 nan;final roots 0.05 nan;"},
    {"1.0: [GC [1 CMS-initial-mark: 5K(9K)] 7K(20K), 0.0010000 secs]\n"
     "1.1: [GC [YG occupancy: 1 K (9 K)][1 CMS-remark: 5K(9K)] 5K(20K), 0.0030000 secs]\n"
     "1.2: [Full GC 1.2: [Class Histogram (before full gc): \n   1:  90  4000  [B\n"
     "   2:  5  200  [[Ljava.lang.Object;\n, 0.0100000 secs]1.3: [CMS: 9K->4K(11K), 0.0100000 "
     "secs] 9K->4K(20K), 0.0200000 secs]\n",
     "CMS", "initial mark 1 nan;remark 3 nan;full 20 nan;"},
    {"[0.1s][info][gc] Using The Z Garbage Collector\n"
     "[0.2s][info][gc,phases] GC(0) Y: Pause Mark Start (Major) 0.012ms\n"
     "[0.2s][debug][gc,phases] GC(0) Pause Roots Setup (ZWorker#0) 0.001ms\n"
     "[0.2s][debug][gc,phases] GC(0) Pause Retire TLABS (VM Thread) 0.001ms\n"
     "[0.2s][info][gc,phases] GC(0) O: Pause Mark End 0,020ms\n"
     "[0.3s][info][gc,stats] Phase: Pause Mark End 0.020 / 0.020 ms\n",
     "Z", "mark start 0.012 nan;mark end 0.02 nan;"},
    {"GC(7) Pause Young (Normal) (G1 Evacuation Pause) 9M->4M(19M) 2.500ms\n"
     "GC(6) User=0.90s Sys=0.00s Real=0.50s\nGC(7) User=0.03s Sys=0.00s Real=0.00s\n",
     "G1", "young 2.5 0.03;"},
    {"12:00:01 [GC Monitor] GC(s) took 0.5 secs]\nINFO Using Serial\n[GC] Pause 3.0ms\n", NULL, ""},
};

static void list_pause(const struct fl_gc_pause *pause, void *listing)
{
    g_string_append_printf(listing, "%s %g %g;", pause->kind, pause->seconds * 1000,
                           pause->user_seconds);
}

static struct fl_gc_log_facts parse(const char *text, fl_gc_pause_handler handle, void *data)
{
    fl_gc_log *log = fl_gc_log_new(handle, data);
    g_autoptr(fl_log_lines) lines = fl_log_lines_new(fl_gc_log_read_line, log);

    fl_log_lines_feed(lines, text, strlen(text));
    fl_log_lines_finish(lines);
    return fl_gc_log_finish(log);
}

static void assert_reads_as(const char *text, const struct example *example)
{
    g_autoptr(GString) listing = g_string_new(NULL);
    struct fl_gc_log_facts facts = parse(text, list_pause, listing);

    assert_string_equal(listing->str, example->pauses);
    assert_that(fl_streq(facts.collector, example->collector), "%s in %s", facts.collector, text);
    assert_int_equal(facts.torn_records, 0);
}

TEST(each_collector_is_read_however_its_log_was_saved)
{
    static const char *const line_breaks[] = {"\n", "\r\n", "\n\n", "\n[pod/web-1/app] ",
                                              "\n12:00:00 INFO [main] order 7 took 0.1 secs\n"};

    EACH_INDEX (i, examples)
        EACH_INDEX (j, line_breaks) {
            g_autoptr(GString) text = g_string_new(examples[i].log);
            g_string_replace(text, "\n", line_breaks[j], 0);
            assert_reads_as(text->str, &examples[i]);
        }
}

static void keep_pause(const struct fl_gc_pause *pause, void *kept)
{
    *(struct fl_gc_pause *)kept = *pause;
}

TEST(a_pause_has_its_place_and_its_cause)
{
    struct fl_gc_pause pause;

    parse(
        "\n2024-05-01T10:00:00.123+0200: 4,578: [GC pause (G1 Evacuation Pause) (young), 0.1 secs]",
        keep_pause, &pause);
    assert_string_equal(pause.name, "GC pause (G1 Evacuation Pause) (young)");
    assert_string_equal(pause.time, "2024-05-01T10:00:00.123+0200");
    assert_near(pause.uptime_seconds, 4.578);
    assert_int_equal(pause.line, 2);
    parse("[10.026s][info ][gc  ] GC(0) Pause Full (System.gc()) 16M->4M(61M) 5.423ms", keep_pause,
          &pause);
    assert_string_equal(pause.name, "Pause Full (System.gc())");
    assert_string_equal(pause.time, "");
    assert_near(pause.uptime_seconds, 10.026);
}

TEST(a_torn_record_is_counted_and_costs_no_other)
{
    g_autoptr(GString) listing = g_string_new(NULL);
    struct fl_gc_log_facts facts = parse("0.1: [GC (Allocation Failure) [PSYoungGen: 5K->\n"
                                         "0.2: [GC (Allocation Failure) 5K->1K(9K), 0.002 secs]\n"
                                         "0.3: [Full GC (Ergonomics) [PSYoungGen: 1K->0K(9K)] 0.0",
                                         list_pause, listing);

    assert_string_equal(listing->str, "young 2 nan;");
    assert_int_equal(facts.torn_records, 2);
    assert_int_equal(facts.first_torn_line, 1);
}

static void check_pause(const struct fl_gc_pause *pause, void *pauses)
{
    assert_true(isfinite(pause->seconds) && pause->seconds >= 0);
    assert_true(g_str_is_ascii(pause->name) && g_str_is_ascii(pause->kind));
    fl_pauses_add(pause, pauses);
}

TEST(a_damaged_log_gives_only_possible_pauses)
{
    static const char alphabet[] = "[]() ,.0123456789\n\xff\033:GC";
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    for (int round = 0; round < 5000; round++) {
        g_autoptr(GString) text = g_string_new(examples[round % G_N_ELEMENTS(examples)].log);
        g_autoptr(fl_pauses) pauses = fl_pauses_new();
        g_autoptr(cJSON) figures = cJSON_CreateObject();
        for (int i = 0; i < 4; i++) {
            g_autofree char *noise = random_text(random, alphabet, 4);
            int at = g_rand_int_range(random, 0, (int)text->len - 4);
            g_string_insert(g_string_erase(text, at, g_rand_int_range(random, 0, 4)), at, noise);
        }
        parse(text->str, check_pause, pauses);
        fl_pauses_describe(pauses, figures);
    }
}

TEST(percentiles_are_by_nearest_rank_and_the_worst_come_first)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);

    for (int count = 1; count <= 300; count++) {
        g_autoptr(fl_pauses) pauses = fl_pauses_new();
        g_autoptr(cJSON) figures = cJSON_CreateObject();
        int offset = g_rand_int_range(random, 0, count);
        int expected = count;
        /* 307 is prime, so this is 1 to `count`, shuffled. */
        for (int i = 0; i < count; i++)
            fl_pauses_add(&(struct fl_gc_pause){.seconds = 1 + (offset + i * 307) % count}, pauses);
        fl_pauses_describe(pauses, figures);
        assert_near(fl_json_number(figures, "pause_p50", NAN), ceil(count / 2.0));
        assert_near(fl_json_number(figures, "pause_p99", NAN), ceil(count * 99 / 100.0));
        assert_near(fl_json_number(figures, "pause_total", NAN), count * (count + 1) / 2.0);
        FL_JSON_EACH (pause, fl_json_get(figures, "worst"))
            assert_int_equal(fl_json_get(pause, "pause")->valueint, expected--);
        assert_int_equal(count - expected, MIN(count, 5));
    }
}

TEST(without_pauses_there_are_no_percentiles)
{
    g_autoptr(fl_pauses) pauses = fl_pauses_new();
    g_autoptr(cJSON) figures = cJSON_CreateObject();

    fl_pauses_describe(pauses, figures);
    assert_near(fl_json_number(figures, "pauses", NAN), 0.0);
    assert_null(fl_json_get(figures, "pause_p50"));
    assert_null(fl_json_get(figures, "pause_user_time"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_collector_is_read_however_its_log_was_saved),
        cmocka_unit_test(a_pause_has_its_place_and_its_cause),
        cmocka_unit_test(a_torn_record_is_counted_and_costs_no_other),
        cmocka_unit_test(a_damaged_log_gives_only_possible_pauses),
        cmocka_unit_test(percentiles_are_by_nearest_rank_and_the_worst_come_first),
        cmocka_unit_test(without_pauses_there_are_no_percentiles),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
