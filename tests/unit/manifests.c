#include "core/init/convert.h"
#include "core/init/redact.h"
#include "lib/text.h"
#include "tests/unit/testing.h"

#define SECRET "s3cr3tW0rd"

static const char deployment[] =
    "kind: Deployment\n"
    "metadata: {name: shop}\n"
    "spec:\n"
    " template:\n"
    "  spec:\n"
    "   terminationGracePeriodSeconds: 5\n"
    "   volumes: [{name: data}]\n"
    "   containers:\n"
    "   - name: app\n"
    "     image: shop:1\n"
    "     command: [java, -Xss1m, -cp, a.jar, Main]\n"
    "     args: [--port, $(WEB)]\n"
    "     envFrom: [{configMapRef: {name: settings}}]\n"
    "     env:\n"
    "     - {name: WEB, value: '80'}\n"
    "     - {name: JAVA_OPTS, value: -Xmx1g -Da=$(WEB)}\n"
    "     - {name: NODE, valueFrom: {fieldRef: {fieldPath: a}}}\n"
    "     ports: [{name: web, containerPort: 80}]\n"
    "     resources: {requests: {cpu: 1}, limits: {cpu: 2, memory: 1Gi}}\n"
    "     readinessProbe:\n"
    "      periodSeconds: 5\n"
    "      httpGet: {port: web, path: /up, httpHeaders: [{name: A, value: b}]}\n";

static fl_draft *convert(const char *manifest_text, GError **error)
{
    g_autoptr(GString) text = g_string_new(manifest_text);
    g_autoptr(fl_manifest) manifest = fl_manifest_parse("f", text, error);
    g_autoptr(cJSON) plugin = cJSON_Parse("{\"name\": \"" FL_SERVICE_PLUGIN "\"}");
    struct fl_choice choice;

    return manifest && fl_choice_make(manifest, NULL, NULL, &choice, error)
               ? fl_convert(manifest, &choice, plugin, NULL, error)
               : NULL;
}

static void collect_members(cJSON *node, GPtrArray *parents, GPtrArray *children)
{
    FL_JSON_EACH (child, node) {
        g_ptr_array_add(parents, node);
        g_ptr_array_add(children, child);
        collect_members(child, parents, children);
    }
}

/* Variables are not expanded in the title. */
static bool stays_text(cJSON *string, G_GNUC_UNUSED void *data)
{
    return fl_streq(string->string, "title") || !strstr(string->valuestring, "${env:");
}

TEST(any_value_in_any_place_is_converted_or_refused_with_the_file)
{
    static const char *const values[] = {
        "null", "true", "0",    "-1.5",        "\"\"",
        "[]",   "{}",   "[[]]", "{\"a\":[1]}", "\"$(\\\"${env:A}\""};
    g_autoptr(fl_document) document = fl_document_new("f");
    g_autoptr(cJSON) original =
        fl_document_parse_yaml(document, deployment, strlen(deployment), NULL);
    g_autoptr(GRand) random = g_rand_new_with_seed(10);
    int refused = 0;

    for (int i = 0; i < 1500; i++) {
        g_autoptr(cJSON) tree = cJSON_Duplicate(original, true);
        g_autoptr(GPtrArray) parents = g_ptr_array_new();
        g_autoptr(GPtrArray) children = g_ptr_array_new();
        g_autoptr(GError) error = NULL;
        collect_members(tree, parents, children);
        int victim = g_rand_int_range(random, 0, (int)children->len);
        cJSON *value = cJSON_Parse(values[g_rand_int_range(random, 0, G_N_ELEMENTS(values))]);
        value->string = g_strdup(((cJSON *)children->pdata[victim])->string);
        cJSON_ReplaceItemViaPointer(parents->pdata[victim], children->pdata[victim], value);

        g_autofree char *text = cJSON_PrintUnformatted(tree);
        g_autoptr(fl_draft) draft = convert(text, &error);
        assert_that(draft || g_regex_match_simple("^f[: ]", error->message, 0, 0), "%s", text);
        assert_that(!draft || fl_json_visit_strings(draft->scenario, stays_text, NULL), "%s", text);
        refused += !draft;
    }
    assert_in_range(refused, 500, 1200);
}

