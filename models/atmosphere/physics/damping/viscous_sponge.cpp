#include <meltemi/models/atmosphere/domain/wavenumbers.hpp>
#include <meltemi/models/atmosphere/physics/damping/sponge.hpp>
#include <meltemi/models/atmosphere/process/element_grids.hpp>
#include <meltemi/models/driver/config/key_rows.hpp>

namespace meltemi::atmosphere::impl {
namespace {

template <class Grid>
void set_up(Setup<Grid>& setup) {
  const ProfileGrid<Grid> grid = profile_grid(setup.grid);
  const auto viscosity = setup.parameter("kappa_2_sponge") *
                         sponge_profile(setup.settings.domain, setup.parameter("zd_viscous"));
  Damping<Grid>& damping = setup.slots.damping;
  damping.horizontal_viscosity = evaluate(grid.centers(), viscosity, "viscosity");
  damping.horizontal_viscosity_on_faces = evaluate(grid.faces(), viscosity, "viscosity");
}

bool is_on(driver::Config& config, const Settings& /*settings*/) {
  if (config.text("config") == "column") config.no_effect("viscous_sponge", "the domain is a column");
  return config.text("config") != "column";
}

void check(driver::Config& config, const Settings& settings) {
  if (settings.parameters["zd_viscous"] >= settings.domain.z_max)
    config.no_effect("viscous_sponge", "zd_viscous is not below z_max");
}

std::vector<DampingRate> damping(const driver::Config& /*config*/, const Settings& settings) {
  const double viscosity = settings.parameters["kappa_2_sponge"] *
                           sponge_in_top_cell(settings.domain, settings.parameters["zd_viscous"]);
  return {{settings.constants.ratio_of_heat_capacities() * viscosity * greatest_laplacian(settings.domain),
           "the viscous sponge"}};
}

}  // namespace

Process viscous_sponge() {
  using namespace driver::impl::key_rows;
  return {.name = "the viscous sponge",
          .when = {"viscous_sponge", "true"},
          .switches =
              {
                  // clang-format off
        built("viscous_sponge", "false", "B", flag, "Add horizontal viscosity near the lid"),
                  // clang-format on
              },
          .parameters = {{"zd_viscous", 15000, number, "m", "Height at which the viscous sponge starts"},
                         {"kappa_2_sponge", 1e6, non_negative, "m2 s-1", "Its viscosity at the lid"}},
          .roles = {Role::diffuses_along_levels},
          .is_on = is_on,
          .check = check,
          .damping = damping,
          .set_up = on_element_grids([](auto& setup) { set_up(setup); })};
}

}  // namespace meltemi::atmosphere::impl
