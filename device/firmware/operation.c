#include "operation.h"

#include "board.h"
#include "mode.h"
#include "slots.h"

/* Each handler returns an error, or NO_ERROR after it has filled the reply. */

static void close_operation(operation *op)
{
    gold448_wipe(op, sizeof *op);
}

static gold448_Verdict verdict_of(int status)
{
    switch (status) {
    case GOLD448_OK:
        return gold448_VERDICT_VALID;
    case GOLD448_ERR_KEY_ENCODING:
        return gold448_VERDICT_KEY_ENCODING;
    case GOLD448_ERR_KEY_SMALL_ORDER:
        return gold448_VERDICT_KEY_SMALL_ORDER;
    case GOLD448_ERR_R_ENCODING:
        return gold448_VERDICT_R_ENCODING;
    case GOLD448_ERR_R_SMALL_ORDER:
        return gold448_VERDICT_R_SMALL_ORDER;
    case GOLD448_ERR_S_RANGE:
        return gold448_VERDICT_S_RANGE;
    default:
        return gold448_VERDICT_MISMATCH;
    }
}

static gold448_Error reply_verdict(gold448_Reply *reply, int status)
{
    reply->which_body = gold448_Reply_verdict_tag;
    reply->body.verdict = verdict_of(status);
    return NO_ERROR;
}

static gold448_Error reply_done(gold448_Reply *reply, int status)
{
    reply->which_body = gold448_Reply_done_tag;
    return error_of(status);
}

static uint8_t *reply_public_key(gold448_Reply *reply, pb_size_t size)
{
    reply->which_body = gold448_Reply_public_key_tag;
    reply->body.public_key.size = size;
    return reply->body.public_key.bytes;
}

static uint8_t *reply_signature(gold448_Reply *reply)
{
    reply->which_body = gold448_Reply_signature_tag;
    reply->body.signature.size = GOLD448_ED448_SIGNATURE_SIZE;
    return reply->body.signature.bytes;
}

static gold448_Error x448_public(const gold448_Key *key, mode *how, gold448_Reply *reply)
{
    uint8_t secret[GOLD448_X448_SIZE];
    gold448_Error error = slots_find_secret(secret, key, gold448_KEY_TYPE_X448, how);
    if (error == NO_ERROR)
        mode_x448_public(how, reply_public_key(reply, GOLD448_X448_SIZE), secret);
    return error;
}

static gold448_Error exchange(const gold448_Exchange *request, mode *how, gold448_Reply *reply)
{
    uint8_t secret[GOLD448_X448_SIZE];
    gold448_Error error = slots_find_secret(secret, &request->key, gold448_KEY_TYPE_X448, how);
    if (error != NO_ERROR)
        return error;
    if (request->peer.size != GOLD448_X448_SIZE)
        return gold448_ERROR_LENGTH;
    reply->which_body = gold448_Reply_shared_secret_tag;
    reply->body.shared_secret.size = GOLD448_X448_SIZE;
    return error_of(mode_x448(how, reply->body.shared_secret.bytes, secret, request->peer.bytes));
}

static gold448_Error expand_key(operation *op, const gold448_Key *key, mode *how,
                                gold448_Reply *reply)
{
    uint8_t seed[GOLD448_ED448_KEY_SIZE];
    gold448_Error error = slots_find_secret(seed, key, gold448_KEY_TYPE_ED448, how);
    if (error != NO_ERROR)
        return error;
    op->hardened = how->hardened;
    error = error_of(mode_key_init(how, &op->key, seed));
    gold448_ed448_public(reply_public_key(reply, GOLD448_ED448_KEY_SIZE), &op->key);
    return error;
}

static gold448_Error sign(operation *op, const gold448_Sign *request, mode *how,
                          gold448_Reply *reply)
{
    const gold448_Content *content = &request->content;
    const uint8_t *context = content->context.bytes;
    size_t context_size = content->context.size;
    if (op->phase != PHASE_KEY_LOADED || op->id != request->operation)
        return gold448_ERROR_STATE;
    /* Nanopb lets one byte too many into the padding of a field of odd size. */
    if (context_size > GOLD448_ED448_CONTEXT_MAX)
        return gold448_ERROR_LENGTH;
    op->phase = PHASE_NONE;

    switch (content->which_form) {
    case gold448_Content_message_tag:
        return error_of(mode_sign(how, reply_signature(reply), &op->key,
                                  content->form.message.bytes, content->form.message.size, context,
                                  context_size));
    case gold448_Content_digest_tag:
        if (content->form.digest.size != GOLD448_ED448_DIGEST_SIZE)
            return gold448_ERROR_LENGTH;
        return error_of(mode_sign_digest(how, reply_signature(reply), &op->key,
                                         content->form.digest.bytes, context, context_size));
    case gold448_Content_stream_tag:
        op->phase = PHASE_FIRST_PASS;
        return reply_done(
            reply, gold448_ed448_sign_init(&op->stream.signer, &op->key, context, context_size));
    default:
        return gold448_ERROR_UNSUPPORTED;
    }
}

