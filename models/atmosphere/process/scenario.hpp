#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>

namespace meltemi::atmosphere {
struct Settings;
}

namespace meltemi::atmosphere::impl {

/// What a case of the column community brings with it besides its air: a surface and large-scale forcing.
/// Times are seconds since start_date, and heights are above the ground. Any function may be empty.
struct Scenario {
  using Series = std::function<double(double t)>;
  using Section = std::function<double(double t, double z)>;

  /// In W/m²; or over the density, in K m/s or kg/kg m/s.
  struct Flux {
    Series upward{};
    bool is_kinematic = false;
  };
  /// Similarity theory gives the fluxes that it leaves open.
  struct Surface {
    Series temperature{};
    Flux heat{}, water{};
    Series wetness{};  ///< A factor on the evaporation of a saturated ground.
    Series friction_velocity{};
  };
  struct Nudging {
    Section target{}, rate{};
  };
  /// At constant pressure.
  struct Forcing {
    Section upward_wind{};
    Section heating{}, moistening{}, eastward_acceleration{}, northward_acceleration{};
    Section geostrophic_eastward{}, geostrophic_northward{};
    Nudging temperature{}, humidity{}, eastward_wind{},
        northward_wind{};  ///< The first is that without condensate.
    /// In a kinematic case, the wind moves water alone, and this holds the temperature itself.
    std::function<Nudging(const Settings&)> held_temperature{};
  };

  std::optional<Surface> surface{};
  std::optional<Forcing> forcing{};
  std::map<std::string, double> parameters{};  ///< Unless the user gives them.
  std::map<std::string, std::function<double(double z)>>
      species{};  ///< At the start, of those that the run has.
};

}  // namespace meltemi::atmosphere::impl
