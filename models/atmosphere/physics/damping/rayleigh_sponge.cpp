#include <meltemi/models/atmosphere/physics/damping/sponge.hpp>
#include <meltemi/models/driver/config/key_rows.hpp>

namespace meltemi::atmosphere::impl {
namespace {

template <class Grid>
void set_up(Setup<Grid>& setup) {
  const Parameters& parameters = setup.settings.parameters;
  ProfileGrid<Grid> grid = profile_grid(setup.grid);
  if constexpr (!Grid::GridShape::has_nodes) {
    if (parameters.varies("zd_rayleigh") || parameters.varies("alpha_rayleigh_w") ||
        parameters.varies("alpha_rayleigh_uh"))
      grid = setup.grid;
  }
  const auto profile = sponge_profile(setup.settings.domain, setup.parameter("zd_rayleigh"));
  Damping<Grid>& damping = setup.slots.damping;
  // On the lid, u sets w.
  damping.w_rate =
      evaluate(grid.faces(), interior(at_faces(setup.parameter("alpha_rayleigh_w") * profile)), "damping");
  if (parameters.greatest("alpha_rayleigh_uh") > 0)
    damping.u_rate = evaluate(grid.centers(), setup.parameter("alpha_rayleigh_uh") * profile, "damping");
  if (parameters.greatest("alpha_rayleigh_tracer") == 0) return;
  const double most = 1 / driver::seconds(setup.settings.dt);
  setup.tendency([rate = min(setup.parameter("alpha_rayleigh_tracer") * profile, most)](
                     const State<Grid>& dy,
                     const Air<Grid>& air) { assign(dy.tracers, dy.tracers - rate * air.y.tracers); },
                 {.mass = true, .energy = true});
}

void check(driver::Config& config, Settings& settings) {
  if (settings.species.empty())
    settings.parameters.no_effect("alpha_rayleigh_tracer", "the air carries no species");
  if (settings.parameters.least("zd_rayleigh") >= settings.domain.z_max)
    config.no_effect("rayleigh_sponge", "zd_rayleigh is not below z_max");
}

std::vector<DampingRate> damping(const driver::Config& config, const Settings& settings) {
  if (config.flag("advection_test")) return {};
  const Parameters& parameters = settings.parameters;
  return {{parameters.greatest("alpha_rayleigh_uh") *
               sponge_in_top_cell(settings.domain, parameters.least("zd_rayleigh")),
           "the Rayleigh sponge"}};
}

}  // namespace

Process rayleigh_sponge() {
  using namespace driver::impl::key_rows;
  return {
      .name = "the Rayleigh sponge",
      .when = {"rayleigh_sponge", "true"},
      .switches =
          {
              // clang-format off
        built("rayleigh_sponge", "false", "B", flag, "Relax vertical wind near the lid"),
              // clang-format on
          },
      .parameters = {rayleigh_height(),
                     {"alpha_rayleigh_w", 1, non_negative, "s-1", "Its rate for vertical wind at the lid"},
                     {"alpha_rayleigh_uh", 0, non_negative, "s-1", "Its rate for horizontal wind there"},
                     {"alpha_rayleigh_tracer", 0, non_negative, "s-1", "Its rate for all species there"}},
      .check = check,
      .damping = damping,
      .set_up = [](auto& setup) { set_up(setup); }};
}

}  // namespace meltemi::atmosphere::impl
