#include <meltemi/models/atmosphere/physics/radiation/fluxes.hpp>
#include <meltemi/models/atmosphere/thermodynamics/on_faces.hpp>
#include <meltemi/models/driver/config/key_rows.hpp>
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

/// Two streams of longwave and of shortwave radiation, without scattering.
template <class Grid>
struct GrayRadiation {
  using Real = typename Grid::Real;
  /// The first is that of the whole column, with the diffusivity factor.
  SurfaceField<Real, Grid> longwave_total, ground_temperature;
  ParameterValue<Grid> linear_share, shortwave_total, stefan_boltzmann;
  DryAir<Real> air;
  Real top_layer;  ///< 1 with an isothermal layer between the model's top and space, else 0.
  Real held_for;   ///< Seconds.
  RadiativeFluxes<Grid> fluxes{};
  SurfaceField<Sun<Real>, Grid> sun{};
  CenterField<Real, Grid> rho{}, T{}, T_virtual{};

  /// Of a layer with σ = p / p_s at its middle.
  MELTEMI_INLINE auto longwave_depth(const auto& sigma, const auto& d_sigma) const {
    return longwave_total * (linear_share + 4 * (1 - linear_share) * power<3>(sigma)) * d_sigma;
  }
  MELTEMI_INLINE auto shortwave_depth(const auto& sigma, const auto& d_sigma) const {
    return 2 * shortwave_total * sigma * d_sigma;
  }

  MELTEMI_INLINE void operator()(const auto& column) const {
    const auto p = column[air.pressure(rho, T_virtual)];
    const auto faces = air_on_faces(column, T, p);
    const auto& p_face = faces.pressure;
    const auto B = column[stefan_boltzmann * power<4>(faces.temperature)];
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
    const auto from_ground = stefan_boltzmann * power<4>(ground_temperature);
    const auto up = column[scan_up(ThroughLayer{}, from_ground, absorption, even + odd)];
    const auto down = column[scan_down(ThroughLayer{}, from_top_layer, absorption, even - odd)];
    const auto gain = column[absorption * (face_below(up) + face_above(down)) - 2 * even];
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
    const auto cos_zenith = member<&Sun<Real>::cos_zenith>(sun);
    const auto albedo = member<&Sun<Real>::direct_albedo>(sun);
    const auto sunlight = member<&Sun<Real>::irradiance>(sun) * cos_zenith *
                          exp(-shortwave_depth(sigma_top / 2, sigma_top) / cos_zenith);
    const auto of_beam = column[-expm1(-shortwave_depth(sigma, d_sigma) / cos_zenith)];
    const auto of_reflection = column[-expm1(-2 * shortwave_depth(sigma, d_sigma))];
    const auto down = column[scan_down(ThroughLayer{}, sunlight, of_beam)];
    const auto up = column[scan_up(ThroughLayer{}, albedo * at_bottom(down), of_reflection)];
    column.store(fluxes.shortwave_down, down);
    column.store(fluxes.shortwave_up, up);
    column.store(gain, gain + of_beam * face_above(down) + of_reflection * face_below(up));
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

driver::Duration interval_of(const driver::Config& config, const Constants& c) {
  using namespace std::chrono_literals;
  if (!config.text("dt_rad").empty()) return config.duration("dt_rad");
  constexpr double emission_per_kelvin = 500;  // W/(m² K) of the lowest air, if it filled the column
  const double cooling_time = c.heat_capacity * c.sea_level_pressure / c.gravity / emission_per_kelvin;
  return cooling_time > driver::seconds(3h) ? 6h : std::chrono::seconds(std::lround(std::ceil(cooling_time)));
}

template <class Grid>
void set_up(Setup<Grid>& setup) {
  using Real = typename Grid::Real;
  const Ground<Grid>& ground = setup.slots.ground;
  const driver::Duration interval = interval_of(setup.config, setup.settings.constants);
  const GrayRadiation<Grid> scheme{setup.field(setup.grid.surface(), "longwave depth"),
                                   ground.temperature,
                                   setup.parameter("gray_longwave_linear_share"),
                                   setup.parameter("gray_shortwave_depth"),
                                   setup.parameter("stefan_boltzmann_constant"),
                                   DryAir<Real>(setup.settings.constants),
                                   Real(setup.config.flag("add_isothermal_boundary_layer") ? 1 : 0),
                                   Real(held_for(interval, setup.settings.dt))};
  const auto equator = setup.parameter("gray_longwave_depth_equator");
  assign(scheme.longwave_total,
         setup.parameter("gray_diffusivity_factor") *
             (equator - (equator - setup.parameter("gray_longwave_depth_pole")) * ground.sine_squared));

  set_up_radiation<Grid>(
      setup, interval, [scheme](const RadiativeFluxes<Grid>& fluxes, const Air<Grid>& air, const auto& sun) {
        GrayRadiation<Grid> kernel = scheme;
        kernel.fluxes = fluxes;
        kernel.sun = sun;
        kernel.rho = air.y.rho;
        kernel.T = air.thermo.temperature;
        kernel.T_virtual = air.thermo.virtual_temperature;
        for_each_column("gray radiation", air.y.rho.space().grid(), kernel);
      });
}

}  // namespace

Process gray_radiation() {
  using namespace driver::impl::key_rows;
  return with_shared_parts(
      {.name = "gray radiation",
       .when = {"rad", "gray"},
       .parameters = {{"gray_shortwave_depth", 0.22, non_negative, "1",
                       "Optical depth of the column for sunlight"},
                      {"gray_longwave_depth_equator", 7.2, non_negative, "1",
                       "That for longwave radiation, on the equator"},
                      {"gray_longwave_depth_pole", 1.8, non_negative, "1", "That on the poles"},
                      {"gray_longwave_linear_share", 0.2, fraction, "1",
                       "The share of it that grows as σ; the rest grows as σ⁴"},
                      {"gray_diffusivity_factor", 1.66, positive, "1",
                       "Mean longwave path, over the vertical one"},
                      {"stefan_boltzmann_constant", 5.67e-8, positive, "W m-2 K-4",
                       "Constant of the black body's emission"}},
       .fields = {derived("longwave depth", On::surface)},
       .set_up = [](auto& setup) { set_up(setup); }});
}

}  // namespace meltemi::atmosphere::impl
