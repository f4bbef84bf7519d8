#include "tests/support/fuzz.hpp"

#include <catch2/catch_test_macros.hpp>

#include <random>

#include "engine/io/files.hpp"
#include "engine/io/text.hpp"
#include "kernels/runtime/error.hpp"
#include "tests/support/resource_limit.hpp"

namespace kinescope::test {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;

class Mutator {
 public:
  explicit Mutator(unsigned seed) : random_(seed) {}

  std::string mutated(std::string text) {
    for (size_t left = 1 + below(3); left > 0 && !text.empty(); --left) change(text);
    return text;
  }

 private:
  size_t below(size_t count) { return random_() % count; }

  /// The start and the length of a random run of characters other than those.
  std::pair<size_t, size_t> piece(const std::string& text, std::string_view separators) {
    const std::vector<std::string_view> all = split(text, separators);
    if (all.empty()) return {0, 0};
    const std::string_view one = all[below(all.size())];
    return {one.data() - text.data(), one.size()};
  }

  void change(std::string& text) {
    static const std::vector<std::string_view> awkward = split(
        "0 -0 -1 1 2 0.5 1e-320 1e-9 1e9 1e38 1e308 -1e308 1e999 nan inf -inf .nan 65536 "
        "2147483647 "
        "2147483648 4294967295 18446744073709551615 99999999999999999999999 null true [] {} [[]] "
        "\"\" '' *a &a ~ % {0} é \xFF .. /");
    const std::string_view separators = below(4) == 0 ? "\n" : " \n\t,:\"'<>=[]{}()";
    const auto [first, length] = piece(text, separators);
    const auto [other, other_length] = piece(text, separators);
    const size_t at = below(text.size());
    switch (below(12)) {
      case 0:
        text.resize(at);
        break;
      case 1:
        text[at] = static_cast<char>(below(256));
        break;
      case 2:
        text[at] = static_cast<char>(text[at] ^ (1 << below(8)));
        break;
      case 3:
        text.replace(at, 4, below(2) == 0 ? "\xFF\xFF\xFF\x7F"s : "\0\0\0\0"s);
        break;
      case 4:
        text.erase(first, length);
        break;
      case 5:
        text.insert(first, text.substr(other, other_length + 1));
        break;
      case 6:
      case 7:
        text.replace(first, length, text.substr(other, other_length));
        break;
      case 8:
        text.replace(first, length, awkward[below(awkward.size())]);
        break;
      default: {
        const size_t digit = std::min(text.find_first_of("0123456789", first), text.size());
        text.replace(digit, text.find_first_not_of("0123456789.", digit) - digit,
                     awkward[below(awkward.size())]);
      }
    }
  }

  std::mt19937 random_;
};

}  // namespace

void fuzz(const fs::path& path, const std::function<void(const fs::path&)>& read, unsigned count) {
  unsigned first = 0, last = count - 1;
  if (const char* given = std::getenv("KINESCOPE_FUZZ_SEEDS")) {
    first = std::stoul(given);
    last = std::stoul(std::string(split(given, "-").back()));
  }
  CAPTURE(path);
  read(path);
  const std::string valid = read_file(path);
  const auto cap = ResourceLimit::on_memory(rlim_t{2} << 30);
  unsigned refusals = 0;
  for (unsigned seed = first; seed <= last; ++seed) {
    const std::string mutant = Mutator(seed).mutated(valid);
    fs::remove(path);  // Writing over it would make some file systems wait for the disk.
    std::ofstream(path, std::ios::binary) << mutant;
    CAPTURE(seed);
    try {
      read(path);
    } catch (const Error&) {
      ++refusals;
    } catch (const std::exception& error) {
      FAIL_CHECK(error.what());
    }
  }
  if (last - first > 100) CHECK(refusals > 0);
  std::ofstream(path, std::ios::binary) << valid;
}

}  // namespace kinescope::test
