/* Messages between the runner and the plugin child: one line of JSON each, named by "do". */
#pragma once

#include "lib/json.h"

struct fl_channel {
    int fd;
    GString *unread;
};

struct fl_channel fl_channel_open(int fd);
void fl_channel_close(struct fl_channel *channel);

cJSON *fl_message_new(const char *action);

/* False if the other side has gone or, unless `may_block`, is not reading. */
bool fl_channel_send(const struct fl_channel *channel, const cJSON *message, bool may_block);

/* Reads once. False at the end, or if a message grows absurdly long. */
bool fl_channel_fill(struct fl_channel *channel);

/* The next whole message that has been read, or NULL. A garbled one is an empty object. */
cJSON *fl_channel_next(struct fl_channel *channel);

/* Blocks for the next message. NULL at the end. */
cJSON *fl_channel_receive(struct fl_channel *channel);
