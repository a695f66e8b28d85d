// What the timing programs share.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <ctime>
#include <string>

#include "cases.cuh"

// The least of several rounds, in milliseconds.
struct Best {
  double wall = INFINITY;
  double cpu = INFINITY;

  template <class Run>
  void time(Run& run) {
    run.clear_output();
    const auto start = std::chrono::steady_clock::now();
    const std::clock_t cpu_start = std::clock();
    run.launch_and_wait();
    cpu = std::min(cpu, 1e3 * static_cast<double>(std::clock() - cpu_start) / CLOCKS_PER_SEC);
    const std::chrono::duration<double, std::milli> taken =
        std::chrono::steady_clock::now() - start;
    wall = std::min(wall, taken.count());
  }
};

// The cases with these names, a group with this name, or the main ones for no name.
inline std::vector<Case> chosen_cases(const std::vector<std::string>& names, int shrink = 1) {
  if (names.empty()) return main_cases(shrink);
  if (names[0] == "light") return light_cases(shrink);
  if (names[0] == "unseen") return unseen_cases();
  if (names[0] == "unseen3") return unseen3_cases();
  if (names[0] == "unseen2") return unseen2_cases();
  std::vector<Case> cases;
  for (const auto& group : {main_cases(shrink), light_cases(shrink), unseen_cases(),
                            unseen2_cases(), unseen3_cases()}) {
    for (const Case& test : group) {
      if (std::count(names.begin(), names.end(), test.name) != 0) cases.push_back(test);
    }
  }
  return cases;
}

inline std::vector<std::vector<char>> inputs_of(const Case& test) {
  std::mt19937 random(1);
  std::vector<std::vector<char>> inputs;
  for (const Array& input : test.inputs) inputs.push_back(random_contents(input, random));
  return inputs;
}
