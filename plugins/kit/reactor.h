/*
 * Drives libcurl's transfers from one epoll loop.
 *
 * libcurl walks all of a multi handle's connections to start or end a transfer, which is too slow
 * once thousands wait on a stalled server. So transfers are spread over lanes: small multi handles,
 * each with its own connections.
 */
#pragma once

#include "lib/error.h"

#include <curl/curl.h>

typedef struct fl_reactor fl_reactor;
typedef struct fl_lane fl_lane;

/* By then the handle has left its lane, and can be started again. */
typedef void (*fl_reactor_done)(CURL *handle, CURLcode outcome);

fl_reactor *fl_reactor_new(fl_reactor_done on_done, GError **error);

/* Call it once for each handle, which must then always use that lane. NULL without memory. */
fl_lane *fl_reactor_assign_lane(fl_reactor *reactor);

/* Waits for events until `deadline` on fl_now()'s clock, and handles one batch of them. */
bool fl_reactor_step(fl_reactor *reactor, double deadline, GError **error);

/* Every handle must have ended or been cancelled. */
void fl_reactor_free(fl_reactor *reactor);

/* Sends what can be sent at once. The transfer may even end before this returns. */
void fl_lane_start(fl_lane *lane, CURL *handle);

/* Closes the handle's connection, and does not report it as done. */
void fl_lane_cancel(fl_lane *lane, CURL *handle);
