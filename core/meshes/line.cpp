#include <limits>

#include <meltemi/core/meshes/line.hpp>

namespace meltemi {

Line::Line(const Interval& x) : x_(impl::checked(x)) {}

MeshPoint Line::at(const ElementPlace& place) const {
  return {.coordinates = {impl::coordinate_at(x_, place.element, place.xi[0]), 0},
          .tangents = {{{impl::half_element(x_), 0}, {0, 1}}}};
}

ElementPlace Line::locate(const Coordinates& coordinates) const {
  const auto [element, xi] = impl::locate_in(x_, coordinates[0]);
  return {element, {xi, -1}};  // its nodes are the first row of a quadrilateral's
}

std::int64_t Line::node_id(int element, int i, int /*j*/, int degree) const {
  return impl::node_number(x_, element, i, degree);
}

std::vector<int> Line::neighbours(int element) const { return impl::elements_around(x_, element); }

double Line::radius() const { return std::numeric_limits<double>::infinity(); }

std::string Line::description() const { return "line of " + impl::describe(x_); }

}  // namespace meltemi
