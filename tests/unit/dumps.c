#include "lib/jvm/connections.h"
#include "lib/jvm/dump_series.h"
#include "lib/jvm/locks.h"
#include "lib/jvm/pools.h"
#include "lib/jvm/waits.h"
#include "reports/findings.h"
#include "tests/unit/testing.h"

#define BANNER "Full thread dump OpenJDK 64-Bit Server VM (17.0.15+6 mixed mode):\n"
#define END "\nJNI global refs: 4, weak refs: 0\n"
#define TIMED_THREAD(name, id, cpu, state)                                                         \
    "\n\"" name "\" prio=5" cpu " tid=0x" id " nid=0x" id "\n   java.lang.Thread.State: " state "\n"
#define THREAD(name, id, state) TIMED_THREAD(name, id, "", state)
#define AT(method) "\tat " method "(Source.java:1)\n"
#define MONITOR(verb, address) "\t- " verb " <0x" address "> (a java.lang.Object)\n"
#define PARKED(address, class)                                                                     \
    AT("jdk.internal.misc.Unsafe.park")                                                            \
    "\t- parking to wait for  <0x" address "> (a java.util.concurrent." class ")\n"
#define REENTRANT "locks.ReentrantLock$NonfairSync"
#define OWNS(address)                                                                              \
    "\n   Locked ownable synchronizers:\n\t- <0x" address "> (a java.util.concurrent." REENTRANT   \
    ")\n"

/* clang-format off */
#define BLOCKED(id, address)                                                                       \
    THREAD("http-" id, id, "BLOCKED") AT("app.Keys.find") MONITOR("waiting to lock", address)

/* The zip-open incident: a thread opens jar after jar inside a map's lock. */
#define OPENING(cpu, jar, map)                                                                     \
    TIMED_THREAD("http-1", "1", cpu, "RUNNABLE")                                                   \
    "\tat java.util.zip.ZipFile.open(Native Method)\n"                                             \
    AT("java.util.jar.JarFile.<init>")                                                             \
    AT("org.apache.tomcat.util.compat.JreCompat.jarFileNewInstance")                               \
    AT("org.apache.catalina.webresources.AbstractArchiveResourceSet.openJarFile")                  \
    MONITOR("locked", jar)                                                                         \
    AT("org.apache.catalina.webresources.CachedResource.validateResources")                        \
    AT("java.util.concurrent.ConcurrentHashMap.compute")                                           \
    MONITOR("locked", map)                                                                         \
    AT("app.Keys.find")
#define CONVOY(cpu, jar, map) BANNER OPENING(cpu, jar, map) BLOCKED("2", map) BLOCKED("3", map) END
#define ZIP_OPEN CONVOY("", "b1", "a0")
/* clang-format on */

enum {
    ROUNDS = 300,
    GRAPH_THREADS = 12,
};

static GPtrArray *parse(const char *text)
{
    GPtrArray *dumps = fl_dumps_new();

    fl_dumps_parse(dumps, "test", text, strlen(text));
    return dumps;
}

static cJSON *finding_in(const char *text)
{
    g_autoptr(GPtrArray) dumps = parse(text);

    return fl_locks_finding(dumps);
}

static const cJSON *detail(const cJSON *finding, const char *key)
{
    return fl_json_get(fl_json_get(finding, "details"), key);
}

static void assert_holder(const char *text, const char *name, int waiters)
{
    g_autoptr(cJSON) finding = finding_in(text);

    assert_non_null(finding);
    assert_that(g_strcmp0(fl_json_string(detail(finding, "holder"), "name"), name) == 0 &&
                    detail(finding, "waiters")->valueint == waiters,
                "%s", fl_json_string(finding, "summary"));
}

static void assert_says(const char *text, const char *phrase)
{
    assert_that(strstr(text, phrase), "\"%s\" lacks \"%s\"", text, phrase);
}

/* Also checks that it is safe and fits. */
static char *render(const cJSON *finding)
{
    GString *out = g_string_new(NULL);
    int column = 0;

    fl_findings_render(out, "Found: ", finding);
    assert_true(g_utf8_validate(out->str, -1, NULL));
    for (const char *at = out->str; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        column = character == '\n' ? 0 : column + !g_unichar_iszerowidth(character);
        assert_that(column <= 80 && (character == '\n' || !g_unichar_iscntrl(character)), "%s",
                    out->str);
    }
    return g_string_free(out, false);
}

