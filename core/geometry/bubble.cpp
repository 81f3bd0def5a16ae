#include <algorithm>
#include <cmath>

#include <meltemi/core/geometry/bubble.hpp>

namespace meltemi::impl {
namespace {

double jacobian_of(const Mesh& mesh, const ElementPlace& place) {
  const auto [east, north] = mesh.at(place).tangents;
  return east[0] * north[1] - east[1] * north[0];
}

/// The finest rule is exact to rounding on pieces of up to a quarter of the radius.
double true_area(const Mesh& mesh, int element) {
  static constexpr GllRule fine(GllRule::max_points);
  const int pieces = std::max(1, static_cast<int>(std::ceil(4 * mesh.element_length() / mesh.radius())));
  const auto xi = [&](int k) {
    const int piece = k / fine.points;
    return (2 * piece + 1 + fine.node[k % fine.points]) / pieces - 1;
  };
  double area = 0;
  for (int j = 0; j < pieces * fine.points; ++j) {
    double row = 0;
    for (int i = 0; i < pieces * fine.points; ++i) {
      row += fine.weight[i % fine.points] * jacobian_of(mesh, {element, {xi(i), xi(j)}});
    }
    area += fine.weight[j % fine.points] * row;
  }
  return area / (pieces * pieces);
}

}  // namespace

double bubble_factor(const Mesh& mesh, int element, const GllRule& rule) {
  double inside = 0;
  double outside = 0;
  for (int j = 0; j < rule.points; ++j) {
    for (int i = 0; i < rule.points; ++i) {
      (in_bubble(i, j, rule.points) ? inside : outside) +=
          rule.weight[i] * rule.weight[j] * jacobian_of(mesh, {element, {rule.node[i], rule.node[j]}});
    }
  }
  return (true_area(mesh, element) - outside) / inside;
}

}  // namespace meltemi::impl
