#pragma once

#include <numbers>

#include "support/fields.hpp"

// Inputs and bookkeeping for comparisons with ClimaCore on the sphere.
namespace meltemi::tests {

inline auto unit_x() { return cos(latitude()) * cos(longitude()); }
inline auto unit_y() { return cos(latitude()) * sin(longitude()); }
inline auto unit_z() { return sin(latitude()); }

/// The part of a Cartesian vector that lies along the sphere.
auto tangential(const auto& x, const auto& y, const auto& z) {
  return east_north(cos(longitude()) * y - sin(longitude()) * x,
                    cos(latitude()) * z - sin(latitude()) * (cos(longitude()) * x + sin(longitude()) * y));
}

template <class Real>
auto unit_position(const HorizontalGrid<Real>& grid) {
  return std::array{evaluate(grid.surface(), unit_x()), evaluate(grid.surface(), unit_y()),
                    evaluate(grid.surface(), unit_z())};
}

template <class Real>
auto reference_number(const HorizontalGrid<Real>& grid) {
  const auto [X, Y, Z] = unit_position(grid);
  return evaluate(grid.surface(), sin(2 * X + 0.7 * Y + 0.3) * cos(1.3 * Z - 0.4) + 0.5 * X * Y + 0.2 * Z);
}

template <class Real>
auto reference_wind(const HorizontalGrid<Real>& grid) {
  const auto [X, Y, Z] = unit_position(grid);
  return evaluate(grid.surface(), tangential(sin(1.1 * Y + 2 * Z + 0.2), cos(1.7 * X - 0.6 * Z + 0.5),
                                             X * Y + sin(0.9 * Z + X)));
}

/// For each stored point, the row of the table at its place and level. Each row must be met.
template <class Space>
std::vector<std::size_t> matching_rows(const Table& table, const Space& space) {
  constexpr double degree = std::numbers::pi / 180;
  const auto lon = table["lon"], lat = table["lat"];
  const auto level = Space::has_levels ? table["k"] : std::vector<double>(lon.size());
  const std::size_t levels = space.extents().levels;
  const auto places = evaluate(space.grid().surface(), east_north(longitude(), latitude())).values();
  std::vector<std::size_t> row_of(places.size() * levels, lon.size());
  for (std::size_t row = 0; row < lon.size(); ++row) {
    int copies = 0;
    for (std::size_t k = 0; k < places.size(); ++k) {
      if (std::abs(places[k][1] - lat[row] * degree) > 1e-5 ||
          std::abs(std::remainder(places[k][0] - lon[row] * degree, 360 * degree)) > 1e-5)
        continue;
      row_of[k * levels + static_cast<std::size_t>(level[row])] = row;
      ++copies;
    }
    EXPECT_GT(copies, 0) << "row " << row;
  }
  return row_of;
}

template <class Field>
double error_against(const std::vector<double>& column, const std::vector<std::size_t>& row_of,
                     const Field& field) {
  return relative_error(field.values(),
                        tabulate(row_of.size(), [&](std::size_t k) { return column.at(row_of[k]); }));
}

/// The area or volume that each row stands for, on a grid of degree 3.
template <class Space>
std::vector<double> mass_of_rows(const Space& space, const std::vector<std::size_t>& row_of) {
  const impl::GllRule rule(4);
  const std::size_t levels = space.extents().levels;
  const auto jacobians = evaluate(space, jacobian()).values();
  std::vector<double> mass(*std::ranges::max_element(row_of) + 1);
  for (std::size_t k = 0; k < jacobians.size(); ++k) {
    const bool halved = Space::position == Position::face && (k % levels == 0 || (k + 1) % levels == 0);
    mass[row_of[k]] +=
        (halved ? 0.5 : 1) * jacobians[k] * rule.weight[k / levels % 4] * rule.weight[k / levels / 4 % 4];
  }
  return mass;
}

}  // namespace meltemi::tests
