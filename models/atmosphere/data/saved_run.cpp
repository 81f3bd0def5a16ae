#include <cmath>

#include <meltemi/core/quadrature/gll.hpp>
#include <meltemi/models/atmosphere/config/air.hpp>
#include <meltemi/models/atmosphere/data/saved_run.hpp>
#include <meltemi/models/atmosphere/domain/mesh.hpp>
#include <meltemi/models/atmosphere/domain/reading.hpp>
#include <meltemi/models/atmosphere/thermodynamics/water.hpp>
#include <meltemi/models/driver/checkpoints/stored_grid.hpp>
#include <meltemi/models/driver/config/parameter_files.hpp>
#include <meltemi/operators/remap/bilinear.hpp>

namespace meltemi::atmosphere::impl {

using meltemi::impl::GllRule;

SavedRun::SavedRun(const std::filesystem::path& path) : checkpoint_(path) {
  const auto& header = checkpoint_.header();
  if (header.model != "atmosphere")
    checkpoint_.refuse("is of the model " + header.model + ", not of the atmosphere");
  LayeredConfig config(domain_keys());
  config.add_text(header.config, path.string());
  domain_ = read_domain(config);
  constants_ =
      constants_from([&](const std::string& name, double fallback) { return parameter(name, fallback); });
  domain_.radius = constants_.planet_radius;
  domain_.flat_ground = checkpoint_.values(driver::impl::faces_label).front();
  if (!domain_.is_column())
    visit_mesh(domain_, [&]<class Kind>(const Kind& mesh) { mesh_ = std::make_shared<Kind>(mesh); });
}

double SavedRun::parameter(const std::string& name, double fallback) const {
  return driver::impl::stored_parameter(checkpoint_.header().parameters, name).value_or(fallback);
}

std::size_t SavedRun::nodes() const {
  return mesh_ ? meltemi::impl::nodes_per_element(*mesh_, domain_.nh_poly + 1) : 1;
}

std::size_t SavedRun::columns() const { return mesh_ ? nodes() * mesh_->elements() : domain_.members; }

std::vector<double> SavedRun::values(const std::string& label, std::size_t per_column) const {
  std::vector<double> all = checkpoint_.values(label);
  if (all.size() != per_column * columns())
    checkpoint_.refuse("holds the " + label + " in another shape than its config has");
  return all;
}

std::vector<SavedRun::Term> SavedRun::terms_at(const Coordinates& place, bool is_spectral) const {
  if (!mesh_) return {{columns() == 1 ? 0 : static_cast<std::size_t>(place[0]), 1}};
  const GllRule rule(domain_.nh_poly + 1);
  const ElementPlace within = mesh_->locate(place);
  const auto weight = [&](int axis, std::size_t node) {
    if (axis >= mesh_->dimensions()) return 1.0;
    const auto j = static_cast<int>(node);
    return is_spectral ? rule.lagrange(j, within.xi[axis]) : meltemi::impl::hat(rule, j, within.xi[axis]);
  };
  std::vector<Term> terms;
  for (std::size_t node = 0; node < nodes(); ++node)
    terms.push_back(
        {within.element * nodes() + node, weight(0, node % rule.points) * weight(1, node / rule.points)});
  return terms;
}

std::vector<double> SavedRun::held_at(const std::string& name, const std::vector<Coordinates>& places) const {
  if (!checkpoint_.holds("held " + name)) return {};
  const std::vector<double> own = values("held " + name, 1);
  std::vector<double> moved(places.size());
  for (std::size_t k = 0; k < places.size(); ++k) {
    for (const auto& [column, weight] : terms_at(places[k], false)) moved[k] += weight * own[column];
  }
  return moved;
}

SavedRun::Air SavedRun::air() const {
  const Levels levels(checkpoint_.values(driver::impl::faces_label));
  const std::size_t count = levels.cells(), points = count * columns();
  const std::vector<double> rho = values("state density", count), energy = values("state energy", count),
                            u = values("state horizontal velocity", 2 * count);
  const std::vector<double> water =
      checkpoint_.holds("state water") ? values("state water", count) : std::vector<double>(points);
  const std::vector<double> ground =
      domain_.has_terrain() ? values(driver::impl::ground_label, 1) : std::vector<double>(columns());
  const GllRule rule(domain_.nh_poly + 1);
  const Water<double> moist_air(constants_);
  const Warp warp = warp_of(domain_.terrain);
  const Constants& c = constants_;
  Air saved;
  for (std::size_t column = 0; column < columns(); ++column) {
    const std::size_t i = column % nodes() % rule.points, j = column % nodes() / rule.points;
    const MeshPoint point =
        mesh_ ? mesh_->at({static_cast<int>(column / nodes()), {rule.node[i], rule.node[j]}})
              : MeshPoint{{}, {{{1, 0}, {0, 1}}}};
    const auto& [east, north] = point.tangents;
    const double determinant = east[0] * north[1] - east[1] * north[0];
    const double area =
        !mesh_ ? 1 : std::abs(determinant) * rule.weight[i] * (mesh_->dimensions() == 2 ? rule.weight[j] : 1);
    const auto raised = [&](double flat) {
      return flat + ground[column] * warp.share_of_ground(flat, levels);
    };
    saved.places.push_back(point.coordinates);
    AirColumn& air = saved.columns.emplace_back();
    for (std::size_t k = 0, at = column * count; k < count; ++k, ++at) {
      const double z = raised((levels.faces()[k] + levels.faces()[k + 1]) / 2),
                   widening = domain_.deep_atmosphere ? 1 + z / domain_.radius : 1;
      const double eastward = (north[1] * u[at] - north[0] * u[points + at]) / (determinant * widening);
      const double northward = (east[0] * u[points + at] - east[1] * u[at]) / (determinant * widening);
      const double q = std::max(water[at] / rho[at], 0.0);
      const double kinetic = (eastward * eastward + northward * northward) / 2;
      const double T = moist_air.temperature(energy[at] / rho[at] - kinetic - c.gravity * z, q, {0, 0});
      air.levels.push_back({z, std::log(rho[at] * T * (c.gas_constant * (1 - q) + c.vapor_gas_constant * q)),
                            T, eastward, northward, q});
      const double volume =
          area * widening * widening * (raised(levels.faces()[k + 1]) - raised(levels.faces()[k]));
      saved.mass += volume * rho[at];
      saved.water += volume * water[at];
    }
  }
  return saved;
}

}  // namespace meltemi::atmosphere::impl
