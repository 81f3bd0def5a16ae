#include <meltemi/core/fields/geometry_check.hpp>
#include <meltemi/core/fields/traits.hpp>
#include <meltemi/layouts/errors.hpp>

namespace meltemi::impl {
namespace {

bool is_curved(const GridIdentity& grid) { return grid.deep || grid.terrain != 0; }

bool have_same_levels(const GridIdentity& a, const GridIdentity& b) {
  return a.vertical == b.vertical && a.deep == b.deep && a.terrain == b.terrain;
}

}  // namespace

GeometryCheck::GeometryCheck(std::string_view subject, const GridIdentity& grid, const KernelPlace& place)
    : subject_(subject), grid_(grid), place_(place), curved_(is_curved(grid)) {}

void GeometryCheck::refuse(const std::string& problem) const {
  throw InputError(in_quotes(subject_) + " " + problem);
}

void GeometryCheck::note_traits(unsigned traits) {
  const GridIdentity& grid = place_.view != nullptr ? *place_.view->identity : grid_;
  if ((traits & trait::sphere) != 0 && !grid.is_sphere) {
    refuse(
        "takes longitude() or latitude() where there is no sphere. Use x_coordinate() and y_coordinate().");
  }
  if ((traits & trait::plane) != 0 && grid.is_sphere)
    refuse("takes x_coordinate() or y_coordinate() on a sphere. Use longitude() and latitude().");
  if ((traits & trait::heights) != 0 && !place_.has_levels && place_.view == nullptr) {
    refuse(
        "takes height() or thickness() on a surface, which lies on no level. Evaluate it on centres or faces "
        "and take a level of that; or use the result of level() as it is, not as a SurfaceField.");
  }
  displaces_vectors_ = (traits & trait::displaced_vector) != 0;
  needed_ |= traits;
  compare();
}

void GeometryCheck::note_field(const FieldUse& use, bool written) {
  const GridIdentity& whole = *use.record->identity;
  const ViewPlace& place = use.record->place;
  const bool comparable = place_.view != nullptr && have_same_levels(whole, *place_.view->identity);
  const ViewPlace own = comparable ? place_.view->place : ViewPlace{};
  const bool other_level = place.level >= 0 && (place.level != own.level || place.position != own.position);
  const bool other_column =
      place.node >= 0 && whole.nodes > 1 && (place.node != own.node || place.element != own.element);
  const bool over_terrain = whole.terrain != 0;
  if (place.level >= 0 || place.node >= 0)
    curved_ = curved_ || is_curved(whole) || (place.node >= 0 && whole.nodes > 1);

  const bool is_vector = use.horizontal || use.vertical;
  const bool converts = use.knows_place && !(over_terrain && use.follows_slope && place_.view != nullptr);
  if (is_vector && !converts &&
      ((other_level && (use.vertical || is_curved(whole))) ||
       (other_column && (use.horizontal || over_terrain)))) {
    refuse("would take the components of a view of '" + use.record->name +
           "' for those of another place. Convert the whole field with local() first.");
  }
  if (written && is_vector && use.position == Position::none && place.level < 0)
    note_vector_on_surface(use.vertical);

  if (place_.view_is_target) return;
  unsigned differing = 0;
  if (other_level && !place_.has_levels)
    differing |= trait::heights | trait::volume | (is_curved(whole) ? trait::curvature : 0);
  if (other_column && !place_.has_nodes) {
    differing |= trait::sphere | trait::plane | trait::volume;
    if (over_terrain) differing |= trait::heights;
    if (over_terrain || (whole.deep && !comparable)) differing |= trait::curvature;
  }
  if (differing == 0) return;
  differing_ |= differing;
  stranger_ = use.record;
  compare();
}

void GeometryCheck::note_vector_on_surface(bool has_vertical) const {
  if (!displaces_vectors_ || !(has_vertical || curved_)) return;
  refuse(
      "would hold covariant or contravariant components of a level on the surface, which has another metric. "
      "Convert the vector with local().");
}

void GeometryCheck::compare() const {
  if ((needed_ & differing_) == 0) return;
  refuse("takes its geometry at another place than its view of '" + stranger_->name +
         "'. Evaluate the expression on whole fields, and take views of the result.");
}

}  // namespace meltemi::impl
