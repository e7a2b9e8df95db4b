#include "gold448.h"
#include "p448/field.h"

#define AGREE gold448_x448
#include "exports.h"
