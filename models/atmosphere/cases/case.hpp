#pragma once

#include <functional>
#include <string>

#include <meltemi/core/meshes/mesh.hpp>
#include <meltemi/models/atmosphere/cases/initial_air.hpp>
#include <meltemi/models/atmosphere/process/scenario.hpp>
#include <meltemi/models/atmosphere/process/settings.hpp>
#include <meltemi/models/driver/config/config.hpp>

namespace meltemi::atmosphere::impl {

/// A function of the longitude and the latitude in radians, or of x and y; and of the altitude.
using Profile = std::function<InitialAir(double x, double y, double z)>;

/// This rank's columns.
struct ColumnPoints {
  std::vector<Coordinates> places;
  std::vector<double> heights;  ///< Of the centres, column by column.

  [[nodiscard]] std::size_t levels() const { return places.empty() ? 0 : heights.size() / places.size(); }
};

/// A state that comes from data, at such points.
struct GivenState {
  std::vector<InitialAir> air{};
  std::map<std::string, std::vector<double>> species{};  ///< Mixing ratios.
  bool is_balanced = false;                              ///< On these very levels.
  struct Totals {
    double mass, water;
  };
  std::optional<Totals> totals{};  ///< That it must be scaled to.
};

using ReadState = std::function<GivenState(const driver::Config&, const Settings&, const ColumnPoints&)>;

/// The geometries that a case is defined on.
enum class Suits : std::uint8_t { any, sphere, not_sphere, plane_or_box };

/// A choice of `initial_condition`.
struct Case {
  std::string name;
  Suits suits = Suits::any;
  bool is_hydrostatic = true;
  bool has_disturbance = false;  ///< Which `perturb_initstate` turns off.
  bool keeps_theta = false;      ///< Balancing otherwise keeps the temperature.
  /// Otherwise it is a user's: its values are checked, set the limit of the step, and are asked for in turn.
  /// An analytic one is mirrored on a retrograde planet.
  bool is_analytic = true;
  bool sets_ground = false;  ///< Its check may raise Domain::flat_ground.
  std::vector<driver::Key> keys{};
  std::string_view chosen_by{};  ///< Setting that one of its keys is enough to choose it.
  /// It comes before all else is read, so it may prefer() values for keys.
  std::function<Scenario(driver::Config&)> scenario{};
  std::function<void(driver::Config&, Settings&)> check{};
  std::function<Profile(const driver::Config&, const Settings&)> make{};
  ReadState read{};  ///< In place of `make`.
};

/// Gives a key this value, unless the user has set it.
inline void prefer(driver::Config& config, std::string_view key, const std::string& value) {
  if (!config.is_set(key)) layers_of(config).add_assignment(std::string(key).append("=").append(value));
}

}  // namespace meltemi::atmosphere::impl
