/* The variables that hold JVM options, and where the pod's JVM gets each one. */
#pragma once

#include "core/init/conversion.h"
#include "core/init/java_line.h"

/* From the weakest to the strongest. */
enum fl_jvm_rank {
    FL_RANK_IGNORED,
    FL_RANK_TOOL,
    FL_RANK_LAUNCHER,
    FL_RANK_SCRIPT,
    FL_RANK_LATE_SCRIPT,
    FL_RANK_COMMAND_LINE,
    FL_RANK_OVERRIDE,
};

struct fl_jvm_variable {
    const char *name;
    GStrv options;
    enum fl_jvm_rank rank;
    guint place; /* On the command line, the index of the last word that refers to it. */
};

bool fl_jvm_variable_holds_options(const char *name, const char *value);

/* An array that owns its struct fl_jvm_variable, the weakest first. `line` is that of `own_argv`.
 */
GPtrArray *fl_jvm_variables_rank(const struct fl_conversion *conversion, char *const *own_argv,
                                 const fl_java_line *line);

/* Whether the pod's JVM applies it after the word at this index of the line. */
bool fl_jvm_variable_follows(const struct fl_jvm_variable *variable, guint index);
