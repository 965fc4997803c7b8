#include "plugins/service/eviction.h"

#include "plugins/kit/files.h"
#include "plugins/kit/processes.h"
#include "plugins/service/disk_files.h"

bool eviction_begin(struct eviction *eviction, GError **error)
{
    const struct fl_server *server = eviction->server;

    server->host->simulated("evict",
                            "The service's files are dropped from the page cache on purpose, as a "
                            "neighbor's reads would in time push them out.");
    eviction->earlier_read_bytes = fl_processes_count_read_bytes(server->trial);
    return eviction_repeat(eviction, error);
}

bool eviction_repeat(void *data, GError **error)
{
    const struct eviction *eviction = data;
    g_autofree char *folder = disk_files_folder(eviction->server->trial);

    return fl_files_evict(folder, error);
}

void eviction_report(const struct eviction *eviction)
{
    const struct fl_server *server = eviction->server;
    double bytes = fl_processes_count_read_bytes(server->trial) - eviction->earlier_read_bytes;

    /* An orphan that ends takes its count along, which can leave less than before. */
    if (bytes >= 0)
        server->host->number("files_reread", bytes);
    if (bytes == 0)
        fl_server_note(server, "a window went by in which the service read none of its evicted "
                               "files, so the disk could not slow it through them.");
}
