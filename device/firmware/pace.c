#include "pace.h"

#include "board.h"
#include "errors.h"

/* At a slower rate, a long frame could outlast the lease. */
static bool offers_baud(uint32_t baud)
{
    return baud >= BOARD_BAUD && board_supports_baud(baud);
}

static gold448_Error set_clock(pace *self, uint32_t hz)
{
    uint32_t before = board_clock_hz();
    if (self->is_fast)
        return gold448_ERROR_STATE; /* The new clock might not give this rate. */
    const bool switched = board_has_clocks() && board_set_clock(hz);
    if (self->usual_hz == 0 && board_clock_hz() != before) /* a failed switch can change it too */
        self->usual_hz = before;
    return switched ? NO_ERROR : gold448_ERROR_UNSUPPORTED;
}

void pace_answer(pace *self, const gold448_Request *request, gold448_Reply *reply)
{
    gold448_Error error = NO_ERROR;
    if (request->which_body == gold448_Request_set_clock_hz_tag)
        error = set_clock(self, request->body.set_clock_hz);
    else if (!offers_baud(request->body.set_baud))
        error = gold448_ERROR_UNSUPPORTED;

    reply->which_body = gold448_Reply_done_tag;
    if (error != NO_ERROR) {
        reply->which_body = gold448_Reply_error_tag;
        reply->body.error = error;
    }
}

void pace_after_reply(pace *self, const gold448_Request *request)
{
    if (request->which_body == gold448_Request_set_baud_tag &&
        offers_baud(request->body.set_baud)) {
        board_set_baud(request->body.set_baud);
        self->is_fast = request->body.set_baud != BOARD_BAUD;
    }
}

void pace_restore_baud(pace *self)
{
    if (self->is_fast)
        board_set_baud(BOARD_BAUD);
    self->is_fast = false;
}

void pace_restore_clock(pace *self)
{
    if (self->usual_hz != 0 && self->usual_hz != board_clock_hz())
        (void)board_set_clock(self->usual_hz); /* If it fails, Info still tells the truth. */
    self->usual_hz = 0;
}
