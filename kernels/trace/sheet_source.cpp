#include "kernels/trace/sheet_source.hpp"

#include <map>
#include <utility>

#include "kernels/runtime/gpu_kernel.hpp"

namespace kinescope::trace {
namespace {

constexpr std::string_view sheet_prelude =
#include "kernels/trace/sheet.cuh.inc"
    ;

/// After this many operations a number is read again, not kept in a register.
constexpr int memory_span = 384;

class SheetEmitter {
  using Pick = SheetProgram::Pick;

 public:
  SheetEmitter(const SheetProgram& sheet, const KernelConfig& config)
      : sheet_(sheet),
        body_(sheet.tail.body),
        tuning_(*config.tuning),
        size_(size_of(sheet.tail.precision)),
        code_(sheet.tail, config) {}

  std::string emit() {
    code_.ptx(".reg .b64 far<{0}>; .reg .b32 near<{0}>, bit; .reg .$ read<{1}>;",
              4 * memory_span + sheet_.stores.size(), 16 * memory_span + 4 * sheet_.stores.size());
    code_.line("  const Block block(arguments.call.count, arguments.inputs[0]);");
    for (size_t section = 0; section < sheet_.sections(); ++section) {
      code_.line("  block.each({}, [&](const Seat& seat) __attribute__((always_inline)) {{",
                 section);
      emit_lane(sheet_.first_stores[section], sheet_.first_stores[section + 1]);
      code_.line("  }});");
    }
    add_table("int", "places", sheet_.places);
    add_table("int", "first_parts", sheet_.first_parts);
    for (size_t key = 0; key < sheet_.keys.size(); ++key)
      add_table("unsigned char", formatted("keys{}", key), sheet_.keys[key]);
    for (size_t word = 0; word < bits_.size(); ++word)
      add_table("unsigned", formatted("bits{}", word), bits_[word]);
    add_table("Real", "constants", sheet_.constants);
    return formatted(
        "constexpr unsigned lanes = {}, term_count = {}, sections = {}, most_items = {};\n"
        "constexpr bool is_staged = {};\n{}{}{}{}",
        sheet_.lanes(), sheet_.term_count(), sheet_.sections(), tuning_.items, is_staged(),
        cuda_prelude, sheet_prelude, tables_, code_.finish());
  }

 private:
  bool is_staged() const { return tuning_.variant == terms_shared; }

  void add_table(std::string_view type, std::string_view name, const auto& values) {
    tables_ += formatted("__device__ const __align__(16) {} {}[] = {{", type, name);
    for (const auto value : values) tables_ += formatted("{:#},", value);
    tables_ += "};\n";
  }

  void emit_lane(size_t first_store, size_t end_store) {
    for (size_t i = 0; const Port& port : sheet_.tail.outputs) {
      code_.line(
          "  Stored* row{0} = arguments.outputs[{0}] + seat.item * {1} + __ldg(places + "
          "seat.lane);",
          i++, port.width());
    }
    if (sheet_.parts() > sheet_.lanes()) {
      code_.line(
          "  const int first = __ldg(first_parts + seat.lane), end = __ldg(first_parts + seat.lane "
          "+ 1);");
      code_.line("#pragma unroll 1\n  for (int part = first; part < end; ++part) {{");
      code_.line("  const bool adds = part > first;");
    } else {
      code_.line("  {{\n  const int part = seat.lane;\n  const bool adds = false;");
    }
    // The compiler cannot know that it is zero, so with it in an address it does read again.
    code_.line("  const unsigned zero = unsigned(arguments.call.count >> 44) & ~part;");
    for (size_t key = 0; key < sheet_.keys.size(); ++key)
      code_.line("  const unsigned key{0} = __ldg(keys{0} + part);", key);
    forget_reads();
    code_.forget_leaves();
    emit_body(first_store, end_store);
    code_.line("  }}");
  }

  /// Stores keep their order, so that those that share sectors of the cache can be put together.
  void emit_body(size_t stored, size_t end) {
    const std::vector<bool> needed =
        needed_by(body_.nodes, std::span(body_.results).subspan(stored, end - stored));
    const auto name = [&](int position) { return operand(position); };
    for (int position = 0, turn = 0; stored < end; ++position) {
      if (needed[position] && body_.nodes[position].op >= Op::neg) {
        code_.operation(position, name);
        if (++turn % memory_span == 0) {
          forget_reads();
          fence();
        }
      }
      for (; stored < end && ready_after(body_.results[stored]) <= position; ++stored) {
        const int result = body_.results[stored];
        if (result > position && body_.nodes[result].op == Op::neg) code_.operation(result, name);
        const auto [output, offset] = sheet_.stores[stored];
        code_.line("  put(row{} + {}, {}, adds);", output, offset, code_.variable(name(result)));
        if (++unfenced_ == 6) fence();
      }
    }
  }

  /// A listing leaves its results' signs and constants to the end.
  int ready_after(int result) const {
    const Node& node = body_.nodes[result];
    return node.op == Op::neg ? node.operands[0] : node.op < Op::neg ? 0 : result;
  }

