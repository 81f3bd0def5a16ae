#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace meltemi {

/// Longitude and latitude in radians on a sphere; x and y in metres on a plane.
using Coordinates = std::array<double, 2>;

/// A place within an element, each of whose two reference coordinates runs from -1 to 1.
struct ElementPlace {
  int element = 0;             ///< In the whole mesh.
  std::array<double, 2> xi{};  ///< The reference coordinates.
};

/// The geometry of a mesh at one place.
struct MeshPoint {
  Coordinates coordinates{};  ///< Where it lies.
  /// The metres east (row 0) and north (row 1) per unit of each reference coordinate (columns).
  std::array<std::array<double, 2>, 2> tangents{};
};

/// A surface divided into quadrilaterals, which are numbered along a space-filling curve; or a line divided
/// into segments, which stands for a strip one metre wide.
class Mesh {
 public:
  virtual ~Mesh() = default;

  /// The reference coordinates along which an element has nodes: 2, or 1 on a line.
  [[nodiscard]] virtual int dimensions() const { return 2; }
  /// Their count, on all ranks together.
  [[nodiscard]] virtual int elements() const = 0;
  /// Where a place in an element lies, and how the element is stretched there.
  [[nodiscard]] virtual MeshPoint at(const ElementPlace& place) const = 0;
  /// The inverse of at().
  [[nodiscard]] virtual ElementPlace locate(const Coordinates& coordinates) const = 0;
  /// A number that the copies of one shared node have in common, and no other node has.
  [[nodiscard]] virtual std::int64_t node_id(int element, int i, int j, int degree) const = 0;
  /// The elements that share a node with this one: at most eight, among which may be repeats, and itself.
  [[nodiscard]] virtual std::vector<int> neighbours(int element) const = 0;
  /// In metres; infinite for a plane.
  [[nodiscard]] virtual double radius() const = 0;
  /// The square root of an element's mean area; on a line, its length.
  [[nodiscard]] virtual double element_length() const = 0;
  /// Equal for equal meshes, and for no others.
  [[nodiscard]] virtual std::string description() const = 0;
};

namespace impl {

inline int nodes_per_element(const Mesh& mesh, int nq) { return mesh.dimensions() == 1 ? nq : nq * nq; }

}  // namespace impl
}  // namespace meltemi
