/* Plots that are stacked over one shared axis: a timeline's, and a sweep's. */
#pragma once

#include "reports/html/parts.h"

/* Its caption, and its SVG with the labels of `scale` at the left. Shading comes next. */
void fl_lanes_open(GString *out, const char *title, const char *remark,
                   const struct fl_scale *scale);

/* A class, between two percentages of the width. */
void fl_lanes_shade(GString *out, const char *style, double left, double right);

/* Starts a path of that class. */
void fl_lanes_open_path(GString *out, const char *style);

/* At percentages from the left and from the bottom. A point that starts a line is a dot too. */
void fl_lanes_point(GString *out, bool starts_line, double x, double y);

void fl_lanes_close_path(GString *out);
void fl_lanes_close(GString *out);
