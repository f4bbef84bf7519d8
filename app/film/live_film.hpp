#pragma once

#include <condition_variable>
#include <future>
#include <mutex>

#include "app/film/matroska.hpp"

namespace kinescope {

/// A video that a worker writes as its pictures come. Only one picture ever waits, so a slow disk
/// or encoder costs pictures, and neither memory nor the window's time.
class LiveFilm {
 public:
  static constexpr double rate = 30;

  /// An .mp4 goes through ffmpeg, and any other name is Matroska.
  explicit LiveFilm(const std::filesystem::path& path);
  ~LiveFilm() { end(); }

  /// Takes the picture, in place of any that still waits, and leaves memory for the next in it.
  void offer(Image& picture, double time);
  bool is_behind();
  bool has_failed() const;
  /// Waits for the file, and returns its number of pictures. Throws Error, and any earlier file is
  /// then as it was.
  size_t finish();

 private:
  size_t write(const std::filesystem::path& path);
  void end();

  std::stop_source stop_;
  std::mutex mutex_;
  std::condition_variable changed_;
  Image waiting_;
  std::optional<double> waiting_time_;
  bool is_over_ = false;
  std::future<size_t> count_;  ///< Last, so that the worker ends before the rest goes.
};

}  // namespace kinescope
