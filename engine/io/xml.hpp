#pragma once

#include <pugixml.hpp>

#include <filesystem>
#include <string>
#include <vector>

namespace kinescope {

/// Empty if it has none.
inline const char* name_of(pugi::xml_node element) { return element.attribute("name").value(); }

/// A parsed XML file that can say where each element came from.
class XmlFile {
 public:
  /// Throws Error unless the file is XML with a root element of that name.
  XmlFile(const std::filesystem::path& path, std::string_view root_name);
  /// Of bytes already read. Those that a program made of the file have no lines worth naming.
  XmlFile(std::filesystem::path path, std::string text, std::string_view root_name,
          bool has_lines = true);

  const std::filesystem::path& path() const { return path_; }
  pugi::xml_node root() const { return document_.document_element(); }

  /// "arm.urdf:12: link 'wrist'", naming the root's child that holds the element.
  std::string where(pugi::xml_node element) const;
  /// An attribute's numbers, which may be infinite. Throws Error on any other word.
  std::vector<double> numbers(pugi::xml_node element, const char* attribute) const;

 private:
  std::string line_at(std::ptrdiff_t offset) const;

  std::filesystem::path path_;
  std::string text_;
  bool has_lines_;
  pugi::xml_document document_;
};

}  // namespace kinescope
