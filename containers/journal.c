#include "containers/journal.h"

#include "containers/state.h"
#include "lib/io.h"
#include "lib/json.h"
#include "lib/text.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define SUFFIX ".journal"

enum {
    FORMAT = 1,
    CREATE_ATTEMPTS = 20,
};

/* Locks on two bytes of the file. Unlike a PID, a lock cannot outlive its holder or be reused. */
enum lock {
    LOCK_LIVE,    /* Held by the runner. */
    LOCK_UNDOING, /* Held by whoever is undoing the journal, or creating it. */
};

struct fl_journal {
    char *path;
    int fd;
    struct fl_journal_mark end;
};

static bool set_lock(int fd, enum lock byte, short type)
{
    struct flock range = {.l_type = type, .l_start = byte, .l_len = 1};

    return TEMP_FAILURE_RETRY(fcntl(fd, F_OFD_SETLKW, &range)) == 0;
}

static bool is_live(int fd)
{
    struct flock range = {.l_type = F_WRLCK, .l_start = LOCK_LIVE, .l_len = 1};

    return fcntl(fd, F_OFD_GETLK, &range) < 0 || range.l_type != F_UNLCK;
}

bool fl_journal_add(fl_journal *journal, const cJSON *entry, GError **error)
{
    g_autofree char *json = cJSON_PrintUnformatted(entry);
    g_autofree char *line = g_strconcat(json, "\n", NULL);

    /* A full disk may take part of a line. That holds no newline, and the next one overwrites it.
     */
    if (lseek(journal->fd, journal->end.bytes, SEEK_SET) < 0 ||
        !fl_write_all(journal->fd, line, strlen(line)))
        return fl_fail_errno(error, "cannot write the journal %s", journal->path);
    journal->end.bytes += (off_t)strlen(line);
    journal->end.lines++;
    return true;
}

/* A clean-up may take the empty file for a dead run's before it is locked. */
static bool open_locked(fl_journal *journal)
{
    for (int attempt = 0; attempt < CREATE_ATTEMPTS; attempt++) {
        fl_close(&journal->fd);
        journal->fd =
            fl_state_open(strrchr(journal->path, '/') + 1, O_RDWR | O_CREAT | O_EXCL, 0600);
        if (journal->fd < 0 || !set_lock(journal->fd, LOCK_UNDOING, F_WRLCK) ||
            !set_lock(journal->fd, LOCK_LIVE, F_WRLCK) ||
            !set_lock(journal->fd, LOCK_UNDOING, F_UNLCK))
            return false;
        if (!fl_is_deleted(journal->fd))
            return true;
    }
    return false;
}

static char *current_boot(void)
{
    return fl_read_kernel_file("/proc/sys/kernel/random", "boot_id");
}

fl_journal *fl_journal_create(const char *run_name, GError **error)
{
    g_autofree char *folder = fl_state_folder();
    g_autofree char *boot = current_boot();
    g_autoptr(cJSON) header = cJSON_CreateObject();
    fl_journal *journal = g_new0(fl_journal, 1);

    journal->path = g_strdup_printf("%s/%s" SUFFIX, folder, run_name);
    journal->fd = -1;
    fl_json_put_number(header, "faultlab_journal", FORMAT);
    fl_json_put_number(header, "pid", getpid());
    fl_json_put_text(header, "boot", boot);
    if (!open_locked(journal))
        fl_error_set_errno(error, "set FAULTLAB_STATE_DIR to a writable folder; cannot create %s",
                           journal->path);
    else if (fl_journal_add(journal, header, error))
        return journal;
    if (journal->fd >= 0)
        unlink(journal->path);
    fl_journal_free(journal);
    return NULL;
}

const char *fl_journal_path(const fl_journal *journal)
{
    return journal->path;
}

bool fl_journal_record(fl_journal *journal, enum fl_change change, const char *path,
                       const char *detail, GError **error)
{
    g_autoptr(cJSON) entry = fl_change_new(change, path, detail);

    return fl_journal_add(journal, entry, error);
}

struct fl_journal_mark fl_journal_end(const fl_journal *journal)
{
    return journal->end;
}

void fl_journal_free(fl_journal *journal)
{
    if (!journal)
        return;
    fl_close(&journal->fd);
    g_free(journal->path);
    g_free(journal);
}

