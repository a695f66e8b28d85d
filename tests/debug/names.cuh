#ifndef NAMES_CUH
#define NAMES_CUH

#define LETTER 'x'  // Not a space.
#ifndef CHOICE
#define CHOICE 1
#endif

constexpr int kSide = 3, kArea = kSide * kSide;

namespace first {
constexpr int kTile = 16;
const auto kHalf = kTile >> 1;
}  // namespace first

namespace second {
static constexpr unsigned kTile = 32;
}

inline int unrelated() {
  const int kWithin = 5;
  return kWithin;
}

#endif
