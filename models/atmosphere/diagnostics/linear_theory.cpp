#include <sstream>

#include <meltemi/core/reductions/reduce.hpp>
#include <meltemi/models/atmosphere/cases/profiles.hpp>
#include <meltemi/models/atmosphere/diagnostics/mountain_waves.hpp>
#include <meltemi/models/atmosphere/physics/damping/sponge.hpp>
#include <meltemi/models/atmosphere/process/element_grids.hpp>
#include <meltemi/models/driver/config/key_rows.hpp>
#include <meltemi/operators/remap/remap.hpp>

namespace meltemi::atmosphere::impl {
namespace {

/// The longest waves of a domain 100 km wide need half of this to reach a sponge 13 km up.
constexpr double settling_time = 12 * 3600;
/// The RMS error that is allowed, as a share of the RMS of the predicted waves.
constexpr double allowed_share = 0.25;

template <class Grid>
MountainWaves waves_over(const Grid& grid, const Domain& domain) {
  const bool box = domain.geometry == Geometry::box;
  const std::array points{domain.x_elem * domain.nh_poly, box ? domain.y_elem * domain.nh_poly : 1};
  std::vector<Coordinates> places;
  for (int j = 0; j < points[1]; ++j) {
    for (int i = 0; i < points[0]; ++i)
      places.push_back({domain.x_max * i / points[0], domain.y_max * j / points[1]});
  }
  const auto ground =
      Remap<typename Grid::Real>(grid.horizontal(), places)(evaluate(grid.faces(), height()).level(0));
  return {std::vector<double>(ground.begin(), ground.end()),
          points,
          {domain.x_max, domain.y_max},
          mountain_wind,
          buoyancy_frequency};
}

/// The departure from the uniform wind, which grows as the air thins.
template <class Grid>
auto predicted_waves(const Grid& grid, const Settings& settings) {
  using Real = typename Grid::Real;
  const auto density = [&](double z) {
    const InitialAir air = mountain_flow(settings.constants, z);
    return air.pressure / air.temperature;
  };
  const MountainWaves waves = waves_over(grid, settings.domain);
  const std::vector<double> heights = grid.levels().centers();
  std::vector<UVW<Real>> values;
  for (const auto& place : evaluate(grid.surface(), east_north(x_coordinate(), y_coordinate())).values()) {
    for (const double z : heights) {
      const auto [u, v, w] = waves.at(place[0], place[1], z);
      const double growth = std::sqrt(density(0) / density(z));
      values.push_back({Real(growth * u), Real(growth * v), Real(growth * w)});
    }
  }
  return values;
}

template <class Grid>
void set_up(Setup<Grid>& setup) {
  using Wind = UVW<typename Grid::Real>;
  const auto centers = setup.grid.centers();
  const auto waves = setup.template field<Wind>(centers, "predicted waves");
  const auto predicted = setup.template field<Wind>(centers, "predicted wind");
  const auto error = setup.template field<Wind>(centers, "error of the wind");
  waves.set_values(predicted_waves(setup.grid, setup.settings));
  assign(predicted, waves + east_north(mountain_wind, 0));
  const auto find_error = [=](const State<Grid>& y) {
    assign(error, local(velocity_on_centers(y)) - predicted);
  };
  int axis = 0;
  for (const std::string name : {"ua", "va", "wa"}) {
    setup.output(name + "predicted", predicted.component(axis));
    setup.output_profile(name + "error", [=](const auto& values, const Air<Grid>& air) {
      find_error(air.y);
      assign(values, error.component(axis));
    });
    ++axis;
  }

  // Without a mountain there are no waves, and only the start's sound and rounding remain.
  const double floor = (setup.settings.domain.single_precision ? 1e-3 : 1e-5) * mountain_wind;
  setup.check("check_steady_state", [=, sponge = setup.parameter("zd_rayleigh")](const Air<Grid>& air) {
    find_error(air.y);
    const auto counted = evaluate(centers, where(height() < sponge, 1, 0));
    const auto rms = [&](const auto& x) { return std::sqrt(integral(counted * x * x) / integral(counted)); };
    std::ostringstream report;
    report.precision(3);
    bool passed = true;
    for (const int k : {0, 2}) {
      const double missed = rms(error.component(k));
      const double size = rms(waves.component(k));
      passed = passed && missed <= allowed_share * size + floor;
      report << (k == 0 ? "RMS error of u " : "; of w ") << missed << " m/s, in waves of " << size
             << " (limit " << allowed_share * size + floor << ")";
    }
    const bool settled = air.elapsed >= settling_time;
    if (!settled) report << "; not judged, as the waves need 12 hours to settle";
    return driver::Verdict{passed || !settled, report.str()};
  });
}

void check(driver::Config& config, const Settings& settings) {
  if (config.text("initial_condition") != "ConstantBuoyancyFrequencyProfile" || settings.domain.is_column() ||
      settings.parameters["f_plane_coriolis_frequency"] != 0) {
    config.reject(
        "check_steady_state",
        "needs initial_condition: ConstantBuoyancyFrequencyProfile, in a plane or a box without rotation");
  }
}

}  // namespace

Process linear_theory() {
  using namespace driver::impl::key_rows;
  return {.name = "the comparison with linear theory",
          .when = {"check_steady_state", "true"},
          .switches =
              {
                  // clang-format off
        built("check_steady_state", "false", "A", flag, "Test the flow against linear mountain waves"),
                  // clang-format on
              },
          .parameters = {rayleigh_height()},
          .fields = {derived("predicted waves", On::centers, 3), derived("predicted wind", On::centers, 3),
                     derived("error of the wind", On::centers, 3)},
          .variables = {{{"uapredicted", "Eastward wind of linear theory", "", "m s-1"}, On::centers},
                        {{"vapredicted", "Northward wind of linear theory", "", "m s-1"}, On::centers},
                        {{"wapredicted", "Upward wind of linear theory", "", "m s-1"}, On::centers},
                        {{"uaerror", "Eastward wind less that of linear theory", "", "m s-1"}, On::centers},
                        {{"vaerror", "Northward wind less that of linear theory", "", "m s-1"}, On::centers},
                        {{"waerror", "Upward wind less that of linear theory", "", "m s-1"}, On::centers}},
          .check = check,
          .set_up = on_element_grids([](auto& setup) { set_up(setup); })};
}

}  // namespace meltemi::atmosphere::impl
