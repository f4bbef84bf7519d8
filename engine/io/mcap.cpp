#include "engine/io/mcap.hpp"

#include <zlib.h>
#include <zstd.h>

#include <cerrno>
#include <cstring>
#include <memory>
#include <numeric>
#include <ostream>

#include "engine/io/bytes.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

using std::uint16_t, std::uint32_t, std::uint64_t;
using namespace std::string_view_literals;

constexpr std::string_view mcap_magic = "\x89MCAP0\r\n";
constexpr std::string_view chunk_compression = "zstd";

enum class Opcode : std::uint8_t {
  header = 1,
  footer,
  schema,
  channel,
  message,
  chunk,
  message_index,
  chunk_index,
  statistics = 0x0B,
  summary_offset = 0x0E,
  data_end,
};

/// Strings, arrays and maps all start with their length in bytes.
template <class... Field>
std::string packed(const Field&... fields) {
  std::string bytes;
  const auto append = [&]<class One>(const One& field) {
    if constexpr (std::is_scalar_v<One>) {
      append_bytes(bytes, field);
    } else {
      append_bytes(bytes, static_cast<uint32_t>(field.size()));
      bytes += field;
    }
  };
  (append(fields), ...);
  return bytes;
}

template <class... Field>
std::string record(Opcode opcode, const Field&... fields) {
  const std::string content = packed(fields...);
  return packed(opcode, uint64_t{content.size()}) + content;
}

uint32_t checksum(std::string_view bytes) {
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

}  // namespace

void McapChunk::add(uint16_t topic, uint32_t sequence, uint64_t time,
                    const std::function<void(std::string&)>& append) {
  if (records_.empty()) first_time_ = time;
  last_time_ = time;
  append_bytes(indices_[topic], time, uint64_t{records_.size()});
  uint64_t length = 0;
  append_bytes(records_, Opcode::message, length);
  const size_t content = records_.size();
  append_bytes(records_, topic, sequence, time, time);
  append(records_);
  length = records_.size() - content;
  std::memcpy(&records_[content - sizeof length], &length, sizeof length);
}

void McapChunk::seal() {
  plain_size_ = records_.size();
  checksum_ = checksum(records_);
  const size_t room = ZSTD_compressBound(plain_size_);
  const auto compressed = std::make_unique_for_overwrite<char[]>(room);
  const size_t size = ZSTD_compress(compressed.get(), room, records_.data(), plain_size_, 1);
  if (ZSTD_isError(size) != 0) throw Error("{}", ZSTD_getErrorName(size));
  records_.assign(compressed.get(), size);
}

McapWriter::McapWriter(std::ostream& stream, std::span<const McapTopic> topics)
    : stream_(stream), message_counts_(topics.size()) {
  std::map<std::string, uint16_t> schemas;
  for (uint16_t number = 1; const auto& [name, type, definition, qos] : topics) {
    const auto [schema, is_new] = schemas.emplace(type, schemas.size() + 1);
    if (is_new) schemas_ += record(Opcode::schema, schema->second, type, "ros2msg"sv, definition);
    channels_ += record(Opcode::channel, number++, schema->second, name, "cdr"sv,
                        packed("offered_qos_profiles"sv, qos));
  }
  schema_count_ = schemas.size();
  put(mcap_magic);
  put(record(Opcode::header, "ros2"sv, "Kinescope"sv) + schemas_ + channels_);
}

void McapWriter::put(std::string_view bytes) {
  if (!(stream_ << bytes)) throw Error("{}", std::strerror(errno));
  offset_ += bytes.size();
}

void McapWriter::write(const McapChunk& chunk) {
  if (chunk_count_++ == 0) first_time_ = chunk.first_time_;
  last_time_ = chunk.last_time_;
  const uint64_t start = offset_;
  const uint64_t size = chunk.records_.size();
  const std::string head = packed(chunk.first_time_, chunk.last_time_, chunk.plain_size_,
                                  chunk.checksum_, chunk_compression, size);
  put(packed(Opcode::chunk, head.size() + size) + head);
  put(chunk.records_);

  const uint64_t end = offset_;
  std::string index_offsets;
  for (const auto& [topic, index] : chunk.indices_) {
    append_bytes(index_offsets, topic, offset_);
    put(record(Opcode::message_index, topic, index));
    message_counts_[topic - 1] += index.size() / (2 * sizeof(uint64_t));
  }
  chunk_indices_ +=
      record(Opcode::chunk_index, chunk.first_time_, chunk.last_time_, start, end - start,
             index_offsets, offset_ - end, chunk_compression, size, chunk.plain_size_);
}

void McapWriter::finish() {
  constexpr uint32_t none = 0;
  put(record(Opcode::data_end, none));

  std::string counts;
  for (uint16_t topic = 1; const uint64_t count : message_counts_)
    append_bytes(counts, topic++, count);
  const std::string statistics =
      record(Opcode::statistics, std::reduce(message_counts_.begin(), message_counts_.end()),
             schema_count_, static_cast<uint32_t>(message_counts_.size()), none, none, chunk_count_,
             first_time_, last_time_, counts);

  std::string summary;
  std::string offsets;
  for (const std::string& group : {schemas_, channels_, statistics, chunk_indices_}) {
    offsets += record(Opcode::summary_offset, group.front(), offset_ + summary.size(),
                      uint64_t{group.size()});
    summary += group;
  }
  // The footer's last field is the checksum of all that comes before it, from the summary on.
  summary += offsets + record(Opcode::footer, offset_, offset_ + summary.size(), none);
  summary.resize(summary.size() - sizeof none);
  append_bytes(summary, checksum(summary));
  put(summary);
  put(mcap_magic);
}

}  // namespace kinescope
