#pragma once

#include <filesystem>
#include <functional>

namespace kinescope::test {

/// Gives `read` a valid file with a few random changes, `count` times. It must give a result or an
/// Error. KINESCOPE_FUZZ_SEEDS=FIRST-LAST chooses other changes, and as many as there is time for.
/// The file is changed in place, so after a crash it holds the bytes that caused that.
void fuzz(const std::filesystem::path& path,
          const std::function<void(const std::filesystem::path&)>& read, unsigned count = 200);

}  // namespace kinescope::test
