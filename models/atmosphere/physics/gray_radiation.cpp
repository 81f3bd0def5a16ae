#include <meltemi/core/broadcast/assign.hpp>
#include <meltemi/models/atmosphere/physics/physics.hpp>
#include <meltemi/operators/matrix/solve.hpp>
#include <meltemi/operators/vertical/scan.hpp>

namespace meltemi::atmosphere::impl {
namespace {

/// The flux that leaves a layer.
struct ThroughLayer {
  template <class Real>
  MELTEMI_INLINE Real operator()(Real entering, Real absorption, Real emitted = 0) const {
    return entering + (emitted - absorption * entering);
  }
};

MELTEMI_INLINE auto from_below(const auto& flux) { return to_centers(flux) - 0.5 * across_cell(flux); }
MELTEMI_INLINE auto from_above(const auto& flux) { return to_centers(flux) + 0.5 * across_cell(flux); }

/// Two streams of longwave and of shortwave radiation, without scattering.
template <class Grid>
struct GrayRadiation {
  using Real = typename Grid::Real;
  RadiativeFluxes<Grid> fluxes;
  Ground<Grid> ground;
  CenterField<Real, Grid> rho, T, T_virtual;
  Air<Real> air;
  Real stefan_boltzmann;
  Real top_layer;  ///< 1 with an isothermal layer between the model's top and space, else 0.
  Real held_for;   ///< Seconds.

  /// Of a layer with σ = p / p_s at its middle; it includes the diffusivity factor.
  MELTEMI_INLINE auto longwave_depth(const auto& sigma, const auto& d_sigma) const {
    return 1.66 * (7.2 - 5.4 * ground.sine_squared) * (0.2 + 3.2 * power<3>(sigma)) * d_sigma;
  }
  MELTEMI_INLINE static auto shortwave_depth(const auto& sigma, const auto& d_sigma) {
    return 0.44 * sigma * d_sigma;
  }

  MELTEMI_INLINE void operator()(const auto& column) const {
    const auto p = column[air.pressure(rho, T_virtual)];

    // Each face has two nearest centres. Through them T is linear in height, and p a power of T.
    const auto step = [](const auto& x) { return component<0>(grad_z(x, extrapolate())); };
    const auto rise = [&](const auto& x) { return extend_interior(step(x)); };
    const auto lower = [&](const auto& x) {
      return extend_interior(to_faces(x, extrapolate()) - 0.5 * step(x));
    };
    const auto fraction = column[(height() - lower(at_centers(height()))) / rise(at_centers(height()))];
    const auto warming = column[rise(T) / lower(T)];
    const auto exponent = where(abs(warming) < 1e-20, fraction, log1p(fraction * warming) / log1p(warming));
    const auto p_face = column[lower(p) * exp(exponent * log1p(rise(p) / lower(p)))];
    const auto B = column[stefan_boltzmann * power<4>(lower(T) * (1 + fraction * warming))];

    const auto sigma = column[p / at_bottom(p_face)];
    const auto d_sigma = column[abs(across_cell(p_face)) / at_bottom(p_face)];
    const auto sigma_top = top_layer * at_top(p_face) / at_bottom(p_face);

    // Emission is linear in optical depth from each face to the centre. Without the centre's own value,
    // nothing would damp a zigzag of temperature.
    const auto depth = column[max(longwave_depth(sigma, d_sigma), 1e-15)];
    const auto absorption = column[-expm1(-depth)];
    const auto B_center = stefan_boltzmann * power<4>(T);
    const auto even = column[absorption * to_centers(B) +
                             2 / depth * power<2>(expm1(-0.5 * depth)) * (B_center - to_centers(B))];
    const auto odd = column[(1 - absorption / 2 - absorption / depth) * across_cell(B)];
    const auto from_top_layer = -expm1(-longwave_depth(sigma_top / 2, sigma_top)) * at_top(B);
    const auto from_ground = stefan_boltzmann * power<4>(ground.temperature);
    const auto up = column[scan_up(ThroughLayer{}, from_ground, absorption, even + odd)];
    const auto down = column[scan_down(ThroughLayer{}, from_top_layer, absorption, even - odd)];
    const auto gain = column[absorption * (from_below(up) + from_above(down)) - 2 * even];
    add_sunlight(column, gain, sigma, d_sigma, sigma_top);

    const auto more = column[implicit_correction(column, gain, depth, absorption)];
    const auto downward_share = to_faces(sigma, set_value(1), set_value(0));
    column.store(fluxes.longwave_up, up + (1 - downward_share) * more);
    column.store(fluxes.longwave_down, down - downward_share * more);
    column.store(fluxes.heating, (gain - across_cell(more)) / volume());
  }

