#include "containers/filter.h"

#include "containers/injector.h"
#include "lib/io.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <seccomp.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifndef SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV
#define SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV (1UL << 5)
#endif

/* sendmsg() takes three arguments. This, as a fourth, marks the call as our own. */
static const unsigned long OWN_CALL = (unsigned long)0x6661756c746c6162ULL;

static int stop_call(scmp_filter_ctx filter, int number)
{
    if (number == SCMP_SYS(sendmsg))
        return seccomp_rule_add(filter, SCMP_ACT_NOTIFY, number, 1,
                                SCMP_A3(SCMP_CMP_NE, OWN_CALL, 0));
    return seccomp_rule_add(filter, SCMP_ACT_NOTIFY, number, 0);
}

/* Returns 0 or a negative errno. */
static int export_program(const GArray *rules, bool stops_affinity, int fd)
{
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);

    /* The filter is no sandbox: 32-bit code passes. */
    seccomp_attr_set(filter, SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_ALLOW);
    seccomp_attr_set(filter, SCMP_FLTATR_API_SYSRAWRC, 1);
    int outcome = stops_affinity ? stop_call(filter, SCMP_SYS(sched_getaffinity)) : 0;
    for (guint i = 0; outcome == 0 && rules && i < rules->len; i++)
        outcome = stop_call(filter, g_array_index(rules, struct fl_syscall_rule, i).number);
    if (outcome == 0)
        outcome = seccomp_export_bpf(filter, fd);
    seccomp_release(filter);
    return outcome;
}

GString *fl_filter_compile(const GArray *rules, bool stops_affinity, GError **error)
{
    fl_auto_close int fd = memfd_create("filter", MFD_CLOEXEC);
    int outcome = fd < 0 ? -errno : export_program(rules, stops_affinity, fd);

    if (outcome < 0) {
        errno = -outcome;
        fl_error_set_errno(error, "cannot build a seccomp filter");
        return NULL;
    }
    lseek(fd, 0, SEEK_SET);
    return fl_read_all(fd, "the seccomp filter", FL_MIB, error);
}

/* seccomp_load() frees memory afterwards, and cannot ask for a killable wait before 2.6. */
int fl_filter_load(const GString *program, GError **error)
{
    struct sock_fprog code = {.len = (unsigned short)(program->len / sizeof(struct sock_filter)),
                              .filter = (struct sock_filter *)program->str};
    /* Without SPEC_ALLOW, some kernels slow down whatever has a filter. */
    unsigned long flags = SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_SPEC_ALLOW;

    /* From Linux 5.19, a signal need not cut a delay short unless it kills. */
    long fd = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
                      flags | SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV, &code);
    if (fd < 0 && errno == EINVAL)
        fd = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &code);
    if (fd < 0)
        fl_error_set_errno(error, "cannot install a seccomp listener");
    return (int)fd;
}

void fl_filter_send(int socket_fd, const struct msghdr *envelope)
{
    syscall(SYS_sendmsg, socket_fd, envelope, MSG_NOSIGNAL, OWN_CALL);
}
