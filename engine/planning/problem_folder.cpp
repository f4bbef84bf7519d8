#include "engine/planning/problem_folder.hpp"

#include <algorithm>
#include <map>

#include "engine/io/number_text.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope::planning {
namespace {

namespace fs = std::filesystem;

/// The digits, if any, of a name such as WORD0001.yaml.
std::optional<std::string> number_after(std::string_view word, const fs::path& path) {
  const std::string name = lowered(path.filename().string());
  if (!name.starts_with(word)) return std::nullopt;
  const size_t end = std::min(name.find_first_not_of("0123456789", word.size()), name.size());
  if (name.substr(end) != ".yaml" && name.substr(end) != ".yml") return std::nullopt;
  return name.substr(word.size(), end - word.size());
}

/// By folder, and then by number with the shorter first.
using Listing = std::map<std::tuple<std::string, size_t, std::string>, ProblemFiles>;

void add(Listing& listing, const fs::path& top, const fs::path& path) {
  for (const auto& [word, member] :
       {std::pair("request", &ProblemFiles::request), std::pair("scene", &ProblemFiles::scene)}) {
    const std::optional<std::string> number = number_after(word, path);
    if (!number) continue;
    const std::string folder = path.lexically_relative(top).parent_path();
    ProblemFiles& files =
        listing.try_emplace({folder, number->size(), *number}, folder, *number).first->second;
    if (!(files.*member).empty())
      throw Error("{}: {} is the same {}. Keep one.", path.string(), (files.*member).string(),
                  word);
    files.*member = path;
  }
  if (listing.size() > most_problems)
    throw Error("{}: it has over {} problems. Plan a part at a time.", top.string(), most_problems);
}

}  // namespace

std::vector<ProblemFiles> find_problems(const fs::path& folder) {
  Listing listing;
  try {
    constexpr auto through_links = fs::directory_options::follow_directory_symlink;
    for (const auto& entry : fs::recursive_directory_iterator(folder, through_links))
      add(listing, folder, entry.path());
  } catch (const fs::filesystem_error& error) {
    throw Error("{}: {}. Give a folder of problems.", folder.string(), error.code().message());
  }
  std::vector<ProblemFiles> problems;
  for (const auto& [key, files] : listing) {
    if (files.request.empty() && files.number.empty()) continue;
    if (files.request.empty()) {
      throw Error("{}: it has no request{}.yaml beside it. Add that, or move this away.",
                  files.scene.string(), files.number);
    }
    problems.push_back(files);
    const auto shared = listing.find({files.folder, 0, ""});
    if (files.scene.empty() && shared != listing.end())
      problems.back().scene = shared->second.scene;
  }
  if (problems.empty()) {
    throw Error("{}: it has no problems. Name their files as request0001.yaml and scene0001.yaml.",
                folder.string());
  }
  return problems;
}

}  // namespace kinescope::planning
