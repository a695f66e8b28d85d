#include "check/findings/source_text.h"

#include <algorithm>
#include <array>

#include "support/text.h"

namespace warplab::check {
namespace {

using Text = std::string_view;

Text trimmed(Text text) { return without_trailing(without_leading(text, " \t"), " \t\r"); }
Text code_of(Text line) { return trimmed(line.substr(0, line.find("//"))); }

Text leading_name(Text text) {
  return text.substr(0, std::ranges::find_if_not(text, is_identifier_character) - text.begin());
}

Text trailing_name(Text text) {
  return text.substr(std::find_if_not(text.rbegin(), text.rend(), is_identifier_character).base() -
                     text.begin());
}

// The first of `letters` outside all brackets, or else the end of the text or of its bracket.
std::size_t find_outside_brackets(Text text, Text letters) {
  int depth = 0;
  int templates = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (depth == 0 && templates == 0 && letters.contains(letter)) return at;
    if (Text("([{").contains(letter)) ++depth;
    if (Text(")]}").contains(letter) && --depth < 0) return at;
    if (depth == 0 && letter == '<') ++templates;
    if (depth == 0 && letter == '>' && templates > 0) --templates;
  }
  return text.size();
}

std::vector<Text> split_outside_brackets(Text text, Text separator) {
  std::vector<Text> parts;
  for (;;) {
    const std::size_t end = find_outside_brackets(text, separator);
    parts.push_back(trimmed(text.substr(0, end)));
    if (!text.substr(end).starts_with(separator)) return parts;
    text.remove_prefix(end + 1);
  }
}

// What follows the `&` of an argument, through any casts.
Text address_taken(Text argument) {
  const std::size_t ampersand = argument.find('&');
  if (ampersand == Text::npos) return {};
  const Text before = trimmed(argument.substr(0, ampersand));
  const Text after = without_leading(argument.substr(ampersand + 1), "( ");
  const Text name = trimmed(after.substr(0, after.find(')')));
  const bool is_operator = !trailing_name(before).empty() || leading_name(name).empty();
  return is_operator || name.contains('(') || name.contains(',') ? Text() : name;
}

// How a statement starts: `Buffer<int> a(`, `a.b =` or `a.resize(`.
struct Opening {
  Text type;
  Text name;
  // 0 at the end of the statement.
  char next = 0;
};

Opening opening_of(Text statement) {
  constexpr std::array<Text, 5> kKeywords{"return", "else", "new", "delete", "throw"};
  if (std::ranges::count(kKeywords, leading_name(statement)) != 0) return {};
  const std::size_t end = find_outside_brackets(statement, "({=,");
  const Text head = trimmed(statement.substr(0, end));
  const char next = end < statement.size() ? statement[end] : '\0';
  const Text name = trailing_name(head);
  const Text type = head.substr(0, head.size() - name.size());
  const bool declares =
      !name.empty() && !type.empty() && Text(" >*&").contains(type.back()) && !type.ends_with("->");
  return declares ? Opening{trimmed(type), name, next} : Opening{{}, head, next};
}

void add_variables_set_by(Text statement, Names& names) {
  const auto [type, name, next] = opening_of(statement);
  if (!type.empty()) {
    names.emplace_back(name);
    const std::vector<Text> declarators = split_outside_brackets(statement, ",");
    for (std::size_t index = 1; index < declarators.size(); ++index) {
      names.emplace_back(leading_name(without_leading(declarators[index], "*& ")));
    }
  } else if (next == '=') {
    names.emplace_back(name);
  } else if (const Text object = name.substr(0, name.size() - trailing_name(name).size());
             next == '(' && (object.ends_with('.') || object.ends_with("->"))) {
    names.emplace_back(without_trailing(object, ".->"));
  }
}

// The word before the brackets that the text ends in: `for` in `for (int i = f(0); i < n; ++i)`.
Text word_before_brackets(Text text) {
  for (int depth = 0; !text.empty();) {
    if (text.back() == ')') ++depth;
    if (text.back() == '(') --depth;
    text.remove_suffix(1);
    if (depth == 0) break;
  }
  return trailing_name(trimmed(text));
}

// Whether a statement starts after this part of a line.
bool precedes_statement(Text start) {
  start = trimmed(start);
  if (std::ranges::count(start, '(') != std::ranges::count(start, ')')) return false;
  if (start.ends_with('{')) {
    start = trimmed(start.substr(0, start.size() - 1));
    return start.empty() || start.ends_with(')') || precedes_statement(start);
  }
  const Text word = start.ends_with(')') ? word_before_brackets(start) : trailing_name(start);
  constexpr std::array<Text, 5> kKeywords{"if", "else", "for", "while", "do"};
  return start.ends_with(';') || start.ends_with('}') || std::ranges::count(kKeywords, word) != 0;
}

// It may be one line of a longer list.
Names members_initialised_by(Text code) {
  if (const std::size_t colon = code.find(") : "); colon != Text::npos) {
    code.remove_prefix(colon + 2);
  }
  Names names;
  for (const Text initialiser : split_outside_brackets(without_leading(code, ":, "), ",")) {
    const Text name = leading_name(initialiser);
    const Text rest = initialiser.substr(name.size());
    if (is_spelled_as_member(name) && (rest.starts_with('(') || rest.starts_with('{'))) {
      names.emplace_back(name);
    }
  }
  return names;
}

}  // namespace

