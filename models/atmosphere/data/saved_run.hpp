#pragma once

#include <memory>

#include <meltemi/core/meshes/mesh.hpp>
#include <meltemi/models/atmosphere/data/air_column.hpp>
#include <meltemi/models/atmosphere/domain/domain.hpp>
#include <meltemi/models/driver/checkpoints/checkpoint_file.hpp>
#include <meltemi/models/driver/config/config.hpp>

namespace meltemi::atmosphere::impl {

/// A checkpoint of the atmosphere, for reading onto another grid. Each rank reads all of it. It throws
/// InputError.
class SavedRun {
 public:
  explicit SavedRun(const std::filesystem::path& path);

  [[nodiscard]] const driver::impl::Checkpoint& checkpoint() const { return checkpoint_; }
  [[nodiscard]] const Domain& domain() const { return domain_; }
  [[nodiscard]] const Constants& constants() const { return constants_; }
  /// `fallback` is for a release that had no such parameter.
  [[nodiscard]] double parameter(const std::string& name, double fallback) const;

  struct Term {
    std::size_t column;
    double weight;
  };
  /// The columns that a place takes its values from: with the element's polynomials, or else bilinearly.
  [[nodiscard]] std::vector<Term> terms_at(const Coordinates& place, bool is_spectral) const;
  /// A held field on the surface, at other places; empty if the run had none of that name.
  [[nodiscard]] std::vector<double> held_at(const std::string& name,
                                            const std::vector<Coordinates>& places) const;

  /// The state at its own points, column by column. All water counts as vapour, with the same density and
  /// energy.
  struct Air {
    std::vector<AirColumn> columns;
    std::vector<Coordinates> places;
    double mass = 0, water = 0;
  };
  [[nodiscard]] Air air() const;

 private:
  [[nodiscard]] std::size_t nodes() const;
  [[nodiscard]] std::size_t columns() const;
  /// It must have so many numbers in each column.
  [[nodiscard]] std::vector<double> values(const std::string& label, std::size_t per_column) const;

  driver::impl::Checkpoint checkpoint_;
  Domain domain_;
  Constants constants_;
  std::shared_ptr<const Mesh> mesh_;  // Null for columns.
};

}  // namespace meltemi::atmosphere::impl
