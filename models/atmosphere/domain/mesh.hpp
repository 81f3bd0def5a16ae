#pragma once

#include <meltemi/core/geometry/warp.hpp>
#include <meltemi/core/meshes/cubed_sphere.hpp>
#include <meltemi/core/meshes/line.hpp>
#include <meltemi/core/meshes/rectangle.hpp>
#include <meltemi/models/atmosphere/domain/domain.hpp>

namespace meltemi::atmosphere::impl {

/// Calls a generic function with the mesh of a domain that is not one of columns.
template <class Function>
auto visit_mesh(const Domain& domain, const Function& function) {
  const Interval x{domain.x_max, domain.x_elem};
  if (domain.geometry == Geometry::plane) return function(Line(x));
  if (domain.geometry == Geometry::box) return function(Rectangle(x, {domain.y_max, domain.y_elem}));
  return function(CubedSphere(domain.radius, domain.h_elem));
}

inline Warp warp_of(const Terrain& terrain) {
  return terrain.sleve ? Warp::sleve(terrain.sleve_eta, terrain.sleve_s) : Warp::linear();
}

}  // namespace meltemi::atmosphere::impl
