#include "plugins/appcds/changed_jar.h"

#include "lib/io.h"
#include "plugins/kit/copy.h"

#include <fcntl.h>
#include <unistd.h>

/* A zip ends with this record and then a comment, whose length is the record's last field. */
#define END_SIGNATURE "PK\5\6"
enum {
    END_BYTES = 22,
    COMMENT_BYTES_MAX = G_MAXUINT16,
};

bool changed_jar_stage(const char *jar, const char *copy, GError **error)
{
    if (!g_file_test(jar, G_FILE_TEST_IS_REGULAR))
        return fl_fail(error,
                       "params.change alters the first entry of the class path, but %s is no jar; "
                       "put a jar first",
                       jar);
    return fl_copy_file(jar, copy, error);
}

/* The offset of the comment's length in the file, or -1. */
static off_t find_comment(int fd, off_t size, guint16 *ret_length)
{
    off_t tail_size = MIN(size, END_BYTES + COMMENT_BYTES_MAX - 1);
    g_autofree guint8 *tail = g_malloc((size_t)tail_size + 1);

    if (pread(fd, tail, (size_t)tail_size, size - tail_size) != tail_size)
        return -1;
    for (off_t length = 0; length + END_BYTES <= tail_size; length++) {
        const guint8 *record = tail + tail_size - length - END_BYTES;
        if (memcmp(record, END_SIGNATURE, strlen(END_SIGNATURE)) == 0 &&
            record[END_BYTES - 2] + 256 * record[END_BYTES - 1] == length) {
            *ret_length = (guint16)length;
            return size - length - 2;
        }
    }
    return -1;
}

/* A longer comment leaves the classes as they are, so that the arms still do the same work. */
bool changed_jar_release(const char *copy, GError **error)
{
    fl_auto_close int fd = open(copy, O_RDWR | O_NOFOLLOW | O_CLOEXEC);
    off_t size = fd < 0 ? -1 : lseek(fd, 0, SEEK_END);
    guint16 length = 0;

    if (size < 0)
        return fl_fail_errno(error, "cannot open %s", copy);
    off_t offset = find_comment(fd, size, &length);
    if (offset < 0)
        return fl_fail(error,
                       "params.change cannot alter the first jar of the class path, which does not "
                       "end as a zip does; put another first");
    guint16 longer = GUINT16_TO_LE(length + 1);
    return (fl_write_all(fd, "+", 1) &&
            pwrite(fd, &longer, sizeof longer, offset) == sizeof longer) ||
           fl_fail_errno(error, "cannot write %s", copy);
}
