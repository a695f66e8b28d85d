#include "support/language.h"

#include <atomic>

namespace warplab {
namespace {
// The playground changes it for each job, while other threads answer requests.
std::atomic<Language> current_language = Language::English;
}  // namespace

Language language() { return current_language; }
void set_language(Language chosen) { current_language = chosen; }

}  // namespace warplab
