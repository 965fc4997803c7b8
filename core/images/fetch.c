#include "core/images/fetch.h"

#include "containers/ownership.h"
#include "core/images/cache.h"
#include "core/images/reference.h"
#include "lib/io.h"
#include "lib/text.h"

#include <stdio.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#define SOURCE_NAME "image"
#define ANSWER_NAME "answer"
#define COPY_NAME "layout:image"

static const char COPY_PLACE[] = "oci:" COPY_NAME;

static const double INSPECT_TIMEOUT_SECONDS = 600;
static const double COPY_TIMEOUT_SECONDS = 7200;

const char *const fl_fetch_tools[] = {"skopeo", "umoci", NULL};

struct fetching {
    struct fl_errand errand;
    const char *reference;
    char *partial;
    char *source; /* As skopeo spells it. */
};

static const fl_user *own_user(void)
{
    static fl_user *user;

    return user = user ? user : fl_user_find("0", NULL);
}

static const char *cure_for(const struct fetching *fetching, const char *complaint)
{
    if (strcasestr(complaint, "no space left"))
        return "free some space under /var/tmp and in the cache, as with `faultlab clean --cache`";
    if (strstr(complaint, "Unexpected tar manifest"))
        return "it holds several images, so add one's name and tag, as in \"PATH:NAME:TAG\"";
    if (strstr(complaint, "more than one image"))
        return "it holds several images, so add one's tag, as in \"PATH:TAG\"";
    if (strstr(complaint, "no image found in"))
        return "use an image that is built for this host's architecture";
    if (!fl_reference_is_local(fetching->reference))
        return "check the name, the tag and the network; for a private registry, run `skopeo "
               "login` without sudo";
    if (strstr(complaint, "no descriptor found") || strstr(complaint, "Tag "))
        return "check the tag";
    return "it is damaged, cut short or no image, so save or copy it again";
}

/* What it prints goes to a file of this name in the errand's folder. */
static bool use_tool(const struct fetching *fetching, const char *const *argv,
                     const char *output_name, GError **error)
{
    g_autofree char *path = g_build_filename(fetching->errand.folder, output_name, NULL);
    g_autoptr(GError) failure = NULL;

    return fl_errand_run(&fetching->errand, argv, path, &failure) ||
           fl_fail(error, "%s failed (%s); %s", argv[0], failure->message,
                   cure_for(fetching, failure->message));
}

/* As with Docker, a registry on loopback may speak plain HTTP. Otherwise the host's rules hold. */
static GString *use_skopeo(const struct fetching *fetching, const char *command,
                           const char *const *more, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

    g_strv_builder_add_many(builder, "skopeo", "--tmpdir", fetching->errand.folder, command, NULL);
    if (fl_reference_is_on_loopback(fetching->reference))
        g_strv_builder_add(builder, fl_streq(command, "copy") ? "--src-tls-verify=false"
                                                              : "--tls-verify=false");
    g_strv_builder_add(builder, fetching->source);
    g_strv_builder_addv(builder, (const char **)more);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    g_autofree char *answer = g_build_filename(fetching->errand.folder, ANSWER_NAME, NULL);
    return use_tool(fetching, (const char *const *)argv, ANSWER_NAME, error)
               ? fl_read_regular(answer, 16 * FL_MIB, error)
               : NULL;
}

static char *ask_digest(const struct fetching *fetching, GError **error)
{
    g_autoptr(GString) manifest =
        use_skopeo(fetching, "inspect", (const char *[]){"--raw", NULL}, error);
    g_autofree char *hash =
        manifest
            ? g_compute_checksum_for_string(G_CHECKSUM_SHA256, manifest->str, (gssize)manifest->len)
            : NULL;

    return hash ? g_strconcat("sha256:", hash, NULL) : NULL;
}

/* skopeo takes a path to end at its first colon, and some of its builds misread gzip. */
static bool present_file(const struct fetching *fetching, const char *path, GError **error)
{
    g_autofree char *link = g_build_filename(fetching->errand.folder, SOURCE_NAME, NULL);

    if (fl_matches("\\.t?gz\\z", path))
        return use_tool(fetching, (const char *[]){"gzip", "-dcf", path, NULL}, SOURCE_NAME, error);
    return symlink(path, link) == 0 || fl_fail_errno(error, "cannot create %s", link);
}

static char *identify_file(struct fetching *fetching, GError **error)
{
    const char *tag = NULL;
    g_autofree char *path = fl_reference_find_file(fetching->reference, &tag, error);
    g_autoptr(GError) failure = NULL;

    if (!path || !present_file(fetching, path, error))
        return NULL;
    bool is_layout = g_file_test(path, G_FILE_TEST_IS_DIR);
    fetching->source = g_strconcat(is_layout ? "oci:" : "docker-archive:", SOURCE_NAME, tag, NULL);
    char *digest = ask_digest(fetching, &failure);
    if (digest || is_layout || !strstr(failure->message, "manifest.json: file does not exist")) {
        if (failure)
            g_propagate_error(error, g_steal_pointer(&failure));
        return digest;
    }
    g_free(fetching->source);
    fetching->source = g_strconcat("oci-archive:" SOURCE_NAME, tag, NULL);
    return ask_digest(fetching, error);
}

static char *identify(struct fetching *fetching, GError **error)
{
    if (fl_reference_is_local(fetching->reference))
        return identify_file(fetching, error);
    fetching->source = g_strconcat("docker://", fetching->reference, NULL);
    if (fl_reference_digest(fetching->reference))
        return g_strdup(fl_reference_digest(fetching->reference));
    return ask_digest(fetching, error);
}

