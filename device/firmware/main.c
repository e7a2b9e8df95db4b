#include "board.h"
#include "firmware.h"
#include "gold448_server.h"

void firmware_main(void)
{
    board_init(GOLD448_SERVER_BAUD);
    firmware_start();
    board_scrub();
    for (;;) {
        int event = board_wait();
        bool replied = false;
        if (event >= 0) /* first, since the next byte may be only 160 cycles away */
            replied = gold448_server_receive((uint8_t)event);
        else if (event == BOARD_OVERRUN)
            replied = gold448_server_overrun();
        else
            firmware_tick();
        if (replied)
            board_scrub();
    }
}
