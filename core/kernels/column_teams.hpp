#pragma once

#include <meltemi/core/fields/field.hpp>
#include <meltemi/layouts/launch/launches.hpp>
#include <meltemi/layouts/simd/pack.hpp>

// For work that is so heavy in each column that a GPU gives the column a whole team. Such a kernel sees plain
// arrays, so it is compiled once for each precision, and serves every grid.
namespace meltemi::impl {

/// Which column.
struct Site {
  int node, element;
};

/// The numbers of a field, whatever its grid. One without levels, or of one column, repeats its values.
template <class Real>
class ColumnArray {
 public:
  ColumnArray() = default;
  template <class Value, class Space>
  explicit ColumnArray(const Field<Value, Space>& field) : level_stride_(Space::has_levels ? 1 : 0) {
    if (field.empty()) return;
    strided_ = field.array().strided();
    if (!Space::has_nodes) strided_.node_stride = 0;
  }

  [[nodiscard]] MELTEMI_INLINE bool empty() const { return strided_.data == nullptr; }
  MELTEMI_INLINE Real& operator()(Site site, int level, int component = 0) const {
    return strided_(level * level_stride_, site.node, component, site.element);
  }
  /// A whole struct.
  template <class Value>
  [[nodiscard]] MELTEMI_INLINE Value get(Site site, int level) const {
    struct {
      Real numbers[components_of<Value>];
    } parts;
    MELTEMI_UNROLL
    for (int f = 0; f < components_of<Value>; ++f) parts.numbers[f] = (*this)(site, level, f);
    return same_bytes<Value>(parts);
  }

 private:
  Strided<Real> strided_;
  int level_stride_ = 0;
};

/// The threads of one column.
template <class Real>
class ColumnTeam {
 public:
  MELTEMI_INLINE ColumnTeam(const Team<Real>& team, int nodes)
      : site{static_cast<int>(team.index % nodes), static_cast<int>(team.index / nodes)}, team_(team) {}

  const Site site;

  /// In main memory, and not zeroed.
  [[nodiscard]] MELTEMI_INLINE Real* scratch() const { return team_.scratch; }

  /// Shares out the calls function(0) to function(count - 1), and waits for all. One thread takes them in
  /// order.
  template <class Function>
  MELTEMI_INLINE void for_each(int count, const Function& function) const {
    MELTEMI_NO_UNROLL
    for (int index = team_.rank; index < count; index += team_.size) function(index);
    team_.barrier();
  }

 private:
  const Team<Real>& team_;
};

inline constexpr int column_team_threads = 128;

template <class Real, class Kernel>
struct OneColumnEach {
  Kernel kernel;
  int nodes;

  MELTEMI_INLINE void operator()(const Team<Real>& team) const { kernel(ColumnTeam<Real>(team, nodes)); }
};

/// Calls kernel(team) for each column.
template <class Real, class Kernel>
void for_each_column_team(const Context& context, std::string_view name, const Extents& extents,
                          std::size_t scratch_bytes, const Kernel& kernel) {
  const DeviceLimits& limits = context.limits();
  const int threads = on_gpu ? std::min(column_team_threads, limits.threads_per_block) : 1;
  const TeamShape shape{std::int64_t{extents.nodes} * extents.elements, limits.blocks_per_axis[0], threads,
                        scratch_bytes};
  for_each_team<Real, false, column_team_threads, sizeof(Real) == 4 ? 6 : 4>(
      context, {name}, shape, OneColumnEach<Real, Kernel>{kernel, extents.nodes});
}

}  // namespace meltemi::impl
