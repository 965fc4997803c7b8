/* ${PORT} and ${PORT:NAME}, and putting ports in their place. */
#pragma once

#include "lib/json.h"

/* Stands for the trial's own free port. */
#define FL_PORT_VARIABLE "${PORT}"

/* "${PORT:db}" stands for the port of the dependency "db". */
#define FL_NAMED_PORT_OPENING "${PORT:"

struct fl_port;

/* The text with FL_PORT_VARIABLE replaced. */
char *fl_expand_port(const char *text, const char *port);

/* The words with ${PORT} replaced. NULL gives an empty list. */
GStrv fl_port_expand_all(const struct fl_port *port, const char *const *words);

/* Fills in each ${PORT:NAME} that `ports`, an object of texts, has. Others stay as they are. */
char *fl_port_expand_named(const cJSON *ports, const char *text);
GStrv fl_port_expand_words(const cJSON *ports, char *const *words);

/* Likewise in every string of a tree. */
void fl_port_expand_tree(const cJSON *ports, cJSON *tree);
