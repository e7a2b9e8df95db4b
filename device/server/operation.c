#include "operation.h"

#include "secrecy.h"

#define CONTEXT_MAX pb_membersize(gold448_Content_context_t, bytes)
#define DIGEST_SIZE pb_membersize(gold448_Content_digest_t, bytes)

/* What every handler works on. Each returns an error, or NO_ERROR after it has filled the reply. */
typedef struct {
    operation *op;
    const server_algorithm *algorithm;
    gold448_Reply *reply;
    server_call call;
} step;

void operation_close(operation *op, const server_table *table)
{
    *op = (operation){0};
    if (table->state)
        wipe(table->state, table->state_size);
}

gold448_Error server_harden(server_call *call)
{
    if (call->random)
        return NO_ERROR;
    if (!call->table->draw_random)
        return gold448_ERROR_UNSUPPORTED;
    const gold448_Error error = call->table->draw_random(call->drawn, (server_span){0});
    if (error == NO_ERROR)
        call->random = call->drawn;
    return error;
}

static gold448_Error reply_verdict(step *s, gold448_Verdict verdict)
{
    s->reply->which_body = gold448_Reply_verdict_tag;
    s->reply->body.verdict = verdict;
    return NO_ERROR;
}

static gold448_Error reply_done(step *s, gold448_Error error)
{
    s->reply->which_body = gold448_Reply_done_tag;
    return error;
}

static uint8_t *reply_signature(step *s)
{
    s->reply->which_body = gold448_Reply_signature_tag;
    s->reply->body.signature.size = s->op->algorithm->output_size;
    return s->reply->body.signature.bytes;
}

/* Fills call.secret, from the request or from a slot. */
static gold448_Error find_secret(step *s, const gold448_Key *key)
{
    const server_store *store = s->call.table->store;
    if (key->which_source == gold448_Key_slot_tag && store && s->algorithm->storable)
        return store->read_key(&s->call, s->algorithm, key->source.slot);
    if (key->which_source != gold448_Key_secret_tag)
        return gold448_ERROR_UNSUPPORTED;
    if (key->source.secret.size != s->algorithm->key_size)
        return gold448_ERROR_LENGTH;
    memcpy(s->call.secret, key->source.secret.bytes, key->source.secret.size);
    return NO_ERROR;
}

static gold448_Error derive_public(step *s, const gold448_Key *key)
{
    const gold448_Error error = find_secret(s, key);
    if (error != NO_ERROR)
        return error;
    s->op->hardened = s->call.random != NULL;
    s->reply->which_body = gold448_Reply_public_key_tag;
    s->reply->body.public_key.size = s->algorithm->key_size;
    return s->algorithm->public_key(&s->call, s->reply->body.public_key.bytes, s->call.secret);
}

static gold448_Error exchange(step *s, const gold448_Exchange *request)
{
    const gold448_Error error = find_secret(s, &request->key);
    if (error != NO_ERROR)
        return error;
    if (request->peer.size != s->algorithm->key_size)
        return gold448_ERROR_LENGTH;
    s->reply->which_body = gold448_Reply_shared_secret_tag;
    s->reply->body.shared_secret.size = s->algorithm->output_size;
    return s->algorithm->exchange(&s->call, s->reply->body.shared_secret.bytes, s->call.secret,
                                  request->peer.bytes);
}

static gold448_Error check_content(const gold448_Content *content, bool digests, bool streams)
{
    /* Nanopb lets one byte too many into the padding of a field of odd size. */
    if (content->context.size > CONTEXT_MAX)
        return gold448_ERROR_LENGTH;
    const pb_size_t form = content->which_form;
    if (form == gold448_Content_digest_tag && digests)
        return content->form.digest.size == DIGEST_SIZE ? NO_ERROR : gold448_ERROR_LENGTH;
    if (form == gold448_Content_message_tag || (form == gold448_Content_stream_tag && streams))
        return NO_ERROR;
    return gold448_ERROR_UNSUPPORTED;
}

