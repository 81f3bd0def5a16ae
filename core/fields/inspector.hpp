#pragma once

#include <array>
#include <cstddef>
#include <memory_resource>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <meltemi/core/fields/geometry_check.hpp>
#include <meltemi/layouts/launch/read_ahead.hpp>

namespace meltemi::impl {

/// Looks over the fields of a kernel before its launch. Throws InputError for an empty field, or
/// for one of another grid.
class Inspector {
 public:
  /// `loop_has_levels` says whether the kernel's threads run along levels.
  Inspector(std::string_view subject, const GridIdentity& grid, bool loop_has_levels);
  /// The same for a kernel that computes with its geometry.
  Inspector(std::string_view subject, const GridIdentity& grid, bool loop_has_levels,
            const KernelPlace& place);
  Inspector(const Inspector&) = delete;
  Inspector& operator=(const Inspector&) = delete;
  ~Inspector() = default;

  void read(const FieldUse& use);
  void write(const FieldUse& use);
  template <class E>
  void read_expression(const E& expression) {
    note_traits(E::traits);
    expression.visit_fields(*this);
  }
  void note_traits(unsigned traits);
  void note_vector_on_surface(bool has_vertical) const;
  /// The uses that follow are made for each of so many members of bundles; 0 ends that.
  void set_members(int count);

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
    int member_loop = 0;  ///< The latest in which it was used.
  };
  void check_grid(const FieldUse& use, bool written) const;
  void check_members(const FieldUse& use) const;
  void note_crossing(const Entry& entry);
  void add(const FieldUse& use, bool written);

  std::string_view subject_;
  const GridIdentity& grid_;
  std::optional<GeometryCheck> geometry_;
  int members_ = 0;
  int member_loops_ = 0;
  const FieldRecord* crossed_ = nullptr;  // One turn of a loop over its members changes what another reads.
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
