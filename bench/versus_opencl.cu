// Times the same kernels under warplab and under an OpenCL peer, in turns, and compares results.
// Usage: warplab run|check versus_opencl.cu -lOpenCL -- pocl|oclgrind FILE.cl [light | unseen |
// fresh | NAME...]
#include <cstdio>

#include "cuda_side.cuh"
#include "opencl_side.cuh"
#include "timing.cuh"

struct Peer {
  const char* platform;
  int shrink;
  // The first warms up: PoCL compiles a kernel at its first launch.
  int rounds;
};
constexpr Peer kPocl{"Portable Computing Language", 1, 8};
constexpr Peer kOclgrind{"Oclgrind", 16, 2};

template <class T>
bool nearly_equal(const std::vector<char>& ours, const std::vector<char>& theirs,
                  double tolerance) {
  for (size_t at = 0; at < ours.size(); at += sizeof(T)) {
    T a, b;
    std::memcpy(&a, &ours[at], sizeof a);
    std::memcpy(&b, &theirs[at], sizeof b);
    if (!(std::abs(a - b) <= tolerance * (1 + std::abs(b)))) return false;
  }
  return true;
}

bool agree(Element element, const std::vector<char>& ours, const std::vector<char>& theirs) {
  if (element == Element::Float) return nearly_equal<float>(ours, theirs, 1e-5);
  if (element == Element::Double) return nearly_equal<double>(ours, theirs, 1e-9);
  return ours == theirs;
}

// The peer's best time over warplab's.
double speed_ratio(const OpenCl& peer, const Case& test, int rounds) {
  std::vector<std::vector<char>> inputs = inputs_of(test);
  CudaRun ours(test, inputs);
  OpenClRun theirs(peer, test, inputs);
  Best our_best, their_best;
  for (int round = 0; round < rounds; round++) {
    our_best.time(ours);
    their_best.time(theirs);
  }
  if (!agree(test.output.element, ours.output(), theirs.output())) {
    throw std::runtime_error(std::string(test.name) + ": warplab and its peer disagree");
  }
  const double ratio = their_best.wall / our_best.wall;
  std::printf("%-16s %12.1f %12.1f %8.2f\n", test.name, our_best.wall, their_best.wall, ratio);
  std::fflush(stdout);
  return ratio;
}

int main(int argc, char** argv) try {
  if (argc < 3) throw std::runtime_error("give pocl or oclgrind, and the path of kernels.cl");
  const Peer peer = std::string(argv[1]) == "oclgrind" ? kOclgrind : kPocl;
  const std::vector<Case> cases = chosen_cases({argv + 3, argv + argc}, peer.shrink);
  if (cases.empty()) throw std::runtime_error("no kernel has any of those names");
  const OpenCl platform(peer.platform, argv[2]);
  std::printf("%-16s %12s %9s ms %8s\n", "kernel", "warplab ms", argv[1], "ratio");
  double log_sum = 0;
  for (const Case& test : cases) log_sum += std::log(speed_ratio(platform, test, peer.rounds));
  std::printf("%-42s %8.2f\n", "geometric mean", std::exp(log_sum / cases.size()));
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
