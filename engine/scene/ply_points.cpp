#include <algorithm>
#include <map>

#include "engine/io/text.hpp"
#include "engine/scene/point_table.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

struct Element {
  std::string name;
  PointTable table;
  bool has_list = false;
};

PointField property_of(std::string_view type, std::string_view name, size_t line) {
  static const std::map<std::string_view, std::pair<char, size_t>> types{
      {"char", {'I', 1}},  {"int8", {'I', 1}},    {"uchar", {'U', 1}},  {"uint8", {'U', 1}},
      {"short", {'I', 2}}, {"int16", {'I', 2}},   {"ushort", {'U', 2}}, {"uint16", {'U', 2}},
      {"int", {'I', 4}},   {"int32", {'I', 4}},   {"uint", {'U', 4}},   {"uint32", {'U', 4}},
      {"float", {'F', 4}}, {"float32", {'F', 4}}, {"double", {'F', 8}}, {"float64", {'F', 8}}};
  const auto found = types.find(type);
  if (found == types.end()) throw Error("line {}: '{:.40}' is not one of PLY's types", line, type);
  return {std::string(name), found->second.first, found->second.second};
}

struct Header {
  std::string format;
  std::vector<Element> elements;
  size_t bytes = 0;
  size_t lines = 0;
};

Header read_header(std::string_view file) {
  if (!file.starts_with("ply") && !file.starts_with("PLY"))
    throw Error("it does not start with 'ply', as a PLY file does");
  Header header;
  for (;;) {
    const std::vector<std::string_view> words = take_header_line(file, header.bytes, "end_header");
    ++header.lines;
    if (words.empty()) continue;
    if (words[0] == "end_header") return header;
    if (words[0] == "format" && words.size() > 1) header.format = words[1];
    if (words[0] != "element" && words[0] != "property") continue;
    if (words.size() < 3 || (words[0] == "property" && header.elements.empty()))
      throw Error("line {}: this {} is not whole", header.lines, words[0]);
    if (words[0] == "element") {
      header.elements.push_back(
          {std::string(words[1]), {.count = count_in(words[2], header.lines)}});
    } else if (words[1] == "list") {
      header.elements.back().has_list = true;
    } else {
      header.elements.back().table.fields.push_back(property_of(words[1], words[2], header.lines));
    }
  }
}

}  // namespace

std::optional<Points> read_ply(std::string_view file) {
  const Header header = read_header(file);
  const bool is_text = header.format == "ascii";
  const bool is_big_endian = header.format == "binary_big_endian";
  if (!is_text && !is_big_endian && header.format != "binary_little_endian")
    throw Error("its format is '{:.40}'. Save it as ascii or binary_little_endian", header.format);
  if (std::ranges::any_of(header.elements, [](const Element& element) {
        return (element.name == "face" || element.name == "tristrips") && element.table.count > 0;
      })) {
    return std::nullopt;
  }

  std::string_view body = file.substr(header.bytes);
  const std::string text = is_text ? with_spaces(body) : "";
  CsvRows rows(text, ' ', header.lines + 1);
  for (const auto& [name, table, has_list] : header.elements) {
    if (has_list && table.count > 0)
      throw Error("its '{:.40}' elements have a list. Save only x, y and z", name);
    if (name != "vertex") {
      body.remove_prefix(std::min(table.count * table.row_bytes(), body.size()));
      for (size_t i = 0; i < table.count && rows.next(); ++i) continue;
      continue;
    }
    if (!is_text) return table.from_bytes(body, is_big_endian, false);
    Points points = table.from_rows(rows);
    const bool is_last = std::ranges::all_of(header.elements, [](const Element& other) {
      return other.name == "vertex" || other.table.count == 0;
    });
    if (is_last) require_end(rows, table.count);
    return points;
  }
  throw Error("it has no 'vertex' element");
}

}  // namespace kinescope