TEST(the_summary_names_the_frame_that_locks)
{
    g_autoptr(cJSON) finding = finding_in(ZIP_OPEN);
    g_autofree char *text = render(finding);

    assert_string_equal(fl_json_string(finding, "kind"), "lock_holder");
    assert_string_equal(fl_json_string(finding, "summary"),
                        "Thread \"http-1\" holds the Object monitor 0x00000000000000a0 while in "
                        "ZipFile.open, under JreCompat.jarFileNewInstance and "
                        "AbstractArchiveResourceSet.openJarFile; 2 threads wait behind it.");
    assert_null(detail(finding, "moved"));
    assert_says(text, "CachedResource.validateResources:1\n");
    assert_says(text, "locked Object 0x00000000000000a0 (contended)\n  at app.Keys.find:1\n");
}

TEST(movement_is_judged_by_addresses_and_frames)
{
    /* clang-format off */
    static const struct {
        const char *dumps;
        const char *moved;
        const char *evidence;
    } cases[] = {
        {ZIP_OPEN ZIP_OPEN, "false", "none"},
        {ZIP_OPEN CONVOY("", "b2", "a0"), "true", "address"},
        {ZIP_OPEN ZIP_OPEN CONVOY("", "b2", "a0"), "true", "address"},
        {ZIP_OPEN CONVOY("", "c1", "c0"), NULL, "unclear"},
        {ZIP_OPEN CONVOY("", "c1", "c0") CONVOY("", "c2", "c0"), "true", "address"},
        {CONVOY(" cpu=1.50ms", "b1", "a0") CONVOY(" cpu=1,50ms", "c1", "c0"), "false", "only_gc"},
        {CONVOY(" cpu=1.50ms", "b1", "a0") CONVOY(" cpu=1.51ms", "b2", "a0"), "true", "address"},
        {ZIP_OPEN BANNER THREAD("http-1", "1", "RUNNABLE") AT("app.Keys.parse")
             MONITOR("locked", "a0") END, "true", "frames"},
        {ZIP_OPEN BANNER THREAD("http-1", "1", "RUNNABLE") AT("app.Main.idle") END,
         "true", "released"},
        {BANNER THREAD("http-1", "1", "RUNNABLE") AT("app.Main.idle") END ZIP_OPEN,
         "true", "arrived"},
        {ZIP_OPEN BANNER OPENING("", "b1", "a0") THREAD("http-2", "2", "RUNNABLE") END,
         "true", "waiters"},
        {ZIP_OPEN BANNER THREAD("http-1", "1", "RUNNABLE") AT("app.CutShort.here"), NULL, NULL},
        {ZIP_OPEN BANNER THREAD("http-1", "99", "RUNNABLE") AT("other.Jvm.run") END, NULL, NULL},
    };
    /* clang-format on */

    EACH_INDEX (i, cases) {
        g_autoptr(cJSON) finding = finding_in(cases[i].dumps);
        g_autofree char *moved =
            detail(finding, "moved") ? fl_json_to_text(detail(finding, "moved")) : NULL;
        const char *evidence = fl_json_string(detail(finding, "movement"), "evidence");
        assert_that(!g_strcmp0(moved, cases[i].moved) && !g_strcmp0(evidence, cases[i].evidence),
                    "case %zu: %s", i, fl_json_string(finding, "summary"));
    }
}

/* clang-format off */
TEST(the_place_that_most_dumps_show_is_described)
{
    g_autoptr(cJSON) finding = finding_in(ZIP_OPEN CONVOY("", "b2", "a0")
        BANNER THREAD("http-1", "1", "RUNNABLE") AT("app.Keys.parse") MONITOR("locked", "a0")
        BLOCKED("2", "a0") BLOCKED("3", "a0") BLOCKED("4", "a0") END);

    assert_says(fl_json_string(finding, "summary"), "openJarFile; 2 threads wait");
}

