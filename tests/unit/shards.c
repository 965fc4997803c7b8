/* Random plans, split and merged again, against what a single run makes of them. */
#include "core/runner/record.h"
#include "core/shard/join.h"
#include "core/shard/plan.h"
#include "core/sweep/cliffs.h"
#include "core/sweep/matrix.h"
#include "lib/result_file.h"
#include "lib/text.h"
#include "reports/files.h"
#include "tests/unit/testing.h"

static const char *const COMMAND[] = {"faultlab", "run", NULL};

static void free_point(void *data)
{
    fl_scenario *scenario = data;

    g_ptr_array_unref(scenario->arms);
    cJSON_Delete(scenario->shown);
    cJSON_Delete(scenario->sweep);
    cJSON_Delete(scenario->point);
    g_free(scenario);
}

/* Its `shown` holds what its one trial will measure. */
static fl_scenario *random_point(GRand *random, const char *name, int sizes, int jdks, int index)
{
    static const char *const values[] = {"8", "9", "10", "11", "12"};
    static fl_arm arm = {.name = "baseline"};
    fl_scenario *scenario = g_new(fl_scenario, 1);

    *scenario = (fl_scenario){.name = name,
                              .arms = g_ptr_array_new(),
                              .shown = cJSON_CreateObject(),
                              .sweep = cJSON_CreateObject(),
                              .point = cJSON_CreateObject(),
                              .point_index = index,
                              .point_count = sizes * jdks};
    g_ptr_array_add(scenario->arms, &arm);
    fl_json_put_number(scenario->shown, "threads", g_rand_boolean(random) ? 1 : 100);
    if (sizes > 1) {
        fl_json_put(scenario->sweep, "params.size", cJSON_CreateStringArray(values, sizes));
        fl_json_put_text(scenario->point, "params.size", values[index / jdks]);
    }
    if (jdks > 1) {
        fl_json_put(scenario->sweep, "jdk", cJSON_CreateStringArray(values, jdks));
        fl_json_put_text(scenario->point, "jdk", values[index % jdks]);
    }
    return scenario;
}

static GPtrArray *random_plan(guint32 seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    GPtrArray *plan = g_ptr_array_new_with_free_func(free_point);

    for (int left = g_rand_int_range(random, 1, 4); left > 0; left--) {
        const char *name = g_rand_boolean(random) ? "same" : "other";
        int sizes = g_rand_int_range(random, 1, 6);
        int jdks = g_rand_int_range(random, 1, 3);
        for (int i = 0; i < sizes * jdks; i++)
            g_ptr_array_add(plan, random_point(random, name, sizes, jdks, i));
    }
    return plan;
}

static cJSON *measure(const GPtrArray *plan)
{
    cJSON *entries = cJSON_CreateArray();

    for (guint i = 0; i < plan->len; i++) {
        const fl_scenario *scenario = plan->pdata[i];
        cJSON *entry =
            cJSON_Parse("{\"verdict\": \"met\", \"metrics\": {\"threads\": {\"unit\": \"count\"}}, "
                        "\"expectations\": [], \"arms\": {\"baseline\": {\"summary\": {}, "
                        "\"trials\": [{\"round\": 0, \"status\": \"ok\"}]}}}");
        fl_json_put_text(entry, "name", scenario->name);
        fl_json_put_copy(entry, "point", scenario->point);
        fl_json_put_copy(fl_json_follow(entry, "arms.baseline.trials")->child, "metrics",
                         scenario->shown);
        cJSON_AddItemToArray(entries, entry);
    }
    return entries;
}

static cJSON *run_shard(guint32 seed, struct fl_shard shard)
{
    g_autoptr(GPtrArray) plan = random_plan(seed);
    g_autoptr(GString) masked_values = g_string_new(NULL);
    cJSON *result = fl_record_result("run", COMMAND);

    fl_json_put(result, "shard", fl_shard_describe(shard, plan, masked_values));
    fl_shard_select(shard, plan);
    fl_json_put(result, "scenarios", measure(plan));
    fl_json_put_text(result, "verdict", "met");
    fl_json_put_flag(result, "complete", true);
    return result;
}

static int open_nothing(G_GNUC_UNUSED const void *folder, G_GNUC_UNUSED const char *path)
{
    return -1;
}

/* Whatever is merged must be fit for `report`. */
static cJSON *join(const fl_shard_set *set)
{
    cJSON *result = fl_record_result("run", COMMAND);
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) out = g_string_new(NULL);

    fl_shard_join(set, result);
    assert_that(fl_result_check(result, "merged", &error), "%s", error->message);
    for (const struct fl_report_file *file = fl_report_files; file->name; file++)
        file->render(out, &(struct fl_report_source){result, open_nothing, NULL});
    return result;
}

/* The shard `odd` comes `copies` times, and the others once. */
static cJSON *merge(guint32 seed, int count, int odd, int copies)
{
    g_autoptr(fl_shard_set) set = fl_shard_set_new();
    g_autoptr(GError) error = NULL;

    for (int i = 0; i < count; i++) {
        struct fl_shard shard = {(int)((seed + count - i) % count), count};
        for (int left = shard.index == odd ? copies : 1; left > 0; left--)
            assert_that(fl_shard_set_add(set, "shard", run_shard(seed, shard), &error), "%s",
                        error->message);
    }
    return join(set);
}

static void assert_same(const cJSON *merged, const cJSON *single, guint32 seed)
{
    assert_that(single->child ? cJSON_Compare(merged, single, true) : !merged,
                "seed %u differs from a single run", seed);
}

