#include "kernels/trace/sheet_source.hpp"

#include <map>

#include "kernels/runtime/error.hpp"
#include "kernels/runtime/gpu_kernel.hpp"
#include "kernels/trace/traced_kernel.hpp"

namespace kinescope::trace {
namespace {

constexpr std::string_view sheet_prelude =
#include "kernels/trace/sheet.cuh.inc"
    ;

/// After this many operations a number is read again, not kept in a register.
constexpr int memory_span = 384;

std::string table(std::string_view type, std::string_view name, const auto& values) {
  std::string list;
  for (const auto value : values) list += std::format("{:#},", value);
  return std::format("__device__ const __align__(16) {} {}[] = {{{}}};\n", type, name, list);
}

class SheetEmitter {
  using Pick = SheetProgram::Pick;

 public:
  SheetEmitter(const SheetProgram& sheet, const KernelConfig& config)
      : sheet_(sheet),
        body_(sheet.tail.body),
        staging_(sheet, *config.tuning, config.output_precision()),
        size_(size_of(sheet.tail.precision)),
        code_(sheet.tail, config) {}

  std::string emit() {
    const bool has_sums = sheet_.parts() > sheet_.lanes();
    std::string tables =
        table("Real", "constants", sheet_.constants) + table("int", "places", sheet_.places);
    code_.ptx(".reg .b64 records<{}>; .reg .$ read<{}>;", 2 * sheet_.keys.size() + 1,
              16 * memory_span + 4 * sheet_.stores.size());
    code_.line("  const Seat seat(arguments.call.count);\n  if (seat.is_taken) {{");
    for (size_t i = 0; i < sheet_.tail.outputs.size(); ++i) {
      code_.line(
          "  Stored* row{0} = seat.row<{1}>(arguments.outputs[{0}], {2}) + __ldg(places + "
          "seat.lane);",
          i, sheet_.tail.outputs[i].width(), staging_.starts[i]);
    }
    code_.line("  const Real* terms = arguments.inputs[0] + seat.item * {};", sheet_.term_count());
    if (has_sums) {
      tables += table("int", "first_parts", sheet_.first_parts);
      code_.line(
          "  const int first = __ldg(first_parts + seat.lane), end = __ldg(first_parts + seat.lane "
          "+ 1);");
      code_.line(
          "#pragma unroll 1\n  for (int part = first; part < end; ++part) {{\n  const bool adds = "
          "part > first;");
    } else {
      code_.line("  {{\n  const int part = seat.lane;\n  const bool adds = false;");
    }
    for (size_t key = 0; key < sheet_.keys.size(); ++key) {
      tables += table("unsigned short", std::format("keys{}", key), sheet_.keys[key]);
      code_.line("  const unsigned key{0} = __ldg(keys{0} + part);", key);
    }
    emit_body();
    code_.line("  }}\n  }}");
    if (staging_.items > 0) code_.line("  __syncthreads();");
    for (size_t i = 0; staging_.items > 0 && i < sheet_.tail.outputs.size(); ++i) {
      code_.line("  seat.flush<{1}>(arguments.outputs[{0}], {2}, arguments.call.count);", i,
                 sheet_.tail.outputs[i].width(), staging_.starts[i]);
    }
    return std::format("constexpr unsigned lanes = {}, staged_items = {};\n{}{}{}{}",
                       sheet_.lanes(), staging_.items, cuda_prelude, sheet_prelude, tables,
                       code_.finish());
  }

 private:
  void emit_body() {
    std::multimap<int, size_t> waiting;
    for (size_t k = 0; k < body_.results.size(); ++k) waiting.emplace(body_.results[k], k);
    const auto name = [&](int position) { return operand(position); };
    for (int position = 0, turn = 0; position < std::ssize(body_.nodes); ++position) {
      if (body_.nodes[position].op >= Op::neg) {
        code_.operation(position, name);
        if (++turn % memory_span == 0) forget_reads();
      }
      for (; !waiting.empty() && waiting.begin()->first == position;
           waiting.erase(waiting.begin())) {
        const auto [output, offset] = sheet_.stores[waiting.begin()->second];
        const std::string value = code_.variable(name(position));
        code_.line("  put(row{} + {}, {}, adds);", output, offset, value);
      }
    }
  }

  std::string operand(int position) {
    const Node& node = body_.nodes[position];
    if (node.op != Op::input) return code_.operand(position);
    const int index = node.slot - sample_slot - 1;
    const int term_count = sheet_.term_count();
    if (index < term_count) return read(0, "terms", index);
    const auto [source, key, first] = sheet_.picks[index - term_count];
    if (source == Pick::key_itself)
      return code_.leaf(position, [&] { return std::format("Real(key{})", key); });
    return read(1 + 2 * key + source,
                std::format("{} + {} * key{}", source == Pick::of_terms ? "terms" : "constants",
                            SheetProgram::word, key),
                first);
  }

  /// Reads the 16 bytes that hold a number, as its neighbours are usually wanted next.
  std::string read(int pointer, const std::string& start, int index) {
    // The compiler cannot know that the last term is zero, so it does read again.
    if (pointers_.insert(pointer).second) {
      code_.line(
          R"(  asm volatile("cvta.to.global.u64 records{}, %0;" :: "l"({} + {} * (arguments.call.count >> 62)));)",
          pointer, start, SheetProgram::word * forgettings_);
    }
    const int each = 16 / size_;
    const int first = index - index % each;
    const auto [entry, is_new] = reads_.try_emplace({pointer, first}, registers_);
    if (is_new) {
      std::string names;
      for (int k = 0; k < each; ++k)
        names += std::format("{}read{}", k > 0 ? ", " : "", registers_++);
      code_.ptx("ld.global.nc.v{}.$ {{{}}}, [records{} + {}];", each, names, pointer,
                first * size_);
    }
    return std::format("read{}", entry->second + index - first);
  }

  void forget_reads() {
    ++forgettings_;
    pointers_.clear();
    reads_.clear();
    registers_ = 0;
  }

  const SheetProgram& sheet_;
  const Listing& body_;
  Staging staging_;
  int size_;
  CudaText code_;
  std::set<int> pointers_;
  std::map<std::pair<int, int>, int> reads_;  ///< The first register, by pointer and index.
  int registers_ = 0;
  int forgettings_ = 0;
};

}  // namespace

Staging::Staging(const SheetProgram& sheet, const Tuning& tuning, Precision stored)
    : items(tuning.variant == staged ? tuning.block_x / sheet.lanes() : 0) {
  for (const Port& port : sheet.tail.outputs) {
    const size_t bytes = items * port.width() * size_of(stored);
    starts.push_back(starts.back() + (items > 0 ? (bytes + 63) / 32 * 32 : 0));
  }
}

CompileRequest emit_sheet_cuda(const SheetProgram& sheet, const KernelConfig& config) {
  if (config.tuning->variant == staged && std::cmp_less(config.tuning->block_x, sheet.lanes())) {
    throw Error("To be staged, {} needs blocks of {} threads or more. Use variant=direct.",
                sheet.head.name, sheet.lanes());
  }
  KernelConfig of_tail = config;
  of_tail.output = config.output_precision();
  of_tail.precision = sheet.tail.precision;
  return gpu_source(of_tail, SheetEmitter(sheet, config).emit());
}

}  // namespace kinescope::trace
