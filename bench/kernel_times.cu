// Prints each kernel's name, and its best wall and CPU time in milliseconds.
// Usage: warplab run|check|profile kernel_times.cu -- ROUNDS [light | unseen[2|3] | NAME...]
#include <cstdio>
#include <cstdlib>

#include "cuda_side.cuh"
#include "timing.cuh"

int main(int argc, char** argv) {
  if (argc < 2) return EXIT_FAILURE;
  for (const Case& test : chosen_cases({argv + 2, argv + argc})) {
    CudaRun run(test, inputs_of(test));
    Best best;
    for (int round = std::atoi(argv[1]); round > 0; round--) best.time(run);
    std::printf("%s %.2f %.2f\n", test.name, best.wall, best.cpu);
  }
}
