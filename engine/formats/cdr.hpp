#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "engine/io/bytes.hpp"

namespace kinescope::formats {

inline constexpr std::int64_t nanoseconds_in_a_second = 1'000'000'000;

/// Appends one ROS 2 message, in little-endian CDR.
class Cdr {
 public:
  explicit Cdr(std::string& bytes) : bytes_(bytes) {
    append_bytes(bytes_, '\0', '\1', '\0', '\0');
    start_ = bytes_.size();
  }

  /// Each number is aligned to its size.
  template <class Number>
  void number(Number value) {
    if (const size_t padding = (start_ - bytes_.size()) % sizeof value)
      bytes_.append(padding, '\0');
    append_bytes(bytes_, value);
  }

  /// What a sequence starts with.
  void count(size_t items) { number<std::uint32_t>(items); }

  void text(std::string_view value) {
    count(value.size() + 1);
    bytes_.append(value) += '\0';
  }

  void bytes(std::span<const std::byte> values) {
    count(values.size());
    bytes_.append(reinterpret_cast<const char*>(values.data()), values.size());
  }

  /// A Time or a Duration.
  void time(std::int64_t nanoseconds) {
    number<std::int32_t>(nanoseconds / nanoseconds_in_a_second);
    number<std::uint32_t>(nanoseconds % nanoseconds_in_a_second);
  }

  void header(std::int64_t stamp, std::string_view frame = "") {
    time(stamp);
    text(frame);
  }

  void texts(std::span<const std::string> values) {
    count(values.size());
    for (const std::string& value : values) text(value);
  }

  template <class ValueAt>
  void reals(size_t size, const ValueAt& value_at) {
    count(size);
    for (size_t k = 0; k < size; ++k) number<double>(value_at(k));
  }

 private:
  std::string& bytes_;
  size_t start_ = 0;
};

}  // namespace kinescope::formats