TEST(idle_threads_are_no_contention)
{
    assert_null(finding_in(BANNER
        THREAD("a", "1", "WAITING") PARKED("a0", "locks.AbstractQueuedSynchronizer$ConditionObject")
        THREAD("b", "2", "WAITING") PARKED("b0", "SynchronousQueue$TransferStack")
        THREAD("c", "3", "WAITING") PARKED("c0", "ForkJoinPool")
        THREAD("d", "4", "WAITING") PARKED("d0", "CountDownLatch$Sync")
        THREAD("e", "5", "WAITING") AT("java.lang.Object.wait")
            MONITOR("waiting to re-lock in wait()", "e0") END));
}

TEST(object_wait_gives_the_monitor_up)
{
    assert_holder(BANNER
        THREAD("sleeper", "1", "WAITING") AT("java.lang.Object.wait") MONITOR("waiting on", "a0")
            AT("app.Queue.take") MONITOR("locked", "a0")
        THREAD("compiled", "2", "WAITING") AT("java.lang.Object.wait")
            "\t- waiting on <no object reference available>\n"
            AT("app.Queue.take") MONITOR("locked", "a0")
        THREAD("notified", "3", "BLOCKED") AT("java.lang.Object.wait") MONITOR("waiting on", "a0")
            AT("app.Queue.take") MONITOR("locked", "a0")
        THREAD("owner", "4", "RUNNABLE") AT("app.Queue.put") MONITOR("locked", "a0") END,
        "owner", 1);
}

TEST(a_chain_counts_against_the_holder_at_its_end)
{
    assert_holder(BANNER BLOCKED("1", "a0") BLOCKED("2", "a0")
        THREAD("middle", "3", "WAITING") PARKED("b0", REENTRANT)
            AT("app.Keys.find") MONITOR("locked", "a0")
        THREAD("culprit", "4", "RUNNABLE") AT("app.Disk.read") OWNS("b0") END,
        "culprit", 3);
}

TEST(an_unknown_holder_comes_with_its_reason)
{
    static const char *const cases[][2] = {
        {BANNER THREAD("a", "1", "WAITING") PARKED("a0", REENTRANT) END, "Thread.print -l"},
        {BANNER BLOCKED("1", "a0"), "cut short"},
        {BANNER THREAD("a", "1", "WAITING") PARKED("a0", "locks.StampedLock") END, "no owner"},
        {BANNER BLOCKED("1", "a0") END, "changing hands"},
        {BANNER THREAD("a", "1", "WAITING") PARKED("a0", "locks.ReentrantReadWriteLock$FairSync")
             OWNS("b0") END, "readers"},
    };

    EACH_INDEX (i, cases) {
        g_autoptr(cJSON) finding = finding_in(cases[i][0]);
        assert_true(cJSON_IsNull(detail(finding, "holder")));
        assert_says(fl_json_string(finding, "summary"), cases[i][1]);
    }
}

TEST(names_may_hold_anything)
{
    static const char *const cases[][2] = {
        {"say \"hi\" tid=0x9", "say \"hi\" tid=0x9"}, {"two\nlines", "two lines"},
        {"job #011", "job #011"}, {"caf\xE9", "caf\xEF\xBF\xBD"}, {"", ""},
    };

    EACH_INDEX (i, cases) {
        g_autofree char *text = g_strdup_printf(BANNER THREAD("%s", "1", "RUNNABLE")
            AT("app.Keys.find") MONITOR("locked", "a0") BLOCKED("2", "a0") END, cases[i][0]);
        assert_holder(text, cases[i][1], 1);
    }
}

TEST(a_logged_exception_adds_no_frames)
{
    g_autoptr(GPtrArray) dumps = parse(BANNER THREAD("a", "1", "RUNNABLE") AT("app.Disk.read")
        "java.io.IOException: closed\n" AT("other.Client.send") AT("java.lang.Thread.run")
        AT("app.Main.work") END);
    const struct fl_thread *thread = ((const struct fl_dump *)dumps->pdata[0])->threads->pdata[0];

    assert_int_equal(thread->frames->len, 2);
    assert_says(thread->frames->pdata[1], "app.Main.work");
}

