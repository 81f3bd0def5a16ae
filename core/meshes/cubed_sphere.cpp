#include <algorithm>
#include <cmath>
#include <numbers>
#include <sstream>

#include <meltemi/core/meshes/cubed_sphere.hpp>
#include <meltemi/layouts/errors.hpp>

namespace meltemi {
namespace {

using Triple = std::array<double, 3>;
constexpr double quarter_pi = std::numbers::pi / 4;

double dot(const Triple& a, const Triple& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

// The directions of each panel's two axes and of its centre; all are right-handed.
constexpr std::array<std::array<Triple, 3>, 6> panels{{
    {{{0, 1, 0}, {0, 0, 1}, {1, 0, 0}}},
    {{{-1, 0, 0}, {0, 0, 1}, {0, 1, 0}}},
    {{{0, -1, 0}, {0, 0, 1}, {-1, 0, 0}}},
    {{{1, 0, 0}, {0, 0, 1}, {0, -1, 0}}},
    {{{-1, 0, 0}, {0, 1, 0}, {0, 0, -1}}},
    {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}},
}};

Triple from_panel(int panel, const Triple& v) {
  const auto& [first, second, center] = panels[panel];
  Triple result{};
  for (int k = 0; k < 3; ++k) result[k] = v[0] * first[k] + v[1] * second[k] + v[2] * center[k];
  return result;
}

const std::array<Triple, 3>* panel_facing(const Triple& direction) {
  return std::ranges::max_element(panels, {}, [&](const auto& axes) { return dot(axes[2], direction); });
}

int checked_per_edge(int per_edge) {
  constexpr int most = 10000;
  if (per_edge >= 1 && per_edge <= most) return per_edge;
  throw InputError("A cubed sphere has 1 to " + std::to_string(most) + " elements along an edge, not " +
                   std::to_string(per_edge) + ".");
}

}  // namespace

/// A vector towards a place, of any length, and its slopes along the reference coordinates.
/// All are in the panel's frame.
struct CubedSphere::Ray {
  Triple toward{};
  std::array<Triple, 2> slope{};
};

CubedSphere::CubedSphere(double radius, int per_edge, ElementMap map)
    : radius_(radius), per_edge_(checked_per_edge(per_edge)), map_(map), curve_(per_edge, per_edge) {
  if (!(radius > 0) || std::isinf(radius)) throw InputError("A sphere's radius must be positive and finite.");
}

CubedSphere::Ray CubedSphere::ray(const ElementPlace& place) const {
  const auto cell = curve_.cell(place.element % (per_edge_ * per_edge_));
  const auto tangent = [&](int axis, double xi) {
    return std::tan(quarter_pi * (2 * cell[axis] + 1 + xi - per_edge_) / per_edge_);
  };
  if (map_ == ElementMap::equiangular) {
    const double a = tangent(0, place.xi[0]);
    const double b = tangent(1, place.xi[1]);
    const double angle = quarter_pi / per_edge_;
    return {{a, b, 1}, {{{angle * (1 + a * a), 0, 0}, {0, angle * (1 + b * b), 0}}}};
  }
  Ray blend;
  for (const double side_a : {-1, 1}) {
    for (const double side_b : {-1, 1}) {
      const Triple corner{tangent(0, side_a), tangent(1, side_b), 1};
      const double scale = 0.25 / std::sqrt(dot(corner, corner));
      const double share_a = 1 + side_a * place.xi[0];
      const double share_b = 1 + side_b * place.xi[1];
      for (int k = 0; k < 3; ++k) {
        blend.toward[k] += share_a * share_b * scale * corner[k];
        blend.slope[0][k] += side_a * share_b * scale * corner[k];
        blend.slope[1][k] += share_a * side_b * scale * corner[k];
      }
    }
  }
  return blend;
}

MeshPoint CubedSphere::at(const ElementPlace& place) const {
  const int panel = place.element / (per_edge_ * per_edge_);
  const Ray in_panel = ray(place);
  const double length = std::sqrt(dot(in_panel.toward, in_panel.toward));
  Triple up = from_panel(panel, in_panel.toward);
  // Rounding must not decide the longitude of a pole, or the side of the date line.
  for (double& x : up) x = std::abs(x) < 1e-14 * length ? 0.0 : x;
  const double longitude = std::atan2(up[1], up[0]);
  const double latitude = std::atan2(up[2], std::hypot(up[0], up[1]));
  const Triple east{-std::sin(longitude), std::cos(longitude), 0};
  const Triple north{-std::sin(latitude) * east[1], std::sin(latitude) * east[0], std::cos(latitude)};

  MeshPoint point{.coordinates = {longitude, latitude}};
  for (int axis = 0; axis < 2; ++axis) {
    const Triple slope = from_panel(panel, in_panel.slope[axis]);
    point.tangents[0][axis] = radius_ / length * dot(slope, east);
    point.tangents[1][axis] = radius_ / length * dot(slope, north);
  }
  return point;
}

ElementPlace CubedSphere::locate(const Coordinates& coordinates) const {
  const auto [longitude, latitude] = coordinates;
  if (!std::isfinite(longitude) || !(std::abs(latitude) <= 2 * quarter_pi * (1 + 1e-6))) {
    throw InputError("Longitude " + std::to_string(longitude) + ", latitude " + std::to_string(latitude) +
                     " is no place on a sphere. Give both in radians.");
  }
  const Triple up{std::cos(latitude) * std::cos(longitude), std::cos(latitude) * std::sin(longitude),
                  std::sin(latitude)};
  const auto* panel = panel_facing(up);

  std::array<double, 2> tangent{};
  std::array<int, 2> cell{};
  ElementPlace place;
  for (int axis = 0; axis < 2; ++axis) {
    tangent[axis] = dot((*panel)[axis], up) / dot((*panel)[2], up);
    const double along = 0.5 * per_edge_ * (1 + std::atan(tangent[axis]) / quarter_pi);
    cell[axis] = std::clamp(static_cast<int>(along), 0, per_edge_ - 1);
    place.xi[axis] = 2 * (along - cell[axis]) - 1;
  }
  place.element =
      static_cast<int>(panel - panels.data()) * per_edge_ * per_edge_ + curve_.number(cell[0], cell[1]);

  // Newton's method turns the ray until it has the wanted tangents.
  for (int iteration = 0; iteration < 12; ++iteration) {
    const Ray r = ray(place);
    const auto miss = [&](const Triple& v, int axis) { return v[axis] - tangent[axis] * v[2]; };
    const auto cross = [&](const Triple& a, const Triple& b) {
      return miss(a, 0) * miss(b, 1) - miss(a, 1) * miss(b, 0);
    };
    const double determinant = cross(r.slope[0], r.slope[1]);
    const std::array step{cross(r.toward, r.slope[1]) / determinant,
                          cross(r.slope[0], r.toward) / determinant};
    place.xi = {place.xi[0] - step[0], place.xi[1] - step[1]};
    if (std::abs(step[0]) + std::abs(step[1]) < 1e-9) break;
  }
  return place;
}

std::int64_t CubedSphere::node_id(int element, int i, int j, int degree) const {
  // Nodes lie on an integer lattice over the surface of a cube.
  const auto cell = curve_.cell(element % (per_edge_ * per_edge_));
  const double half = 0.5 * per_edge_ * degree;
  const Triple lattice = from_panel(element / (per_edge_ * per_edge_),
                                    {cell[0] * degree + i - half, cell[1] * degree + j - half, half});
  std::int64_t id = 0;
  for (const double x : lattice) id = id * (per_edge_ * degree + 1) + static_cast<std::int64_t>(x + half);
  return id;
}

std::vector<int> CubedSphere::neighbours(int element) const {
  const int per_panel = per_edge_ * per_edge_;
  const auto cell = curve_.cell(element % per_panel);
  const double edge = per_edge_;
  std::vector<int> around;
  for (int k = 0; k < 9; ++k) {
    // The middle of a cell on a cube whose faces are 2 · per_edge wide.
    const std::array step{k % 3 - 1, k / 3 - 1};
    Triple middle{2 * (cell[0] + step[0]) + 1 - edge, 2 * (cell[1] + step[1]) + 1 - edge, edge};
    for (int axis = 0; axis < 2; ++axis) {
      if (std::abs(middle[axis]) < edge) continue;
      middle[axis] = std::copysign(edge, middle[axis]);
      middle[2] -= 1;
    }
    // Only three cells meet at a corner of the cube.
    if (step == std::array{0, 0} || middle[2] < edge - 1) continue;
    const Triple place = from_panel(element / per_panel, middle);
    const auto* panel = panel_facing(place);
    const auto index = [&](int axis) { return static_cast<int>(dot((*panel)[axis], place) + edge) / 2; };
    around.push_back(static_cast<int>(panel - panels.data()) * per_panel + curve_.number(index(0), index(1)));
  }
  return around;
}

double CubedSphere::element_length() const {
  return radius_ * std::sqrt(4 * std::numbers::pi / 6) / per_edge_;
}

std::string CubedSphere::description() const {
  std::ostringstream text;
  text.precision(17);
  text << (map_ == ElementMap::bilinear ? "bilinear" : "equiangular") << " cubed sphere of radius " << radius_
       << " m with " << per_edge_ << " elements an edge";
  return text.str();
}

}  // namespace meltemi
