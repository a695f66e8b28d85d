#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "support/dim3.h"
#include "support/source_line.h"

// Fields that several JSON forms share. The readers never throw: a wrong type gives the default.
namespace warplab::report {

using Json = nlohmann::ordered_json;

// Bytes that are not UTF-8, as in a GBK file name, become U+FFFD.
inline std::string to_line(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

inline std::string read_text(const Json& object, const char* key) {
  const auto field = object.find(key);
  return field != object.end() && field->is_string() ? field->get<std::string>() : "";
}

inline u64 read_count(const Json& object, const char* key) {
  const auto field = object.find(key);
  return field != object.end() && field->is_number_unsigned() ? field->get<u64>() : 0;
}

// Null if there is none.
inline const Json& read_field(const Json& object, std::string_view key) {
  static const Json kNothing;
  const auto field = object.find(key);
  return field != object.end() ? *field : kNothing;
}

inline double read_amount(const Json& object, std::string_view key) {
  const Json& field = read_field(object, key);
  return field.is_number() ? field.get<double>() : 0;
}

inline bool read_switch(const Json& object, const char* key) {
  return read_field(object, key) == true;
}

inline const Json& read_list(const Json& object, const char* key) {
  static const Json kEmpty = Json::array();
  const Json& field = read_field(object, key);
  return field.is_array() ? field : kEmpty;
}

inline Json extent_json(Dim3 extent) { return Json::array({extent.x, extent.y, extent.z}); }

inline Dim3 read_extent(const Json& object, const char* key) {
  const auto field = object.find(key);
  if (field == object.end() || !field->is_array() || field->size() != 3) return {};
  const auto axis = [&](std::size_t index) {
    return (*field)[index].is_number_unsigned() ? (*field)[index].get<u32>() : 1;
  };
  return {axis(0), axis(1), axis(2)};
}

inline void write_place(Json& object, const std::optional<SourceLine>& where) {
  if (!where) return;
  object["file"] = where->file;
  object["line"] = where->line;
  if (where->column != 0) object["column"] = where->column;
}

inline std::optional<SourceLine> read_place(const Json& object) {
  if (!object.contains("file")) return std::nullopt;
  return SourceLine{read_text(object, "file"), static_cast<u32>(read_count(object, "line")),
                    static_cast<u32>(read_count(object, "column"))};
}

}  // namespace warplab::report
