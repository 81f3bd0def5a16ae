#include <set>

#include <gmock/gmock.h>

#include <meltemi/models/atmosphere/config/definition.hpp>
#include <meltemi/models/atmosphere/config/ensemble.hpp>
#include <meltemi/models/atmosphere/config/settings.hpp>
#include <meltemi/models/driver/commands/job.hpp>
#include <meltemi/models/driver/config/common_keys.hpp>
#include <meltemi/models/driver/text/strings.hpp>
#include <meltemi/models/driver/text/text_file.hpp>

#include "../driver/scratch_folder.hpp"
#include "from_yaml.hpp"

namespace meltemi::atmosphere::impl {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using Cases = std::vector<std::pair<std::string, std::string>>;
using test::refusal;
using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

struct Job {
  Settings settings;
  driver::impl::RunSettings run;
};

struct Reading {
  Job job;
  std::vector<std::string> notices;
};

Reading read(const driver::impl::LayeredConfig& layers) {
  const std::vector models = {definition_of_input()};
  driver::impl::Job job = driver::impl::read_job(models, layers);
  return {{read_settings(layers_of(job.config)), job.run}, job.notices};
}

Reading read_text(std::string_view yaml) {
  driver::impl::LayeredConfig layers({});
  layers.add_text(yaml, "case");
  return read(layers);
}

Reading read_files(const std::vector<fs::path>& files) {
  driver::impl::LayeredConfig layers({});
  for (const auto& file : files) layers.add_file(file);
  return read(layers);
}

void expect_refusals(const Cases& cases) {
  for (const auto& entry : cases) {
    EXPECT_THAT(refusal([&] { read_text(entry.first); }), HasSubstr(entry.second)) << entry.first;
  }
}

TEST(SettingsUnit, TheTableAndTheStructHaveTheSameDefaults) {
  EXPECT_EQ(settings_from_yaml("{}"), Settings{});
  EXPECT_THAT(read_text("{}").notices, testing::IsEmpty());
}

TEST(SettingsUnit, EveryKeyIsListedOnceAndEveryChoiceIsRead) {
  const std::string accepted = refusal([] {});
  std::set<std::string_view> names;
  const driver::Definition definition = definition_of_input();
  for (const driver::Key& key : driver::impl::keys_of(definition)) {
    EXPECT_TRUE(names.insert(key.name).second) << key.name;
    if (key.rule.type != driver::impl::Rule::Type::choice) continue;
    for (const auto& choice : driver::impl::words(key.rule.choices)) {
      // A choice may need others beside it.
      const std::string why = refusal([&] { read_text(std::string(key.name) + ": " + choice); });
      EXPECT_THAT(why, testing::AnyOf(accepted, HasSubstr(": needs "))) << key.name << choice;
    }
  }
}

TEST(SettingsUnit, EachKeyReachesItsSetting) {
  const Settings expected{
      .single_precision = false,
      .h_elem = 4,
      .nh_poly = 5,
      .z_elem = 20,
      .z_max = 4e4,
      .stretching = Stretching::exponential,
      .dz_bottom = 50,
      .dz_top = 5000,
      .deep_atmosphere = false,
      .terrain = {.shape = Topography::hughes2023, .sleve_eta = 0.5, .sleve_s = 3, .smoothing = true},
      .dt = 90s,
      .dt_rad = 1h,
      .stepper = Stepper::ssp333,
      .hyperdiffusion = Hyperdiffusion{1.5, 0.5, 2},
      .energy_upwinding = Upwinding::third_order,
      .initial_condition = InitialCondition::dry_baroclinic_wave,
      .perturb_initstate = false,
      .radiation = Radiation::gray,
      .add_isothermal_boundary_layer = false,
      .surface_fluxes = false,
      .parameters = {}};
  const Job job =
      read_text(R"({FLOAT_TYPE: Float64, h_elem: 4, nh_poly: 5, z_elem: 20, z_max: 40e3, dz_bottom: 50,
    dz_top: 5000, deep_atmosphere: false, dt: 90secs, dt_rad: 1hours, ode_algo: SSP333, hyperdiff: "true",
    vorticity_hyperdiffusion_coefficient: 1.5, scalar_hyperdiffusion_coefficient: 3, divergence_damping_factor: 2,
    energy_upwinding: third_order, initial_condition: DryBaroclinicWave, perturb_initstate: false, rad: gray,
    add_isothermal_boundary_layer: false, topography: Hughes2023, sleve_eta: 0.5, sleve_s: 3, topo_smoothing: true})")
          .job;
  EXPECT_EQ(job.settings, expected);
  EXPECT_EQ(settings_from_yaml(job.run.provenance.config), expected);
  EXPECT_EQ(settings_from_yaml("z_stretch: false").stretching, Stretching::uniform);
  EXPECT_EQ(settings_from_yaml("dz_bottom: 3000").stretching, Stretching::uniform);
  EXPECT_FALSE(settings_from_yaml("hyperdiff: ~").hyperdiffusion);
  EXPECT_FALSE(settings_from_yaml("surface_setup: PrescribedSurface").surface_fluxes);
  EXPECT_FALSE(settings_from_yaml("disable_surface_flux_tendency: true").surface_fluxes);
}

