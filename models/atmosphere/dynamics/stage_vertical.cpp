#include <meltemi/models/atmosphere/dynamics/cells.hpp>
#include <meltemi/models/atmosphere/dynamics/stage.hpp>
#include <meltemi/operators/matrix/solve.hpp>

namespace meltemi::atmosphere::impl {
namespace {

template <class Grid, bool Moist>
struct VerticalTerms {
  using Real = typename Grid::Real;
  [[maybe_unused]] static constexpr bool heavy = Moist;  // The launch reads it.
  State<Grid> next;
  State<Grid> y;  ///< About which the equations are linearised.
  Thermodynamics<Grid> thermo;
  VerticalSolve<Grid> options;
  Real span;

  MELTEMI_INLINE void operator()(const auto& column) const {
    const auto keep = [&](const auto& x) { return column[x]; };
    const auto motion = motion_of(y, keep);
    const auto flow = motion.flow(keep);
    const auto mass = column[span * face_mass(y.rho)];
    const auto moved = [&](const auto& w) { return mass * crossing_rate(flow(w)); };
    const auto on_faces = [&](const auto& x) { return column[upwind(x, flow(y.w), options.upwinding)]; };

    // Each amount follows from the new w, which leaves one equation for its change.
    const auto dw = make_vector<Covariant3>(face_unknown());
    const auto w = y.w + dw;
    const auto d_rho = (next.rho - y.rho) + convergence(moved(w));
    const auto d_energy = [&](const auto& h) { return (next.energy - y.energy) + convergence(h * moved(w)); };
    const auto d_K = motion.kinetic_energy_change(dw);
    const auto advance = [&](const auto& force, const auto& h) {
      const auto change = column[solve(dw - (next.w - y.w) - span * (force - options.sponge * w))];
      column.store(next.w, y.w + make_vector<Covariant3>(change));
      column.store(next.rho, next.rho + convergence(moved(next.w)));
      column.store(next.energy, next.energy + convergence(h * moved(next.w)));
    };

    const DryAir<Real>& air = thermo.air;
    const auto e = y.energy * reciprocal(y.rho);
    if constexpr (Moist) {
      const auto ratio = y.water * reciprocal(y.rho);
      const auto cells = members(column[moist_cells(thermo, y.rho, e, motion.kinetic_energy(), ratio)]);
      const auto h = on_faces(cells.enthalpy);
      const auto q = on_faces(ratio);
      const auto d_water = (next.water - y.water) + convergence(q * moved(w));
      const auto d_p = cells.pressure_change(d_rho, d_energy(h) - y.rho * d_K, d_water);
      advance(vertical_force(air, cells) + vertical_force_change(air, cells, y.rho, d_rho, d_p), h);
      column.store(next.water, next.water + convergence(q * moved(next.w)));
    } else {
      const auto K = column[motion.kinetic_energy()];
      const auto cells = members(column[dry_cells(air, y.rho, e, K)]);
      const auto h = on_faces(cells.enthalpy);
      const auto d_p = air.pressure_change(y.rho, K, d_rho, d_energy(h), d_K);
      advance(vertical_force(air, cells) + vertical_force_change(air, cells, y.rho, d_rho, d_p), h);
    }
    if (!options.mass_flux.empty())
      column.store(options.mass_flux, make_vector<Contravariant3>(moved(next.w) / (span * volume())));
  }
};

}  // namespace

template <class Grid>
void solve_vertically(const Stage<Grid>& stage, const Thermodynamics<Grid>& thermo,
                      const VerticalSolve<Grid>& options) {
  const Grid& grid = stage.now.rho.space().grid();
  // With the new u, only w still changes the kinetic energy.
  State<Grid> about = stage.now;
  about.u = stage.next.u;
  if (thermo.is_moist()) {
    for_each_column("vertical terms", grid,
                    VerticalTerms<Grid, true>{stage.next, about, thermo, options, stage.span});
  } else {
    for_each_column("vertical terms", grid,
                    VerticalTerms<Grid, false>{stage.next, about, thermo, options, stage.span});
  }
}

#define MELTEMI_INSTANTIATE(Grid) \
  template void solve_vertically(const Stage<Grid>&, const Thermodynamics<Grid>&, const VerticalSolve<Grid>&);
MELTEMI_ELEMENT_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
