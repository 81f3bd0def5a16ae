#include <meltemi/models/atmosphere/dynamics/free_slip.hpp>
#include <meltemi/models/atmosphere/dynamics/non_negative.hpp>
#include <meltemi/models/atmosphere/dynamics/tracers.hpp>
#include <meltemi/models/atmosphere/dynamics/viscosity.hpp>
#include <meltemi/models/atmosphere/process/setup.hpp>
#include <meltemi/models/atmosphere/stepping/equations.hpp>

namespace meltemi::atmosphere::impl {

template <class Grid>
Equations<Grid>::Equations(const State<Grid>& y, const Settings& settings, const Numerics& numerics,
                           const Physics<Grid>& physics)
    : y_(y),
      settings_(settings),
      numerics_(numerics),
      physics_(physics),
      grid_(y.rho.space().grid()),
      thermo_(make_thermodynamics(grid_, settings.constants, settings.moisture,
                                  over_terrain<Grid> || physics.needs_temperature())),
      stratifications_(make_stratifications(
          y, {!physics.slots().damping.horizontal_viscosity.empty(), numerics.hyperdiffusion.has_value()},
          settings.domain.node_spacing())),
      free_slip_(free_slip_on(grid_)),
      rotation_(grid_.surface(), "rotation") {
  if (numerics.non_negative) {
    std::vector<bool> chosen;
    for (const Species& species : settings.species) chosen.push_back(!species.can_be_negative);
    remove_negatives_ = non_negative_for(y, chosen, settings.constants);
  }
  assign(rotation_.component(2), parameter_on(grid_, settings, "f_plane_coriolis_frequency"));
  if constexpr (Grid::GridShape::has_nodes) {
    // A shallow atmosphere conserves angular momentum only without the northward part.
    const double twice = 2 * settings.constants.rotation_rate;
    const double north = settings.domain.deep_atmosphere ? twice : 0;
    if (settings.domain.is_sphere())
      assign(rotation_, make_vector<UVW>(0, north * cos(latitude()), twice * sin(latitude())));
    if (numerics.hyperdiffusion) make_laplacians();
  }
  if constexpr (over_terrain<Grid>) {
    winds_ = {make_field(grid_.centers(), "kinetic energy"),
              make_field<Contravariant12<Real>>(grid_.centers(), "wind along the levels"),
              make_field<Contravariant3<Real>>(grid_.faces(), "flux through the levels")};
  }
  if (!y.tracers.empty()) mass_flux_ = make_field<Contravariant3<Real>>(grid_.faces(), "mass flux");
}

template <class Grid>
void Equations<Grid>::make_laplacians() {
  laplacians_.u = decltype(laplacians_.u)(grid_.centers(), "Laplacians");
  laplacians_.w = make_field<Covariant3<Real>>(grid_.centers(), "Laplacian of vertical velocity");
  laplacians_.static_energy = make_field(grid_.centers(), "Laplacian of static energy");
  if (settings_.moisture) laplacians_.water = make_field(grid_.centers(), "water");
  laplacians_.tracers = {grid_.centers(), y_.tracers.size(), "Laplacians of tracers"};
}

template <class Grid>
void Equations<Grid>::set_boundaries(const State<Grid>& y) const {
  if (free_slip_) free_slip_(y);
}

template <class Grid>
void Equations<Grid>::close_step() const {
  const double dt = driver::seconds(settings_.dt);
  if (!numerics_.fluxes_each_stage) physics_.account(dt, dt);
  physics_.sediment(y_);
  for (const auto& change : physics_.hooks().after_steps) {
    diagnose(thermo_, y_);
    change(air(y_, time_ + dt));
    make_continuous(y_);
    set_boundaries(y_);
  }
  if (remove_negatives_) remove_negatives_(y_);
}

template <class Grid>
void Equations<Grid>::prepare_step(driver::Duration start, driver::Duration before, driver::Duration now) {
  start_ = driver::seconds(start);
  time_ = driver::seconds(start + now);
  diagnose_whole(y_);
  physics_.update(present(), before, now);
  update_stratifications(stratifications_, y_, thermo_);
  is_diagnosed_ = true;
  ++revision_;
}

template <class Grid>
void Equations<Grid>::diagnose_whole(const State<Grid>& y) const {
  if (!thermo_.spread.empty()) update_spread(thermo_, y, settings_.constants);
  if (!thermo_.temperature.empty()) diagnose(thermo_, y);
}

template <class Grid>
void Equations<Grid>::refresh_fluxes(const State<Grid>& y, double t) const {
  diagnose_whole(y);
  physics_.update(air(y, t), {}, {});
}

template <class Grid>
void Equations<Grid>::diagnose_stage(const State<Grid>& y, bool is_needed) {
  if (!std::exchange(is_diagnosed_, false) && is_needed) diagnose<Grid>(thermo_, y, Condensate::skipped);
}

template <class Grid>
void Equations<Grid>::add_hyperdiffusion([[maybe_unused]] const State<Grid>& dy,
                                         [[maybe_unused]] const CenterField<Real, Grid>& rho,
                                         [[maybe_unused]] const Viscosities<Grid>& nu) const {
  if constexpr (Grid::GridShape::has_nodes) {
    impl::add_hyperdiffusion<Grid>(dy, rho, thermo_, laplacians_, stratifications_, nu);
    add_tracer_hyperdiffusion<Grid>(dy.tracers, rho, laplacians_.tracers, stratifications_, nu.scalars);
  }
}

template <class Grid>
void Equations<Grid>::add_forcing(const State<Grid>& dy, const State<Grid>& y, double t) const {
  if constexpr (Grid::GridShape::has_nodes) {
    if (const Damping<Grid>& damping = physics_.slots().damping; !damping.horizontal_viscosity.empty()) {
      add_tracer_viscosity(dy.tracers, y, damping, stratifications_);
      add_viscosity(dy, y, thermo_, damping, stratifications_);
    }
  }
  physics_.add_tendencies(dy, air(y, t));
}

#define MELTEMI_INSTANTIATE(Grid) template class Equations<Grid>;
MELTEMI_ATMOSPHERE_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
