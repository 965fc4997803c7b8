#include "plugins/gc-scavenger/collector/settings.h"

#include "plugins/gc-scavenger/collector/recipe.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

#define CHOICES(...) ((const char *const[]){__VA_ARGS__, NULL})

static const char *text_of(char **arguments, const char *name)
{
    size_t length = strlen(name);

    for (; *arguments; arguments++)
        if (strncmp(*arguments, name, length) == 0 && (*arguments)[length] == '=')
            return *arguments + length + 1;
    errx(EXIT_FAILURE, "%s= is missing; the gc-scavenger plugin starts this program", name);
}

static int64_t number_of(char **arguments, const char *name)
{
    return strtoll(text_of(arguments, name), NULL, 10);
}

static int choice_of(char **arguments, const char *name, const char *const *choices)
{
    const char *text = text_of(arguments, name);

    for (int i = 0; choices[i]; i++)
        if (strcmp(text, choices[i]) == 0)
            return i;
    errx(EXIT_FAILURE, "%s cannot be %s", name, text);
}

struct settings settings_parse(char **arguments)
{
    return (struct settings){
        .gc_threads = (int)number_of(arguments, "gc_threads"),
        .queue = choice_of(arguments, "queue", CHOICES(QUEUE_NAMES)),
        .termination = choice_of(arguments, "termination", CHOICES(TERMINATION_NAMES)),
        .placement = choice_of(arguments, "placement", CHOICES(PLACEMENT_NAMES)),
        .verify = choice_of(arguments, "verify", CHOICES(VERIFY_NAMES)),
        .eden_bytes = number_of(arguments, "eden"),
        .survivor_bytes = number_of(arguments, "survivor"),
        .old_bytes = number_of(arguments, "old"),
        .mutators = (int)number_of(arguments, "mutators"),
        .shape = choice_of(arguments, "shape", CHOICES(FL_GRAPH_SHAPES)),
        .seed = (uint64_t)number_of(arguments, "seed"),
        .live_bytes = number_of(arguments, "live"),
        .allocate_bytes = number_of(arguments, "allocate"),
    };
}
