/* HotSpot's attach protocol: what jcmd does, without a second JVM and across namespaces. */
#pragma once

#include "lib/error.h"

#include <faultlab/plugin.h>

/* Runs a diagnostic command, such as "VM.flags -all", in a JVM that has finished starting. */
char *fl_attach_jcmd(const struct fl_process *jvm, const char *command, GError **error);
