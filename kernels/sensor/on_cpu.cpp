#include "kernels/runtime/cpu_workers.hpp"
#include "kernels/runtime/vector_loops.hpp"
#include "kernels/sensor/back_ends.hpp"

// glibc's libmvec has vector forms of these, which its headers offer only under -ffast-math.
// NOLINTBEGIN(readability-redundant-declaration)
extern "C" {
#pragma omp declare simd notinbranch
[[gnu::const]] float logf(float) noexcept;
#pragma omp declare simd notinbranch
[[gnu::const]] float sinf(float) noexcept;
#pragma omp declare simd notinbranch
[[gnu::const]] float cosf(float) noexcept;
}
// NOLINTEND(readability-redundant-declaration)

namespace kinescope::sensor {
namespace {

using rays::half_turn, rays::least_intensity, rays::Turn, rays::turn_of;
using Byte = std::uint8_t;

// Each uses those before it.
// clang-format off
#include "kernels/sensor/philox.cuh"
#include "kernels/sensor/noise.cuh"
#include "kernels/sensor/pixel.cuh"
#include "kernels/sensor/beams.cuh"
// clang-format on

/// Calls `visit` with an integral_constant for a number that is one of `Values`.
template <int... Values, class Visit>
void with_constant(int value, const Visit& visit) {
  ((value == Values ? visit(std::integral_constant<int, Values>()) : void()), ...);
}

/// A loop's scalar tail would round its sines and logarithms differently, so these loops have none.
constexpr int in_whole_vectors(int count) { return (count + 31) & ~31; }

/// A stretch of one row, a plane for each channel, which stays in the first cache through a pass.
class Tile {
 public:
  static constexpr int capacity = 512;

  Tile(const Recipe& recipe, const Settings& settings, const Arguments& arguments)
      : recipe_(recipe), settings_(settings), arguments_(arguments) {}

  void run(size_t first, int count) {
    first_ = first;
    count_ = count;
    column_ = first % settings_.width;
    row_ = first / settings_.width;
    if (recipe_.gather == Gather::blur) return blur();
    gather();
    for (const Step* step = settings_.steps; const StageKind kind : recipe_.per_pixel)
      apply(kind, *step++);
    visit_numbers(recipe_.to, arguments_.outputs[0],
                  [](auto& number, auto slot) { number = slot; });
  }

 private:
  /// Pairs each of the stretch's numbers in an array with its slot.
  template <class Visit>
  void visit_numbers(const Recipe::Format& format, void* array, const Visit& visit) {
    const auto interleaved = [&, count = count_]<class Number>(auto* planes, Number* numbers,
                                                               auto channels) {
#pragma GCC ivdep
      for (int i = 0; i < count; ++i) {
        for (int c = 0; c < channels; ++c)
          visit(numbers[i * channels + c], planes[slot_of(c, channels, sizeof(Number) == 1)][i]);
      }
    };
    auto* floats = static_cast<float*>(array);
    if (format.is_planar) {
      for (int c = 0; c < format.channels; ++c)
        interleaved(values_ + c, floats + c * arguments_.count + first_,
                    std::integral_constant<int, 1>());
    } else if (format.precision == Precision::u8) {
      with_constant<1, 2, 3, 4>(format.channels, [&](auto channels) {
        interleaved(levels_, static_cast<Byte*>(array) + first_ * channels, channels);
      });
    } else {
      with_constant<1, 2, 3, 4>(format.channels, [&](auto channels) {
        interleaved(values_, floats + first_ * channels, channels);
      });
    }
  }

  void gather() {
    if (recipe_.from.channels % 2 == 1) std::fill_n(levels_[3], count_, 255);
    if (recipe_.gather == Gather::pixel) {
      visit_numbers(recipe_.from, const_cast<void*>(arguments_.inputs[0]),
                    [](auto number, auto& slot) { slot = number; });
    } else if (recipe_.gather == Gather::block_mean) {
      with_constant<1, 2, 3, 4>(recipe_.from.channels,
                                [&](auto channels) { gather_blocks<channels>(); });
    } else {
      with_constant<3, 5, 7, 9>(recipe_.side, [&](auto side) { gather_beams<side>(); });
    }
  }

