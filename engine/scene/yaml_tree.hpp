#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "engine/formats/yaml_events.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {

/// What is wrong with a value. Its catcher adds the file and the object.
struct YamlFault : Error {
  YamlFault(size_t its_line, std::string_view cause) : Error("{}", cause), line(its_line) {}

  Error in_file(const std::filesystem::path& path) const;

  size_t line;
};

/// Whether a file's outermost map has, early on, one of these, which are separated by spaces. It
/// never throws.
bool is_yaml_with_any_key(const std::filesystem::path& path, std::string_view keys);

class YamlValue;

/// A file's one document. It is flat, as a mesh has millions of values, and yaml-cpp takes half a
/// kilobyte for each.
class YamlTree {
 public:
  /// Throws Error, naming the line.
  YamlTree(const std::filesystem::path& path, std::string_view subject);

  YamlValue root() const;

 private:
  friend YamlValue;

  struct Node {
    formats::YamlEvent kind;
    std::uint32_t line;
    std::uint32_t next;  ///< The first node that is not inside it.
    std::uint32_t text_first;
    std::uint32_t text_size;
  };

  void add(formats::YamlEvent event, std::string_view text, size_t line);

  std::string title_;
  std::deque<Node> nodes_;
  std::string texts_;
  std::vector<size_t> open_;
};

/// A place in a tree. One that is absent or null reads as an empty list, map or text. Whatever is
/// wrong with it is a YamlFault.
class YamlValue {
 public:
  [[noreturn]] void refuse(std::string_view cause) const;

  bool is_given() const;
  bool is_map() const { return is(formats::YamlEvent::map); }
  std::string_view text() const;
  double number(double low, double high) const;
  bool flag() const;
  std::vector<YamlValue> items() const;
  /// A map's member, which may come from the maps that it merges with `<<`.
  YamlValue operator[](std::string_view key) const;
  /// Refuses a map that has a key twice, or any but these, which are separated by spaces.
  const YamlValue& with_keys(std::string_view known) const;

 private:
  friend YamlTree;

  YamlValue(const YamlTree& tree, size_t index, std::string_view key, bool is_absent = false)
      : tree_(&tree), index_(index), key_(key), is_absent_(is_absent) {}

  const YamlTree::Node& node() const { return tree_->nodes_[index_]; }
  bool is(formats::YamlEvent kind) const { return !is_absent_ && node().kind == kind; }
  std::string_view scalar() const;
  std::vector<YamlValue> members() const;
  /// Of the value of `<<`.
  std::vector<YamlValue> merged() const { return is_map() ? std::vector{*this} : items(); }
  [[noreturn]] void expected(std::string_view what) const;

  const YamlTree* tree_;
  size_t index_;          ///< For an absent one, its map's.
  std::string_view key_;  ///< The nearest above it.
  bool is_absent_;
};

}  // namespace kinescope
