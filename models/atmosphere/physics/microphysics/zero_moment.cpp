#include <meltemi/models/atmosphere/physics/microphysics/precipitation.hpp>
#include <meltemi/models/driver/config/key_rows.hpp>
#include <meltemi/operators/vertical/scan.hpp>

namespace meltemi::atmosphere::impl {
namespace {

/// Rates of change by what falls out, so those of water are negative.
template <class Number>
struct Falling {
  Number water, energy, snow;
};

/// Condensate above a threshold falls out over a set time. In one step, no more falls than that excess, nor
/// than a third of the water.
template <class Grid>
struct Removal {
  using Real = typename Grid::Real;
  Sources<Grid> sources;
  SurfaceField<Falling<Real>, Grid> of_column;
  ParameterValue<Grid> timescale, threshold;
  Real freezing, dt;
  State<Grid> y;
  Thermodynamics<Grid> thermo;

  MELTEMI_INLINE void operator()(const auto& column) const {
    const auto rates = [this]<class Number>(const Number& T, const Number& rho, const Number& q,
                                            const Spread<Number>& spread, const Number& staying,
                                            const Number& time, const Number& geopotential) {
      const Water<Real>& water = thermo.water;
      const Number excess = thermo.subgrid.means(water, T, rho, q, spread, Real(1) + staying).excess;
      const Number rate = -rho * min(excess / max(time, dt), q / (3 * dt));
      return Falling<Number>{rate,
                             rate * (water.condensate_energy(T, water.liquid_fraction(T)) + geopotential),
                             where(T < freezing, rate, Number(0))};
    };
    const auto falling =
        column[packwise(rates, thermo.temperature, y.rho, humidity(y), or_zero(thermo.spread), threshold,
                        timescale, thermo.air.geopotential())];
    column.store(sources.water, members(falling).water);
    column.store(sources.energy, members(falling).energy);
    column.store(of_column, column_integral(power<2>(radius_ratio()) * falling));
  }
};

template <class Grid>
void set_up(Setup<Grid>& setup) {
  using Real = typename Grid::Real;
  const Grid& grid = setup.grid;
  const auto of_column = setup.template field<Falling<Real>>(grid.surface(), "precipitation");
  const auto water = of_column.member(&Falling<Real>::water);
  const auto snow = of_column.member(&Falling<Real>::snow);
  const Sources<Grid> sources{.energy = setup.field(grid.centers(), "falling energy"),
                              .water = setup.field(grid.centers(), "falling water"),
                              .energy_from_ground = of_column.member(&Falling<Real>::energy),
                              .water_from_ground = water,
                              .is_implicit = setup.config.flag("implicit_microphysics")};
  setup.slots.sources.push_back(sources);
  setup.update([=, time = setup.parameter("precipitation_timescale"),
                threshold = setup.parameter("supersaturation_precipitation_threshold"),
                freezing = Real(setup.settings.constants.freezing_temperature),
                dt = Real(driver::seconds(setup.settings.dt))](const Air<Grid>& air) {
    for_each_column("precipitation", air.y.rho.space().grid(),
                    Removal<Grid>{sources, of_column, time, threshold, freezing, dt, air.y, air.thermo});
  });
  output_precipitation(setup, water, snow);
}

}  // namespace

Process zero_moment_microphysics() {
  using namespace driver::impl::key_rows;
  return {
      .name = "0M microphysics",
      .when = {"microphysics_model", "0M"},
      .keys =
          {
              // clang-format off
        built("implicit_microphysics", "true", "B", flag, "Count precipitation in the implicit part of a step"),
              // clang-format on
          },
      .parameters = {{"precipitation_timescale", 1000, positive, "s", "Time in which condensate falls out"},
                     {"supersaturation_precipitation_threshold", 0.02, non_negative, "1",
                      "Condensate that stays, as a share of saturation"}},
      .fields = {derived("falling water", On::centers), derived("falling energy", On::centers),
                 derived("precipitation", On::surface, 3)},
      .variables = precipitation_variables(),
      .set_up = [](auto& setup) { set_up(setup); }};
}

}  // namespace meltemi::atmosphere::impl