/* The journal's whole lines. A torn last one describes a change that was never made. */
static GStrv read_lines(int fd, const char *path, GError **error)
{
    struct stat status;

    if (fstat(fd, &status) < 0 || status.st_uid != geteuid() || (status.st_mode & 022)) {
        (void)fl_fail(error,
                      "%s: another user owns it or can change it, so it is not trusted; "
                      "run `faultlab clean` as its owner",
                      path);
        return NULL;
    }
    g_autoptr(GString) text = fl_read_all(fd, path, 64 * FL_MIB, error);
    if (!text)
        return NULL;
    char *last_newline = strrchr(text->str, '\n');
    *(last_newline ? last_newline : text->str) = '\0';

    g_auto(GStrv) lines = g_strsplit(text->str, "\n", -1);
    g_autoptr(cJSON) header = lines[0] ? cJSON_Parse(lines[0]) : NULL;
    if (lines[0] && fl_json_number(header, "faultlab_journal", 0) != FORMAT) {
        (void)fl_fail(error,
                      "%s:1: this is not a journal of format %d; run `clean` with the "
                      "faultlab that wrote it",
                      path, FORMAT);
        return NULL;
    }
    return g_steal_pointer(&lines);
}

static bool is_from_this_boot(const char *header_line)
{
    g_autoptr(cJSON) header = cJSON_Parse(header_line);
    g_autofree char *boot = current_boot();

    return fl_streq(fl_json_string(header, "boot"), boot);
}

/* Undoes what follows the first `kept_lines`, and returns whether nothing is left over. */
static bool undo_lines(int fd, const char *path, guint kept_lines, GPtrArray *leftovers)
{
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) lines = read_lines(fd, path, &error);
    guint leftovers_before = leftovers->len;

    if (!lines) {
        g_ptr_array_add(leftovers, g_strdup(error->message));
        return false;
    }
    bool is_this_boot = lines[0] && is_from_this_boot(lines[0]);
    for (guint number = g_strv_length(lines); number > kept_lines; number--) {
        g_autoptr(cJSON) entry = cJSON_ParseWithOpts(lines[number - 1], NULL, true);
        if (!fl_change_undo(entry, is_this_boot, &error))
            g_ptr_array_add(leftovers, g_strdup_printf("%s:%u: %s", path, number, error->message));
        g_clear_error(&error);
    }
    return leftovers->len == leftovers_before;
}

bool fl_journal_rewind(fl_journal *journal, struct fl_journal_mark mark, GPtrArray *leftovers)
{
    if (journal->end.lines <= mark.lines)
        return true;
    lseek(journal->fd, 0, SEEK_SET);
    if (!undo_lines(journal->fd, journal->path, mark.lines, leftovers))
        return false;
    /* If the lines stay, they are undone again later, which is safe. */
    if (ftruncate(journal->fd, mark.bytes) == 0)
        journal->end = mark;
    return true;
}

static void undo_locked(int fd, const char *path, struct fl_cleanup *cleanup)
{
    g_autofree char *folder = g_path_get_dirname(path);

    if (!undo_lines(fd, path, 1, cleanup->leftovers))
        return;
    unlink(path);
    cleanup->runs_cleaned++;
    fl_state_tidy(folder);
}

/* Another user's journal cannot be opened to see its lock, but its name has the runner's PID. */
static bool is_named_for_a_process(const char *path)
{
    g_autofree char *process =
        g_strdup_printf("/proc/%.0f", fl_number_after(strrchr(path, '/'), "/faultlab-"));
    g_autofree char *name = fl_read_kernel_file(process, "comm");

    return fl_streq(name, "faultlab");
}

static void undo(const char *path, bool spares_live, struct fl_cleanup *cleanup)
{
    fl_auto_close int fd = open(path, O_RDWR | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);

    if (fd < 0 && errno == ENOENT)
        return;
    const char *problem = fd >= 0 && set_lock(fd, LOCK_UNDOING, F_WRLCK) ? NULL : g_strerror(errno);
    if (spares_live && (problem ? is_named_for_a_process(path) : is_live(fd)))
        cleanup->runs_live++;
    else if (problem)
        g_ptr_array_add(cleanup->leftovers,
                        g_strdup_printf("%s: %s; run `sudo faultlab clean`", path, problem));
    else if (!fl_is_deleted(fd))
        undo_locked(fd, path, cleanup);
}

void fl_journal_undo(const char *path, struct fl_cleanup *cleanup)
{
    undo(path, false, cleanup);
}

void fl_journal_undo_abandoned(const char *folder, struct fl_cleanup *cleanup)
{
    g_autoptr(GPtrArray) paths = fl_list_folder(folder, SUFFIX);

    if (access(folder, R_OK | X_OK) < 0 && errno != ENOENT)
        g_ptr_array_add(cleanup->leftovers, g_strdup_printf("%s: %s; run `sudo faultlab clean`",
                                                            folder, g_strerror(errno)));
    for (guint i = 0; i < paths->len; i++)
        undo(paths->pdata[i], true, cleanup);
    fl_state_tidy(folder);
}

void fl_journal_undo_all_abandoned(struct fl_cleanup *cleanup)
{
    g_autofree char *folder = fl_state_folder();
    g_autofree char *other_folder = fl_state_other_folder();

    fl_journal_undo_abandoned(folder, cleanup);
    if (other_folder)
        fl_journal_undo_abandoned(other_folder, cleanup);
}
