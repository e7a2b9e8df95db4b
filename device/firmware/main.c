#include "board.h"
#include "server.h"
#include "store.h"

void firmware_main(void)
{
    static server instance;
    board_init();
    store_tidy();
    board_scrub();
    for (;;) {
        int event = board_wait();
        if (event == BOARD_TICK)
            server_tick(&instance);
        else if (server_receive(&instance, (uint8_t)event))
            board_scrub();
    }
}
