#pragma once

#include <cmath>

#include <meltemi/core/broadcast/assign.hpp>
#include <meltemi/models/atmosphere/dynamics/damping.hpp>
#include <meltemi/models/atmosphere/dynamics/dynamics.hpp>
#include <meltemi/models/atmosphere/dynamics/free_slip.hpp>
#include <meltemi/models/atmosphere/physics/physics.hpp>
#include <meltemi/models/driver/steppers/problem.hpp>
#include <meltemi/operators/dss/dss.hpp>

namespace meltemi::atmosphere::impl {

using driver::seconds;

/// Dynamics and physics together, as a Stepper wants them.
template <class Grid>
class Equations {
  using Real = typename Grid::Real;

 public:
  Equations(const Grid& grid, const Settings& settings)
      : grid_(grid),
        settings_(settings),
        air_(settings.parameters),
        physics_(make_physics(grid, settings)),
        damping_(make_damping(grid, settings)),
        free_slip_(free_slip_on(grid)),
        rotation_(grid.surface(), "rotation") {
    assign(rotation_, UVW<double>{0, 0, settings.parameters.f_plane_frequency});
    if constexpr (Grid::GridShape::has_nodes) {
      // A shallow atmosphere conserves angular momentum only without the northward part.
      const double twice = 2 * settings.parameters.rotation_rate;
      const double north = settings.deep_atmosphere ? twice : 0;
      if (settings.geometry == Geometry::sphere) {
        assign(rotation_, make_vector<UVW>(0, north * cos(latitude()), twice * sin(latitude())));
      }
      if (settings.hyperdiffusion) prepare_hyperdiffusion(*settings.hyperdiffusion);
    }
  }

  [[nodiscard]] const Physics<Grid>& physics() const { return physics_; }

  [[nodiscard]] driver::Problem<State<Grid>> problem() const {
    using Y = const State<Grid>&;
    return {
        .explicit_tendency = [*this](Y dy, Y y, double /*t*/) { explicit_tendency(dy, y); },
        .implicit_step = [*this](Y rate, Y y, double /*t*/, double span) { implicit_step(rate, y, span); },
        .make_implicit_rate = [*this] { return make_implicit_rate(); },
        .before_solve = [*this](Y y, double /*t*/) { set_boundaries(y); },
        .after_stage = [*this](Y y, double /*t*/) { set_boundaries(y); }};
  }

  void set_boundaries(const State<Grid>& y) const {
    if (free_slip_) free_slip_(y);
  }

  void explicit_tendency(const State<Grid>& dy, const State<Grid>& y) const {
    set_explicit_dynamics(dy, y, air_, rotation_, laplacians_);
    if (!laplacians_.u.empty()) add_hyperdiffusion(dy, y, laplacians_, viscosities_);
    add_damping(dy, y, air_, damping_);
    add_physics(dy, y, physics_);
    if (settings_.radiation == Radiation::held_suarez)
      add_held_suarez(dy, y, physics_.ground, settings_.parameters);
  }

  void implicit_step(const State<Grid>& rate, const State<Grid>& y, double span) const {
    step_implicit_dynamics(rate, y, air_, damping_.w_rate, span, upwinding(), seconds(settings_.dt));
    // Slopes differ between the copies of a node. The rates get their DSS when they are summed.
    if constexpr (over_terrain<Grid>) {
      if (span != 0) dss(y.rho, y.energy, y.w);
    }
  }

  [[nodiscard]] State<Grid> make_implicit_rate() const {
    return {.rho = make_field(grid_.centers(), "implicit density rate"),
            .u = {},
            .energy = make_field(grid_.centers(), "implicit energy rate"),
            .w = make_field<Covariant3<Real>>(grid_.faces(), "implicit vertical velocity rate")};
  }

 private:
  void prepare_hyperdiffusion(const Hyperdiffusion& choice) {
    const double viscosity = choice.coefficient * std::pow(node_spacing(settings_), 3);
    viscosities_ = {Real(viscosity), Real(viscosity / choice.prandtl_number),
                    Real(choice.divergence_damping)};
    laplacians_.u = decltype(laplacians_.u)(grid_.centers(), "Laplacians");
    if constexpr (!over_terrain<Grid>)
      laplacians_.w = make_field<Covariant3<Real>>(grid_.centers(), "Laplacian of vertical velocity");
    laplacians_.static_energy = make_field(grid_.centers(), "Laplacian of static energy");
  }

  [[nodiscard]] meltemi::Upwinding upwinding() const {
    switch (settings_.energy_upwinding) {
      case Upwinding::first_order:
        return meltemi::Upwinding::first_order;
      case Upwinding::third_order:
        return meltemi::Upwinding::third_order;
      case Upwinding::van_leer:
        return meltemi::Upwinding::van_leer;
      default:
        return meltemi::Upwinding::none;
    }
  }

  Grid grid_;
  Settings settings_;
  Air<Real> air_;
  Physics<Grid> physics_;
  Damping<Grid> damping_;
  std::function<void(const State<Grid>&)> free_slip_;
  SurfaceField<UVW<Real>, Grid> rotation_;
  Laplacians<Grid> laplacians_;
  Viscosities<Real> viscosities_{};
};

}  // namespace meltemi::atmosphere::impl