TEST(pools_are_told_apart_by_their_last_number)
{
    g_autoptr(GPtrArray) dumps = parse(BANNER
        THREAD("pool-1-thread-1", "1", "WAITING") THREAD("pool-1-thread-12", "2", "BLOCKED")
        THREAD("pool-2-thread-1", "3", "WAITING") THREAD("pool-3-thread-1", "4", "WAITING")
        THREAD("log4j", "5", "RUNNABLE") END);
    g_autoptr(cJSON) pools = fl_pools_count(dumps->pdata[0]);
    g_autofree char *text = fl_json_to_text(pools);

    assert_string_equal(g_strdelimit(text, "\"", '\''),
        "[{'name':'pool-*-thread-*','threads':2,'states':{'WAITING':2}},"
        "{'name':'pool-1-thread-*','threads':2,'states':{'WAITING':1,'BLOCKED':1}},"
        "{'name':'log4j','threads':1,'states':{'RUNNABLE':1}}]");
}

TEST(a_pools_label_leaves_out_what_differs_between_runs)
{
    g_autoptr(GPtrArray) dumps = parse(BANNER
        THREAD("http-nio-8080-exec-1", "1", "WAITING") THREAD("http-nio-8080-exec-2", "2", "WAITING")
        THREAD("http-nio-8443-exec-1", "3", "WAITING") THREAD("G1 Conc#0", "4", "WAITING")
        THREAD("<b>-5f3a9c0e-77aa", "5", "WAITING") THREAD("main", "6", "RUNNABLE")
        THREAD("42", "7", "WAITING") END);
    g_autoptr(cJSON) pools = fl_pools_count_by_label(dumps->pdata[0]);
    g_autofree char *text = fl_json_to_text(pools);

    assert_string_equal(text, "{\"http-nio-exec\":3,\"b\":1,\"G1-Conc\":1}");
}

TEST(a_jvms_dumps_are_put_in_order_without_copies)
{
    g_autoptr(GPtrArray) dumps = parse(
        CONVOY(" elapsed=10.00s", "b2", "a0") BANNER BLOCKED("99", "a0") END
        CONVOY(" elapsed=9.00s", "b1", "a0") CONVOY(" elapsed=10.00s", "b2", "a0"));
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) jvms = fl_dumps_by_jvm(dumps, warnings);
    const GPtrArray *series = jvms->pdata[0];

    assert_int_equal(jvms->len, 2);
    assert_int_equal(warnings->len, 1);
    assert_int_equal(series->len, 2);
    assert_ptr_equal(series->pdata[0], dumps->pdata[2]);
}
/* clang-format on */

TEST(a_log_does_not_change_the_finding)
{
    /* What comes before each line, what after it, and what stands for a tab. */
    static const char *const logs[][3] = {
        {"", "\r\n", "\t"},
        {"\xEF\xBB\xBF", "\n\n", "\xC2\xA0\xC2\xA0"},
        {"INFO   | jvm 1    | 2024/05/01 10:00:00 | ", "\n", "\t"},
        {"\033[36mweb_1  |\033[0m ", "\033[0m\n", "\t"},
        {"May  1 10:00:00 node java[42]: ", "\nMay  1 10:00:00 node cron[7]: tick\n", "#011"},
        {"2024-05-01T10:00:00.1Z stdout P ",
         "\n2024-05-01T10:00:00.1Z stderr F \tat other.Client.send(Client.java:1)\n"
         "2024-05-01T10:00:00.1Z stdout F\n",
         "\t"},
        {"{\"log\":\"", "\\n\",\"stream\":\"stdout\"}\n", "\\t"},
    };
    const char *plain = ZIP_OPEN CONVOY("", "b2", "a0");
    g_autoptr(cJSON) expected = finding_in(plain);

    EACH_INDEX (i, logs) {
        g_autoptr(GString) log = g_string_new(plain);
        g_autofree char *joint = g_strconcat(logs[i][1], logs[i][0], NULL);
        if (logs[i][0][0] == '{')
            g_string_replace(log, "\"", "\\\"", 0);
        g_string_replace(log, "\t", logs[i][2], 0);
        g_string_replace(log, "\n", joint, 0);
        g_autoptr(cJSON) actual = finding_in(g_string_prepend(log, logs[i][0])->str);
        assert_that(cJSON_Compare(actual, expected, true), "log %zu", i);
    }
}

