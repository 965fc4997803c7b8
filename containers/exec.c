#include "containers/exec.h"

#include "lib/io.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* The kernel says "no such file" of a script too, when it means the script's interpreter. */
static const char *cure_for_interpreter(const char *script)
{
    fl_auto_close int fd = open(script, O_RDONLY | O_CLOEXEC);
    char start[256] = "";

    if (read(fd, start, sizeof start - 1) > 0 && start[strcspn(start, "\r\n")] == '\r')
        return "its lines end in CRLF, so save it with LF";
    return "the file is there, so install the interpreter or loader that it names";
}

static const char *cure_for(const char *program, int cause)
{
    bool is_path = strchr(program, '/');

    if (cause == EACCES)
        return "use `chmod +x`, and let the workload's user reach its folder";
    if (cause != ENOENT)
        return "check that it is a program for this machine";
    if (access(program, F_OK) == 0)
        return is_path ? cure_for_interpreter(program)
                       : "a bare name is sought on PATH, so start it with \"./\"";
    if (strchr(program, ' '))
        return "no shell splits it, so make each argument an item of its own";
    return is_path ? "check the path" : "install it, or give its path";
}

bool fl_exec(char *const *argv, char *const *env, GError **error)
{
    environ = (char **)env;
    execvp(argv[0], argv);

    int cause = errno;
    return fl_fail(error, "cannot start \"%s\": %s; %s", argv[0], g_strerror(cause),
                   cure_for(argv[0], cause));
}
