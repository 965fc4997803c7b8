/* Whether a scenario could show a change of JDK or image at all. */
#pragma once

#include "core/scenario/scenario.h"

/* Why the scenario would run the same JVM whichever JDK it were given, or NULL. */
const char *fl_fitness_ignores_jdk(const fl_scenario *scenario);

/* Likewise for the image. */
const char *fl_fitness_ignores_image(const fl_scenario *scenario);

bool fl_fitness_pins_jdk(const fl_scenario *scenario);

/* A scenario with this tag makes a new JDK act as an old one does, and so hides the change. */
#define FL_MIMICS_OLD_JDK_TAG "mimics-old-jdk"

bool fl_fitness_mimics_old_jdk(const fl_scenario *scenario);
