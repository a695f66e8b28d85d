#include "toolchain/sources/respelling.h"

#include <cctype>

#include "source/lexer.h"
#include "storage/text.h"

namespace warplab::toolchain {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;
constexpr std::string_view kSpace = " \t\n";

// If three of `bracket` start at `at`, with or without spaces between, the position of the last.
std::size_t end_of_chevrons(std::string_view code, std::size_t at, char bracket) {
  for (int count = 1; at != kNowhere && code[at] == bracket; ++count) {
    if (count == 3) return at;
    at = code.find_first_not_of(" \t", at + 1);
  }
  return kNowhere;
}

void close_up(std::string_view code, std::size_t first, std::size_t last, Edits& edits) {
  for (std::size_t at = first; at < last; ++at) {
    if (kSpace.contains(code[at])) edits[at] = "";
  }
}

bool is_followed_by(std::string_view code, std::size_t at, char wanted) {
  const std::size_t next = code.find_first_not_of(kSpace, at + 1);
  return next != kNowhere && code[next] == wanted;
}

// `first` and `last` are the ends of what opens a launch's configuration, unless nothing closes it.
void respell_launch(std::string_view code, std::size_t first, std::size_t last, Edits& edits) {
  Edits found;
  close_up(code, first, last, found);
  int depth = 0;
  for (std::size_t at = last; at < code.size() && code[at] != ';' && depth >= 0; ++at) {
    if (std::string_view("([{").contains(code[at])) ++depth;
    if (std::string_view(")]}").contains(code[at])) --depth;
    if (depth != 0) continue;
    if ((at == last || code[at] == ',') && is_followed_by(code, at, '{')) {
      found[code.find('{', at)] = "dim3{";
    }
    const std::size_t end = end_of_chevrons(code, at, '>');
    if (end == kNowhere || !is_followed_by(code, end, '(')) continue;
    close_up(code, at, end, found);
    return edits.merge(found);
  }
}

void respell_launches(std::string_view code, Edits& edits) {
  for (std::size_t at = 0; (at = code.find('<', at)) != kNowhere; ++at) {
    const std::size_t last = end_of_chevrons(code, at, '<');
    if (last == kNowhere) continue;
    const std::string_view before = code.substr(0, code.find_last_not_of(kSpace, at - 1) + 1);
    if (!before.ends_with("operator")) respell_launch(code, at, last, edits);
    at = last;
  }
}

// With operands, clang takes % and a letter for an operand's modifier, as in %w0 and %w[name].
void respell_assembly(std::string_view text, std::string_view code, std::size_t keyword,
                      Edits& edits) {
  const std::size_t end = code.find_first_of(":;)", keyword);
  if (end == kNowhere || code[end] != ':') return;
  for (std::size_t at = keyword; (at = text.find('%', at)) < end - 2; at += 2) {
    const auto letter = static_cast<unsigned char>(text[at + 1]);
    const bool modifies = leading_number(text.substr(at + 2)) || text[at + 2] == '[';
    if (std::isalpha(letter) != 0 && !modifies) edits[at] = "%%";
  }
}

void drop_stray_unrolling(std::string_view code, Edits& edits) {
  constexpr std::size_t kEnough = 400;
  for (std::size_t at = 0; (at = code.find("#pragma unroll", at)) != kNowhere; ++at) {
    const std::size_t end = std::min(code.find('\n', at), code.size());
    const std::vector<source::Token> next = source::tokens_of(code.substr(end, kEnough));
    // A call may be of a macro that makes a loop.
    if (next.size() < 2 || next[0].is_one_of({"for", "while", "do", "#"}) ||
        (next[0] != "if" && next[1] == "("))
      continue;
    for (std::size_t dropped = at; dropped < end; ++dropped) edits[dropped] = "";
  }
}

}  // namespace

std::string respelt_for_clang(std::string_view text, std::string_view other_code) {
  const std::string code = source::code_only(text);
  Edits edits;
  respell_launches(code, edits);
  leave_shared_unconstructed(code, other_code, edits);
  drop_stray_unrolling(code, edits);
  for (const std::string_view keyword : {"asm", "__asm", "__asm__"}) {
    for (std::size_t at = 0; (at = find_word(code, keyword, at)) != kNowhere; ++at) {
      respell_assembly(text, code, at, edits);
    }
  }

  std::string respelt;
  std::size_t copied = 0;
  for (const auto& [at, replacement] : edits) {
    respelt.append(text.substr(copied, at - copied)).append(replacement);
    copied = at + 1;
  }
  return respelt.append(text.substr(copied));
}

}  // namespace warplab::toolchain
