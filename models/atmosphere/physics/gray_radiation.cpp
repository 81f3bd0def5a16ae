#include <meltemi/models/atmosphere/physics/physics.hpp>
#include <meltemi/operators/vertical/scan.hpp>

namespace meltemi::atmosphere::impl {
namespace {

/// The flux that leaves a layer.
struct ThroughLayer {
  template <class Real>
  MELTEMI_INLINE Real operator()(Real entering, Real transmission, Real emitted = 0) const {
    return transmission * entering + emitted;
  }
};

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
    const auto d_sigma = column[abs(component<0>(grad_z(p_face))) / at_bottom(p_face)];
    const auto sigma_top = top_layer * at_top(p_face) / at_bottom(p_face);

    // Within a layer, emission is linear in optical depth: its mean gives the even part, its slope the odd
    // part.
    const auto depth = column[max(longwave_depth(sigma, d_sigma), 1e-30)];
    const auto absorption = column[-expm1(-depth)];
    const auto even = absorption * to_centers(B);
    const auto odd = column[(1 - absorption / 2 - absorption / depth) * component<0>(grad_z(B))];
    const auto from_top_layer = -expm1(-longwave_depth(sigma_top / 2, sigma_top)) * at_top(B);
    const auto from_ground = stefan_boltzmann * power<4>(ground.temperature);
    column.store(fluxes.longwave_up, scan_up(ThroughLayer{}, from_ground, 1 - absorption, even + odd));
    column.store(fluxes.longwave_down, scan_down(ThroughLayer{}, from_top_layer, 1 - absorption, even - odd));

    const auto cos_zenith = 0.5 * (1 + 0.3 * (1 - 3 * ground.sine_squared));
    const auto sunlight = 680 * cos_zenith * exp(-shortwave_depth(sigma_top / 2, sigma_top) / cos_zenith);
    const auto down =
        column[scan_down(ThroughLayer{}, sunlight, exp(-shortwave_depth(sigma, d_sigma) / cos_zenith))];
    column.store(fluxes.shortwave_down, down);
    column.store(fluxes.shortwave_up, scan_up(ThroughLayer{}, fluxes.albedo * at_bottom(down),
                                              exp(-2 * shortwave_depth(sigma, d_sigma))));
  }
};

}  // namespace

template <class Grid>
void update_gray_radiation(const Physics<Grid>& physics, const State<Grid>& y,
                           const Thermodynamics<Grid>& thermo, const Settings& settings) {
  using Real = typename Grid::Real;
  const Parameters& parameters = settings.parameters;
  for_each_column("gray radiation", y.rho.space().grid(),
                  GrayRadiation<Grid>{physics.radiation, physics.ground, y.rho, thermo.temperature,
                                      thermo.virtual_temperature, thermo.air,
                                      static_cast<Real>(parameters.stefan_boltzmann),
                                      Real(settings.add_isothermal_boundary_layer ? 1 : 0)});
}

#define MELTEMI_INSTANTIATE(Grid)                                                                            \
  template void update_gray_radiation(const Physics<Grid>&, const State<Grid>&, const Thermodynamics<Grid>&, \
                                      const Settings&);
MELTEMI_ATMOSPHERE_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
