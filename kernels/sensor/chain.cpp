#include "kernels/sensor/chain.hpp"

#include "kernels/runtime/size_class.hpp"
#include "kernels/runtime/timer.hpp"
#include "kernels/sensor/entries.hpp"

namespace kinescope::sensor {

/// A kernel, and the pass that it reads.
class PassKernel {
 public:
  PassKernel(const Pass& pass, KernelConfig config) : pass_(std::make_shared<Pass>(pass)) {
    config.batch = pass.output().pixels();
    kernel_ = prepare(pass_, config);
  }

  bool suits(const Pass& pass) const {
    return pass.recipe() == pass_->recipe() && pass.name() == pass_->name() &&
           size_class_of(pass.output().pixels()) == size_class_of(pass_->output().pixels());
  }

  void queue(const Pass& pass, const Picture& from, const Picture& to, const Stream& stream) {
    *pass_ = pass;
    kernel_->launch({std::array<const void*, 1>{from.data()}, std::array<void*, 1>{to.data()},
                     to.raster.pixels(), static_cast<size_t>(to.raster.width)},
                    stream);
  }

 private:
  std::shared_ptr<Pass> pass_;
  std::unique_ptr<Kernel> kernel_;
};

namespace {

/// With no outputs yet.
std::vector<Launch> launches_of(std::span<const Stage> stages, bool is_fused) {
  std::vector<Launch> launches;
  int room = 0;
  for (size_t i = 0; i < stages.size(); ++i) {
    if (!stages[i].is_on) continue;
    const Gather gather = gather_of(stages[i].kind);
    if (room == 0 || gather != Gather::pixel) {
      launches.push_back({i});
      room = is_fused && gather != Gather::blur ? most_fused : 1;
    }
    launches.back().last = i;
    --room;
  }
  return launches;
}

}  // namespace

ChainRunner::ChainRunner(KernelConfig config, Stream stream)
    : config_(std::move(config)), stream_(std::move(stream)) {}

ChainRunner::~ChainRunner() = default;

std::vector<Launch> ChainRunner::run(const Picture& input, std::span<const Stage> stages,
                                     bool is_fused, const NoiseKey& key) {
  constexpr size_t most_kept = 4 * most_stages;
  while (recent_.size() > most_kept) recent_.pop_back();
  const std::vector<Raster> rasters = rasters_of(input.raster, stages);
  std::vector<Launch> launches = launches_of(stages, is_fused);
  std::vector<Timer> timers;
  const Picture* from = &input;
  for (Launch& launch : launches) {
    const Pass pass(rasters[launch.first],
                    stages.subspan(launch.first, launch.last + 1 - launch.first), launch.first,
                    key);
    const auto found =
        std::ranges::find_if(recent_, [&](const PassKernel& kernel) { return kernel.suits(pass); });
    if (found == recent_.end()) {
      recent_.emplace_front(pass, config_);
    } else {
      recent_.splice(recent_.begin(), recent_, found);
    }
    launch.output = Picture::on(stream_, pass.output());
    timers.emplace_back(stream_).start();
    recent_.front().queue(pass, *from, launch.output, stream_);
    timers.back().stop();
    from = &launch.output;
  }
  for (size_t i = 0; i < launches.size(); ++i) launches[i].seconds = timers[i].seconds();
  return launches;
}

}  // namespace kinescope::sensor
