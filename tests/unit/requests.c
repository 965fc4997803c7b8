#include "lib/http_syntax.h"
#include "plugins/kit/mix.h"
#include "tests/unit/testing.h"

TEST(a_url_is_completed_and_its_port_found)
{
    static const struct {
        const char *typed;
        const char *whole;
        int port;
    } urls[] = {
        {" /a?b=:1 ", "http://127.0.0.1:${PORT}/a?b=:1", 4242},
        {"HTTP://LocalHost:8080/A", "http://localhost:8080/A", 8080},
        {"https://[::1]", "https://[::1]", 443},
        {"http://me:99@127.0.0.1/x:7", "http://me:99@127.0.0.1/x:7", 80},
    };

    EACH_INDEX (i, urls) {
        g_autofree char *whole = fl_url_complete(urls[i].typed, NULL);
        assert_string_equal(whole, urls[i].whole);
        g_autofree char *expanded = fl_expand_port(whole, "4242");
        assert_int_equal(fl_url_port(expanded), urls[i].port);
    }
}

static char *part_of(CURLU *parsed, CURLUPart part)
{
    char *text = NULL;

    curl_url_get(parsed, part, &text, CURLU_DEFAULT_PORT);
    char *copy = g_strdup(text);
    curl_free(text);
    return copy;
}

/* Only parses. Nothing is sent. */
TEST(libcurl_reads_any_accepted_url_as_loopback_at_the_same_port)
{
    static const char *const pieces[] = {
        "localhost", "[::1]", "shop.invalid", ":81", ":", "@", "/", "?", "#", "\\", ".", "%40"};
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    int accepted = 0;

    for (int i = 0; i < 5000; i++) {
        g_autoptr(GString) text = g_string_new("http://");
        for (int left = g_rand_int_range(random, 1, 6); left > 0; left--)
            g_string_append(text, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
        g_autofree char *url = fl_url_complete(text->str, NULL);
        CURLU *parsed = curl_url();
        if (url && fl_url_check_loopback(url, NULL) &&
            curl_url_set(parsed, CURLUPART_URL, url, 0) == CURLUE_OK) {
            g_autofree char *host = part_of(parsed, CURLUPART_HOST);
            g_autofree char *port = part_of(parsed, CURLUPART_PORT);
            assert_that(g_str_equal(host, "localhost") || g_str_equal(host, "[::1]"), "%s", url);
            assert_int_equal(fl_url_port(url), g_ascii_strtoll(port, NULL, 10));
            accepted++;
        }
        curl_url_cleanup(parsed);
    }
    assert_true(accepted > 200);
}

TEST(each_request_keeps_within_two_turns_of_its_share)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(4);

    for (int run = 0; run < 100; run++) {
        g_autoptr(GPtrArray) mix = fl_mix_new();
        int turns[5] = {0};
        double total = 0;
        EACH_INDEX (i, turns) {
            struct fl_request request = {"/", .weight = g_rand_double_range(random, 0.01, 10)};
            assert_true(fl_mix_add(mix, &request, &request, &(fl_port){0}, NULL));
            total += request.weight;
        }
        for (int sent = 1; sent <= 200; sent++) {
            const struct fl_mix_entry *next = fl_mix_next(mix);
            EACH_INDEX (i, turns) {
                const struct fl_mix_entry *entry = mix->pdata[i];
                turns[i] += entry == next;
                assert_true(fabs(turns[i] - sent * entry->weight / total) < 2);
            }
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_url_is_completed_and_its_port_found),
        cmocka_unit_test(libcurl_reads_any_accepted_url_as_loopback_at_the_same_port),
        cmocka_unit_test(each_request_keeps_within_two_turns_of_its_share),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
