#include "kernels/vector/entries.hpp"

#include "kernels/runtime/error.hpp"
#include "kernels/vector/on_cpu.hpp"
#include "kernels/vector/on_gpu.hpp"

namespace kinescope {
namespace {

using vector::Operation;
using vector::Pattern;
using vector::Recipe;

using RecipeFor = std::function<Recipe(const Subject&)>;

Signature signature_of(const KernelEntry& entry, const Recipe& recipe) {
  Port input{"x"};
  Port output{"out"};
  if (recipe.pattern == Pattern::swap) {
    input.shape = output.shape = {recipe.from, recipe.element};
    output.rows = Rows::swapped;
  } else if (recipe.pattern == Pattern::reduce) {
    output.rows = Rows::one;
  } else if (entry.item_axes > 0) {
    input.shape = {recipe.from};
    if (recipe.operation == Operation::copy) input.unread = recipe.from - recipe.kept;
    output.shape = {recipe.to};
  }
  const Operation operation = recipe.operation;
  if (operation == Operation::power || operation == Operation::inverse ||
      operation == Operation::divide) {
    input.low = 0.1;
  }
  Signature signature{entry.name, {input}, {output}, operation == Operation::copy ? 0U : 1U};
  for (size_t i = 1; i < recipe.inputs; ++i) {
    input.name = "xyz"[i];
    signature.inputs.push_back(input);
  }
  return signature;
}

KernelConfig adapted(const std::string& name, const Recipe& recipe, KernelConfig config) {
  config.layout = Layout::batch_first;
  if (name == cast_kernel && !config.output) {
    config.output = config.precision == Precision::f32 ? Precision::f64 : Precision::f32;
  }
  const bool is_copy = recipe.pattern == Pattern::map && recipe.operation == Operation::copy;
  if (!is_copy) config.output.reset();
  return config;
}

/// For rows with nothing in them.
struct NoWork final : Kernel {
  using Kernel::Kernel;
  void queue(const Arguments& /*arguments*/, const Stream& /*stream*/) override {}
};

KernelEntry completed(KernelEntry entry, Pattern pattern, const RecipeFor& recipe_for) {
  entry.family = Family::vector;
  const auto signature = [bare = entry, recipe_for](const Subject& subject) {
    return signature_of(bare, recipe_for(subject));
  };
  entry.signature = signature;
  entry.knobs = [=](const KernelConfig& config) {
    return config.device == Device::cuda ? vector::gpu_knobs(pattern) : vector::cpu_knobs(config);
  };
  entry.default_tuning = [=](const Subject& subject, const KernelConfig& config) {
    return config.device == Device::cuda ? default_gpu_tuning(recipe_for(subject), config)
                                         : vector::default_cpu_tuning(config);
  };
  entry.cuda_source = [=, name = entry.name](const Subject& subject, const KernelConfig& config) {
    const Recipe recipe = recipe_for(subject);
    return cuda_source(name, recipe, adapted(name, recipe, config));
  };
  entry.build = [=, name = entry.name](const Subject& subject,
                                       const KernelConfig& config) -> std::unique_ptr<Kernel> {
    if (signature(subject).outputs[0].width() == 0)
      return std::make_unique<NoWork>(signature(subject), config);
    const auto make =
        config.device == Device::cuda ? vector::make_gpu_kernel : vector::make_cpu_kernel;
    const Recipe recipe = recipe_for(subject);
    return make(signature(subject), recipe, adapted(name, recipe, config));
  };
  return entry;
}

KernelEntry map(const char* name, const char* summary, Operation operation, size_t inputs = 1) {
  return completed({name, summary}, Pattern::map,
                   [=](const Subject&) { return Recipe{Pattern::map, operation, inputs}; });
}

KernelEntry map_with(const char* number, const char* name, const char* summary,
                     Operation operation) {
  return completed({.name = name, .summary = summary, .number_name = number}, Pattern::map,
                   [=](const Subject& subject) {
                     const bool squares = operation == Operation::power && subject.number == 2;
                     return Recipe{Pattern::map, squares ? Operation::square : operation, 1,
                                   subject.number.value_or(0.3)};
                   });
}

KernelEntry reduce(const char* name, const char* summary, Operation operation) {
  return completed({name, summary}, Pattern::reduce,
                   [=](const Subject&) { return Recipe{Pattern::reduce, operation}; });
}

size_t row_length(const Subject& subject, size_t sample) {
  return subject.item_shape.empty() ? sample : subject.item_shape[0];
}

/// To a length that the subject gives.
KernelEntry resize(const char* name, const char* summary, bool grows) {
  return completed(
      {.name = name, .summary = summary, .number_name = "length", .item_axes = 1}, Pattern::map,
      [=](const Subject& subject) {
        const size_t from = row_length(subject, grows ? 48 : 64);
        const double to = subject.number.value_or(grows ? from + from / 3 : from - from / 4);
        if (to != std::floor(to) || to < (grows ? from : 0) || to > (grows ? 1e15 : from)) {
          throw Error("Rows of {} numbers cannot {} to a length of {}.", from, name, to);
        }
        const auto length = static_cast<size_t>(to);
        return Recipe{.from = from, .to = length, .kept = std::min(from, length)};
      });
}

/// Between a block and the same block with as many zeros after it. Lengths are in blocks.
KernelEntry padding(const char* name, const char* summary, size_t from, size_t to) {
  return completed({.name = name, .summary = summary, .item_axes = 1}, Pattern::map,
                   [=](const Subject& subject) {
                     const size_t length = row_length(subject, 32 * from);
                     if (length % from != 0)
                       throw Error("{} needs rows of an even length, not {}.", name, length);
                     return Recipe{.from = length, .to = length / from * to, .kept = length / from};
                   });
}

KernelEntry difference() {
  return completed({.name = "potential-difference",
                    .summary = "Each sample of a row less the one before it",
                    .item_axes = 1},
                   Pattern::map, [](const Subject& subject) {
                     const size_t from = row_length(subject, 64);
                     const size_t to = std::max<size_t>(from, 1) - 1;
                     return Recipe{
                         .operation = Operation::difference, .from = from, .to = to, .kept = to};
                   });
}

KernelEntry swap_axes() {
  return completed(
      {.name = "swap-axes", .summary = "The first two axes exchanged", .item_axes = 2},
      Pattern::swap, [](const Subject& subject) {
        const size_t element = subject.item_shape.size() > 1 ? subject.item_shape[1] : 1;

        return Recipe{
            .pattern = Pattern::swap, .from = row_length(subject, 64), .element = element};
      });
}

}  // namespace

std::vector<KernelEntry> vector_entries() {
  return {
      map_with("scalar", "add-scalar", "x + scalar", Operation::add),
      map_with("scalar", "min-scalar", "The lesser of x and scalar", Operation::min),
      map_with("scalar", "max-scalar", "The greater of x and scalar", Operation::max),
      map("cast", "x in another precision", Operation::copy),
      map("abs", "The magnitude of x", Operation::abs),
      map("sign", "-1, 0 or 1, as x is", Operation::sign),
      map("inverse", "1 / x", Operation::inverse),
      map_with("exponent", "power", "x to the exponent", Operation::power),
      map("multiply", "x * y", Operation::multiply, 2),
      map("divide", "x / y", Operation::divide, 2),
      map("min", "The lesser of x and y", Operation::min, 2),
      map("max", "The greater of x and y", Operation::max, 2),
      map("multiply-add", "x * y + z, rounded once", Operation::multiply_add, 3),
      resize("extend", "Each row filled out to the length with zeros", true),
      resize("shrink", "Each row cut to the length", false),
      padding("pad", "Each row followed by as many zeros", 1, 2),
      padding("unpad", "The first half of each row", 2, 1),
      padding("repad", "Each row with zeros for its second half", 2, 2),
      reduce("reduce-min", "The least number", Operation::min),
      reduce("reduce-max", "The greatest number", Operation::max),
      swap_axes(),
      difference(),
  };
}

}  // namespace kinescope
