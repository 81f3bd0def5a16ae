#pragma once

#include <functional>
#include <optional>

#include <meltemi/core/topology/partition.hpp>
#include <meltemi/layouts/ranks/communicator.hpp>
#include <meltemi/models/driver/input/lon_lat_variable.hpp>

namespace meltemi::driver::impl {

/// The columns of a grid, and this rank's share of them.
struct ColumnLayout {
  const Mesh* mesh;  ///< Null if they are independent.
  int nq;
  Share share;
  int elements;
};

template <class Grid>
ColumnLayout layout_of(const Grid& grid) {
  const auto& data = data_of(grid);
  return {data.mesh.get(), data.tables.nq, data.share, data.total_elements};
}

/// Of this rank's nodes, whatever the model's precision. A layout without a mesh gives each column's number
/// as x.
std::vector<Coordinates> places_of(const ColumnLayout& layout);

/// Throws the InputError of the first rank that has one, on all.
void on_all_ranks(const Communicator& ranks, const std::function<void()>& work);

/// A variable of which each rank reads its own columns. If one rank fails, all do, so that none waits for
/// ever.
class SharedVariable {
 public:
  SharedVariable(const InputSource& source, const ColumnLayout& layout, const Communicator& ranks);

  [[nodiscard]] const LonLatVariable& file() const { return *file_; }
  /// Throws InputError unless its levels are of this kind.
  void require(LevelKind kind) const;
  [[nodiscard]] LonLatVariable::Bracket bracket(std::optional<double> seconds) const;
  [[nodiscard]] std::vector<double> read(std::size_t record) const;

 private:
  Communicator ranks_;
  std::optional<LonLatVariable> file_;
};

}  // namespace meltemi::driver::impl
