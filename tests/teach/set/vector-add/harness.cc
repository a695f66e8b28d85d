#include "sizes.h"

void tests() { try_size(1000); }
void workload() { try_size(4096); }
