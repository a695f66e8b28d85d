#pragma once

#include <map>
#include <string>
#include <vector>

#include "storage/files.h"
#include "storage/text.h"
#include "support/bits.h"
#include "support/source_line.h"
#include "teach/limits.h"

namespace warplab::teach {

// An exercise may be written in one language only.
struct Text {
  std::string english;
  std::string chinese;

  // In the user's language if there is one, else in the other.
  const std::string& localised() const;
};

enum class Sort : u8 { Write, Fix, Tune };
std::string_view name_of(Sort sort);
// "find the bug", in the user's language.
std::string describe(Sort sort);

// Each part is earned only along with those before it.
struct Points {
  double answer = 0;
  double safety = 0;
  double efficiency = 1;

  double total() const { return answer + safety + efficiency; }
};

struct Budget {
  std::string name;
  double limit = 0;
};

// How many times the solution's work an answer may do, and how many times less parallel it may be.
// 0 is no bound.
struct Leeway {
  double work = 0;
  double parallelism = 0;

  bool is_empty() const { return work == 0 && parallelism == 0; }
};

struct Exercise {
  std::string name;
  std::string lesson;
  Sort sort = Sort::Write;
  Text title;
  Text task;
  std::vector<Text> hints;

  // If not, only the file's device code is taken, and the verdict is tamper-proof.
  bool runs_host_code = false;
  // Or "nvcc"; or "triton" or "torch", for one in Python.
  std::string compiler = "clang";
  Strings flags;
  std::string gpu = "h100";
  std::vector<u32> seeds{1, 2};
  Points points;
  Limits limits;
  std::vector<Budget> budgets;
  Leeway near_solution;

  std::string starter_fails;
  // Other files in its folder, each with "passed" or the reason why it must fail.
  std::map<std::string, std::string> answers;

  Path folder;

  bool is_in_python() const { return compiler == "triton" || compiler == "torch"; }
  bool is_tamper_proof() const { return !runs_host_code && !is_in_python(); }
  std::string extension() const { return is_in_python() ? ".py" : ".cu"; }
  // What the learner's file is called.
  std::string file_name() const { return name + extension(); }
  // 0 for a place in any other file.
  u32 line_in_submission(const SourceLine& where) const {
    return Path(where.file).filename() == file_name() ? where.line : 0;
  }

  Path starter() const { return folder / ("starter" + extension()); }
  Path solution() const { return folder / ("solution" + extension()); }
  // Stands in for the solution in a set that was handed out.
  Path reference() const { return folder / "reference.json"; }
  Path answers_file() const { return folder / "answers.toml"; }
  Path harness() const { return folder / (is_in_python() ? "harness.py" : "harness.cc"); }
  Path hidden_harness() const { return folder / "hidden.cc"; }
};

}  // namespace warplab::teach
