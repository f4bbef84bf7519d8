#include <algorithm>
#include <cmath>
#include <sstream>

#include "engine/formats/cdr.hpp"
#include "engine/formats/joint_trajectory.hpp"
#include "engine/formats/link_pose.hpp"
#include "engine/formats/ros_topics.hpp"
#include "engine/io/files.hpp"
#include "engine/io/pipeline.hpp"
#include "engine/io/xml.hpp"

namespace kinescope::formats {
namespace {

/// A chunk then holds about a megabyte.
constexpr size_t transforms_in_a_chunk = 6000;

void put_time(Cdr& cdr, std::int64_t time) {
  cdr.number<std::int32_t>(time / nanoseconds_in_a_second);
  cdr.number<std::uint32_t>(time % nanoseconds_in_a_second);
}

void put_header(Cdr& cdr, std::int64_t time, std::string_view frame = "") {
  put_time(cdr, time);
  cdr.text(frame);
}

void put_trajectory(Cdr& cdr, const JointTrajectory& message) {
  put_header(cdr, 0);
  cdr.texts(message.names());
  cdr.count(message.point_count());
  for (size_t point = 0; point < message.point_count(); ++point) {
    for (const Field field : fields) {
      cdr.reals(message.width(field),
                [&](size_t joint) { return message.value(field, point, joint); });
    }
    put_time(cdr, message.time_from_start(point));
  }
}

/// In UTF-8, whatever its file's encoding.
std::string urdf_text(const Robot& robot) {
  std::ostringstream text;
  XmlFile(robot.path, "robot").root().root().print(text, "  ");
  return text.str();
}

class Bag {
 public:
  explicit Bag(Outgoing& out)
      : out_(out),
        times_(ros_times(out, std::min(out.time.front(), 0.0))),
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
      if (link.parent < 0 && link.name == "world" && is_fixed && link.origin == Placement{})
        continue;
      (is_fixed ? fixed_ : moving_)
          .push_back(
              {link.parent < 0 ? world : tree.links[link.parent].name, link.name, LinkPoser(link)});
    }
  }

  void write(std::ostream& stream) const {
    McapWriter writer(stream, ros_topics());
    const size_t grain = 1 + transforms_in_a_chunk / (1 + moving_.size());
    for_runs(times_.size(), grain, [&](size_t first, size_t end) -> Finish {
      McapChunk chunk;
      if (first == 0) add_opening(chunk);
      for (size_t sample = first; sample < end; ++sample) {
        add(chunk, joint_states, sample, [&](Cdr& cdr) { put_joint_state(cdr, sample); });
        add(chunk, tf, sample, [&](Cdr& cdr) { put_transforms(cdr, moving_, sample); });
      }
      chunk.seal();
      return [&writer, chunk = std::move(chunk)] { writer.write(chunk); };
    });
    writer.finish();
  }

 private:
  struct Frame {
    std::string parent;
    std::string child;
    LinkPoser poser;
  };

  template <class Put>
  void add(McapChunk& chunk, RosTopic topic, size_t sample, const Put& put) const {
    chunk.add(topic, sample, times_[sample], [&](std::string& bytes) {
      Cdr cdr(bytes);
      put(cdr);
    });
  }

  void add_opening(McapChunk& chunk) const {
    add(chunk, robot_description, 0, [&](Cdr& cdr) { cdr.text(urdf_); });
    add(chunk, tf_static, 0, [&](Cdr& cdr) { put_transforms(cdr, fixed_, 0); });
    if (!trajectory_.names().empty())
      add(chunk, joint_trajectory, 0, [&](Cdr& cdr) { put_trajectory(cdr, trajectory_); });
  }

  void put_joint_state(Cdr& cdr, size_t sample) const {
    const double* q = out_.row(position, sample);
    const double* v = out_.row(velocity, sample);
    const double* tau = out_.row(effort, sample);
    put_header(cdr, times_[sample]);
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

  void put_transforms(Cdr& cdr, const std::vector<Frame>& frames, size_t sample) const {
    cdr.count(frames.size());
    for (const auto& [parent, child, poser] : frames) {
      put_header(cdr, times_[sample], parent);
      cdr.text(child);
      const auto [shift, turn] = poser.at(out_.row(position, sample));
      for (const double part : {shift.x, shift.y, shift.z, turn.x, turn.y, turn.z, turn.w})
        cdr.number(part);
    }
  }

  const Outgoing& out_;
  std::vector<std::int64_t> times_;
  JointTrajectory trajectory_;
  std::string urdf_;
  std::vector<Joint> joints_;  ///< Those in /joint_states.
  std::vector<std::string> names_;
  std::vector<Frame> fixed_, moving_;
};

}  // namespace

void write_as_mcap(Outgoing& out) {
  const Bag bag(out);
  write_file(out.path, [&](std::ostream& stream) { bag.write(stream); });
}

}  // namespace kinescope::formats
