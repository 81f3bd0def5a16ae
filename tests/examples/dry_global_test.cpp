#include <cstdio>

#include "../../examples/dry_global/model.hpp"
#include "support/sphere.hpp"

namespace meltemi::tests {
namespace {

using namespace dry_global;
using DryGlobalReference = ReferenceTest;

Grid grid_of(int per_edge, int degree) {
  return {HorizontalGrid<double>(Context(), CubedSphere(radius, per_edge), degree),
          Levels::uniform(10, 30000)};
}

void perturb(const State& y) {
  const auto [X, Y, Z] = unit_position(y.rho.space().grid().horizontal());
  const auto z = height();
  assign(y.rho, y.rho * (1 + 0.002 * sin(2 * X + Y - Z + z / 7000)));
  assign(y.energy, y.energy * (1 + 0.003 * cos(X - 2 * Y + 0.5 * Z + z / 9000)));
  assign(y.u, y.u + 3 * covariant(tangential(sin(1.1 * Y + 2 * Z + z / 8000), cos(1.7 * X - 0.6 * Z + 0.5),
                                             X * Y)));
  assign(y.w, interior(covariant(
                  upward(0.2 * sin(std::numbers::pi * z / 30000) * sin(X + 2 * Y + 1.5 * Z + z / 5000)))));
}

/// The parts of a state, under the names of the reference's columns.
struct Columns {
  std::map<std::string, CenterField<double, Grid>> on_centers;
  FaceField<double, Grid> w;

  explicit Columns(const State& y) : w(evaluate(y.w.space(), component<0>(local(y.w)))) {
    const auto wind = evaluate(y.u.space(), local(y.u));
    on_centers = {{"rho", y.rho}, {"rhoe", y.energy}, {"u", wind.component(0)}, {"v", wind.component(1)}};
  }
};

TEST_F(DryGlobalReference, TendenciesAndOneStepMatchClimaCore) {
  const Grid grid = grid_of(2, 3);
  const Equations equations(grid);
  for (const std::string name : {"dry_initial", "dry_perturbed"}) {
    const Table on_centers = table(name + "_centers"), on_faces = table(name + "_faces");
    const auto center_rows = matching_rows(on_centers, grid.centers());
    const auto face_rows = matching_rows(on_faces, grid.faces());
    const auto expect = [&](const std::string& prefix, const State& state,
                            const std::vector<std::string>& parts) {
      const Columns ours(state);
      for (const std::string& part : parts) {
        EXPECT_LT(part == "w"
                      ? error_against(on_faces[prefix + part], face_rows, ours.w)
                      : error_against(on_centers[prefix + part], center_rows, ours.on_centers.at(part)),
                  1e-10)
            << name << ' ' << prefix << part;
      }
    };
    const std::vector<std::string> all{"rho", "rhoe", "u", "v", "w"};

    const State y = baroclinic_wave(grid), dy = zeros_like(y);
    const bool perturbed = name == "dry_perturbed";
    if (perturbed) perturb(y);
    expect("", y, {"rho", "rhoe", "u", "v"});
    equations.explicit_tendency(dy, y);
    dss(dy);
    expect("exp_", dy, all);
    equations.implicit_tendency(dy, y);
    expect("imp_", dy, {"w"});
    if (!perturbed) continue;  // its files have no other columns

    expect("", y, {"w"});
    expect("imp_", dy, {"rho", "rhoe"});
    equations.hyperdiffusion(dy, y);
    dss(dy);
    expect("hyp_", dy, {"rhoe", "u", "v"});
    driver::Stepper(driver::Scheme::ssp333(), y, equations.problem({.iterations = 10})).step(0, 400);
    expect("step_", y, all);
  }
}

TEST_F(DryGlobalReference, TenDaysMatchClimaCore) {
#ifdef MELTEMI_BOUNDS_CHECKS
  GTEST_SKIP() << "Too long for a checked build.";
#endif
  const Grid grid = grid_of(4, 4);
  const State y = baroclinic_wave(grid);
  const driver::Stepper stepper(driver::Scheme::ssp333(), y, Equations(grid).problem({.iterations = 10}));
  std::map<std::string, std::vector<double>> series;
  for (int day = 0; day <= 10; ++day) {
    for (int step = 0; day > 0 && step < 216; ++step) stepper.step(0, 400);
    Columns ours(y);
    ours.on_centers.emplace("p", evaluate(grid.centers(), pressure(y)));
    const auto note_extremes = [&](const std::string& name, const auto& field) {
      series[name + "_min"].push_back(minimum(field));
      series[name + "_max"].push_back(maximum(field));
    };
    series["total_mass"].push_back(integral(y.rho));
    series["total_energy"].push_back(integral(y.energy));
    for (const std::string name : {"p", "rho"})
      note_extremes(name + "_low", ours.on_centers.at(name).level(0));
    for (const char* name : {"u", "v"}) note_extremes(name, ours.on_centers.at(name));
    note_extremes("w", ours.w);

    if (day != 1 && day != 10) continue;
    const Table lowest = table("dry_day" + std::to_string(day) + "_lowest_level");
    const auto rows = matching_rows(lowest, grid.surface());
    for (const char* name : {"p", "rho", "u", "v"}) {
      const double error = error_against(lowest[name], rows, ours.on_centers.at(name).level(0));
      std::printf("Day %d, %s: %.1e\n", day, name, error);
      EXPECT_LT(error, 1e-10) << "day " << day << ' ' << name;
    }
  }
  const Table reference = table("dry_series");
  for (const auto& [name, values] : series) {
    std::printf("Series, %s: %.1e\n", name.c_str(), relative_error(values, reference[name]));
    EXPECT_LT(relative_error(values, reference[name]), 1e-10) << name;
  }
}

}  // namespace
}  // namespace meltemi::tests
