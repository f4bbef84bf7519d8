#include "engine/identification/example_log.hpp"

#include <cmath>
#include <numbers>
#include <random>

#include "engine/motion/motion_kernels.hpp"
#include "engine/robot/summary.hpp"

namespace kinescope {
namespace {

constexpr size_t rows = 10'001;
constexpr double step = 0.002;
constexpr double position_noise = 1e-4;
constexpr double torque_noise = 0.01;  ///< As a share of each joint's usual torque.

class Maker {
 public:
  Maker(Workspace workspace, unsigned seed) : truth_(std::move(workspace)), random_(seed) {}

  Log make(bool with_payload, const ComputeOptions& compute) {
    const Tree& tree = truth_.robot->tree;
    const size_t n = tree.velocity_count;
    log_.v = log_.a = std::vector<double>(rows * n);
    for (size_t row = 0; row < rows; ++row) {
      log_.time.push_back(row * step);
      log_.q.insert(log_.q.end(), truth_.robot->home.begin(), truth_.robot->home.end());
    }
    for (const int link : tree.independent_joints()) {
      if (tree.links[link].joint.velocity_count() == 1) log_.joints.push_back(link);
    }
    if (log_.joints.empty()) throw Error("{} has no hinge or slider to swing.", truth_.robot->name);
    for (const int link : log_.joints) swing(tree.links[link].joint);
    with_payload ? add_payload() : change_links();

    const std::vector<double> tau =
        MotionKernels(truth_, compute.config(Device::cpu)).torques(log_.q, log_.v, log_.a);
    log_.effort.assign(tau.size(), NAN);
    for (const int link : log_.joints) measure(tree.links[link].joint, tau);
    return std::move(log_);
  }

 private:
  double between(double low, double high) {
    return std::uniform_real_distribution(low, high)(random_);
  }
  double noise(double size) { return size * normal_(random_); }

  /// A sum of sines about the middle of its range, as large as its limits allow.
  void swing(const Joint& joint) {
    const Tree& tree = truth_.robot->tree;
    const Limits limits = truth_.limits()[joint.v_index];
    const double home = truth_.robot->home[joint.q_index];
    const double reach = joint.is_hinge() ? 1.5 : 0.3;
    const double low = std::max(limits.lower, std::min(home, limits.upper) - reach);
    const double high = std::min(limits.upper, std::max(home, limits.lower) + reach);
    constexpr int waves = 5;
    std::array<double, waves> rates{};
    for (int k = 0; k < waves; ++k)
      rates[k] = 2 * std::numbers::pi * 0.1 * std::pow(1.8, k + between(-0.3, 0.3));
    // Each wave has the same top speed.
    double sway = 0;
    for (const double rate : rates) sway += 1 / rate;
    const double speed = std::min(0.48 * (high - low) / sway, limits.velocity / waves);

    for (size_t row = 0; row < rows; ++row)
      log_.q[row * tree.position_count + joint.q_index] = (low + high) / 2;
    for (const double rate : rates) {
      const double phase = between(0, 2 * std::numbers::pi);
      for (size_t row = 0; row < rows; ++row) {
        const double angle = rate * log_.time[row] + phase;
        log_.q[row * tree.position_count + joint.q_index] += speed / rate * std::sin(angle);
        log_.v[row * tree.velocity_count + joint.v_index] += speed * std::cos(angle);
        log_.a[row * tree.velocity_count + joint.v_index] -= speed * rate * std::sin(angle);
      }
    }
  }

  void add_payload() {
    const double mass = total_mass(truth_.tree());
    truth_.setup.payload = mass > 10 ? 2 : std::pow(2, std::round(std::log2(mass / 8)));
    log_.notes.push_back(
        formatted("This log is simulated, with noise, friction and a payload of {:g} kg.",
                  truth_.setup.payload));
  }

  void change_links() {
    const Tree tree = truth_.robot->tree;
    truth_.setup.link_masses.clear();
    for (int link = 0; link < std::ssize(tree.links); ++link) {
      const bool needs_mass =
          !truth_.robot->has_inertia && tree.links[link].joint.type != JointType::fixed;
      Inertial inertial = needs_mass ? Inertial{1, {0.03, 0.02, 0.05}, glm::dmat3(0.005)}
                                     : tree.links[link].inertial;
      const double factor = between(0.8, 1.3);
      inertial.mass *= factor;
      inertial.inertia *= factor;
      for (int k = 0; k < 3; ++k) inertial.centre[k] *= between(0.9, 1.1);
      truth_.setup.link_inertials[link] = inertial;
    }
    log_.notes.emplace_back(
        "This log is simulated, with noise, friction, and masses up to 30% off the URDF's.");
  }

  /// With friction and noise in proportion to the joint's torque.
  void measure(const Joint& joint, const std::vector<double>& tau) {
    const Tree& tree = truth_.robot->tree;
    const size_t n = tree.velocity_count;
    double own = 0;
    double all = 0;
    for (size_t i = 0; i < tau.size(); ++i)
      (i % n == static_cast<size_t>(joint.v_index) ? own : all) += tau[i] * tau[i];
    const double usual = std::sqrt((own + 1e-3 * all) / rows);
    const double damping = between(0.02, 0.08) * usual;
    const double friction = between(0.02, 0.08) * usual;
    for (size_t row = 0; row < rows; ++row) {
      const size_t i = row * n + joint.v_index;
      log_.effort[i] = tau[i] + damping * log_.v[i] + std::copysign(friction, log_.v[i]) +
                       noise(torque_noise * usual);
      log_.q[row * tree.position_count + joint.q_index] +=
          noise(joint.is_hinge() ? position_noise : position_noise / 10);
    }
  }

  Workspace truth_;
  std::mt19937 random_;
  std::normal_distribution<double> normal_;
  Log log_;
};

}  // namespace

Log example_log(const Workspace& workspace, bool with_payload, unsigned seed,
                const ComputeOptions& compute) {
  return Maker(workspace, seed).make(with_payload, compute);
}

}  // namespace kinescope
