#include "operation.h"

#include "secrecy.h"

#define CONTEXT_MAX pb_membersize(gold448_Content_context_t, bytes)
#define DIGEST_SIZE pb_membersize(gold448_Content_digest_t, bytes)

/* What every handler works on. Each returns an error, or NO_ERROR after it has filled the reply. */
typedef struct {
    operation *op;
    const server_algorithm *algorithm;
    const gold448_server_signatures *ed448;
    gold448_Reply *reply;
    server_call call;
} step;

void gold448_server_operation_close(operation *op, const gold448_server_table *table)
{
    wipe(op, sizeof *op);
    if (table->state)
        wipe(table->state, table->state_size);
}

static gold448_Error reply_done(step *s, gold448_server_entry *entry)
{
    s->reply->which_body = gold448_Reply_done_tag;
    return gold448_server_call_entry(&s->call, entry);
}

static gold448_Error reply_signature(step *s, gold448_server_entry *entry)
{
    s->reply->which_body = gold448_Reply_signature_tag;
    s->reply->body.signature.size = s->algorithm->output_size;
    s->call.arguments.output = s->reply->body.signature.bytes;
    return gold448_server_call_entry(&s->call, entry);
}

/* One step of a verification. Once the signature is refused, the library gets no further step. */
static gold448_Error judge(step *s, gold448_server_entry *entry)
{
    s->reply->which_body = gold448_Reply_done_tag;
    return s->op->refusal ? NO_ERROR
                          : gold448_server_call_verifier(&s->call, entry, &s->op->refusal);
}

static gold448_Error reply_verdict(step *s, gold448_server_entry *entry)
{
    const gold448_Error error = judge(s, entry);
    s->reply->which_body = gold448_Reply_verdict_tag;
    s->reply->body.verdict = s->op->refusal ? s->op->refusal : gold448_VERDICT_VALID;
    return error;
}

/* Many libraries refuse NULL even for no bytes. */
static void pass_message(step *s, server_span message)
{
    s->call.arguments.message = message.bytes ? message.bytes : (const uint8_t *)"";
    s->call.arguments.message_size = message.size;
}

/* Fills call.secret, from the request or from a slot. */
static gold448_Error find_secret(step *s, const gold448_Key *key, bool only_public)
{
    const server_store *store = s->call.setup->store;
    if (key->which_source == gold448_Key_slot_tag && store)
        return store->read_key(&s->call, s->algorithm, key->source.slot, only_public);
    if (key->which_source != gold448_Key_secret_tag)
        return gold448_ERROR_UNSUPPORTED;
    if (key->source.secret.size != s->algorithm->key_size)
        return gold448_ERROR_LENGTH;
    memcpy(s->call.secret, key->source.secret.bytes, key->source.secret.size);
    return NO_ERROR;
}

static gold448_Error derive_public(step *s, const gold448_Key *key)
{
    const gold448_Error error = find_secret(s, key, s->op->phase != PHASE_KEY_LOADED);
    if (error != NO_ERROR)
        return error;
    s->op->hardened = s->call.arguments.random != NULL;
    s->reply->which_body = gold448_Reply_public_key_tag;
    s->reply->body.public_key.size = s->algorithm->key_size;
    return gold448_server_call_public_key(&s->call, s->algorithm, s->reply->body.public_key.bytes,
                                          s->call.secret);
}

static gold448_Error exchange(step *s, const gold448_Exchange *request)
{
    const gold448_Error error = find_secret(s, &request->key, false);
    if (error != NO_ERROR)
        return error;
    if (request->peer.size != s->algorithm->key_size)
        return gold448_ERROR_LENGTH;
    s->reply->which_body = gold448_Reply_shared_secret_tag;
    s->reply->body.shared_secret.size = s->algorithm->output_size;
    s->call.arguments.output = s->reply->body.shared_secret.bytes;
    s->call.arguments.secret = s->call.secret;
    s->call.arguments.public_key = request->peer.bytes;
    return gold448_server_call_entry(&s->call, entry_at(s->call.setup->table, s->algorithm->use));
}

/* Checks what a signature covers, and makes it the call's arguments. */
static gold448_Error pass_content(step *s, const gold448_Content *content, bool digests,
                                  bool streams)
{
    /* Nanopb lets one byte too many into the padding of a field of odd size. */
    if (content->context.size > CONTEXT_MAX)
        return gold448_ERROR_LENGTH;
    s->call.arguments.context = content->context.bytes;
    s->call.arguments.context_size = (uint8_t)content->context.size;
    const pb_size_t form = content->which_form;
    if (form == gold448_Content_digest_tag && digests) {
        pass_message(s, (server_span){content->form.digest.bytes, DIGEST_SIZE});
        return content->form.digest.size == DIGEST_SIZE ? NO_ERROR : gold448_ERROR_LENGTH;
    }
    if (form == gold448_Content_message_tag) {
        pass_message(s, content->form.message);
        return NO_ERROR;
    }
    return form == gold448_Content_stream_tag && streams ? NO_ERROR : gold448_ERROR_UNSUPPORTED;
}

static gold448_Error sign(step *s, const gold448_Sign *request)
{
    const pb_size_t form = request->content.which_form;
    if (s->op->phase != PHASE_KEY_LOADED || s->op->id != request->operation)
        return gold448_ERROR_STATE;
    gold448_Error error =
        pass_content(s, &request->content, s->ed448->sign_digest, streams_signing(s->ed448));
    if (error != NO_ERROR)
        return error;

    s->call.arguments.secret = s->op->secret;
    if (form == gold448_Content_stream_tag) {
        s->op->phase = PHASE_FIRST_PASS;
        error = reply_done(s, s->ed448->sign_begin);
        wipe(s->op->secret, sizeof s->op->secret); /* A stream may last long. */
        return error;
    }
    s->op->phase = PHASE_NONE;
    return reply_signature(s, form == gold448_Content_digest_tag ? s->ed448->sign_digest
                                                                 : s->ed448->sign);
}

