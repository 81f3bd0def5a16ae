#include <cmath>
#include <limits>
#include <numbers>

#include <meltemi/models/atmosphere/domain/domain.hpp>

namespace meltemi::atmosphere {
namespace {

Levels levels_from_zero(const Domain& s) {
  if (s.stretching == Stretching::uniform) return Levels::uniform(s.z_elem, s.z_max);
  if (s.stretching == Stretching::tanh) return Levels::tanh(s.z_elem, s.z_max, s.dz_bottom);
  return Levels::generalized_exponential(s.z_elem, s.z_max, s.dz_bottom, s.dz_top);
}

}  // namespace

Levels Domain::levels() const {
  std::vector<double> faces = levels_from_zero(*this).faces();
  for (double& face : faces) face += flat_ground;
  return Levels(faces);
}

double Domain::node_spacing() const {
  if (geometry == Geometry::column) return std::numeric_limits<double>::infinity();
  if (geometry == Geometry::plane) return x_max / x_elem / nh_poly;
  if (geometry == Geometry::box) return std::sqrt(x_max / x_elem * y_max / y_elem) / nh_poly;
  return radius * std::sqrt(4 * std::numbers::pi / 6) / h_elem / nh_poly;
}

}  // namespace meltemi::atmosphere
