#include <cmath>
#include <compare>

#include "debug/symbols/names.h"
#include "debug/values/viewpoint.h"
#include "exec/numeric/half.h"
#include "support/attempt.h"
#include "support/language.h"
#include "support/text.h"

namespace warplab::debug {
namespace {

using source::Expression;
using Kind = Type::Kind;

class Evaluator {
 public:
  explicit Evaluator(const Viewpoint& from) : from_(from), types_(from.symbols.types) {}

  Value run(const Expression& expression) {
    const std::string& text = expression.text;
    const std::vector<Expression>& operands = expression.operands;
    switch (expression.kind) {
      case Expression::Kind::Name:
        return named(text);
      case Expression::Kind::Number:
        return number(text);
      case Expression::Kind::Character:
        return character(text);
      case Expression::Kind::Unary:
        return unary(text, operands[0]);
      case Expression::Kind::Binary:
        if (text == "&&") return truth(holds(operands[0]) && holds(operands[1]));
        if (text == "||") return truth(holds(operands[0]) || holds(operands[1]));
        return binary(text, run(operands[0]), run(operands[1]));
      case Expression::Kind::Conditional:
        return holds(operands[0]) ? chosen(operands[1], operands[2])
                                  : chosen(operands[2], operands[1]);
      case Expression::Kind::Member:
        return member(run(operands[0]), text);
      case Expression::Kind::Call:
        return call(text, operands);
      case Expression::Kind::Cast:
        break;
    }
    return converted(run(operands[0]), type_named(text));
  }

  bool holds(const Expression& expression) { return from_.number_of(scalar(run(expression))) != 0; }

 private:
  Value truth(bool holds) const { return {&types_.boolean(), {}, holds}; }

  const Type& type_named(const std::string& spelling) const {
    if (const Type* type = from_.find_type(spelling)) return *type;
    throw Error{tr("no type is named {}", "没有名为 {} 的类型", spelling)};
  }

  std::optional<Value> global_constant(const std::string& name) const {
    const Variable* found = find_global(*from_.at.scope->globals, name, constant_->name, false);
    if (name == "true" || name == "false") return truth(name == "true");
    if (found == nullptr || !found->home.constant) return std::nullopt;
    return from_.value_of(*found);
  }

  Value chosen(const Expression& taken, const Expression& other) {
    const Value value = run(taken);
    // The other may be just what the condition guards against.
    const Result<Value> unused = attempt([&] { return Evaluator(*this).run(other); });
    const auto is_number = [](const Type& type) { return type.is_integer() || type.is_floating(); };
    if (!unused || &unused->plain() == &value.plain() || !is_number(value.plain()) ||
        !is_number(unused->plain()))
      return value;
    return converted(value, common_type(value.plain(), unused->plain()));
  }

  Value named(const std::string& name) {
    constexpr int kMostDefinitions = 64;
    // A constant's value does not see the names of the function that uses it.
    const std::optional<Value> found = constant_ ? global_constant(name) : from_.find(name);
    if (found) return *found;
    const Definition* definition =
        constant_ ? from_.symbols.definition_of(name, from_.at.where.file, constant_->name)
                  : from_.definition_of(name);
    if (definition != nullptr && ++definitions_ < kMostDefinitions) {
      Evaluator inner = *this;
      if (!definition->is_macro) inner.constant_ = definition;
      const Value value = inner.run(*definition->value);
      definitions_ = inner.definitions_;
      return value;
    }
    if (const Type* type = from_.find_type(name); type != nullptr && in_sizeof_) return {type};
    if (!from_.symbols.has_variables) {
      throw Error{tr("{} is not known: the program was built without -G, so it names no variables",
                     "无法识别 {}：程序编译时没有加 -G，因此没有变量的信息", name)};
    }
    std::string message =
        tr("no variable is named {} here, in {}", "{1} 的这个位置没有名为 {0} 的变量", name,
           from_.at.scope->body->function);
    if (is_mentioned_above(name)) {
      message += tr("; if it is in scope, the compiler has not described it",
                    "；如果它在作用域内，那是编译器没有记录它");
    }
    throw Error{message};
  }

