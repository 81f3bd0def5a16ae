#include <cmath>
#include <limits>

#include <meltemi/core/meshes/rectangle.hpp>
#include <meltemi/layouts/errors.hpp>

namespace meltemi {
namespace {

std::array<Interval, 2> checked_sides(const Interval& x, const Interval& y) {
  if (std::int64_t{impl::checked(x).elements} * impl::checked(y).elements > 1 << 30) {
    throw InputError("A rectangle has at most 2^30 elements.");
  }
  return {x, y};
}

}  // namespace

Rectangle::Rectangle(const Interval& x, const Interval& y)
    : sides_(checked_sides(x, y)), curve_(x.elements, y.elements) {}

MeshPoint Rectangle::at(const ElementPlace& place) const {
  MeshPoint point;
  for (int axis = 0; axis < 2; ++axis) {
    point.coordinates[axis] =
        impl::coordinate_at(sides_[axis], curve_.cell(place.element)[axis], place.xi[axis]);
    point.tangents[axis][axis] = impl::half_element(sides_[axis]);
  }
  return point;
}

ElementPlace Rectangle::locate(const Coordinates& coordinates) const {
  const auto [column, xi] = impl::locate_in(sides_[0], coordinates[0]);
  const auto [row, eta] = impl::locate_in(sides_[1], coordinates[1]);
  return {curve_.number(column, row), {xi, eta}};
}

std::int64_t Rectangle::node_id(int element, int i, int j, int degree) const {
  const auto cell = curve_.cell(element);
  return impl::node_number(sides_[0], cell[0], i, degree) * impl::distinct_nodes(sides_[1], degree) +
         impl::node_number(sides_[1], cell[1], j, degree);
}

std::vector<int> Rectangle::neighbours(int element) const {
  const auto [column, row] = curve_.cell(element);
  std::vector<int> around;
  for (const int x : impl::elements_around(sides_[0], column)) {
    for (const int y : impl::elements_around(sides_[1], row)) around.push_back(curve_.number(x, y));
  }
  return {around.begin() + 1, around.end()};
}

double Rectangle::radius() const { return std::numeric_limits<double>::infinity(); }

double Rectangle::element_length() const {
  return std::sqrt(sides_[0].length * sides_[1].length / elements());
}

std::string Rectangle::description() const {
  return "rectangle of " + impl::describe(sides_[0]) + " by " + impl::describe(sides_[1]);
}

}  // namespace meltemi
