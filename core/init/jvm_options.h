/* JVM options move to jvm_args: any launcher passes those on, and an arm can override them. */
#pragma once

#include "core/init/conversion.h"

/*
 * The container's command without its references to variables of JVM options, and without the
 * options that those override. A command line beats jvm_args, so such an option would win.
 */
GStrv fl_jvm_options_take_out(struct fl_conversion *conversion, char *const *own_argv);

/*
 * Gathers them in the order in which the pod's JVM applies them. `argv` is the scenario's command,
 * and `own_argv` the container's, which `is_replaced` if the user gave another.
 */
void fl_jvm_options_carry(struct fl_conversion *conversion, char *const *argv,
                          char *const *own_argv, bool is_replaced);

/* Tells the user if the command line has flags that an arm could not override. */
void fl_jvm_options_advise_on(fl_draft *draft, char *const *argv);