static gold448_Error verify(operation *op, const gold448_Verify *request, gold448_Reply *reply)
{
    const gold448_Content *content = &request->content;
    const uint8_t *signature = request->signature.bytes, *key = request->public_key.bytes;
    const uint8_t *context = content->context.bytes;
    size_t context_size = content->context.size;
    if (request->signature.size != GOLD448_ED448_SIGNATURE_SIZE ||
        request->public_key.size != GOLD448_ED448_KEY_SIZE ||
        context_size > GOLD448_ED448_CONTEXT_MAX)
        return gold448_ERROR_LENGTH;

    switch (content->which_form) {
    case gold448_Content_message_tag:
        return reply_verdict(
            reply, gold448_ed448_verify(signature, key, content->form.message.bytes,
                                        content->form.message.size, context, context_size));
    case gold448_Content_digest_tag:
        if (content->form.digest.size != GOLD448_ED448_DIGEST_SIZE)
            return gold448_ERROR_LENGTH;
        return reply_verdict(reply,
                             gold448_ed448ph_verify(signature, key, content->form.digest.bytes,
                                                    context, context_size));
    case gold448_Content_stream_tag:
        op->phase = PHASE_VERIFYING;
        return reply_done(reply, gold448_ed448_verify_init(&op->stream.verifier, signature, key,
                                                           context, context_size));
    default:
        return gold448_ERROR_UNSUPPORTED;
    }
}

static gold448_Error check_position(const operation *op, const gold448_Position *position)
{
    if (op->phase == PHASE_NONE || op->phase == PHASE_KEY_LOADED || op->id != position->operation)
        return gold448_ERROR_STATE;
    return op->offset == position->offset ? NO_ERROR : gold448_ERROR_OFFSET;
}

static gold448_Error absorb(operation *op, const gold448_Chunk *chunk, gold448_Reply *reply)
{
    const uint8_t *data = chunk->data.bytes;
    size_t size = chunk->data.size;
    gold448_Error error = check_position(op, &chunk->position);
    if (error != NO_ERROR)
        return error;
    op->offset += size;
    if (op->phase == PHASE_VERIFYING)
        return reply_done(reply, gold448_ed448_verify_update(&op->stream.verifier, data, size));
    return reply_done(reply, gold448_ed448_sign_update(&op->stream.signer, data, size));
}

static gold448_Error end_pass(operation *op, const gold448_Position *position, mode *how,
                              gold448_Reply *reply)
{
    gold448_Error error = check_position(op, position);
    if (error != NO_ERROR)
        return error;
    if (op->phase != PHASE_FIRST_PASS)
        return gold448_ERROR_STATE;
    op->phase = PHASE_SECOND_PASS;
    return reply_done(reply, mode_sign_rewind(how, &op->stream.signer));
}

static gold448_Error finish(operation *op, const gold448_Position *position, mode *how,
                            gold448_Reply *reply)
{
    operation_phase phase = op->phase;
    gold448_Error error = check_position(op, position);
    if (error != NO_ERROR)
        return error;
    op->phase = PHASE_NONE;
    if (phase == PHASE_VERIFYING)
        return reply_verdict(reply, gold448_ed448_verify_final(&op->stream.verifier));
    if (phase == PHASE_SECOND_PASS)
        return error_of(mode_sign_final(how, &op->stream.signer, reply_signature(reply)));
    return gold448_ERROR_STATE;
}

static gold448_Error handle(operation *op, const gold448_Request *request, mode *how,
                            gold448_Reply *reply)
{
    switch (request->which_body) {
    case gold448_Request_sign_tag:
        return sign(op, &request->body.sign, how, reply);
    case gold448_Request_chunk_tag:
        return absorb(op, &request->body.chunk, reply);
    case gold448_Request_rewind_tag:
        return end_pass(op, &request->body.rewind, how, reply);
    case gold448_Request_finish_tag:
        return finish(op, &request->body.finish, how, reply);
    default:
        break;
    }

    /* The rest start afresh. */
    close_operation(op);
    op->id = request->id;
    switch (request->which_body) {
    case gold448_Request_x448_public_tag:
        return x448_public(&request->body.x448_public, how, reply);
    case gold448_Request_exchange_tag:
        return exchange(&request->body.exchange, how, reply);
    case gold448_Request_ed448_public_tag:
        return expand_key(op, &request->body.ed448_public, how, reply);
    case gold448_Request_load_signer_tag:
        op->phase = PHASE_KEY_LOADED;
        return expand_key(op, &request->body.load_signer, how, reply);
    case gold448_Request_verify_tag:
        return verify(op, &request->body.verify, reply);
    default:
        return slots_handle(request, how, reply);
    }
}

/* A slot that requires the hardened mode adds its say later, when it is read. */
static gold448_Error choose_mode(mode *how, const operation *op, const gold448_Request *request)
{
    switch (request->which_body) {
    case gold448_Request_sign_tag:
    case gold448_Request_rewind_tag:
    case gold448_Request_finish_tag:
        if (op->hardened)
            return mode_harden(how);
        /* Too late, if the key was loaded in the plain mode. */
        return request->hardened && op->phase != PHASE_VERIFYING ? gold448_ERROR_STATE : NO_ERROR;
    case gold448_Request_x448_public_tag:
    case gold448_Request_exchange_tag:
    case gold448_Request_ed448_public_tag:
    case gold448_Request_load_signer_tag:
    case gold448_Request_store_key_tag:
    case gold448_Request_describe_slot_tag:
        return request->hardened ? mode_harden(how) : NO_ERROR;
    default:
        return NO_ERROR;
    }
}

void operation_dispatch(operation *op, const gold448_Request *request, gold448_Reply *reply)
{
    mode how = {0};
    /* Before the count starts, since the wait for a real generator varies. */
    gold448_Error error = choose_mode(&how, op, request);
    reply->has_cycles = request->count_cycles && board_counts_cycles();
    if (reply->has_cycles)
        board_cycles_start();
    if (error == NO_ERROR)
        error = handle(op, request, &how, reply);
    if (error != NO_ERROR) {
        gold448_wipe(&reply->body, sizeof reply->body);
        reply->which_body = gold448_Reply_error_tag;
        reply->body.error = error;
    }
    if (error != NO_ERROR || op->phase == PHASE_NONE)
        close_operation(op);
    if (reply->has_cycles)
        reply->cycles = board_cycles_stop();
}
