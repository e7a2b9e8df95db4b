#include <pb_encode.h>

#include "info.h"
#include "request.h"
#include "secrecy.h"
#include "state.h"

_Static_assert(gold448_Reply_size <= FRAME_SHORT, "every reply must fit in a short frame");
_Static_assert(gold448_Exchange_size + 16 <= FRAME_SHORT, "secrets must travel in short frames");
_Static_assert(gold448_StoreKey_size + 16 <= FRAME_SHORT, "secrets must travel in short frames");
_Static_assert(GOLD448_SERVER_BUFFER_SIZE(0) >= REQUEST_OVERHEAD + FRAME_CHECKSUM,
               "the buffer must hold the largest request");

server gold448_server_state;

static void send_reply(const server *self, frame_writer *frame, const gold448_Reply *reply)
{
    wipe(frame, sizeof *frame);
    pb_ostream_t stream = pb_ostream_from_buffer(gold448_server_frame_payload(frame), FRAME_SHORT);
    if (!pb_encode(&stream, gold448_Reply_fields, reply))
        return; /* Cannot happen: every reply fits. The host would time out. */
    gold448_server_frame_seal(frame, stream.bytes_written);
    self->setup.port->send(frame->bytes, frame->size);
}

/* Answers a frame whose id could not be read. The stored reply is left as it is. */
static void refuse(const server *self, gold448_Error error)
{
    frame_writer frame;
    gold448_Reply reply = {.which_body = gold448_Reply_error_tag, .body.error = error};
    send_reply(self, &frame, &reply);
}

static void forget_session(server *self)
{
    gold448_server_operation_close(&self->session.op, self->setup.table);
    wipe(&self->session, sizeof self->session);
    if (self->setup.store)
        self->setup.store->forget();
}

/* Returns an error, or NO_ERROR after it has set the reply's body. */
static gold448_Error carry_out(server *self, gold448_Reply *reply)
{
    const gold448_Request *request = &self->request;
    const bool count = request->count_cycles && self->setup.port->cycles_start;
    switch (request->which_body) {
    case gold448_Request_hello_tag:
        forget_session(self);
        reply->which_body = gold448_Reply_info_tag;
        gold448_server_info_describe(&reply->body.info, &self->setup);
        return NO_ERROR;
    case gold448_Request_diagnose_tag:
        forget_session(self);
        if (!self->setup.diagnose)
            return gold448_ERROR_UNSUPPORTED;
        return self->setup.diagnose(&request->body.diagnose, count, reply);
    case gold448_Request_set_clock_hz_tag:
        forget_session(self);
        reply->which_body = gold448_Reply_done_tag;
        return gold448_server_lease_set_clock(&self->lease, self->setup.port,
                                              request->body.set_clock_hz);
    case gold448_Request_set_baud_tag:
        reply->which_body = gold448_Reply_done_tag;
        /* A granted rate keeps the operation, since a host renews it after a pause in a stream. */
        if (gold448_server_lease_offers_baud(self->setup.port, request->body.set_baud))
            return NO_ERROR;
        forget_session(self);
        return gold448_ERROR_UNSUPPORTED;
    default:
        reply->has_cycles = count;
        return gold448_server_operation_dispatch(&self->session.op, &self->setup, request, reply);
    }
}

static void answer_anew(server *self)
{
    gold448_Reply reply;
    wipe(&reply, sizeof reply);
    reply.has_id = true;
    reply.id = self->request.id;
    const gold448_Error error = carry_out(self, &reply);
    if (error != NO_ERROR) {
        reply.which_body = gold448_Reply_error_tag;
        reply.body.error = error;
    }
    if (self->setup.core_cycles) {
        reply.core_cycles = reply.has_cycles ? *self->setup.core_cycles : 0;
        *self->setup.core_cycles = 0;
    }
    self->session.id = self->request.id;
    self->session.checksum = self->reader.checksum;
    send_reply(self, &self->session.reply, &reply);
    wipe(&reply, sizeof reply);
}

static void answer(server *self)
{
    gold448_Request *request = &self->request;
    if (!gold448_server_request_decode(request, self->reader.bytes, self->reader.size,
                                       largest_chunk(self->setup.port))) {
        forget_session(self);
        refuse(self, gold448_ERROR_MALFORMED);
        return;
    }
    self->ms_since_request = 0;
    if (request->id == self->session.id && self->reader.checksum == self->session.checksum)
        self->setup.port->send(self->session.reply.bytes, self->session.reply.size);
    else
        answer_anew(self);

    /* The rate changes after the reply. So it does after a retry, which may follow a lapse. */
    if (request->which_body == gold448_Request_set_baud_tag)
        gold448_server_lease_set_baud(&self->lease, self->setup.port, request->body.set_baud);
}

static bool is_complete(const gold448_server_port *port)
{
    return port->send && port->buffer &&
           port->buffer_size >= GOLD448_SERVER_BUFFER_SIZE(SMALLEST_CHUNK) &&
           (port->clock_hz || !port->set_clock) && !port->supports_baud == !port->set_baud &&
           !port->cycles_start == !port->cycles_stop;
}

bool gold448_server_set_up(const server_setup *setup)
{
    server *const self = &gold448_server_state;
    if (!is_complete(setup->port))
        return false;
    wipe(self, sizeof *self);
    self->setup = *setup;
    self->reader.bytes = setup->port->buffer;
    self->reader.capacity = setup->port->buffer_size;
    gold448_server_frame_reset(&self->reader);
    forget_session(self);
    return true;
}

bool gold448_server_start(const gold448_server_port *port, const gold448_server_table *table)
{
    return gold448_server_set_up(&(const server_setup){.port = port, .table = table});
}

bool gold448_server_receive(uint8_t byte)
{
    server *const self = &gold448_server_state;
    self->ms_since_byte = 0;
    frame_status status = gold448_server_frame_read(&self->reader, byte);
    if (status == FRAME_PENDING)
        return false;
    if (status == FRAME_READY)
        answer(self);
    else
        refuse(self, gold448_ERROR_DAMAGED_FRAME);
    gold448_server_frame_reset(&self->reader);
    wipe(&self->request, sizeof self->request);
    return true;
}

bool gold448_server_overrun(void)
{
    /* The frame's last zero may be among the lost bytes. Left open, the frame would be ended by the
     * first zero of the host's retry, and answering it would overrun that retry in turn. */
    const bool replied = gold448_server_receive(0);
    gold448_server_frame_skip(&gold448_server_state.reader);
    return replied;
}

/* Advances a timer. Returns true only for the step that takes it to the idle timeout. */
static bool times_out(uint16_t *timer, uint16_t milliseconds)
{
    const uint16_t left = IDLE_TIMEOUT_MS - *timer;
    *timer += milliseconds < left ? milliseconds : left;
    return left != 0 && milliseconds >= left;
}

void gold448_server_tick(uint16_t milliseconds)
{
    server *const self = &gold448_server_state;
    /* Two timers: noise must not keep a secret alive, nor a timeout cut into an arriving frame. */
    const bool idle = times_out(&self->ms_since_request, milliseconds);
    if (self->ms_since_request >= BAUD_LEASE_MS)
        gold448_server_lease_restore_baud(&self->lease, self->setup.port);
    if (idle) {
        forget_session(self);
        gold448_server_lease_restore_clock(&self->lease, self->setup.port);
    }
    if (times_out(&self->ms_since_byte, milliseconds))
        gold448_server_frame_reset(&self->reader);
}
