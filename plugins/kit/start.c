#include "plugins/kit/start.h"

const struct fl_process *fl_start_with_port(const struct fl_host *host, const fl_port *port,
                                            struct fl_command command)
{
    g_auto(GStrv) argv = fl_port_expand_all(port, command.argv);
    g_auto(GStrv) env = g_strdupv((GStrv)command.env);

    if (port->number[0])
        env = g_environ_setenv(env, "PORT", port->number, true);
    command.argv = (const char *const *)argv;
    command.env = (const char *const *)env;
    return host->start(&command);
}
