/* Unicorn hooks that count ladder steps and log Hamming weights. Python ones are far too slow. */
#include <stdint.h>

enum { MOST_REGISTERS = 32 };

typedef struct {
    int (*read_register)(void *cpu, int number, void *value);
    int (*stop)(void *cpu);
    /* For each halfword of code, the registers to sample after it, and then a zero. */
    const uint8_t (*sampled)[MOST_REGISTERS + 1];
    uint8_t *weights;
    uint32_t code_start, step_start, ladder_end;
    uint32_t steps_left;
    uint32_t used, capacity; /* `used` counts on past the capacity, so that a loss shows */
    uint32_t previous;       /* the instruction that has just run, or 0 */
    uint32_t path;           /* a hash of the addresses */
} probe;

void on_step(void *cpu, uint64_t address, uint32_t size, probe *self)
{
    (void)address;
    (void)size;
    if (--self->steps_left == 0)
        self->stop(cpu);
}

/* Runs before each instruction, so the registers hold the results of the previous one. */
void on_instruction(void *cpu, uint64_t address, uint32_t size, probe *self)
{
    (void)size;
    if (self->previous) {
        const uint8_t *number = self->sampled[(self->previous - self->code_start) / 2];
        for (; *number; number++, self->used++) {
            uint64_t value = 0;
            self->read_register(cpu, *number, &value);
            if (self->used < self->capacity)
                self->weights[self->used] = (uint8_t)__builtin_popcountll(value);
        }
        if (address == self->step_start || address == self->ladder_end)
            self->stop(cpu);
    }
    self->previous = (uint32_t)address;
    self->path = self->path * 16777619u + self->previous;
}
