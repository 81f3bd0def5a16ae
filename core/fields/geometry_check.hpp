#pragma once

#include <string_view>

#include <meltemi/core/fields/record.hpp>

namespace meltemi::impl {

/// Where a kernel takes its geometry.
struct KernelPlace {
  bool has_levels = true;
  bool has_nodes = true;
  const FieldRecord* view = nullptr;  ///< Gives that of the missing axes.
  bool view_is_target = false;        ///< Then other views are broadcast to it.
};

/// Throws InputError where a kernel would compute with the geometry of another place than its fields'.
class GeometryCheck {
 public:
  GeometryCheck(std::string_view subject, const GridIdentity& grid, const KernelPlace& place);

  /// Of an expression that the kernel evaluates.
  void note_traits(unsigned traits);
  void note_field(const FieldUse& use, bool written);
  /// The kernel holds covariant or contravariant components that lie on no level.
  void note_vector_on_surface(bool has_vertical) const;

 private:
  void compare() const;
  [[noreturn]] void refuse(const std::string& problem) const;

  std::string_view subject_;
  const GridIdentity& grid_;
  KernelPlace place_;
  unsigned needed_ = 0;
  unsigned differing_ = 0;  // The traits whose values differ between the kernel and `stranger_`.
  const FieldRecord* stranger_ = nullptr;
  bool displaces_vectors_ = false;
  bool curved_;
};

}  // namespace meltemi::impl