static gold448_Error sign(step *s, const gold448_Sign *request)
{
    const server_signer *signer = s->algorithm->signer;
    const gold448_Content *content = &request->content;
    const server_span context = {content->context.bytes, content->context.size};
    if (s->op->phase != PHASE_KEY_LOADED || s->op->id != request->operation)
        return gold448_ERROR_STATE;
    const gold448_Error error = check_content(content, signer->digest, signer->begin);
    if (error != NO_ERROR)
        return error;

    if (content->which_form == gold448_Content_stream_tag) {
        s->op->phase = PHASE_FIRST_PASS;
        return reply_done(s, signer->begin(&s->call, &context));
    }
    s->op->phase = PHASE_NONE;
    if (content->which_form == gold448_Content_digest_tag)
        return signer->digest(&s->call, reply_signature(s), content->form.digest.bytes, &context);
    return signer->message(&s->call, reply_signature(s), &content->form.message, &context);
}

static gold448_Error verify(step *s, const gold448_Verify *request)
{
    const server_verifier *verifier = s->algorithm->verifier;
    const gold448_Content *content = &request->content;
    const server_span context = {content->context.bytes, content->context.size};
    const uint8_t *signature = request->signature.bytes, *key = request->public_key.bytes;
    if (request->signature.size != s->algorithm->output_size ||
        request->public_key.size != s->algorithm->key_size)
        return gold448_ERROR_LENGTH;
    const gold448_Error error = check_content(content, verifier->digest, verifier->begin);
    if (error != NO_ERROR)
        return error;

    if (content->which_form == gold448_Content_stream_tag) {
        s->op->phase = PHASE_VERIFYING;
        return reply_done(s, verifier->begin(&s->call, signature, key, &context));
    }
    if (content->which_form == gold448_Content_digest_tag)
        return reply_verdict(
            s, verifier->digest(signature, key, content->form.digest.bytes, &context));
    return reply_verdict(s, verifier->message(signature, key, &content->form.message, &context));
}

static gold448_Error check_position(const operation *op, const gold448_Position *position)
{
    if (op->phase == PHASE_NONE || op->phase == PHASE_KEY_LOADED || op->id != position->operation)
        return gold448_ERROR_STATE;
    return op->offset == position->offset ? NO_ERROR : gold448_ERROR_OFFSET;
}

static gold448_Error absorb(step *s, const gold448_Chunk *chunk)
{
    const gold448_Error error = check_position(s->op, &chunk->position);
    if (error != NO_ERROR)
        return error;
    s->op->offset += chunk->data.size;
    if (s->op->phase == PHASE_VERIFYING)
        return reply_done(s, s->op->algorithm->verifier->update(&s->call, &chunk->data));
    return reply_done(s, s->op->algorithm->signer->update(&s->call, &chunk->data));
}

static gold448_Error end_pass(step *s, const gold448_Position *position)
{
    const gold448_Error error = check_position(s->op, position);
    if (error != NO_ERROR)
        return error;
    if (s->op->phase != PHASE_FIRST_PASS)
        return gold448_ERROR_STATE;
    s->op->phase = PHASE_SECOND_PASS;
    return reply_done(s, s->op->algorithm->signer->rewind(&s->call));
}

static gold448_Error finish(step *s, const gold448_Position *position)
{
    const operation_phase phase = s->op->phase;
    const gold448_Error error = check_position(s->op, position);
    if (error != NO_ERROR)
        return error;
    s->op->phase = PHASE_NONE;
    if (phase == PHASE_VERIFYING)
        return reply_verdict(s, s->op->algorithm->verifier->finish(&s->call));
    if (phase == PHASE_SECOND_PASS)
        return s->op->algorithm->signer->finish(&s->call, reply_signature(s));
    return gold448_ERROR_STATE;
}

