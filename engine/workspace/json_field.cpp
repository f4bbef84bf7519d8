#include "engine/workspace/json_field.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <set>

#include "kernels/runtime/error.hpp"

namespace kinescope {

using Json = nlohmann::ordered_json;

Json parse_json(std::string_view text) {
  std::vector<std::set<std::string>> names;  // Of each object that is open.
  const auto check = [&](int depth, Json::parse_event_t event, const Json& parsed) {
    constexpr int deepest = 64;
    if (depth > deepest) throw Error("it is nested more than {} deep.", deepest);
    if (event == Json::parse_event_t::object_start) names.emplace_back();
    if (event == Json::parse_event_t::object_end) names.pop_back();
    if (event == Json::parse_event_t::key && !names.back().insert(parsed).second)
      throw Error("{} is given twice in one object. Remove one.", parsed.dump());
    return true;
  };
  try {
    return Json::parse(text, check);
  } catch (const Json::exception& error) {
    // It begins with the library's own code, in brackets.
    const std::string_view cause = error.what();
    throw Error("it is not valid JSON in UTF-8: {}.", cause.substr(cause.find(' ') + 1));
  }
}

void JsonField::refuse(std::string_view cause) const {
  throw Error("{}{}{}", place_, place_.empty() ? "" : ": ", cause);
}

void JsonField::expected(std::string_view what) const {
  refuse(formatted("it is {}, and must be {}.",
                   value_->is_object()  ? "an object"
                   : value_->is_array() ? formatted("a list of {}", value_->size())
                                        : value_->dump(),
                   what));
}

bool JsonField::is_null() const { return value_->is_null(); }

bool JsonField::flag() const {
  if (!value_->is_boolean()) expected("true or false");
  return *value_;
}

double JsonField::number(double low, double high) const {
  if (value_->is_number() && value_->get<double>() >= low && value_->get<double>() <= high)
    return *value_;
  expected(std::isinf(low)    ? "a number"
           : std::isinf(high) ? formatted("a number of {:g} or more", low)
                              : formatted("a number from {:g} to {:g}", low, high));
}

size_t JsonField::count(size_t low, size_t high) const {
  const double value = value_->is_number() ? value_->get<double>() : -1;
  if (value < low || value > high || value != std::floor(value))
    expected(formatted("a whole number from {} to {}", low, high));
  return value;
}

std::string JsonField::text() const {
  if (!value_->is_string()) expected("text in quotes");
  return *value_;
}

glm::dvec3 JsonField::vector(double largest) const {
  if (!value_->is_array() || value_->size() != 3) expected("a list of 3 numbers");
  glm::dvec3 numbers;
  for (int k = 0; const JsonField& item : items()) numbers[k++] = item.number(-largest, largest);
  return numbers;
}

std::vector<JsonField> JsonField::items() const {
  if (!value_->is_array()) expected("a list");
  std::vector<JsonField> all;
  for (const Json& item : *value_) all.emplace_back(item, formatted("{}[{}]", place_, all.size()));
  return all;
}

std::vector<std::pair<std::string, JsonField>> JsonField::members() const {
  if (!value_->is_object()) expected("an object");
  std::vector<std::pair<std::string, JsonField>> all;
  for (const auto& [name, value] : value_->get_ref<const Json::object_t&>())
    all.emplace_back(name, JsonField(value, place_.empty() ? name : place_ + '.' + name));
  return all;
}

std::optional<JsonField> JsonField::find(std::string_view name) const {
  for (const auto& [its_name, member] : members()) {
    if (its_name == name) return member;
  }
  return std::nullopt;
}

JsonField JsonField::at(std::string_view name) const {
  const std::optional<JsonField> member = find(name);
  if (!member) refuse(formatted(R"(it has no "{}".)", name));
  return *member;
}

void JsonField::require(std::string_view names) const {
  for (const std::string_view name : split(names)) at(name);
}

void JsonField::read(const Readers& readers) const {
  constexpr auto name_of = &std::pair<std::string_view, Reader>::first;
  for (const auto& [name, member] : members()) {
    if (std::ranges::count(readers, name, name_of) == 0)
      member.refuse(formatted("there is no such field. Use: {}.", join(readers, name_of)));
  }
  for (const auto& [name, reader] : readers) {
    if (const std::optional<JsonField> member = find(name)) reader(*member);
  }
}

}  // namespace kinescope
