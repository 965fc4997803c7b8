/* What a report on a whole result opens with. */
#pragma once

#include "lib/json.h"

typedef struct fl_story {
    char *title;
    char *extent;       /* What ran, in one line. */
    GPtrArray *alarms;  /* Sentences on what makes the result partial or unsafe. */
    const cJSON *lead;  /* The entry that the answers are about, or NULL. */
    GPtrArray *answers; /* A table of reports/layout.h, with a question and its answer a row. */
} fl_story;

/* The last answer says what to do next, unless the verdict is `met`. */
fl_story *fl_story_new(const cJSON *result);
void fl_story_free(fl_story *story);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fl_story, fl_story_free)
