#pragma once

#include <functional>
#include <map>

#include <meltemi/core/core.hpp>
#include <meltemi/models/atmosphere/atmosphere.hpp>
#include <meltemi/models/atmosphere/cases/initial_air.hpp>
#include <meltemi/models/atmosphere/process/description.hpp>
#include <meltemi/models/driver/interface/definition.hpp>

namespace meltemi::atmosphere {

/// The prognostic fields of the atmosphere, or their rates of change.
template <class Grid>
struct Fields {
  using Real = typename Grid::Real;  ///< float or double.
  CenterField<Real, Grid> density;   ///< With the water, so what changes that must change this as much.
  CenterField<Covariant12<Real>, Grid> velocity;           ///< Horizontal; local() gives it in m/s.
  FaceField<Covariant3<Real>, Grid> vertical_velocity;     ///< Likewise.
  CenterField<Real, Grid> energy;                          ///< Internal, kinetic and potential, J/m³.
  CenterField<Real, Grid> water;                           ///< In all phases, kg/m³; empty in dry air.
  std::map<std::string, CenterField<Real, Grid>> tracers;  ///< Density times mixing ratio.
};

/// The atmosphere at one moment.
template <class Grid>
struct Conditions : Fields<Grid> {
  CenterField<typename Grid::Real, Grid> temperature;  ///< K
  CenterField<typename Grid::Real, Grid> pressure;     ///< Pa
  double time;                                         ///< Seconds since start_date.
  const driver::Config& config;                        ///< Of the run.
};

/// Where an initial state is asked for.
struct Place {
  double x;  ///< The longitude in radians on the sphere, metres in a box or a plane, and 0 in a column.
  double y;  ///< Likewise, the latitude.
  double z;  ///< The altitude, m.
  const driver::Config& config;  ///< Of the run.
};

namespace impl {

template <class Grid>
using UserTendency = std::function<void(const Fields<Grid>&, const Conditions<Grid>&)>;
template <class Grid>
using UserDiagnostic =
    std::function<void(const CenterField<typename Grid::Real, Grid>&, const Conditions<Grid>&)>;

struct Additions {
  std::map<std::string, std::function<InitialAir(const Place&)>> initial_conditions{};
  std::vector<OnGrids<UserTendency>> tendencies{};
  std::vector<std::pair<driver::Variable, OnGrids<UserDiagnostic>>> diagnostics{};
  std::vector<Process> processes{};
};

}  // namespace impl

/// What a program adds to the atmosphere. Its generic functions are compiled for the `Grids` that are named,
/// and otherwise for the column, extruded and terrain grids in both precisions.
class Extensions {
 public:
  /// A further choice of `initial_condition`. The function runs on the host.
  void add_initial_condition(const std::string& name, std::function<InitialAir(const Place&)> air) {
    if (name.empty() || name.find(' ') != std::string::npos || additions_.initial_conditions.contains(name))
      throw InputError("An initial condition needs a one-word name of its own, not '" + name + "'.");
    additions_.initial_conditions[name] = std::move(air);
  }

  /// A process, which follows the bundled ones. process.hpp has all that it takes to write one. The next two
  /// calls are short ways to do that.
  void add_process(Process process) { additions_.processes.push_back(std::move(process)); }

  /// tendency(rates, now) adds to the Fields `rates`, given the Conditions `now`. It is stepped explicitly.
  template <class... Grids, class Function>
  void add_tendency(const Function& tendency) {
    additions_.tendencies.push_back(impl::OnGrids<impl::UserTendency>::of<Grids...>(tendency));
  }

  /// fill(values, now) assigns a further variable to a field of numbers on centres.
  template <class... Grids, class Function>
  void add_diagnostic(driver::Variable variable, const Function& fill) {
    additions_.diagnostics.emplace_back(std::move(variable),
                                        impl::OnGrids<impl::UserDiagnostic>::of<Grids...>(fill));
  }

  /// The atmosphere's way in; not for programs.
  friend const impl::Additions& additions_of(const Extensions& extensions) { return extensions.additions_; }

 private:
  impl::Additions additions_;
};

/// The atmosphere with those additions, for driver::main().
driver::Definition definition(const Extensions& extensions);

}  // namespace meltemi::atmosphere
