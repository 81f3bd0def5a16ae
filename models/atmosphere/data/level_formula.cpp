#include <algorithm>
#include <map>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/models/atmosphere/data/level_formula.hpp>
#include <meltemi/models/driver/input/level_axis.hpp>
#include <meltemi/models/driver/netcdf/spelling.hpp>
#include <meltemi/models/driver/text/strings.hpp>

namespace meltemi::atmosphere::impl {
namespace {

using driver::impl::FileAxis, driver::impl::LevelKind, driver::impl::NetcdfFile;

/// By their names in CF's formulas. Files without formula_terms have those of NCAR's and ECMWF's models.
std::map<std::string, std::string> terms_of(const NetcdfFile& file, const FileAxis& axis) {
  std::map<std::string, std::string> terms;
  const auto words =
      driver::impl::words(axis.coordinate ? file.attribute(*axis.coordinate, "formula_terms") : "");
  for (std::size_t k = 0; k + 1 < words.size(); k += 2)
    terms[words[k].substr(0, words[k].find(':'))] = words[k + 1];
  if (!terms.empty()) return terms;
  if (axis.coordinate && file.attribute(*axis.coordinate, "standard_name") == "atmosphere_sigma_coordinate")
    return {{"sigma", file.name(*axis.coordinate)}};
  return {{"a", "hyam"}, {"b", "hybm"}, {"p0", "P0"}};
}

LevelFormula following_terrain(const NetcdfFile& file, const FileAxis& axis) {
  auto terms = terms_of(file, axis);
  const std::vector<std::string> names = file.variable_names();
  const auto term = [&](const char* name, std::size_t size) -> std::vector<double> {
    const auto id = static_cast<int>(std::ranges::find(names, terms[name]) - names.begin());
    if (id == std::ssize(names) || file.size(id) != size) return {};
    std::vector<double> values(size);
    file.read_from(id, 0, values);
    if (driver::impl::is_among(driver::impl::plain(file.attribute(id, "units")), {"hpa", "mb", "mbar"})) {
      for (double& value : values) value *= 100;
    }
    return values;
  };
  const auto number = [&](const char* name, double fallback) {
    return term(name, 1).empty() ? fallback : term(name, 1).front();
  };
  LevelFormula formula{terms.contains("orog") ? LevelKind::height : LevelKind::pressure,
                       term(terms.contains("ap") ? "ap" : "a", axis.length), term("b", axis.length)};
  if (terms.contains("sigma")) {
    formula.a = formula.b = term("sigma", axis.length);
    for (double& value : formula.a) value = (1 - value) * number("ptop", 0);
  } else if (formula.kind == LevelKind::pressure && !formula.a.empty() && std::ranges::max(formula.a) <= 1) {
    for (double& value : formula.a) value *= number("p0", 1e5);
  }
  return formula.a.empty() || formula.b.empty() ? LevelFormula{} : formula;
}

}  // namespace

LevelFormula level_formula(const driver::impl::LonLatVariable& variable) {
  const FileAxis& axis = variable.axes().level.value();
  try {
    auto [kind, values, is_stored_top_down] = driver::impl::read_level_axis(variable.file(), axis);
    if (is_stored_top_down) std::ranges::reverse(values);
    return {kind, values};
  } catch (const InputError& error) {
    LevelFormula formula = following_terrain(variable.file(), axis);
    formula.problem = error.what();
    return formula;
  }
}

}  // namespace meltemi::atmosphere::impl
