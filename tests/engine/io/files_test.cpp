#include "engine/io/files.hpp"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <ostream>

#include "kernels/runtime/error.hpp"
#include "tests/support/files.hpp"

using namespace kinescope;
using Catch::Matchers::ContainsSubstring;
namespace fs = std::filesystem;

TEST_CASE("a failed write leaves the earlier file and nothing else") {
  const test::ScratchFolder folder;
  const auto path = folder.write("out.csv", "earlier");
  const auto fail_halfway = [](std::ostream& stream) {
    stream << "half";
    throw Error("the disk is full");
  };
  CHECK_THROWS_WITH(write_file(path, fail_halfway), ContainsSubstring("the disk is full"));
  CHECK(read_file(path) == "earlier");
  CHECK(std::distance(fs::directory_iterator(folder.path()), {}) == 1);
}

TEST_CASE("writing through a link replaces its target and keeps the permissions") {
  const test::ScratchFolder folder;
  const auto target = folder.write("target.csv", "earlier");
  const auto owner_only = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(target, owner_only);
  fs::create_symlink(target, folder / "link.csv");
  write_file(folder / "link.csv", [](std::ostream& stream) { stream << "later"; });
  CHECK(fs::is_symlink(folder / "link.csv"));
  CHECK(read_file(target) == "later");
  CHECK(fs::status(target).permissions() == owner_only);
}

TEST_CASE("an unreadable file is named with the reason") {
  CHECK_THROWS_WITH(read_file("/no/such.urdf"),
                    ContainsSubstring("/no/such.urdf") && ContainsSubstring("No such file"));
}
