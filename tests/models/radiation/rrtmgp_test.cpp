// Against fluxes that RTE+RRTMGP has computed.
#include <numeric>

#include <gmock/gmock.h>

#include <meltemi/models/driver/netcdf/netcdf_file.hpp>
#include <meltemi/models/radiation/rrtmgp.hpp>

#include "models/driver/scratch_folder.hpp"
#include "support/reference.hpp"

namespace meltemi::tests {
namespace {

using namespace radiation;
using Numbers = std::vector<double>;

class ProfileFile {
 public:
  explicit ProfileFile(const std::string& name)
      : file_(std::filesystem::path(std::getenv("MELTEMI_REFERENCE_DIR")) / "reference/radiation" /
                  (name + ".nc"),
              name),
        names_(file_.variable_names()) {}

  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  [[nodiscard]] bool has(const std::string& name) const { return std::ranges::count(names_, name) > 0; }
  Numbers operator[](const std::string& name) const {
    const auto variable = static_cast<int>(std::ranges::find(names_, name) - names_.begin());
    Numbers values(file_.size(variable));
    file_.read_from(variable, 0, values);
    return values;
  }

 private:
  driver::impl::NetcdfFile file_;
  std::vector<std::string> names_;
};

template <class Real>
struct Problem {
  using Grid = ColumnGrid<Real>;
  Grid grid;
  Columns<Grid> columns = make_columns(grid);
  Fluxes<Grid> fluxes{make_field(grid.faces()), make_field(grid.faces()), make_field(grid.faces()),
                      make_field(grid.faces()), make_field(grid.faces()), make_field(grid.centers())};

  static Grid grid_of(const ProfileFile& file) {
    const auto count = std::ssize(file["cos_zenith"]);
    return {Context(), Levels::uniform(static_cast<int>(std::ssize(file["pressure"]) / count), 1),
            static_cast<int>(count)};
  }

  explicit Problem(const ProfileFile& file) : grid(grid_of(file)) {
    const auto fill = [&](const auto& field, std::initializer_list<const char*> names) {
      int component = 0;
      for (const char* name : names)
        set(field.component(component++), file.has(name) ? file[name] : Numbers());
    };
    fill(columns.layers, {"pressure", "temperature", "cloud_fraction", "liquid_path", "liquid_radius",
                          "ice_path", "ice_radius"});
    fill(columns.faces, {"pressure_face", "temperature_face"});
    fill(columns.boundaries, {"surface_temperature", "emissivity", "albedo_direct", "albedo_diffuse",
                              "solar_irradiance", "cos_zenith"});
    for (const std::string& name : file.names()) {
      if (!name.starts_with("x_")) continue;
      const auto give = [&](const auto& field) {
        set(field, file[name]);
        columns.set_gas(name.substr(2), field);
      };
      std::ssize(file[name]) == grid.share().count ? give(make_field(grid.surface()))
                                                   : give(make_field(grid.centers()));
    }
  }

  static void set(const auto& field, const Numbers& values) {
    if (!values.empty()) field.set_values(std::vector<Real>(values.begin(), values.end()));
  }

  [[nodiscard]] std::map<std::string, std::vector<Real>> results() const {
    return {{"lw_up", fluxes.longwave_up.values()},
            {"lw_down", fluxes.longwave_down.values()},
            {"sw_up", fluxes.shortwave_up.values()},
            {"sw_down", fluxes.shortwave_down.values()},
            {"sw_direct", fluxes.shortwave_direct.values()}};
  }

