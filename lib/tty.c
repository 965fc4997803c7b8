#include "lib/tty.h"

#include "lib/sudo.h"
#include "lib/text.h"

#include <sys/ioctl.h>

/* sudo clears both of the variables that matter here. */
static bool is_set(const char *variable)
{
    const char *value = g_getenv(variable);
    g_auto(GStrv) before = !value && fl_sudo_is_in_use() ? fl_sudo_callers_environment() : NULL;

    value = before ? g_environ_getenv(before, variable) : value;
    return value && value[0];
}

int fl_tty_columns(int fd)
{
    struct winsize size;

    if (ioctl(fd, TIOCGWINSZ, &size) < 0 || fl_streq(g_getenv("TERM"), "dumb") || is_set("CI"))
        return 0;
    return size.ws_col ? size.ws_col : 80;
}

bool fl_tty_takes_colour(int fd)
{
    return fl_tty_columns(fd) > 0 && !is_set("NO_COLOR");
}
