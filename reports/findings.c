#include "reports/findings.h"

#include "lib/jvm/frames.h"
#include "lib/text.h"
#include "reports/layout.h"

#define INDENT "  "
#define FRAME_LEAD INDENT "at "
#define PLACE_LENGTH_MAX (FL_PAGE_COLUMNS - strlen(FRAME_LEAD))

/* A plugin may record any details, so none of them is taken for granted. */
static const char *text_at(const cJSON *object, const char *key)
{
    const char *text = fl_json_string(object, key);

    return text ? text : "?";
}

static void render_frame(GString *out, const char *frame)
{
    g_autofree char *place = fl_frame_place(frame, PLACE_LENGTH_MAX);

    fl_layout_lines(out, FRAME_LEAD, g_strdelimit(place, "\n", ' '));
}

static void render_gap(GString *out, int count)
{
    if (count > 0)
        g_string_append_printf(out, INDENT "... %d frame%s\n", count, count == 1 ? "" : "s");
}

static void render_locks_at(GString *out, const cJSON *details, int depth)
{
    const char *contended = text_at(fl_json_get(details, "lock"), "address");

    FL_JSON_EACH (lock, fl_json_get(fl_json_get(details, "holder"), "locks")) {
        if (fl_json_number(lock, "frame", -1) != depth)
            continue;
        g_autofree char *name = fl_class_short_name(text_at(lock, "class"));
        const char *address = text_at(lock, "address");
        fl_layout_paragraph(out, INDENT "   ", "locked %s %s%s", name, address,
                            fl_streq(address, contended) ? " (contended)" : "");
    }
}

static void render_key_frames(GString *out, const cJSON *details)
{
    const cJSON *holder = fl_json_get(details, "holder");
    const cJSON *key = fl_json_first(fl_json_get(holder, "key_frames"));
    int depth = 0;
    int skipped = 0;

    FL_JSON_EACH (frame, fl_json_get(holder, "frames")) {
        bool is_key = key && key->valueint == depth;
        if (is_key && cJSON_IsString(frame)) {
            render_gap(out, skipped);
            render_frame(out, frame->valuestring);
            render_locks_at(out, details, depth);
            key = key->next;
        }
        skipped = is_key ? 0 : skipped + 1;
        depth++;
    }
    render_gap(out, skipped);
}

static void render_waiters(GString *out, const cJSON *details)
{
    const char *frame = fl_json_string(details, "waiting_frame");
    g_autofree char *place = frame ? fl_frame_place(frame, PLACE_LENGTH_MAX) : NULL;
    double direct = fl_json_number(details, "direct_waiters", 0);

    if (place)
        fl_layout_paragraph(out, INDENT, "Waiting for this lock: %.0f, %sin %s", direct,
                            direct > 1 ? "most often " : "", place);
    FL_JSON_EACH (queue, fl_json_get(details, "chain")) {
        const cJSON *lock = fl_json_get(queue, "lock");
        g_autofree char *name = fl_class_short_name(text_at(lock, "class"));
        fl_layout_paragraph(out, INDENT, "Waiting for %s %s, which \"%s\" holds: %.0f", name,
                            text_at(lock, "address"), text_at(queue, "holder"),
                            fl_json_number(queue, "waiters", 0));
    }
}

void fl_findings_render(GString *out, const char *lead, const cJSON *finding)
{
    const char *summary = fl_json_string(finding, "summary");
    g_autoptr(GString) text = g_string_new(NULL);

    fl_layout_paragraph(text, lead, "%s", summary ? summary : text_at(finding, "kind"));
    if (fl_streq(fl_json_string(finding, "kind"), "lock_holder")) {
        render_key_frames(text, fl_json_get(finding, "details"));
        render_waiters(text, fl_json_get(finding, "details"));
    }
    fl_layout_fold(out, text->str);
}
