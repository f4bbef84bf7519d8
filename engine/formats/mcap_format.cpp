#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "engine/formats/cdr.hpp"
#include "engine/formats/joint_trajectory.hpp"
#include "engine/formats/link_pose.hpp"
#include "engine/formats/ros_topics.hpp"
#include "engine/formats/sensor_messages.hpp"
#include "engine/io/files.hpp"
#include "engine/io/pipeline.hpp"
#include "engine/io/xml.hpp"
#include "engine/sensing/recording.hpp"

namespace kinescope::formats {
namespace {

/// A chunk then holds about a megabyte.
constexpr size_t transforms_in_a_chunk = 6000;
/// Of sensors' frames that wait to be compressed or written.
constexpr size_t bytes_in_hand = 128 << 20;

void put_trajectory(Cdr& cdr, const JointTrajectory& message) {
  cdr.header(0);
  cdr.texts(message.names());
  cdr.count(message.point_count());
  for (size_t point = 0; point < message.point_count(); ++point) {
    for (const Field field : fields) {
      cdr.reals(message.width(field),
                [&](size_t joint) { return message.value(field, point, joint); });
    }
    cdr.time(message.time_from_start(point));
  }
}

/// In UTF-8, whatever its file's encoding.
std::string urdf_text(const Robot& robot) {
  std::ostringstream text;
  XmlFile(robot.path, robot.source->urdf, "robot").root().root().print(text, "  ");
  return text.str();
}

class Bag {
 public:
  explicit Bag(Outgoing& out)
      : out_(out),
        origin_(std::min(out.time.front(), 0.0)),
        times_(ros_times(out, origin_)),
        trajectory_(out),
        urdf_(urdf_text(*out.workspace.robot)) {
    const Tree tree = out.workspace.tree();
    std::string world = "world";
    while (tree.find_link(world)) world += "_origin";
    for (int index = 0; const Link& link : tree.links) {
      const Joint& joint = link.joint;
      const int leader = joint.mimic ? joint.mimic->leader : index;
      ++index;
      if (joint.velocity_count() == 1 && std::ranges::count(out.joints, leader) > 0) {
        joints_.push_back(joint);
        names_.push_back(joint.name);
      }
      const bool is_fixed = joint.type == JointType::fixed;
      if (link.parent < 0 && link.name == "world" && is_fixed && link.origin == Placement{}) {
        world = link.name;
        continue;
      }
      (is_fixed ? fixed_ : moving_)
          .push_back(
              {link.parent < 0 ? world : tree.links[link.parent].name, link.name, LinkPoser(link)});
    }
    if (out.recording == nullptr) return;
    add_sensors(world);
    std::ranges::copy(out.recording->warnings(), std::back_inserter(out.warnings));
  }

  void write(std::ostream& stream) const {
    McapWriter writer(stream, topics_);
    Cursor cursor;
    const auto next = [&]() -> Work {
      if (cursor.sample == times_.size() && cursor.shot == shot_times_.size()) return {};
      return [this, &writer, run = next_run(cursor)]() -> Finish {
        return [&writer, chunk = chunk_of(run)] { writer.write(chunk); };
      };
    };
    run_in_order(next,
                 bytes_in_hand / (sensors_.empty() ? 1 : out_.recording->largest_frame_bytes()));
    writer.finish();
  }

 private:
  struct Frame {
    std::string parent;
    std::string child;
    LinkPoser poser;
  };

  struct Cursor {
    size_t sample = 0;
    size_t shot = 0;
  };

  /// A chunk's samples, and then perhaps one sensor's frame.
  struct Run {
    size_t first = 0;
    size_t end = 0;
    size_t shot = 0;
    SensorMessages::Add add_shot{};
  };

  void add_sensors(const std::string& world) {
    const std::vector<Link>& links = out_.tree().links;
    const std::vector<std::string> labels =
        label_names(*out_.workspace.robot, out_.workspace.scene);
    std::set<std::string> taken{world, "label_names"};
    for (const Link& link : links) taken.insert(link.name);
    const auto fix = [&](const std::string& parent, const std::string& child, const Placement& at) {
      fixed_.push_back({parent, child, LinkPoser({.origin = at})});
    };
    for (const Sensor& sensor : out_.recording->sensors()) {
      const std::string name = ros_name(sensor.name, taken);
      fix(sensor.link ? links[*sensor.link].name : world, name, sensor.placement);
      if (!sensor.is_lidar()) fix(name, optical_frame_name(name), optical_frame);
      sensors_.emplace_back(sensor, name, labels.size(), topics_);
    }
    topics_.push_back(ros_topic("/label_names", "std_msgs/String", true));
    label_names_ =
        nlohmann::json(labels).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    for (const Recording::Shot& shot : out_.recording->shots()) {
      shot_times_.push_back(std::clamp(nanoseconds_at(out_.recording->stamp_of(shot), origin_),
                                       times_.front(), times_.back()));
    }
  }