  bool is_mentioned_above(const std::string& name) const {
    const SourceLine& here = from_.at.where;
    const std::vector<std::string>& code = from_.symbols.code_of(here.file);
    for (u32 line = from_.at.scope->body->declared.line;
         line <= here.line && line - 1 < code.size(); ++line) {
      if (has_word(code[line - 1], name)) return true;
    }
    return false;
  }

  Value number(std::string text) const {
    std::erase(text, '\'');
    std::ranges::transform(text, text.begin(), [](char letter) { return std::tolower(letter); });
    const bool is_hex = text.starts_with("0x");
    char* rest = nullptr;
    if (text.find_first_of(is_hex ? "p" : ".e") != std::string::npos) {
      const double value = std::strtod(text.c_str(), &rest);
      if (*rest == '\0' || std::string_view(rest) == "f")
        return floating(value, types_.floating(*rest == '\0'));
    } else {
      const bool is_binary = text.starts_with("0b");
      errno = 0;
      const u64 value = std::strtoull(text.c_str() + (is_binary ? 2 : 0), &rest, is_binary ? 2 : 0);
      const std::string_view suffix = rest;
      const bool may_be_unsigned = suffix.contains('u') || text[0] == '0';
      const bool wide = suffix.contains('l') || value >> (may_be_unsigned ? 32 : 31) != 0;
      if (errno == 0 && suffix.find_first_not_of("ul") == std::string_view::npos)
        return {&types_.integer(!suffix.contains('u') && value >> (wide ? 63 : 31) == 0, wide),
                {},
                value};
    }
    throw Error{tr("{} is not a number", "{} 不是一个数", text)};
  }

  Value character(const std::string& text) const {
    constexpr std::string_view kEscapes = "0nt\\'";
    const std::size_t escape = text.size() == 4 && text[1] == '\\' ? kEscapes.find(text[2]) : 9;
    if (text.size() != 3 && escape >= kEscapes.size())
      throw Error{tr("{} is not one character", "{} 不是单个字符", text)};
    return {
        types_.find("char"), {}, static_cast<u8>(text.size() == 3 ? text[1] : "\0\n\t\\'"[escape])};
  }

  static Value floating(double number, const Type& type) {
    const Type& plain = type.plain();
    const auto single = static_cast<float>(number);
    if (plain.kind == Kind::Bfloat) return {&type, {}, exec::numeric::Bfloat::narrow(single)};
    if (plain.size == 2) return {&type, {}, exec::numeric::Half::narrow(single)};
    return {&type, {}, plain.size == 4 ? std::bit_cast<u32>(single) : std::bit_cast<u64>(number)};
  }

  // A number or a pointer, out of memory.
  Value scalar(const Value& value) const {
    if (value.plain().kind == Kind::Array)
      return {&types_.pointer_to(*value.plain().element), {}, *value.address};
    if (from_.is_unset(value) && !value.plain().is_aggregate()) {
      throw Error{tr("it needs a value that has not been set yet", "它用到了尚未赋值的值")};
    }
    return {value.type, {}, from_.bits_of(value)};
  }

  Value converted(Value value, const Type& to) const {
    const Type& plain = to.plain();
    if (plain.is_aggregate() && in_sizeof_) return {&to};
    if (plain.is_aggregate() || plain.kind == Kind::Void) {
      throw Error{tr("a value cannot be cast to {}; cast its address instead",
                     "不能把值转换为 {}；请转换它的地址", to.name)};
    }
    value = scalar(value);
    if (plain.is_floating()) return floating(from_.number_of(value), to);
    if (plain.kind == Kind::Bool) return {&to, {}, from_.number_of(value) != 0};
    if (!value.plain().is_floating()) return {&to, {}, from_.bits_of(value)};
    // A GPU saturates, and makes 0 of a NaN.
    const unsigned width = plain.size == 8 ? 64 : 32;
    const u64 most = low_bits(plain.is_signed() ? width - 1 : width);
    const double number = from_.number_of(value);
    if (number >= static_cast<double>(most)) return {&to, {}, most};
    if (!(number < 0)) return {&to, {}, std::isnan(number) ? 0 : static_cast<u64>(number)};
    const double least = plain.is_signed() ? -static_cast<double>(most) - 1 : 0;
    return {&to, {}, static_cast<u64>(static_cast<i64>(std::max(number, least)))};
  }

