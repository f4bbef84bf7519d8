#pragma once

#include "engine/motion/workspace.hpp"
#include "engine/sensing/rig.hpp"
#include "engine/studies/exhibit.hpp"

namespace kinescope {

/// A user's own image, which stands in for what a camera sees.
struct Photo {
  std::string name;
  Image image;
};

/// Which two pictures of a sensor are set side by side.
enum class Pairing {
  chain,     ///< What enters its chain, and what leaves.
  stage,     ///< The same for one stage.
  geometry,  ///< Depths or returns, and labels.
};

/// What the user is looking at.
struct Focus {
  size_t sensor = 0;
  Pairing pairing = Pairing::chain;
  size_t stage = 0;
  Amount colouring = Amount::range;  ///< Of lidars' pictures.
  std::shared_ptr<const Photo> photo{};

  bool operator==(const Focus&) const = default;
};

/// What the window shows of one instant: the sensor in focus, and every lidar's cloud.
struct Sighting {
  std::shared_ptr<const Robot> robot;
  Scene scene;
  Device device;
  Focus focus;

  std::optional<Capture> capture{};       ///< The sensor in focus's. None if it could not be cast.
  std::string problem{};                  ///< Why it has no result.
  std::optional<double> stage_seconds{};  ///< Of the stage in focus, launched alone.

  std::vector<Exhibit> exhibits{};  ///< Each picture once, with the pair's first.
  // Places among those.
  std::array<std::optional<size_t>, 2> pair{};
  std::vector<size_t> clouds{};

  // Of all the sensors that are shown.
  size_t rays = 0;
  double seconds = 0;

  /// The link's or the object's name, or "nothing".
  std::string name_of(size_t label) const;
};

/// Of all its launches.
double chain_seconds(const Capture& capture);

/// Runs a rig for the window, and casts again only for what has moved. It is work for one worker at
/// a time.
class Observer {
 public:
  Observer(const Workspace& workspace, const KernelConfig& config);

  /// `frame` numbers the noise. What goes wrong becomes the sighting's problem.
  Sighting observe(std::span<const Sensor> sensors, const Scene& scene,
                   std::span<const double> link_poses, const Focus& focus, unsigned frame);

 private:
  void arrange(const Scene& scene, std::span<const double> link_poses);
  Capture cast(const Sensor& sensor, size_t index, const std::shared_ptr<const Photo>& photo);
  void attend(Sighting& seen, const Sensor& sensor, unsigned frame);
  void add_scan(Sighting& seen, const Sensor& sensor, size_t index, unsigned frame);

  std::shared_ptr<const Robot> robot_;
  Rig rig_;
  std::optional<std::pair<Scene, std::vector<double>>> arranged_;
  struct Cast {
    std::shared_ptr<const Photo> photo;
    Capture capture;
  };
  std::map<size_t, Cast> casts_;  ///< By sensor, since anything last moved.
};

}  // namespace kinescope
