#include "app/film/encoder.hpp"

namespace kinescope {
namespace {

Process start_ffmpeg(std::vector<std::string> arguments, const std::stop_token& stop) {
  arguments.insert(arguments.begin(), "ffmpeg");
  try {
    return {std::move(arguments), Process::Output::with_complaints, stop};
  } catch (const MissingProgram&) {
    throw Error("video needs ffmpeg, which is not on the PATH. Install it, or export .png frames");
  }
}

}  // namespace

Encoder::Encoder(std::vector<std::string> arguments, const std::stop_token& stop)
    : ffmpeg_(start_ffmpeg(std::move(arguments), stop)) {}

void Encoder::add(const Image& picture) {
  if (ffmpeg_.send({reinterpret_cast<const char*>(picture.rgba.data()), picture.rgba.size()}))
    return;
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
