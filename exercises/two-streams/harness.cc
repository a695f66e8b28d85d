#include "../four_chunks.h"

void tests() {
  for (const int size : {1000, 1, 33}) try_chunks(size);
}

void workload() { try_chunks(131072); }
