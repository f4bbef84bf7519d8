#include "engine/io/xml.hpp"

#include <algorithm>

#include "engine/io/size_limit.hpp"
#include "engine/io/text.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {

XmlFile::XmlFile(const std::filesystem::path& path, std::string_view root_name)
    : XmlFile(path, read_file(path, most_xml_bytes, "an XML file"), root_name) {}

XmlFile::XmlFile(std::filesystem::path path, std::string text, std::string_view root_name,
                 bool has_lines)
    : path_(std::move(path)), text_(std::move(text)), has_lines_(has_lines) {
  const pugi::xml_parse_result result = document_.load_buffer(text_.data(), text_.size());
  std::erase(text_, '\0');  // Offsets count UTF-8 bytes, whatever the file's encoding.
  if (!result) {
    throw Error("{}: this is not well-formed XML: {}.", line_at(result.offset),
                result.description());
  }
  if (root().name() != root_name) {
    throw Error("{}: the outermost element is <{}>, and it must be <{}>.", where(root()),
                root().name(), root_name);
  }
}

std::string XmlFile::line_at(std::ptrdiff_t offset) const {
  if (offset < 0 || !has_lines_) return path_;
  const std::string_view before = std::string_view(text_).substr(0, offset);
  return formatted("{}:{}", path_.string(), 1 + std::ranges::count(before, '\n'));
}

std::string XmlFile::where(pugi::xml_node element) const {
  std::string place = line_at(element.offset_debug());
  while (element && element.parent() != root()) element = element.parent();
  if (const pugi::xml_attribute name = element.attribute("name")) {
    place += formatted(": {} '{}'", element.name(), name.value());
  }
  return place;
}

std::vector<double> XmlFile::numbers(pugi::xml_node element, const char* attribute) const {
  const std::string_view text = element.attribute(attribute).value();
  std::vector<double> values;
  for (const std::string_view word : split(text)) {
    const std::optional<double> value = parse_number(word);
    if (!value) {
      const char* cure =
          text.find('$') < text.size()   ? "If the file is xacro, end its name in .xacro."
          : word.find(',') < word.size() ? "Use a point for decimals, and spaces between numbers."
                                         : "Write one such as 0.25.";
      throw Error("{}: in <{} {}=\"{}\">, '{}' is not a number. {}", where(element), element.name(),
                  attribute, text, word, cure);
    }
    values.push_back(*value);
  }
  return values;
}

}  // namespace kinescope
