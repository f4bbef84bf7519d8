#include "tests/support/video.hpp"

#include <catch2/catch_test_macros.hpp>

#include <bit>

#include "engine/io/files.hpp"

namespace kinescope::test {
namespace {

std::uint64_t number_in(std::string_view bytes) {
  std::uint64_t number = 0;
  for (const unsigned char byte : bytes) number = (number << 8) | byte;
  return number;
}

/// Its leading zeros tell its length, and the one after them is not part of it.
std::uint64_t take_number(std::string_view& bytes) {
  const int length = 1 + std::countl_zero(static_cast<unsigned char>(bytes.at(0)));
  const std::uint64_t number = number_in(bytes.substr(0, length));
  bytes = bytes.substr(length);
  return number ^ (std::uint64_t{1} << (7 * length));
}

}  // namespace

Video::Video(const std::string& path) {
  const std::string file = read_file(path);
  for (std::string_view rest = file; !rest.empty();) {
    const std::uint64_t id = take_number(rest), size = take_number(rest);
    const bool is_segment_info_or_cluster = id == 0x8538067 || id == 0x549A966 || id == 0xF43B675;
    if (is_segment_info_or_cluster) continue;
    const std::string_view body = rest.substr(0, size);
    rest = rest.substr(size);
    if (id == 0x489) duration = std::bit_cast<double>(number_in(body)) / 1e3;
    if (id == 0x67) times.push_back(number_in(body) / 1e3);
    if (id == 0x23) pictures.emplace_back(body.substr(4));
  }
  REQUIRE(times.size() == pictures.size());
}

double difference_between(const Image& a, const Image& b) {
  REQUIRE((a.width == b.width && a.height == b.height));
  double sum = 0;
  const std::uint8_t *one = a.rgba.data(), *other = b.rgba.data();
  for (size_t i = 0, end = a.rgba.size(); i < end; ++i)
    sum += i % 4 < 3 ? std::abs(one[i] - other[i]) : 0;
  return sum / (3.0 * a.width * a.height);
}

}  // namespace kinescope::test
