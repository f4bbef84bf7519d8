#include "app/film/filming.hpp"

#include "kernels/runtime/error.hpp"

namespace kinescope {

Filming::Filming(Film film, const Workspace& workspace, const KernelConfig& config)
    : film_(std::move(film)),
      count_(std::async(std::launch::async, &Filming::write, this, workspace, config)) {}

size_t Filming::write(const Workspace& workspace, const KernelConfig& config) {
  const std::vector<double> times =
      film_.times(preview_.emplace(workspace, config).timed().duration());
  const auto picture = [&](size_t k) {
    share_done_ = 1.0 * k / times.size();
    return await_picture(times[k]);
  };
  write_film(film_.path, {times.size(), film_.rate(), picture}, stop_.get_token());
  return times.size();
}

Image Filming::await_picture(double time) {
  std::unique_lock lock(mutex_);
  wanted_time_ = time;
  drawn_.wait(lock, stop_.get_token(), [&] { return picture_.has_value(); });
  if (stop_.stop_requested()) throw Error("it was stopped");
  return *std::exchange(picture_, std::nullopt);
}

std::optional<std::string> Filming::advance() {
  if (count_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
    const std::string output = output_of(film_.path);
    try {
      return formatted("Wrote {}, with {} pictures.", output, count_.get());
    } catch (const Error&) {
      if (!stop_.stop_requested()) throw;
      return formatted("The export was stopped, so {} was not written.", output);
    }
  }
  const std::scoped_lock lock(mutex_);
  if (const std::optional<double> time = std::exchange(wanted_time_, std::nullopt)) {
    picture_ = film_.picture(renderer_, *preview_, *time);
    drawn_.notify_one();
  }
  return std::nullopt;
}

}  // namespace kinescope
