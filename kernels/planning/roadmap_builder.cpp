#include "kernels/planning/roadmap_builder.hpp"

#include "kernels/runtime/cpu_workers.hpp"
#include "kernels/runtime/cuda_check.hpp"
#include "kernels/runtime/gpu_library.hpp"
#include "kernels/runtime/profiler.hpp"
#include "kernels/runtime/registry.hpp"
#include "kernels/runtime/typed_buffer.hpp"
#include "kernels/runtime/vector_loops.hpp"

namespace kinescope {
namespace {

// clang-format off
#include "kernels/planning/random.cuh"
#include "kernels/planning/roadmap.cuh"

constexpr std::string_view steps_text =
#include "kernels/planning/random.cuh.inc"
#include "kernels/planning/roadmap.cuh.inc"
    ;
// clang-format on

enum Step { drawing, neighbouring, probing, judging };
constexpr std::array step_names{"draw_sample", "find_neighbours", "place_probe", "judge_edge"};

constexpr int most_samples_a_milestone = 64;
/// Of the configurations that are tested at once.
constexpr int most_trial_floats = 1 << 24;

}  // namespace

class RoadmapBuilder::State {
 public:
  State(const Quest& quest, const KernelConfig& config)
      : stream_(config.device, {.name = "roadmap"}),
        verdict_(find_kernel("collision-verdict")
                     .prepare({.tree = quest.tree, .world = quest.world}, config)),
        workers_(config.threads),
        width_(quest.start.size()) {
    if (config.device == Device::cpu) return;
    library_.emplace(cuda_source(), config.cache_folder);
    for (size_t step = 0; step < step_names.size(); ++step)
      kernels_[step] = library_->kernel(formatted("{}_kernel", step_names[step]).c_str());
  }

  std::optional<Milestones> build(const Quest& quest, int wanted,
                                  const PathFinder::IsOver& is_over) {
    verdict_->follow({.tree = quest.tree, .world = quest.world});
    Milestones found{sample(quest, wanted, is_over), {}};
    const int count = found.rows.size() / width_;
    upload(found.rows, count);
    neighbours_.resize(size_t{edges_each} * count);
    in_slices(count, library_ ? 16384 : 256, count, is_over,
              [&](int first, int size) { launch<neighbouring>(first, size); });
    const int probes = probes_each();
    in_slices(edges_each * count, first_trials() / probes, most_trials() / probes, is_over,
              [&](int first, int size) {
                make_room(size * probes);
                launch<probing>(first, size * probes);
                test_trials();
                launch<judging>(first, size);
              });
    if (is_over()) return std::nullopt;

    std::vector<int> neighbours(neighbours_.size());
    neighbours_.copy_to(neighbours);
    found.edges.reserve(neighbours.size());
    for (int edge = 0; edge < edges_each * count; ++edge) {
      if (neighbours[edge] != edge / edges_each)
        found.edges.push_back({edge / edges_each, neighbours[edge]});
    }
    return found;
  }

 private:
  int probes_each() const { return library_ ? 16 : 4; }
  int first_trials() const { return library_ ? 1 << 16 : 1 << 9; }
  int most_trials() const { return most_trial_floats / width_; }

  /// Works through items a few milliseconds' worth at a time. `work` may lower `count`.
  void in_slices(const int& count, int size, int most, const PathFinder::IsOver& is_over,
                 const std::function<void(int first, int size)>& work) const {
    for (int first = 0; first < count && !is_over();) {
      size = std::min({size, most, count - first});
      const double begin = profiler::now();
      work(first, size);
      stream_.synchronize();
      first += size;
      const double seconds = profiler::now() - begin;
      size = seconds < 0.002 ? 4 * size : seconds > 0.01 ? (size + 1) / 2 : size;
    }
  }

