#include "engine/io/npz.hpp"

#include <zip.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <deque>
#include <ostream>

#include "engine/io/files.hpp"
#include "engine/io/npy.hpp"
#include "engine/io/text.hpp"
#include "kernels/runtime/error.hpp"
#include "kernels/runtime/profiler.hpp"

namespace kinescope {
namespace {

namespace fs = std::filesystem;

using Archive = std::unique_ptr<zip, decltype(&zip_discard)>;

zip_int64_t serve_stream(void* state, void* data, zip_uint64_t size, zip_source_cmd_t command) {
  std::ostream& stream = *static_cast<std::ostream*>(state);
  switch (command) {
    case ZIP_SOURCE_SUPPORTS:
      return ZIP_SOURCE_SUPPORTS_WRITABLE;
    case ZIP_SOURCE_WRITE:
      return stream.write(static_cast<const char*>(data), size) ? static_cast<zip_int64_t>(size)
                                                                : -1;
    case ZIP_SOURCE_SEEK_WRITE: {
      const auto [offset, whence] = *static_cast<const zip_source_args_seek*>(data);
      return stream.seekp(offset, static_cast<std::ios::seekdir>(whence)) ? 0 : -1;
    }
    case ZIP_SOURCE_TELL_WRITE:
      return stream.tellp();
    case ZIP_SOURCE_ERROR: {
      const zip_error_t error{.zip_err = ZIP_ER_WRITE, .sys_err = errno};
      return zip_error_to_data(&error, data, size);
    }
    default:
      return 0;  // There is nothing to read, and the stream's owner keeps or drops it.
  }
}

/// Given a path, libzip would write a file of its own beside it, which a kill would leave there.
Archive new_archive(std::ostream& stream) {
  zip_source_t* source = zip_source_function_create(serve_stream, &stream, nullptr);
  Archive archive(zip_open_from_source(source, ZIP_CREATE | ZIP_TRUNCATE, nullptr), zip_discard);
  if (!archive) throw std::bad_alloc();
  return archive;
}

Archive open_archive(const fs::path& path) {
  int code = 0;
  Archive archive(zip_open(path.c_str(), ZIP_RDONLY, &code), zip_discard);
  if (archive) return archive;
  zip_error_t error;
  zip_error_init_with_code(&error, code);
  const std::string reason = zip_error_strerror(&error);
  zip_error_fini(&error);
  throw Error("{}", reason);
}

/// One file in an archive, read from front to back.
class Member {
 public:
  Member(zip* archive, const std::string& name)
      : file_(zip_fopen(archive, name.c_str(), 0), zip_fclose) {
    zip_stat_t status;
    if (!file_ || zip_stat(archive, name.c_str(), 0, &status) != 0) {
      throw Error("{}", zip_strerror(archive));
    }
    left_ = status.size;
  }

  Buffer take(size_t size) {
    if (size > left_) throw Error("it ends early");
    Buffer bytes(Memory::pageable, size);
    left_ -= size;
    char spare = 0;
    // libzip compares the checksum only on a read past the end.
    if (std::cmp_not_equal(zip_fread(file_.get(), bytes.data(), size), size) ||
        (left_ == 0 && zip_fread(file_.get(), &spare, 1) != 0)) {
      throw Error("it is damaged ({})", zip_file_strerror(file_.get()));
    }
    return bytes;
  }

  std::string take_text(size_t size) {
    return {reinterpret_cast<const char*>(take(size).data()), size};
  }

