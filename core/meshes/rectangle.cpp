#include <algorithm>
#include <cmath>
#include <limits>
#include <sstream>

#include <meltemi/core/meshes/rectangle.hpp>
#include <meltemi/layouts/errors.hpp>

namespace meltemi {
namespace {

std::array<Interval, 2> checked(const std::array<Interval, 2>& sides) {
  for (const Interval& side : sides) {
    if (!(side.length > 0) || std::isinf(side.length) || side.elements < 1) {
      throw InputError("Each side of a rectangle needs a positive length and at least one element.");
    }
  }
  if (std::int64_t{sides[0].elements} * sides[1].elements > 1 << 30) {
    throw InputError("A rectangle has at most 2^30 elements.");
  }
  return sides;
}

}  // namespace

Rectangle::Rectangle(const Interval& x, const Interval& y)
    : sides_(checked({x, y})), curve_(x.elements, y.elements) {}

MeshPoint Rectangle::at(const ElementPlace& place) const {
  MeshPoint point;
  for (int axis = 0; axis < 2; ++axis) {
    const double half = 0.5 * sides_[axis].length / sides_[axis].elements;
    point.coordinates[axis] = half * (2 * curve_.cell(place.element)[axis] + 1 + place.xi[axis]);
    point.tangents[axis][axis] = half;
  }
  return point;
}

ElementPlace Rectangle::locate(const Coordinates& coordinates) const {
  ElementPlace place;
  std::array<int, 2> cell{};
  for (int axis = 0; axis < 2; ++axis) {
    const Interval& side = sides_[axis];
    double fraction = coordinates[axis] / side.length;
    if (side.periodic) fraction -= std::floor(fraction);
    if (!(fraction >= 0 && fraction <= 1)) {
      throw InputError(std::to_string(coordinates[axis]) + " m lies outside the " + description() + ".");
    }
    cell[axis] = std::min(static_cast<int>(fraction * side.elements), side.elements - 1);
    place.xi[axis] = 2 * (fraction * side.elements - cell[axis]) - 1;
  }
  place.element = curve_.number(cell[0], cell[1]);
  return place;
}

std::int64_t Rectangle::node_id(int element, int i, int j, int degree) const {
  std::int64_t id = 0;
  for (int axis = 0; axis < 2; ++axis) {
    const std::int64_t count = std::int64_t{sides_[axis].elements} * degree + (sides_[axis].periodic ? 0 : 1);
    id = id * count + (std::int64_t{curve_.cell(element)[axis]} * degree + (axis == 0 ? i : j)) % count;
  }
  return id;
}

double Rectangle::radius() const { return std::numeric_limits<double>::infinity(); }

double Rectangle::element_length() const {
  return std::sqrt(sides_[0].length * sides_[1].length / elements());
}

std::string Rectangle::description() const {
  std::ostringstream text;
  text.precision(17);
  const char* word = "rectangle of ";
  for (const Interval& side : sides_) {
    text << word << side.length << " m (" << side.elements << (side.periodic ? " periodic" : " walled")
         << " elements)";
    word = " by ";
  }
  return text.str();
}

}  // namespace meltemi
