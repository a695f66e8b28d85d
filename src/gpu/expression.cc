#include "gpu/expression.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <limits>
#include <optional>
#include <string>

#include "support/language.h"
#include "support/text.h"

namespace warplab::gpu {
namespace {

// Empty where C leaves the result undefined.
using Value = std::optional<i64>;

Value add(i64 a, i64 b) { return __builtin_add_overflow(a, b, &a) ? Value{} : a; }
Value subtract(i64 a, i64 b) { return __builtin_sub_overflow(a, b, &a) ? Value{} : a; }
Value multiply(i64 a, i64 b) { return __builtin_mul_overflow(a, b, &a) ? Value{} : a; }
bool divisible(i64 a, i64 b) { return b != 0 && (a != std::numeric_limits<i64>::min() || b != -1); }
bool shiftable(i64 count) { return count >= 0 && count < 63; }

struct Operator {
  std::string_view symbol;
  int precedence;
  Value (*apply)(i64, i64);
};

// Two-character symbols come first, so that `<<` is never read as `<`.
constexpr Operator kOperators[] = {
    {"||", 1, [](i64 a, i64 b) -> Value { return a != 0 || b != 0; }},
    {"&&", 2, [](i64 a, i64 b) -> Value { return a != 0 && b != 0; }},
    {"==", 6, [](i64 a, i64 b) -> Value { return a == b; }},
    {"!=", 6, [](i64 a, i64 b) -> Value { return a != b; }},
    {"<=", 7, [](i64 a, i64 b) -> Value { return a <= b; }},
    {">=", 7, [](i64 a, i64 b) -> Value { return a >= b; }},
    {"<<", 8, [](i64 a, i64 b) { return shiftable(b) ? multiply(a, i64{1} << b) : Value{}; }},
    {">>", 8, [](i64 a, i64 b) { return shiftable(b) ? a >> b : Value{}; }},
    {"|", 3, [](i64 a, i64 b) -> Value { return a | b; }},
    {"^", 4, [](i64 a, i64 b) -> Value { return a ^ b; }},
    {"&", 5, [](i64 a, i64 b) -> Value { return a & b; }},
    {"<", 7, [](i64 a, i64 b) -> Value { return a < b; }},
    {">", 7, [](i64 a, i64 b) -> Value { return a > b; }},
    {"+", 9, add},
    {"-", 9, subtract},
    {"*", 10, multiply},
    {"/", 10, [](i64 a, i64 b) { return divisible(a, b) ? a / b : Value{}; }},
    {"%", 10, [](i64 a, i64 b) { return divisible(a, b) ? a % b : Value{}; }},
};

bool is_word_character(char c) { return is_identifier_character(c) || c == '.'; }

// Evaluates while it parses. `live` is false inside an operand whose value C would never compute.
class Evaluator {
 public:
  Evaluator(std::string_view text, std::span<const Variable> variables)
      : text_(text), variables_(variables) {}

  Result<i64> whole() {
    const Result<i64> value = conditional(true);
    skip_spaces();
    if (value && at_ < text_.size()) return expected(tr("an operator", "运算符"));
    return value;
  }

 private:
  Result<i64> conditional(bool live) {
    const Result<i64> condition = binary(1, live);
    if (!condition || !accept("?")) return condition;
    const Result<i64> chosen = nested(live && *condition != 0, ":");
    if (!chosen) return chosen;
    const Result<i64> otherwise = nested(live && *condition == 0, "");
    return !otherwise || *condition == 0 ? otherwise : chosen;
  }

  // A whole expression one level deeper, followed by `closer`.
  Result<i64> nested(bool live, std::string_view closer) {
    if (depth_ == kMaxExpressionDepth) {
      return failure(tr("the expression is nested more than {} deep", "表达式嵌套超过了 {} 层",
                        kMaxExpressionDepth));
    }
    ++depth_;
    const Result<i64> value = conditional(live);
    --depth_;
    if (value && !accept(closer)) return expected(tr("'{}'", "“{}”", closer));
    return value;
  }

  Result<i64> binary(int lowest_precedence, bool live) {
    Result<i64> left = unary(live);
    while (left) {
      skip_spaces();
      const auto* op = std::ranges::find_if(
          kOperators, [&](const Operator& o) { return text_.substr(at_).starts_with(o.symbol); });
      if (op == std::end(kOperators) || op->precedence < lowest_precedence) break;
      const std::size_t position = at_;
      at_ += op->symbol.size();
      const bool decided = op->symbol == (*left != 0 ? "||" : "&&");
      const Result<i64> right = binary(op->precedence + 1, live && !decided);
      if (!right) return right;
      const Value value = op->apply(*left, *right);
      if (!value && live) return undefined(position, *right == 0);
      left = value.value_or(0);
    }
    return left;
  }