  /// Rows are summed first, since that vectorises. Blocks at the edges may be cut short.
  template <int Channels>
  void gather_blocks() {
    const int side = recipe_.side, count = count_;
    const int down = std::min(side, settings_.input_height - row_ * side);
    const int across = std::min(count * side, settings_.input_width - column_ * side);
    std::uint16_t sums[capacity * 16 * Channels];
    std::fill_n(sums, count * side * Channels, 0);
    for (int row = row_ * side; row < row_ * side + down; ++row) {
      const Byte* bytes = input_row(row, settings_.input_width) + column_ * side * Channels;
#pragma GCC ivdep
      for (int i = 0; i < across * Channels; ++i) sums[i] += bytes[i];
    }
    const auto average = [&](auto known_side, int first, int end, int pixels) {
      for (int i = first; i < end; ++i) {
        for (int c = 0; c < Channels; ++c) {
          int sum = 0;
          for (int k = 0; k < known_side; ++k) sum += sums[(i * known_side + k) * Channels + c];
          levels_[slot_of(c, Channels, true)][i] = mean_level(sum, pixels);
        }
      }
    };
    with_constant<2, 4>(side, [&](auto known) { average(known, 0, count, side * down); });
    average(side, side == 2 || side == 4 ? count : 0, count, side * down);
    average(side, count - 1, count, (across - (count - 1) * side) * down);
  }

  template <int Side>
  void gather_beams() {
    constexpr int beams = 32;
    for (int i = 0; i < count_; i += beams) {
      const auto [ranges, intensities] = reduced_beams<Side, beams>(
          static_cast<const float*>(arguments_.inputs[0]), settings_.input_width, column_ + i, row_,
          count_ - i, recipe_.gather == Gather::beam_mean);
      std::ranges::copy(ranges, values_[0] + i);
      std::ranges::copy(intensities, values_[1] + i);
    }
  }

  const Byte* input_row(int row, size_t width) const {
    return static_cast<const Byte*>(arguments_.inputs[0]) + row * width * recipe_.from.channels;
  }

  /// Down, and then along, on rows of bytes whatever their channels.
  void blur() {
    const int channels = recipe_.from.channels, radius = recipe_.radius, width = settings_.width;
    const auto row_at = [&](int offset) {
      return input_row(std::clamp(row_ + offset, 0, settings_.height - 1), width);
    };
    const int left = std::max(column_ - radius, 0),
              right = std::min(column_ + count_ + radius, width);
    float padded[(capacity + 2 * most_blur_radius) * 4];
    float* const middle = padded + radius * channels;
    float* const real = middle + (left - column_) * channels;
    const int real_count = (right - left) * channels, count = count_ * channels;
    std::fill_n(real, real_count, 0.0F);
    for (int offset = 0; offset <= radius; ++offset) {
      const Byte *above = row_at(-offset) + left * channels,
                 *below = row_at(offset) + left * channels;
      const float weight = settings_.weights[offset] * (offset > 0 ? 1 : 0.5F);
#pragma GCC ivdep
      for (int i = 0; i < real_count; ++i) real[i] += weight * (above[i] + below[i]);
    }
    for (float* edge = real; edge-- != padded;) *edge = edge[channels];
    for (float* edge = real + real_count; edge != middle + count + radius * channels; ++edge)
      *edge = edge[-channels];

    float sums[capacity * 4];
    for (int i = 0; i < count; ++i) sums[i] = settings_.weights[0] * middle[i];
    for (int offset = 1; offset <= radius; ++offset) {
      const float weight = settings_.weights[offset];
      for (int i = 0; i < count; ++i)
        sums[i] += weight * (middle[i - offset * channels] + middle[i + offset * channels]);
    }
    const Byte* given = row_at(0) + column_ * channels;
    Byte* output = static_cast<Byte*>(arguments_.outputs[0]) + first_ * channels;
    const int alpha = channels % 2 == 0 ? channels - 1 : -1;
#pragma GCC ivdep
    for (int i = 0; i < count; ++i) {
      const Byte kept = given[i], blurred = level_of(sums[i]);
      output[i] = (i & alpha) == alpha ? kept : blurred;
    }
  }

