/* What a device says about itself, which all follows from its setup. */
#ifndef GOLD448_INFO_H
#define GOLD448_INFO_H

#include "call.h"

#define IDLE_TIMEOUT_MS 10000u

/* `info` starts as zeros. */
void gold448_server_info_describe(gold448_Info *info, const server_setup *setup);

#endif
