/* A port with no library and no board. The test fills its table with functions of its own. */
#include <string.h>

#include "state.h"

static gold448_server_table table;
static gold448_server_port port;

#define ENTRY(member) {#member, &table.member}

static const struct {
    const char *name;
    gold448_server_entry **place;
} entries[] = {
    ENTRY(x448.public_key),     ENTRY(x448.exchange),       ENTRY(ed448.public_key),
    ENTRY(ed448.sign),          ENTRY(ed448.sign_digest),   ENTRY(ed448.sign_begin),
    ENTRY(ed448.sign_update),   ENTRY(ed448.sign_rewind),   ENTRY(ed448.sign_finish),
    ENTRY(ed448.verify),        ENTRY(ed448.verify_digest), ENTRY(ed448.verify_begin),
    ENTRY(ed448.verify_update), ENTRY(ed448.verify_finish),
};

/* Returns false if there is no such entry. */
bool set_entry(const char *name, gold448_server_entry *entry)
{
    for (size_t i = 0; i < sizeof entries / sizeof entries[0]; i++) {
        if (strcmp(name, entries[i].name) == 0) {
            *entries[i].place = entry;
            return true;
        }
    }
    return false;
}

/* Starts the server on an empty table. */
bool start(uint8_t *buffer, size_t chunk, void (*send)(const uint8_t *, size_t), const char *serial)
{
    table = (gold448_server_table){0};
    port = (gold448_server_port){.send = send, .board = "small", .serial_number = serial};
    port.buffer = buffer;
    port.buffer_size = GOLD448_SERVER_BUFFER_SIZE(chunk);
    return gold448_server_start(&port, &table);
}

const size_t room_beside_a_chunk = GOLD448_SERVER_BUFFER_SIZE(0);
const size_t server_size = sizeof gold448_server_state;
