#include "info.h"

#include "lease.h"
#include "request.h"

#define PROTOCOL_VERSION 1
#define MOST_CAPABILITIES pb_arraysize(gold448_Info, capabilities)

_Static_assert(_gold448_Capability_MAX <= MOST_CAPABILITIES,
               "raise max_count of Info.capabilities in gold448.options");

/* Cuts between characters, since a host cannot decode a reply whose text is not UTF-8. */
static void copy_text(char *to, size_t capacity, const char *from)
{
    size_t size = 0;
    while (from && size + 1 < capacity && from[size] != '\0')
        size++;
    while (size > 0 && (from[size] & 0xc0) == 0x80)
        size--;
    for (size_t i = 0; i < size; i++)
        to[i] = from[i];
}

static void offer(gold448_Info *info, gold448_Capability capability, bool offered)
{
    if (offered && info->capabilities_count < MOST_CAPABILITIES)
        info->capabilities[info->capabilities_count++] = capability;
}

/* Whatever Ed448 offers besides signing, which is its row's capability. */
static void describe_signatures(gold448_Info *info, const gold448_server_signatures *ed448)
{
    const bool signs = ed448->public_key && ed448->sign, verifies = ed448->verify != NULL;
    offer(info, gold448_CAPABILITY_ED448_VERIFY, verifies);
    /* One capability stands for the digests of both. */
    offer(info, gold448_CAPABILITY_ED448PH,
          (signs || verifies) && (!signs || ed448->sign_digest) &&
              (!verifies || ed448->verify_digest));
    offer(info, gold448_CAPABILITY_STRICT_VERIFY, verifies && ed448->strict);
    if (signs && !streams_signing(ed448))
        info->max_signed_message = info->max_chunk;
    if (verifies && !streams_verifying(ed448))
        info->max_verified_message = info->max_chunk;
}

void gold448_server_info_describe(gold448_Info *info, const server_setup *setup)
{
    const gold448_server_port *port = setup->port;
    info->protocol_version = PROTOCOL_VERSION;
    copy_text(info->board, sizeof info->board, port->board);
    copy_text(info->build, sizeof info->build, port->build);
    copy_text(info->serial_number, sizeof info->serial_number, port->serial_number);
    info->max_chunk = (uint32_t)largest_chunk(port);
    info->idle_timeout_ms = IDLE_TIMEOUT_MS;
    info->clock_hz = port->clock_hz ? port->clock_hz() : 0;
    info->max_work_ms = port->max_work_ms;
    info->slots = setup->store ? setup->store->slots : 0;

    for (const server_algorithm *row = gold448_server_algorithms; row->type; row++) {
        offer(info, row->capability, table_offers(setup->table, row));
        if (!row->exchange_request)
            describe_signatures(info, &setup->table->ed448);
    }
    offer(info, gold448_CAPABILITY_DIAGNOSTICS, setup->diagnose != NULL);
    offer(info, gold448_CAPABILITY_CYCLES, port->cycles_start != NULL);
    offer(info, gold448_CAPABILITY_BAUD,
          gold448_server_lease_offers_baud(port, 2 * GOLD448_SERVER_BAUD));
    offer(info, gold448_CAPABILITY_CLOCK, port->set_clock != NULL);
    offer(info, gold448_CAPABILITY_HARDENED, setup->draw_random != NULL);
    offer(info, gold448_CAPABILITY_KEY_STORE, setup->store != NULL);
    offer(info, gold448_CAPABILITY_KEY_GENERATION, setup->store && setup->draw_random);
    offer(info, gold448_CAPABILITY_X448_CORE, setup->core_cycles != NULL);
    offer(info, gold448_CAPABILITY_PIN, setup->store != NULL);
    offer(info, gold448_CAPABILITY_TOUCH, setup->store && setup->store->has_button);
}
