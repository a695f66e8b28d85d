#include "sizes.h"

void tests() { try_size(5151); }
