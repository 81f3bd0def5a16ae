#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace meltemi {

/// One direction of a Rectangle or a Line, from 0 to `length` metres.
struct Interval {
  double length = 1;     ///< In metres.
  int elements = 1;      ///< All of one length.
  bool periodic = true;  ///< Otherwise both ends are walls.
};

namespace impl {

/// Throws InputError for an impossible one.
const Interval& checked(const Interval& side);
/// Metres per unit of the reference coordinate.
double half_element(const Interval& side);
double coordinate_at(const Interval& side, int element, double xi);
/// The inverse of that. Throws InputError beyond a wall.
std::pair<int, double> locate_in(const Interval& side, double coordinate);
std::int64_t distinct_nodes(const Interval& side, int degree);
std::int64_t node_number(const Interval& side, int element, int i, int degree);
/// An element, and then those on either side of it.
std::vector<int> elements_around(const Interval& side, int element);
std::string describe(const Interval& side);

}  // namespace impl
}  // namespace meltemi
