#include "app/panels/record_dialog.hpp"

#include "app/film/screen_recorder.hpp"
#include "app/panels/gizmo.hpp"
#include "app/ui/formats.hpp"
#include "app/ui/widgets.hpp"
#include "app/view/palette.hpp"
#include "app/workbench/workbench.hpp"
namespace kinescope {
namespace {

glm::vec2 in_pixels(ImVec2 points) {
  return vector_of(points) * vector_of(ImGui::GetIO().DisplayFramebufferScale);
}

glm::ivec2 screen_size() { return glm::round(in_pixels(ImGui::GetIO().DisplaySize)); }

std::string clock_text(double seconds) {
  const int whole = seconds;
  return formatted("{}:{:02}", whole / 60, whole % 60);
}

/// At the top right, in the foreground. Returns whether it is clicked.
bool draw_sign(const std::string& words) {
  const ImVec2 size(ImGui::CalcTextSize(words.c_str()).x + ui::em(2), ImGui::GetFrameHeight());
  const ImVec2 low(ImGui::GetIO().DisplaySize.x - size.x, 0);
  ImGui::SetNextWindowPos(low);
  ImGui::SetNextWindowSize(size);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowMinSize, {0, 0});
  ImGui::Begin("recording", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoBackground |
                   ImGuiWindowFlags_NoFocusOnAppearing);
  ImGui::PopStyleVar(2);
  const bool is_clicked = ImGui::InvisibleButton("stop", size);
  ui::mark("Recording");
  ImGui::End();

  ImDrawList& list = *ImGui::GetForegroundDrawList();
  list.AddRectFilled(low, {low.x + size.x, size.y}, ImGui::GetColorU32(ImGuiCol_PopupBg));
  list.AddCircleFilled({low.x + ui::em(0.8F), size.y / 2}, ui::em(0.33F),
                       ImGui::GetColorU32(ui::colour(palette::alarm)));
  list.AddText({low.x + ui::em(1.5F), ImGui::GetStyle().FramePadding.y},
               ImGui::GetColorU32(ImGuiCol_Text), words.c_str());
  return is_clicked;
}

bool draw_format(ui::FileDialog& dialog) {
  const std::array<std::string, 2> extensions{".mkv", ".mp4"};
  const std::array<std::string, 2> titles{"Motion JPEG, large (.mkv)",
                                          "MP4, small, through ffmpeg (.mp4)"};
  ui::label("Format", ui::em(3.5F));
  if (int index = dialog.known_extension() == extensions[0] ? 0 : 1;
      ui::choice("Format", index, titles))
    dialog.set_extension(extensions[index]);
  ui::tooltip("Motion JPEG needs no other program.");
  if (dialog.extension() != dialog.known_extension()) {
    ui::problem(formatted("There is no format {}. Choose one.", dialog.extension()));
    return false;
  }
  ui::note("All that the window shows, and the mouse, until you press F9 again. It has no sound.");
  return true;
}

}  // namespace

struct RecordDialog::Take {
  explicit Take(const std::filesystem::path& to) : path(to), recorder(to, screen_size()) {}

  /// Of the frame that is being drawn.
  void note_moment() {
    const ImGuiIO& io = ImGui::GetIO();
    moment = {ImGui::GetTime() - began.value_or(ImGui::GetTime()), screen_size(),
              ImGui::IsMousePosValid() ? std::optional(in_pixels(io.MousePos)) : std::nullopt,
              ImGui::IsAnyMouseDown()};
    if (!began) began = ImGui::GetTime();
  }

  /// As the foreground is painted, and so before the sign, which the film then lacks.
  void queue_copy() {
    const auto copy = [](const ImDrawList* /*list*/, const ImDrawCmd* command) {
      Take& take = *static_cast<Take*>(command->UserCallbackData);
      take.recorder.record(take.moment);
    };
    ImGui::GetForegroundDrawList()->AddCallback(copy, this);
    ImGui::GetForegroundDrawList()->AddCallback(ImDrawCallback_ResetRenderState, nullptr);
  }

  std::filesystem::path path;
  ScreenRecorder recorder;
  std::optional<double> began;
  ScreenRecorder::Moment moment;
  bool is_over = false;  ///< A frame that has queued a copy still needs it.
};

void RecordDialog::toggle() {
  if (take_) {
    take_->is_over = true;
  } else {
    dialog_.show("recording" + dialog_.known_extension());
  }
}

void RecordDialog::stop(Workbench& bench) {
  const std::shared_ptr<Take> take = std::exchange(take_, nullptr);
  take->recorder.flush();
  bench.jobs.start(
      formatted("Finishing {}", take->path.filename().string()),
      [&bench, path = take->path, film = take->recorder.film(), seconds = take->moment.time] {
        return [&bench, path, seconds, count = film->finish()] {
          bench.messages.tell(formatted("Wrote {}: {} long, with {} pictures.", path.string(),
                                        clock_text(seconds), ui::count_text(count)));
        };
      });
}

void RecordDialog::draw(Workbench& bench) {
  if (ui::key_pressed(ImGuiKey_F9)) toggle();
  if (take_ && (take_->is_over || take_->recorder.film()->has_failed() || bench.wants_to_quit))
    stop(bench);
  if (take_) {
    bench.wants_refreshing = true;
    take_->note_moment();
    take_->queue_copy();
    if (draw_sign(formatted("Recording {}. F9 stops", clock_text(take_->moment.time)))) toggle();
  }
  // The film starts in the next frame, when the dialog has gone.
  if (const auto path = dialog_.draw([&] { return draw_format(dialog_); }))
    take_ = std::make_shared<Take>(*path);
}

}  // namespace kinescope
