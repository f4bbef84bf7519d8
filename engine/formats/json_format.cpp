// RapidJSON does these only under NDEBUG. They run for each byte.
#define RAPIDJSON_FORCEINLINE __attribute__((always_inline))
#define RAPIDJSON_ASSERT(condition) static_cast<void>(sizeof(condition))

#include <nlohmann/json.hpp>
#include <rapidjson/encodedstream.h>
#include <rapidjson/error/en.h>
#include <rapidjson/istreamwrapper.h>
#include <rapidjson/reader.h>

#include "engine/formats/document.hpp"
#include "engine/formats/outgoing.hpp"
#include "engine/io/files.hpp"
#include "engine/io/number_text.hpp"
#include "engine/io/pipeline.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope::formats {
namespace {

// NOLINTBEGIN(readability-identifier-naming, bugprone-derived-method-shadowing-base-method)
/// RapidJSON's interface. Numbers and keys arrive as strings.
struct Events : rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Events> {
  DocumentReader& document;

  bool String(const char* text, size_t length, bool) {
    return document.scalar({text, length}), true;
  }
  bool Null() { return document.scalar("null"), true; }
  bool Bool(bool value) { return document.scalar(value ? "true" : "false"), true; }
  bool StartObject() { return document.begin_map(), true; }
  bool StartArray() { return document.begin_list(), true; }
  bool EndObject(size_t) { return document.end(), true; }
  bool EndArray(size_t) { return document.end(), true; }
};
// NOLINTEND(readability-identifier-naming, bugprone-derived-method-shadowing-base-method)

size_t line_at(const std::filesystem::path& path, size_t offset) {
  std::ifstream file = open_input(path);
  size_t line = 1;
  for (std::istreambuf_iterator<char> next(file), end; offset-- > 0 && next != end; ++next)
    line += *next == '\n';
  return line;
}

}  // namespace

Readings read_as_json(const Incoming& in) {
  // Python's json module writes NaN, and people leave comments and last commas.
  constexpr unsigned flags = rapidjson::kParseNumbersAsStringsFlag |
                             rapidjson::kParseNanAndInfFlag | rapidjson::kParseCommentsFlag |
                             rapidjson::kParseTrailingCommasFlag;
  std::ifstream file = open_input(in.path);
  std::vector<char> buffer(1 << 16);
  rapidjson::IStreamWrapper bytes(file, buffer.data(), buffer.size());
  rapidjson::EncodedInputStream<rapidjson::UTF8<>, rapidjson::IStreamWrapper> text(bytes);
  DocumentReader document(in);
  try {
    Events events{{}, document};
    if (const auto result = rapidjson::Reader().Parse<flags>(text, events); result.IsError()) {
      std::string cause = rapidjson::GetParseError_En(result.Code());
      cause.pop_back();
      throw Error("it is not JSON in UTF-8: {}", cause);
    }
  } catch (const TooLong&) {
    throw;
  } catch (const Error& error) {
    throw Error("{}, line {}: {}.", in.path.string(), line_at(in.path, bytes.Tell()), error.what());
  }
  return document.finish();
}

void write_as_json(Outgoing& out) {
  const nlohmann::json names = joint_names(out.tree(), out.joints);
  write_file(out.path, [&](std::ostream& stream) {
    const auto write_list = [&](const char* key, const auto& append_item) {
      stream << ",\n  \"" << key << "\": [";
      write_rows(stream, out.time.size(), [&](std::string& text, size_t sample) {
        text += sample > 0 ? ",\n    " : "\n    ";
        append_item(text, sample);
      });
      stream << "\n  ]";
    };
    stream << "{\n  \"joint_names\": " << names.dump();
    write_list("time",
               [&](std::string& text, size_t sample) { append_real(text, out.time[sample]); });
    for (const Field field : fields) {
      const std::vector<Coordinate> columns = coordinates_of(out.tree(), out.joints, field);
      write_list(field_names[field].array, [&](std::string& text, size_t sample) {
        const double* row = out.row(field, sample);
        append_reals(text, columns.size(), [&](size_t k) { return row[columns[k].index]; });
      });
    }
    stream << "\n}\n";
  });
}

}  // namespace kinescope::formats
