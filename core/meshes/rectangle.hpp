#pragma once

#include <meltemi/core/meshes/curve.hpp>
#include <meltemi/core/meshes/interval.hpp>
#include <meltemi/core/meshes/mesh.hpp>

namespace meltemi {

/// A plane rectangle of equal elements; x is east and y is north.
class Rectangle final : public Mesh {
 public:
  /// Throws InputError for an impossible interval.
  Rectangle(const Interval& x, const Interval& y);

  [[nodiscard]] int elements() const override { return sides_[0].elements * sides_[1].elements; }
  [[nodiscard]] MeshPoint at(const ElementPlace& place) const override;
  [[nodiscard]] ElementPlace locate(const Coordinates& coordinates) const override;
  [[nodiscard]] std::int64_t node_id(int element, int i, int j, int degree) const override;
  [[nodiscard]] std::vector<int> neighbours(int element) const override;
  [[nodiscard]] double radius() const override;
  [[nodiscard]] double element_length() const override;
  [[nodiscard]] std::string description() const override;

 private:
  std::array<Interval, 2> sides_;
  impl::Curve curve_;
};

}  // namespace meltemi
