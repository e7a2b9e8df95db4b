/* The application that gets signed. */
#include "platform.h"

#ifdef GOLD448_EXAMPLE /* see boot.c */

void reset(void)
{
    say("app: running\n");
    stop(0);
}

#endif
