#include <meltemi/core/kernels/column.hpp>
#include <meltemi/models/atmosphere/coupling/fluxes.hpp>
#include <meltemi/operators/vertical/scan.hpp>

namespace meltemi::atmosphere::impl {
namespace {

template <class Grid>
struct FluxConvergence {
  using Real = typename Grid::Real;
  State<Grid> dy;
  CenterField<Real, Grid> rho, energy_source, water_source;
  SurfaceField<Exchange<Real>, Grid> surface;
  bool with_stress;

  MELTEMI_INLINE void operator()(const auto& column) const {
    const auto add_water = [&](const auto& rate) {
      column.store(dy.water, dy.water + rate);
      column.store(dy.rho, dy.rho + rate);
    };
    if (!energy_source.empty()) column.store(dy.energy, dy.energy + energy_source);
    if (!water_source.empty()) add_water(water_source);
    if (surface.empty()) return;
    const auto per_flux = column[into_lowest_cell()];
    column.store(dy.energy, dy.energy + per_flux * member<&Exchange<Real>::energy>(surface));
    if (!dy.water.empty()) add_water(per_flux * member<&Exchange<Real>::water>(surface));
    if (!with_stress) return;
    const auto stress = east_north(member<&Exchange<Real>::eastward_momentum>(surface),
                                   member<&Exchange<Real>::northward_momentum>(surface));
    column.store(dy.u, dy.u + per_flux / rho * horizontal(covariant(stress)));
  }
};

/// Kahan's sum.
template <class Grid>
MELTEMI_INLINE void add_to(const auto& column, const Account<Grid>& account, const auto& earlier_total,
                           const auto& term) {
  if (account.total.empty()) return;
  column.store(account.remainder, account.remainder + term);
  column.store(earlier_total, account.total);
  column.store(account.total, account.total + account.remainder);
  column.store(account.remainder, account.remainder - (account.total - earlier_total));
}

/// Two sources share a launch, which covers most runs.
template <class Grid>
struct Accounting {
  using Real = typename Grid::Real;
  Account<Grid> energy, water, ground_heat, ground_water;
  SurfaceField<Real, Grid> scratch;
  SurfaceField<Exchange<Real>, Grid> surface;
  Sources<Grid> first, second;
  Real surface_seconds, first_seconds, second_seconds;

  MELTEMI_INLINE void operator()(const auto& column) const {
    const auto turbulent = surface_seconds * ground_area() * or_zero(surface);
    const auto of_both = [&](const auto& of_first, const auto& of_second) {
      return first_seconds * or_zero(of_first) + second_seconds * or_zero(of_second);
    };
    const auto from_ground = member<&Exchange<Real>::energy>(turbulent) +
                             of_both(first.energy_from_ground, second.energy_from_ground);
    add_to(column, energy, scratch, from_ground + of_both(first.energy_from_above, second.energy_from_above));
    const auto evaporated = member<&Exchange<Real>::water>(turbulent) +
                            of_both(first.water_from_ground, second.water_from_ground);
    add_to(column, water, scratch, evaporated + of_both(first.water_from_above, second.water_from_above));
    add_to(column, ground_water, scratch, -evaporated / ground_area());
    add_to(column, ground_heat, scratch, -from_ground / ground_area());
  }
};

struct LeavingCell {
  template <class Real>
  MELTEMI_INLINE Real operator()(Real entering, Real held, Real courant) const {
    return (held + entering) * (courant / (1 + courant));
  }
};

template <class Grid>
struct Sedimentation {
  using Real = typename Grid::Real;
  CenterField<Real, Grid> amount, speed;
  Account<Grid> fallen;
  SurfaceField<Real, Grid> scratch;
  Real dt;

  MELTEMI_INLINE void operator()(const auto& column) const {
    const auto courant = column[dt * max(speed, 0) / thickness()];
    const auto passed = column[scan_down(LeavingCell{}, 0, amount * volume(), courant)];
    column.store(amount, (amount + face_above(passed) / volume()) / (1 + courant));
    add_to(column, fallen, scratch, at_bottom(passed));
  }
};

}  // namespace

template <class Grid>
void add_held_fluxes(const State<Grid>& dy, const State<Grid>& y, const std::vector<Sources<Grid>>& sources,
                     const SurfaceField<Exchange<typename Grid::Real>, Grid>& surface, bool with_stress) {
  FluxConvergence<Grid> kernel{dy, y.rho, {}, {}, surface, with_stress};
  const auto launch = [&] {
    for_each_column("held fluxes", y.rho.space().grid(), kernel);
    kernel.surface = {};
  };
  for (const Sources<Grid>& each : sources) {
    if (each.is_implicit) continue;
    kernel.energy_source = each.energy;
    kernel.water_source = each.water;
    launch();
  }
  if (!kernel.surface.empty()) launch();
}

template <class Grid>
void account(const Grid& grid, const Slots<Grid>& slots,
             const SurfaceField<typename Grid::Real, Grid>& scratch, double explicit_seconds,
             double implicit_seconds) {
  using Real = typename Grid::Real;
  const auto seconds = [&](bool is_implicit) {
    return Real(is_implicit ? implicit_seconds : explicit_seconds);
  };
  const auto source = [&](std::size_t k) {
    return k < slots.sources.size() ? slots.sources[k] : Sources<Grid>();
  };
  for (std::size_t k = 0; k == 0 || k < slots.sources.size(); k += 2) {
    const Sources<Grid> first = source(k), second = source(k + 1);
    for_each_column("accounts", grid,
                    Accounting<Grid>{slots.energy_received, slots.water_received, slots.ground_heat,
                                     slots.ground_water, scratch, slots.surface_fluxes, first, second,
                                     k == 0 ? seconds(slots.mixing.is_implicit) : Real(0),
                                     seconds(first.is_implicit), seconds(second.is_implicit)});
  }
}

template <class Grid>
void let_fall(const State<Grid>& y, const typename Hooks<Grid>::Falling& falling,
              const SurfaceField<typename Grid::Real, Grid>& scratch, double dt) {
  for_each_column("sedimentation", y.rho.space().grid(),
                  Sedimentation<Grid>{y.tracers[falling.species], falling.speed, falling.fallen, scratch,
                                      static_cast<typename Grid::Real>(dt)});
}

#define MELTEMI_INSTANTIATE(Grid)                                                                          \
  template void add_held_fluxes(const State<Grid>&, const State<Grid>&, const std::vector<Sources<Grid>>&, \
                                const SurfaceField<Exchange<Grid::Real>, Grid>&, bool);                    \
  template void account(const Grid&, const Slots<Grid>&, const SurfaceField<Grid::Real, Grid>&, double,    \
                        double);                                                                           \
  template void let_fall(const State<Grid>&, const Hooks<Grid>::Falling&,                                  \
                         const SurfaceField<Grid::Real, Grid>&, double);
MELTEMI_ATMOSPHERE_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
