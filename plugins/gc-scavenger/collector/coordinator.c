#include "plugins/gc-scavenger/collector/coordinator.h"

#include "plugins/gc-scavenger/collector/checksum.h"

#include <err.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/resource.h>

struct coordinator *coordinator_new(const struct settings *settings)
{
    struct coordinator *coordinator = allocate_array(1, sizeof *coordinator);

    coordinator->settings = *settings;
    coordinator->heap = heap_new(settings);
    coordinator->mutators = allocate_array((size_t)settings->mutators, sizeof(struct mutator));
    coordinator->models = allocate_array((size_t)settings->mutators, sizeof(struct model));
    safepoint_init(&coordinator->safepoint, settings->mutators);
    for (int i = 0; i < settings->mutators; i++) {
        mutator_init(&coordinator->mutators[i], settings, i, coordinator->heap,
                     &coordinator->safepoint);
        coordinator->models[i] = model_new(settings, i);
    }
    return coordinator;
}

void coordinator_free(struct coordinator *coordinator)
{
    for (int i = 0; i < coordinator->settings.mutators; i++) {
        free(coordinator->mutators[i].stack.slots);
        model_clear(&coordinator->models[i]);
    }
    heap_free(coordinator->heap);
    free(coordinator->mutators);
    free(coordinator->models);
    free(coordinator);
}

static void verify_all(struct coordinator *coordinator, struct outcome *outcome)
{
    for (int i = 0; i < coordinator->settings.mutators; i++) {
        const char *problem = verify(&coordinator->mutators[i], &coordinator->models[i]);
        if (problem)
            errx(EXIT_FAILURE, "after collection %" PRId64 ", the heap differs from the model: %s",
                 outcome->collections, problem);
    }
    outcome->verifications++;
}

static void collect_until_finished(struct coordinator *coordinator, struct gang *gang,
                                   void (*on_pause)(int64_t nanos), struct outcome *outcome)
{
    while (safepoint_await(&coordinator->safepoint)) {
        int64_t began = now_nanos();
        gang_collect(gang);
        int64_t ended = now_nanos();

        outcome->collections++;
        if (coordinator->settings.verify == VERIFY_EACH) {
            verify_all(coordinator, outcome);
            outcome->run_nanos -= now_nanos() - ended;
        }
        safepoint_resume(&coordinator->safepoint);
        on_pause(ended - began);
    }
}

static int64_t count_context_switches(void)
{
    struct rusage usage;

    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_nvcsw + usage.ru_nivcsw;
}

struct outcome coordinator_run(struct coordinator *coordinator, void (*on_pause)(int64_t nanos))
{
    int count = coordinator->settings.mutators;
    struct stack stacks[MUTATORS_MAX] = {0};
    pthread_t threads[MUTATORS_MAX];

    for (int i = 0; i < count; i++)
        stacks[i] = coordinator->mutators[i].stack;
    struct gang *gang = gang_start(&coordinator->settings, coordinator->heap, stacks);

    /* Switches count for the whole run, since a late GC thread makes its own after the pause. */
    struct outcome outcome = {.context_switches = -count_context_switches(),
                              .run_nanos = -now_nanos()};
    for (int i = 0; i < count; i++)
        threads[i] = start_thread("mutator", mutator_run, &coordinator->mutators[i]);
    collect_until_finished(coordinator, gang, on_pause, &outcome);
    outcome.run_nanos += now_nanos();
    outcome.context_switches += count_context_switches();

    outcome.usage = gang_stop(gang);
    verify_all(coordinator, &outcome);
    for (int i = 0; i < count; i++) {
        pthread_join(threads[i], NULL);
        outcome.steps += coordinator->mutators[i].steps_done;
        outcome.checksum = checksum_add(outcome.checksum, &coordinator->mutators[i]);
    }
    return outcome;
}
