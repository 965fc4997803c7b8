#include "reports/findings.h"

#include "lib/jvm/frames.h"
#include "lib/text.h"
#include "reports/layout.h"

#define INDENT "  "
#define FRAME_LEAD INDENT "at "
#define PLACE_LENGTH_MAX (FL_PAGE_COLUMNS - strlen(FRAME_LEAD))

static const char *text_at(const cJSON *object, const char *key)
{
    const char *text = fl_json_string(object, key);

    return text ? text : "?";
}

const char *fl_findings_summary(const cJSON *finding)
{
    const char *summary = fl_json_string(finding, "summary");

    return summary ? summary : text_at(finding, "kind");
}

/* It takes over the text. */
static void add_line(GPtrArray *lines, int kind, char *text)
{
    struct fl_stack_line *line = g_malloc(sizeof *line + strlen(text) + 1);

    line->kind = kind;
    g_stpcpy(line->text, text);
    g_ptr_array_add(lines, line);
    g_free(text);
}

static void add_gap(GPtrArray *lines, int count)
{
    if (count > 0)
        add_line(lines, FL_STACK_GAP,
                 g_strdup_printf("... %d frame%s", count, count == 1 ? "" : "s"));
}

static void add_locks_at(GPtrArray *lines, const cJSON *details, int depth)
{
    const char *contended = text_at(fl_json_get(details, "lock"), "address");

    FL_JSON_EACH (lock, fl_json_get(fl_json_get(details, "holder"), "locks")) {
        if (fl_json_number(lock, "frame", -1) != depth)
            continue;
        g_autofree char *name = fl_class_short_name(text_at(lock, "class"));
        const char *address = text_at(lock, "address");
        add_line(lines, FL_STACK_LOCK,
                 g_strdup_printf("locked %s %s%s", name, address,
                                 fl_streq(address, contended) ? " (contended)" : ""));
    }
}

GPtrArray *fl_findings_stack(const cJSON *details, bool is_whole)
{
    const cJSON *holder = fl_json_get(details, "holder");
    const cJSON *key = fl_json_first(fl_json_get(holder, "key_frames"));
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    int depth = 0;
    int skipped = 0;

    FL_JSON_EACH (frame, fl_json_get(holder, "frames")) {
        bool is_key = key && key->valueint == depth;
        bool is_shown = (is_key || is_whole) && cJSON_IsString(frame);
        if (is_shown) {
            add_gap(lines, skipped);
            add_line(lines, FL_STACK_FRAME,
                     is_whole ? g_strdup(frame->valuestring)
                              : fl_frame_place(frame->valuestring, PLACE_LENGTH_MAX));
            add_locks_at(lines, details, depth);
        }
        key = is_key ? key->next : key;
        skipped = is_shown ? 0 : skipped + 1;
        depth++;
    }
    add_gap(lines, skipped);
    return lines;
}

GPtrArray *fl_findings_waiters(const cJSON *details)
{
    const char *frame = fl_json_string(details, "waiting_frame");
    g_autofree char *place = frame ? fl_frame_place(frame, PLACE_LENGTH_MAX) : NULL;
    double direct = fl_json_number(details, "direct_waiters", 0);
    GPtrArray *sentences = g_ptr_array_new_with_free_func(g_free);

    if (place)
        g_ptr_array_add(sentences, g_strdup_printf("Waiting for this lock: %.0f, %sin %s", direct,
                                                   direct > 1 ? "most often " : "", place));
    FL_JSON_EACH (queue, fl_json_get(details, "chain")) {
        const cJSON *lock = fl_json_get(queue, "lock");
        g_autofree char *name = fl_class_short_name(text_at(lock, "class"));
        bool is_class = fl_streq(fl_json_string(lock, "kind"), "initialization");
        g_ptr_array_add(sentences,
                        g_strdup_printf("Waiting for %s %s, which \"%s\" holds: %.0f", name,
                                        is_class ? "initialization" : text_at(lock, "address"),
                                        text_at(queue, "holder"),
                                        fl_json_number(queue, "waiters", 0)));
    }
    return sentences;
}

static void render_holder(GString *out, const cJSON *details)
{
    g_autoptr(GPtrArray) lines = fl_findings_stack(details, false);
    g_autoptr(GPtrArray) waiters = fl_findings_waiters(details);

    for (guint i = 0; i < lines->len; i++) {
        struct fl_stack_line *line = lines->pdata[i];
        if (line->kind == FL_STACK_FRAME)
            fl_layout_lines(out, FRAME_LEAD, g_strdelimit(line->text, "\n", ' '));
        else
            fl_layout_paragraph(out, line->kind == FL_STACK_LOCK ? INDENT "   " : INDENT, "%s",
                                line->text);
    }
    for (guint i = 0; i < waiters->len; i++)
        fl_layout_paragraph(out, INDENT, "%s", (const char *)waiters->pdata[i]);
}

void fl_findings_render(GString *out, const char *lead, const cJSON *finding)
{
    g_autoptr(GString) text = g_string_new(NULL);

    fl_layout_paragraph(text, lead, "%s", fl_findings_summary(finding));
    if (fl_streq(fl_json_string(finding, "kind"), "lock_holder"))
        render_holder(text, fl_json_get(finding, "details"));
    fl_layout_fold(out, text->str);
}
