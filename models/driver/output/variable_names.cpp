#include <algorithm>
#include <cctype>

#include <fmt/format.h>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/models/driver/files/folder.hpp>
#include <meltemi/models/driver/output/variable_names.hpp>
#include <meltemi/models/driver/text/strings.hpp>

namespace meltemi::driver::impl {
namespace {

bool is_axis(const std::string& name) { return is_word_of(name, "lon lat x y z node member"); }

bool is_reserved(const std::string& name) {
  constexpr std::string_view bounds = "_bnds";
  const std::string bounded = name.ends_with(bounds) ? name.substr(0, name.size() - bounds.size()) : "";
  return is_axis(bounded) || is_word_of(bounded, "time pressure_level") ||
         is_word_of(name, "time nv z_physical pressure_level");
}

bool suits_netcdf(const std::string& name) {
  if (!is_plain_name(name) || name.back() == ' ') return false;
  const auto first = static_cast<unsigned char>(name.front());
  return first > 127 || first == '_' || std::isalnum(first) != 0;
}

std::string clash(const std::string& name) {
  return fmt::format("the variable {} has the name of a coordinate in its output file; give it another",
                     name);
}

}  // namespace

void check_variable_names(const std::vector<Diagnostic>& diagnostics, Findings& findings) {
  for (const Diagnostic& diagnostic : diagnostics) {
    const std::string& name = diagnostic.short_name;
    const bool is_netcdf = diagnostic.writer != Writer::text;
    if (is_netcdf ? !suits_netcdf(name) : diagnostic.output_name.empty() && !is_plain_name(name)) {
      findings.error(fmt::format(
          "the variable {} cannot be written: a name starts with a letter, and has no slash", excerpt(name)));
    } else if (is_netcdf && is_reserved(name)) {
      findings.error(clash(name));
    }
  }
}

void check_variable_names(const std::vector<Diagnostic>& diagnostics, Runnable& model,
                          const std::optional<std::array<int, 3>>& output_points) {
  // A probe takes memory. Only columns have coordinates that the model names itself.
  const bool is_columns = model.facts().horizontal_axes == 0;
  for (const Diagnostic& diagnostic : diagnostics) {
    const std::string& name = diagnostic.short_name;
    if (diagnostic.writer == Writer::text || !(is_columns || is_axis(name))) continue;
    const auto probe = model.probe(name, Reduction::snapshot,
                                   {.native = diagnostic.writer != Writer::netcdf, .points = output_points});
    const OutputGrid& grid = probe->grid();
    const auto has_name = [&](const Coordinate& coordinate) {
      return coordinate.variable.short_name == name;
    };
    if (std::ranges::any_of(grid.coordinates, has_name) ||
        std::ranges::count(grid.dimensions, name, &Dimension::name) > 0)
      throw InputError(clash(name));
  }
}

}  // namespace meltemi::driver::impl
