/* The baud rate and the processor's clock. A host only borrows them: each returns to its usual
 * value by itself, so that a host that was killed leaves nothing for the next one to undo. */
#ifndef GOLD448_PACE_H
#define GOLD448_PACE_H

#include "gold448.pb.h"

/* All zeros is the usual rate and clock. */
typedef struct {
    bool is_fast;
    uint32_t usual_hz; /* 0 unless the clock was changed */
} pace;

/* Answers set_baud or set_clock_hz. The rate changes only in pace_after_reply. */
void pace_answer(pace *self, const gold448_Request *request, gold448_Reply *reply);

/* To be called after each reply to a valid request, repeats included: the first may be lost. */
void pace_after_reply(pace *self, const gold448_Request *request);

void pace_restore_baud(pace *self);
void pace_restore_clock(pace *self);

#endif