  const Type& common_type(const Type& left, const Type& right) const {
    const auto is_double = [](const Type& type) { return type.is_floating() && type.size == 8; };
    if (left.is_floating() || right.is_floating())
      return types_.floating(is_double(left) || is_double(right));
    const u64 size = std::max({left.size, right.size, u64{4}});
    const auto is_unsigned = [&](const Type& type) {
      return !type.is_signed() && type.size == size;
    };
    return types_.integer(!is_unsigned(left) && !is_unsigned(right), size == 8);
  }

  Value pointee(const Value& operand) const {
    const Value pointer = scalar(operand);
    const Type& type = pointer.plain();
    if (type.kind != Kind::Pointer || type.element->plain().kind == Kind::Void) {
      throw Error{tr("a value of type {} points to nothing that has a type",
                     "{} 类型的值没有指向任何有类型的对象", operand.type->name)};
    }
    return {type.element, pointer.bits};
  }

  Value member(Value object, const std::string& name) const {
    // As in gdb, a dot does for an arrow.
    if (object.plain().kind == Kind::Pointer) object = pointee(object);
    if (const std::optional<Value> found = from_.member_named(object, name)) return *found;
    const std::string as_static = object.plain().name + "::" + name;
    if (const Variable* found = find_global(*from_.at.scope->globals, as_static, "", true))
      return from_.value_of(*found);
    throw Error{tr("{} has no member named {}", "{} 没有名为 {} 的成员", object.type->name, name)};
  }

  Value unary(const std::string& sign, const Expression& operand) {
    if (sign == "!") return truth(!holds(operand));
    const bool was_in_sizeof = std::exchange(in_sizeof_, sign == "sizeof");
    const Value value = run(operand);
    in_sizeof_ = was_in_sizeof;
    if (sign == "sizeof") return {&types_.integer(false, true), {}, value.plain().size};
    if (sign == "*") return pointee(value);
    if (sign == "&") return {&types_.pointer_to(*value.type), {}, address_of(value)};
    const Value minus_one{&types_.integer(true, false), {}, ~u64{0}};
    if (sign == "+") return converted(value, common_type(value.plain(), value.plain()));
    return binary(sign == "-" ? "*" : "^", value, minus_one);
  }

  static u64 address_of(const Value& value) {
    if (value.address) return *value.address;
    throw Error{
        tr("that value is not in memory, so it has no address", "这个值不在内存中，因此没有地址")};
  }

  Value binary(std::string_view sign, Value left, Value right) {
    if (sign == "@") {
      const auto count = static_cast<i64>(integer(right));
      if (count < 1 || count > i64{1} << 32)
        throw Error{tr("@ needs a count above 0", "@ 后面应为大于 0 的个数")};
      return {&types_.array_of(*left.type, count), address_of(left)};
    }
    if (sign == "[") {
      integer(right);
      if (left.plain().kind != Kind::Array) pointee(left);
      return pointee(binary("+", left, right));
    }
    left = scalar(left);
    right = scalar(right);
    if (sign == "+" && right.plain().kind == Kind::Pointer) std::swap(left, right);
    const bool shifts = sign == "<<" || sign == ">>";
    const bool adds = sign == "+" || sign == "-";
    if (left.plain().kind == Kind::Pointer && adds) return moved(sign, left, right);

    const Type& type = common_type(left.plain(), shifts ? left.plain() : right.plain());
    left = converted(left, type);
    if (!shifts) right = converted(right, type);
    if (const auto holds = compared(sign, left, right)) return truth(*holds);
    if (type.is_floating() && (adds || sign == "*" || sign == "/")) {
      const double a = from_.number_of(left);
      const double b = from_.number_of(right);
      return floating(sign == "+"   ? a + b
                      : sign == "-" ? a - b
                      : sign == "*" ? a * b
                                    : a / b,
                      type);
    }
    return {&type, {}, of_integers(sign, integer(left), integer(right), type)};
  }

  u64 integer(const Value& value) const {
    if (value.plain().is_integer()) return scalar(value).bits;
    throw Error{tr("an integer is needed, and this is a {}", "这里需要整数，而这个值是 {}",
                   value.type->name)};
  }

