#include "core/host/channel.h"

#include "lib/io.h"

#include <sys/socket.h>
#include <unistd.h>

#define MESSAGE_BYTES_MAX (16 * FL_MIB)

struct fl_channel fl_channel_open(int fd)
{
    return (struct fl_channel){fd, g_string_new(NULL)};
}

void fl_channel_close(struct fl_channel *channel)
{
    fl_close(&channel->fd);
    g_string_free(g_steal_pointer(&channel->unread), true);
}

cJSON *fl_message_new(const char *action)
{
    cJSON *message = cJSON_CreateObject();

    fl_json_put_text(message, "do", action);
    return message;
}

bool fl_channel_send(const struct fl_channel *channel, const cJSON *message, bool may_block)
{
    g_autofree char *json = cJSON_PrintUnformatted(message);
    g_autofree char *line = g_strconcat(json, "\n", NULL);
    int flags = MSG_NOSIGNAL | (may_block ? 0 : MSG_DONTWAIT);
    size_t length = strlen(line);

    for (size_t sent = 0; sent < length;) {
        ssize_t count = TEMP_FAILURE_RETRY(send(channel->fd, line + sent, length - sent, flags));
        if (count < 0)
            return false;
        sent += (size_t)count;
    }
    return true;
}

bool fl_channel_fill(struct fl_channel *channel)
{
    char buffer[16384];
    ssize_t count = TEMP_FAILURE_RETRY(read(channel->fd, buffer, sizeof buffer));

    if (count > 0)
        g_string_append_len(channel->unread, buffer, count);
    return count > 0 && channel->unread->len <= MESSAGE_BYTES_MAX;
}

cJSON *fl_channel_next(struct fl_channel *channel)
{
    GString *unread = channel->unread;
    char *end = memchr(unread->str, '\n', unread->len);

    if (!end)
        return NULL;
    *end = '\0';
    cJSON *message = cJSON_ParseWithOpts(unread->str, NULL, true);
    g_string_erase(unread, 0, end + 1 - unread->str);
    return message ? message : cJSON_CreateObject();
}

cJSON *fl_channel_receive(struct fl_channel *channel)
{
    cJSON *message;

    while (!(message = fl_channel_next(channel)) && fl_channel_fill(channel)) {
    }
    return message;
}
