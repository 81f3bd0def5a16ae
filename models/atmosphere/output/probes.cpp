#include <functional>
#include <numbers>

#include <meltemi/core/reductions/reduce.hpp>
#include <meltemi/models/atmosphere/output/probes.hpp>

namespace meltemi::atmosphere::impl {
namespace {

using driver::Reduction;

std::vector<double> evenly_spaced(double limit, int count) {
  std::vector<double> values(count, 0.0);
  for (int k = 0; k < count && count > 1; ++k) values[k] = limit * (2.0 * k - (count - 1)) / (count - 1);
  return values;
}

driver::Coordinate longitudes(const std::string& dimension, std::vector<double> degrees) {
  return {{"lon", "Longitude", "longitude", "degrees_east"},
          dimension,
          dimension == "lon" ? "X" : "",
          std::move(degrees)};
}

driver::Coordinate latitudes(const std::string& dimension, std::vector<double> degrees) {
  return {{"lat", "Latitude", "latitude", "degrees_north"},
          dimension,
          dimension == "lat" ? "Y" : "",
          std::move(degrees)};
}

/// The mesh's own numbers, so that they do not depend on the model's precision.
template <class Real>
void add_native_nodes(driver::OutputGrid& output, const HorizontalGrid<Real>& grid) {
  const GllRule rule(grid.degree() + 1);
  std::array<std::vector<double>, 2> degrees;
  for (int element = 0; element < grid.mesh().elements(); ++element) {
    for (int node = 0; node < rule.points * rule.points; ++node) {
      const MeshPoint point =
          grid.mesh().at({element, {rule.node[node % rule.points], rule.node[node / rule.points]}});
      for (int axis = 0; axis < 2; ++axis)
        degrees[axis].push_back(point.coordinates[axis] * 180 / std::numbers::pi);
    }
  }
  output.dimensions.push_back({"node", degrees[0].size()});
  output.coordinates.push_back(longitudes("node", degrees[0]));
  output.coordinates.push_back(latitudes("node", degrees[1]));
}

template <class F>
class FieldProbe final : public driver::Probe {
  using Real = typename F::Real;

 public:
  /// compute() fills `latest`, which other probes use too. Without a remap, values stay at the model's nodes.
  FieldProbe(const F& latest, std::function<void()> compute, Reduction reduction, driver::OutputGrid grid,
             std::shared_ptr<const Remap<Real>> remap)
      : latest_(latest),
        compute_(std::move(compute)),
        reduction_(reduction),
        grid_(std::move(grid)),
        remap_(std::move(remap)) {
    if (reduction != Reduction::snapshot) reduced_ = F(latest.space(), "reduced diagnostic");
  }

  [[nodiscard]] const driver::OutputGrid& grid() const override { return grid_; }

  void sample() override {
    compute_();
    if (reduction_ == Reduction::snapshot) {
      snapshot_ = to_host(latest_);
    } else if (samples_++ == 0) {
      assign(reduced_, latest_);
    } else if (reduction_ == Reduction::average) {
      // A running mean keeps a steady value exact, which a long single-precision sum would not.
      assign(reduced_, reduced_ + (1.0 / samples_) * (latest_ - reduced_));
    } else if (reduction_ == Reduction::minimum) {
      assign(reduced_, min(latest_, reduced_));
    } else {
      assign(reduced_, max(latest_, reduced_));
    }
  }

  std::vector<double> take() override {
    samples_ = 0;
    return reduction_ == Reduction::snapshot ? std::exchange(snapshot_, {}) : to_host(reduced_);
  }

 private:
  [[nodiscard]] std::vector<double> to_host(const F& field) const {
    if constexpr (F::Space::has_nodes) {
      if (remap_) {
        const std::vector<Real> values = (*remap_)(field);
        return {values.begin(), values.end()};
      }
    }
    const std::vector<Real> by_column = field.values();
    const std::size_t levels = field.space().extents().levels;
    const std::size_t columns = by_column.size() / levels;
    std::vector<double> by_level(by_column.size());
    for (std::size_t column = 0; column < columns; ++column) {
      for (std::size_t v = 0; v < levels; ++v)
        by_level[v * columns + column] = by_column[column * levels + v];
    }
    return by_level;
  }

