/* Keccak-f[1600] in portable C (FIPS 202, section 3). Lane (x, y) is at index x + 5 y. */
#include "keccak.h"

#ifndef GOLD448_KERNEL_M4

#include "tables.h"

GOLD448_INLINE uint64_t rotate(uint64_t lane, unsigned by)
{
    return lane << by | lane >> ((64 - by) % 64);
}

GOLD448_INLINE void keccak_round(uint64_t out[25], const uint64_t in[25], uint64_t constant)
{
    static const uint8_t rho[25] = KECCAK_RHO;
    /* Optimising for size, gcc would compute `% 5` with a division. */
    static const uint8_t mod5[17] = {0, 1, 2, 3, 4, 0, 1, 2, 3, 4, 0, 1, 2, 3, 4, 0, 1};
    uint64_t parity[5], theta[5], row[5];
    GOLD448_UNROLL
    for (unsigned x = 0; x < 5; x++)
        parity[x] = in[x] ^ in[x + 5] ^ in[x + 10] ^ in[x + 15] ^ in[x + 20];
    GOLD448_UNROLL
    for (unsigned x = 0; x < 5; x++)
        theta[x] = parity[mod5[x + 4]] ^ rotate(parity[mod5[x + 1]], 1);
    GOLD448_UNROLL
    for (unsigned y = 0; y < 5; y++) {
        GOLD448_UNROLL
        for (unsigned x = 0; x < 5; x++) {
            const unsigned column = mod5[x + 3 * y], source = column + 5 * x; /* pi */
            row[x] = rotate(in[source] ^ theta[column], rho[source]);
        }
        GOLD448_UNROLL
        for (unsigned x = 0; x < 5; x++)
            out[x + 5 * y] = row[x] ^ (~row[mod5[x + 1]] & row[mod5[x + 2]]);
    }
    out[0] ^= constant;
}

void gold448_keccak_f1600(uint64_t lanes[25])
{
    uint64_t other[25];
    for (unsigned round = 0; round < 24; round += 2) {
        keccak_round(other, lanes, gold448_keccak_constants[round]);
        keccak_round(lanes, other, gold448_keccak_constants[round + 1]);
    }
}

#endif
