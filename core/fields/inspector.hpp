#pragma once

#include <array>
#include <cstddef>
#include <memory_resource>
#include <string>
#include <string_view>
#include <vector>

#include <meltemi/core/geometry/point.hpp>
#include <meltemi/core/spaces/grid_data.hpp>
#include <meltemi/layouts/launch/read_ahead.hpp>

namespace meltemi::impl {

/// What a field and all its views have in common.
struct FieldRecord {
  std::string name;
  const GridIdentity* identity = nullptr;
  const void* grid = nullptr;  ///< GridData of the field's precision.
  const void* origin = nullptr;
  std::size_t component_bytes = 0;  ///< Between components.
  int components = 0;
};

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
};

int levels_of(const FieldUse& use);

/// Looks over the fields of a kernel before its launch. Throws InputError for an empty field, or
/// for one of another grid.
class Inspector {
 public:
  /// `loop_has_levels` says whether the kernel's threads run along levels.
  Inspector(std::string_view subject, const GridIdentity& grid, bool loop_has_levels);
  Inspector(const Inspector&) = delete;
  Inspector& operator=(const Inspector&) = delete;
  ~Inspector() = default;

  void read(const FieldUse& use);
  void write(const FieldUse& use);

  /// A written field that a thread reads where another thread writes it; null if there is none.
  [[nodiscard]] const FieldRecord* overwritten_input() const;
  /// Throws InputError if there is such a field.
  void refuse_overwritten_input() const;
  /// Says that all threads have finished with the uses so far.
  void next_statement(bool loop_has_levels);

  /// Each input and each output, once.
  [[nodiscard]] double bytes() const { return bytes_; }
  /// The most levels, with padding, of any written field.
  [[nodiscard]] int written_levels() const { return written_levels_; }
  /// For the inputs.
  [[nodiscard]] ReadAhead read_ahead() const;

 private:
  struct Entry {
    FieldUse use;
    bool written;
    bool settled;
    bool on_all_levels = false;
  };
  void check_grid(const FieldUse& use, bool written) const;
  void add(const FieldUse& use, bool written);

  std::string_view subject_;
  const GridIdentity& grid_;
  bool loop_has_levels_;
  bool picks_a_level_ = false;  // The statement reads only an end of each column.
  double bytes_ = 0;
  int written_levels_ = 1;
  // Launching must not allocate, unless a kernel has a great many fields.
  std::array<std::byte, 64 * sizeof(Entry)> buffer_;
  std::pmr::monotonic_buffer_resource pool_{buffer_.data(), buffer_.size()};
  std::pmr::vector<Entry> entries_{&pool_};
};

}  // namespace meltemi::impl
