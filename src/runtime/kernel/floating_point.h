#pragma once

#include <cfenv>

namespace warplab::runtime {

// The program may round differently or flush denormals (-ffast-math), and threads inherit that.
class DefaultFloatingPoint {
 public:
  DefaultFloatingPoint() {
    std::fegetenv(&programs_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultFloatingPoint() { std::fesetenv(&programs_); }
  DefaultFloatingPoint(const DefaultFloatingPoint&) = delete;
  DefaultFloatingPoint& operator=(const DefaultFloatingPoint&) = delete;

 private:
  std::fenv_t programs_{};
};

}  // namespace warplab::runtime
