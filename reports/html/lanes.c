#include "reports/html/lanes.h"

#include <math.h>

void fl_lanes_open(GString *out, const char *title, const char *remark,
                   const struct fl_scale *scale)
{
    g_autofree char *bottom = fl_scale_label(scale, 0);
    g_autofree char *top = fl_scale_label(scale, scale->steps);

    fl_markup(out, "<div class=\"lane\"><p><span>%s</span> <b>%s</b></p>", title, remark);
    fl_markup(out, "<svg role=\"img\" aria-label=\"%s: %s\">", title, remark);
    fl_markup(out, "<text x=\"-6\" y=\"8\">%s</text><text x=\"-6\" y=\"100%%\">%s</text>", top,
              bottom);
    fl_markup(out, "<rect class=\"frame\" width=\"100%%\" height=\"100%%\"/>");
}

void fl_lanes_shade(GString *out, const char *style, double left, double right)
{
    fl_markup(out, "<rect class=\"%s\" x=\"%.2f%%\" width=\"%.2f%%\" height=\"100%%\"/>", style,
              left, fmax(right - left, 0));
}

/* A path takes no percentages, so it is drawn in a box that stretches. Its strokes do not. */
void fl_lanes_open_path(GString *out, const char *style)
{
    fl_markup(out,
              "<svg viewBox=\"0 0 1000 100\" preserveAspectRatio=\"none\"><path class=\"%s\" d=\"",
              style);
}

void fl_lanes_point(GString *out, bool starts_line, double x, double y)
{
    fl_markup(out, starts_line ? "M%.0f %.0fh.1" : "L%.0f %.0f", 10 * x, 100 - y);
}

void fl_lanes_close_path(GString *out)
{
    fl_markup(out, "\"/></svg>");
}

void fl_lanes_close(GString *out)
{
    fl_markup(out, "</svg></div>\n");
}
