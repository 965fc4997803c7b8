/* HotSpot's attach protocol: what jcmd does, without a second JVM and across namespaces. */
#pragma once

#include "lib/error.h"

#include <faultlab/plugin.h>

/*
 * Has a JVM that has finished starting run the thread that listens, as any command would. HotSpot
 * exits if it cannot, so call this before the load can fill the pids_limit.
 */
bool fl_attach_listen(const struct fl_process *jvm, GError **error);

/* Whether it has started far enough for that. Any earlier, the request would be lost. */
bool fl_attach_can_ask(const struct fl_process *jvm);

/* Runs a diagnostic command, such as "VM.flags -all", in a JVM that has finished starting. */
char *fl_attach_jcmd(const struct fl_process *jvm, const char *command, GError **error);

/* Asks it to run the agentmain() in a jar. Only the agent's own effect shows that it did. */
bool fl_attach_load_agent(const struct fl_process *jvm, const char *jar, GError **error);

/* False if its /tmp is read-only, which leaves it no place to listen. */
bool fl_attach_has_room(const struct fl_process *jvm);
