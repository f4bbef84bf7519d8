#include "app/ui/theme.hpp"

#include <implot.h>

#include <array>

#include "app/view/palette.hpp"
#include "engine/io/folders.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope::ui {
namespace {

ImVec4 hex(unsigned rgb, float opacity = 1) {
  return {static_cast<float>(rgb >> 16) / 255, static_cast<float>(rgb >> 8 & 255) / 255,
          static_cast<float>(rgb & 255) / 255, opacity};
}

void set_colours(ImGuiStyle& style) {
  const auto set = [&](ImVec4 value, std::initializer_list<ImGuiCol> roles) {
    for (const ImGuiCol role : roles) style.Colors[role] = value;
  };
  set(hex(0xe3e6ec), {ImGuiCol_Text});
  set(hex(0x8d96a6), {ImGuiCol_TextDisabled});
  set(hex(0x121419), {ImGuiCol_WindowBg, ImGuiCol_MenuBarBg});
  set(hex(0x1f232b), {ImGuiCol_PopupBg, ImGuiCol_TitleBg, ImGuiCol_TitleBgActive});
  set(hex(0x2a2f3a), {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_TabSelected, ImGuiCol_Border,
                      ImGuiCol_Separator, ImGuiCol_TableBorderLight, ImGuiCol_TableBorderStrong});
  set(hex(0x373e4c), {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered,
                      ImGuiCol_HeaderHovered, ImGuiCol_TabHovered, ImGuiCol_ScrollbarGrab});
  set(colour(palette::accent, 0.35F),
      {ImGuiCol_Header, ImGuiCol_HeaderActive, ImGuiCol_ButtonActive, ImGuiCol_SliderGrab});
  set(colour(palette::accent, 0.6F), {ImGuiCol_SliderGrabActive, ImGuiCol_PlotHistogram});
  set(colour(palette::accent), {ImGuiCol_CheckMark, ImGuiCol_TabSelectedOverline});
  set(hex(0, 0), {ImGuiCol_Tab, ImGuiCol_ScrollbarBg, ImGuiCol_ChildBg, ImGuiCol_TableHeaderBg});
  set(hex(0xffffff, 0.025F), {ImGuiCol_TableRowBgAlt});
  set(hex(0, 0.5F), {ImGuiCol_ModalWindowDimBg});
}

void style_plots(float scale) {
  ImPlotStyle& style = ImPlot::GetStyle();
  style.LineWeight = 1.5F * scale;
  style.PlotPadding = {4 * scale, 4 * scale};
  style.LabelPadding = style.LegendInnerPadding = {5 * scale, 5 * scale};
  style.LegendPadding = {10 * scale, 10 * scale};
  style.MajorGridSize = {scale, scale};
  style.PlotMinSize = {40, 40};
  style.PlotBorderSize = 0;
  style.MinorAlpha = 0;
  style.MajorTickLen = style.MinorTickLen = {0, 0};
  style.Colors[ImPlotCol_FrameBg] = hex(0, 0);
  style.Colors[ImPlotCol_PlotBg] = hex(0x191c23);
  style.Colors[ImPlotCol_AxisGrid] = hex(0xffffff, 0.07F);
  style.Colors[ImPlotCol_AxisText] = hex(0x8d96a6);
}

}  // namespace

void load_fonts() {
  for (const char* name : {"Ubuntu-R.ttf", "Ubuntu-M.ttf", "UbuntuMono-R.ttf"}) {
    const std::filesystem::path path = share_folder() / "fonts" / name;
    if (!exists(path)) throw Error("{} is missing. Build again with ./run.", path.string());
    ImGui::GetIO().Fonts->AddFontFromFileTTF(path.c_str());
  }
}

ImFont* heading_font() { return ImGui::GetIO().Fonts->Fonts[1]; }
ImFont* code_font() { return ImGui::GetIO().Fonts->Fonts[2]; }

void apply_theme(float scale) {
  ImGuiStyle style;
  style.FontSizeBase = 15;
  style.WindowPadding = {10, 8};
  style.FramePadding = {8, 4};
  style.ItemSpacing = {8, 6};
  style.CellPadding = {4, 2};
  style.IndentSpacing = 10;
  style.ScrollbarSize = 11;
  style.GrabMinSize = 8;
  style.FrameRounding = style.GrabRounding = style.TabRounding = 4;
  style.PopupRounding = style.WindowRounding = 6;
  style.WindowBorderSize = 0;
  style.SeparatorTextBorderSize = 1;
  style.SeparatorTextPadding = {0, 4};
  // Nearly everything has a tooltip, so the pointer must rest before each one.
  style.HoverDelayShort = 0.35F;
  style.HoverFlagsForTooltipMouse |= ImGuiHoveredFlags_NoSharedDelay;
  style.ScaleAllSizes(scale);
  style.FontScaleDpi = scale;
  set_colours(style);
  ImGui::GetStyle() = style;
  style_plots(scale);
}

ImVec4 series_colour(int index) {
  constexpr std::array<unsigned, 8> colours{0x5aa9ff, 0xffb84d, 0x11a26a, 0x9b68e7,
                                            0x49d3f9, 0xbbba96, 0xe27fbd, 0x6176a7};
  return hex(colours[index % colours.size()]);
}

}  // namespace kinescope::ui