Names variables_allocated_by(Text line) {
  const Text code = code_of(line);
  Names names;
  for (std::size_t open = code.find('('); open != Text::npos; open = code.find('(', open + 1)) {
    const Text before = trimmed(code.substr(0, open));
    const Text callee =
        trailing_name(before.ends_with('>') ? before.substr(0, before.rfind('<')) : before);
    if (!callee.contains("alloc") && !callee.contains("Alloc")) continue;
    const Text name = address_taken(split_outside_brackets(code.substr(open + 1), ",").front());
    if (!name.empty()) names.emplace_back(name);
  }
  const bool declares_vectors = opening_of(code.substr(0, code.find(';'))).type.contains("vector<");
  return names.empty() && declares_vectors ? variables_set_by(code) : names;
}

Names addresses_passed_by(Text line) {
  const Text code = code_of(line);
  Names names;
  for (std::size_t at = code.find('&'); at != Text::npos; at = code.find('&', at + 1)) {
    const Text rest = code.substr(at);
    const Text before = trimmed(code.substr(0, at));
    if (before.empty() || !Text("(),").contains(before.back())) continue;
    const Text name = address_taken(rest.substr(0, rest.find(',')));
    if (!name.empty()) names.emplace_back(name);
  }
  return names;
}

Names variables_set_by(Text line) {
  const Text code = code_of(line);
  if (code.contains(") : ") || !code.ends_with(';')) {
    Names members = members_initialised_by(code);
    // The head of a constructor would pass for a declaration.
    if (!members.empty() || code.ends_with('{') || code.ends_with('}')) return members;
  }
  Names names;
  for (const Text statement : split_outside_brackets(code, ";")) {
    add_variables_set_by(statement, names);
  }
  std::erase(names, "");
  return names;
}

Text class_constructed_by(Text line) {
  const Text code = code_of(line);
  const Opening opening = opening_of(code.substr(0, code.find(';')));
  if (opening.next == '=') return {};
  return trailing_name(opening.type.substr(0, opening.type.find('<')));
}

bool returns_variable(Text line, Text name) {
  constexpr Text kReturn = "return ";
  const Text code = code_of(line);
  const std::size_t start = code.rfind(kReturn);
  if (start == Text::npos) return false;
  Text value = code.substr(start + kReturn.size());
  value = without_trailing(value.substr(0, value.find(';')), ") ");
  if (!value.ends_with(name)) return false;
  const Text cast = trimmed(value.substr(0, value.size() - name.size()));
  return cast.empty() || cast.ends_with(')') || cast.ends_with(">(");
}

bool drops_result(Text line, Text line_before, Text call) {
  const Text code = code_of(line);
  const Text above = code_of(line_before);
  const bool line_starts_statement = above.empty() || above.starts_with('#') ||
                                     above.ends_with("else") || above.ends_with("*/") ||
                                     Text(";{})").contains(above.back());
  for (std::size_t at = code.find(call); at != Text::npos; at = code.find(call, at + 1)) {
    if (at == 0 ? !line_starts_statement : !precedes_statement(code.substr(0, at))) return false;
  }
  return code.contains(call);
}

bool is_spelled_as_member(Text name) {
  return name.ends_with('_') || name.starts_with("m_") || name.starts_with("this->");
}

}  // namespace warplab::check
