/* Integer matrix products: tight loops of generated code. */
#define ELEMENT uint32_t
#include "matmul.h"
