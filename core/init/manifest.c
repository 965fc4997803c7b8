#include "core/init/manifest.h"

#include "core/init/helm.h"
#include "core/init/redact.h"
#include "lib/io.h"
#include "lib/text.h"

#include <fcntl.h>

#define TEMPLATE "spec.template.spec"

/* A rendered chart can bring large and deep CustomResourceDefinitions. */
#define MANIFEST_BYTES_MAX (16 * FL_MIB)
static const struct fl_yaml_rules rules = {
    .nesting_max = 128, .aliased_bytes_max = 4 * FL_MIB, .values_max = 500000};

static const struct fl_workload_kind kinds[] = {
    {"Pod", "po", "spec", false},
    {"Deployment", "deploy", TEMPLATE, false},
    {"StatefulSet", "sts", TEMPLATE, false},
    {"DaemonSet", "ds", TEMPLATE, false},
    {"ReplicaSet", "rs", TEMPLATE, false},
    {"ReplicationController", "rc", TEMPLATE, false},
    {"Job", "job", TEMPLATE, true},
    {"CronJob", "cj", "spec.jobTemplate." TEMPLATE, true},
};

const char *fl_manifest_text(const cJSON *node)
{
    if (cJSON_IsBool(node) && !node->valuestring)
        return cJSON_IsTrue(node) ? "true" : "false";
    return node ? node->valuestring : NULL;
}

const char *fl_manifest_text_at(const cJSON *object, const char *path, const char *fallback)
{
    const char *text = fl_manifest_text(fl_json_follow(object, path));

    return text ? text : fallback;
}

bool fl_workload_kind_is(const struct fl_workload_kind *kind, const char *typed)
{
    g_autofree char *word = g_strndup(typed, strcspn(typed, "."));
    g_autofree char *plural = g_strconcat(kind->name, "s", NULL);

    return g_ascii_strcasecmp(word, kind->name) == 0 || g_ascii_strcasecmp(word, plural) == 0 ||
           g_ascii_strcasecmp(word, kind->short_name) == 0;
}

static void learn_secret(fl_manifest *manifest, const cJSON *secret)
{
    FL_JSON_EACH (entry, fl_json_get(secret, "stringData"))
        if (entry->valuestring)
            fl_redact_learn(manifest->secrets, entry->valuestring);
    FL_JSON_EACH (entry, fl_json_get(secret, "data")) {
        size_t length;
        if (!entry->valuestring)
            continue;
        g_autofree guchar *bytes = g_base64_decode(entry->valuestring, &length);
        g_autofree char *decoded = g_strndup((const char *)bytes, length);
        fl_redact_learn(manifest->secrets, entry->valuestring);
        fl_redact_learn(manifest->secrets, decoded ? decoded : "");
    }
}

static bool add_workload(fl_manifest *manifest, const struct fl_workload_kind *kind,
                         const cJSON *object, GError **error)
{
    const char *stem = fl_manifest_text_at(object, "metadata.generateName", "unnamed");
    struct fl_workload workload = {
        .kind = kind,
        .name = fl_manifest_text_at(object, "metadata.name", stem),
        .namespace_name = fl_manifest_text_at(object, "metadata.namespace", "default"),
        .object = object,
        .pod = fl_json_follow(object, kind->pod_path),
    };
    const cJSON *containers = fl_json_get(workload.pod, "containers");

    if (!fl_helm_check_rendered(manifest->document, object, error))
        return false;
    if (!cJSON_IsArray(containers) || !containers->child)
        return fl_fail_at(manifest->document, containers ? containers : object, error,
                          "this %s has no list at %s.containers; check its indentation, or if it "
                          "is a patch, apply it with `kubectl kustomize`",
                          kind->name, kind->pod_path);
    g_array_append_val(manifest->workloads, workload);
    return true;
}

/* The API leaves the kind out of the items of, say, a PodList. */
static bool collect(fl_manifest *manifest, const cJSON *object, const char *implied_kind,
                    GError **error)
{
    const char *kind = fl_manifest_text_at(object, "kind", implied_kind);
    const cJSON *items = cJSON_IsArray(object) ? object : fl_json_get(object, "items");
    g_autoptr(GError) duplicate = NULL;

    if (!fl_document_check_keys(manifest->document, object, 0, &duplicate))
        return fl_fail(error, "%s, or put \"---\" between two objects", duplicate->message);
    if (cJSON_IsArray(items)) {
        g_autofree char *item_kind =
            g_strndup(kind, g_str_has_suffix(kind, "List") ? strlen(kind) - strlen("List") : 0);
        FL_JSON_EACH (item, items)
            if (!collect(manifest, item, item_kind, error))
                return false;
        return true;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (g_ascii_strcasecmp(kind, kinds[i].name) == 0)
            return add_workload(manifest, &kinds[i], object, error);
    if (g_ascii_strcasecmp(kind, "Secret") == 0)
        learn_secret(manifest, object);
    manifest->other_objects++;
    return true;
}

static bool find_workloads(fl_manifest *manifest, const GString *text, GError **error)
{
    manifest->roots =
        fl_document_parse_series(manifest->document, text->str, text->len, &rules, error);
    if (!manifest->roots)
        return false;
    if (!manifest->roots->child)
        return fl_fail(error, "%s is empty; give a Kubernetes manifest", manifest->file_name);
    FL_JSON_EACH (root, manifest->roots)
        if (!collect(manifest, root, "", error))
            return false;
    return manifest->workloads->len > 0 ||
           fl_fail(error,
                   "%s has no Pod, Deployment, StatefulSet, DaemonSet, Job or CronJob; give the "
                   "manifest that does, or what `kubectl get pod NAME -o yaml` prints",
                   manifest->file_name);
}

fl_manifest *fl_manifest_parse(const char *file_name, const GString *text, GError **error)
{
    g_autoptr(fl_manifest) manifest = g_new0(fl_manifest, 1);
    g_autoptr(GError) problem = NULL;

    manifest->file_name = g_strdup(file_name);
    manifest->document = fl_document_new(file_name);
    manifest->workloads = g_array_new(false, false, sizeof(struct fl_workload));
    manifest->secrets = g_ptr_array_new_with_free_func(g_free);
    if (find_workloads(manifest, text, &problem))
        return g_steal_pointer(&manifest);
    g_propagate_error(error, fl_helm_explain(file_name, text->str, problem));
    return NULL;
}

fl_manifest *fl_manifest_read(const char *path, GError **error)
{
    bool is_stdin = fl_streq(path, "-");
    const char *name = is_stdin ? "standard input" : path;
    fl_auto_close int fd =
        is_stdin ? fcntl(0, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);

    if (fd < 0) {
        fl_error_set_errno(error, "cannot read %s", name);
        return NULL;
    }
    if (!is_stdin && g_file_test(path, G_FILE_TEST_IS_DIR)) {
        (void)fl_fail(error,
                      "%s is a folder; name a file in it, or render it with `helm template` or "
                      "`kubectl kustomize` and pipe that to `faultlab init --from -`",
                      path);
        return NULL;
    }
    g_autoptr(GString) text = fl_read_all(fd, name, MANIFEST_BYTES_MAX, error);
    return text ? fl_manifest_parse(name, text, error) : NULL;
}

void fl_manifest_free(fl_manifest *manifest)
{
    if (!manifest)
        return;
    g_free(manifest->file_name);
    fl_document_free(manifest->document);
    cJSON_Delete(manifest->roots);
    g_array_unref(manifest->workloads);
    g_ptr_array_unref(manifest->secrets);
    g_free(manifest);
}
