#include <set>

#include <meltemi/models/driver/interface/common_keys.hpp>
#include <meltemi/models/driver/text/strings.hpp>
#include <meltemi/models/radiation/tables.hpp>

#include "read_job.hpp"

namespace meltemi::atmosphere::impl {
namespace {

using namespace std::chrono_literals;
using test::refusal;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(SettingsUnit, TheTableAndTheStructHaveTheSameDefaults) {
  const Blueprint blueprint = blueprint_from("{}");
  EXPECT_EQ(blueprint.settings.domain, Domain{});
  EXPECT_EQ(blueprint.numerics, Numerics{});
  EXPECT_THAT(read_text("{}").notices, testing::IsEmpty());
}

TEST(SettingsUnit, EveryKeyIsListedOnceAndEveryChoiceIsRead) {
  const std::string accepted = refusal([] {});
  const bool lacks_tables = refusal([] { radiation::find_tables(radiation::Tables::reduced); }) != accepted;
  std::set<std::string_view> names;
  const driver::Definition definition = definition_of_input(bundled());
  for (const driver::Key& key : driver::impl::keys_of(definition)) {
    EXPECT_TRUE(names.insert(key.name).second) << key.name;
    if (key.rule.type != driver::impl::Rule::Type::choice) continue;
    for (const auto& choice : driver::impl::words(key.rule.choices)) {
      // A choice may need other keys beside it, or tables that this machine lacks.
      const std::string why = refusal([&] { read_text(std::string(key.name) + ": " + choice); });
      if (lacks_tables && why.find("tables are not installed") != std::string::npos) continue;
      EXPECT_THAT(why, testing::AnyOf(accepted, HasSubstr(": needs "))) << key.name << choice;
    }
  }
}

TEST(SettingsUnit, EachKeyReachesItsSetting) {
  const Domain domain{
      .single_precision = false,
      .h_elem = 4,
      .nh_poly = 5,
      .z_elem = 20,
      .z_max = 4e4,
      .stretching = Stretching::exponential,
      .dz_bottom = 50,
      .dz_top = 5000,
      .deep_atmosphere = false,
      .terrain = {.shape = Topography::hughes2023, .sleve_eta = 0.5, .sleve_s = 3, .smoothing = true}};
  const Numerics numerics{.stepper = Stepper::ssp333,
                          .hyperdiffusion = Hyperdiffusion{1.5, 0.5, 2},
                          .energy_upwinding = Upwinding::third_order};
  const Job job =
      read_text(R"({FLOAT_TYPE: Float64, h_elem: 4, nh_poly: 5, z_elem: 20, z_max: 40e3, dz_bottom: 50,
    dz_top: 5000, deep_atmosphere: false, dt: 90secs, dt_rad: 1hours, ode_algo: SSP333, hyperdiff: "true",
    vorticity_hyperdiffusion_coefficient: 1.5, scalar_hyperdiffusion_coefficient: 3, divergence_damping_factor: 2,
    energy_upwinding: third_order, initial_condition: DryBaroclinicWave, perturb_initstate: false, rad: gray,
    add_isothermal_boundary_layer: false, topography: Hughes2023, sleve_eta: 0.5, sleve_s: 3, topo_smoothing: true})")
          .job;
  for (const Blueprint& blueprint : {job.blueprint, blueprint_from(job.run.provenance.config)}) {
    EXPECT_EQ(blueprint.settings.domain, domain);
    EXPECT_EQ(blueprint.numerics, numerics);
    EXPECT_EQ(blueprint.settings.dt, 90s);
    EXPECT_EQ(blueprint.start.chosen->name, "DryBaroclinicWave");
    EXPECT_TRUE(is_on(blueprint, "gray radiation"));
    EXPECT_FALSE(is_on(blueprint, "the bulk surface flux"));
  }
  EXPECT_EQ(blueprint_from("z_stretch: false").settings.domain.stretching, Stretching::uniform);
  EXPECT_EQ(blueprint_from("dz_bottom: 3000").settings.domain.stretching, Stretching::uniform);
  EXPECT_FALSE(blueprint_from("hyperdiff: ~").numerics.hyperdiffusion);
  EXPECT_TRUE(is_on(blueprint_from("{}"), "the bulk surface flux"));
  EXPECT_FALSE(is_on(blueprint_from("surface_setup: PrescribedSurface"), "the bulk surface flux"));
  EXPECT_FALSE(is_on(blueprint_from("disable_surface_flux_tendency: true"), "the bulk surface flux"));
}

TEST(SettingsUnit, TheMoistKeysOf2024SetTodays) {
  const Blueprint old = blueprint_from(
      "{moist: equil, precip_model: 0M, forcing: held_suarez, vert_diff: true, "
      "apply_limiter: true, prognostic_surface: true}");
  const Blueprint today = blueprint_from(
      "{microphysics_model: 0M, rad: held_suarez, vert_diff: VerticalDiffusion, "
      "apply_sem_quasimonotone_limiter: true, prognostic_surface: SlabOceanSST}");
  EXPECT_EQ(old.processes, today.processes);
  EXPECT_EQ(old.numerics, today.numerics);
  EXPECT_EQ(old.settings.moisture, today.settings.moisture);
}

TEST(SettingsUnit, AnEnsembleTakesListsAndRanges) {
  const Job job = read_text(
                      "{config: column, ensemble_size: 3, ensemble: [{name: latitude, from: 60, to: -20}, "
                      "{name: C_H, values: [0, 1e-3, 0.5]}]}")
                      .job;
  for (const Blueprint& blueprint : {job.blueprint, blueprint_from(job.run.provenance.config)}) {
    const auto members = [&](const char* name) {
      const Parameters::Entry& entry = blueprint.settings.parameters.entry(name);
      return std::vector{entry.of_member(0, 3), entry.of_member(1, 3), entry.of_member(2, 3)};
    };
    EXPECT_THAT(members("latitude"), ElementsAre(60, 20, -20));
    EXPECT_THAT(members("C_H"), ElementsAre(0, 1e-3, 0.5));
    EXPECT_THAT(members("C_E"), testing::Each(0.0044));
  }
}

TEST(SettingsUnit, RefusesBadEnsemblesAndTracers) {
  const std::string pair = "{config: column, ensemble_size: 2, ensemble: ";
  expect_refusals({{"ensemble_size: 2", "needs config: column"},
                   {pair + "[{name: latitude, values: [1]}]}", "has 1 values, and ensemble_size is 2"},
                   {pair + "[{name: latitude, from: 0, to: 91}]}", "from -90 to 90"},
                   {pair + "[{name: lattitude, from: 0, to: 1}]}", "did you mean latitude"},
                   {pair + "[{name: gravitational_acceleration, from: 9, to: 10}]}", "members can differ in"},
                   {pair + "[{name: C_H, from: 0}]}", "give either values, or from and to"},
                   {pair + "[{name: C_H, from: 0, to: 1}, {name: C_H, from: 0, to: 1}]}", "listed twice"},
                   {"tracers: [smoke]", "each entry is a mapping"},
                   {"tracers: [{peak: 1, depth: 1}]", "name is missing"},
                   {"tracers: [{name: ta}]", "another variable is called ta"},
                   {"tracers: [{name: a/b}]", "letters, digits and underscores"},
                   {"tracers: [{name: a, peak: 1}]", "a patch needs"},
                   {"tracers: [{name: a, peak: 1, raduis: 1}]", "did you mean radius"},
                   {"initial_condition: MoistBaroclinicWave", "needs microphysics_model: 0M"},
                   {"{initial_condition: Sounding, sounding_file: absent.csv}", "no such file"},
                   {"moist: nonequil", "needs precip_model: 1M"},
                   {"deep_convection: betts_miller", "needs moist air"},
                   {"smagorinsky_lilly: UVW", "needs a box or a plane"},
                   {"{turbconv: tke_plume, vert_diff: true}", "mixes vertically, and so does another"},
                   {"{config: box, turbconv: tke_plume, smagorinsky_lilly: W}", "take UV"},
                   {"{initial_condition: Bomex, config: sphere}", "needs config: "},
                   {"initial_condition: DEPHY", "needs dephy_file"},
                   {"{rad: allsky, radiation_data: /absent}", "has no rrtmgp-gas-lw-g128.nc"}});
}

TEST(SettingsUnit, RefusesWhatIsNotBuiltByName) {
  for (const std::string line : {"microphysics_model: 2M", "vert_diff: FriersonDiffusion", "split_ode: false",
                                 "turbconv: prognostic_edmfx", "amd_les: true"}) {
    expect_refusals({{line, "case:1: " + line + ": not built yet"}});
  }
  expect_refusals({{"insolation: gcmdriven", "gcmdriven: unknown or not built yet; use idealized"}});
}

TEST(SettingsUnit, RefusesContradictions) {
  expect_refusals(
      {{"z_elem: 100", "dz_bottom: 500: stretched levels start thinner than z_max / z_elem = 30000 / 100"},
       {"dz_top: 100", "dz_top: 100: must lie between"},
       {"nh_poly: 8", "from 1 to 7"},
       {"{config: column, initial_condition: DryBaroclinicWave}", "needs config: sphere"},
       {"topography: Schar", "needs config: plane or box"},
       {"{config: plane, topography: Cosine3D}", "needs config: box"},
       {"{config: box, topography: DCMIP200}", "needs config: sphere"},
       {"topography: Earth", "needs topography_file"},
       {"{topography: Earth, topography_file: absent.nc}", "no such file"},
       {"{config: plane, topography: Agnesi, x_elem: 60, topo_smoothing: true}",
        "flattens the ground unless"},
       {"{config: box, rad: held_suarez}", "needs config: sphere"},
       {"viscosity: 75", "with flat ground"},
       {"initial_condition: JablonowskiWilliamson", "needs deep_atmosphere: false and topography"},
       {"initial_condition: StrakaDensityCurrent", "needs config: plane or box"},
       {"{config: plane, check_steady_state: true}", "needs initial_condition: ConstantBuoyancy"},
       {"{hyperdiff: CAM_SE, divergence_damping_factor: 1}", "CAM_SE: fixes"},
       {"{energy_upwinding: none, energy_q_tot_upwinding: first_order}", "contradicts"},
       {"{t_start: 2days, t_end: 1days}", "before t_start"},
       {"netcdf_interpolation_num_points: [360, 180]", "[longitudes, latitudes, heights]"},
       {"job_id: a/b", "without slashes"}});
}

TEST(SettingsUnit, SaysWhichKeysHaveNoEffect) {
  for (const auto& [yaml, notice] :
       Cases{{"{config: column, h_elem: 6}", "h_elem has no effect: the domain is a column"},
             {"dt_save_state_to_disk: 3months", "the run ends before a checkpoint is due"},
             {"dt_rad: 1hours", "it needs gray radiation (rad: gray), clear-sky"},
             {"{z_stretch: false, dz_bottom: 1}", "z_stretch is false"},
             {"{config: plane, y_elem: 2}", "the domain is a plane"},
             {"sleve_s: 5", "the ground is flat"},
             {"{rayleigh_sponge: true, z_max: 10000}", "zd_rayleigh is not below z_max"},
             {"update_jacobian_every: dt", "each solve has a fresh one"},
             {"quadrature_order: 2", "the air is dry"},
             {"implicit_diffusion: true", "or eddy diffusion with a plume (turbconv: tke_plume)"},
             {"apply_sem_quasimonotone_limiter: true", "carries no tracers"},
             {"latitude: 10", "the domain is a sphere"},
             {"{config: column, ensemble_size: 2, ensemble: [{name: C_E, from: 0, to: 1}]}",
              "C_E has no effect"},
             {"use_krylov_method: true", "solved directly"},
             {"{dt: 7secs, t_end: 20secs}", "ends at 21secs"},
             {"{strict_config: false, colour: red}", "colour is ignored"}}) {
    EXPECT_THAT(read_text(yaml).notices, ElementsAre(HasSubstr(notice))) << yaml;
  }
}

TEST(SettingsUnit, ATildeIsTheHomeFolder) {
  const char* const home = std::getenv("HOME");
  if (home == nullptr) GTEST_SKIP() << "HOME is not set.";
  EXPECT_EQ(read_text("output_dir: ~/runs").job.run.folder.base, std::string(home) + "/runs");
}

}  // namespace
}  // namespace meltemi::atmosphere::impl