/* Thread i holds lock i + 1, and waits for that of thread awaited[i] unless that is itself. */
static char *dump_of_graph(const int *awaited, int count)
{
    GString *text = g_string_new(BANNER);

    for (int i = 0; i < count; i++) {
        g_string_append_printf(text, THREAD("%d", "%x", "BLOCKED"), i, i, i);
        if (awaited[i] != i && awaited[i] % 2)
            g_string_append_printf(text, PARKED("%x", REENTRANT), awaited[i] + 1);
        else if (awaited[i] != i)
            g_string_append_printf(text, AT("a.B.c") MONITOR("waiting to lock", "%x"),
                                   awaited[i] + 1);
        g_string_append_printf(text, i % 2 ? OWNS("%x") : AT("a.B.d") MONITOR("locked", "%x"),
                               i + 1);
    }
    return g_string_free(g_string_append(text, END), false);
}

/* One bit for each thread that `start` waits for, at any remove. */
static guint reached_from(const int *awaited, int start)
{
    guint reached = 0;

    for (int at = start; awaited[at] != at && !(reached & 1U << awaited[at]); at = awaited[at])
        reached |= 1U << awaited[at];
    return reached;
}

static int count_behind(const int *awaited, int holder)
{
    int count = 0;

    for (int i = 0; i < GRAPH_THREADS; i++)
        count += i != holder && reached_from(awaited, i) & 1U << holder;
    return count;
}

TEST(random_wait_graphs_agree_with_a_plain_search)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    for (int round = 0; round < ROUNDS; round++) {
        int awaited[GRAPH_THREADS];
        int most = 0;
        int cycles = 0;
        for (int i = 0; i < GRAPH_THREADS; i++)
            awaited[i] = g_rand_int_range(random, 0, GRAPH_THREADS);
        for (int i = 0; i < GRAPH_THREADS; i++) {
            most = MAX(most, count_behind(awaited, i));
            /* A cycle counts at its lowest member. */
            cycles += g_bit_nth_lsf(reached_from(awaited, i), -1) == i;
        }
        g_autofree char *text = dump_of_graph(awaited, GRAPH_THREADS);
        g_autoptr(GPtrArray) dumps = parse(text);
        g_autoptr(cJSON) finding = fl_locks_finding(dumps);
        g_autoptr(cJSON) deadlocks = fl_locks_deadlocks(dumps);
        const char *holder = fl_json_string(detail(finding, "holder"), "name");
        assert_int_equal(detail(finding, "waiters")->valueint, most);
        assert_int_equal(count_behind(awaited, (int)g_ascii_strtoll(holder, NULL, 10)), most);
        assert_int_equal(cJSON_GetArraySize(deadlocks), cycles);
    }
}

TEST(a_very_long_chain_is_followed_to_its_end)
{
    enum {
        COUNT = 50000
    };
    g_autofree int *awaited = g_new(int, COUNT);

    for (int i = 0; i < COUNT; i++)
        awaited[i] = MIN(i + 1, COUNT - 1);
    g_autofree char *text = dump_of_graph(awaited, COUNT);
    assert_holder(text, "49999", COUNT - 1);
}

TEST(no_cut_makes_a_stuck_holder_move)
{
    const char *text = ZIP_OPEN ZIP_OPEN;

    for (size_t length = strlen(ZIP_OPEN); length <= strlen(text); length++) {
        g_autofree char *cut = g_strndup(text, length);
        g_autoptr(cJSON) finding = finding_in(cut);
        assert_int_equal(detail(finding, "waiters")->valueint, 2);
        assert_that(!cJSON_IsTrue(detail(finding, "moved")), "%s", cut + strlen(ZIP_OPEN));
    }
}

TEST(damaged_dumps_render_safely)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    int rendered = 0;

    for (int round = 0; round < ROUNDS; round++) {
        g_autoptr(GString) text = g_string_new(ZIP_OPEN CONVOY("", "b2", "a0"));
        for (int i = 0; i < 12; i++) {
            g_autofree char *noise = random_text(
                random, i % 2 ? "\033\a\x9B\xC2\xFF\"`()<>[.: \n" : "\033.abcdef", i % 2 ? 4 : 120);
            g_string_insert(text, g_rand_int_range(random, 0, (int)text->len), noise);
        }
        g_autoptr(cJSON) finding = finding_in(text->str);
        g_autofree char *shown = finding ? render(finding) : NULL;
        rendered += shown != NULL;
    }
    assert_true(rendered > ROUNDS / 2);
}