  // The length limit bounds this recursion.
  Result<i64> unary(bool live) {
    skip_spaces();
    const std::size_t position = at_;
    if (!accept("-") && !accept("+") && !accept("~") && !accept("!")) return primary(live);
    const Result<i64> operand = unary(live);
    if (!operand || text_[position] == '+') return operand;
    if (text_[position] == '~') return ~*operand;
    if (text_[position] == '!') return *operand == 0 ? 1 : 0;
    const Value negated = subtract(0, *operand);
    if (!negated && live) return undefined(position, false);
    return negated.value_or(0);
  }

  Result<i64> primary(bool live) {
    if (accept("(")) return nested(live, ")");
    const std::size_t start = at_;
    while (at_ < text_.size() && is_word_character(text_[at_])) ++at_;
    const std::string_view word = text_.substr(start, at_ - start);
    if (word.empty()) return expected(tr("a number, a name or '('", "数字、名称或“(”"));
    if (std::isdigit(static_cast<unsigned char>(word.front())) != 0) return number(word);
    if (word == "min" || word == "max") return extreme(word == "min", live);
    return variable(word);
  }

  Result<i64> extreme(bool smaller, bool live) {
    if (!accept("(")) return expected(tr("'('", "“(”"));
    const Result<i64> first = nested(live, ",");
    if (!first) return first;
    const Result<i64> second = nested(live, ")");
    if (!second) return second;
    return smaller ? std::min(*first, *second) : std::max(*first, *second);
  }

  static Result<i64> number(std::string_view word) {
    const bool hexadecimal = word.starts_with("0x") || word.starts_with("0X");
    std::string_view digits = word.substr(hexadecimal ? 2 : 0);
    if (digits.ends_with('u') || digits.ends_with('U')) digits.remove_suffix(1);
    const int base = hexadecimal ? 16 : digits.starts_with('0') ? 8 : 10;
    const char* const last = digits.data() + digits.size();
    i64 value = 0;
    const auto [end, error] = std::from_chars(digits.data(), last, value, base);
    if (error == std::errc{} && end == last) return value;
    return failure(tr("'{}' is not a 64-bit whole number", "“{}”不是 64 位整数", word));
  }

  Result<i64> variable(std::string_view word) const {
    std::string known;
    for (const Variable& candidate : variables_) {
      if (candidate.name == word) return candidate.value;
      if (!known.empty()) known += ", ";
      known += candidate.name;
    }
    return failure(
        tr("unknown name '{}'; you can use {}", "未知的名称“{}”；可以使用 {}", word, known));
  }

  void skip_spaces() {
    while (at_ < text_.size() && std::isspace(static_cast<unsigned char>(text_[at_])) != 0) ++at_;
  }

  bool accept(std::string_view symbol) {
    skip_spaces();
    if (!text_.substr(at_).starts_with(symbol)) return false;
    at_ += symbol.size();
    return true;
  }

  std::unexpected<Error> expected(const std::string& what) const {
    if (at_ == text_.size()) return failure(tr("expected {} at the end", "末尾缺少{}", what));
    return failure(tr("expected {0} at character {1}", "第 {1} 个字符处应为{0}", what, at_ + 1));
  }

  static std::unexpected<Error> undefined(std::size_t position, bool by_zero) {
    if (by_zero) {
      return failure(
          tr("division by zero at character {}", "第 {} 个字符处除以了零", position + 1));
    }
    return failure(tr("the result at character {} is out of range",
                      "第 {} 个字符处的运算结果超出范围", position + 1));
  }

  std::string_view text_;
  std::span<const Variable> variables_;
  std::size_t at_ = 0;
  u32 depth_ = 0;
};

}  // namespace

Result<i64> evaluate(std::string_view expression, std::span<const Variable> variables) {
  if (expression.size() > kMaxExpressionLength) {
    return failure(tr("the expression is longer than {} characters", "表达式超过了 {} 个字符",
                      kMaxExpressionLength));
  }
  return Evaluator(expression, variables).whole();
}

}  // namespace warplab::gpu
