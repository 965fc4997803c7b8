/* Whether a lock's holder moved from one dump to another. */
#pragma once

#include "lib/jvm/waits.h"

/*
 * Judges the holder of `queue`, which is from dumps[index]. Puts "moved" and "movement" in
 * `details`, and returns a sentence. Does neither if no other dump can speak of the holder.
 */
char *fl_movement_judge(const GPtrArray *dumps, guint index, const struct fl_queue *queue,
                        cJSON *details);
