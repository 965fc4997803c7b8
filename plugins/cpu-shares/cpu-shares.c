/*
 * Symptom: a service's threads and memory grow although its traffic has not.
 * Cause: the JVM counts the whole node's CPUs, and Netty starts an event loop for each.
 * Evidence: the JVM's own count, its running loops, and its threads as the kernel counts them.
 */
#include "plugins/kit/jvm.h"
#include "plugins/kit/service.h"

#define LEGACY_FLAG "-XX:+UseContainerCpuShares"
#define SERVER_JAR "cpu-shares.jar"
#define NETTY_CURE "sudo apt-get install libnetty-java"

struct config {
    bool legacy_shares;
    int64_t connections;
    int64_t requests_per_connection;
};

static const struct fl_option options[] = {
    {.name = "legacy_shares",
     .type = FL_OPTION_BOOL,
     .offset = offsetof(struct config, legacy_shares),
     .fallback = "false",
     .help = "Makes a JDK that has " LEGACY_FLAG " read CPU shares again."},
    {.name = "connections",
     .type = FL_OPTION_COUNT,
     .offset = offsetof(struct config, connections),
     .fallback = "72",
     .min = 1,
     .max = 1000,
     .help = "Open connections. Netty starts a loop's thread only when one reaches it."},
    {.name = "requests_per_connection",
     .type = FL_OPTION_COUNT,
     .offset = offsetof(struct config, requests_per_connection),
     .fallback = "5",
     .min = 1,
     .max = 100000,
     .help = "Requests sent on each."},
    {0},
};

static const struct fl_metric metrics[] = {
    {"cpus_seen", "count", NULL, "Runtime.availableProcessors(), from the JVM itself."},
    {"event_loops", "count", "lower", "Netty event loops whose thread is running."},
    FL_SERVICE_METRICS,
    FL_CLOSED_LOOP_METRICS,
    FL_JVM_METRICS,
    {0},
};

/* The files are the server's class path too. */
static const struct fl_need needs[] = {
    {FL_NEED_JDK, NULL, NULL},
    {FL_NEED_FILE, SERVER_JAR, "make"},
    {FL_NEED_FILE, "/usr/share/java/netty-buffer.jar", NETTY_CURE},
    {FL_NEED_FILE, "/usr/share/java/netty-codec.jar", NETTY_CURE},
    {FL_NEED_FILE, "/usr/share/java/netty-codec-http.jar", NETTY_CURE},
    {FL_NEED_FILE, "/usr/share/java/netty-common.jar", NETTY_CURE},
    {FL_NEED_FILE, "/usr/share/java/netty-resolver.jar", NETTY_CURE},
    {FL_NEED_FILE, "/usr/share/java/netty-transport.jar", NETTY_CURE},
    {FL_NEED_FILE, "/usr/share/java/jctools-core.jar", NETTY_CURE},
    {FL_NEED_FILE, "/usr/share/java/asm.jar", "sudo apt-get install libasm-java"},
    {0},
};

static char *class_path(const struct fl_trial *trial)
{
    GString *joined = g_string_new(NULL);

    for (const struct fl_need *need = needs; need->kind; need++) {
        if (need->kind != FL_NEED_FILE)
            continue;
        g_autofree char *path = g_canonicalize_filename(need->name, trial->plugin_dir);
        g_string_append_printf(joined, "%s%s", joined->len ? ":" : "", path);
    }
    return g_string_free(joined, false);
}

static bool uses_legacy_flag(const struct fl_host *host, const struct fl_trial *trial)
{
    if (!((const struct config *)trial->config)->legacy_shares)
        return false;
    if (host->jdk_supports(LEGACY_FLAG)) {
        host->simulated("legacy_shares", LEGACY_FLAG " makes this JDK read CPU shares, as its "
                                                     "older builds did by default.");
        return true;
    }
    g_autofree char *note = g_strdup_printf(
        "JDK %s has no " LEGACY_FLAG ", so legacy_shares changed nothing.", trial->java_version);
    host->note(note);
    return false;
}

static void add_java8_agent(const struct fl_host *host, const struct fl_trial *trial,
                            GStrvBuilder *argv)
{
    if (!g_str_has_prefix(trial->java_version, "8."))
        return;
    g_autofree char *option = g_strdup_printf("-javaagent:%s/" SERVER_JAR, trial->plugin_dir);
    g_strv_builder_add(argv, option);
    host->note("On JDK 8, an agent relinks Netty's calls to buffer methods that only later JDKs "
               "have. That adds to startup_time and memory.");
}

static enum fl_status run(const struct fl_host *host, const struct fl_trial *trial)
{
    const struct config *config = trial->config;
    const char *jvm_options[] = {uses_legacy_flag(host, trial) ? LEGACY_FLAG : NULL, NULL};
    g_autofree char *jars = class_path(trial);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

    g_strv_builder_add(builder, trial->java);
    g_strv_builder_addv(builder, jvm_options);
    add_java8_agent(host, trial, builder);
    g_strv_builder_add_many(builder, "-cp", jars, "NettyServer", "${PORT}", NULL);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    return fl_service_run(host, trial,
                          &(struct fl_service){
                              .argv = (const char *const *)argv,
                              .ready_path = "/",
                              .load_path = "/",
                              .warmup_requests = 1,
                              .connections = (int)config->connections,
                              .requests_per_connection = (int)config->requests_per_connection,
                              .metrics_path = "/metrics",
                              .jvm_options = jvm_options,
                          });
}

static const struct fl_plugin plugin = {
    .name = "cpu-shares",
    .summary = "A Netty server that sizes its event loops by the CPUs that its JVM sees",
    .config_size = sizeof(struct config),
    .options = options,
    .metrics = metrics,
    .needs = needs,
    .run = run,
};
FL_PLUGIN(plugin)