  /// On any face, in W/m².
  [[nodiscard]] double largest_error(const ProfileFile& file, const std::string& suffix) const {
    double error = 0;
    for (const auto& [name, values] : results()) {
      const Numbers expected = file[name + suffix];
      error = std::max(relative_error(values, expected) * std::ranges::max(expected), error);
      if (std::isnan(error)) break;
    }
    return error;
  }
};

template <class Real>
class Radiation : public testing::Test {
 protected:
  void SetUp() override {
    if (std::getenv("MELTEMI_REFERENCE_DIR") == nullptr) GTEST_SKIP() << "MELTEMI_REFERENCE_DIR is not set.";
  }
  static constexpr double tolerance = sizeof(Real) == 4 ? 0.05 : 0.001;
};
using Precisions = testing::Types<float, double>;
TYPED_TEST_SUITE(Radiation, Precisions);

constexpr std::pair<Tables, const char*> models[] = {{Tables::reduced, "_rrtmgp_reduced"},
                                                     {Tables::full, "_rrtmgp_full"}};

TYPED_TEST(Radiation, ClearAndOvercastFluxesMatchTheReference) {
  for (const auto& [tables, model] : models) {
    const Rrtmgp<TypeParam> rrtmgp(tables);
    for (const std::string name : {"ckdmip", "ckdmip_odd", "rfmip", "rfmip_odd", "cloudy", "cloudy_odd"}) {
      const ProfileFile file(name);
      const Problem<TypeParam> problem(file);
      const auto expect = [&](const std::string& sky, bool with_clouds) {
        rrtmgp.solve(problem.fluxes, problem.columns, {.with_clouds = with_clouds});
        const double error = problem.largest_error(file, model + sky);
        EXPECT_LT(error, this->tolerance) << name << model << sky;
        this->RecordProperty(name + model + sky, std::to_string(error));
      };
      expect(file.has("cloud_fraction") ? "_clear" : "", false);
      if (!file.has("cloud_fraction")) continue;
      Numbers overcast = file["cloud_fraction"];
      for (double& fraction : overcast) fraction = std::ceil(fraction);
      problem.set(problem.columns.layers.member(&Layer<TypeParam>::cloud_fraction), overcast);
      expect("_overcast", true);
    }
  }
}

TYPED_TEST(Radiation, HeatingMatchesTheReferenceBelowOneHectopascal) {
  const ProfileFile file("rfmip");
  const Problem<TypeParam> problem(file);
  Rrtmgp<TypeParam>().solve(problem.fluxes, problem.columns);
  const auto absorbed = problem.fluxes.absorbed.values();
  const Numbers p = file["pressure_face"];
  Numbers net(p.size());
  for (const auto& [name, sign] : {std::pair{"lw_down", 1}, {"sw_down", 1}, {"lw_up", -1}, {"sw_up", -1}})
    std::ranges::transform(net, file[name + std::string(models[0].second)], net.begin(),
                           [factor = sign](double sum, double flux) { return sum + factor * flux; });
  const std::size_t layers = problem.grid.levels().cells();
  for (std::size_t cell = 0; cell < absorbed.size(); ++cell) {
    const std::size_t face = cell + cell / layers;
    const double kelvin_a_day = 86400 * 9.81 / 1004 / (p[face] - p[face + 1]);
    if (p[face + 1] < 100) continue;
    ASSERT_NEAR(kelvin_a_day * absorbed[cell], kelvin_a_day * (net[face + 1] - net[face]), 0.01) << cell;
  }
}

TYPED_TEST(Radiation, SampledCloudsHaveTheMeanOfAllMasks) {
  constexpr int calls = 100;
  for (const auto& [tables, model] : models) {
    const Rrtmgp<TypeParam> rrtmgp(tables);
    const ProfileFile file(tables == Tables::full ? "cloudy_odd" : "cloudy");
    const Problem<TypeParam> problem(file);
    std::map<std::string, Numbers> expected, sums, squares;
    for (std::uint32_t seed = 0; seed < calls; ++seed) {
      rrtmgp.solve(problem.fluxes, problem.columns, {.seed = seed});
      for (const auto& [name, values] : problem.results()) {
        if (seed == 0) expected[name] = file[name + model];
        Numbers &sum = sums[name], &square = squares[name];
        sum.resize(values.size());
        square.resize(values.size());
        for (std::size_t k = 0; k < values.size(); ++k) {
          const double miss = values[k] - expected[name][k];
          sum[k] += miss;
          square[k] += miss * miss;
        }
      }
    }
    for (const auto& [name, sum] : sums) {
      for (std::size_t k = 0; k < sum.size(); ++k) {
        const double mean = sum[k] / calls;
        const double variance = std::max(squares[name][k] / calls - mean * mean, 0.0);
        ASSERT_LT(std::abs(mean), 5 * std::sqrt(variance / (calls - 1)) + 0.05) << name << model << " " << k;
      }
    }
  }
}

TYPED_TEST(Radiation, StandardAirStandsInForWhatALowLidCutsOff) {
  using Real = TypeParam;
  const ProfileFile file("ckdmip");
  const Problem<Real> whole(file);
  const Rrtmgp<Real> rrtmgp;
  rrtmgp.solve(whole.fluxes, whole.columns);
  const int count = whole.grid.share().count, cells = 9;  // up to about 3 km
  const ColumnGrid<Real> low(Context(), Levels::uniform(cells, 1), count);
  const auto lower_part = [&]<class Value>(const std::vector<Value>& values, int levels) {
    std::vector<Value> part;
    for (auto first = values.begin(); first != values.end(); first += std::ssize(values) / count)
      part.insert(part.end(), first, first + levels);
    return part;
  };
  Columns<ColumnGrid<Real>> columns = make_columns(low);
  columns.layers.set_values(lower_part(whole.columns.layers.values(), cells));
  columns.faces.set_values(lower_part(whole.columns.faces.values(), cells + 1));
  columns.boundaries.set_values(whole.columns.boundaries.values());
  for (const std::string gas : {"h2o", "co2", "o3", "o2", "n2", "ch4", "n2o"}) {
    const auto field = make_field(low.centers());
    whole.set(field, lower_part(file["x_" + gas], cells));
    columns.set_gas(gas, field);
  }
  const auto error_on_lid = [&](Above above) {
    const auto down = make_field(low.faces());
    rrtmgp.solve({.longwave_down = down}, columns, {.above = above});
    const auto cut = down.level(cells).values(), full = whole.fluxes.longwave_down.level(cells).values();
    return std::inner_product(cut.begin(), cut.end(), full.begin(), 0.0, std::plus(), std::minus()) / count;
  };
  EXPECT_LT(std::abs(error_on_lid(Above::standard_air)), 10);
  EXPECT_GT(error_on_lid(Above::isothermal_layer), 15);
}

using RadiationInput = Radiation<float>;

TEST_F(RadiationInput, MistakesAreNamed) {
  using testing::HasSubstr, testing::ThrowsMessage;
  Problem<float> problem{ProfileFile("cloudy")};
  const ColumnGrid<float> other(Context(), Levels::uniform(3, 1), 2);
  EXPECT_THAT([&] { problem.columns.set_gas("co2", make_field(other.centers())); },
              ThrowsMessage<InputError>(HasSubstr("must lie on the grid")));
  problem.columns.set_gas("CO2", 4e-4);
  EXPECT_THAT([&] { Rrtmgp<float>().solve(problem.fluxes, problem.columns); },
              ThrowsMessage<InputError>(HasSubstr("no gas 'CO2'. Its gases are: h2o co2")));

  const test::ScratchFolder folder;
  EXPECT_THAT([&] { Rrtmgp<float>(Tables::reduced, folder / ""); },
              ThrowsMessage<InputError>(HasSubstr("has no rrtmgp-gas-lw-g128.nc. They are in")));
  for (const char* name : {"rrtmgp-gas-lw-g128.nc", "rrtmgp-gas-sw-g112.nc", "rrtmgp-clouds-lw-bnd.nc",
                           "rrtmgp-clouds-sw-bnd.nc"})
    std::filesystem::create_symlink(find_tables(Tables::reduced) / "rrtmgp-gas-sw-g112.nc", folder / name);
  EXPECT_THAT([&] { Rrtmgp<float>(Tables::reduced, folder / ""); },
              ThrowsMessage<InputError>(HasSubstr("lw-g128.nc has no plank_fraction")));
}

}  // namespace
}  // namespace meltemi::tests
