#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <meltemi/models/driver/interface/definition.hpp>
#include <meltemi/models/driver/interface/runnable.hpp>
#include <meltemi/models/driver/time/timeline.hpp>

namespace meltemi::driver::impl {

/// The form of an output file.
enum class Writer : std::uint8_t { netcdf, native_netcdf, text };

/// One variable, written to one file.
struct Diagnostic {
  std::string short_name;
  Period period;  ///< `never` for a snapshot of the start alone.
  Reduction reduction = Reduction::snapshot;
  Period sampling = Period::every_steps(1);  ///< Of a reduction.
  Writer writer = Writer::netcdf;
  std::string output_name{};  ///< Replaces the usual stem of the file's name.
  bool on_pressure_levels = false;
  std::vector<double> pressures{};  ///< In Pa, rising; empty for the standard ones.
  std::string with{};               ///< The second variable of a covariance.
  Across mean = Across::nothing;

  /// Of the variable in its file, such as "ta", or "ta_va" for a covariance.
  [[nodiscard]] std::string variable_name() const {
    return with.empty() ? short_name : short_name + "_" + with;
  }
  /// Such as "ta_1d_inst.nc".
  [[nodiscard]] std::string file_name() const;
  bool operator==(const Diagnostic&) const = default;
};

/// As in the name of a file: "inst", "average", "min" and so on.
std::string_view label(Reduction reduction);

/// What a file holds, if the diagnostic's variables are among these.
Variable variable_of(const Diagnostic& diagnostic, const std::vector<Variable>& variables);

/// Reads the entries of a `diagnostics:` list. Problems go to `findings`.
std::vector<Diagnostic> read_diagnostics(const Value& list, const Plan& plan, Findings& findings);

/// The one that writes to the same file as `diagnostic`, or null.
const Diagnostic* with_same_file(const std::vector<Diagnostic>& diagnostics, const Diagnostic& diagnostic);

}  // namespace meltemi::driver::impl