  std::string operand(int position) {
    const Node& node = body_.nodes[position];
    if (node.op != Op::input) return code_.operand(position);
    const int index = node.slot - sample_slot - 1;
    const int term_count = sheet_.term_count();
    if (index < term_count) return read("seat.terms", index, is_staged());
    const auto [source, key, first] = sheet_.picks[index - term_count];
    const auto record_in = [&](const char* table) {
      return formatted("{} + {} * key{}", table, SheetProgram::word, key);
    };
    if (source == Pick::of_terms) return read(record_in("seat.terms"), first, is_staged());
    if (source == Pick::key_itself)
      return code_.leaf(position, [&] { return formatted("Real(key{})", key); });
    const int bit = bit_for(first);
    return bit < 0 ? read(record_in("constants"), first, false) : test_bit(key, bit);
  }

  /// The number of a PTX register, which its first use sets to a C++ expression.
  int register_for(const std::string& expression, bool is_far) {
    const auto [entry, is_new] = registers_.try_emplace(expression, registers_.size());
    if (is_new) {
      code_.line(R"(  asm volatile("mov.{}{}, %0;" :: "{}"({}));)", is_far ? "b64 far" : "b32 near",
                 entry->second, is_far ? 'l' : 'r', expression);
    }
    return entry->second;
  }

  /// Reads the 16 bytes that hold a number, as its neighbours are usually wanted next.
  std::string read(const std::string& start, int index, bool is_shared) {
    const int pointer = register_for(
        formatted("{}({} + {} * zero)", is_shared ? "shared_address" : "global_address", start,
                  SheetProgram::word * forgettings_),
        !is_shared);
    const int each = 16 / size_;
    const int first = index - index % each;
    const auto [entry, is_new] = reads_.try_emplace({pointer, first}, numbers_read_);
    if (is_new) {
      std::string names;
      for (int k = 0; k < each; ++k)
        names += formatted("{}read{}", k > 0 ? ", " : "", numbers_read_++);
      code_.ptx("ld.{}.v{}.$ {{{}}}, [{}{} + {}];", is_shared ? "shared" : "global.nc", each, names,
                is_shared ? "near" : "far", pointer, first * size_);
    }
    return formatted("read{}", entry->second + index - first);
  }

  /// A column of zeros and ones is kept as a bit for each record, which spares reads. Others give
  /// -1.
  int bit_for(int first) {
    const auto value = [&](int record) {
      return sheet_.constants[first + SheetProgram::word * record];
    };
    for (int record = 0; record < sheet_.records; ++record) {
      if (value(record) != 0 && value(record) != 1) return -1;
    }
    const int bit = bit_of_.try_emplace(first, bit_of_.size()).first->second;
    bits_.resize(std::max<size_t>(bits_.size(), bit / 32 + 1),
                 std::vector<unsigned>(sheet_.records));
    for (int record = 0; record < sheet_.records; ++record)
      bits_[bit / 32][record] |= static_cast<unsigned>(value(record)) << bit % 32;
    return bit;
  }

  std::string test_bit(int key, int bit) {
    const int word = register_for(
        formatted("__ldg(bits{} + key{}) + {} * zero", bit / 32, key, forgettings_), false);
    const auto [entry, is_new] = reads_.try_emplace({word, bit}, numbers_read_);
    if (is_new) {
      code_.ptx(
          "and.b32 bit, near{}, {:#x}; setp.ne.b32 test, bit, 0; selp.$ read{}, 1.0, 0.0, test;",
          word, 1U << bit % 32, numbers_read_++);
    }
    return formatted("read{}", entry->second);
  }

  /// An exit that is never taken. Without them the compiler puts stores off, and spills.
  void fence() {
    if (std::exchange(unfenced_, 0) == 0) return;
    code_.line(
        R"(  asm volatile("setp.eq.u32 test, %0, {}; @test exit;" :: "r"(zero) : "memory");)",
        ++fences_);
  }

  void forget_reads() {
    ++forgettings_;
    registers_.clear();
    reads_.clear();
    numbers_read_ = 0;
  }

  const SheetProgram& sheet_;
  const Listing& body_;
  Tuning tuning_;
  int size_;
  CudaText code_;
  std::string tables_;
  std::map<int, int> bit_of_;                ///< By a column's first index.
  std::vector<std::vector<unsigned>> bits_;  ///< Words of 32 columns, for each record.
  std::map<std::string, int> registers_;     ///< By their expressions.
  std::map<std::pair<int, int>, int>
      reads_;  ///< The first number's register, by pointer and index.
  int numbers_read_ = 0;
  int forgettings_ = 0;
  int unfenced_ = 0;  ///< Stores.
  int fences_ = 0;
};

}  // namespace

CompileRequest emit_sheet_cuda(const SheetProgram& sheet, const KernelConfig& config) {
  KernelConfig of_tail = config;
  of_tail.output = config.output_precision();
  of_tail.precision = sheet.tail.precision;
  return gpu_source(of_tail, SheetEmitter(sheet, config).emit());
}

}  // namespace kinescope::trace