TEST(a_merge_is_a_single_run)
{
    int cliffs = 0;

    for (guint32 seed = 0; seed < 150; seed++) {
        g_autoptr(GPtrArray) plan = random_plan(seed);
        g_autoptr(cJSON) entries = measure(plan);
        g_autoptr(cJSON) sweeps = cJSON_CreateArray();
        g_autoptr(cJSON) matrix = fl_matrix_describe(entries);
        g_autoptr(cJSON) merged = merge(seed, 1 + (int)seed % 7, -1, 0);
        for (guint i = 0; i < plan->len; i++) {
            const fl_scenario *scenario = plan->pdata[i];
            if (scenario->point_index == 0 && scenario->sweep->child)
                cJSON_AddItemToArray(sweeps, fl_cliffs_describe(scenario->sweep, entries, (int)i));
        }
        FL_JSON_EACH (entry, fl_json_get(merged, "scenarios"))
            cJSON_DeleteItemFromObjectCaseSensitive(entry, "shard");
        assert_true(fl_result_has_verdict(merged, FL_MET) && fl_json_flag(merged, "complete"));
        assert_same(fl_json_get(merged, "scenarios"), entries, seed);
        assert_same(fl_json_get(merged, "sweeps"), sweeps, seed);
        if (fl_json_get(matrix, "rows")->child)
            assert_same(fl_json_get(merged, "matrix"), matrix, seed);
        cliffs += cJSON_GetArraySize(fl_json_get(sweeps->child, "cliffs"));
    }
    assert_true(cliffs > 100);
}

TEST(a_missing_or_duplicate_shard_is_never_met_and_makes_no_cliff)
{
    for (guint32 seed = 0; seed < 150; seed++) {
        int count = 2 + (int)seed % 7;
        int odd = (int)seed % count;
        int copies = seed % 3 ? 0 : 2;
        g_autoptr(GPtrArray) plan = random_plan(seed);
        g_autoptr(cJSON) merged = merge(seed, count, odd, copies);
        g_autofree char *reason =
            g_strdup_printf("shard %d is %s", odd, copies ? "there more than once" : "missing");
        assert_true(fl_result_has_verdict(merged, FL_VERDICT_ERROR));
        assert_false(fl_json_flag(merged, "complete"));
        assert_string_equal(fl_json_string(merged, "reason"), reason);
        assert_int_equal(cJSON_GetArraySize(fl_json_get(merged, "scenarios")), plan->len);
        FL_JSON_EACH (entry, fl_json_get(merged, "scenarios"))
            assert_int_equal(fl_streq(fl_json_string(entry, "status"), FL_NOT_RUN),
                             !copies && fl_json_number(entry, "shard", -1) == odd);
        FL_JSON_EACH (sweep, fl_json_get(merged, "sweeps"))
            FL_JSON_EACH (cliff, fl_json_get(sweep, "cliffs"))
                FL_JSON_EACH (change, fl_json_get(cliff, "changes"))
                    assert_true(fl_streq(fl_json_string(change, "metric"), "threads"));
    }
}

TEST(shards_get_even_shares_in_unbroken_stretches)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(9);

    for (int round = 0; round < 2000; round++) {
        int count = g_rand_int_range(random, 1, 13);
        int shares[12] = {0};
        int total = 0;
        for (int left = g_rand_int_range(random, 1, 6); left > 0; left--) {
            int points = g_rand_int_range(random, 1, 30);
            int stretches = 0;
            for (int i = 0, last = -1; i < points; i++) {
                int owner = fl_shard_owner(count, total, i, points);
                assert_in_range(owner, 0, count - 1);
                shares[owner]++;
                stretches += owner != last;
                last = owner;
            }
            assert_int_equal(stretches, MIN(points, count));
            total += points;
        }
        for (int i = 0; i < count; i++)
            assert_int_equal(shares[i], total / count + (i < total % count));
    }
}

/* Replaces a node, which it finds by a random walk down. */
static void damage(GRand *random, cJSON *parent)
{
    static const char *const junk[] = {"null", "[]",  "{}",       "0",  "-1",
                                       "3",    "1e9", "\"../x\"", "[1]"};
    cJSON *node =
        cJSON_GetArrayItem(parent, g_rand_int_range(random, 0, cJSON_GetArraySize(parent)));

    if (node->child && g_rand_int_range(random, 0, 5) > 0) {
        damage(random, node);
        return;
    }
    cJSON *value = cJSON_Parse(junk[g_rand_int_range(random, 0, G_N_ELEMENTS(junk))]);
    value->string = g_strdup(node->string);
    cJSON_ReplaceItemViaPointer(parent, node, value);
}

TEST(a_damaged_shard_is_refused_or_merges_into_a_sound_result)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(9);
    int refused = 0;

    for (guint32 seed = 0; seed < 1000; seed++) {
        g_autoptr(fl_shard_set) set = fl_shard_set_new();
        g_autoptr(cJSON) shard = run_shard(seed, (struct fl_shard){1, 2});
        damage(random, seed % 2 ? fl_json_get(shard, "shard") : shard);
        if (!fl_result_check(shard, "shard", NULL) ||
            !fl_shard_set_add(set, "shard", g_steal_pointer(&shard), NULL)) {
            refused++;
            continue;
        }
        g_autoptr(cJSON) merged = join(set);
        assert_false(fl_result_has_verdict(merged, FL_MET));
    }
    assert_in_range(refused, 500, 990);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_merge_is_a_single_run),
        cmocka_unit_test(a_missing_or_duplicate_shard_is_never_met_and_makes_no_cliff),
        cmocka_unit_test(shards_get_even_shares_in_unbroken_stretches),
        cmocka_unit_test(a_damaged_shard_is_refused_or_merges_into_a_sound_result),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
