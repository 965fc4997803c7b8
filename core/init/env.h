/* A container's variables, and the $(NAME) references to them. */
#pragma once

#include "core/init/conversion.h"

/* Fills in conversion->variables, and learns the secrets among them. */
bool fl_env_resolve(struct fl_conversion *conversion, GError **error);

/*
 * A part of the container's command as Kubernetes would pass it on, but with FL_BLANK for a
 * withheld variable, and with each reference to JVM options as it was typed.
 */
char *fl_env_expand_argument(struct fl_conversion *conversion, const cJSON *argument,
                             GError **error);

/* Puts the variables that hold no JVM options in container.env. */
void fl_env_carry(struct fl_conversion *conversion);
