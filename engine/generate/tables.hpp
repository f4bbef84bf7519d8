#pragma once

#include <map>
#include <string>
#include <vector>

#include "engine/generate/literals.hpp"
#include "kernels/portable/blueprint.hpp"

namespace kinescope::generate {

/// A header's constant data, which both devices read. Equal tables are written once.
class Tables {
 public:
  /// Past this, compilers take minutes and gigabytes.
  static constexpr size_t most_bytes = 32 << 20;

  /// Each of these gives the expression for what it adds.
  template <class Range, class TextOf>
  std::string array(std::string_view type, const Range& values, TextOf text_of) {
    std::string list;
    for (size_t line = 0; const auto& value : values) {
      if (list.size() >= line) line = (list += "\n   ").size() + 80;
      list.append(" ").append(text_of(value)) += ',';
      check_size(list.size());
    }
    return list.empty() ? "nullptr" : add(type, "[]", '{' + list + '}');
  }
  std::string integers(std::span<const int> values);
  /// A plan's WorldRecord, with all that it points to.
  std::string world(const lanes::Plan& plan, const Subject& subject);

  const std::string& text() const { return text_; }

 private:
  std::string add(std::string_view type, std::string_view extent, const std::string& value);
  void check_size(size_t more) const;

  std::map<std::string, std::string> names_;  ///< By a digest of the type and the value.
  std::string text_;
};

}  // namespace kinescope::generate
