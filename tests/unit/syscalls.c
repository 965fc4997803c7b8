/* The listener, against a thread of this process that has a real filter. */
#include "containers/filter.h"
#include "containers/listener.h"
#include "lib/io.h"
#include "lib/syscall_names.h"
#include "tests/unit/testing.h"

#include <errno.h>
#include <pthread.h>
#include <seccomp.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

static const double PATIENCE_SECONDS = 60;
static const double DELAY_SECONDS = 3600;
static const struct fl_node real_node;

struct caller {
    bool is_interruptible; /* As every filter is before Linux 5.19. */
    GArray *rules;
    fl_injector *injector;
    struct fl_listener listener;
    pthread_t thread;
    atomic_int thread_id;
    atomic_int listener_fd; /* 0 until it is known. */
    int outcome;
};

static atomic_int signals_handled;

static void count_signal(G_GNUC_UNUSED int number)
{
    signals_handled++;
}

static int load_interruptible(void)
{
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);

    seccomp_rule_add(filter, SCMP_ACT_NOTIFY, SYS_sendmsg, 0);
    int fd = seccomp_load(filter) == 0 ? seccomp_notify_fd(filter) : -1;
    seccomp_release(filter);
    return fd;
}

/* Left alone, the call would fail with EBADF. */
static void *call_once(void *data)
{
    struct caller *caller = data;
    g_autoptr(GString) program = fl_filter_compile(caller->rules, false, NULL);

    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    caller->thread_id = gettid();
    caller->listener_fd =
        caller->is_interruptible ? load_interruptible() : fl_filter_load(program, NULL);
    caller->outcome = sendmsg(-1, &(struct msghdr){0}, 0) < 0 ? errno : 0;
    return NULL;
}

static void serve_one(struct caller *caller)
{
    assert_true(fl_wait_readable(caller->listener.fd, fl_now() + PATIENCE_SECONDS));
    fl_listener_serve(&caller->listener, caller->injector);
}

static GArray *one_rule(struct fl_syscall_rule rule)
{
    return g_array_append_val(g_array_new(false, false, sizeof rule), rule);
}

/* Returns with the thread's call delayed. */
static void start(struct caller *caller, int signal_flags)
{
    struct sigaction action = {.sa_handler = count_signal, .sa_flags = signal_flags};

    signals_handled = 0;
    sigaction(SIGUSR1, &action, NULL);
    caller->rules =
        one_rule((struct fl_syscall_rule){"sendmsg", SYS_sendmsg, DELAY_SECONDS, EIO, 1});
    caller->injector = fl_injector_new(caller->rules, 1, 0);
    assert_int_equal(pthread_create(&caller->thread, NULL, call_once, caller), 0);
    while (caller->listener_fd == 0)
        g_usleep(1000);
    assert_true(caller->listener_fd > 0);
    caller->listener = (struct fl_listener){.fd = caller->listener_fd, .node = &real_node};
    serve_one(caller);
}

/* An unanswered call would end in ENOSYS here. */
static void finish(struct caller *caller, int expected_errno)
{
    fl_listener_close(&caller->listener);
    pthread_join(caller->thread, NULL);
    assert_int_equal(caller->outcome, expected_errno);
    assert_int_equal(caller->injector->tallies[0].faults, 1);
    fl_injector_free(caller->injector);
    g_array_unref(caller->rules);
}

TEST(a_delay_does_not_end_early)
{
    struct caller caller = {0};
    double before = fl_now();

    start(&caller, 0);
    fl_listener_answer_due(&caller.listener, nextafter(before + DELAY_SECONDS, 0));
    finish(&caller, ENOSYS);
}

TEST(a_delay_ends_in_the_rules_error)
{
    struct caller caller = {0};

    start(&caller, 0);
    fl_listener_answer_due(&caller.listener, fl_now() + DELAY_SECONDS);
    assert_true(isinf(fl_listener_next_due(&caller.listener)));
    finish(&caller, EIO);
}

static bool sleeps_through_signals(const struct caller *caller)
{
    g_autofree char *folder = g_strdup_printf("/proc/self/task/%d", caller->thread_id);
    g_autofree char *status = fl_read_kernel_file(folder, "status");

    return status && strstr(status, "State:\tD");
}

/* The kernel checks the flags before it finds that there is no program. */
static bool has_killable_wait(void)
{
    return syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER | 1 << 5,
                   NULL) < 0 &&
           errno == EFAULT;
}

TEST(a_signal_waits_for_the_delay)
{
    struct caller caller = {0};

    if (!has_killable_wait())
        skip();
    start(&caller, 0);
    pthread_kill(caller.thread, SIGUSR1);
    while (!sleeps_through_signals(&caller) && signals_handled == 0)
        g_usleep(1000);
    assert_int_equal(signals_handled, 0);
    fl_listener_answer_due(&caller.listener, fl_now() + DELAY_SECONDS);
    finish(&caller, EIO);
    assert_int_equal(signals_handled, 1);
}

TEST(a_restarted_call_keeps_its_place_and_counts_once)
{
    struct caller caller = {.is_interruptible = true};

    start(&caller, SA_RESTART);
    double due = fl_listener_next_due(&caller.listener);
    for (int i = 0; i < 3; i++) {
        pthread_kill(caller.thread, SIGUSR1);
        serve_one(&caller);
    }
    assert_int_equal(signals_handled, 3);
    fl_listener_answer_due(&caller.listener, due);
    finish(&caller, EIO);
}

TEST(a_rules_draws_ignore_the_other_rules)
{
    struct fl_syscall_rule reads = {"read", SYS_read, 0, EIO, 0.1};
    g_autoptr(GArray) alone = one_rule(reads);
    g_autoptr(GArray) both = one_rule((struct fl_syscall_rule){"write", SYS_write, 0, EIO, 0.5});
    fl_injector *first = fl_injector_new(alone, 7, 0);
    fl_injector *second = fl_injector_new(g_array_append_val(both, reads), 7, 0);

    for (int i = 0; i < 10000; i++) {
        fl_injector_draw(second, SYS_write);
        assert_int_equal(!fl_injector_draw(first, SYS_read), !fl_injector_draw(second, SYS_read));
    }
    assert_in_range(first->tallies[0].faults, 900, 1100);
    assert_in_range(second->tallies[0].faults, 4850, 5150);
    fl_injector_free(first);
    fl_injector_free(second);
}

TEST(errors_have_names_aliases_and_numbers)
{
    static const char *const spellings[] = {"EAGAIN", " eagain ", "EWouldBlock", "11"};
    GError *error = NULL;

    EACH_INDEX (i, spellings) {
        int number = 0;
        assert_true(fl_errno_parse(spellings[i], &number, NULL));
        assert_int_equal(number, EAGAIN);
    }
    assert_refused(fl_errno_parse("NOSPC", &(int){0}, &error), &error, "\"ENOSPC\"");
    assert_refused(fl_errno_parse("512", &(int){0}, &error), &error, "man 3 errno");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_delay_does_not_end_early),
        cmocka_unit_test(a_delay_ends_in_the_rules_error),
        cmocka_unit_test(a_signal_waits_for_the_delay),
        cmocka_unit_test(a_restarted_call_keeps_its_place_and_counts_once),
        cmocka_unit_test(a_rules_draws_ignore_the_other_rules),
        cmocka_unit_test(errors_have_names_aliases_and_numbers),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
