#pragma once

#include "kernels/runtime/buffer.hpp"
#include "kernels/runtime/kernel.hpp"
#include "kernels/runtime/packing.hpp"
#include "kernels/runtime/transpose.hpp"
#include "kernels/vector/on_cpu.hpp"

namespace kinescope {

/// Moves items between a kernel's arrays and rows that stay in cache, one for each number of an
/// item. The first row of inputs holds each item's place in its series.
template <class Given, class Stored>
class Tiles {
  using Real = Arithmetic<Given>;

 public:
  /// Whether batch-first outputs can be packed.
  static constexpr bool packs = std::is_same_v<Stored, Real>;

  /// `tile` is the length of a row. An output that is packed has rows only for what it keeps.
  Tiles(const Kernel& kernel, size_t tile, std::vector<std::optional<Packing>> packings = {})
      : signature_(kernel.signature()),
        tile_(tile),
        has_series_(signature_.has_series()),
        is_batch_first_(kernel.config().layout == Layout::batch_first),
        packings_(std::move(packings)) {
    packings_.resize(signature_.outputs.size());
    for (const Port& port : signature_.outputs) output_bytes_ += port.width() * sizeof(Stored);
  }

  void gather(const Arguments& arguments, size_t first, size_t count, Real* rows) const {
    for (size_t lane = 0, sample = has_series_ ? first % arguments.samples : 0;
         has_series_ && lane < count; ++lane) {
      rows[lane] = static_cast<Real>(static_cast<std::int64_t>(sample));
      if (++sample == arguments.samples) sample = 0;
    }
    rows += tile_;

    for (size_t i = 0; i < arguments.inputs.size(); ++i) {
      const Port& port = signature_.inputs[i];
      const auto* array = static_cast<const Given*>(arguments.inputs[i]);
      const size_t width = port.width();
      if (port.rows == Rows::each_series) {
        gather_series(arguments, array, width, first, count, rows);
      } else if (is_batch_first_) {
        transpose(widened(array + first * width, count * width), width, rows, tile_, count, width);
      } else {
        for (size_t k = 0; k < width; ++k) {
          std::copy_n(array + k * arguments.count + first, count, rows + k * tile_);
        }
      }
      rows += width * tile_;
    }
  }

  void scatter(const Arguments& arguments, size_t first, size_t count, const Real* rows) const {
    const bool past_cache = arguments.count * output_bytes_ > most_cached_bytes;
    for (size_t i = 0; i < arguments.outputs.size(); ++i) {
      auto* array = static_cast<Stored*>(arguments.outputs[i]);
      const size_t width = signature_.outputs[i].width();
      if constexpr (packs) {
        if (const auto& packing = packings_[i]; packing && (past_cache || packing->has_gaps())) {
          const size_t kept = packing->kept();
          Real* packed = spare(count * kept + Packing::least_width);
          transpose(std::exchange(rows, rows + kept * tile_), tile_, packed, kept, kept, count);
          packing->unpack(packed, array + first * width, count, past_cache);
          continue;
        }
      }
      if (is_batch_first_ && std::is_same_v<Stored, Half>) {
        Real* wide = spare(count * width);
        transpose(rows, tile_, wide, width, width, count);
        vector::cast({wide, Precision::f32}, {array + first * width, Precision::f16},
                     count * width);
      } else if (is_batch_first_) {
        transpose(rows, tile_, array + first * width, width, width, count);
      } else {
        for (size_t k = 0; k < width; ++k) {
          std::transform(rows + k * tile_, rows + k * tile_ + count,
                         array + k * arguments.count + first,
                         [](Real value) { return static_cast<Stored>(value); });
        }
      }
      rows += width * tile_;
    }
  }

 private:
  /// Larger results would leave the cache before they were read.
  static constexpr size_t most_cached_bytes = 16 << 20;

  static Real* spare(size_t count) {
    thread_local Buffer buffer;
    buffer.reserve(count * sizeof(Real));
    return reinterpret_cast<Real*>(buffer.data());
  }

  /// One at a time, f16 converts ten times slower.
  static const Real* widened(const Given* values, size_t count) {
    if constexpr (std::is_same_v<Given, Real>) {
      return values;
    } else {
      Real* wide = spare(count);
      vector::cast({values, Precision::f16}, {wide, Precision::f32}, count);
      return wide;
    }
  }

  void gather_series(const Arguments& arguments, const Given* array, size_t width, size_t first,
                     size_t count, Real* rows) const {
    const size_t series_count = arguments.count / arguments.samples;
    for (size_t lane = 0, series = first / arguments.samples; lane < count; ++series) {
      const size_t end = std::min(count, (series + 1) * arguments.samples - first);
      for (size_t k = 0; k < width; ++k) {
        const size_t index = is_batch_first_ ? series * width + k : k * series_count + series;
        std::fill(rows + k * tile_ + lane, rows + k * tile_ + end, array[index]);
      }
      lane = end;
    }
  }

  const Signature& signature_;
  size_t tile_;
  bool has_series_;
  bool is_batch_first_;
  std::vector<std::optional<Packing>> packings_;
  size_t output_bytes_ = 0;  ///< For each item.
};

}  // namespace kinescope
