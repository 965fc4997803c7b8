/*
 * A loopback server that goes wrong on request. The path says how:
 *
 *   /status/N   answers with status N
 *   /fail/N     answers every Nth request with 500
 *   /close/N    answers every Nth request with "Connection: close"
 *   /reset/N    resets the connection of every Nth request
 *   /ignore/N   never answers every Nth request
 *   /hang/N     answers nothing from the Nth request on
 *   /stall/N    answers nothing until N requests have come
 *   /pause/N    stands still for half a second at the Nth request
 *   /exit/N     exits with status 3 at the Nth request
 *   /warm/N     spends less CPU time on each request, and none from the Nth on
 *   /file/N     reads the file data/N first
 *   /write/N    writes 1 MiB over the file data/N first
 *   /echo/N     prints the request
 *
 * It listens on the port in its argument, if any. It prints its port and one that refuses
 * connections. On SIGTERM it prints what it has seen.
 */
#include <err.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

enum {
    LIFE_SECONDS = 600,
    DESCRIPTORS_MAX = 1 << 16,
    EVENTS_PER_WAIT = 64,
    PAUSE_USEC = 500000,
};

static struct {
    int epoll_fd;
    long requests;
    long connections;
    double first_request_time;
    double last_request_time;
    double paused_seconds;
    bool is_stalled[DESCRIPTORS_MAX];
} server;

static int bind_loopback(int *port)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(*port)};
    socklen_t size = sizeof address;
    int fd = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);

    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    if (fd < 0 || bind(fd, (void *)&address, size) < 0 || getsockname(fd, (void *)&address, &size))
        err(EXIT_FAILURE, "cannot bind");
    *port = ntohs(address.sin_port);
    return fd;
}

static void watch(int fd)
{
    struct epoll_event event = {.events = EPOLLIN, .data.fd = fd};

    if (epoll_ctl(server.epoll_fd, EPOLL_CTL_ADD, fd, &event) < 0)
        err(EXIT_FAILURE, "cannot watch a descriptor");
}

static void answer(int fd, long status)
{
    server.is_stalled[fd] = false;
    dprintf(fd, "HTTP/1.1 %ld -\r\nLocation: /status/200\r\nContent-Length: 3\r\n\r\nok\n", status);
}

static void stall(int fd, long until_requests)
{
    if (server.requests < until_requests)
        server.is_stalled[fd] = true;
    else
        answer(fd, 200);
    for (int other = 0; server.requests == until_requests && other < DESCRIPTORS_MAX; other++)
        if (server.is_stalled[other])
            answer(other, 200);
}

static void reset(int fd)
{
    setsockopt(fd, SOL_SOCKET, SO_LINGER, &(struct linger){.l_onoff = 1}, sizeof(struct linger));
    server.is_stalled[fd] = false;
    close(fd);
}

static double now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void count_request(void)
{
    server.last_request_time = now();
    if (server.requests++ == 0)
        server.first_request_time = server.last_request_time;
}

static void read_file(long number)
{
    char path[32];
    char buffer[65536];

    snprintf(path, sizeof path, "data/%ld", number);
    int fd = open(path, O_RDONLY);
    if (fd < 0)
        err(EXIT_FAILURE, "cannot open %s", path);
    while (read(fd, buffer, sizeof buffer) > 0)
        continue;
    close(fd);
}

static void write_file(long number)
{
    static char zeros[1 << 20];
    char path[32];

    snprintf(path, sizeof path, "data/%ld", number);
    int fd = open(path, O_WRONLY);
    if (fd < 0 || write(fd, zeros, sizeof zeros) != sizeof zeros)
        err(EXIT_FAILURE, "cannot write %s", path);
    close(fd);
}

static void spend_cpu(long milliseconds)
{
    for (clock_t end = clock() + milliseconds * (CLOCKS_PER_SEC / 1000); clock() < end;)
        continue;
}

static void work(const char *how, long number, const char *request)
{
    if (strcmp(how, "exit") == 0 && server.requests == number)
        exit(3);
    if (strcmp(how, "pause") == 0 && server.requests == number && usleep(PAUSE_USEC) == 0)
        server.paused_seconds = now() - server.last_request_time;
    if (strcmp(how, "warm") == 0)
        spend_cpu(number - server.requests);
    if (strcmp(how, "file") == 0)
        read_file(number);
    if (strcmp(how, "write") == 0)
        write_file(number);
    if (strcmp(how, "echo") == 0)
        dprintf(STDOUT_FILENO, "%s\n", request);
}

/* On loopback, a request this small arrives whole. */
static void serve(int fd)
{
    char request[512] = "";
    char how[16];
    char digits[16];

    if (read(fd, request, sizeof request - 1) <= 0 ||
        sscanf(request, "%*[A-Z] /%15[a-z]/%15[0-9]", how, digits) != 2) {
        reset(fd);
        return;
    }
    count_request();
    long number = strtol(digits, NULL, 10);
    bool is_nth = server.requests % (number ? number : 1) == 0;

    work(how, number, request);
    if (strcmp(how, "hang") == 0 && server.requests >= number)
        return;
    if (strcmp(how, "status") == 0)
        answer(fd, number);
    else if (strcmp(how, "stall") == 0)
        stall(fd, number);
    else if (is_nth && strcmp(how, "close") == 0)
        dprintf(fd, "HTTP/1.1 204 -\r\nConnection: close\r\n\r\n");
    else if (is_nth && strcmp(how, "reset") == 0)
        reset(fd);
    else if (!is_nth || strcmp(how, "ignore") != 0)
        answer(fd, is_nth && strcmp(how, "fail") == 0 ? 500 : 200);
}

static void accept_all(int listener)
{
    for (int fd; (fd = accept(listener, NULL, NULL)) >= 0; server.connections++)
        watch(fd);
}

static int catch_sigterm(void)
{
    sigset_t signals;

    sigemptyset(&signals);
    sigaddset(&signals, SIGTERM);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    return signalfd(-1, &signals, 0);
}

static void fit_descriptor_limit(void)
{
    struct rlimit limit = {0};

    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = limit.rlim_max < DESCRIPTORS_MAX ? limit.rlim_max : DESCRIPTORS_MAX;
    setrlimit(RLIMIT_NOFILE, &limit);
}

int main(int argc, char **argv)
{
    int port = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 0;
    int refusing_port = 0;
    int listener = bind_loopback(&port);
    int sigterm_fd = catch_sigterm();

    alarm(LIFE_SECONDS);
    signal(SIGPIPE, SIG_IGN);
    fit_descriptor_limit();
    bind_loopback(&refusing_port);
    if (listen(listener, SOMAXCONN) < 0)
        err(EXIT_FAILURE, "cannot listen");
    server.epoll_fd = epoll_create1(0);
    watch(listener);
    watch(sigterm_fd);
    dprintf(STDOUT_FILENO, "%d %d\n", port, refusing_port);

    for (bool is_stopping = false; !is_stopping;) {
        struct epoll_event events[EVENTS_PER_WAIT];
        int count = epoll_wait(server.epoll_fd, events, EVENTS_PER_WAIT, -1);
        for (int i = 0; i < count; i++)
            if (events[i].data.fd == sigterm_fd)
                is_stopping = true;
            else if (events[i].data.fd == listener)
                accept_all(listener);
            else
                serve(events[i].data.fd);
    }
    printf("{\"requests\": %ld, \"connections\": %ld, \"seconds\": %f, \"paused\": %f}\n",
           server.requests, server.connections,
           server.last_request_time - server.first_request_time, server.paused_seconds);
    return EXIT_SUCCESS;
}
