#include "core/images/reference.h"

#include "lib/text.h"

#define LOCAL_TRANSPORT "\\A(oci|oci-archive|docker-archive):"
#define OTHER_TRANSPORT "\\A(docker-daemon|containers-storage|dir):"
#define PLAINLY_A_PATH "\\A[./]|\\.(tar|tgz|tar\\.(gz|zst|xz|bz2))(:|\\z)"
#define DIGEST "@sha256:[0-9a-f]{64}"
#define TAG_BEFORE_DIGEST ":[\\w.-]+(?=" DIGEST ")"
#define REGISTRY_REFERENCE                                                                         \
    "\\A((\\w[\\w.-]*+|\\[[0-9a-f:]+\\])(:\\d+)?/)?[a-z0-9][a-z0-9._-]*+(/[a-z0-9._-]++)*+"        \
    "(:\\w[\\w.-]*+)?(" DIGEST ")?\\z"

bool fl_reference_is_of_registry(const char *text)
{
    return fl_matches(REGISTRY_REFERENCE, text) &&
           !fl_matches(LOCAL_TRANSPORT "|" OTHER_TRANSPORT "|" PLAINLY_A_PATH, text);
}

static bool is_layout(const char *path)
{
    g_autofree char *folder = fl_reference_find_file(path, NULL, NULL);
    g_autofree char *marker = folder ? g_build_filename(folder, "oci-layout", NULL) : NULL;

    return marker && g_file_test(marker, G_FILE_TEST_EXISTS);
}

/* With a digest the tag counts for nothing, and skopeo refuses the two together. */
static char *normalize_registry(const char *text, GError **error)
{
    if (fl_matches(REGISTRY_REFERENCE, text))
        return g_regex_replace_literal(fl_pattern(TAG_BEFORE_DIGEST), text, -1, 0, "", 0, NULL);
    (void)fl_fail(error,
                  "this is no image reference; write one such as \"registry.example.com/app:1.2\", "
                  "in lower case and without a scheme or a password, or start a path with \"./\"");
    return NULL;
}

char *fl_reference_normalize(const char *typed, const char *base_folder, GError **error)
{
    g_autofree char *text = g_strstrip(g_strdup(typed));
    bool has_transport = fl_matches(LOCAL_TRANSPORT, text);
    g_autofree char *path =
        g_canonicalize_filename(has_transport ? strchr(text, ':') + 1 : text, base_folder);

    if (g_str_has_prefix(text, "docker://"))
        return normalize_registry(text + strlen("docker://"), error);
    if (fl_matches(OTHER_TRANSPORT, text)) {
        (void)fl_fail(error, "faultlab reads no engine's own store; run `docker save -o app.tar "
                             "IMAGE`, and write \"./app.tar\"");
        return NULL;
    }
    if (text[0] && (has_transport || fl_matches(PLAINLY_A_PATH, text) || is_layout(path)))
        return g_steal_pointer(&path);
    return normalize_registry(text, error);
}

char *fl_reference_find_file(const char *reference, const char **ret_tag, GError **error)
{
    g_autofree char *path = g_strdup(reference);

    /* Both a folder's name and a tag may hold colons. */
    while (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        if (!strchr(path, ':')) {
            (void)fl_fail(error, "there is no such file or folder; a relative path starts at the "
                                 "scenario's folder");
            return NULL;
        }
        *strrchr(path, ':') = '\0';
    }
    if (ret_tag)
        *ret_tag = reference + strlen(path);
    return g_steal_pointer(&path);
}

const char *fl_reference_digest(const char *reference)
{
    return !fl_reference_is_local(reference) && strchr(reference, '@') ? strchr(reference, '@') + 1
                                                                       : NULL;
}

bool fl_reference_is_on_loopback(const char *reference)
{
    return fl_matches("\\A(localhost|127(\\.\\d+){3}|\\[::1\\])(:\\d+)?/", reference);
}