TEST(SettingsUnit, TheMoistKeysOf2024SetTodays) {
  EXPECT_EQ(settings_from_yaml("{moist: equil, precip_model: 0M, forcing: held_suarez, vert_diff: true, "
                               "apply_limiter: true, prognostic_surface: true}"),
            settings_from_yaml("{microphysics_model: 0M, rad: held_suarez, vert_diff: VerticalDiffusion, "
                               "apply_sem_quasimonotone_limiter: true, prognostic_surface: SlabOceanSST}"));
}

TEST(SettingsUnit, AnEnsembleTakesListsAndRanges) {
  const Job job = read_text(
                      "{config: column, ensemble_size: 3, ensemble: [{name: latitude, from: 60, to: -20}, "
                      "{name: C_H, values: [0, 1e-3, 0.5]}]}")
                      .job;
  ASSERT_EQ(job.settings.varied.size(), 2U);
  EXPECT_THAT(with_ranges_filled(job.settings).varied[0].values, ElementsAre(60, 20, -20));
  EXPECT_THAT(job.settings.varied[1].values, ElementsAre(0, 1e-3, 0.5));
  EXPECT_EQ(job.settings.varied[1].parameter, &Parameters::exchange_coefficient);
  EXPECT_EQ(settings_from_yaml(job.run.provenance.config), job.settings);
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
                   {"{microphysics_model: 0M, use_sgs_quadrature: false}", "set sgs_distribution: mean"}});
}

