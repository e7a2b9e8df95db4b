/* The classic processor's encodings and cycles. docs/internals/registers.md has their sources. */
#include "msp430_decode.h"

#include "bus.h"

/* As the tables of cycles tell sources apart. A generated constant counts as a register. */
typedef enum { REGISTER, INDEXED, INDIRECT, INCREMENT, IMMEDIATE, MODES } mode;

static const uint8_t TO_REGISTER_CYCLES[MODES] = {1, 3, 2, 2, 2};
static const uint8_t TO_PC_CYCLES[MODES] = {2, 3, 2, 3, 3};
static const uint8_t TO_MEMORY_CYCLES[MODES] = {4, 6, 5, 5, 5};
static const uint8_t SHIFT_CYCLES[MODES] = {1, 4, 3, 3, 0};
static const uint8_t PUSH_CYCLES[MODES] = {3, 5, 4, 5, 4};
static const uint8_t CALL_CYCLES[MODES] = {4, 5, 4, 5, 5};
#define RETI_CYCLES 5
#define JUMP_CYCLES 2
#define RETI_WORD 0x1300

static uint16_t fetch(const iss_chip *chip, msp430_op *op)
{
    uint16_t word = load_word(&chip->memory[op->next]);
    op->next += 2;
    return word;
}

static msp430_operand indexed(const iss_chip *chip, msp430_op *op, uint8_t base)
{
    uint16_t here = base == PC ? op->next : 0;
    uint16_t offset = (uint16_t)(here + fetch(chip, op));
    return (msp430_operand){.base = base == PC || base == SR ? ZERO : base, .offset = offset};
}

static mode decode_source(const iss_chip *chip, msp430_op *op, uint8_t base, mode as)
{
    op->source.base = ZERO;
    if (base == ZERO || (base == SR && as >= INDIRECT)) {
        op->source.offset = base == SR ? 1u << as : as == INCREMENT ? 0xffff : as;
        return REGISTER;
    }
    if (base == PC && as == INCREMENT) {
        op->source.offset = fetch(chip, op);
        return IMMEDIATE;
    }
    if (as == INDEXED)
        op->source = indexed(chip, op, base);
    else if (base == PC)
        op->source.offset = op->next;
    else
        op->source.base = base;
    if (as == INCREMENT)
        op->source.step = op->form & BYTE && base != SP ? 1 : 2;
    op->form |= as == REGISTER ? 0 : FROM_MEMORY;
    op->indirect = as >= INDIRECT;
    return as;
}

static void decode_two_operands(const iss_chip *chip, msp430_op *op, unsigned word)
{
    op->opcode = (uint8_t)((word >> 12) - 4);
    mode source = decode_source(chip, op, word >> 8 & 15, word >> 4 & 3);
    uint8_t base = word & 15;
    bool general = op->source.base == SR || op->opcode == DADD;
    if (word & 0x80) {
        op->form |= TO_MEMORY;
        op->target = indexed(chip, op, base);
        op->cycles = TO_MEMORY_CYCLES[source];
    } else {
        op->target.base = base;
        op->cycles = (base == PC ? TO_PC_CYCLES : TO_REGISTER_CYCLES)[source];
        general |= base <= ZERO;
    }
    op->kind = general ? GENERAL : KIND(op->opcode, op->form);
}

static void decode_one_operand(const iss_chip *chip, msp430_op *op, unsigned word)
{
    op->opcode = (uint8_t)(RRC + (word >> 7 & 7));
    mode source = decode_source(chip, op, word & 15, word >> 4 & 3);
    bool takes_bytes = op->opcode == RRC || op->opcode == RRA || op->opcode == PUSH;
    bool general = op->source.base == SR || op->opcode >= CALL;
    if (op->form & BYTE && !takes_bytes)
        return;
    if (op->opcode == PUSH && (word & 15) == SR && (word >> 4 & 3) >= INDIRECT)
        return; /* erratum CPU4: it cannot take the generated constants 4 and 8 */
    if (op->opcode == PUSH || op->opcode == CALL) {
        op->cycles = (op->opcode == PUSH ? PUSH_CYCLES : CALL_CYCLES)[source];
    } else if (word == RETI_WORD) {
        op->cycles = RETI_CYCLES;
    } else if (op->opcode < PUSH && (op->form & FROM_MEMORY || op->source.base != ZERO)) {
        op->cycles = SHIFT_CYCLES[source];
        general |= source == REGISTER && op->source.base == SP;
    } else {
        return;
    }
    op->kind = general ? GENERAL : KIND(op->opcode, op->form);
}

msp430_op msp430_decode(const iss_chip *chip, uint16_t at)
{
    msp430_op op = {.kind = ILLEGAL, .next = at};
    unsigned word = fetch(chip, &op);
    if (at < chip->flash_start)
        return op;
    op.form = word & 0x40 ? BYTE : 0;
    if (word >= 0x4000) {
        decode_two_operands(chip, &op, word);
    } else if (word >= 0x2000) {
        op.kind = (uint8_t)(JNE + (word >> 10 & 7));
        op.cycles = JUMP_CYCLES;
        op.target.offset = (uint16_t)(op.next + 2 * (((word & 0x3ff) ^ 0x200) - 0x200));
    } else if (word >> 10 == 4) {
        decode_one_operand(chip, &op, word);
    }
    return op;
}
