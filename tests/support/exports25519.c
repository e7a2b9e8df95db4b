#include "gold448.h"
#include "p25519/field.h"

#define AGREE gold448_x25519
#include "exports.h"
