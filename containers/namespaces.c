#include "containers/namespaces.h"

#include "containers/kernel_file.h"
#include "lib/io.h"

#include <sched.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The kernel gives its initial namespaces these fixed inode numbers. */
static const ino_t HOST_USERS = 0xEFFFFFFD;
static const ino_t HOST_PIDS = 0xEFFFFFFC;

/* Until they are mapped, the child cannot ask for its own ids. */
static uid_t parent_uid;
static gid_t parent_gid;

pid_t fl_namespaces_fork(void)
{
    parent_uid = geteuid();
    parent_gid = getegid();
    long flags = CLONE_NEWPID | CLONE_NEWNS | (parent_uid ? CLONE_NEWUSER : 0);
    return (pid_t)syscall(SYS_clone, flags | SIGCHLD, NULL, NULL, NULL, NULL);
}

static bool map_to_itself(const char *file, unsigned id)
{
    g_autofree char *line = g_strdup_printf("%u %u 1", id, id);

    return fl_write_kernel_file("/proc/self", file, line);
}

bool fl_namespaces_settle(GError **error)
{
    return parent_uid == 0 ||
           (fl_write_kernel_file("/proc/self", "setgroups", "deny") &&
            map_to_itself("uid_map", parent_uid) && map_to_itself("gid_map", parent_gid)) ||
           fl_fail_errno(error, "cannot set up a user namespace");
}

static bool differs(const char *namespace, ino_t hosts)
{
    struct stat status;

    return stat(namespace, &status) == 0 && status.st_ino != hosts;
}

bool fl_namespaces_has_own_users(void)
{
    return differs("/proc/self/ns/user", HOST_USERS);
}

bool fl_namespaces_has_own_pids(void)
{
    return differs("/proc/self/ns/pid", HOST_PIDS);
}
