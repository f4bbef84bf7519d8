#pragma once

#include <cstdint>
#include <functional>
#include <iosfwd>
#include <map>
#include <span>
#include <string>
#include <vector>

// The MCAP container, with chunks, indices and a summary: mcap.dev/spec.

namespace kinescope {

/// A ROS 2 topic. Its number is its place in the writer's list, from 1: rosbags passes over a
/// channel 0.
struct McapTopic {
  std::string name;
  std::string type;
  std::string definition;  ///< The type's .msg text, and that of each type in it.
  std::string qos;         ///< As rosbag2 records it.
};

/// A run of messages. Several can be filled and sealed at once, on different threads.
class McapChunk {
 public:
  /// `append` adds the message's bytes. Times are in nanoseconds, and must not fall.
  void add(std::uint16_t topic, std::uint32_t sequence, std::uint64_t time,
           const std::function<void(std::string&)>& append);
  /// Compresses it, after the last message.
  void seal();

 private:
  friend class McapWriter;

  std::string records_;
  std::map<std::uint16_t, std::string> indices_;  ///< By topic: each message's time and offset.
  std::uint64_t first_time_ = 0;
  std::uint64_t last_time_ = 0;
  std::uint64_t plain_size_ = 0;
  std::uint32_t checksum_ = 0;
};

class McapWriter {
 public:
  McapWriter(std::ostream& stream, std::span<const McapTopic> topics);

  /// Takes sealed chunks, in order of time.
  void write(const McapChunk& chunk);
  void finish();

 private:
  void put(std::string_view bytes);

  std::ostream& stream_;
  std::uint64_t offset_ = 0;
  std::string schemas_, channels_, chunk_indices_;
  std::vector<std::uint64_t> message_counts_;  ///< By topic.
  std::uint16_t schema_count_ = 0;
  std::uint32_t chunk_count_ = 0;
  std::uint64_t first_time_ = 0;
  std::uint64_t last_time_ = 0;
};

}  // namespace kinescope