/* A request that continues no operation. */
static gold448_Error begin(step *s, const gold448_Request *request)
{
    const server_store *store = s->call.table->store;
    operation_close(s->op, s->call.table);
    s->op->id = request->id;
    s->op->algorithm = s->algorithm;
    if (!s->algorithm)
        return store ? store->answer(&s->call, request, s->reply) : gold448_ERROR_UNSUPPORTED;
    if (request->which_body == gold448_Request_verify_tag)
        return verify(s, &request->body.verify);

    /* The row says which member of the union this is. They all start at its address. */
    const void *body = &request->body;
    if (request->which_body == s->algorithm->exchange_request)
        return exchange(s, body);
    if (request->which_body == gold448_Request_load_signer_tag)
        s->op->phase = PHASE_KEY_LOADED;
    return derive_public(s, body);
}

static gold448_Error handle(step *s, const gold448_Request *request)
{
    switch (s->algorithm ? request->which_body : 0) {
    case gold448_Request_sign_tag:
        return sign(s, &request->body.sign);
    case gold448_Request_chunk_tag:
        return absorb(s, &request->body.chunk);
    case gold448_Request_rewind_tag:
        return end_pass(s, &request->body.rewind);
    case gold448_Request_finish_tag:
        return finish(s, &request->body.finish);
    default:
        return begin(s, request);
    }
}

/* Whether the algorithm has the entries for a request with this body. */
static bool serves(const server_algorithm *algorithm, pb_size_t body)
{
    switch (body) {
    case gold448_Request_load_signer_tag:
    case gold448_Request_sign_tag:
        return algorithm->signer && algorithm->public_key;
    case gold448_Request_verify_tag:
        return algorithm->verifier;
    case gold448_Request_chunk_tag:
    case gold448_Request_rewind_tag:
    case gold448_Request_finish_tag:
        return algorithm->signer || algorithm->verifier;
    case 0: /* There is no body, or it is unknown. A row may leave a tag at 0 too. */
        return false;
    default:
        return (body == algorithm->public_request && algorithm->public_key) ||
               (body == algorithm->exchange_request && algorithm->exchange);
    }
}

static const server_algorithm *find_algorithm(const server_table *table, pb_size_t body)
{
    for (size_t i = 0; i < table->algorithm_count; i++)
        if (serves(&table->algorithms[i], body))
            return &table->algorithms[i];
    return NULL;
}

/* Hardens the call if the request or its operation asks. A slot may still ask, once it is read. */
static gold448_Error choose_mode(step *s, const gold448_Request *request)
{
    const pb_size_t body = request->which_body;
    const bool uses_key = s->algorithm || body == gold448_Request_store_key_tag ||
                          body == gold448_Request_describe_slot_tag;
    switch (uses_key ? body : 0) {
    case gold448_Request_sign_tag:
    case gold448_Request_rewind_tag:
    case gold448_Request_finish_tag:
        if (s->op->hardened)
            return server_harden(&s->call);
        /* A key that was loaded in the plain mode has been used without protection already. */
        return request->hardened && s->op->phase != PHASE_VERIFYING ? gold448_ERROR_STATE
                                                                    : NO_ERROR;
    case gold448_Request_verify_tag:
    case gold448_Request_chunk_tag:
    case 0:
        return NO_ERROR;
    default:
        return request->hardened ? server_harden(&s->call) : NO_ERROR;
    }
}

gold448_Error operation_dispatch(operation *op, const server_port *port, const server_table *table,
                                 const gold448_Request *request, gold448_Reply *reply)
{
    step s = {op, find_algorithm(table, request->which_body), reply, {.table = table}};
    /* Before the count starts, since the wait for a real generator varies. */
    gold448_Error error = choose_mode(&s, request);
    if (reply->has_cycles)
        port->cycles_start();
    if (error == NO_ERROR)
        error = handle(&s, request);
    if (reply->has_cycles)
        reply->cycles = port->cycles_stop();
    if (error != NO_ERROR || op->phase == PHASE_NONE)
        operation_close(op, table);
    wipe(&s.call, sizeof s.call);
    return error;
}
