#include "core/cli/cli.h"

#include "lib/io.h"
#include "lib/result.h"
#include "lib/text.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

static int print_errno;

void fl_cli_complain(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *safe = fl_printable(message);
    fprintf(stderr, "faultlab: %s\n", safe);
}

void fl_cli_warn_all(const GPtrArray *warnings)
{
    for (guint i = 0; i < warnings->len; i++)
        fl_cli_complain("warning: %s", (const char *)warnings->pdata[i]);
}

int fl_cli_refuse(const GError *error)
{
    fl_cli_complain("%s", error->message);
    return FL_EXIT_USAGE;
}

void fl_cli_print(const GString *text)
{
    /* A reader that has left, as `head` does, has had all that it wanted. */
    if (!fl_write_all(STDOUT_FILENO, text->str, text->len) && errno != EPIPE)
        print_errno = errno;
}

int fl_cli_finish(int exit_code)
{
    if (!print_errno)
        return exit_code;
    fl_cli_complain("cannot write to standard output: %s", g_strerror(print_errno));
    return exit_code ? exit_code : FL_VERDICT_ERROR;
}

void fl_cli_print_listing(const struct fl_arguments *arguments, const cJSON *listing,
                          void (*render)(GString *out, const cJSON *listing))
{
    g_autoptr(GString) out = g_string_new(NULL);

    if (render && !arguments->wants_json) {
        render(out, listing);
    } else {
        g_autofree char *json = cJSON_Print(listing);
        g_string_printf(out, "%s\n", json);
    }
    fl_cli_print(out);
}

int fl_cli_print_cleanup(const struct fl_arguments *arguments, cJSON *listing,
                         const GPtrArray *leftovers,
                         void (*render)(GString *out, const cJSON *listing))
{
    cJSON *items = cJSON_AddArrayToObject(listing, "leftovers");

    for (guint i = 0; i < leftovers->len; i++) {
        cJSON_AddItemToArray(items, fl_json_new_text(leftovers->pdata[i]));
        fl_cli_complain("clean-up is incomplete: %s", (const char *)leftovers->pdata[i]);
    }
    fl_cli_print_listing(arguments, listing, render);
    return leftovers->len ? FL_EXIT_UNCLEAN : EXIT_SUCCESS;
}

void fl_cli_print_result(const struct fl_arguments *arguments, const cJSON *result,
                         const char *folder,
                         void (*render)(GString *out, const cJSON *result, const char *folder))
{
    g_autoptr(GString) out = g_string_new(NULL);

    if (arguments->wants_json) {
        fl_cli_print_listing(arguments, result, NULL);
        return;
    }
    render(out, result, folder);
    fl_cli_print(out);
}