TEST(SettingsUnit, RefusesWhatIsNotBuiltByName) {
  for (const std::string line : {"microphysics_model: 1M", "vert_diff: FriersonDiffusion", "split_ode: false",
                                 "turbconv: prognostic_edmfx", "moist: nonequil"}) {
    expect_refusals({{line, "case:1: " + line + ": not built yet"}});
  }
  expect_refusals({{"insolation: timevarying", "timevarying: unknown or not built yet; use idealized"}});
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
       {"{config: plane, topography: Agnesi, x_elem: 60, topo_smoothing: true}", "is unstable unless"},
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
             {"dt_rad: 1hours", "radiation is off"},
             {"{z_stretch: false, dz_bottom: 1}", "z_stretch is false"},
             {"{config: plane, y_elem: 2}", "the domain is a plane"},
             {"sleve_s: 5", "the ground is flat"},
             {"{rayleigh_sponge: true, z_max: 10000}", "zd_rayleigh is not below z_max"},
             {"update_jacobian_every: dt", "each solve has a fresh one"},
             {"quadrature_order: 2", "the air is dry"},
             {"implicit_diffusion: true", "vert_diff is off"},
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

TEST(DiagnosticsUnit, NamesFilesAsClimaAtmosDoes) {
  std::vector<std::string> names;
  for (const auto& diagnostic : read_text(R"(diagnostics:
    - {short_name: [ta, ua, ta], period: 900secs}
    - {short_name: ta, period: monthly, reduction_time: Average, compute_every: 6hours}
    - {short_name: ta, period: 900secs, writer: HDF5}
    - {short_name: massa, period: 2steps, reduction_time: max, writer: dict}
    - {short_name: ps, period: 1days, output_name: surface})")
                                    .job.run.diagnostics) {
    names.push_back(diagnostic.file_name());
  }
  EXPECT_THAT(names, ElementsAre("ta_15m_inst.nc", "ua_15m_inst.nc", "ta_1M_average.nc",
                                 "ta_15m_inst_native.nc", "massa_2it_max.txt", "surface.nc"));
}

TEST(DiagnosticsUnit, RefusesBadEntries) {
  expect_refusals(
      {{"diagnostics: [{short_name: pful, period: 1days}]", "did you mean pfull?"},
       {"diagnostics: [{short_name: rlut, period: 1days}]", "rlut: this model writes only"},
       {"diagnostics: [{short_name: ta}]", "period is missing"},
       {"diagnostics: [ta]", "expected an entry"},
       {"diagnostics: [{short_name: ta, period: 1days, reduction: min}]", "a diagnostic takes"},
       {"diagnostics: [{short_name: ta, period: 0.5secs}]", "whole seconds"},
       {"diagnostics: [{short_name: ta, period: 1days, pressure_coordinates: true, writer: h5}]",
        "needs writer: netcdf"},
       {"diagnostics: [{short_name: ta, period: 1days, output_name: ../x}]", "without slashes"},
       {"diagnostics: [{short_name: ta, period: 1days, output_name: day1.0}]", "name of a checkpoint"},
       {"diagnostics: [{short_name: [ta, ua], period: 1days, output_name: x}]", "single short_name"},
       {"diagnostics: [{short_name: ta, period: 1h, reduction_time: min, compute_every: 2h}]",
        "not be longer"},
       {"diagnostics: [{short_name: ta, period: 1days}, {short_name: ta, period: daily}]",
        "writes ta_1d_inst.nc too"}});
}

TEST(ParametersUnit, FilesAboveTheConfigOverrideDefaults) {
  test::ScratchFolder folder;
  folder.write("toml/small.toml",
               "[planet_radius]\r\nvalue = 50000\r\ntype = \"float\"\r\n[zd_rayleigh]\r\nvalue = 1.0\r\n");
  const auto [job, notices] = read_files({folder.write("config/case.yml", "toml: toml/small.toml")});
  EXPECT_EQ(job.settings.parameters, (Parameters{.planet_radius = 5e4, .rayleigh_height = 1}));
  EXPECT_THAT(notices, ElementsAre(HasSubstr("zd_rayleigh has no effect")));
  EXPECT_EQ(settings_from_yaml("toml: " + folder.write("saved.toml", job.run.provenance.parameters)),
            job.settings);
}

TEST(ParametersUnit, RefusesBadFiles) {
  test::ScratchFolder folder;
  const auto typo = folder.write("typo.toml", "[planet_radious]\nvalue = 1");
  const auto good = folder.write("good.toml", "[C_H]\nvalue = 1");
  expect_refusals(
      {{"toml: " + typo, "typo.toml:2: planet_radious: 1: unknown parameter; did you mean planet_radius?"},
       {"toml: [" + good + ", " + good + "]", "already set at"},
       {"toml: absent.toml", "no such file"},
       {"toml: " + folder.write("a.toml", "[planet_radius]\nvalue = -1"), "a number above 0"},
       {"toml: " + folder.write("b.toml", "planet_radius = 1"), "value = NUMBER"},
       {"toml: " + folder.write("c.toml", "[C_H]\nvalue = 1,5"), "c.toml:2: not valid TOML"},
       {"toml: " + folder.write("d.toml", "[gas_constant_dry_air]\nvalue = 2000"), "must exceed"}});
  for (const std::string& bytes :
       {std::string("\xFF\xFE[\0C\0_\0H\0]\0", 12), std::string("[\0C\0_\0H\0]\0", 10),
        std::string("# 20\xB0\n[C_H]\nvalue = 1")})
    expect_refusals({{"toml: " + folder.write("e.toml", bytes), "e.toml: is not UTF-8"}});
  expect_refusals({{"toml: " + folder.write("f.toml", "```toml\n[C_H]\nvalue = 1\n```"), "Markdown fences"}});
  EXPECT_THAT(read_text("toml: " + folder.write("g.toml", "")).notices,
              ElementsAre(HasSubstr("sets no parameter")));
  EXPECT_THAT(read_text("strict_params: false\ntoml: " + typo).notices, ElementsAre(HasSubstr("is ignored")));
}

// A model of a user's, which names a file and its variables.
driver::impl::Job read_users_job(const std::vector<std::string>& files, const std::string& variable = "q") {
  static std::vector<driver::Definition> models;
  models = {{.name = "mine",
             .keys = {driver::key("table", "~", driver::rules::file, "")},
             .variables = {{variable, "", "", "1"}}}};
  return driver::impl::read_job(models, driver::impl::JobOptions{.files = files});
}

TEST(InputFilesUnit, TheMergedConfigCarriesEveryByteOfASmallFile) {
  test::ScratchFolder folder;
  std::string all_bytes;
  for (int byte = 0; byte < 256; ++byte) all_bytes += static_cast<char>(byte);
  for (const std::string& bytes :
       std::vector<std::string>{"z,T\r\n0, \"300\" # \\n\n\n", "", "null", " 20\xB0",
                                "\xEF\xBB\xBF\xC2\xA0°\xC2\x85\r", all_bytes}) {
    const std::string original = folder.write("in/table.csv", bytes);
    const std::string saved =
        read_users_job({folder.write("in/case.yml", "table: table.csv")}).run.provenance.config;
    fs::remove(original);
    fs::path copy;
    {
      const auto job = read_users_job({folder.write("saved.yml", saved)});
      copy = job.config.text("table");
      EXPECT_EQ(copy.filename(), "table.csv");
      EXPECT_EQ(driver::impl::read_bytes(copy), bytes);
      EXPECT_EQ(job.run.provenance.config, saved);
    }
    EXPECT_FALSE(fs::exists(copy.parent_path()));
  }
}

TEST(InputFilesUnit, ALargeFileGetsItsAbsolutePathAndAChecksum) {
  test::ScratchFolder folder;
  const std::string config = folder.write("in/case.yml", "table: ../in/large.nc");
  std::string bytes(2'000'000, '\0');
  const std::string path = fs::canonical(folder.write("in/large.nc", bytes));
  const std::string saved = read_users_job({config}).run.provenance.config;
  EXPECT_THAT(saved, HasSubstr("table: " + path + "  # checksum "));
  EXPECT_EQ(read_users_job({folder.write("saved.yml", saved)}).config.text("table"), path);
  bytes.back() = 1;
  folder.write("in/large.nc", bytes);
  EXPECT_NE(read_users_job({config}).run.provenance.config, saved);
}

TEST(InputFilesUnit, OnlyAFileThatIsNeededMustBeThere) {
  test::ScratchFolder folder;
  for (const auto& entry : Cases{{"table: absent.csv", "no such file"},
                                 {"table: {name: a.csv}", "expected a path, or a file's contents"},
                                 {"table: {name: ../a.csv, text: x}", "without folders"}}) {
    EXPECT_THAT(refusal([&] { read_users_job({folder.write("case.yml", entry.first)}); }),
                HasSubstr(entry.second));
  }
  expect_refusals({{"toml: [[a.toml]]", "expected a path"}, {"toml: [{name: a.toml}]", "expected a path"}});
  EXPECT_THAT(read_text("sounding_file: absent.csv").notices, ElementsAre(HasSubstr("has no effect")));
}

TEST(DiagnosticsUnit, RefusesAVariableWhoseNameItsFileCannotHold) {
  test::ScratchFolder folder;
  const std::string config = folder.write("case.yml", "t_end: 2days");
  for (const char* name :
       {"time", "time_bnds", "nv", "lon_bnds", "lat_bnds", "x_bnds", "y_bnds", "z_physical"})
    EXPECT_THAT(refusal([&] { read_users_job({config}, name); }), HasSubstr("name of a coordinate")) << name;
  for (const char* name : {"dq/dt", "-q", ".q", ""})
    EXPECT_THAT(refusal([&] { read_users_job({config}, name); }), HasSubstr("cannot be written")) << name;
  EXPECT_NO_THROW(read_users_job({config}, "q_bnds"));
  expect_refusals(
      {{"{config: column, ensemble_size: 2, ensemble: [{name: C_H, from: 0, to: 1}], tracers: [{name: C_H}]}",
        "a coordinate of the ensemble is called C_H"}});
}

class PeerConfigReference : public testing::Test {
 protected:
  void SetUp() override {
    const char* const given = std::getenv("MELTEMI_REFERENCE_DIR");
    if (given == nullptr || *given == '\0') GTEST_SKIP() << "MELTEMI_REFERENCE_DIR is not set.";
    configs = fs::path(given) / "peer-configs/config";
    if (!fs::exists(configs)) configs = fs::path(given) / "../peer-configs/config";
    ASSERT_TRUE(fs::exists(configs)) << given << " has no peer-configs folder in it or beside it.";
  }
  fs::path configs;
};

TEST_F(PeerConfigReference, TheGrayColumnOf2024RunsOnTodaysDefaultsWithoutSurfaceFluxes) {
  const auto [job, notices] = read_files({configs / "2024/single_column_radiative_equilibrium_gray.yml"});
  EXPECT_EQ(job.settings.geometry, Geometry::column);
  EXPECT_EQ(job.settings.stretching, Stretching::exponential);
  EXPECT_EQ(job.settings.stepper, Stepper::ars343);
  EXPECT_FALSE(job.settings.surface_fluxes);
  EXPECT_EQ(job.run.timeline.last_step(), 654 * 8);
  EXPECT_THAT(notices, AllOf(Contains(HasSubstr("today's physics and defaults")),
                             Contains(HasSubstr("only together with vert_diff"))));
}

TEST_F(PeerConfigReference, TodaysGrayColumnAndBaroclinicWaveAreAccepted) {
  const Job column = read_files({configs / "common_configs/numerics_column_ze63.yml",
                                 configs / "model_configs/single_column_radiative_equilibrium_gray.yml"})
                         .job;
  EXPECT_EQ(column.settings.z_elem, 50);
  EXPECT_EQ(column.settings.dt_rad, 3h);
  const Job wave = read_files({configs / "common_configs/numerics_sphere_he6ze10.yml",
                               configs / "model_configs/baroclinic_wave.yml"})
                       .job;
  EXPECT_EQ(wave.run.diagnostics.size(), 14U);
  EXPECT_EQ(wave.run.folder.base, "output/numerics_sphere_he6ze10_baroclinic_wave");
}

TEST_F(PeerConfigReference, NoKeyOrParameterOfAnyConfigIsUnknown) {
  int count = 0;
  for (const auto& entry : fs::recursive_directory_iterator(configs)) {
    if (entry.path().extension() != ".yml") continue;
    ++count;
    EXPECT_THAT(refusal([&] { read_files({entry.path()}); }),
                testing::Not(testing::ContainsRegex("unknown (key|parameter)|expected|no such file")));
  }
  EXPECT_GT(count, 20);
}

}  // namespace
}  // namespace meltemi::atmosphere::impl
