// Prints each kernel's name, and the CPU milliseconds of three loops: of the same launch, of that
// with its output cleared between, and of launches whose input differs by a few bytes each time.
// Usage: warplab run|check|profile loop_times.cu -- ROUNDS [light | unseen[2|3] | NAME...]
#include <cstdio>
#include <cstdlib>
#include <deque>

#include "cuda_side.cuh"
#include "timing.cuh"

int main(int argc, char** argv) {
  if (argc < 2) return EXIT_FAILURE;
  for (const Case& test : chosen_cases({argv + 2, argv + argc})) {
    std::printf("%s", test.name);
    const auto inputs = inputs_of(test);
    // All stay allocated, so that no loop has the arguments of the one before.
    std::deque<CudaRun> runs;
    for (int loop = 0; loop < 3; loop++) {
      CudaRun& run = runs.emplace_back(test, inputs);
      run.clear_output();
      const std::clock_t start = std::clock();
      for (int round = std::atoi(argv[1]); round > 0; round--) {
        if (loop == 1) run.clear_output();
        if (loop == 2) run.change_input(round);
        run.launch_and_wait();
      }
      std::printf(" %.2f", 1e3 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
    }
    std::printf("\n");
  }
}
