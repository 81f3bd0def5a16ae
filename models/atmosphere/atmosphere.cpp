#include <iomanip>
#include <numbers>
#include <sstream>

#include <meltemi/core/reductions/survey.hpp>
#include <meltemi/layouts/launch/device.hpp>
#include <meltemi/layouts/launch/profile_table.hpp>
#include <meltemi/models/atmosphere/atmosphere.hpp>
#include <meltemi/models/atmosphere/config/variables.hpp>
#include <meltemi/models/atmosphere/output/probes.hpp>
#include <meltemi/models/atmosphere/simulation.hpp>

namespace meltemi::atmosphere {
namespace {

std::string to_one_decimal(double x) {
  std::ostringstream text;
  text << std::fixed << std::setprecision(1) << x;
  return text.str();
}

/// Presents a Simulation to the driver.
template <class Grid>
class Atmosphere final : public driver::Model {
 public:
  explicit Atmosphere(const Settings& settings)
      : settings_(settings),
        grid_(impl::make_grid<Grid>(Context(), settings)),
        simulation_(grid_, settings),
        probes_(simulation_.state(), simulation_.equations().physics(), settings) {}

  [[nodiscard]] driver::ModelFacts facts() const override {
    return {.description = grid_.description(),
            .backend = backend_name(),
            .points = grid_.centers().extents().points(),
            .ranks = 1,
            .single_precision = settings_.single_precision,
            .variables = variables(settings_),
            .default_averages = default_averages(settings_)};
  }

  void step(driver::Duration /*time*/) override { simulation_.step(); }
  void wait() override { grid_.context().wait(); }
  driver::Budget budget() override { return simulation_.budget(); }

  std::unique_ptr<driver::Probe> probe(const std::string& short_name, driver::Reduction reduction,
                                       const driver::OutputPlaces& places) override {
    return probes_.make(short_name, reduction, places);
  }

  std::uint64_t state_hash() override {
    std::uint64_t hash = 0;
    for_each_field([&](const auto& field) { hash = 3 * hash + hash_of(field); }, simulation_.state());
    return hash;
  }

  std::optional<std::string> find_blow_up() override {
    std::optional<std::string> report;
    for_each_field(
        [&](const auto& field) {
          if (report) return;
          if (const auto index = first_not_finite(field)) {
            report = "the " + field.name() + " is not finite on level " + std::to_string(index->level) +
                     place_of(*index);
          }
        },
        simulation_.state());
    return report;
  }

  void start_profile() override { grid_.context().restart_profile(true); }
  std::string profile_report() override {
    return profile_table(grid_.context().profile(), measure_copy_bandwidth());
  }

 private:
  [[nodiscard]] std::string place_of([[maybe_unused]] const FieldIndex& index) const {
    if constexpr (Grid::GridShape::has_nodes) {
      const GllRule rule(settings_.nh_poly + 1);
      const Coordinates at =
          grid_.horizontal()
              .mesh()
              .at({index.element, {rule.node[index.node % rule.points], rule.node[index.node / rule.points]}})
              .coordinates;
      return " at longitude " + to_one_decimal(at[0] * 180 / std::numbers::pi) + ", latitude " +
             to_one_decimal(at[1] * 180 / std::numbers::pi);
    } else {
      return "";
    }
  }

  Settings settings_;
  Grid grid_;
  impl::Simulation<Grid> simulation_;
  impl::ProbeMaker<Grid> probes_;
};

template <template <class> class Grid>
std::unique_ptr<driver::Model> in_precision(const Settings& settings) {
  if (settings.single_precision) return std::make_unique<Atmosphere<Grid<float>>>(settings);
  return std::make_unique<Atmosphere<Grid<double>>>(settings);
}

}  // namespace

Backend::Backend(int threads) { start_device(threads); }

Backend::~Backend() { Kokkos::finalize(); }

bool Backend::is_gpu() {
  return !Kokkos::SpaceAccessibility<Kokkos::DefaultExecutionSpace, Kokkos::HostSpace>::accessible;
}

std::string Backend::name() { return backend_name(); }

std::string Backend::describe() const { return device_description(); }

Estimate estimate(const Settings& settings) {
  const Levels levels = impl::make_levels(settings);
  const bool sphere = settings.geometry == Geometry::sphere;
  const GllRule rule(settings.nh_poly + 1);
  const double columns = sphere ? 6.0 * power<2>(1.0 * settings.h_elem * rule.points) : 1;

  // The state, a stage, four explicit tendencies, three implicit rates, the Laplacians and room for a
  // diagnostic.
  const int fields = 5 + 5 + 4 * 5 + 3 * 3 + 4 + 1 + (settings.radiation == Radiation::none ? 0 : 4);
  constexpr int surface_fields = 40;
  const double numbers = fields * (levels.cells() + 1.0) + surface_fields;

  constexpr double sound_speed = 347;  // at 300 K
  const double reach = sound_speed * impl::seconds(settings.dt);
  const double element =
      settings.parameters.planet_radius * std::sqrt(4 * std::numbers::pi / 6) / settings.h_elem;
  return {.points = static_cast<std::int64_t>(columns * levels.cells()),
          .bytes = columns * numbers * (settings.single_precision ? 4 : 8),
          .horizontal_acoustic_courant = sphere ? reach * settings.nh_poly / element : 0,
          .vertical_acoustic_courant = reach / levels.faces()[1]};
}

std::unique_ptr<driver::Model> make_model(const Settings& settings) {
  const double needed = estimate(settings).bytes;
  if (const auto free = static_cast<double>(free_device_bytes()); needed > free) {
    throw MachineError("This grid needs " + to_one_decimal(needed / 1e9) + " GB of " +
                       (Backend::is_gpu() ? "GPU " : "") + "memory, and " + to_one_decimal(free / 1e9) +
                       " GB are free. Lower h_elem or z_elem.");
  }
  return settings.geometry == Geometry::sphere ? in_precision<ExtrudedGrid>(settings)
                                               : in_precision<ColumnGrid>(settings);
}

}  // namespace meltemi::atmosphere
