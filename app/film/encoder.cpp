#include "app/film/encoder.hpp"

#include "engine/io/text.hpp"

namespace kinescope {
namespace {

Process start_ffmpeg(std::string_view settings, const std::filesystem::path& output,
                     const std::stop_token& stop) {
  std::vector<std::string> arguments{"ffmpeg", "-v", "error", "-y"};
  for (const std::string_view word : split(settings)) arguments.emplace_back(word);
  arguments.push_back(std::filesystem::absolute(output));  // So it is no option and no protocol.
  try {
    return {std::move(arguments), Process::Output::with_complaints, stop};
  } catch (const MissingProgram&) {
    throw Error("that format needs ffmpeg, which is not on the PATH. Install it, or choose .mkv");
  }
}

}  // namespace

Encoder::Encoder(std::string_view settings, const std::filesystem::path& output,
                 const std::stop_token& stop)
    : ffmpeg_(start_ffmpeg(settings, output, stop)) {}

void Encoder::send(std::string_view bytes) {
  if (ffmpeg_.send(bytes)) return;
  ffmpeg_.wait();
  fail();
}

void Encoder::finish() {
  if (!ffmpeg_.wait()) fail();
}

void Encoder::fail() const {
  const std::string said = ffmpeg_.complaints();
  throw Error("ffmpeg failed{}{}", said.empty() ? "" : ": ", said);
}

}  // namespace kinescope
