#include "app/film/matroska.hpp"

#include <bit>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <ostream>

#include "engine/io/files.hpp"
#include "engine/io/jpeg.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

using std::string;
using std::uint64_t;

// Elements, as the standard names them.
enum Id : std::uint32_t {
  ebml = 0x1A45DFA3,
  doc_type = 0x4282,
  doc_type_version = 0x4287,
  doc_type_read_version = 0x4285,
  padding = 0xEC,
  segment = 0x18538067,
  seek_head = 0x114D9B74,
  seek = 0x4DBB,
  seek_id = 0x53AB,
  seek_position = 0x53AC,
  info = 0x1549A966,
  timestamp_scale = 0x2AD7B1,
  muxing_app = 0x4D80,
  writing_app = 0x5741,
  duration = 0x4489,
  tracks = 0x1654AE6B,
  track_entry = 0xAE,
  track_number = 0xD7,
  track_uid = 0x73C5,
  track_type = 0x83,
  codec_id = 0x86,
  default_duration = 0x23E383,
  video = 0xE0,
  pixel_width = 0xB0,
  pixel_height = 0xBA,
  cluster = 0x1F43B675,
  timestamp = 0xE7,
  simple_block = 0xA3,
  cues = 0x1C53BB6B,
  cue_point = 0xBB,
  cue_time = 0xB3,
  cue_track_positions = 0xB7,
  cue_track = 0xF7,
  cue_cluster_position = 0xF1,
};

constexpr uint64_t unknown_size = (uint64_t{1} << 56) - 1;

string big_endian(uint64_t value, int count = 8) {
  string bytes;
  while (count-- > 0) bytes += static_cast<char>(value >> (8 * count));
  return bytes;
}

string bytes_of(Id id) { return big_endian(id, (std::bit_width<uint64_t>(id) + 7) / 8); }

// Sizes and numbers all take eight bytes, so that the head keeps its length when it is rewritten.
string opening(Id id, uint64_t size) { return bytes_of(id) + '\1' + big_endian(size, 7); }
string element(Id id, const string& body) { return opening(id, body.size()) + body; }
string element(Id id, uint64_t number) { return element(id, big_endian(number)); }

/// The element, or padding of its length.
string if_known(bool is_known, const string& whole) {
  return is_known ? whole : element(padding, string(whole.size() - opening(padding, 0).size(), 0));
}

/// A head, a cluster for each picture, and an index. Times are in milliseconds.
class Muxer {
 public:
  Muxer(double rate, int quality) : rate_(rate), quality_(quality) {}

  /// The first comes with the head.
  string bytes_for(const Image& picture, double seconds) {
    string bytes;
    if (end_ == 0) {
      width_ = picture.width;
      height_ = picture.height;
      end_ = description().size();
      bytes = head();
    }
    time_ = std::llround(1e3 * seconds);
    if (time_ >= next_cue_) {
      next_cue_ = time_ + 1000;
      index_ += element(cue_point,
                        element(cue_time, time_) +
                            element(cue_track_positions,
                                    element(cue_track, 1) + element(cue_cluster_position, end_)));
    }
    const string key_frame_of_track_1("\x81\0\0\x80", 4);
    const string body = element(
        cluster, element(timestamp, time_) +
                     element(simple_block, key_frame_of_track_1 + encode_jpeg(picture, quality_)));
    end_ += body.size();
    return bytes + body;
  }

  /// From then on the head is whole.
  string close() {
    if (end_ == 0) throw Error("it has no pictures");
    is_closed_ = true;
    return element(cues, index_);
  }

  string head() const {
    const uint64_t size = is_closed_ ? end_ + element(cues, index_).size() : unknown_size;
    return element(ebml, element(doc_type, "matroska") + element(doc_type_version, 2) +
                             element(doc_type_read_version, 2)) +
           opening(segment, size) + description();
  }

 private:
  string description() const {
    const string way_to_index =
        element(seek, element(seek_id, bytes_of(cues)) + element(seek_position, end_));
    const string length = element(duration, std::bit_cast<uint64_t>(time_ + 1e3 / rate_));
    const string track =
        element(track_number, 1) + element(track_uid, 1) + element(track_type, 1) +
        element(codec_id, "V_MJPEG") + element(default_duration, std::llround(1e9 / rate_)) +
        element(video, element(pixel_width, width_) + element(pixel_height, height_));
    return if_known(is_closed_, element(seek_head, way_to_index)) +
           element(info, element(timestamp_scale, 1'000'000) + element(muxing_app, "Kinescope") +
                             element(writing_app, "Kinescope") + if_known(is_closed_, length)) +
           element(tracks, element(track_entry, track));
  }

  double rate_;
  int quality_;
  uint64_t width_ = 0, height_ = 0;
  uint64_t end_ = 0;  ///< Of the last cluster, in the segment.
  uint64_t time_ = 0, next_cue_ = 0;
  string index_;
  bool is_closed_ = false;
};

}  // namespace

void write_matroska(const std::filesystem::path& path, double rate, const PictureSource& source) {
  write_file(path, [&](std::ostream& file) {
    Muxer muxer(rate, 85);
    source([&](const Image& picture, double time) {
      if (!(file << muxer.bytes_for(picture, time))) throw Error("{}", std::strerror(errno));
    });
    file << muxer.close();
    file.seekp(0) << muxer.head();
  });
}

void stream_matroska(const std::function<void(std::string_view)>& send, double rate,
                     const PictureSource& source) {
  Muxer muxer(rate, 95);
  source([&](const Image& picture, double time) { send(muxer.bytes_for(picture, time)); });
}

}  // namespace kinescope
