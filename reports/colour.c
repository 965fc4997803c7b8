#include "reports/colour.h"

#include <stdbool.h>

static const struct tone {
    const char *name;
    const char *attributes;
    const char *words[6];
} tones[] = {
    {"good", "1;32", {"met", "better", "not affected"}},
    {"bad", "1;31", {"not_met", "error", "fails", "affected"}},
    {"unsure", "1;33", {"inconclusive", "aborted", "unsure", "sporadic", "advice"}},
    {"idle", "1", {"unsupported", "not_run", "not used", "accepted", "note"}},
};

static bool is_enabled;

void fl_colour_enable(void)
{
    is_enabled = true;
}

static const struct tone *tone_of(const char *word)
{
    for (size_t i = 0; i < G_N_ELEMENTS(tones); i++)
        if (g_strv_contains(tones[i].words, word))
            return &tones[i];
    return NULL;
}

const char *fl_colour_tone(const char *word)
{
    const struct tone *tone = tone_of(word);

    return tone ? tone->name : NULL;
}

void fl_colour_append(GString *out, const char *word)
{
    const struct tone *tone = is_enabled ? tone_of(word) : NULL;

    if (tone)
        g_string_append_printf(out, "\033[%sm%s\033[0m", tone->attributes, word);
    else
        g_string_append(out, word);
}
