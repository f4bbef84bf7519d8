#include "app/film/live_film.hpp"

#include <utility>

#include "app/film/encoder.hpp"
#include "engine/io/files.hpp"

namespace kinescope {
namespace {

namespace fs = std::filesystem;

void write_mp4(const fs::path& path, const PictureSource& source, const std::stop_token& stop) {
  replace_file(path, [&](const fs::path& temporary) {
    // Its first picture tells all, so ffmpeg need not gather more before it starts.
    Encoder encoder(formatted("-f matroska -probesize 32 -i pipe:0 -r {} -vf scale=out_range=tv "
                              "-pix_fmt yuv420p -preset veryfast -movflags +faststart -f mp4",
                              LiveFilm::rate),
                    temporary, stop);
    stream_matroska([&](std::string_view bytes) { encoder.send(bytes); }, LiveFilm::rate, source);
    encoder.finish();
  });
}

}  // namespace

LiveFilm::LiveFilm(const fs::path& path)
    : count_(std::async(std::launch::async, &LiveFilm::write, this, path)) {}

size_t LiveFilm::write(const fs::path& path) {
  size_t count = 0;
  const auto source = [&](const PictureSink& add) {
    for (Image picture;; ++count) {
      std::unique_lock lock(mutex_);
      changed_.wait(lock, [&] { return waiting_time_ || is_over_; });
      const std::optional<double> time = std::exchange(waiting_time_, std::nullopt);
      if (!time) return;
      std::swap(picture, waiting_);
      lock.unlock();
      add(picture, *time);
    }
  };
  extension_of(path) == ".mp4" ? write_mp4(path, source, stop_.get_token())
                               : write_matroska(path, rate, source);
  return count;
}

void LiveFilm::offer(Image& picture, double time) {
  const std::scoped_lock lock(mutex_);
  std::swap(picture, waiting_);
  waiting_time_ = time;
  changed_.notify_one();
}

bool LiveFilm::is_behind() {
  const std::scoped_lock lock(mutex_);
  return waiting_time_.has_value();
}

bool LiveFilm::has_failed() const {
  return count_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

/// An ffmpeg that is stuck must not keep the program from ending.
void LiveFilm::end() {
  if (!count_.valid()) return;
  {
    const std::scoped_lock lock(mutex_);
    is_over_ = true;
  }
  changed_.notify_one();
  if (count_.wait_for(std::chrono::minutes(5)) == std::future_status::timeout) stop_.request_stop();
}

size_t LiveFilm::finish() {
  end();
  return count_.get();
}

}  // namespace kinescope
