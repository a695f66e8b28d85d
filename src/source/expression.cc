#include "source/expression.h"

#include <algorithm>
#include <array>
#include <optional>

#include "source/lexer.h"
#include "support/language.h"

namespace warplab::source {
namespace {

// It bounds the depth of the tree too, which is walked by recursion.
constexpr std::size_t kMostTokens = 500;

// 0 for what is no binary operator.
int precedence_of(std::string_view spelling) {
  constexpr std::array<std::string_view, 11> kLevels{" || ", " && ",    " | ",         " ^ ",
                                                     " & ",  " == != ", " < <= > >= ", " << >> ",
                                                     " @ ",  " + - ",   " * / % "};
  const std::string word = ' ' + std::string(spelling) + ' ';
  for (std::size_t level = 0; level < kLevels.size(); ++level) {
    if (kLevels[level].contains(word)) return static_cast<int>(level) + 1;
  }
  return 0;
}

bool is_surely_a_type(std::string_view word) {
  constexpr std::array<std::string_view, 11> kWords{"bool",   "char",     "short", "int",
                                                    "long",   "unsigned", "float", "double",
                                                    "signed", "const",    "void"};
  return word.ends_with("_t") || std::ranges::count(kWords, word) != 0;
}

// With `>>` and `>=` whole again.
std::vector<Token> operator_tokens(std::string_view text) {
  std::vector<Token> tokens;
  for (const Token& token : tokens_of(text)) {
    if (token.kind == Token::Kind::Comment) continue;
    if (!tokens.empty() && tokens.back() == ">" && (token == ">" || token == "=") &&
        tokens.back().text.data() + 1 == token.text.data()) {
      tokens.back().text = {tokens.back().text.data(), 2};
    } else {
      tokens.push_back(token);
    }
  }
  return tokens;
}

// Its members throw an Error.
class ExpressionParser {
 public:
  explicit ExpressionParser(std::string_view text) : tokens_(operator_tokens(text)) {}

  Expression whole() {
    if (tokens_.empty()) throw Error{tr("the expression is empty", "表达式为空")};
    if (tokens_.size() > kMostTokens) {
      throw Error{
          tr("the expression has more than {} parts", "表达式超过了 {} 个记号", kMostTokens)};
    }
    Expression expression = conditional();
    if (next_ != tokens_.size()) complain();
    return expression;
  }

 private:
  using Kind = Expression::Kind;

  std::string_view peek() const { return next_ < tokens_.size() ? tokens_[next_].text : ""; }
  bool at(Token::Kind kind) const { return next_ < tokens_.size() && tokens_[next_].kind == kind; }
  std::string take() { return std::string(tokens_[next_++].text); }
  bool accept(std::string_view spelling) { return peek() == spelling && ++next_ != 0; }
  void expect(std::string_view spelling) {
    if (!accept(spelling)) complain();
  }

  [[noreturn]] void complain() const {
    const std::string_view found = peek();
    if (found.empty()) {
      throw Error{tr("syntax error: the expression ends too early, after '{}'",
                     "语法错误：表达式在“{}”之后意外结束", tokens_.back().text)};
    }
    if (found == "++" || found == "--" || (found.ends_with('=') && precedence_of(found) == 0)) {
      throw Error{tr("'{}' would change the program, and the debugger only looks; == compares",
                     "“{}”会改变程序的状态，而调试器只能查看；比较请用 ==", found)};
    }
    throw Error{tr("syntax error: unexpected '{}'", "语法错误：不应出现“{}”", found)};
  }

  Expression conditional() {
    Expression test = binary(1);
    if (!accept("?")) return test;
    Expression chosen = conditional();
    expect(":");
    return {Kind::Conditional, "?", {std::move(test), std::move(chosen), conditional()}};
  }

  Expression binary(int lowest) {
    Expression left = unary();
    for (int level = 0; (level = precedence_of(peek())) >= lowest;) {
      std::string sign = take();
      left = {Kind::Binary, std::move(sign), {std::move(left), binary(level + 1)}};
    }
    return left;
  }

  Expression unary() {
    if (peek() == "sizeof" || (peek().size() == 1 && std::string_view("+-!~*&").contains(peek()))) {
      std::string sign = take();
      if (const auto type = sign == "sizeof" ? cast(true) : std::nullopt)
        return {Kind::Unary, sign, {{Kind::Cast, *type, {{Kind::Number, "0"}}}}};
      return {Kind::Unary, std::move(sign), {unary()}};
    }
    if (const auto type = cast(false)) return {Kind::Cast, *type, {unary()}};
    return postfix(primary());
  }

  // Words and then stars.
  std::string type_name() {
    std::string type;
    while (at(Token::Kind::Word)) type += (type.empty() ? "" : " ") + name();
    while (!type.empty() && peek() == "*") type += take();
    return type;
  }

  // Types are not known here, so a name in brackets is one where nothing else could be meant.
  std::optional<std::string> cast(bool stands_alone) {
    const std::size_t start = next_;
    if (accept("(")) {
      const bool is_type = is_surely_a_type(peek());
      const std::string type = type_name();
      if (!type.empty() && accept(")")) {
        const bool operand_follows =
            peek() == "(" || (!peek().empty() && !at(Token::Kind::Punctuation));
        if (is_type || type.ends_with('*') || (operand_follows && !stands_alone)) return type;
      }
    }
    next_ = start;
    return std::nullopt;
  }

  std::string name() {
    if (!at(Token::Kind::Word)) complain();
    std::string whole = take();
    while (accept("::")) whole += "::" + name();
    return whole;
  }

  Expression primary() {
    if (at(Token::Kind::Number)) return {Kind::Number, take()};
    if (peek().starts_with('\'')) return {Kind::Character, take()};
    if (accept("(")) {
      Expression inner = conditional();
      expect(")");
      return inner;
    }
    if (accept("$")) return {Kind::Name, '$' + name()};
    const std::string root = accept("::") ? "::" : "";
    Expression named{Kind::Name, root + name()};
    if (named.text.ends_with("_cast") && accept("<")) {
      named.text = type_name();
      expect(">");
      return {Kind::Cast, named.text, {primary()}};
    }
    if (!accept("(")) return named;
    named.kind = Kind::Call;
    while (!accept(")")) {
      if (!named.operands.empty()) expect(",");
      named.operands.push_back(conditional());
    }
    return named;
  }

  Expression postfix(Expression left) {
    if (accept("[")) {
      Expression index = conditional();
      expect("]");
      return postfix({Kind::Binary, "[", {std::move(left), std::move(index)}});
    }
    if (accept("->"))
      return postfix({Kind::Member, name(), {{Kind::Unary, "*", {std::move(left)}}}});
    return accept(".") ? postfix({Kind::Member, name(), {std::move(left)}}) : left;
  }

  std::vector<Token> tokens_;
  std::size_t next_ = 0;
};

}  // namespace

Result<Expression> parse_expression(std::string_view text) {
  try {
    return ExpressionParser(text).whole();
  } catch (const Error& error) {
    return std::unexpected(error);
  }
}

}  // namespace warplab::source