  /// Two pixels of an image share a draw, and a point has its own.
  template <int Sharers>
  void draw(const Step& step) {
    const Settings settings = settings_;
    const unsigned first = first_ / Sharers;
    lead_ = first_ % Sharers;
    const int draws = in_whole_vectors((lead_ + count_ + Sharers - 1) / Sharers);
    for (int i = 0; i < draws; ++i) {
      const Normals normals = draw_normals(settings, step, first + i);
      for (int k = 0; k < 1 + Sharers; ++k) {
        normals_[k][Sharers * i] = normals.first[k];
        (Sharers == 2 ? normals_[k][2 * i + 1] : normals_[2 + k][i]) = normals.second[k];
      }
    }
  }

  template <void (*Function)(Pixel&, const Step&, const Place&)>
  void each(const Step step) {
    const Sweep sweep = settings_.sweep;
    const int column = column_, row = row_, count = in_whole_vectors(count_), lead = lead_;
#pragma GCC ivdep
    for (int i = 0; i < count; ++i) {
      Pixel pixel;
      Place place{sweep, column + i, row, {}};
      for (int k = 0; k < 4; ++k) {
        pixel.levels[k] = levels_[k][i];
        pixel.values[k] = values_[k][i];
        place.normals[k] = normals_[k][lead + i];
      }
      Function(pixel, step, place);
      for (int k = 0; k < 4; ++k) {
        levels_[k][i] = pixel.levels[k];
        values_[k][i] = pixel.values[k];
      }
    }
  }

  void apply(StageKind kind, const Step step) {
    if (kind == StageKind::constant_noise || kind == StageKind::pixel_noise) draw<2>(step);
    if (kind == StageKind::lidar_noise) draw<1>(step);
    // clang-format off
    switch (kind) {
      case StageKind::constant_noise: return each<constant_noise>(step);
      case StageKind::pixel_noise: return each<pixel_noise>(step);
      case StageKind::grayscale: return each<grayscale>(step);
      case StageKind::network_input: return each<network_input>(step);
      case StageKind::normalize: return each<normalize>(step);
      case StageKind::network_output: return each<network_output>(step);
      case StageKind::lidar_clip: return each<lidar_clip>(step);
      case StageKind::point_cloud: return each<point_cloud>(step);
      case StageKind::lidar_noise: return each<lidar_noise>(step);
      default: return;
    }
    // clang-format on
  }

  const Recipe& recipe_;
  const Settings& settings_;
  const Arguments& arguments_;
  size_t first_ = 0;
  int count_ = 0, column_ = 0, row_ = 0;
  int lead_ = 0;  ///< Normals that belong to the pixel before the first.
  alignas(64) int levels_[4][capacity]{};
  alignas(64) float values_[4][capacity]{};
  alignas(64) float normals_[4][capacity + 64]{};
};

class PassOnCpu final : public Kernel {
 public:
  PassOnCpu(const std::string& name, SharedPass pass, const KernelConfig& config)
      : Kernel(pass->signature(name), config), pass_(std::move(pass)), workers_(tuning().threads) {}

 private:
  void queue(const Arguments& arguments, const Stream& /*stream*/) override {
    const Settings settings = pass_->settings(arguments);
    const Recipe& recipe = pass_->recipe();
    const size_t width = settings.width;
    workers_.split(arguments.count, tuning().tile / (recipe.side * recipe.side),
                   [&](size_t first, size_t end) {
                     run_with(config().instructions.value_or(cpu_info().instructions), [&] {
                       Tile tile(recipe, settings, arguments);
                       for (size_t count = 0; first < end; first += count) {
                         count =
                             std::min<size_t>({Tile::capacity, end - first, width - first % width});
                         tile.run(first, count);
                       }
                     });
                   });
  }

  SharedPass pass_;
  CpuWorkers workers_;
};

}  // namespace

std::unique_ptr<Kernel> make_cpu_kernel(const std::string& name, SharedPass pass,
                                        const KernelConfig& config) {
  return std::make_unique<PassOnCpu>(name, std::move(pass), config);
}

}  // namespace kinescope::sensor
