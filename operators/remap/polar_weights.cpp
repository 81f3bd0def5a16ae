#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <numbers>
#include <numeric>
#include <vector>

#include <meltemi/operators/remap/polar_weights.hpp>

namespace meltemi::impl {
namespace {

// The products of cos(lon) and sin(lon) with 1, x and y span these, where r is the distance from the pole.
std::array<double, 5> shapes_at(const Coordinates& place, double pole) {
  const auto [longitude, latitude] = place;
  const double r = std::abs(pole - latitude);
  const double c = std::cos(longitude);
  const double s = std::sin(longitude);
  return {c, s, r, r * (c * c - s * s), r * c * s};
}

// From 1 at the place to a little at the farthest node.
std::vector<double> nearness(std::span<const Coordinates> nodes, const Coordinates& place, double pole) {
  const auto on_plane = [&](const Coordinates& at) { return std::polar(std::abs(pole - at[1]), at[0]); };
  std::vector<double> result;
  for (const Coordinates& node : nodes) result.push_back(std::norm(on_plane(node) - on_plane(place)));
  const double near = std::ranges::max(result) / static_cast<double>(4 * nodes.size());
  for (double& value : result) value = near / (near + value);
  return result;
}

// The weights must give `at_place` from `at_nodes`.
struct Condition {
  std::vector<double> at_nodes;
  double at_place = 0;

  [[nodiscard]] double dot(std::span<const double> other) const {
    return std::inner_product(at_nodes.begin(), at_nodes.end(), other.begin(), 0.0);
  }
  void subtract(double factor, const Condition& other) {
    for (std::size_t n = 0; n < at_nodes.size(); ++n) at_nodes[n] -= factor * other.at_nodes[n];
    at_place -= factor * other.at_place;
  }
};

}  // namespace

void fit_to_vector_component(std::span<double> weights, std::span<const Coordinates> nodes,
                             const Coordinates& place) {
  const double pole = std::copysign(std::numbers::pi / 2, place[1]);
  std::vector<Condition> conditions(nodes.size() > 4 ? 5 : 2);
  const std::vector<double> freedom = nearness(nodes, place, pole);
  for (std::size_t n = 0; n < nodes.size(); ++n) {
    const auto shapes = shapes_at(nodes[n], pole);
    for (std::size_t k = 0; k < conditions.size(); ++k)
      conditions[k].at_nodes.push_back(freedom[n] * shapes[k]);
    weights[n] /= freedom[n];
  }
  const auto wanted = shapes_at(place, pole);
  for (std::size_t k = 0; k < conditions.size(); ++k) conditions[k].at_place = wanted[k];

  // Once the conditions are orthogonal, meeting one does not disturb another.
  for (std::size_t k = 0; k < conditions.size(); ++k) {
    const Condition& condition = conditions[k];
    const double size = condition.dot(condition.at_nodes);
    if (size < 1e-24) continue;
    const double miss = (condition.at_place - condition.dot(weights)) / size;
    for (std::size_t n = 0; n < weights.size(); ++n) weights[n] += miss * condition.at_nodes[n];
    for (std::size_t later = k + 1; later < conditions.size(); ++later)
      conditions[later].subtract(conditions[later].dot(condition.at_nodes) / size, condition);
  }
  for (std::size_t n = 0; n < weights.size(); ++n) weights[n] *= freedom[n];
}

}  // namespace meltemi::impl
