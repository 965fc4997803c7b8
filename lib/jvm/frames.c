#include "lib/jvm/frames.h"

#include "lib/text.h"

static bool is_the_jdks(const char *frame)
{
    static const char *const packages[] = {"java.", "javax.", "jdk.", "sun.", "com.sun."};

    for (size_t i = 0; i < G_N_ELEMENTS(packages); i++)
        if (g_str_has_prefix(frame, packages[i]))
            return true;
    /* The JDK generates these, and they have no source to look at. */
    return strstr(frame, "$$Lambda");
}

char *fl_frame_short_name(const char *frame)
{
    const char *end = frame + strcspn(frame, "(");
    const char *start = end;

    for (int dots = 0; start > frame; start--)
        if (start[-1] == '.' && ++dots == 2)
            break;
    return g_strndup(start, (size_t)(end - start));
}

char *fl_frame_place(const char *frame, size_t length_max)
{
    int length = (int)strcspn(frame, "(");
    const char *colon = strrchr(frame + length, ':');
    int digits = colon ? (int)strspn(colon + 1, G_CSET_DIGITS) : 0;
    int suffix = digits ? digits + 1 : 0;
    g_autofree char *name = fl_frame_short_name(frame);
    GString *place = g_string_new(NULL);

    while ((size_t)length > strlen(name) && place->len + length + suffix > length_max) {
        int package = (int)strcspn(frame, ".") + 1;
        g_string_append_printf(place, "%.*s.", MIN(g_utf8_skip[(guchar)*frame], package - 1),
                               frame);
        frame += package;
        length -= package;
    }
    g_string_append_printf(place, "%.*s%.*s", length, frame, suffix, digits ? colon : "");
    return g_string_free(place, false);
}

char *fl_class_short_name(const char *class_name)
{
    const char *dot = strrchr(class_name, '.');
    const char *name = dot ? dot + 1 : class_name;

    if (g_str_has_prefix(class_name, "java.lang.Class for "))
        return g_strconcat(dot > strchr(class_name, ' ') ? name : strrchr(class_name, ' ') + 1,
                           ".class", NULL);
    if (g_str_has_prefix(class_name, "java.util.concurrent.locks."))
        return g_strndup(name, strcspn(name, "$"));
    return g_strdup(name[0] ? name : "object");
}

guint fl_frames_first_own(const struct fl_thread *thread, guint start)
{
    while (start < thread->frames->len && is_the_jdks(thread->frames->pdata[start]))
        start++;
    return start;
}

/* The first frame outside the JDK is often a mere wrapper; one that locks names the operation. */
static guint first_own_that_locks(const struct fl_thread *thread)
{
    for (guint i = 0; i < thread->held->len; i++) {
        const struct fl_lock *lock = fl_thread_held(thread, i);
        if (lock->is_monitor && lock->depth < thread->frames->len &&
            !is_the_jdks(thread->frames->pdata[lock->depth]))
            return lock->depth;
    }
    return thread->frames->len;
}

char *fl_frames_whereabouts(const struct fl_thread *thread)
{
    static const char *const joints[] = {"in ", ", under ", " and "};
    const guint depths[] = {0, fl_frames_first_own(thread, 0), first_own_that_locks(thread)};
    GString *text = g_string_new(NULL);

    for (size_t i = 0, named = 0; i < G_N_ELEMENTS(depths); i++) {
        if (depths[i] >= thread->frames->len || (i > 0 && depths[i] == depths[i - 1]))
            continue;
        g_autofree char *name = fl_frame_short_name(thread->frames->pdata[depths[i]]);
        g_string_append_printf(text, "%s%s", joints[named++], name);
    }
    return g_string_free(text, text->len == 0);
}

bool fl_frames_equal(const struct fl_thread *left, const struct fl_thread *right)
{
    if (left->frames->len != right->frames->len)
        return false;
    for (guint i = 0; i < left->frames->len; i++)
        if (!fl_streq(left->frames->pdata[i], right->frames->pdata[i]))
            return false;
    return true;
}
