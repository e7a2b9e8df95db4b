/* Unicorn hooks that log every block and every data access. Python ones are far too slow. */
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint32_t *words;
    size_t used, capacity; /* `used` counts on past the capacity, so that a loss shows */
} event_log;

typedef struct {
    event_log blocks;   /* address, size */
    event_log accesses; /* address, size and kind, block */
    int (*write_register)(void *cpu, int number, const void *value);
    int epsr;
    uint32_t block;
} recorder;

static void append(event_log *log, uint32_t word)
{
    if (log->used < log->capacity)
        log->words[log->used] = word;
    log->used++;
}

void on_block(void *cpu, uint64_t address, uint32_t size, recorder *self)
{
    (void)cpu;
    self->block = (uint32_t)address;
    append(&self->blocks, self->block);
    append(&self->blocks, size);
}

void on_access(void *cpu, int kind, uint64_t address, int size, int64_t value, recorder *self)
{
    (void)value;
    append(&self->accesses, (uint32_t)address);
    append(&self->accesses, (uint32_t)(size << 8 | kind));
    append(&self->accesses, self->block);

    /* To run this hook inside an IT block, Unicorn stores the IT state and never clears it, which
     * would make the next block conditional. Keep only the Thumb bit. */
    const uint32_t thumb = 1u << 24;
    self->write_register(cpu, self->epsr, &thumb);
}
