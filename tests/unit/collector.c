/* The native collector, in this process. `make test` also runs it under ThreadSanitizer. */
#include "plugins/gc-scavenger/collector/coordinator.h"
#include "plugins/gc-scavenger/collector/deque.h"
#include "plugins/gc-scavenger/collector/termination.h"
#include "tests/unit/testing.h"

enum {
    KIB = 1024,
    MIB = 1024 * 1024,
    COMBINATIONS = 12,
};

/* The sanitizers are slow with many threads, so they skip some counts. */
#if defined(__SANITIZE_THREAD__) || defined(__SANITIZE_ADDRESS__)
#define NEXT_THREAD_COUNT(count) ((count) < 4 ? (count) + 1 : 2 * (count))
#else
#define NEXT_THREAD_COUNT(count) ((count) + 1)
#endif

static const struct settings SMALL = {
    .gc_threads = 1,
    .verify = VERIFY_EACH,
    .eden_bytes = 256L * KIB,
    .survivor_bytes = 256L * KIB,
    .old_bytes = 2L * MIB,
    .mutators = 1,
    .shape = SHAPE_MIXED,
    .live_bytes = 200L * KIB,
    .allocate_bytes = 2L * MIB,
};

static void ignore_pause(G_GNUC_UNUSED int64_t nanos)
{
}

static struct outcome run(const struct settings *settings)
{
    struct coordinator *coordinator = coordinator_new(settings);
    struct outcome outcome = coordinator_run(coordinator, ignore_pause);

    coordinator_free(coordinator);
    return outcome;
}

static void choose_combination(struct settings *settings, int number)
{
    settings->queue = number % 2;
    settings->termination = number / 2 % 2;
    settings->placement = number / 4;
}

TEST(every_combination_keeps_the_graph_at_1_to_64_threads)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    for (int threads = 1; threads <= 64; threads = NEXT_THREAD_COUNT(threads))
        for (int combination = 0; combination < COMBINATIONS; combination++) {
            struct settings settings = SMALL;
            settings.seed = g_rand_int(random);
            settings.shape = g_rand_int_range(random, 0, SHAPE_MIXED + 1);
            settings.mutators = g_rand_int_range(random, 1, 5);
            settings.survivor_bytes = 64L * KIB << g_rand_int_range(random, 0, 5);
            settings.old_bytes += 64L * KIB * threads; /* For their half-used buffers. */
            settings.gc_threads = threads;
            choose_combination(&settings, combination);
            struct outcome outcome = run(&settings);
            assert_true(outcome.collections >= 6 && outcome.usage.bytes_promoted > 0);
            assert_int_equal(outcome.verifications, outcome.collections + 1);
        }
}

/* Short collections are over before a second thread starts, so these are long. */
TEST(it_keeps_the_graph_when_deques_overflow_and_threads_steal)
{
    struct settings settings = SMALL;
    int64_t steals = 0;

    settings.gc_threads = 4;
    settings.eden_bytes = settings.survivor_bytes = 32L * MIB;
    settings.live_bytes = settings.old_bytes = 64L * MIB;
    settings.allocate_bytes = 80L * MIB;
    settings.verify = VERIFY_END;
    for (int combination = 0; combination < 4; combination++) {
        choose_combination(&settings, combination);
        struct outcome outcome = run(&settings);
        assert_int_equal(outcome.collections, 2);
        steals += outcome.usage.steals;
    }
    assert_true(steals > 0);
}

TEST(only_monitors_count_as_lock_waits)
{
    struct settings settings = SMALL;

    settings.gc_threads = 16;
    assert_true(run(&settings).usage.locks.waits > 0);
    choose_combination(&settings, 3);
    assert_int_equal(run(&settings).usage.locks.waits, 0);
}

TEST(the_checksum_follows_the_seed_and_the_shape_but_not_the_collector)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    struct settings settings = SMALL;

    for (settings.seed = 0; settings.seed < 3; settings.seed++)
        for (settings.shape = 0; settings.shape <= SHAPE_MIXED; settings.shape++) {
            uint64_t checksum = run(&settings).checksum;
            assert_true(g_hash_table_add(seen, g_memdup2(&checksum, sizeof checksum)));

            struct settings parallel = settings;
            parallel.gc_threads = 2 + settings.shape;
            choose_combination(&parallel, (int)g_hash_table_size(seen) % COMBINATIONS);
            assert_int_equal(run(&parallel).checksum, checksum);
        }
}

static struct object *new_node(struct heap *heap)
{
    struct buffer buffer;

    assert_true(space_take(&heap->eden, 0, CARD_BYTES, CARD_BYTES, &buffer));
    struct object *node = memset(buffer.top, 0, CARD_BYTES);
    node->references = NODE_REFERENCES;
    node->words = HEADER_WORDS + NODE_REFERENCES + 1;
    return node;
}

TEST(an_object_is_promoted_on_its_second_survival_and_a_card_keeps_its_child)
{
    struct heap *heap = heap_new(&SMALL);
    struct object *root = new_node(heap);
    struct gang *gang = gang_start(&SMALL, heap, &(struct stack){&root, 1});

    gang_collect(gang);
    assert_true(space_has_in_use(&heap->from, root));
    gang_collect(gang);
    assert_true(space_has_in_use(&heap->old, root));

    heap_store(heap, &root->slots[1], new_node(heap));
    gang_collect(gang);
    assert_true(space_has_in_use(&heap->from, root->slots[1]));
    assert_true(heap->dirty_cards[heap_card_of(heap, root)]);
    gang_collect(gang);
    assert_true(space_has_in_use(&heap->old, root->slots[1]));
    assert_false(heap->dirty_cards[heap_card_of(heap, root)]);

    size_t node_bytes = object_bytes(root);
    struct gang_usage usage = gang_stop(gang);
    assert_int_equal(usage.bytes_copied, 4 * node_bytes);
    assert_int_equal(usage.bytes_promoted, 2 * node_bytes);
    heap_free(heap);
}

