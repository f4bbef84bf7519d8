#include "engine/scene/yaml_tree.hpp"

#include <algorithm>

#include "engine/io/files.hpp"
#include "engine/io/number_text.hpp"
#include "engine/io/text.hpp"

namespace kinescope {

using formats::YamlEvent;

namespace {

constexpr size_t most_bytes = 500'000'000;

/// The keys of the outermost map, up to the first fault or the end of the file's first part.
std::vector<std::string> early_keys(const std::filesystem::path& path) {
  std::vector<std::string> keys;
  int depth = 0;
  bool is_key = false;
  const auto listen = [&](formats::YamlEvent event, std::string_view text, size_t /*line*/) {
    using enum formats::YamlEvent;
    if (depth == 1 && event != end) is_key = !is_key;
    if (depth == 1 && event == scalar && is_key) keys.emplace_back(text);
    depth += event == end ? -1 : event == scalar ? 0 : 1;
    if (depth > 64) throw Error("it is nested too deep");
  };
  try {
    std::string head(1 << 16, '\0');
    head.resize(open_input(path).read(head.data(), std::ssize(head)).gcount());
    formats::feed_yaml(path, {head}, listen);
  } catch (const Error&) {
    return keys;
  }
  return keys;
}

}  // namespace

bool is_yaml_with_any_key(const std::filesystem::path& path, std::string_view keys) {
  const std::string extension = extension_of(path);
  if (extension != ".yaml" && extension != ".yml") return false;
  const std::vector<std::string> found = early_keys(path);
  return std::ranges::find_first_of(found, split(keys)) != found.end();
}

Error YamlFault::in_file(const std::filesystem::path& path) const {
  const std::string_view cause = what();
  return Error("{}, line {}: {}{}", path.string(), line, cause,
               cause.ends_with('.') || cause.ends_with('?') ? "" : ".");
}

YamlTree::YamlTree(const std::filesystem::path& path, std::string_view subject)
    : title_(formatted("the {}", subject)) {
  if (std::error_code error; std::filesystem::file_size(path, error) > most_bytes && !error) {
    throw Error("{}: it is over {} MB. Keep large meshes in files of their own.", path.string(),
                most_bytes / 1'000'000);
  }
  formats::feed_yaml(path, {read_file(path)}, std::bind_front(&YamlTree::add, this));
  if (nodes_.empty()) throw Error("{}: it holds no {}.", path.string(), subject);
}

void YamlTree::add(YamlEvent event, std::string_view text, size_t line) {
  if (event == YamlEvent::end) {
    nodes_[open_.back()].next = nodes_.size();
    return open_.pop_back();
  }
  // An echoed message ends in "---", which starts an empty document.
  if (open_.empty() && event == YamlEvent::scalar && text.empty()) return;
  if (open_.empty() && !nodes_.empty())
    throw Error("a second message starts here. Keep one in the file");
  if (text == "..." && !open_.empty() && nodes_[open_.back()].kind == YamlEvent::list)
    throw Error("a list is cut short with '...'. Give `ros2 topic echo` its --full-length");
  constexpr size_t deepest = 64;
  constexpr size_t most_nodes = 50'000'000;
  if (open_.size() == deepest) throw Error("it is nested more than {} deep", deepest);
  if (nodes_.size() == most_nodes || texts_.size() > most_bytes)
    throw Error("it has too many values. Keep large meshes in files of their own");

  if (event != YamlEvent::scalar) open_.push_back(nodes_.size());
  nodes_.emplace_back(event, line, nodes_.size() + 1, texts_.size(), text.size());
  texts_ += text;
}

YamlValue YamlTree::root() const { return {*this, 0, title_}; }

void YamlValue::refuse(std::string_view cause) const { throw YamlFault(node().line, cause); }

void YamlValue::expected(std::string_view what) const {
  if (!is_given()) refuse(formatted("'{}' is missing. Give {}", key_, what));
  refuse(formatted("'{}' has {} where it needs {}", key_,
                   is_map()              ? "a map"
                   : is(YamlEvent::list) ? "a list"
                                         : formatted("'{:.40}'", scalar()),
                   what));
}

std::string_view YamlValue::scalar() const {
  if (is_absent_) return {};
  return std::string_view(tree_->texts_).substr(node().text_first, node().text_size);
}

bool YamlValue::is_given() const {
  const std::string_view word = scalar();
  return is_map() || is(YamlEvent::list) || !(word.empty() || word == "~" || word == "null");
}

std::string_view YamlValue::text() const {
  if (is_map() || is(YamlEvent::list)) expected("a name");
  return scalar();
}

double YamlValue::number(double low, double high) const {
  const std::optional<double> value = parse_reading(scalar());
  if (value && *value >= low && *value <= high) return *value;
  expected(formatted("a number from {:.15g} to {:.15g}", low, high));
}

bool YamlValue::flag() const {
  const std::string word = lowered(scalar());
  if (word == "true" || word == "yes" || word == "1") return true;
  if (word == "false" || word == "no" || word == "0") return false;
  expected("true or false");
}

std::vector<YamlValue> YamlValue::items() const {
  std::vector<YamlValue> all;
  if (!is_given()) return all;
  if (!is(YamlEvent::list)) expected("a list, with a dash before each item");
  for (size_t item = index_ + 1; item < node().next; item = tree_->nodes_[item].next)
    all.push_back({*tree_, item, key_});
  return all;
}

std::vector<YamlValue> YamlValue::members() const {
  std::vector<YamlValue> all;
  if (!is_given()) return all;
  if (!is_map()) expected("a map");
  for (size_t key = index_ + 1; key < node().next; key = all.back().node().next)
    all.push_back({*tree_, key + 1, YamlValue(*tree_, key, key_).text()});
  return all;
}

YamlValue YamlValue::operator[](std::string_view key) const {
  const std::vector<YamlValue> all = members();
  if (const auto own = std::ranges::find(all, key, &YamlValue::key_); own != all.end()) return *own;
  if (const auto merge = std::ranges::find(all, "<<", &YamlValue::key_); merge != all.end()) {
    for (const YamlValue& map : merge->merged()) {
      if (const YamlValue found = map[key]; !found.is_absent_) return found;
    }
  }
  return {*tree_, index_, key, true};
}

const YamlValue& YamlValue::with_keys(std::string_view known) const {
  const std::vector<std::string_view> keys = split(known, " ");
  std::vector<std::string_view> seen;
  for (const YamlValue& member : members()) {
    const YamlValue key(*tree_, member.index_ - 1, key_);
    if (std::ranges::count(seen, member.key_) > 0)
      key.refuse(formatted("'{}' is given twice in one map. Is a dash missing?", member.key_));
    seen.push_back(member.key_);
    if (member.key_ == "<<") {
      for (const YamlValue& map : member.merged()) map.with_keys(known);
    } else if (std::ranges::count(keys, member.key_) == 0) {
      key.refuse(
          formatted("'{:.40}' is not a key of '{}'. Use: {}", member.key_, key_, join(keys)));
    }
  }
  return *this;
}

}  // namespace kinescope
