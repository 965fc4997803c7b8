/* The words between `java` and its jar or main class, in a command or in its `sh -c` script. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define FL_MODULE_OPTION                                                                           \
    "--(add-(opens|exports|reads|modules)|patch-module|module-path|enable-native-access|"          \
    "illegal-access|sun-misc-unsafe-memory-access)"

/* $(NAME), or a shell's $NAME or ${NAME...}. Its one group is the name. */
#define FL_VARIABLE_MENTION "\\$(?|\\(([^()]++)\\)|\\{?(\\w++))"

struct fl_java_word {
    char *text;     /* Without quotes. A module option has its value after "=". */
    char *variable; /* The name, if all of the word is a reference to one. */
    size_t argument;
    bool is_in_script;
    size_t start; /* Within the argument, as `end` is. */
    size_t end;
};

typedef struct fl_java_line {
    GPtrArray *words; /* Of struct fl_java_word: options, and what could expand to some. */
    bool is_direct;   /* No start script or other wrapper comes before `java`. */
} fl_java_line;

fl_java_line *fl_java_line_find(char *const *argv);
void fl_java_line_free(fl_java_line *line);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fl_java_line, fl_java_line_free)

/* A copy of the command, less some words of its line, which are in their order. */
GStrv fl_java_line_cut(char *const *argv, const GPtrArray *words);