  /// The first of a fixed sequence that are free.
  std::vector<float> sample(const Quest& quest, int wanted, const PathFinder::IsOver& is_over) {
    std::vector<float> box(quest.lower.begin(), quest.lower.end());
    box.insert(box.end(), quest.upper.begin(), quest.upper.end());
    box_.copy_from(box);
    std::vector<float> rows, trials, collides;
    const size_t full = size_t(wanted) * width_;
    int samples = std::min<size_t>(size_t{most_samples_a_milestone} * wanted, INT_MAX / width_);
    in_slices(samples, first_trials(), std::min(2 * wanted, most_trials()), is_over,
              [&](int first, int size) {
                make_room(size);
                launch<drawing>(first * width_, size * width_);
                test_trials();
                trials.resize(trials_.size());
                collides.resize(size);
                trials_.queue_copy_to(trials);
                collides_.copy_to(collides);
                for (size_t i = 0; i < collides.size() && rows.size() < full; ++i) {
                  if (collides[i] == 0)
                    rows.insert(rows.end(), &trials[i * width_], &trials[i * width_] + width_);
                }
                if (rows.size() == full) samples = 0;
              });
    return rows;
  }

  void upload(const std::vector<float>& rows, int count) {
    std::vector<float> blocks(size_t(count + milestone_block) * width_);
    for (int i = 0; i < count; ++i) {
      for (int k = 0; k < width_; ++k) blocks[place_of(width_, i, k)] = rows[i * width_ + k];
    }
    milestones_.copy_from(blocks);
  }

  void make_room(size_t trials) {
    trials_.resize(trials * width_);
    collides_.resize(trials);
    pairs_.resize(2 * trials);
  }

  void test_trials() {
    verdict_->launch({std::array<const void*, 1>{trials_.data()},
                      std::array<void*, 2>{collides_.data(), pairs_.data()}, collides_.size()},
                     stream_);
  }

  template <Step Which>
  void launch(int first, int count) const {
    const profiler::Range range(profiler::Domain::kernel, step_names[Which], stream_);
    Survey survey{width_,
                  probes_each(),
                  first,
                  count,
                  box_.data(),
                  milestones_.data(),
                  neighbours_.data(),
                  trials_.data(),
                  collides_.data()};
    if (library_) {
      // There are few milestones, and each is long work, so small blocks spread them widest.
      constexpr int threads = Which == neighbouring ? 32 : 256;
      void* argument = &survey;
      CUDA_CHECK(cudaLaunchKernel, kernels_[Which], (count + threads - 1) / threads, threads,
                 &argument, 0, stream_.handle());
      return;
    }
    workers_.split(count, Which == neighbouring ? 256 : 1 << 14, [&](size_t begin, size_t end) {
      run_with(cpu_info().instructions, [&] {
        constexpr auto step =
            std::array{draw_sample, find_neighbours, place_probe, judge_edge}[Which];
        for (size_t item = begin; item < end; ++item) step(survey, static_cast<int>(item));
      });
    });
  }

  Stream stream_;
  std::unique_ptr<Kernel> verdict_;
  CpuWorkers workers_;
  int width_;
  std::optional<GpuLibrary> library_;
  std::array<const void*, step_names.size()> kernels_{};

  Memory memory_ = own_memory(stream_.device());
  TypedBuffer<float> box_{memory_, stream_}, milestones_{memory_, stream_};
  TypedBuffer<int> neighbours_{memory_, stream_};
  TypedBuffer<float> trials_{memory_, stream_}, collides_{memory_, stream_},
      pairs_{memory_, stream_};
};

RoadmapBuilder::RoadmapBuilder(const Quest& quest, KernelConfig config) {
  config.precision = Precision::f32;
  state_ = std::make_unique<State>(quest, config);
}

RoadmapBuilder::~RoadmapBuilder() = default;

std::optional<Milestones> RoadmapBuilder::build(const Quest& quest, size_t count,
                                                const PathFinder::IsOver& is_over) {
  const profiler::Range range(profiler::Domain::work, "build a roadmap");
  return state_->build(quest, static_cast<int>(count), is_over);
}

CompileRequest RoadmapBuilder::cuda_source() {
  std::string source(steps_text);
  for (const char* name : step_names) {
    source += formatted(R"(
extern "C" __global__ void {0}_kernel(const __grid_constant__ Survey survey) {{
  const int item = blockIdx.x * blockDim.x + threadIdx.x;
  if (item < survey.count) {0}(survey, item);
}}
)",
                        name);
  }
  return {.source = source, .is_relaxed = true};
}

}  // namespace kinescope
