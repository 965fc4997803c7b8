/* faultlab report */
#include "core/cli/cli.h"
#include "core/judge/judge.h"
#include "core/store/store.h"
#include "lib/result_file.h"
#include "reports/files.h"
#include "reports/terminal.h"

static void print_files(const struct fl_arguments *arguments, const cJSON *result,
                        const char *folder)
{
    g_autoptr(cJSON) listing = cJSON_CreateObject();
    cJSON *files = cJSON_AddArrayToObject(listing, "files");

    fl_json_put_copy(listing, "verdict", fl_json_get(result, "verdict"));
    fl_json_put_copy(listing, "complete", fl_json_get(result, "complete"));
    for (const struct fl_report_file *file = fl_report_files; file->name; file++) {
        g_autofree char *path = g_build_filename(folder, file->name, NULL);
        cJSON_AddItemToArray(files, fl_json_new_text(path));
    }
    fl_cli_print_listing(arguments, listing, NULL);
}

int fl_command_report(const struct fl_arguments *arguments)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *file = fl_result_file_in(arguments->operands[0]);
    g_autofree char *folder = g_path_get_dirname(file);
    g_autoptr(cJSON) result = fl_result_read(file, &error);

    if (!result)
        return fl_cli_refuse(error);
    FL_JSON_EACH (entry, fl_json_get(result, "scenarios"))
        fl_judge_summarize_stored(entry);
    g_autoptr(fl_store) store = fl_store_reopen(folder, &error);
    if (!store || !fl_store_save_reports(store, result, &error)) {
        fl_cli_complain("%s", error->message);
        return FL_VERDICT_ERROR;
    }
    if (arguments->wants_json)
        print_files(arguments, result, folder);
    else
        fl_cli_print_result(arguments, result, folder, fl_terminal_story);
    return EXIT_SUCCESS;
}
