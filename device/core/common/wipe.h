/* Wiping named variables misses what the compiler spilled. So each public function that handles a
 * secret does its work in a GOLD448_NOINLINE callee, then overwrites the stack that it used. */
#ifndef GOLD448_WIPE_H
#define GOLD448_WIPE_H

void gold448_wipe_ladder_stack(void);
void gold448_wipe_x25519_stack(void);
void gold448_wipe_signing_stack(void);
void gold448_wipe_hardened_stack(void);

#endif
