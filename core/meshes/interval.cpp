#include <algorithm>
#include <cmath>
#include <sstream>

#include <meltemi/core/meshes/interval.hpp>
#include <meltemi/layouts/errors.hpp>

namespace meltemi::impl {

const Interval& checked(const Interval& side) {
  if (side.length > 0 && std::isfinite(side.length) && side.elements >= 1) return side;
  throw InputError("Each side of a rectangle or a line needs a positive length and at least one element.");
}

double half_element(const Interval& side) { return 0.5 * side.length / side.elements; }

double coordinate_at(const Interval& side, int element, double xi) {
  return half_element(side) * (2.0 * element + 1 + xi);
}

std::pair<int, double> locate_in(const Interval& side, double coordinate) {
  double fraction = coordinate / side.length;
  if (side.periodic) fraction -= std::floor(fraction);
  if (!(fraction >= 0 && fraction <= 1)) {
    throw InputError(std::to_string(coordinate) + " m lies outside a side of " + describe(side) + ".");
  }
  const int element = std::min(static_cast<int>(fraction * side.elements), side.elements - 1);
  return {element, 2 * (fraction * side.elements - element) - 1};
}

std::int64_t distinct_nodes(const Interval& side, int degree) {
  return std::int64_t{side.elements} * degree + (side.periodic ? 0 : 1);
}

std::int64_t node_number(const Interval& side, int element, int i, int degree) {
  return (std::int64_t{element} * degree + i) % distinct_nodes(side, degree);
}

std::vector<int> elements_around(const Interval& side, int element) {
  std::vector<int> around = {element};
  const int last = side.elements - 1;
  if (element > 0 || side.periodic) around.push_back(element > 0 ? element - 1 : last);
  if (element < last || side.periodic) around.push_back(element < last ? element + 1 : 0);
  return around;
}

std::string describe(const Interval& side) {
  std::ostringstream text;
  text.precision(17);
  text << side.length << " m (" << side.elements << (side.periodic ? " periodic" : " walled") << " elements)";
  return text.str();
}

}  // namespace meltemi::impl
