#include "app/panels/capture_dialog.hpp"

#include "app/ui/widgets.hpp"
#include "engine/io/text.hpp"

namespace kinescope {

void CaptureDialog::show(const Capture& capture) {
  capture_ = capture;
  options_.product = Product::result;
  products_.clear();
  std::vector<std::string> all;
  for (const Product product : {Product::result, Product::depth, Product::labels}) {
    const std::vector<std::string> extensions = capture_extensions(capture, product);
    if (!extensions.empty()) products_.push_back(product);
    for (const std::string& extension : extensions) {
      if (std::ranges::count(all, extension) == 0) all.push_back(extension);
    }
  }
  std::string name = capture.sensor.name;
  std::ranges::replace(name, '/', '_');
  dialog_.emplace("Export the capture", ui::FileDialog::Purpose::save, all)
      .show(folder_ / (name + all.front()));
}

bool CaptureDialog::draw_settings() {
  const sensor::Raster& result = capture_->result().raster;
  const bool is_chosen = ui::pick("Picture", options_.product, products_, [&](Product product) {
    return product == Product::result  ? "The chain's result, " + result.noun()
           : product == Product::depth ? "Depth"
                                       : "Labels";
  });
  ui::tooltip("Which of the sensor's outputs to write.");
  const std::vector<std::string> extensions = capture_extensions(*capture_, options_.product);
  std::string extension = dialog_->extension();
  const bool is_held = std::ranges::count(extensions, extension) > 0;
  if (is_chosen && !is_held) dialog_->set_extension(extensions.front());
  if (ui::pick("Format", extension, extensions, std::identity{})) dialog_->set_extension(extension);
  ui::tooltip("Those that can hold this picture.");
  if (options_.product == Product::result && result.content == sensor::Content::cloud)
    ui::checkbox("In the world's frame, not the lidar's", options_.in_world);
  if (!is_held)
    ui::problem(formatted("{} cannot hold it. Choose from: {}.", extension, join(extensions)));
  return is_held;
}

void CaptureDialog::draw(const Sensing& sensing) {
  if (!capture_) return;
  if (const auto path = dialog_->draw([&] { return draw_settings(); })) {
    folder_ = path->parent_path();
    sensing.write(*path, *capture_, options_);
  }
  if (!dialog_->is_shown()) capture_.reset();
}

}  // namespace kinescope
