#pragma once

#include <meltemi/core/kernels/element.hpp>
#include <meltemi/operators/dss/dss.hpp>
#include <meltemi/operators/spectral/spectral.hpp>

// ∂h/∂t = -∇·(hu) - ν∇⁴η  and  ∂u/∂t = u × (f + ∇×u) - ∇(gη + |u|²/2) - ν∇⁴u,  where η = h + ground.
namespace meltemi::shallow_water::impl {

template <class Value, class Real = Value>
using SphereField = SurfaceField<Value, HorizontalGrid<Real>>;

template <class Real>
struct State {
  SphereField<Real> h;
  SphereField<Covariant12<Real>, Real> u;

  [[nodiscard]] auto fields() const { return std::tie(h, u); }
};

/// What does not change.
template <class Real>
struct Planet {
  Real gravity;
  SphereField<Real> ground;
  SphereField<Real> coriolis;
};

MELTEMI_INLINE auto vector_laplacian(const auto& u) { return grad_div(u) - curl_curl(u); }

/// Sets dy to all but hyperdiffusion, and fills the Laplacians for that, unless they are empty.
template <class Real>
struct Dynamics {
  State<Real> dy, y, laplacians;
  Planet<Real> planet;

  MELTEMI_INLINE void operator()(const auto& element) const {
    const auto h = element[y.h];
    const auto u = element[y.u];
    const auto velocity = contravariant(u);
    const auto eta = h + planet.ground;
    const auto vorticity = curl(u) + contravariant(upward(planet.coriolis));
    element.store(dy.h, -weak_div(h * velocity));
    element.store(dy.u, cross(velocity, vorticity) - grad(planet.gravity * eta + 0.5 * dot(u, velocity)));
    if (laplacians.h.empty()) return;
    // Of the free surface and not the depth, so that a lake over a mountain stays at rest.
    element.store(laplacians.h, laplacian(eta));
    element.store(laplacians.u, vector_laplacian(u));
  }
};

template <class Real>
struct Hyperdiffusion {
  State<Real> dy, laplacians;
  Real nu;

  MELTEMI_INLINE void operator()(const auto& element) const {
    element.store(dy.h, dy.h - nu * laplacian(element[laplacians.h]));
    element.store(dy.u, dy.u - nu * vector_laplacian(element[laplacians.u]));
  }
};

/// The right-hand side, as a Stepper calls it.
template <class Real>
class Tendency {
 public:
  /// `nu` is in m⁴/s.
  Tendency(const State<Real>& y, const Planet<Real>& planet, double nu)
      : planet_(planet), nu_(static_cast<Real>(nu)) {
    if (nu > 0) laplacians_ = zeros_like(y, " Laplacian");
  }

  void operator()(const State<Real>& dy, const State<Real>& y, double /*t*/) const {
    const auto& grid = y.h.space().grid();
    for_each_element("dynamics", grid, Dynamics<Real>{dy, y, laplacians_, planet_});
    if (laplacians_.h.empty()) return;
    dss(laplacians_);
    for_each_element("hyperdiffusion", grid, Hyperdiffusion<Real>{dy, laplacians_, nu_});
  }

 private:
  Planet<Real> planet_;
  Real nu_;
  State<Real> laplacians_;
};

}  // namespace meltemi::shallow_water::impl