TEST(a_secret_is_found_however_it_is_spelled)
{
    static const char *const commands[] = {
        "app --password=" SECRET,
        "app --db-password " SECRET,
        "app '-Dspring.datasource.password=two " SECRET "'",
        "app -Djavax.net.ssl.keyStorePassword=" SECRET,
        "app --apiKey=$" SECRET,
        "app --requirepass " SECRET,
        "env PGPASSWORD=" SECRET " psql",
        "env A_TOKEN=" SECRET "== psql",
        "app 'jdbc:mysql://db/shop?user=me&password=" SECRET "'",
        "app 'Server=db;Pwd=" SECRET ";'",
        "app amqp://me:" SECRET "@queue",
        "app redis://:a/" SECRET "@cache",
        "app https://" SECRET "@example.org",
        "app jdbc:oracle:thin:me/" SECRET "@db",
        "app 'me:" SECRET "@tcp(db)/shop'",
        "app '{\"client\": {\"secret\": \"" SECRET "\"}}'",
        "app '--url=${DB_PASSWORD:-" SECRET "}'",
        "curl -H 'Authorization: Bearer " SECRET "'",
        "curl -u me:" SECRET,
        "mysql -p" SECRET,
        "env STRIPE_KEY_LIVE=" SECRET " app",
        "env BASIC_AUTH_USERS=me:" SECRET " app",
        "env OTEL_EXPORTER_OTLP_HEADERS=team=" SECRET " app",
        "app 'Token " SECRET "12345678'",
        "app '<db><password>" SECRET "</password></db>'",
        "app '-----BEGIN PRIVATE KEY-----\n" SECRET "'",
    };
    g_autoptr(GPtrArray) known = g_ptr_array_new();

    EACH_INDEX (i, commands) {
        g_auto(GStrv) argv = NULL;
        assert_true(g_shell_parse_argv(commands[i], NULL, &argv, NULL));
        char *const script[] = {"sh", "-c", (char *)commands[i], NULL};
        for (int is_script = 0; is_script < 2; is_script++) {
            g_auto(GStrv) redacted = fl_redact_command(known, is_script ? script : argv);
            g_autofree char *line = g_strjoinv(" ", redacted);
            assert_that(!strstr(line, SECRET) && strstr(line, FL_BLANK), "%s", line);
        }
    }
}

TEST(settings_and_pointers_to_secrets_are_none)
{
    static const char *const texts[] = {
        "-Djavax.net.ssl.keyStore=/etc/store.jks",
        "-Djava.security.egd=file:/dev/./urandom",
        "-Dcom.sun.management.jmxremote.authenticate=false",
        "--password-file=/run/password --token-ttl 60 --use-token=true",
        "--max_session_timeout=40000 --keyspace=shop --bypass=cache",
        "--key-serializer=json --auth-service-url=http://auth --key-store=/etc/store.jks",
        "http://token-service:8080/users/a@b",
        "--password=${env:DB} --token \"$TOKEN\" postgres://me:${env:DB}@db",
    };
    g_autoptr(GPtrArray) known = g_ptr_array_new_with_free_func(g_free);

    fl_redact_learn(known, "8080");
    fl_redact_learn(known, "user");
    EACH_INDEX (i, texts)
        assert_that(!fl_redact_finds_secret(known, texts[i]), "%s", texts[i]);
    assert_true(fl_redact_finds_secret(known, "--as user"));
}

TEST(a_script_keeps_every_byte_but_its_secret)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(11);
    g_autoptr(GPtrArray) known = g_ptr_array_new();

    for (int i = 0; i < 1000; i++) {
        g_autofree char *harmless = random_text(random, "ab ;\n\t-=$(){}", 20);
        g_autofree char *script = g_strconcat(harmless, " run --token " SECRET, NULL);
        g_autofree char *expected = g_strconcat(harmless, " run --token " FL_BLANK, NULL);
        g_auto(GStrv) redacted = fl_redact_command(known, (char *[]){"sh", "-c", script, NULL});
        assert_string_equal(redacted[2], expected);
    }
}

#define SMALL_HEAP(name) "{name: " name ", value: -Xmx512m}"

/* The scenario's command, its jvm_args and the advice on variables, parted by "|". */
static char *convert_options(const char *command, const char *env)
{
    g_autofree char *text = g_strdup_printf(
        "kind: Pod\nmetadata: {name: a}\nspec: {containers: [{name: a, command: [%s], env: [%s]}]}",
        command, env);
    g_autoptr(fl_draft) draft = convert(text, NULL);
    GString *out = g_string_new(NULL);

    assert_non_null(draft);
    FL_JSON_EACH (word, fl_json_follow(draft->scenario, "params.argv"))
        g_string_append_printf(out, "%s ", word->valuestring);
    g_string_append_c(out, '|');
    FL_JSON_EACH (option, fl_json_get(draft->scenario, "jvm_args"))
        g_string_append_printf(out, " %s", option->valuestring);
    for (guint i = 0; i < draft->advice->len; i++)
        if (g_str_has_prefix(draft->advice->pdata[i], "The pod's JVM ignores JAVA_OPTS"))
            g_string_append(out, " | ignored");
    return g_string_free(out, false);
}