static gold448_Error verify(step *s, const gold448_Verify *request)
{
    const pb_size_t form = request->content.which_form;
    if (request->signature.size != s->algorithm->output_size ||
        request->public_key.size != s->algorithm->key_size)
        return gold448_ERROR_LENGTH;
    const gold448_Error error =
        pass_content(s, &request->content, s->ed448->verify_digest, streams_verifying(s->ed448));
    if (error != NO_ERROR)
        return error;

    s->call.arguments.signature = request->signature.bytes;
    s->call.arguments.public_key = request->public_key.bytes;
    if (form == gold448_Content_stream_tag) {
        s->op->phase = PHASE_VERIFYING;
        return judge(s, s->ed448->verify_begin);
    }
    return reply_verdict(s, form == gold448_Content_digest_tag ? s->ed448->verify_digest
                                                               : s->ed448->verify);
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
    pass_message(s, chunk->data);
    if (s->op->phase == PHASE_VERIFYING)
        return judge(s, s->ed448->verify_update);
    return reply_done(s, s->ed448->sign_update);
}

static gold448_Error end_pass(step *s, const gold448_Position *position)
{
    const gold448_Error error = check_position(s->op, position);
    if (error != NO_ERROR)
        return error;
    if (s->op->phase != PHASE_FIRST_PASS)
        return gold448_ERROR_STATE;
    s->op->phase = PHASE_SECOND_PASS;
    return reply_done(s, s->ed448->sign_rewind);
}

static gold448_Error finish(step *s, const gold448_Position *position)
{
    const operation_phase phase = s->op->phase;
    const gold448_Error error = check_position(s->op, position);
    if (error != NO_ERROR)
        return error;
    s->op->phase = PHASE_NONE;
    if (phase == PHASE_VERIFYING)
        return reply_verdict(s, s->ed448->verify_finish);
    if (phase == PHASE_SECOND_PASS)
        return reply_signature(s, s->ed448->sign_finish);
    return gold448_ERROR_STATE;
}

/* A request that continues no operation. */
static gold448_Error begin(step *s, const gold448_Request *request)
{
    const server_store *store = s->call.setup->store;
    s->op->id = request->id;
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

static bool continues(pb_size_t body)
{
    return body == gold448_Request_sign_tag || body == gold448_Request_chunk_tag ||
           body == gold448_Request_rewind_tag || body == gold448_Request_finish_tag;
}

static gold448_Error proceed(step *s, const gold448_Request *request)
{
    switch (request->which_body) {
    case gold448_Request_sign_tag:
        return sign(s, &request->body.sign);
    case gold448_Request_chunk_tag:
        return absorb(s, &request->body.chunk);
    case gold448_Request_rewind_tag:
        return end_pass(s, &request->body.rewind);
    default:
        return finish(s, &request->body.finish);
    }
}

/* Whether the table has the entries for a request with this body, and it is this algorithm's. */
static bool serves(const gold448_server_table *table, const server_algorithm *algorithm,
                   pb_size_t body)
{
    const bool signatures = !algorithm->exchange_request;
    switch (body) {
    case gold448_Request_load_signer_tag:
    case gold448_Request_sign_tag:
        return signatures && table_offers(table, algorithm);
    case gold448_Request_verify_tag:
        return signatures && table->ed448.verify;
    case gold448_Request_chunk_tag:
    case gold448_Request_rewind_tag:
    case gold448_Request_finish_tag:
        return signatures && (table->ed448.verify || table_offers(table, algorithm));
    case 0: /* There is no body, or it is unknown. A row may leave a tag at 0 too. */
        return false;
    default:
        return (body == algorithm->public_request || body == algorithm->exchange_request) &&
               table_offers(table, algorithm);
    }
}

static const server_algorithm *find_algorithm(const gold448_server_table *table, pb_size_t body)
{
    for (const server_algorithm *row = gold448_server_algorithms; row->type; row++)
        if (serves(table, row, body))
            return row;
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
            return gold448_server_call_harden(&s->call);
        /* A key that was loaded in the plain mode has been used without protection already. */
        return request->hardened && s->op->phase != PHASE_VERIFYING ? gold448_ERROR_STATE
                                                                    : NO_ERROR;
    case gold448_Request_verify_tag:
    case gold448_Request_chunk_tag:
    case 0:
        return NO_ERROR;
    default:
        return request->hardened ? gold448_server_call_harden(&s->call) : NO_ERROR;
    }
}

gold448_Error gold448_server_operation_dispatch(operation *op, const server_setup *setup,
                                                const gold448_Request *request,
                                                gold448_Reply *reply)
{
    const gold448_server_port *port = setup->port;
    const gold448_server_table *table = setup->table;
    step s = {op,
              find_algorithm(table, request->which_body),
              &table->ed448,
              reply,
              {.setup = setup, .secret = op->secret}};
    /* The count leaves out the wipe of the last operation, and the wait for a real generator. */
    const bool begins = !s.algorithm || !continues(request->which_body);
    if (begins)
        gold448_server_operation_close(op, table);
    gold448_Error error = choose_mode(&s, request);
    if (reply->has_cycles)
        port->cycles_start();
    if (error == NO_ERROR)
        error = begins ? begin(&s, request) : proceed(&s, request);
    if (reply->has_cycles)
        reply->cycles = port->cycles_stop();
    if (error != NO_ERROR || op->phase == PHASE_NONE)
        gold448_server_operation_close(op, table);
    wipe(&s.call, sizeof s.call);
    return error;
}
