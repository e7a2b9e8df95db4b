#include "touch.h"

#include "board.h"

#define PATIENCE_TICKS (2000u / BOARD_TICK_MS) /* after the last request for the slot */
/* The button is read only at ticks. Two of them span more than a contact's bounce, so neither a
 * button that is held nor its release passes for a press. */
#define RELEASED_TICKS 2u

typedef struct {
    uint32_t slot;
    uint8_t ticks_left; /* 0 if nothing waits */
    uint8_t released;   /* for how many ticks in a row, up to RELEASED_TICKS */
    bool pressed;
} wait;

static wait waiting;

void touch_forget(void)
{
    waiting = (wait){0};
}

bool touch_take(uint32_t slot)
{
    if (waiting.ticks_left == 0 || waiting.slot != slot)
        waiting = (wait){.slot = slot};
    waiting.ticks_left = waiting.pressed ? 0 : PATIENCE_TICKS;
    return waiting.pressed;
}

void touch_tick(void)
{
    if (waiting.ticks_left == 0)
        return;
    waiting.ticks_left--;
    if (board_button_is_down()) {
        waiting.pressed |= waiting.released == RELEASED_TICKS;
        waiting.released = 0;
    } else if (waiting.released < RELEASED_TICKS) {
        waiting.released++;
    }
}
