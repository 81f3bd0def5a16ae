#pragma once

#include <meltemi/core/meshes/interval.hpp>
#include <meltemi/core/meshes/mesh.hpp>

namespace meltemi {

/// A line of equal elements along x. Extruded, it is an x-z plane. Nothing varies with y, but vectors keep
/// their northward component, and integrals are per metre of y.
class Line final : public Mesh {
 public:
  /// Throws InputError for an impossible interval.
  explicit Line(const Interval& x);

  [[nodiscard]] int dimensions() const override { return 1; }
  [[nodiscard]] int elements() const override { return x_.elements; }
  [[nodiscard]] MeshPoint at(const ElementPlace& place) const override;
  [[nodiscard]] ElementPlace locate(const Coordinates& coordinates) const override;
  [[nodiscard]] std::int64_t node_id(int element, int i, int j, int degree) const override;
  [[nodiscard]] std::vector<int> neighbours(int element) const override;
  [[nodiscard]] double radius() const override;
  [[nodiscard]] double element_length() const override { return x_.length / x_.elements; }
  [[nodiscard]] std::string description() const override;

 private:
  Interval x_;
};

}  // namespace meltemi
