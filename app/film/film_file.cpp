#include "app/film/film_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "app/film/encoder.hpp"
#include "app/film/matroska.hpp"
#include "engine/io/files.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

namespace fs = std::filesystem;

struct VideoFormat {
  std::string_view extension;
  std::string_view arguments;
};

// Players expect 4:2:0 colour, which needs even sides. A palette for each picture of a GIF keeps
// ffmpeg from holding them all.
constexpr std::array<VideoFormat, 3> video_formats{{
    {".mp4", "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2 -pix_fmt yuv420p -movflags +faststart -f mp4"},
    {".webm", "-pix_fmt yuv420p -f webm"},
    {".gif", "-vf split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1 -f gif"},
}};

void write_video(const fs::path& path, const VideoFormat& format, const Footage& footage,
                 const std::stop_token& stop) {
  replace_file(path, [&](const fs::path& temporary) {
    const Image first = footage.picture(0);
    Encoder encoder(
        formatted("-f rawvideo -pixel_format rgba -video_size {}x{} -framerate {} -i pipe:0 {}",
                  first.width, first.height, footage.rate, format.arguments),
        temporary, stop);
    const auto add = [&](const Image& picture) {
      encoder.send({reinterpret_cast<const char*>(picture.rgba.data()), picture.rgba.size()});
    };
    add(first);
    for (size_t k = 1; k < footage.count; ++k) add(footage.picture(k));
    encoder.finish();
  });
}

std::string frame_name(size_t index) { return formatted("frame_{:06}.png", index); }

/// The folder is replaced whole, so nothing but frames may be in it.
void check_holds_only_frames(const fs::path& folder) {
  if (!fs::exists(folder)) return;
  if (!fs::is_directory(folder)) throw Error("it is not a folder");
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    std::string name = entry.path().filename();
    std::ranges::replace_if(name, [](char letter) { return letter >= '0' && letter <= '9'; }, '0');
    if (name != frame_name(0) || !entry.is_regular_file()) {
      throw Error("it holds {}, which is not a frame. Move that, or give another name",
                  entry.path().filename().string());
    }
  }
}

void write_frames(const fs::path& wanted, const Footage& footage) {
  const fs::path folder = fs::weakly_canonical(fs::absolute(wanted));
  const fs::path fresh = folder.parent_path() / formatted(".kinescope-{}-frames.part", getpid());
  const fs::path earlier = fs::path(fresh).replace_extension(".old");
  std::error_code ignored;
  try {
    check_holds_only_frames(folder);
    fs::remove_all(fresh);
    fs::create_directory(fresh);
    for (size_t k = 0; k < footage.count; ++k) write_png(fresh / frame_name(k), footage.picture(k));
    check_holds_only_frames(folder);
    // Where the two can be swapped at one stroke, no kill leaves the name without its frames.
    if (renameat2(AT_FDCWD, fresh.c_str(), AT_FDCWD, folder.c_str(), RENAME_EXCHANGE) == 0) {
      fs::remove_all(fresh, ignored);
      return;
    }
    if (fs::exists(folder)) fs::rename(folder, earlier);
    fs::rename(fresh, folder);
  } catch (const std::exception& error) {
    fs::rename(earlier, folder, ignored);
    fs::remove_all(fresh, ignored);
    throw Error("{}: cannot write it: {}.", wanted.string(), error.what());
  }
  fs::remove_all(earlier, ignored);
}

}  // namespace

std::vector<std::string> film_extensions() {
  std::vector<std::string> all{".png", ".mkv"};
  for (const VideoFormat& format : video_formats) all.emplace_back(format.extension);
  return all;
}

bool is_film(const fs::path& path) {
  return std::ranges::count(film_extensions(), extension_of(path)) > 0;
}

fs::path output_of(const fs::path& path) {
  return extension_of(path) == ".png" ? fs::path(path).replace_extension().concat("_frames") : path;
}

void write_film(const fs::path& path, const Footage& footage, const std::stop_token& stop) {
  check_folder_of(path);
  if (extension_of(path) == ".mkv") {
    return write_matroska(path, footage.rate, [&](const PictureSink& add) {
      for (size_t k = 0; k < footage.count; ++k) add(footage.picture(k), k / footage.rate);
    });
  }
  const auto video = std::ranges::find(video_formats, extension_of(path), &VideoFormat::extension);
  if (video == video_formats.end()) return write_frames(output_of(path), footage);
  write_video(path, *video, footage, stop);
}

}  // namespace kinescope