  Run next_run(Cursor& cursor) const {
    const bool has_shots = cursor.shot < shot_times_.size();
    const size_t due =
        std::ranges::upper_bound(times_, has_shots ? shot_times_[cursor.shot] : INT64_MAX) -
        times_.begin();
    const size_t grain = 1 + transforms_in_a_chunk / (1 + moving_.size());
    Run run{cursor.sample, std::min(cursor.sample + grain, due), cursor.shot};
    cursor.sample = run.end;
    if (has_shots && run.end == due) {
      const SensorMessages& messages = sensors_[out_.recording->shots()[run.shot].sensor];
      run.add_shot = messages.prepare(out_.recording->take(cursor.shot++));
    }
    return run;
  }

  McapChunk chunk_of(const Run& run) const {
    McapChunk chunk;
    if (run.first == 0) add_opening(chunk);
    for (size_t sample = run.first; sample < run.end; ++sample) {
      add(chunk, joint_states, sample, [&](Cdr& cdr) { put_joint_state(cdr, sample); });
      add(chunk, tf, sample, [&](Cdr& cdr) {
        put_transforms(cdr, moving_, times_[sample], out_.row(position, sample));
      });
    }
    if (run.add_shot) add_shot(chunk, run);
    chunk.seal();
    return chunk;
  }

  void add_shot(McapChunk& chunk, const Run& run) const {
    const Recording::Shot& shot = out_.recording->shots()[run.shot];
    const std::int64_t time = shot_times_[run.shot];
    // Transforms that were interpolated between samples would misplace what it sees.
    if (time != times_[run.end - 1] && (run.shot == 0 || time != shot_times_[run.shot - 1])) {
      add(chunk, tf, run.end - 1, time, [&](Cdr& cdr) {
        put_transforms(cdr, moving_, time, out_.recording->configuration_at(shot).data());
      });
    }
    run.add_shot(chunk, shot.frame, time);
  }

  template <class Put>
  static void add(McapChunk& chunk, int topic, size_t sequence, std::int64_t time, const Put& put) {
    chunk.add(topic, sequence, time, [&](std::string& bytes) {
      Cdr cdr(bytes);
      put(cdr);
    });
  }

  template <class Put>
  void add(McapChunk& chunk, int topic, size_t sample, const Put& put) const {
    add(chunk, topic, sample, times_[sample], put);
  }

  void add_opening(McapChunk& chunk) const {
    add(chunk, robot_description, 0, [&](Cdr& cdr) { cdr.text(urdf_); });
    add(chunk, tf_static, 0,
        [&](Cdr& cdr) { put_transforms(cdr, fixed_, times_[0], out_.row(position, 0)); });
    if (!sensors_.empty()) add(chunk, topics_.size(), 0, [&](Cdr& cdr) { cdr.text(label_names_); });
    if (!trajectory_.names().empty())
      add(chunk, joint_trajectory, 0, [&](Cdr& cdr) { put_trajectory(cdr, trajectory_); });
  }

  void put_joint_state(Cdr& cdr, size_t sample) const {
    const double* q = out_.row(position, sample);
    const double* v = out_.row(velocity, sample);
    const double* tau = out_.row(effort, sample);
    cdr.header(times_[sample]);
    cdr.texts(names_);
    cdr.reals(joints_.size(), [&](size_t k) { return joint_position(joints_[k], q); });
    cdr.reals(joints_.size(),
              [&](size_t k) { return joints_[k].multiplier() * v[joints_[k].v_index]; });
    // A follower has no motor: its load is in its leader's effort.
    const bool has_efforts = std::ranges::any_of(
        joints_, [&](const Joint& joint) { return !std::isnan(tau[joint.v_index]); });
    cdr.reals(has_efforts ? joints_.size() : 0,
              [&](size_t k) { return joints_[k].mimic ? 0 : tau[joints_[k].v_index]; });
  }

  static void put_transforms(Cdr& cdr, const std::vector<Frame>& frames, std::int64_t time,
                             const double* q) {
    cdr.count(frames.size());
    for (const auto& [parent, child, poser] : frames) {
      cdr.header(time, parent);
      cdr.text(child);
      const auto [shift, turn] = poser.at(q);
      for (const double part : {shift.x, shift.y, shift.z, turn.x, turn.y, turn.z, turn.w})
        cdr.number(part);
    }
  }

  const Outgoing& out_;
  double origin_;
  std::vector<std::int64_t> times_;
  JointTrajectory trajectory_;
  std::string urdf_;
  std::vector<Joint> joints_;  ///< Those in /joint_states.
  std::vector<std::string> names_;
  std::vector<Frame> fixed_, moving_;
  std::vector<McapTopic> topics_ = ros_topics();  ///< With sensors, /label_names is the last.
  std::vector<SensorMessages> sensors_;
  std::vector<std::int64_t> shot_times_;
  std::string label_names_;
};

}  // namespace

void write_as_mcap(Outgoing& out) {
  const Bag bag(out);
  write_file(out.path, [&](std::ostream& stream) { bag.write(stream); });
}

}  // namespace kinescope::formats
