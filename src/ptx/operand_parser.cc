#include "ptx/operand_parser.h"

#include <charconv>
#include <clocale>
#include <cstdlib>

namespace warplab::ptx {
namespace {

using Kind = Operand::Kind;

std::optional<Operand> digits(std::string_view text, int base, Kind kind) {
  u64 bits = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, bits, base);
  if (error != std::errc{} || stop != end) return std::nullopt;
  return Operand{.kind = kind, .bits = bits};
}

// The program that embeds the PTX may have chosen a locale with a decimal comma.
std::optional<Operand> decimal(const std::string& text) {
  static const locale_t c_locale = newlocale(LC_ALL_MASK, "C", nullptr);
  char* stop = nullptr;
  const double value = strtod_l(text.c_str(), &stop, c_locale);
  if (*stop != '\0') return std::nullopt;
  return Operand{.kind = Kind::Float64, .bits = std::bit_cast<u64>(value)};
}

std::optional<Operand> number(std::string_view text) {
  const char prefix = text.size() > 2 && text[0] == '0' ? static_cast<char>(text[1] | 0x20) : '\0';
  if (prefix == 'f') return digits(text.substr(2), 16, Kind::Float32);
  if (prefix == 'd') return digits(text.substr(2), 16, Kind::Float64);
  if (text.ends_with('U')) text.remove_suffix(1);
  if (prefix == 'x') return digits(text.substr(2), 16, Kind::Integer);
  if (prefix == 'b') return digits(text.substr(2), 2, Kind::Integer);
  if (text.find_first_of(".eE") != std::string_view::npos) return decimal(std::string(text));
  return digits(text, text.starts_with('0') ? 8 : 10, Kind::Integer);
}

int precedence(const Token& token) {
  if (token.kind != Token::Kind::Punctuation) return 0;
  const std::string_view sign = token.text;
  if (sign == "*" || sign == "/" || sign == "%") return 6;
  if (sign == "+" || sign == "-") return 5;
  if (sign == "<<" || sign == ">>") return 4;
  if (sign == "&") return 3;
  if (sign == "^") return 2;
  return sign == "|" ? 1 : 0;
}

std::optional<u64> evaluate(u64 left, char sign, u64 right) {
  const auto dividend = static_cast<i64>(left);
  const auto divisor = static_cast<i64>(right);
  switch (sign) {
    case '+':
      return left + right;
    case '-':
      return left - right;
    case '*':
      return left * right;
    case '&':
      return left & right;
    case '^':
      return left ^ right;
    case '|':
      return left | right;
    case '<':
      return left << (right & 63);
    case '>':
      return dividend >> (right & 63);
    default:
      if (divisor == 0) return std::nullopt;
      if (divisor == -1) return sign == '/' ? 0 - left : 0;
      return sign == '/' ? dividend / divisor : dividend % divisor;
  }
}

std::optional<Operand> expression(Lexer& lexer, int weakest, int depth);

std::optional<Operand> apply_prefix(char sign, Operand operand) {
  if (sign == '+') return operand;
  if (operand.kind == Kind::Name) {
    operand.negated = !operand.negated;
  } else if (operand.kind == Kind::Integer) {
    operand.bits = sign == '-' ? 0 - operand.bits : sign == '~' ? ~operand.bits : operand.bits == 0;
  } else if (sign == '-') {
    operand.bits ^= u64{1} << (operand.kind == Kind::Float32 ? 31 : 63);
  } else {
    return std::nullopt;
  }
  return operand;
}

std::optional<Operand> parenthesized(Lexer& lexer, int depth) {
  auto inner = expression(lexer, 1, depth + 1);
  return lexer.accept(")") ? inner : std::nullopt;
}

std::optional<Operand> primary(Lexer& lexer, int depth) {
  if (depth > kMaxNesting) lexer.give_up_nesting();
  if (lexer.accept("(")) return parenthesized(lexer, depth);
  if (lexer.at("-") || lexer.at("+") || lexer.at("~") || lexer.at("!")) {
    const char sign = lexer.next().text[0];
    auto operand = primary(lexer, depth + 1);
    return operand ? apply_prefix(sign, *operand) : std::nullopt;
  }
  if (lexer.at(Token::Kind::Number)) return number(lexer.next().text);
  if (!lexer.at(Token::Kind::Word)) return std::nullopt;
  const std::string_view name = lexer.next().text;
  if (name == "_") return Operand{.kind = Kind::Sink};
  if (name == "WARP_SZ") return Operand{.kind = Kind::Integer, .bits = 32};
  // Global and constant addresses are generic already.
  if (name == "generic" && lexer.accept("(")) return parenthesized(lexer, depth);
  return Operand{.kind = Kind::Name, .name = name};
}

std::optional<Operand> expression(Lexer& lexer, int weakest, int depth) {
  auto left = primary(lexer, depth);
  while (left && precedence(lexer.peek()) >= weakest) {
    const bool additive = lexer.at("+") || lexer.at("-");
    // Anything else after a name, such as the bar of `p|q`, is not arithmetic.
    if (left->kind != Kind::Integer && !(left->kind == Kind::Name && additive)) break;
    const Token sign = lexer.next();
    const auto right = expression(lexer, precedence(sign) + 1, depth + 1);
    if (!right || right->kind != Kind::Integer) return std::nullopt;
    const auto value = evaluate(left->bits, sign.text[0], right->bits);
    if (!value) return std::nullopt;
    left->bits = *value;
  }
  return left;
}

std::optional<Operand> operand(Lexer& lexer, bool in_call, int depth);

std::optional<Operand> sequence(Lexer& lexer, Kind kind, std::string_view closing, int depth) {
  Operand whole{.kind = kind};
  if (lexer.accept(closing)) return whole;
  do {
    auto item = operand(lexer, false, depth + 1);
    if (!item) return std::nullopt;
    whole.items.push_back(std::move(*item));
  } while (lexer.accept(","));
  if (!lexer.accept(closing)) return std::nullopt;
  return whole;
}

std::optional<Operand> operand(Lexer& lexer, bool in_call, int depth) {
  if (depth > kMaxNesting) lexer.give_up_nesting();
  if (lexer.accept("[")) return sequence(lexer, Kind::Address, "]", depth);
  if (in_call && lexer.accept("(")) return sequence(lexer, Kind::List, ")", depth);
  auto first =
      lexer.accept("{") ? sequence(lexer, Kind::Vector, "}", depth) : expression(lexer, 1, depth);
  if (!first || !lexer.accept("|")) return first;
  const auto second = primary(lexer, depth);
  if (!second) return std::nullopt;
  return Operand{.kind = Kind::Vector, .items = {*first, *second}};
}

}  // namespace

std::optional<Operand> parse_expression(Lexer& lexer) { return expression(lexer, 1, 0); }

std::optional<Operand> parse_operand(Lexer& lexer, bool in_call) {
  return operand(lexer, in_call, 0);
}

std::optional<std::vector<Initializer>> parse_initializers(Lexer& lexer) {
  std::vector<Initializer> elements;
  int open_braces = 0;
  do {
    while (lexer.accept("{")) ++open_braces;
    if (!lexer.at("}")) {
      u64 byte_mask = 0;
      auto value = parse_expression(lexer);
      if (value && lexer.accept("(")) {
        byte_mask = value->bits;
        value = parenthesized(lexer, 0);
      }
      if (!value) return std::nullopt;
      elements.push_back({std::move(*value), byte_mask});
    }
    while (open_braces > 0 && lexer.accept("}")) --open_braces;
  } while (open_braces > 0 && lexer.accept(","));
  if (open_braces > 0) return std::nullopt;
  return elements;
}

}  // namespace warplab::ptx