static void assert_verifier_says(struct coordinator *coordinator, const char *phrase)
{
    const char *problem = verify(coordinator->mutators, coordinator->models);

    assert_that(problem && strstr(problem, phrase), "\"%s\" lacks \"%s\"", problem, phrase);
}

TEST(the_verifier_notices_each_kind_of_damage)
{
    struct settings settings = SMALL;
    settings.shape = SHAPE_RING;
    struct coordinator *coordinator = coordinator_new(&settings);
    struct heap *heap = coordinator->heap;
    coordinator_run(coordinator, ignore_pause);
    struct object *node = (*mutator_slot(coordinator->mutators, 0))->slots[1];
    struct object *next = node->slots[0];

    ++*object_data(node);
    assert_verifier_says(coordinator, "wrong data");
    --*object_data(node);
    node->mark += MARK_FORWARDED;
    assert_verifier_says(coordinator, "has moved");
    node->mark -= MARK_FORWARDED;
    node->words++;
    assert_verifier_says(coordinator, "wrong size");
    node->words--;
    node->slots[0] = (struct object *)heap->to.start;
    assert_verifier_says(coordinator, "no space in use");

    struct buffer buffer;
    assert_true(space_take(&heap->old, 0, CARD_BYTES, CARD_BYTES, &buffer));
    struct object *twin = memcpy(buffer.top, next, object_bytes(next));
    heap->dirty_cards[heap_card_of(heap, twin)] = true;
    node->slots[0] = twin;
    assert_verifier_says(coordinator, "exists twice");
    node->slots[0] = next;

    assert_null(verify(coordinator->mutators, coordinator->models));
    for (size_t card = 0; card < heap_used_cards(heap); card++)
        heap->dirty_cards[card] = false;
    assert_verifier_says(coordinator, "clean card");
    coordinator_free(coordinator);
}

TEST(a_buffer_comes_from_the_own_fragment_until_that_is_full)
{
    struct space space = space_plan(4L * MIB, 4);
    g_autofree char *memory = space.start = g_malloc(space_bytes(&space));
    struct buffer buffer;

    for (int i = 0; i < 4; i++) {
        assert_true(space_take(&space, 2, 8, MIB, &buffer));
        assert_ptr_equal(buffer.top, memory + (size_t)((2 + i) % 4) * MIB);
    }
    assert_false(space_take(&space, 2, 8, MIB, &buffer));
    free(space.fragments);
}

TEST(with_last_out_a_late_thread_is_turned_away)
{
    struct termination termination = {.kind = TERMINATION_LAST_OUT};

    assert_false(termination_open(&termination, 1, 1, 8));
    assert_true(termination_join(&termination, 1));
    termination_offer(&termination);
    assert_false(termination_is_reached(&termination, 1));
    termination_offer(&termination);
    termination_await(&termination, 1);
    assert_false(termination_join(&termination, 1));

    termination_open(&termination, 2, 1, 8);
    assert_true(termination_is_reached(&termination, 1));
    assert_false(termination_join(&termination, 1));
    assert_true(termination_join(&termination, 2));
}

enum {
    ENTRIES = 200000,
    THIEVES = 3,
};

/* Plain memory, so that ThreadSanitizer sees whether the deque hands it over. */
static struct {
    struct deque deque;
    struct object *slots[ENTRIES];
    int takings[ENTRIES];
    _Atomic bool is_over;
} race;

static void take(struct object **slot)
{
    if (slot)
        race.takings[slot - race.slots]++;
}

static void *steal_until_over(G_GNUC_UNUSED void *argument)
{
    while (!atomic_load_explicit(&race.is_over, memory_order_relaxed))
        take(deque_steal(&race.deque));
    return NULL;
}

TEST(each_entry_of_a_deque_is_taken_once)
{
    pthread_t thieves[THIEVES];

    EACH_INDEX (i, thieves)
        thieves[i] = start_thread("thief", steal_until_over, NULL);
    EACH_INDEX (i, race.slots) {
        race.takings[i] = 1;
        assert_true(deque_push(&race.deque, &race.slots[i]));
        while (i % 3 == 1 && deque_size(&race.deque) > 0)
            take(deque_pop(&race.deque));
    }
    race.is_over = true;
    EACH_INDEX (i, thieves)
        pthread_join(thieves[i], NULL);
    EACH_INDEX (i, race.takings)
        assert_int_equal(race.takings[i], 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_combination_keeps_the_graph_at_1_to_64_threads),
        cmocka_unit_test(it_keeps_the_graph_when_deques_overflow_and_threads_steal),
        cmocka_unit_test(only_monitors_count_as_lock_waits),
        cmocka_unit_test(the_checksum_follows_the_seed_and_the_shape_but_not_the_collector),
        cmocka_unit_test(an_object_is_promoted_on_its_second_survival_and_a_card_keeps_its_child),
        cmocka_unit_test(the_verifier_notices_each_kind_of_damage),
        cmocka_unit_test(a_buffer_comes_from_the_own_fragment_until_that_is_full),
        cmocka_unit_test(with_last_out_a_late_thread_is_turned_away),
        cmocka_unit_test(each_entry_of_a_deque_is_taken_once),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
