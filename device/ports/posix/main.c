/* gold448's library on a pty. */
#include "gold448_version.h"
#include "serve.h"

int main(void)
{
    return serve_on_pty(&gold448_table, "gold448 " GOLD448_SOURCE_VERSION);
}
