/* Each of our parsers, with what reads its output, as a function of bytes. */
#pragma once

#include "lib/error.h"

struct fuzz_target {
    const char *name;
    bool (*accepts)(const GString *input);
    const char *const *seeds; /* Patterns of our own files that it accepts, from the checkout. */
};

/* It ends with a zeroed row. */
extern const struct fuzz_target fuzz_targets[];

/* Makes the folder for inputs that must be files, which goes when the process exits. */
void fuzz_set_up(void);