  F latest_;
  std::function<void()> compute_;
  Reduction reduction_;
  driver::OutputGrid grid_;
  std::shared_ptr<const Remap<Real>> remap_;
  F reduced_;
  std::vector<double> snapshot_;
  int samples_ = 0;
};

class TotalProbe final : public driver::Probe {
 public:
  TotalProbe(std::function<double()> compute, Reduction reduction)
      : compute_(std::move(compute)), reduction_(reduction) {}

  [[nodiscard]] const driver::OutputGrid& grid() const override { return grid_; }

  void sample() override {
    const double latest = compute_();
    if (samples_++ == 0 || reduction_ == Reduction::snapshot) {
      reduced_ = latest;
    } else if (reduction_ == Reduction::average) {
      reduced_ += (latest - reduced_) / samples_;
    } else {
      reduced_ = reduction_ == Reduction::minimum ? std::min(reduced_, latest) : std::max(reduced_, latest);
    }
  }

  std::vector<double> take() override {
    samples_ = 0;
    return {reduced_};
  }

 private:
  std::function<double()> compute_;
  Reduction reduction_;
  driver::OutputGrid grid_;
  double reduced_ = 0;
  int samples_ = 0;
};

}  // namespace

template <class Grid>
std::unique_ptr<driver::Probe> ProbeMaker<Grid>::make(const std::string& short_name, Reduction reduction,
                                                      const driver::OutputPlaces& places) {
  const Diagnostic diagnostic = diagnostic_named(short_name);
  const Grid& grid = y_.rho.space().grid();
  if (workspace_.empty()) workspace_ = make_field(grid.centers(), "diagnostic");
  const auto compute = [diagnostic, values = workspace_, y = y_, physics = physics_,
                        parameters = settings_.parameters] {
    diagnose<Grid>(values, diagnostic, y, physics, parameters);
  };
  if (diagnostic.extent == Extent::total) {
    return std::make_unique<TotalProbe>(
        [compute, values = workspace_] {
          compute();
          return integral(values);
        },
        reduction);
  }

  driver::OutputGrid output;
  if (diagnostic.extent == Extent::centers) {
    output.dimensions.push_back({"z", static_cast<std::size_t>(grid.levels().cells())});
    output.coordinates.push_back({{"z", "Height", "height", "m"}, "z", "Z", grid.levels().centers()});
  }
  std::shared_ptr<const Remap<Real>> remap;
  if constexpr (Grid::GridShape::has_nodes) {
    if (places.native) {
      add_native_nodes(output, grid.horizontal());
    } else {
      const int per_quarter = settings_.h_elem * settings_.nh_poly;
      const auto points = places.points.value_or(std::array{4 * per_quarter, 2 * per_quarter, 0});
      const std::vector<double> east = evenly_spaced(180, points[0]);
      const std::vector<double> north = evenly_spaced(90, points[1]);
      output.dimensions.insert(output.dimensions.end(), {{"lat", north.size()}, {"lon", east.size()}});
      output.coordinates.insert(output.coordinates.end(), {latitudes("lat", north), longitudes("lon", east)});
      auto& known = remaps_[{points[0], points[1]}];
      if (!known) {
        known = std::make_shared<const Remap<Real>>(grid.horizontal(), longitude_latitude_places(east, north),
                                                    Interpolation::bilinear);
      }
      remap = known;
    }
  }
  const auto probe_of = [&]<class F>(const F& latest) -> std::unique_ptr<driver::Probe> {
    return std::make_unique<FieldProbe<F>>(latest, compute, reduction, output, remap);
  };
  return diagnostic.extent == Extent::centers ? probe_of(workspace_) : probe_of(workspace_.level(0));
}

#define MELTEMI_INSTANTIATE(Grid) template class ProbeMaker<Grid>;
MELTEMI_ATMOSPHERE_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
