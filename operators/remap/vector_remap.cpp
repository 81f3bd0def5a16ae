#include <cmath>

#include <meltemi/layouts/launch/launches.hpp>
#include <meltemi/layouts/storage/buffer.hpp>
#include <meltemi/operators/remap/bilinear.hpp>
#include <meltemi/operators/remap/vector_remap.hpp>

namespace meltemi::impl {
namespace {

constexpr int corners = 4;

/// The angle from east at `to`, anticlockwise, of what pointed east at `from` and came by the great circle.
double turning(const Coordinates& from, const Coordinates& to) {
  const double half_apart = (to[0] - from[0]) / 2;
  return -2 * std::atan2(std::sin(half_apart) * std::sin((to[1] + from[1]) / 2),
                         std::cos(half_apart) * std::cos((to[1] - from[1]) / 2));
}

template <class Real>
struct InterpolateVector {
  Strided<Real> along;
  Strided<Real> across;
  const typename VectorPlaceChange<Real>::Term* terms;
  Real* result;
  int places;

  MELTEMI_INLINE void operator()(int v, int /*row*/, int place) const {
    Real sum = 0;
    for (int corner = 0; corner < corners; ++corner) {
      const auto& term = terms[std::int64_t{corners} * place + corner];
      if (term.along == 0 && term.across == 0) continue;
      sum += term.along * along(v, term.node, 0, term.element) +
             term.across * across(v, term.node, 0, term.element);
    }
    result[std::int64_t{v} * places + place] = sum;
  }
};

}  // namespace

template <class Real>
VectorPlaceChange<Real>::VectorPlaceChange(const HorizontalGrid<Real>& grid, const TargetPoints& places,
                                           Direction direction)
    : context_(grid.context()) {
  const GllRule rule(grid.degree() + 1);
  const double sign = direction == Direction::east ? -1 : 1;
  std::vector<int> own;
  std::vector<Term> terms;
  for (int index = 0; index < places.count; ++index) {
    const Coordinates coordinates = places.at(index);
    const ElementPlace place = grid.mesh().locate(coordinates);
    if (!grid.share().holds(place.element)) continue;
    own.push_back(index);
    for (int node = 0; node < rule.points * rule.points; ++node) {
      const int i = node % rule.points;
      const int j = node / rule.points;
      const double weight = hat(rule, i, place.xi[0]) * hat(rule, j, place.xi[1]);
      if (weight == 0) continue;
      const double angle =
          turning(grid.mesh().at({place.element, {rule.node[i], rule.node[j]}}).coordinates, coordinates);
      terms.push_back({place.element - grid.share().first, node, static_cast<Real>(weight * std::cos(angle)),
                       static_cast<Real>(sign * weight * std::sin(angle))});
    }
    terms.resize(corners * own.size());
  }
  own_places_ = std::make_shared<const std::vector<int>>(std::move(own));
  terms_ = upload<Term>("weights of vectors", terms);
}

template <class Real>
void VectorPlaceChange<Real>::operator()(Real* result, const Strided<Real>& along,
                                         const Strided<Real>& across, int levels) const {
  const auto places = static_cast<int>(own_places_->size());
  for_each_tile<Real>(context_, {"remap vectors"}, {levels, 1, places},
                      InterpolateVector<Real>{along, across, terms_.get(), result, places});
}

template class VectorPlaceChange<float>;
template class VectorPlaceChange<double>;

}  // namespace meltemi::impl
