#pragma once

#include <glm/vec3.hpp>
#include <nlohmann/json_fwd.hpp>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "engine/io/text.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {

/// Throws Error on bad syntax, and on a name that an object has twice.
nlohmann::ordered_json parse_json(std::string_view text);

/// A value in a JSON document. Whatever is wrong with it is an Error that names its place.
class JsonField {
 public:
  using Reader = std::function<void(const JsonField&)>;
  using Readers = std::vector<std::pair<std::string_view, Reader>>;

  explicit JsonField(const nlohmann::ordered_json& value, std::string place = {})
      : value_(&value), place_(std::move(place)) {}

  /// Such as "move.waypoints[2].pause".
  const std::string& place() const { return place_; }
  [[noreturn]] void refuse(std::string_view cause) const;

  bool is_null() const;
  bool flag() const;
  double number(double low, double high) const;
  size_t count(size_t low, size_t high) const;
  std::string text() const;
  glm::dvec3 vector(double largest) const;
  std::vector<JsonField> items() const;
  std::vector<std::pair<std::string, JsonField>> members() const;
  std::optional<JsonField> find(std::string_view name) const;
  /// Refuses an object that lacks it.
  JsonField at(std::string_view name) const;
  /// The same, for each of several names with spaces between.
  void require(std::string_view names) const;

  /// Hands each member that is there to its reader, in the readers' order. It refuses any other.
  void read(const Readers& readers) const;

  /// Runs `action`, and gives what it throws this place.
  template <class Action>
  auto blame(Action action) const {
    try {
      return action();
    } catch (const Error& error) {
      refuse(error.what());
    }
  }

  /// The one of `values` that `to_string` gives this word for.
  template <class Values>
  auto choice(const Values& values) const {
    const auto word_for = [](auto value) { return to_string(value); };
    for (const auto value : values) {
      if (word_for(value) == text()) return value;
    }
    expected("one of " + join(values, word_for));
  }

 private:
  [[noreturn]] void expected(std::string_view what) const;

  const nlohmann::ordered_json* value_;
  std::string place_;
};

}  // namespace kinescope
