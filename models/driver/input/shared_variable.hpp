#pragma once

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
