#include <cmath>

#include <meltemi/models/driver/fields/spatial_mean.hpp>

namespace meltemi::driver::impl {

SpatialMean mean_of_rows(const OutputGrid& grid, const std::vector<int>& own) {
  const auto length = static_cast<int>(grid.dimensions.back().size);
  const std::vector<double>& edges = grid.coordinates.back().bounds;
  const auto width = [&](std::size_t cell) { return edges[2 * cell + 1] - edges[2 * cell]; };
  SpatialMean mean{.count = static_cast<int>(size_of(grid.dimensions)) / length};
  for (const int place : own) {
    if (mean.mean_of.empty() || mean.mean_of.back() != place / length) {
      mean.mean_of.push_back(place / length);
      mean.starts.push_back(mean.starts.back());
    }
    ++mean.starts.back();
    mean.weights.push_back(width(place % length) / width(length / 2));
  }
  return mean;
}

SpatialMean mean_of_nodes(const FieldShape& at) {
  constexpr int run_length = 256;
  const int places = at.nodes * at.share.count;
  SpatialMean mean{.weights = std::vector<double>(places, 1)};
  while (mean.starts.back() < places) {
    mean.starts.push_back(std::min(places, mean.starts.back() + run_length));
    mean.mean_of.push_back(0);
  }
  if (at.mesh == nullptr) return mean;
  const auto points = static_cast<int>(at.xi.size());
  const auto weight = [&](int node) {
    return 2 / (points * (points - 1) * std::pow(std::legendre(points - 1, at.xi[node]), 2));
  };
  const double of_element = std::pow(at.mesh->element_length(), at.mesh->dimensions());
  for (int place = 0; place < places; ++place) {
    const int i = place % at.nodes % points, j = place % at.nodes / points;
    const auto [east, north] =
        at.mesh->at({at.share.first + place / at.nodes, {at.xi[i], at.xi[j]}}).tangents;
    mean.weights[place] =
        weight(i) * weight(j) * std::abs(east[0] * north[1] - east[1] * north[0]) / (2 * of_element);
  }
  return mean;
}

}  // namespace meltemi::driver::impl