TEST(the_jvm_option_that_wins_in_the_pod_wins_in_the_scenario)
{
    static const char *const cases[][3] = {
        {"java, -Xmx2g, -jar, a.jar", SMALL_HEAP("_JAVA_OPTIONS"), "java -jar a.jar | -Xmx512m"},
        {"java, -Xmx2g, -Xss1m, $(JAVA_OPTS), Main", SMALL_HEAP("JAVA_OPTS"),
         "java -Xss1m Main | -Xmx512m"},
        {"java, $(JAVA_OPTS), -Xmx2g, Main", SMALL_HEAP("JAVA_OPTS"), "java -Xmx2g Main |"},
        {"java, -Xmx2g, Main", SMALL_HEAP("JAVA_TOOL_OPTIONS"), "java -Xmx2g Main |"},
        {"java, Main, -Xmx2g", SMALL_HEAP("_JAVA_OPTIONS"), "java Main -Xmx2g | -Xmx512m"},
        {"java, -Xmx2g, -jar, $(JAVA_OPTS), a.jar", SMALL_HEAP("JAVA_OPTS"),
         "java -jar a.jar | -Xmx512m"},
        {"tini, --, java, -XX:MaxHeapSize=2g, $(JAVA_OPTS), Main", SMALL_HEAP("JAVA_OPTS"),
         "tini -- java Main | -Xmx512m"},
        {"java, $(JVM_OPTS), $(JAVA_OPTS), Main",
         SMALL_HEAP("JAVA_OPTS") ", {name: JVM_OPTS, value: -Xmx2g}",
         "java Main | -Xmx2g -Xmx512m"},
        {"sh, -c, 'exec java -Xmx2g $JAVA_OPTS -jar a.jar'", SMALL_HEAP("JAVA_OPTS"),
         "sh -c exec java $JAVA_OPTS -jar a.jar | -Xmx512m"},
        {"sh, -c, 'exec java ${JAVA_OPTS} -Xmx2g Main'", SMALL_HEAP("JAVA_OPTS"),
         "sh -c exec java ${JAVA_OPTS} -Xmx2g Main |"},
        {"bash, -ec, 'java -version; java \"-Xmx2g\" ${JAVA_OPTS:--Xmx1g -Xss1m} Main'",
         SMALL_HEAP("JAVA_OPTS"), "bash -ec java -version; java  Main | -Xmx512m"},
        {"java, -jar, a.jar", SMALL_HEAP("JAVA_OPTS"), "java -jar a.jar | -Xmx512m | ignored"},
        {"sh, -c, 'exec java -jar a.jar'", SMALL_HEAP("JAVA_OPTS"),
         "sh -c exec java -jar a.jar | -Xmx512m | ignored"},
        {"java, Main", SMALL_HEAP("JAVA_TOOL_OPTIONS") ", {name: JAVA_OPTS, value: -Xmx2g}",
         "java Main | -Xmx2g -Xmx512m | ignored"},
        {"java, Main", SMALL_HEAP("JAVA_OPTS") ", {name: JAVA_TOOL_OPTIONS, value: $(JAVA_OPTS)}",
         "java Main | -Xmx512m"},
        {"/start.sh, java, -jar, a.jar", SMALL_HEAP("JAVA_OPTS"),
         "/start.sh java -jar a.jar | -Xmx512m"},
    };

    EACH_INDEX (i, cases) {
        g_autofree char *actual = convert_options(cases[i][0], cases[i][1]);
        assert_that(fl_streq(actual, cases[i][2]), "[%s] gives %s", cases[i][0], actual);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_value_in_any_place_is_converted_or_refused_with_the_file),
        cmocka_unit_test(a_secret_is_found_however_it_is_spelled),
        cmocka_unit_test(settings_and_pointers_to_secrets_are_none),
        cmocka_unit_test(a_script_keeps_every_byte_but_its_secret),
        cmocka_unit_test(the_jvm_option_that_wins_in_the_pod_wins_in_the_scenario),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
