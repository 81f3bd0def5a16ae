#include <numbers>

#include <meltemi/layouts/launch/launches.hpp>
#include <meltemi/layouts/ranks/link.hpp>
#include <meltemi/layouts/storage/buffer.hpp>
#include <meltemi/operators/remap/bilinear.hpp>
#include <meltemi/operators/remap/polar_weights.hpp>
#include <meltemi/operators/remap/remap.hpp>

namespace meltemi {
namespace impl {
namespace {

template <class Real>
struct Interpolate {
  Strided<Real> numbers;
  const int* elements;
  const Real* weights;
  Real* result;
  int nq;
  int places;

  MELTEMI_INLINE void operator()(int v, int /*row*/, int place) const {
    const Real* const weight = weights + std::int64_t{2} * nq * place;
    Real sum = 0;
    for (int j = 0; j < nq; ++j) {
      if (weight[nq + j] == 0) continue;
      Real row = 0;
      for (int i = 0; i < nq; ++i) {
        if (weight[i] != 0) row += weight[i] * numbers(v, i + nq * j, 0, elements[place]);
      }
      sum += weight[nq + j] * row;
    }
    result[std::int64_t{v} * places + place] = sum;
  }
};

template <class Real>
struct InterpolatePolar {
  Strided<Real> numbers;
  const int* elements;
  const int* polar_places;
  const Real* weights;
  Real* result;
  int nodes;
  int places;

  MELTEMI_INLINE void operator()(int v, int /*row*/, int index) const {
    const int place = polar_places[index];
    Real sum = 0;
    for (int node = 0; node < nodes; ++node)
      sum += weights[std::int64_t{index} * nodes + node] * numbers(v, node, 0, elements[place]);
    result[std::int64_t{v} * places + place] = sum;
  }
};

std::vector<double> polar_weights(const Mesh& mesh, const GllRule& rule, const ElementPlace& place,
                                  const Coordinates& coordinates) {
  std::vector<double> weights;
  std::vector<Coordinates> nodes;
  for (int j = 0; j < rule.points; ++j) {
    for (int i = 0; i < rule.points; ++i) {
      weights.push_back(hat(rule, i, place.xi[0]) * hat(rule, j, place.xi[1]));
      nodes.push_back(mesh.at({place.element, {rule.node[i], rule.node[j]}}).coordinates);
    }
  }
  fit_to_vector_component(weights, nodes, coordinates);
  return weights;
}

template <class Real>
struct OrderByLevel {
  Strided<Real> numbers;
  Real* result;
  Extents extents;

  MELTEMI_INLINE void operator()(int v, int node, int h) const {
    result[(std::int64_t{v} * extents.elements + h) * extents.nodes + node] = numbers(v, node, 0, h);
  }
};

}  // namespace

template <class Real>
PlaceChange<Real>::PlaceChange(const HorizontalGrid<Real>& grid, const TargetPoints& places,
                               Interpolation interpolation)
    : grid_(grid), all_places_(places.count) {
  const GllRule rule(grid.degree() + 1);
  std::vector<int> own;
  std::vector<int> elements;
  std::vector<Real> weights;
  std::vector<int> polar_places;
  std::vector<Real> weights_by_node;
  const bool turns = interpolation == Interpolation::vector_component && std::isfinite(grid.mesh().radius());
  for (int index = 0; index < places.count; ++index) {
    const Coordinates coordinates = places.at(index);
    const bool is_polar = turns && std::abs(coordinates[1]) > std::numbers::pi / 3;
    // Of the elements that meet at a pole, this takes the one in the direction of the longitude.
    const ElementPlace place =
        grid.mesh().locate({coordinates[0], coordinates[1] * (is_polar ? 1 - 1e-12 : 1)});
    if (!grid.share().holds(place.element)) continue;
    own.push_back(index);
    if (is_polar) {
      polar_places.push_back(static_cast<int>(elements.size()));
      for (const double weight : polar_weights(grid.mesh(), rule, place, coordinates))
        weights_by_node.push_back(static_cast<Real>(weight));
    }
    elements.push_back(place.element - grid.share().first);
    for (const double xi : place.xi) {
      for (int j = 0; j < rule.points; ++j) {
        weights.push_back(static_cast<Real>(interpolation == Interpolation::spectral ? rule.lagrange(j, xi)
                                                                                     : hat(rule, j, xi)));
      }
    }
  }
  own_places_ = std::make_shared<const std::vector<int>>(std::move(own));
  elements_ = upload<int>("remap elements", elements);
  weights_ = upload<Real>("remap weights", weights);
  if (polar_places.empty()) return;
  polar_count_ = static_cast<int>(polar_places.size());
  polar_places_ = upload<int>("polar places", polar_places);
  polar_weights_ = upload<Real>("polar weights", weights_by_node);
}

template <class Real>
void PlaceChange<Real>::operator()(Real* result, const Strided<Real>& numbers, int levels) const {
  const auto& grid = data_of(grid_);
  const auto places = static_cast<int>(own_places_->size());
  for_each_tile<Real>(
      grid.context, {"remap"}, {levels, 1, places},
      Interpolate<Real>{numbers, elements_.get(), weights_.get(), result, grid.tables.nq, places});
  for_each_tile<Real>(grid.context, {"remap poles"}, {levels, 1, polar_count_},
                      InterpolatePolar<Real>{numbers, elements_.get(), polar_places_.get(),
                                             polar_weights_.get(), result, grid.tables.nodes, places});
}

template <class Real>
void order_by_level(const Context& context, const Extents& extents, Real* result,
                    const Strided<Real>& numbers) {
  for_each_tile<Real>(context, {"order by level"}, {extents.levels, extents.nodes, extents.elements},
                      OrderByLevel<Real>{numbers, result, extents});
}

template class PlaceChange<float>;
template class PlaceChange<double>;
template void order_by_level(const Context&, const Extents&, float*, const Strided<float>&);
template void order_by_level(const Context&, const Extents&, double*, const Strided<double>&);

}  // namespace impl

template <class Real>
std::vector<Real> Remap<Real>::interpolate(impl::FieldUse use, const Strided<Real>& numbers,
                                           int levels) const {
  const auto& grid = data_of(change_.grid());
  use.position = Position::none;  // any levels will do
  impl::Inspector("the remap", grid.identity, false).read(use);

  const std::vector<int>& own = *change_.own_places();
  std::vector<Real> values(levels * own.size());
  const std::size_t bytes = values.size() * sizeof(Real);
  const auto on_device = impl::allocate("remapped values", bytes);
  change_(static_cast<Real*>(on_device.get()), numbers, levels);
  impl::copy_to_host(values.data(), on_device.get(), bytes);
  if (grid.ranks.size() == 1) return values;

  std::vector<Real> all(std::size_t{1} * levels * change_.all_places());
  for (std::size_t k = 0; k < values.size(); ++k)
    all[k / own.size() * change_.all_places() + own[k % own.size()]] = values[k];
  link_of(grid.ranks)->merge_bits(all.data(), all.size() * sizeof(Real));
  return all;
}

template class Remap<float>;
template class Remap<double>;

std::vector<Coordinates> longitude_latitude_places(std::span<const double> longitudes,
                                                   std::span<const double> latitudes) {
  constexpr double degree = std::numbers::pi / 180;
  std::vector<Coordinates> places;
  for (const double latitude : latitudes) {
    for (const double longitude : longitudes) places.push_back({longitude * degree, latitude * degree});
  }
  return places;
}

}  // namespace meltemi
