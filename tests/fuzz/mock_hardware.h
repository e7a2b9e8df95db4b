/* The part of the mock board that the harness does not watch: clocks, randomness, flash and the
 * button. */
#include "store/format.h"

#define LOG_WORDS 10 /* so that a few tries at the PIN force a compaction */
#define SECTOR_WORDS (2 * (TRIES_AT + LOG_WORDS))

static uint32_t flash[2][SECTOR_WORDS], random_state;
static bool button_is_down;

static void reset_hardware(void)
{
    memset(flash, 0xff, sizeof flash);
    random_state = 1;
    button_is_down = false;
}

void board_button_init(void) {}

bool board_button_is_down(void)
{
    return button_is_down;
}

bool board_has_clocks(void)
{
    return true;
}

bool board_set_clock(uint32_t hz)
{
    return hz == 24000000;
}

bool board_supports_baud(uint32_t baud)
{
    return baud >= 9600 && baud <= 1000000;
}

void board_set_baud(uint32_t baud)
{
    REQUIRE(board_supports_baud(baud));
}

bool board_has_random(void)
{
    return true;
}

bool board_random(uint32_t *word)
{
    *word = random_state = random_state * 1664525u + 1013904223u;
    return true;
}

size_t board_sector_words(void)
{
    return SECTOR_WORDS;
}

const volatile uint32_t *board_sector(unsigned sector)
{
    return flash[sector];
}

bool board_sector_erase(unsigned sector)
{
    memset(flash[sector], 0xff, sizeof flash[sector]);
    return true;
}

bool board_sector_program(unsigned sector, size_t index, uint32_t word)
{
    REQUIRE(flash[sector][index] == UINT32_MAX);
    flash[sector][index] = word;
    return true;
}
