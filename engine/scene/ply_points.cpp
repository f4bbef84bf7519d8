#include <algorithm>
#include <map>
#include <utility>

#include "engine/io/text.hpp"
#include "engine/scene/point_table.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

struct Element {
  std::string name;
  PointTable table;
  std::map<size_t, size_t> lists{};  ///< By field, the bytes of the count that comes first.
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
    const size_t line = ++header.lines;
    if (words.empty()) continue;
    if (words[0] == "end_header") return header;
    if (words[0] == "format" && words.size() > 1) header.format = words[1];
    if (words[0] != "element" && words[0] != "property") continue;
    const bool is_list = words.size() > 1 && words[1] == "list";
    if (words.size() < (is_list ? 5 : 3) || (words[0] == "property" && header.elements.empty()))
      throw Error("line {}: this {} is not whole", line, words[0]);
    if (words[0] == "element") {
      header.elements.push_back({std::string(words[1]), {.count = count_in(words[2], line)}});
      continue;
    }
    auto& [name, table, lists] = header.elements.back();
    if (is_list) lists[table.fields.size()] = property_of(words[2], "", line).bytes;
    table.fields.push_back(property_of(words[is_list ? 3 : 1], words.back(), line));
  }
}

[[noreturn]] void refuse_short(const Element& element, size_t found) {
  throw Error("it ends after {} of its {} '{:.40}' elements. Save it again", found,
              element.table.count, element.name);
}

void skip_rows(const Element& element, CsvRows& rows) {
  for (size_t i = 0; i < element.table.count; ++i) {
    if (!rows.next()) refuse_short(element, i);
    size_t cell = 0;
    for (size_t field = 0; field < element.table.fields.size(); ++field, ++cell) {
      if (cell < width_of(rows) && element.lists.contains(field))
        cell += count_in(rows.cells()[cell], rows.line());
    }
    if (cell > width_of(rows)) throw Error("line {}: it ends early. Correct it", rows.line());
  }
}

void skip_bytes(const Element& element, std::string_view& body, bool is_big_endian) {
  const auto& [name, table, lists] = element;
  for (size_t i = 0; i < table.count && !table.fields.empty(); ++i) {
    const auto take = [&](size_t count, size_t bytes) {
      if (count > body.size() / bytes) refuse_short(element, i);
      return std::exchange(body, body.substr(count * bytes)).substr(0, count * bytes);
    };
    for (size_t field = 0; field < table.fields.size(); ++field) {
      size_t count = 1;
      if (const auto list = lists.find(field); list != lists.end()) {
        std::string digits(take(1, list->second));
        if (is_big_endian) std::ranges::reverse(digits);
        digits.copy(reinterpret_cast<char*>(&count), sizeof count);
      }
      take(count, table.fields[field].bytes);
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
  const bool has_faces = std::ranges::any_of(header.elements, [](const Element& element) {
    return (element.name == "face" || element.name == "tristrips") && element.table.count > 0;
  });

  // A mesh is gone through too, since assimp makes up what a short file lacks.
  std::string_view body = file.substr(header.bytes);
  const std::string text = is_text ? with_spaces(body) : "";
  CsvRows rows(text, ' ', header.lines + 1);
  std::optional<Points> points;
  for (const Element& element : header.elements) {
    if (element.name != "vertex" || (has_faces && !element.lists.empty())) {
      is_text ? skip_rows(element, rows) : skip_bytes(element, body, is_big_endian);
    } else if (!element.lists.empty() || points) {
      throw Error("its vertices have a list, or come twice. Save only x, y and z");
    } else if (is_text) {
      points = element.table.from_rows(rows);
    } else {
      points = element.table.from_bytes(body, is_big_endian, false);
      body.remove_prefix(element.table.count * element.table.row_bytes());
    }
  }
  require_end(rows);
  if (has_faces) return std::nullopt;
  if (!points) throw Error("it has no 'vertex' element");
  return points;
}

}  // namespace kinescope
