/* Double-precision matrix products: a helper call for every multiplication and addition. */
#define ELEMENT double
#include "matmul.h"
