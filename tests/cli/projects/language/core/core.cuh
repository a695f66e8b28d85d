#pragma once

// No host code refers to the file that defines this.
__device__ int square(int value);

extern __managed__ int total;
void add_squares_below(int limit);
