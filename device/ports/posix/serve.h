#ifndef SERVE_H
#define SERVE_H

#include "gold448_server.h"

/* Prints the path of a new pty, and serves `table` on it until the process is killed. Returns only
 * after a failure, with an exit status. */
int serve_on_pty(const gold448_server_table *table, const char *build);

#endif
