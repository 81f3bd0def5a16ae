#pragma once

#include <vector>

#include <meltemi/models/atmosphere/domain/domain.hpp>
#include <meltemi/models/driver/steppers/stability.hpp>

namespace meltemi::atmosphere::impl {

/// The greatest that the grid holds.
inline driver::impl::Wavenumbers horizontal_wavenumbers(const Domain& s) {
  if (s.geometry == Geometry::sphere)
    return driver::impl::wavenumbers_of_sphere(s.nh_poly, s.h_elem, s.radius);
  std::vector<double> sides;
  if (s.geometry != Geometry::column) sides.push_back(s.x_max / s.x_elem);
  if (s.geometry == Geometry::box) sides.push_back(s.y_max / s.y_elem);
  return driver::impl::wavenumbers_of_elements(s.nh_poly, sides);
}

/// The greatest rate of diffusion along the levels, for a diffusivity of 1 m²/s.
inline double greatest_laplacian(const Domain& domain) {
  const double wavenumber = horizontal_wavenumbers(domain).of_laplacian;
  return wavenumber * wavenumber;
}

}  // namespace meltemi::atmosphere::impl