  Value moved(std::string_view sign, const Value& pointer, const Value& by) const {
    const auto step = static_cast<i64>(std::max<u64>(pointer.plain().element->plain().size, 1));
    if (sign == "-" && by.plain().kind == Kind::Pointer) {
      const i64 apart = static_cast<i64>(pointer.bits - by.bits) / step;
      return {&types_.integer(true, true), {}, static_cast<u64>(apart)};
    }
    return {pointer.type, {}, pointer.bits + integer(by) * (sign == "-" ? -step : step)};
  }

  std::optional<bool> compared(std::string_view sign, const Value& left, const Value& right) const {
    const u64 a = from_.bits_of(left);
    const u64 b = from_.bits_of(right);
    std::partial_ordering order = a <=> b;
    if (left.plain().is_signed()) order = static_cast<i64>(a) <=> static_cast<i64>(b);
    if (left.plain().is_floating()) order = from_.number_of(left) <=> from_.number_of(right);
    if (sign == "==" || sign == "!=") return (order == 0) == (sign == "==");
    if (sign == "<" || sign == "<=") return order < 0 || (order == 0 && sign == "<=");
    if (sign == ">" || sign == ">=") return order > 0 || (order == 0 && sign == ">=");
    return std::nullopt;
  }

  static u64 of_integers(std::string_view sign, u64 a, u64 b, const Type& type) {
    const i128 wide_a = type.is_signed() ? i128{static_cast<i64>(a)} : a;
    const i128 wide_b = type.is_signed() ? i128{static_cast<i64>(b)} : b;
    if (b == 0 && (sign == "/" || sign == "%")) throw Error{tr("division by zero", "除数为零")};
    switch (sign[0]) {
      case '+':
        return a + b;
      case '-':
        return a - b;
      case '*':
        return a * b;
      case '/':
        return static_cast<u64>(wide_a / wide_b);
      case '%':
        return static_cast<u64>(wide_a % wide_b);
      case '<':
        return b < 64 ? a << b : 0;
      case '>':
        return static_cast<u64>(wide_a >> std::min<u64>(b, 64));
      case '&':
        return a & b;
      default:
        return sign == "|" ? a | b : a ^ b;
    }
  }

  Value call(std::string name, const std::vector<Expression>& operands) {
    static const std::map<std::string, double (*)(double)> kFunctions{
        {"fabs", std::fabs}, {"sqrt", std::sqrt},   {"exp", std::exp},
        {"log", std::log},   {"floor", std::floor}, {"ceil", std::ceil}};
    name.erase(0, name.rfind(':') + 1);
    if (name == "__half2float" || name == "__bfloat162float") name = "float";
    if (operands.size() == 2 && (name == "min" || name == "max")) {
      const Value a = run(operands[0]);
      const Value b = run(operands[1]);
      return converted(binary(name == "min" ? "<" : ">", a, b).bits != 0 ? a : b,
                       common_type(a.plain(), b.plain()));
    }
    if (operands.size() == 1) {
      const Value value = run(operands[0]);
      if (const Type* type = from_.find_type(name)) return converted(value, *type);
      const double number = from_.number_of(scalar(value));
      if (name == "isnan") return truth(std::isnan(number));
      if (name == "isinf") return truth(std::isinf(number));
      if (name == "isfinite") return truth(std::isfinite(number));
      if (name == "abs") return unary(number < 0 ? "-" : "+", operands[0]);
      const bool single = name.ends_with('f');
      if (const auto found = kFunctions.find(name.substr(0, name.size() - (single ? 1 : 0)));
          found != kFunctions.end()) {
        return floating(found->second(number), types_.floating(!single));
      }
    }
    throw Error{
        tr("{} cannot be called: the debugger knows only isnan, isinf, isfinite, abs, fabs, "
           "min, max, sqrt, exp, log, floor and ceil",
           "无法调用 {}：调试器只支持 isnan、isinf、isfinite、abs、fabs、min、max、sqrt、exp、"
           "log、floor 和 ceil",
           name)};
  }

  const Viewpoint& from_;
  Types& types_;
  int definitions_ = 0;
  // Whose value is being worked out.
  const Definition* constant_ = nullptr;
  bool in_sizeof_ = false;
};

}  // namespace

Value evaluate(const source::Expression& expression, const Viewpoint& from) {
  return Evaluator(from).run(expression);
}

bool is_true(const source::Expression& expression, const Viewpoint& from) {
  return Evaluator(from).holds(expression);
}

}  // namespace warplab::debug
