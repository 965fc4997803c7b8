/* Room for the thousands of connections that wait on a stalled server. */
#pragma once

/* Raises this process's limit as far as it may, and returns it. */
int fl_descriptors_expand(void);

/* Like socket(), but leaves some of `limit` to the plugin's other threads: EMFILE comes early. */
int fl_descriptors_open_socket(int limit, int family, int type, int protocol);
