#pragma once

#include <meltemi/core/meshes/curve.hpp>
#include <meltemi/core/meshes/mesh.hpp>

namespace meltemi {

/// How places inside an element follow from its equiangular corners.
enum class ElementMap : std::uint8_t {
  bilinear,     ///< The corners are blended in three dimensions, then scaled to the radius.
  equiangular,  ///< The panel's two angles are linear in the reference coordinates.
};

/// The equiangular cubed sphere: six panels of `per_edge` × `per_edge` elements.
class CubedSphere final : public Mesh {
 public:
  /// The radius is in metres. Throws InputError for an impossible sphere.
  CubedSphere(double radius, int per_edge, ElementMap map = ElementMap::bilinear);

  [[nodiscard]] int elements() const override { return 6 * per_edge_ * per_edge_; }
  [[nodiscard]] MeshPoint at(const ElementPlace& place) const override;
  [[nodiscard]] ElementPlace locate(const Coordinates& coordinates) const override;
  [[nodiscard]] std::int64_t node_id(int element, int i, int j, int degree) const override;
  [[nodiscard]] std::vector<int> neighbours(int element) const override;
  [[nodiscard]] double radius() const override { return radius_; }
  [[nodiscard]] double element_length() const override;
  [[nodiscard]] std::string description() const override;

 private:
  struct Ray;
  [[nodiscard]] Ray ray(const ElementPlace& place) const;

  double radius_;
  int per_edge_;
  ElementMap map_;
  impl::Curve curve_;
};

}  // namespace meltemi
