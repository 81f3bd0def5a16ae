#include <sstream>

#include <meltemi/core/reductions/reduce.hpp>
#include <meltemi/models/atmosphere/initial/local_profiles.hpp>
#include <meltemi/models/atmosphere/kinematics.hpp>
#include <meltemi/models/atmosphere/output/mountain_waves.hpp>
#include <meltemi/models/atmosphere/output/steady_state.hpp>
#include <meltemi/operators/remap/remap.hpp>

namespace meltemi::atmosphere::impl {
namespace {

/// The longest waves of a domain 100 km wide need half of this to reach a sponge 13 km up.
constexpr double settling_time = 12 * 3600;
/// The RMS error that is allowed, as a share of the RMS of the predicted waves.
constexpr double allowed_share = 0.25;

template <class Grid>
MountainWaves waves_over(const Grid& grid, const Settings& settings) {
  const bool box = settings.geometry == Geometry::box;
  const std::array points{settings.x_elem * settings.nh_poly, box ? settings.y_elem * settings.nh_poly : 1};
  std::vector<Coordinates> places;
  for (int j = 0; j < points[1]; ++j) {
    for (int i = 0; i < points[0]; ++i)
      places.push_back({settings.x_max * i / points[0], settings.y_max * j / points[1]});
  }
  const auto ground =
      Remap<typename Grid::Real>(grid.horizontal(), places)(evaluate(grid.faces(), height()).level(0));
  return {std::vector<double>(ground.begin(), ground.end()),
          points,
          {settings.x_max, settings.y_max},
          mountain_wind,
          buoyancy_frequency};
}

/// The departure from the uniform wind, which grows as the air thins.
template <class Grid>
auto predicted_waves(const Grid& grid, const Settings& settings) {
  using Real = typename Grid::Real;
  const auto density = [&](double z) {
    const Weather<double> air = constant_buoyancy_frequency(settings.parameters, z);
    return air.pressure / air.temperature;
  };
  const MountainWaves waves = waves_over(grid, settings);
  const std::vector<double> heights = grid.levels().centers();
  std::vector<UVW<Real>> values;
  for (const auto& place : evaluate(grid.surface(), east_north(x_coordinate(), y_coordinate())).values()) {
    for (const double z : heights) {
      const auto [u, v, w] = waves.at(place[0], place[1], z);
      const double growth = std::sqrt(density(0) / density(z));
      values.push_back({Real(growth * u), Real(growth * v), Real(growth * w)});
    }
  }
  const auto field = make_field<UVW<Real>>(grid.centers(), "predicted waves");
  field.set_values(values);
  return field;
}

}  // namespace

template <class Grid>
void compare_with_linear_theory([[maybe_unused]] driver::Model& model, [[maybe_unused]] const State<Grid>& y,
                                [[maybe_unused]] const Settings& settings,
                                [[maybe_unused]] const std::function<double()>& elapsed) {
  if constexpr (Grid::GridShape::has_nodes) {
    const Grid& grid = y.rho.space().grid();
    const auto waves = predicted_waves(grid, settings);
    const auto predicted = evaluate(grid.centers(), waves + east_north(mountain_wind, 0), "predicted wind");
    const auto error = make_field<UVW<typename Grid::Real>>(grid.centers(), "error of the wind");
    const auto refresh = [=] { assign(error, local(velocity_on_centers(y)) - predicted); };
    int axis = 0;
    for (const std::string name : {"ua", "va", "wa"}) {
      model.output(name + "predicted", predicted.component(axis));
      model.output(name + "error", error.component(axis++), refresh);
    }

    model.check("check_steady_state", [=] {
      refresh();
      const auto counted =
          evaluate(error.space(), where(height() < settings.parameters.rayleigh_height, 1, 0));
      const auto rms = [&](const auto& x) {
        return std::sqrt(integral(counted * x * x) / integral(counted));
      };
      // Without a mountain there are no waves, and only the start's sound and rounding remain.
      const double floor = (settings.single_precision ? 1e-3 : 1e-5) * mountain_wind;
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
      const bool settled = elapsed() >= settling_time;
      if (!settled) report << "; not judged, as the waves need 12 hours to settle";
      return driver::Verdict{passed || !settled, report.str()};
    });
  }
}

#define MELTEMI_INSTANTIATE(Grid)                                                               \
  template void compare_with_linear_theory(driver::Model&, const State<Grid>&, const Settings&, \
                                           const std::function<double()>&);
MELTEMI_ATMOSPHERE_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
