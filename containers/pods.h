/* Finds a pod on this node from what the kubelet leaves there, without asking the API server. */
#pragma once

#include "lib/error.h"

/*
 * The folder of the cgroup of the one running pod with this UID or "NAMESPACE/NAME". A "*" there
 * stands for any text. Fails as unsupported, with the cure.
 */
char *fl_pods_find(const char *pod, GError **error);
