#include "debug/symbols/definitions.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <span>

#include "source/lexer.h"

namespace warplab::debug {
namespace {

using source::Token;
using Tokens = std::span<const Token>;

std::string text_of(Tokens tokens) {
  std::string text;
  for (const Token& token : tokens) {
    // The lexer parts `>>` and `>=`.
    const bool is_joined = &token != tokens.data() && (&token)[-1].text.end() == token.text.begin();
    text.append(is_joined ? "" : " ").append(token.text);
  }
  return text;
}

class DefinitionReader {
 public:
  explicit DefinitionReader(const ReadLines& read_lines) : read_lines_(read_lines) {}

  void read(const std::filesystem::path& file) {
    if (!files_.insert(file.lexically_normal()).second) return;
    std::string text;
    for (const std::string& line : read_lines_(file))
      text += line.ends_with('\\') ? line.substr(0, line.size() - 1) : line + '\n';
    std::vector<Token> tokens = source::tokens_of(text);
    std::erase_if(tokens, [](const Token& token) { return token.kind == Token::Kind::Comment; });
    for (auto token = tokens.begin(); token != tokens.end(); ++token) {
      if (*token != "#") {
        take(*token);
        continue;
      }
      const char* end = text.data() + text.find('\n', token->text.data() - text.data());
      const auto after = std::find_if(token, tokens.end(),
                                      [&](const Token& each) { return each.text.data() > end; });
      if (after - token > 1) obey({token + 1, after}, file);
      token = after - 1;
    }
    statement_.clear();
  }

  std::vector<Definition> found;

 private:
  void define(std::string name, bool is_macro, const std::string& text) {
    const Result<source::Expression> parsed = source::parse_expression(text);
    const bool is_sure =
        std::ranges::all_of(conditions_, [](const auto& guard) { return guard.is_met; });
    found.push_back({std::move(name), is_macro});
    if (parsed && is_sure) found.back().value = *parsed;
  }

  void obey(Tokens words, const std::filesystem::path& file) {
    const std::string_view subject = words.size() > 1 ? words[1].text : "";
    if (words[0].text.starts_with("if"))
      conditions_.push_back({words[0] == "ifndef" ? std::string(subject) : ""});
    if (words[0] == "endif" && !conditions_.empty()) conditions_.pop_back();
    if (words[0] == "include" && subject.starts_with('"'))
      read(file.parent_path() / subject.substr(1, subject.size() - 2));
    if (words[0] != "define" || subject.empty()) return;
    if (words.size() == 2 && !conditions_.empty() && conditions_.back().guard == subject)
      conditions_.back().is_met = true;
    if (words.size() > 2 && *subject.end() != '(')
      define(std::string(subject), true, text_of(words.subspan(2)));
  }

  void take(const Token& token) {
    if (token != "{" && token != "}" && token != ";") return statement_.push_back(token);
    if (token == "{") {
      const auto word = std::ranges::find(statement_, "namespace", &Token::text);
      std::optional<std::string> owner;
      if (owners_.back() && word != statement_.end()) {
        owner = *owners_.back();
        for (const Token& part : Tokens(word + 1, statement_.end())) *owner += part.text;
        if (word + 1 != statement_.end()) *owner += "::";
      }
      owners_.push_back(owner);
    }
    if (token == "}" && owners_.size() > 1) owners_.pop_back();
    if (token == ";" && owners_.back()) declare(statement_);
    statement_.clear();
  }

  // As in `static const int a = 1, b = 2`.
  void declare(Tokens words) {
    while (!words.empty() && (words[0] == "static" || words[0] == "inline"))
      words = words.subspan(1);
    const auto sign = std::ranges::find(words, "=", &Token::text);
    if (sign == words.end() || sign - words.begin() < 3 ||
        (words[0] != "const" && words[0] != "constexpr"))
      return;
    const std::string type = text_of({words.begin() + 1, sign - 1});
    int depth = 0;
    for (auto name = sign - 1, token = name; name < words.end(); ++token) {
      if (token != words.end()) depth += int{*token == "("} - int{*token == ")"};
      if (token != words.end() && (depth != 0 || *token != ",")) continue;
      if (token - name > 2 && name[1] == "=") {
        const std::string value = text_of({name + 2, token});
        define(*owners_.back() + std::string(name->text), false,
               type == " auto" ? value : fmt::format("({})({})", type, value));
      }
      if (token == words.end()) return;
      name = token + 1;
    }
  }

  struct Condition {
    std::string guard;
    // Only an include guard is known to be.
    bool is_met = false;
  };

  const ReadLines& read_lines_;
  std::set<std::filesystem::path> files_;
  std::vector<Condition> conditions_;
  // For each open brace, the namespace's prefix; none within a function or a class.
  std::vector<std::optional<std::string>> owners_{""};
  std::vector<Token> statement_;
};

}  // namespace

std::vector<Definition> definitions_in(const std::string& file, const ReadLines& read_lines) {
  DefinitionReader reader(read_lines);
  reader.read(file);
  return std::move(reader.found);
}

}  // namespace warplab::debug
