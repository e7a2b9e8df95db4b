/* What the reader of docs/porting.md brings: a library, and a board's drivers. */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

void my_x448_base(uint8_t *public_key, const uint8_t *secret);
bool my_x448(uint8_t *shared, const uint8_t *secret, const uint8_t *peer);
bool my_verify(const uint8_t *signature, const uint8_t *key, const uint8_t *message, size_t size);

bool my_uart_read(uint8_t *byte, unsigned milliseconds);
void my_uart_write(const uint8_t *data, size_t size);
uint32_t my_milliseconds(void);