  /// Sets the shortwave fluxes, and adds what each layer absorbs of them to `gain`.
  MELTEMI_INLINE void add_sunlight(const auto& column, const auto& gain, const auto& sigma,
                                   const auto& d_sigma, const auto& sigma_top) const {
    const auto cos_zenith = 0.5 * (1 + 0.3 * (1 - 3 * ground.sine_squared));
    const auto sunlight = 680 * cos_zenith * exp(-shortwave_depth(sigma_top / 2, sigma_top) / cos_zenith);
    const auto of_beam = column[-expm1(-shortwave_depth(sigma, d_sigma) / cos_zenith)];
    const auto of_reflection = column[-expm1(-2 * shortwave_depth(sigma, d_sigma))];
    const auto down = column[scan_down(ThroughLayer{}, sunlight, of_beam)];
    const auto up = column[scan_up(ThroughLayer{}, fluxes.albedo * at_bottom(down), of_reflection)];
    column.store(fluxes.shortwave_down, down);
    column.store(fluxes.shortwave_up, up);
    column.store(gain, gain + of_beam * from_above(down) + of_reflection * from_below(up));
  }

  /// Heating that is held for longer than a layer takes to cool would overshoot. Beyond one and a half such
  /// times, this gives the upward flux that the layer's own change of temperature adds; otherwise zero.
  MELTEMI_INLINE auto implicit_correction(const auto& column, const auto& gain, const auto& depth,
                                          const auto& absorption) const {
    const auto emission_per_gain = column[max(
        4 * stefan_boltzmann * held_for / air.cv * power<3>(T) / (rho * volume()) - 0.75 / absorption, 0)];
    // In two streams the net flux diffuses the mean intensity. The least depth keeps that well conditioned.
    const auto opacity = max(depth, 1e-3);
    const auto flux = face_unknown();
    const auto intensity = emission_per_gain * gain - (emission_per_gain + 0.5 / opacity) * across_cell(flux);
    return solve(to_faces(opacity, set_value(2)) * flux + 2 * component<0>(grad_z(intensity, set_value(0))));
  }
};

}  // namespace

template <class Grid>
void update_gray_radiation(const Physics<Grid>& physics, const State<Grid>& y,
                           const Thermodynamics<Grid>& thermo, const Settings& settings) {
  using Real = typename Grid::Real;
  const Parameters& parameters = settings.parameters;
  const auto steps = (settings.dt_rad + settings.dt - driver::Duration(1)) / settings.dt;
  for_each_column("gray radiation", y.rho.space().grid(),
                  GrayRadiation<Grid>{physics.radiation, physics.ground, y.rho, thermo.temperature,
                                      thermo.virtual_temperature, thermo.air,
                                      static_cast<Real>(parameters.stefan_boltzmann),
                                      Real(settings.add_isothermal_boundary_layer ? 1 : 0),
                                      Real(driver::seconds(steps * settings.dt))});
}

template <class Grid>
void set_heating_from_fluxes(const RadiativeFluxes<Grid>& fluxes) {
  assign(fluxes.heating, convergence(fluxes.net_upward()));
}

#define MELTEMI_INSTANTIATE(Grid)                                                                            \
  template void update_gray_radiation(const Physics<Grid>&, const State<Grid>&, const Thermodynamics<Grid>&, \
                                      const Settings&);                                                      \
  template void set_heating_from_fluxes(const RadiativeFluxes<Grid>&);
MELTEMI_ATMOSPHERE_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
