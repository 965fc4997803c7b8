/*
 * The least that a trial can cost: makes cgroups, writes their limits, runs /bin/true in them and
 * removes them. An argument with "=" is a limit, as in FOLDER/pids.max=20; any other is a folder.
 *
 * Usage: cgroup-loop COUNT JOIN_FILE {FOLDER|FOLDER/FILE=VALUE}...
 */
#include <err.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static void put(const char *path, const char *value)
{
    int fd = open(path, O_WRONLY);

    if (fd < 0 || write(fd, value, strlen(value)) < 0)
        err(EXIT_FAILURE, "cannot write %s", path);
    close(fd);
}

static void make(char *const *steps)
{
    char path[PATH_MAX];

    for (; *steps; steps++) {
        const char *sign = strchr(*steps, '=');
        if (sign) {
            snprintf(path, sizeof path, "%.*s", (int)(sign - *steps), *steps);
            put(path, sign + 1);
        } else if (mkdir(*steps, 0755) < 0) {
            err(EXIT_FAILURE, "cannot create %s", *steps);
        }
    }
}

static void run_inside(char *const *steps, const char *join_file)
{
    char path[PATH_MAX];
    int status = -1;
    pid_t child = fork();

    if (child == 0) {
        for (; *steps; steps++) {
            snprintf(path, sizeof path, "%s/%s", *steps, join_file);
            if (!strchr(*steps, '='))
                put(path, "0");
        }
        execl("/bin/true", "true", NULL);
        _exit(EXIT_FAILURE);
    }
    if (child < 0 || waitpid(child, &status, 0) < 0 || status != 0)
        errx(EXIT_FAILURE, "/bin/true did not run");
}

static void unmake(char *const *steps)
{
    for (; *steps; steps++)
        if (!strchr(*steps, '=') && rmdir(*steps) < 0)
            err(EXIT_FAILURE, "cannot remove %s", *steps);
}

int main(int argc, char **argv)
{
    if (argc < 4)
        errx(EXIT_FAILURE, "give a count, the file that joins a cgroup, and folders and limits");
    for (long left = strtol(argv[1], NULL, 10); left > 0; left--) {
        make(argv + 3);
        run_inside(argv + 3, argv[2]);
        unmake(argv + 3);
    }
    return EXIT_SUCCESS;
}
