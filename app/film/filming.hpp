#pragma once

#include <condition_variable>
#include <future>
#include <mutex>

#include "app/film/film.hpp"

namespace kinescope {

/// A film that the window makes, a picture in each of its frames, while a worker writes it. It has
/// its own copy of the workspace, so the user can go on editing.
class Filming {
 public:
  Filming(Film film, const Workspace& workspace, const KernelConfig& config);
  ~Filming() { cancel(); }

  /// Draws a picture if the worker awaits one. Once it is over, it returns what to tell the user,
  /// or throws Error.
  std::optional<std::string> advance();
  void cancel() { stop_.request_stop(); }

  const Film& film() const { return film_; }
  double share_done() const { return share_done_; }

 private:
  size_t write(const Workspace& workspace, const KernelConfig& config);
  Image await_picture(double time);

  Film film_;
  Renderer renderer_;
  std::optional<Preview> preview_;  ///< The worker makes it before it asks for a picture.
  std::atomic<double> share_done_ = 0;
  std::stop_source stop_;
  std::mutex mutex_;
  std::condition_variable_any drawn_;
  std::optional<double> wanted_time_;
  std::optional<Image> picture_;
  std::future<size_t> count_;  ///< Last, so that the worker ends before the rest goes.
};

}  // namespace kinescope
