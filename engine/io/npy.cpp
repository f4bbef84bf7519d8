#include "engine/io/npy.hpp"

#include <pugixml.hpp>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <regex>

#include "engine/io/text.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

static_assert(sizeof(wchar_t) == 4, "NumPy's strings are UTF-32.");

void reverse_each(std::span<std::byte> bytes, size_t size) {
  for (size_t i = 0; i < bytes.size(); i += size) std::ranges::reverse(bytes.subspan(i, size));
}

template <class From>
Array widened(const std::vector<size_t>& shape, const Buffer& data) {
  Array array(shape, Precision::f64);
  std::copy_n(reinterpret_cast<const From*>(data.data()), array.size(),
              array.values<double>().begin());
  return array;
}

/// From an array whose first axis varies fastest.
Array in_c_order(Array array, size_t axes) {
  const std::vector<size_t> shape = array.shape();
  // Its axes lie in memory last to first. Each swap takes the one in front to its place.
  for (size_t axis = axes; axis-- > 1;) {
    array.reshape({shape[axis], byte_count(std::span(shape).first(axis), 1),
                   byte_count(std::span(shape).subspan(axis + 1), 1)});
    array = array.with_axes_swapped();
  }
  array.reshape(shape);
  return array;
}

}  // namespace

size_t NpyHeader::element_bytes() const {
  return std::stoul(type.substr(2)) * (kind() == 'U' ? 4 : 1);
}

NpyHeader read_npy_header(const std::function<std::string(size_t)>& take) {
  const std::string magic = take(8);
  if (!magic.starts_with("\x93NUMPY")) throw Error("it is not a NumPy array");
  std::uint32_t length = 0;
  take(magic[6] == 1 ? 2 : 4).copy(reinterpret_cast<char*>(&length), sizeof length);
  const std::string text = take(length).substr(0, 1024);
  static const std::regex pattern(
      R"(\{'descr': *'([<>|][a-zA-Z]\d{0,6})', *'fortran_order': *(True|False), *)"
      R"('shape': *\(((?:\d{1,15}(?!\d),? *){0,32})\))");
  std::smatch match;
  if (!std::regex_search(text, match, pattern, std::regex_constants::match_continuous)) {
    throw Error("it is not a plain array of numbers or strings");
  }
  if (match[1].length() < 3) {
    throw Error(
        "it holds Python objects. Save it as numpy.array(values, dtype=float), or dtype=str");
  }
  NpyHeader header{match[1], match[2] == "True"};
  const std::string extents = match[3];
  for (const std::string_view extent : split(extents, ", ")) {
    header.shape.push_back(std::stoul(std::string(extent)));
  }
  return header;
}

std::string npy_preamble(std::string_view type, std::span<const size_t> shape) {
  constexpr size_t prefix_bytes = 10;
  std::string text = formatted("{{'descr': '{}', 'fortran_order': False, 'shape': {}, }}", type,
                               shape_text(shape));
  text.append(63 - (prefix_bytes + text.size()) % 64, ' ') += '\n';
  return formatted("\x93NUMPY\x01{}{}{}{}", '\0', static_cast<char>(text.size() & 0xFF),
                   static_cast<char>(text.size() >> 8), text);
}

Array decode_npy_numbers(const NpyHeader& header, Buffer data) {
  const bool is_complex = header.kind() == 'c';
  const size_t bytes = header.element_bytes() / (is_complex ? 2 : 1);
  if (header.type[0] == '>') reverse_each({data.data(), data.size()}, bytes);
  const std::string type = header.type.substr(1);
  Array array;
  if (type == "f2" || type == "f4" || type == "f8" || type == "c8" || type == "c16") {
    std::vector<size_t> shape = header.shape;
    if (is_complex) shape.push_back(2);
    array = Array(shape,
                  bytes == 2   ? Precision::f16
                  : bytes == 4 ? Precision::f32
                               : Precision::f64,
                  std::move(data));
    array.is_complex = is_complex;
  } else if (type == "u1") {
    array = Array(header.shape, Precision::u8, std::move(data));
  } else if (type == "b1") {
    array = widened<std::uint8_t>(header.shape, data);
  } else if (type == "i4") {
    array = widened<std::int32_t>(header.shape, data);
  } else if (type == "i8") {
    array = widened<std::int64_t>(header.shape, data);
  } else {
    throw Error("its type is {}. Save it as float32 or float64", header.type);
  }
  return header.fortran_order ? in_c_order(std::move(array), header.shape.size())
                              : std::move(array);
}

std::vector<std::string> decode_npy_texts(const NpyHeader& header, const Buffer& data) {
  const bool wide = header.type.starts_with("<U");
  if ((!wide && header.kind() != 'S') || header.shape.size() != 1) {
    throw Error("it must be a list of strings");
  }
  std::vector<std::string> texts;
  const size_t size = header.element_bytes();
  for (size_t first = 0; first < data.size(); first += size) {
    std::wstring padded(size / 4 + 1, L'\0');
    std::memcpy(padded.data(), data.data() + first, size);
    texts.emplace_back(wide ? pugi::as_utf8(padded.c_str())
                            : reinterpret_cast<const char*>(padded.data()));
  }
  return texts;
}

std::string encode_npy_texts(std::span<const std::string> texts) {
  size_t longest = 1;
  for (const std::string& text : texts) longest = std::max(longest, pugi::as_wide(text).size());
  std::string bytes = npy_preamble(formatted("<U{}", longest), std::array{texts.size()});
  for (const std::string& text : texts) {
    std::wstring padded = pugi::as_wide(text);
    padded.resize(longest);
    bytes.append(reinterpret_cast<const char*>(padded.data()), 4 * longest);
  }
  return bytes;
}

}  // namespace kinescope
