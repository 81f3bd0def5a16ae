#pragma once

#include <vector>

namespace meltemi {

/// The heights, in metres, of the faces that divide a column into cells. Centres lie midway between them.
class Levels {
 public:
  /// Faces from the bottom up. Throws InputError unless there are at least two and they rise.
  explicit Levels(std::vector<double> faces);

  /// Cells of equal thickness, from 0 to `top`.
  static Levels uniform(int cells, double top);
  /// Cells that thicken upwards from `dz_bottom`, along a hyperbolic tangent.
  static Levels tanh(int cells, double top, double dz_bottom);
  /// Cells that thicken from `dz_bottom` to `dz_top`, along a blend of two exponentials.
  static Levels generalized_exponential(int cells, double top, double dz_bottom, double dz_top);

  /// The same cells upside down, so that the first lies under the surface: heights z become -z. As
  /// everywhere, levels count from the bottom.
  [[nodiscard]] Levels below_surface() const;

  /// One fewer than the faces.
  [[nodiscard]] int cells() const { return static_cast<int>(faces_.size()) - 1; }
  /// Their heights, from the bottom up.
  [[nodiscard]] const std::vector<double>& faces() const { return faces_; }
  /// The same for the cell centres.
  [[nodiscard]] std::vector<double> centers() const;

 private:
  std::vector<double> faces_;
};

}  // namespace meltemi
