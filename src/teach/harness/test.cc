#include <warplab/harness.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <span>
#include <utility>

#include "support/language.h"
#include "support/text.h"
#include "teach/harness/session.h"
#include "teach/harness_protocol.h"
#include "teach/reasons.h"

namespace warplab::harness {
namespace {

using detail::Element;

double allowance(const Element& element, Tolerance tolerance) {
  return tolerance.absolute + tolerance.relative * std::abs(static_cast<double>(element.expected));
}

bool is_right(const Element& element, Tolerance tolerance) {
  if (std::isnan(element.expected)) return std::isnan(element.actual);
  if (std::isinf(element.expected)) return element.actual == element.expected;
  return std::abs(element.actual - element.expected) <= allowance(element, tolerance);
}

// Nine digits tell any two floats apart.
std::string value_text(long double value, bool whole_number) {
  return whole_number ? fmt::format("{:.0f}", value)
                      : fmt::format("{:.9g}", static_cast<double>(value));
}

// Evenly spaced, from the first to the last.
void show_to_judge(const std::vector<Element>& elements, Tolerance tolerance) {
  const std::size_t count = std::min<std::size_t>(elements.size(), 64);
  std::string values;
  std::string bounds;
  for (std::size_t taken = 0; taken < count; ++taken) {
    const Element& element = elements[taken == 0 ? 0 : taken * (elements.size() - 1) / (count - 1)];
    const double slack = std::isinf(element.expected) ? 0 : allowance(element, tolerance);
    values += fmt::format("{} ", static_cast<double>(element.actual));
    bounds += fmt::format("{} {} ", static_cast<double>(element.expected - slack),
                          static_cast<double>(element.expected + slack));
  }
  tell_judge(teach::protocol::kCompared, values, bounds);
}

std::string bytes_at(const void* data, std::size_t size) {
  std::string bytes(size, '\0');
  detail::copy(bytes.data(), data, size);
  return bytes;
}

}  // namespace

void detail::lend(const char* name, const void* data, std::size_t bytes, bool read_only) {
  // A workload's copies are counted.
  if (session().is_measured) return;
  Session::Loan& loan = session().loans[data];
  loan.may_change |= !read_only;
  if (loan.may_change || !loan.name.empty()) return;
  loan.name = name;
  loan.bytes = bytes_at(data, bytes);
}

void detail::copy(void* to, const void* from, std::size_t bytes) {
  if (bytes != 0) insist(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
}

void detail::compare_sizes(const char* name, std::size_t actual, std::size_t expected) {
  if (actual == expected) return;
  fail(teach::reason::kWrongAnswer, tr("{} has {} elements, but should have {}",
                                       "{} 有 {} 个元素，但应该有 {} 个", name, actual, expected));
}

void detail::compare(const char* name, const std::vector<Element>& elements, std::size_t columns,
                     bool whole_numbers, Tolerance tolerance) {
  ++session().checks;
  const auto is_wrong = [&](const Element& element) { return !is_right(element, tolerance); };
  const auto first = std::ranges::find_if(elements, is_wrong);
  if (first == elements.end()) {
    if (session().device_code.empty()) show_to_judge(elements, tolerance);
    return;
  }

  const auto index = static_cast<std::size_t>(first - elements.begin());
  const std::string place = columns == 0
                                ? fmt::format("{}[{}]", name, index)
                                : fmt::format("{}[{}][{}]", name, index / columns, index % columns);
  const double allowed = allowance(*first, tolerance);
  const std::string wanted = value_text(first->expected, whole_numbers) +
                             (allowed > 0 ? tr(" (tolerance {:.2g})", "（容差 {:.2g}）", allowed)
                                          : tr(" (tolerance 0)", "（容差 0）"));
  const std::string difference =
      first->unwritten
          ? tr("{} was never written, and should be {}", "{} 从未被写入，应为 {}", place, wanted)
          : tr("{} is {}, but should be {}", "{} 的值是 {}，但应为 {}", place,
               value_text(first->actual, whole_numbers), wanted);
  fail(teach::reason::kWrongAnswer,
       tr("{}; wrong elements: {} of {}", "{}；出错的元素：{} 个，共 {} 个", difference,
          std::ranges::count_if(elements, is_wrong), elements.size()));
}

Test::Test(const char* format, ...) {
  if (std::exchange(session().in_test, true)) {
    give_up(tr("a Test begins inside another", "一个 Test 嵌套在另一个之中"));
  }
  std::array<char, 256> text{};
  std::va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(text.data(), text.size(), format, arguments);
  va_end(arguments);
  const std::string_view name = text.data();
  tell_judge(teach::protocol::kCase, name);

  random_state_ = session().seed;
  for (const unsigned char letter : name) random_state_ = next_random() + letter;
}

Test::~Test() {
  for (const auto& [data, loan] : std::exchange(session().loans, {})) {
    if (loan.may_change || bytes_at(data, loan.bytes.size()) == loan.bytes) continue;
    fail(teach::reason::kWrongAnswer,
         tr("{} has been changed, but it is an input that the caller still needs",
            "{} 被修改了，但它是调用者还要使用的输入", loan.name));
  }
  session().release();
  session().in_test = false;
  tell_judge(teach::protocol::kCase);
}

// SplitMix64. The standard library's distributions differ from one implementation to the next.
unsigned long long Test::next_random() {
  u64 bits = random_state_ += 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

std::vector<float> Test::floats(std::size_t size, float least, float most) {
  std::vector<float> values(size);
  for (float& value : values) {
    value = least + (most - least) * (static_cast<float>(next_random() >> 40) * 0x1p-24F);
  }
  return values;
}

std::vector<int> Test::ints(std::size_t size, int least, int most) {
  if (most < least) give_up(tr("ints() has an empty range", "ints() 的取值范围为空"));
  const auto choices = static_cast<u64>(i64{most} - least + 1);
  std::vector<int> values(size);
  for (int& value : values)
    value = static_cast<int>(least + static_cast<i64>(next_random() % choices));
  return values;
}

void Test::require(bool holds, const char* english, const char* chinese) {
  ++session().checks;
  if (holds) return;
  fail(teach::reason::kWrongAnswer,
       language() == Language::Chinese && chinese != nullptr ? chinese : english);
}

bool Test::is_unwritten(const void* element, std::size_t bytes) {
  // A single byte has this value too often by chance.
  return bytes > 1 && std::ranges::all_of(std::span(static_cast<const u8*>(element), bytes),
                                          [](u8 byte) { return byte == detail::kUnwritten; });
}

// Each array is a `__device__` variable in a module of its own. Findings then call it by name,
// although the harness's source is out of sight.
void* Test::allocate(const char* name, std::size_t bytes) {
  if (std::isalpha(static_cast<unsigned char>(*name)) == 0 ||
      !std::ranges::all_of(std::string_view(name), is_identifier_character)) {
    give_up(tr("the array name '{}' is not an identifier", "数组名“{}”不是标识符", name));
  }
  const std::string ptx = fmt::format(
      ".version 7.0\n.target sm_70\n.address_size 64\n.visible .global .align 256 .b8 {}[{}];\n",
      name, std::max<std::size_t>(bytes, 1));
  cudaLibrary_t module = nullptr;
  insist(cudaLibraryLoadData(&module, ptx.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0));
  session().arrays.push_back(module);
  void* data = nullptr;
  insist(cudaLibraryGetGlobal(&data, nullptr, module, name));
  insist(cudaMemset(data, detail::kUnwritten, bytes));
  // The learner's host code may use a stream that does not wait for the default one.
  insist(cudaStreamSynchronize(nullptr));
  return data;
}

void* Test::allocate_unset(std::size_t bytes) {
  void* data = nullptr;
  insist(cudaMalloc(&data, bytes));
  session().unset.push_back(data);
  return data;
}

void* Test::pin(const void* values, std::size_t bytes) {
  void* data = nullptr;
  insist(cudaMallocHost(&data, std::max<std::size_t>(bytes, 1)));
  session().pinned.push_back(data);
  if (bytes != 0) std::memcpy(data, values, bytes);
  return data;
}

}  // namespace warplab::harness