 private:
  std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file_;
  size_t left_ = 0;
};

Buffer read_data(const NpyHeader& header, Member& member) {
  return member.take(byte_count(header.shape, header.element_bytes()));
}

/// The bytes must outlive the archive.
void add_member(zip* archive, const std::string& name, std::string& head, const Array& body = {}) {
  const std::array<zip_buffer_fragment_t, 2> fragments{
      {{reinterpret_cast<zip_uint8_t*>(head.data()), head.size()},
       {reinterpret_cast<zip_uint8_t*>(body.data()), body.bytes()}}};
  zip_source_t* source = zip_source_buffer_fragment(archive, fragments.data(), 2, 0);
  const auto index = zip_file_add(archive, (name + ".npy").c_str(), source, ZIP_FL_ENC_UTF_8);
  if (index < 0) zip_source_free(source);
  // Floats hardly compress, and trying takes far longer than computing them.
  if (index < 0 || zip_set_file_compression(archive, index, ZIP_CM_STORE, 0) != 0) {
    throw Error("{}", zip_strerror(archive));
  }
}

}  // namespace

NpzReader::NpzReader(fs::path path) : path_(std::move(path)) {
  try {
    archive_ = open_archive(path_);
  } catch (const Error& error) {
    throw Error("{}: cannot read it as an .npz, which numpy.savez writes: {}.", path_.string(),
                error.what());
  }
  for (zip_int64_t i = 0; i < zip_get_num_entries(archive_.get(), 0); ++i) {
    const char* member = zip_get_name(archive_.get(), i, 0);
    const std::string_view name = member != nullptr ? member : "";
    if (name.ends_with(".npy")) names_.emplace_back(name.substr(0, name.size() - 4));
  }
}

bool NpzReader::has(std::string_view name) const { return std::ranges::count(names_, name) > 0; }

template <class Decode>
auto NpzReader::read(const std::string& name, Decode decode) const {
  const profiler::Range range(profiler::Domain::work, "read an array");
  if (!has(name)) {
    throw Error("{}: it has no array named '{}', only: {}.", path_.string(), name, join(names_));
  }
  try {
    Member member(archive_.get(), name + ".npy");
    return decode(read_npy_header(std::bind_front(&Member::take_text, &member)), member);
  } catch (const Error& error) {
    throw Error("{}: cannot read '{}': {}.", path_.string(), name, error.what());
  }
}

std::vector<size_t> NpzReader::shape(const std::string& name) const {
  return read(name, [](const NpyHeader& header, Member&) { return header.shape; });
}

Array NpzReader::numbers(const std::string& name) const {
  Array array = numbers_or_bytes(name);
  return array.precision() == Precision::u8 ? array.converted_to(Precision::f64) : std::move(array);
}

Array NpzReader::numbers_or_bytes(const std::string& name) const {
  return read(name, [](const NpyHeader& header, Member& member) {
    return decode_npy_numbers(header, read_data(header, member));
  });
}

std::vector<std::string> NpzReader::texts(const std::string& name) const {
  return read(name, [](const NpyHeader& header, Member& member) {
    return decode_npy_texts(header, read_data(header, member));
  });
}

void write_npz(const fs::path& path, const NamedArrays& arrays, const NamedTexts& texts,
               const NamedArrays& flags) {
  write_file(path, [&](std::ostream& stream) {
    std::deque<std::string> heads;
    Archive archive = new_archive(stream);
    for (const auto& [name, array] : arrays) {
      if (array.is_complex && array.precision() == Precision::f16)
        throw Error("NumPy has no complex f16");
      const size_t parts = array.is_complex ? 2 : 1;
      const std::string type = array.precision() == Precision::u8
                                   ? "|u1"
                                   : formatted("<{}{}", array.is_complex ? 'c' : 'f',
                                               parts * size_of(array.precision()));
      const auto shape = std::span(array.shape()).first(array.shape().size() + 1 - parts);
      add_member(archive.get(), name, heads.emplace_back(npy_preamble(type, shape)), array);
    }
    for (const auto& [name, list] : texts) {
      add_member(archive.get(), name, heads.emplace_back(encode_npy_texts(list)));
    }
    for (const auto& [name, array] : flags) {
      std::string& bytes = heads.emplace_back(npy_preamble("|b1", array.shape()));
      for (const double flag : array.to_doubles()) bytes += static_cast<char>(flag != 0);
      add_member(archive.get(), name, bytes);
    }
    if (zip_close(archive.get()) != 0) throw Error("{}", zip_strerror(archive.get()));
    std::ignore = archive.release();  // Closing has freed it.
  });
}

}  // namespace kinescope
