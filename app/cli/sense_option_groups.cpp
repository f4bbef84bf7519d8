#include "app/cli/option_groups.hpp"
#include "engine/io/text.hpp"

namespace kinescope::cli {
namespace {

/// The sensor's own check has the ranges, and its message names the setting.
void add_optics_options(CLI::App& app, SenseOptions& sense) {
  app.option_defaults()->group("Optics");
  const auto number = between(-2e9, 2e9);
  const auto add = [&](const std::string& names, std::string_view unit, const char* help) {
    std::string setting = names.substr(2, names.find(',') - 2);
    std::ranges::replace(setting, '-', '_');
    const auto set = [&sense, setting](double value) { sense.optics[setting] = value; };
    CLI::Option* option = app.add_option_function<double>(names, set, help);
    if (unit == "RAD") option->transform(in_radians);
    option->type_name(std::string(unit))->check(number);
  };
  add("--width", "N", "A camera's, in pixels");
  add("--height", "N", "A camera's, in pixels");
  add("--supersampling", "N", "A camera's colour samples along each side of a pixel");
  add("--channels", "N", "A lidar's rows of beams");
  add("--columns", "N", "A lidar's beams in a row");
  add("--field-of-view,--fov", "RAD", "From side to side. Angles may end in deg, as in 60deg");
  add("--lowest", "RAD", "The elevation of a lidar's lowest row");
  add("--highest", "RAD", "That of its highest");
  add("--divergence", "RAD", "A beam's full angle");
  add("--beam-radius", "N", "A beam is a square of 2N - 1 samples each way");
  add("--near", "M", "Nothing nearer is seen");
  add("--far", "M", "Nothing further is seen");
  as_size(app.add_option("--size", sense.size, "Width and height, or columns and channels"))
      ->check(number)
      ->excludes("--width", "--height", "--columns", "--channels");
}

void add_mounting_options(CLI::App& app, SenseOptions& sense) {
  app.option_defaults()->group("Mounting");
  app.add_option("--link", sense.link, "What it is mounted on, or world")->type_name("LINK");
  add_triple(app, "--position", sense.position, "In that frame");
  add_triple(app, "--rpy", sense.rpy, "In that frame. Unturned, it looks along x with z up")
      ->option_text("R,P,Y")
      ->transform(in_radians);
  add_triple(app, "--look-at", sense.look_at, "A point in the world, at the motion's start")
      ->excludes("--rpy");
}

void add_frame_options(CLI::App& app, Options& options) {
  app.option_defaults()->group("Frame");
  SenseOptions& sense = options.sense;
  app.add_option("--product", sense.product, "The chain's result, unless given")
      ->check(CLI::IsMember({"result", "depth", "labels"}));
  app.add_flag("--sensor-frame", sense.in_sensor_frame,
               "Give points in the sensor's frame, not the world's");
  app.add_option("--time", options.time, "Along the move or the log")
      ->type_name("S")
      ->check(between(0, most_duration));
  app.add_option("--frame-number", sense.frame,
                 "Each has other noise. That of --time, unless given")
      ->type_name("N")
      ->check(between(0, UINT32_MAX));
}

}  // namespace

void add_sense_options(CLI::App& app, Options& options) {
  SenseOptions& sense = options.sense;
  app.add_option("--sensor", sense.sensors,
                 "camera, lidar, a preset or a workspace's sensor. Repeat it for an .mcap")
      ->type_name("NAME")
      ->allow_extra_args(false);
  app.add_option("--stage", sense.stages, "Repeat it for a chain in place of the sensor's; or none")
      ->type_name("NAME[:PARAMETER=VALUE,...]")
      ->allow_extra_args(false);
  app.add_flag("--no-fusing", "Give each stage a launch of its own");
  app.add_option("--image", options.input, "Run the chain on a PNG or a JPEG. It needs no ROBOT")
      ->type_name("FILE")
      ->check([](const std::string& word) { return word.empty() ? "it is empty" : ""; });

  add_export_options(app, options);
  for (const char* unused : {"--size", "--no-sensors"}) app.remove_option(app.get_option(unused));
  app.get_option("--rate")->description("Joint states a second");
  app.add_option("--sensor-rate", sense.rate, "Frames a second")->type_name("HZ");
  add_ignore_limits_option(app, options);

  add_frame_options(app, options);
  add_optics_options(app, sense);
  add_mounting_options(app, sense);
  add_waypoint_options(app, options);
  add_move_options(app, options);
  app.get_option("--from")->description("The robot's pose, or its move's start");
  app.get_option("--rate")->excludes("--samples");
}

}  // namespace kinescope::cli
