#include "engine/studies/configuration_slice.hpp"

namespace kinescope {
namespace {

constexpr double seconds_a_frame = 0.012;

Lattice::Sheet sheet_of(const Tree& tree, std::span<const double> q, const Dial& across,
                        const Dial& up) {
  Lattice::Sheet sheet{{}, std::vector<double>(q.size()), std::vector<double>(q.size())};
  // A change that f32 cannot see must not start the work again.
  for (const double value : q) sheet.corner.push_back(std::round(value * 0x1p24) / 0x1p24);
  for (const auto& [dial, edge] : {std::pair{&across, &sheet.across}, {&up, &sheet.up}}) {
    dial->write(tree, sheet.corner, dial->low);
    dial->write(tree, *edge, dial->high - dial->low);
  }
  return sheet;
}

}  // namespace

ConfigurationSlice::ConfigurationSlice(const Workspace& workspace, const KernelConfig& config)
    : verdict_("collision-verdict", workspace, drawing_config(config)),
      lattice_(workspace.robot->tree.position_count, drawing_config(config), stream()),
      q_(own_memory(config.device), stream()),
      collides_(own_memory(config.device), stream()),
      timer_(stream()),
      // A GPU takes as long over a few checks as over thousands.
      coarsest_(config.device == Device::cuda ? 256 : 16),
      finest_(config.device == Device::cuda ? Lattice::longest_side : 256) {
  q_.resize(finest_ * finest_ * workspace.robot->tree.position_count);
  collides_.resize(finest_ * finest_);
}

bool ConfigurationSlice::can_span(const Tree& tree, const Dial& dial) {
  return (dial.coordinate.is_length || !tree.links[dial.link].joint.has_quaternion()) &&
         dial.high > dial.low;
}

void ConfigurationSlice::read_timer() {
  if (checks_being_timed_ == 0) return;
  seconds_ += timer_.seconds();
  checks_ += std::exchange(checks_being_timed_, 0);
  checks_a_second_ = checks_ / std::max(seconds_, 1e-9);
}

void ConfigurationSlice::follow(const SharedSituation& situation, std::span<const double> q,
                                const Dial& across, const Dial& up) {
  read_timer();
  const double affordable = seconds_a_frame * checks_a_second_;
  const Lattice::Sheet sheet = sheet_of(situation->tree, q, across, up);
  const bool is_elsewhere = std::exchange(sheet_, sheet) != sheet;
  if (verdict_.follow(situation) || is_elsewhere) {
    first_side_ = coarsest_;
    while (first_side_ < finest_ && 4.0 * checks_a_frame() <= affordable) first_side_ *= 2;
    coarse_ = {};
    fine_ = {first_side_};
    checks_ = 0;
    seconds_ = 0;
  }
  if (is_finished()) return;
  const double wanted = std::max<double>(affordable, coarsest_ * coarsest_) / fine_.side;
  planned_rows_ =
      coarse_.side == 0 ? fine_.side : std::clamp<double>(wanted, 1, fine_.side - fine_.rows);
}

size_t ConfigurationSlice::cells_touched() const {
  return fine_.first_cell() + (fine_.rows + planned_rows_) * fine_.side;
}

void ConfigurationSlice::queue_band(Cell* cells) {
  const size_t rows = std::exchange(planned_rows_, 0);
  checks_being_timed_ = rows * fine_.side;
  timer_.start();
  lattice_.queue(sheet_, fine_.side, fine_.rows, rows, q_.data());
  verdict_.queue(q_.data(),
                 {collides_.data(), cells + fine_.first_cell() + fine_.rows * fine_.side},
                 checks_being_timed_);
  timer_.stop();
  fine_.rows += rows;
  if (fine_.rows == fine_.side) coarse_ = std::exchange(fine_, {std::min(4 * fine_.side, finest_)});
}

}  // namespace kinescope