TEST(long_frames_lose_their_packages_first)
{
    g_autoptr(cJSON) finding = cJSON_Parse(
        "{\"kind\": \"lock_holder\", \"details\": {\"holder\": {\"key_frames\": [0], \"frames\": ["
        "\"org.apache.catalina.webresources.AbstractSingleArchiveResourceSet.getArchiveEntry("
        "Source.java:97)\"]}}}");
    g_autofree char *text = render(finding);

    assert_says(text,
                "  at o.a.c.webresources.AbstractSingleArchiveResourceSet.getArchiveEntry:97\n");
}

/* clang-format off */
#define BORROWING(id, state, pool_frames)                                                          \
    THREAD("http-" id, id, state) PARKED("0a", "SynchronousQueue$TransferQueue") pool_frames       \
    AT("app.Orders.total")
#define HIKARI AT("com.zaxxer.hikari.util.ConcurrentBag.borrow") AT("com.zaxxer.hikari.HikariDataSource.getConnection")
#define QUERYING(id) THREAD("http-" id, id, "RUNNABLE") AT("org.postgresql.core.PGStream.receiveChar")
/* clang-format on */

TEST(the_dump_with_the_most_threads_waiting_for_a_connection_is_described)
{
    /* clang-format off */
    static const char calm[] = BANNER BORROWING("1", "RUNNABLE", HIKARI) QUERYING("2") END;
    static const char starved[] =
        BANNER BORROWING("1", "TIMED_WAITING", HIKARI) END
        BANNER BORROWING("1", "TIMED_WAITING", HIKARI) QUERYING("2")
        BORROWING("3", "WAITING", AT("org.apache.tomcat.jdbc.pool.ConnectionPool.borrowConnection"))
        THREAD("cleaner", "4", "TIMED_WAITING") AT("org.postgresql.util.LazyCleaner$1.run") END;
    /* clang-format on */
    g_autoptr(GPtrArray) dumps = fl_dumps_new();

    fl_dumps_parse(dumps, "calm", calm, strlen(calm));
    assert_null(fl_connections_finding(dumps));
    fl_dumps_parse(dumps, "starved", starved, strlen(starved));
    g_autoptr(cJSON) finding = fl_connections_finding(dumps);
    assert_string_equal(fl_json_string(finding, "summary"),
                        "2 threads wait for a connection from HikariCP, such as \"http-1\" in "
                        "Orders.total. Meanwhile 1 is inside the JDBC driver, so look at the "
                        "database.");
    assert_int_equal(fl_json_follow(finding, "details.dump")->valueint, 3);
    assert_null(fl_locks_finding(dumps));
}

/* clang-format off */
#define IN_WAIT(name, id, frame)                                                                   \
    "\n\"" name "\" prio=5 tid=0x" id " nid=0x" id " in Object.wait()\n"                           \
    "   java.lang.Thread.State: RUNNABLE\n" AT(frame)
#define FOR_CLASS(class) "\t- waiting on the Class initialization monitor for " class "\n"
#define NEEDS_A IN_WAIT("user", "3", "app.Main.run") FOR_CLASS("app.A")
#define CLASS_CYCLE                                                                                \
    BANNER IN_WAIT("left", "1", "app.A.<clinit>") FOR_CLASS("app.B")                               \
    IN_WAIT("right", "2", "app.B.<clinit>") FOR_CLASS("app.A") NEEDS_A END

