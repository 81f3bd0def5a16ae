#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <meltemi/core/geometry/view_place.hpp>
#include <meltemi/core/spaces/grid_data.hpp>
#include <meltemi/layouts/storage/array.hpp>
#include <meltemi/layouts/storage/owner.hpp>

// What the host knows of a field.
namespace meltemi::impl {

/// Lets a field read as zero without a pass over it, unless something looks before all of it is replaced.
class Contents {
 public:
  /// clear(first, count) launches a kernel that sets those components to zero.
  Contents(int components, std::function<void(int, int)> clear);

  /// From now on it reads as zero.
  void discard();
  /// Clears what has been discarded, and not replaced.
  void settle();
  void before_read(int first, int count);
  void before_write(int first, int count, bool at_all_points);
  /// Code that the library cannot follow may use the memory at any time.
  void expose();

 private:
  enum class State : std::uint8_t { zeros, values, discarded };
  std::vector<State> states_;
  std::function<void(int, int)> clear_;
  bool exposed_ = false;
};

/// Of a field, or of a view of it. All but the last two members are those of the whole field.
struct FieldRecord {
  std::string name;
  const GridIdentity* identity = nullptr;
  std::shared_ptr<const void> grid;  ///< GridData of the field's precision.
  const void* origin = nullptr;
  std::size_t component_bytes = 0;  ///< Between components.
  int components = 0;
  std::shared_ptr<Contents> contents;
  ViewPlace place{};
  bool along_element_axis = false;  ///< It is a horizontal covariant or contravariant component.
};

template <class Real>
struct GridData;

template <class Real>
const GridData<Real>& grid_data_of(const FieldRecord& record) {
  return *static_cast<const GridData<Real>*>(record.grid.get());
}

/// What the handles of a field or a bundle own, as far as it is the same for all types, and so compiled once.
struct Recorded : Counted {
  explicit Recorded(const FieldRecord& its_record);
  template <class Real>
  Recorded(const std::string& name, const GridData<Real>& grid, const Numbers<Real>& numbers);
  ~Recorded() override;
  [[nodiscard]] std::string subject() const override;
  FieldRecord record;
};

/// "name 0", "name 1" and so on.
std::vector<std::string> numbered(const std::string& name, int count);

/// One appearance of a field, or of a view of it, in a kernel.
struct FieldUse {
  const FieldRecord* record = nullptr;
  const void* data = nullptr;
  int components = 0;
  int number_bytes = 0;
  Position position = Position::none;
  bool has_nodes = false;
  int element_bytes = 0;   ///< Zero if one element serves all.
  bool elsewhere = false;  ///< Read at other points than the one being computed.
  bool is_bundle = false;
  bool knows_place = false;  ///< It is a FieldView, and so converts its vectors.
  // Of a covariant or contravariant vector.
  bool horizontal = false;
  bool vertical = false;
  bool follows_slope = false;
};

int levels_of(const FieldUse& use);
/// Among those of the whole field.
int first_component(const FieldUse& use);
/// Whether they may share numbers.
bool overlap(const FieldUse& a, const FieldUse& b);
/// Tell the field's Contents.
void before_read(const FieldUse& use);
void before_write(const FieldUse& use);

}  // namespace meltemi::impl
