#include "engine/collision/checker.hpp"

#include <glm/gtc/type_ptr.hpp>

namespace kinescope {
namespace {

std::optional<PartPair> pair_in(const std::vector<double>& pairs, size_t row) {
  if (pairs[2 * row] < 0) return std::nullopt;
  return PartPair{static_cast<int>(pairs[2 * row]), static_cast<int>(pairs[2 * row + 1])};
}

}  // namespace

void Checker::follow(Tree tree, std::shared_ptr<const World> world) {
  tree_ = std::move(tree);
  follow(std::move(world));
}

void Checker::follow(std::shared_ptr<const World> world) {
  world_ = std::move(world);
  for (auto& [name, prepared] : kernels_) prepared.is_current = false;
}

void Checker::stop_checking(const PartPair& pair) {
  World fewer = *world_;
  fewer.set_checked(pair[0], pair[1], false);
  follow(std::make_shared<World>(std::move(fewer)));
}

void Checker::check_only(const PartPair& pair) {
  World fewer{world_->parts, world_->carried};
  fewer.set_checked(pair[0], pair[1], true);
  follow(std::make_shared<World>(std::move(fewer)));
}

size_t Checker::rows_in(std::span<const double> q) const {
  return tree_.position_count == 0 ? 1 : q.size() / tree_.position_count;
}

std::vector<std::vector<double>> Checker::run(const char* name, std::span<const void* const> inputs,
                                              size_t count) {
  const Subject subject{.tree = tree_, .world = world_};
  auto& [kernel, is_current] = kernels_[name];
  if (!kernel) {
    kernel = find_kernel(name).prepare(subject, {});
  } else if (!is_current) {
    kernel->follow(subject);
  }
  is_current = true;
  std::vector<std::vector<double>> results;
  std::vector<void*> outputs;
  for (const Port& port : kernel->signature().outputs)
    outputs.push_back(results.emplace_back(count * port.width()).data());
  kernel->run({inputs, outputs, count});
  return results;
}

std::vector<Nearest> Checker::nearest(std::span<const double> q) {
  std::vector<Nearest> all(rows_in(q));
  const auto results = run("collision", std::array<const void*, 1>{q.data()}, all.size());
  for (size_t i = 0; i < all.size(); ++i) {
    const double* points = &results[4][6 * i];
    const auto gradient = results[5].begin() + i * tree_.velocity_count;
    all[i] = {results[1][i],
              pair_in(results[3], i),
              {glm::make_vec3(points), glm::make_vec3(points + 3)},
              {gradient, gradient + tree_.velocity_count}};
  }
  return all;
}

std::vector<std::optional<PartPair>> Checker::verdicts(std::span<const double> q) {
  std::vector<std::optional<PartPair>> all(rows_in(q));
  const auto results = run("collision-verdict", std::array<const void*, 1>{q.data()}, all.size());
  for (size_t i = 0; i < all.size(); ++i) all[i] = pair_in(results[1], i);
  return all;
}

std::optional<Obstruction> Checker::first_obstruction(std::span<const double> q) {
  const size_t count = std::max<size_t>(rows_in(q), 2) - 1;
  const double* goals = q.data() + (rows_in(q) > 1 ? tree_.position_count : 0);
  const auto results = run("motion-collision", std::array<const void*, 2>{q.data(), goals}, count);
  const size_t first = std::ranges::find(results[0], 1) - results[0].begin();
  if (first == count) return std::nullopt;
  return Obstruction{first, results[1][first], pair_in(results[2], first)};
}

std::vector<PartPair> Checker::contacts(std::span<const double> q) {
  return collect([&] { return verdicts(q)[0]; });
}

std::vector<PartPair> Checker::grazes(std::span<const double> q) {
  return collect([&] { return first_obstruction(q).value_or(Obstruction{}).parts; });
}

std::vector<PartPair> Checker::collect(const std::function<std::optional<PartPair>()>& find) {
  const std::shared_ptr<const World> whole = world_;
  std::vector<PartPair> pairs;
  for (auto pair = find(); pair && pairs.size() < most_contacts; pair = find()) {
    pairs.push_back(*pair);
    stop_checking(*pair);
  }
  if (!pairs.empty()) follow(whole);
  return pairs;
}

}  // namespace kinescope
