#include "kernels/runtime/workload.hpp"

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "kernels/runtime/error.hpp"
#include "kernels/runtime/host_memory.hpp"
#include "kernels/runtime/picture.hpp"
#include "kernels/runtime/profiler.hpp"
#include "kernels/vector/on_cpu.hpp"

namespace kinescope {
namespace {

constexpr size_t usual_series = 1024;
constexpr size_t usual_steps = 100;

void fill_by_repeating(std::byte* array, size_t bytes, std::span<const std::byte> period,
                       const Stream& stream) {
  stream.copy(array, period.data(), period.size());
  for (size_t done = period.size(); done < bytes; done *= 2) {
    stream.copy(array + done, array, std::min(done, bytes - done));
  }
  stream.synchronize();
}

/// A prime number of the port's own random rows, repeated.
void fill_with_rows(std::byte* array, size_t rows, const Port& port, const KernelConfig& config,
                    unsigned seed, const Stream& stream) {
  const size_t drawn = std::min<size_t>(rows, 65'537);
  Array period =
      Array({drawn, port.width()}, port.draw(drawn, seed)).converted_to(config.precision);
  const size_t planes = config.layout == Layout::batch_last ? port.width() : 1;
  if (planes > 1) period = period.with_axes_swapped();
  for (size_t i = 0; i < planes; ++i) {
    const size_t bytes = rows * port.width() / planes * size_of(config.precision);
    const size_t period_bytes = period.bytes() / planes;
    fill_by_repeating(array + i * bytes, bytes, {period.data() + i * period_bytes, period_bytes},
                      stream);
  }
}

/// A prime number of random values, repeated. They stay well clear of the port's bounds.
void fill_randomly(std::byte* array, size_t count, const Port& port, Precision precision,
                   std::mt19937& random, const Stream& stream) {
  std::vector<double> values(std::min<size_t>(count, 262'147));
  const double step = (port.high - port.low) / std::mt19937::max();
  for (double& value : values)
    value = port.low + step * (0.01 * std::mt19937::max() + 0.98 * random());
  const Array period = Array({values.size()}, values).converted_to(precision);
  fill_by_repeating(array, count * size_of(precision), {period.data(), period.bytes()}, stream);
}

/// The largest of the rows' errors, once the port's singular share is set aside.
double typical_error(std::span<const double> values, std::span<const double> reference,
                     const Port& port) {
  const size_t width = port.width();
  std::vector<double> errors;
  for (size_t first = 0; first < values.size(); first += width) {
    const double error =
        relative_error(values.subspan(first, width), reference.subspan(first, width));
    errors.push_back(std::isnan(error) ? HUGE_VAL : error);
  }
  std::ranges::sort(errors);
  return errors.empty() || port.singular_share >= 1
             ? 0
             : errors[(errors.size() - 1) * (1 - port.singular_share)];
}

void check_room(const Kernel& kernel, const Arguments& arguments, Memory memory) {
  const double needed = kernel.bytes_held(arguments);
  const double room = memory == Memory::device ? selected_gpu().memory_bytes : host_room();
  if (needed > room) {
    throw Error("A batch of {} needs {:.1f} GB of {} memory, and may have {:.1f} GB.",
                arguments.count, needed / 1e9, to_string(memory), room / 1e9);
  }
}

}  // namespace

Workload::Workload(const Kernel& like, Kernel& reference, size_t count, Memory memory,
                   unsigned seed)
    : memory_(memory),
      layout_(like.config().layout),
      stream_(like.config().device, {.name = "workload", .waits_at_end = true}),
      arguments_{.count = count} {
  const profiler::Range range(profiler::Domain::work, "make a workload");
  const profiler::Mute mute;
  const Signature& signature = like.signature();
  if (stream_.device() == Device::cpu && memory != Memory::pageable) {
    throw Error("The CPU works on pageable memory, not {} memory.", to_string(memory));
  }
  if (signature.has_series()) {
    if (count < 2) throw Error("A trajectory needs a batch of at least 2 samples.");
    arguments_.samples = count % usual_series == 0 ? usual_series : count;
  }
  if (signature.repeats) arguments_.samples = usual_steps;
  if (signature.is_picture) arguments_.samples = picture_width(count);
  check_room(like, arguments_, memory);
  choose_windows(signature);

  std::mt19937 random(seed);
  for (const Port& port : signature.inputs) {
    const Precision precision = like.input_precision(inputs_.size());
    std::byte* array = allocate(port, precision);
    const size_t rows = arguments_.rows_of(port);
    if (port.draw) {
      fill_with_rows(array, rows, port, like.config(), random(), stream_);
    } else {
      fill_randomly(array, rows * port.width(), port, precision, random, stream_);
    }
    inputs_.push_back(array);
    if (signature.outputs[0].rows != Rows::one || count == 0) continue;
    // With the extremes inside windows, those alone give a reduction's answer.
    const Array extremes = Array({2}, std::array{port.low, port.high}).converted_to(precision);
    const size_t size = size_of(precision);
    stream_.copy(array + window_starts_[window_starts_.size() / 2] * size, extremes.data(), size);
    stream_.copy(array + (count - 1) * size, extremes.data() + size, size);
  }
  for (const Port& port : signature.outputs) {
    outputs_.push_back(allocate(port, like.output_precision(outputs_.size())));
  }
  arguments_.inputs = inputs_;
  arguments_.outputs = outputs_;
  signature.is_picture ? find_whole_answers(reference) : find_answers(like, reference);
}

std::byte* Workload::allocate(const Port& port, Precision precision) {
  const size_t bytes =
      byte_count(std::array{arguments_.rows_of(port), port.width()}, size_of(precision));
  return buffers_.emplace_back(memory_, bytes, stream_).data();
}

void Workload::choose_windows(const Signature& signature) {
  constexpr size_t windows = 7;
  const auto [inputs, outputs, count, samples] = arguments_;
  const size_t widest = std::max({signature.inputs.empty() ? 0 : signature.inputs[0].width(),
                                  signature.outputs[0].width(), size_t{1}});
  const size_t series = signature.has_series() ? samples : 1;
  window_items_ = signature.has_series() ? samples : std::clamp<size_t>(16384 / widest, 1, 256);
  if (signature.has_loop()) window_items_ = 8;  // The reference takes every step too.
  if (count <= windows * window_items_) {
    window_items_ = count;
    window_starts_ = {0};
    return;
  }
  for (size_t i = 0; i < windows; ++i) {
    window_starts_.push_back((count - window_items_) / series * i / (windows - 1) * series);
  }
}

std::vector<double> Workload::fetch(const void* array, const Port& port,
                                    Precision precision) const {
  const size_t size = size_of(precision);
  const bool is_one = port.rows == Rows::one;
  const size_t items_a_row = port.rows == Rows::each_series ? arguments_.samples : 1;
  const size_t rows = is_one ? 1 : window_items_ / items_a_row;
  const size_t windows = is_one ? 1 : window_starts_.size();
  // An array is planes, in each of which every row has one run of numbers.
  const size_t planes = port.rows == Rows::swapped      ? port.shape[0]
                        : layout_ == Layout::batch_last ? port.width()
                                                        : 1;
  const size_t run = port.width() / std::max<size_t>(planes, 1);

  const Array fetched({planes, windows * rows, run}, precision);
  for (size_t i = 0; i < windows; ++i) {
    stream_.copy_rows(
        {fetched.data() + i * rows * run * size, windows * rows * run * size},
        {static_cast<const std::byte*>(array) + window_starts_[i] / items_a_row * run * size,
         arguments_.rows_of(port) * run * size},
        rows * run * size, planes);
  }
  stream_.synchronize();
  return port.rows == Rows::swapped ? fetched.to_doubles()
                                    : fetched.with_axes_swapped().to_doubles();
}

void Workload::find_answers(const Kernel& like, Kernel& reference) {
  const Signature& signature = like.signature();
  std::vector<std::vector<double>> given;
  std::vector<const void*> inputs;
  std::vector<void*> outputs;
  for (size_t i = 0; i < inputs_.size(); ++i) {
    given.push_back(fetch(inputs_[i], signature.inputs[i], like.config().precision));
    inputs.push_back(given.back().data());
  }
  Arguments windows{inputs, {}, window_starts_.size() * window_items_, arguments_.samples};
  outputs.reserve(outputs_.size());
  for (const Port& port : signature.outputs) {
    outputs.push_back(answers_.emplace_back(windows.rows_of(port) * port.width()).data());
  }
  windows.outputs = outputs;
  reference.run(windows);
}

void Workload::find_whole_answers(Kernel& reference) {
  std::vector<Buffer> copies;
  std::vector<const void*> inputs;
  std::vector<void*> outputs;
  for (const Buffer& buffer : buffers_) {
    std::byte* copy = copies.emplace_back(Memory::pageable, buffer.size()).data();
    if (inputs.size() == inputs_.size()) {
      outputs.push_back(copy);
      continue;
    }
    stream_.copy(copy, buffer.data(), buffer.size());
    inputs.push_back(copy);
  }
  stream_.synchronize();
  reference.run({inputs, outputs, arguments_.count, arguments_.samples});
  for (size_t i = 0; i < outputs.size(); ++i)
    answers_.push_back(
        fetch(outputs[i], reference.signature().outputs[i], reference.output_precision(i)));
}

void Workload::launch(Kernel& kernel) {
  if (memory_ == Memory::pageable) return kernel.run(arguments_);
  if (memory_ == Memory::pinned) return kernel.call(arguments_, stream_);
  kernel.launch(arguments_, stream_);
}

void Workload::flush_cache() {
  const bool is_gpu = stream_.device() == Device::cuda;
  const bool is_new = cache_filler_.size() == 0;
  if (is_new) {
    const size_t cache = is_gpu ? selected_gpu().l2_bytes
                                : std::clamp(sysconf(_SC_LEVEL3_CACHE_SIZE), 32L << 20, 128L << 20);
    cache_filler_ = Buffer(own_memory(stream_.device()), 2 * cache, stream_);
  }
  if (is_gpu || is_new) stream_.fill(cache_filler_.data(), 0, cache_filler_.size());
  // A CPU's large fills bypass its cache, so it reads instead.
  if (!is_gpu)
    vector::reduce_max(
        {reinterpret_cast<double*>(cache_filler_.data()), cache_filler_.size() / sizeof(double)});
  if (memory_ != Memory::device) stream_.synchronize();
}

double Workload::error_of(Kernel& kernel) {
  constexpr int not_a_number = 0xFF;
  const Stream filler = memory_ == Memory::device ? stream_ : Stream(Device::cpu);
  for (const Buffer& output : std::span(buffers_).last(outputs_.size())) {
    filler.fill(output.data(), not_a_number, output.size());
  }
  launch(kernel);

  const profiler::Mute mute;
  double worst = 0;
  for (size_t i = 0; i < outputs_.size() && !std::isnan(worst); ++i) {
    const Port& port = kernel.signature().outputs[i];
    const auto values = fetch(outputs_[i], port, kernel.output_precision(i));
    worst = std::max(port.singular_share > 0 ? typical_error(values, answers_[i], port)
                                             : relative_error(values, answers_[i]),
                     worst);
  }
  return worst;
}

}  // namespace kinescope
