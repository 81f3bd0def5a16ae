#include <meltemi/models/atmosphere/physics/turbulence/keys.hpp>
#include <meltemi/models/atmosphere/process/setup.hpp>
#include <meltemi/models/driver/config/key_rows.hpp>

namespace meltemi::atmosphere::impl {
namespace {

template <class Grid>
struct ByWind {
  ParameterValue<Grid> coefficient, top, fading_depth;

  MELTEMI_INLINE auto operator()(const auto& column, const State<Grid>& y, const auto& above_ground) const {
    const auto aloft = max(above_ground - top, 0) / fading_depth;
    const auto stirring = column[sqrt(norm_squared(y.u)) * thickness() / 2];
    return column[coefficient * at_bottom(stirring) * exp(-power<2>(aloft))];
  }
};

template <class Grid>
struct ByHeight {
  ParameterValue<Grid> at_ground, scale_height;

  MELTEMI_INLINE auto operator()(const auto& column, const State<Grid>& /*y*/,
                                 const auto& above_ground) const {
    return column[at_ground * exp(-above_ground / scale_height)];
  }
};

template <class Grid, class Diffusivity>
struct Conductance {
  using Real = typename Grid::Real;
  FaceField<Real, Grid> conductance;
  Diffusivity diffusivity;
  State<Grid> y;
  SurfaceField<Real, Grid> ground;

  MELTEMI_INLINE void operator()(const auto& column) const {
    constexpr Real least = Kokkos::Experimental::epsilon_v<Real>;
    const auto resistance = 1 / max(diffusivity(column, y, at_centers(height()) - ground), least);
    column.store(conductance, to_faces(y.rho, extrapolate()) / to_faces(resistance, extrapolate()));
  }
};

template <class Grid, class Diffusivity>
void mix_with(Setup<Grid>& setup, const Diffusivity& diffusivity) {
  const auto conductance = setup.field(setup.grid.faces(), "conductance");
  setup.slots.mixing = {conductance, setup.config.flag("implicit_diffusion")};
  setup.update([=](const Air<Grid>& air) {
    for_each_column("diffusivity", air.y.rho.space().grid(),
                    Conductance<Grid, Diffusivity>{conductance, diffusivity, air.y, air.slots.ground.height});
  });
}

/// Of the lowest cell, for a diffusivity of 1 m²/s. Energy heats at constant volume.
double fastest_diffusion(const Settings& settings) {
  const std::vector<double> faces = settings.domain.levels().faces();
  return settings.constants.ratio_of_heat_capacities() * 4 / std::pow(faces[1] - faces[0], 2);
}

Process diffusion(const char* name, const char* choice, const std::vector<Parameter>& parameters) {
  using namespace driver::impl::key_rows;
  return {.name = name,
          .when = {"vert_diff", choice},
          .switches =
              {
                  // clang-format off
        built("vert_diff", "~", "B",
              partly_built("~", "FriersonDiffusion", "false=~ none=~ true=VerticalDiffusion"),
              "Mixing in the boundary layer"),
                  // clang-format on
              },
          .keys = {implicit_diffusion_key()},
          .parameters = parameters,
          .fields = {derived("conductance", On::faces)},
          .roles = {Role::mixes_vertically},
          .check = [](const driver::Config& config, Settings& settings) {
            if (config.flag("implicit_diffusion")) settings.roles.push_back(Role::acts_implicitly);
          }};
}

}  // namespace

Process diffusion_by_wind() {
  using namespace driver::rules;
  Process process =
      diffusion("diffusion by the wind", "VerticalDiffusion",
                {{"C_E", 0.0044, non_negative, "1", "Diffusivity over the lowest level's wind and height"},
                 {"boundary_layer_height", 1500, non_negative, "m", "Above it the diffusivity fades"},
                 {"boundary_layer_fading_depth", 1000, positive, "m", "In which it falls by e"}});
  process.damping = [](const driver::Config& config, const Settings& settings) -> std::vector<DampingRate> {
    if (config.flag("implicit_diffusion")) return {};
    constexpr double strong_wind = 40;
    const double lowest_height = settings.domain.levels().centers().front() - settings.domain.flat_ground;
    return {
        {settings.parameters.greatest("C_E") * strong_wind * lowest_height * fastest_diffusion(settings)}};
  };
  process.set_up = []<class Grid>(Setup<Grid>& setup) {
    mix_with(setup, ByWind<Grid>{setup.parameter("C_E"), setup.parameter("boundary_layer_height"),
                                 setup.parameter("boundary_layer_fading_depth")});
  };
  return process;
}

Process diffusion_by_height() {
  using namespace driver::rules;
  Process process = diffusion("diffusion by height", "DecayWithHeightDiffusion",
                              {{"D_0_diffusion", 5, non_negative, "m2 s-1", "Diffusivity at the ground"},
                               {"H_diffusion", 8000, positive, "m", "Its scale height"}});
  process.damping = [](const driver::Config& config, const Settings& settings) -> std::vector<DampingRate> {
    if (config.flag("implicit_diffusion")) return {};
    const double diffusivity = settings.parameters.greatest("D_0_diffusion");
    // Stretching makes the lowest cell's neighbours thicker than it is.
    const std::vector<double> faces = settings.domain.levels().faces();
    return {{diffusivity * 2 / std::pow(faces[2] - faces[1], 2), "explicit vertical diffusion"},
            {diffusivity * fastest_diffusion(settings)}};
  };
  process.set_up = []<class Grid>(Setup<Grid>& setup) {
    mix_with(setup, ByHeight<Grid>{setup.parameter("D_0_diffusion"), setup.parameter("H_diffusion")});
  };
  return process;
}

}  // namespace meltemi::atmosphere::impl