TEST(a_class_is_held_by_the_thread_that_initializes_it)
{
    static const struct {
        const char *text;
        const char *phrase;
        int deadlocks;
    } cases[] = {
        {CLASS_CYCLE,
         "\"left\" holds the initialization lock of A while in A.<clinit>; 2 threads", 1},
        {CLASS_CYCLE CLASS_CYCLE, "It did not move in 2 dumps", 1},
        {BANNER BLOCKED("1", "a0") AT("app.A.<clinit>") NEEDS_A MONITOR("locked", "a0") END,
         "in a deadlock", 1},
        {BANNER THREAD("slow", "1", "RUNNABLE") AT("app.A.<clinit>") NEEDS_A END
         BANNER THREAD("slow", "1", "RUNNABLE") AT("app.Main.run") END, "it had let go", 0},
        {BANNER NEEDS_A END, "lock of A. Its holder is unknown: no thread is in its <clinit>", 0},
        {BANNER IN_WAIT("left", "1", "app.A.<clinit>") IN_WAIT("right", "2", "app.B.<clinit>")
         IN_WAIT("woken", "3", "java.lang.Object.wait") END,
         "2 threads wait behind the initialization lock of a class", 0},
    };

    EACH_INDEX (i, cases) {
        g_autoptr(GPtrArray) dumps = parse(cases[i].text);
        g_autoptr(cJSON) finding = fl_locks_finding(dumps);
        g_autoptr(cJSON) deadlocks = fl_locks_deadlocks(dumps);
        g_autofree char *text = render(finding);
        assert_says(fl_json_string(finding, "summary"), cases[i].phrase);
        assert_int_equal(cJSON_GetArraySize(deadlocks), cases[i].deadlocks);
        assert_null(strstr(text, "0x8"));
        assert_null(strchr(text, '?'));
    }
}

#define PARKED_ON_OWN(class)                                                                       \
    AT("jdk.internal.misc.Unsafe.park") "\t- parking to wait for  <0xa0> (a " class ")\n"
#define IN_QUEUE AT("java.util.concurrent.locks.AbstractQueuedSynchronizer.acquire")

TEST(owners_are_needed_only_for_a_lock_that_can_have_one)
{
    static const struct {
        const char *stack;
        bool needs_owners;
    } cases[] = {
        {PARKED("a0", REENTRANT), true},
        {PARKED("a0", "locks.ReentrantReadWriteLock$FairSync"), true},
        {PARKED_ON_OWN("app.Mutex$Sync") IN_QUEUE, true},
        {PARKED_ON_OWN("app.Future"), false},
        {PARKED("a0", "locks.AbstractQueuedSynchronizer$ConditionObject") IN_QUEUE, false},
        {PARKED("a0", "CountDownLatch$Sync") IN_QUEUE, false},
        {AT("app.Keys.find") MONITOR("waiting to lock", "a0"), false},
    };

    EACH_INDEX (i, cases) {
        g_autofree char *text =
            g_strconcat(BANNER THREAD("a", "1", "WAITING"), cases[i].stack, END, NULL);
        g_autoptr(GPtrArray) dumps = parse(text);
        assert_that(fl_waits_need_owners(dumps->pdata[0]) == cases[i].needs_owners, "%s", text);
    }
}
/* clang-format on */

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_summary_names_the_frame_that_locks),
        cmocka_unit_test(movement_is_judged_by_addresses_and_frames),
        cmocka_unit_test(the_place_that_most_dumps_show_is_described),
        cmocka_unit_test(the_dump_with_the_most_threads_waiting_for_a_connection_is_described),
        cmocka_unit_test(idle_threads_are_no_contention),
        cmocka_unit_test(object_wait_gives_the_monitor_up),
        cmocka_unit_test(a_chain_counts_against_the_holder_at_its_end),
        cmocka_unit_test(an_unknown_holder_comes_with_its_reason),
        cmocka_unit_test(a_class_is_held_by_the_thread_that_initializes_it),
        cmocka_unit_test(owners_are_needed_only_for_a_lock_that_can_have_one),
        cmocka_unit_test(names_may_hold_anything),
        cmocka_unit_test(a_logged_exception_adds_no_frames),
        cmocka_unit_test(pools_are_told_apart_by_their_last_number),
        cmocka_unit_test(a_pools_label_leaves_out_what_differs_between_runs),
        cmocka_unit_test(a_jvms_dumps_are_put_in_order_without_copies),
        cmocka_unit_test(a_log_does_not_change_the_finding),
        cmocka_unit_test(random_wait_graphs_agree_with_a_plain_search),
        cmocka_unit_test(a_very_long_chain_is_followed_to_its_end),
        cmocka_unit_test(no_cut_makes_a_stuck_holder_move),
        cmocka_unit_test(damaged_dumps_render_safely),
        cmocka_unit_test(long_frames_lose_their_packages_first),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
