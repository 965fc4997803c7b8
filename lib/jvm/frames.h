/* Stack frames as dumps print them: "java.util.zip.ZipFile.open(ZipFile.java:225)". */
#pragma once

#include "lib/jvm/dump.h"

/* "ZipFile.open". */
char *fl_frame_short_name(const char *frame);

/* "java.util.zip.ZipFile.open:225", or "j.u.zip.ZipFile.open:225" to come within length_max. */
char *fl_frame_place(const char *frame, size_t length_max);

/* "ReentrantLock" for "java.util.concurrent.locks.ReentrantLock$NonfairSync". */
char *fl_class_short_name(const char *class_name);

/* The index of the first frame outside the JDK, from `start` outward. Past the last if none is. */
guint fl_frames_first_own(const struct fl_thread *thread, guint start);

/* "in ZipFile.open, under Jars.open and Cache.load", or NULL if it has no frames. */
char *fl_frames_whereabouts(const struct fl_thread *thread);

bool fl_frames_equal(const struct fl_thread *left, const struct fl_thread *right);