static char *host_platform(void)
{
    static const char *const names[][2] = {
        {"x86_64", "amd64"}, {"aarch64", "arm64"}, {"i686", "386"}, {"armv7l", "arm"}};
    struct utsname system;

    uname(&system);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (fl_streq(system.machine, names[i][0]))
            return g_strconcat("linux/", names[i][1], NULL);
    return g_strconcat("linux/", system.machine, NULL);
}

static bool check_platform(const char *config_text, GError **error)
{
    g_autoptr(cJSON) config = cJSON_Parse(config_text);
    const char *system = fl_json_string(config, "os");
    const char *architecture = fl_json_string(config, "architecture");
    g_autofree char *wanted = host_platform();
    g_autofree char *found =
        g_strconcat(system ? system : "?", "/", architecture ? architecture : "?", NULL);

    return fl_streq(found, wanted) ||
           fl_fail(error,
                   "it is built for %.40s, and this host's architecture is %s; build or pull it "
                   "with `--platform %s`",
                   found, wanted, wanted);
}

/* Layers that are not gzip already become that, as it is what every umoci reads. */
static bool copy(struct fetching *fetching, const char *digest, GError **error)
{
    fetching->errand.timeout_seconds = COPY_TIMEOUT_SECONDS;
    g_autoptr(GString) copied =
        use_skopeo(fetching, "copy",
                   (const char *[]){COPY_PLACE, "--quiet", "--remove-signatures",
                                    "--dest-compress-format=gzip", "--dest-compress-level=1", NULL},
                   error);
    g_autofree char *digest_now = copied ? ask_digest(fetching, error) : NULL;

    return digest_now && (fl_streq(digest_now, digest) ||
                          fl_fail(error, "it changed while it was being fetched; run this again"));
}

static bool unpack(struct fetching *fetching, const char *digest, GError **error)
{
    g_autofree char *rootfs = g_build_filename(fetching->partial, FL_CACHE_ROOTFS, NULL);
    g_autofree char *config_path = g_build_filename(fetching->partial, FL_CACHE_CONFIG, NULL);
    g_autoptr(GString) config =
        use_skopeo(fetching, "inspect", (const char *[]){"--config", NULL}, error);

    if (!config || !check_platform(config->str, error))
        return false;
    fprintf(stderr, "Unpacking the image %.19s into the cache...\n", digest);
    if (!copy(fetching, digest, error))
        return false;
    if (mkdir(fetching->partial, 0700) < 0)
        return fl_fail_errno(error, "cannot create %s", fetching->partial);
    fetching->errand.user = own_user();
    /* Folders that a layer only implies get their mode from this. */
    mode_t mask = umask(022);
    bool is_unpacked = use_tool(
        fetching, (const char *[]){"umoci", "raw", "unpack", "--image", COPY_NAME, rootfs, NULL},
        ANSWER_NAME, error);
    umask(mask);
    return is_unpacked &&
           g_file_set_contents(config_path, config->str, (gssize)config->len, error) &&
           fl_cache_commit(fetching->partial, digest, error);
}

static char *fetch(struct fetching *fetching, GError **error)
{
    g_autofree char *digest = identify(fetching, error);
    g_autofree char *entry = digest ? fl_cache_entry(digest) : NULL;

    return entry && (access(entry, F_OK) == 0 || unpack(fetching, digest, error))
               ? g_steal_pointer(&digest)
               : NULL;
}

/* The cgroup is last so that it is undone first: the tools must go before their files. */
static fl_cgroup *make_room(const struct fetching *fetching, GError **error)
{
    const struct fl_errand *errand = &fetching->errand;
    const struct fl_image_yard *yard = errand->yard;

    if (!fl_journal_record(yard->journal, FL_CHANGE_PATH, errand->folder, NULL, error) ||
        !fl_journal_record(yard->journal, FL_CHANGE_PATH, fetching->partial, NULL, error) ||
        (mkdir(errand->folder, 0700) < 0 &&
         !fl_fail_errno(error, "cannot create %s", errand->folder)))
        return NULL;
    fl_user_give_path(errand->user, errand->folder);
    return fl_cgroup_create_pen(yard->cgroup, "faultlab-fetch", yard->journal, error);
}

/* A file may be root's alone, after `sudo docker save`, while a login is the user's own. */
char *fl_fetch_image(const struct fl_image_yard *yard, const char *reference, GError **error)
{
    struct fl_journal_mark mark = fl_journal_end(yard->journal);
    g_autoptr(GPtrArray) leftovers = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *folder = g_build_filename(yard->scratch, "faultlab-fetch", NULL);
    g_autofree char *partial = fl_cache_partial(yard->name);
    struct fetching fetching = {
        .errand = {yard, NULL, fl_reference_is_local(reference) ? own_user() : fl_user_invoking(),
                   folder, INSPECT_TIMEOUT_SECONDS},
        .reference = reference,
        .partial = partial,
    };
    g_autoptr(fl_cgroup) cgroup = make_room(&fetching, error);

    fetching.errand.cgroup = cgroup;
    char *digest = cgroup ? fetch(&fetching, error) : NULL;
    /* What stays is tried again, and reported, as the run ends. */
    fl_journal_rewind(yard->journal, mark, leftovers);
    g_free(fetching.source);
    return digest;
}
