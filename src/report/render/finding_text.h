#pragma once

#include <span>

#include "report/finding.h"
#include "report/render/html_page.h"
#include "report/source_file.h"

namespace warplab::report {

// How much of a program was checked.
enum class Coverage : u8 { Whole, SomeLaunches, CutShort };

struct TextStyle {
  SourceLookup source;
  // Files under this folder are named relative to it.
  std::string folder;
  bool colour = false;
};

// As a compiler would print it, ending in a blank line.
std::string to_text(const Finding& finding, const TextStyle& style);

// "2 errors, 1 warning", with the number suppressed if there are any. Only a complete run can have
// "no findings".
std::string summary_of(std::span<const Finding> findings, u64 suppressed, Coverage coverage);

HtmlPage findings_page(std::span<const Finding> findings, const std::string& summary,
                       const TextStyle& style);

}  // namespace warplab::report
