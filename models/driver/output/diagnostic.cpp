#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <meltemi/models/driver/config/key.hpp>
#include <meltemi/models/driver/files/checkpoint_names.hpp>
#include <meltemi/models/driver/files/folder.hpp>
#include <meltemi/models/driver/output/diagnostic.hpp>
#include <meltemi/models/driver/text/strings.hpp>

namespace meltemi::driver::impl {
namespace {

using Type = Rule::Type;
using namespace std::chrono_literals;

constexpr Rule reduction_rule{.type = Type::choice,
                              .choices = "inst average min max variance covariance",
                              .aliases = "nothing=inst mean=average"};
constexpr Rule writer_rule{
    .type = Type::choice, .choices = "netcdf h5 dict", .aliases = "nothing=netcdf nc=netcdf hdf5=h5"};

// Reads one entry of the list.
class EntryReader {
 public:
  EntryReader(const Value& entry, Findings& findings) : entry_(entry), findings_(findings) {}

  // All but the short name.
  Diagnostic read(bool has_pressure, const std::vector<std::string>& known) {
    check_field_names();
    Diagnostic result;
    result.period = period("period", {});
    const std::string reduction = text("reduction_time", reduction_rule);
    for (const auto option : {Reduction::average, Reduction::minimum, Reduction::maximum, Reduction::variance,
                              Reduction::covariance}) {
      if (reduction == label(option)) result.reduction = option;
    }
    const Period sampling = period("compute_every", result.sampling);
    if (result.reduction != Reduction::snapshot) {
      result.sampling = sampling;
      if (result.period.kind == Period::Kind::fixed && sampling.length > result.period.length) {
        reject("compute_every", "must not be longer than the period");
      }
    } else if (field("compute_every") != nullptr) {
      findings_.no_effect("compute_every", "a snapshot is computed when it is written");
    }
    result.writer = writer();
    result.with = second_variable(result.reduction, known);
    result.mean = spatial_mean(result.writer);
    result.pressures = pressures();
    const std::string flag = text("pressure_coordinates", rules::flag);
    result.on_pressure_levels = flag == "true" || !result.pressures.empty();
    const char* const asking = flag == "true" ? "pressure_coordinates" : "pressure_levels";
    if (flag == "false" && result.on_pressure_levels)
      reject("pressure_levels", "contradicts pressure_coordinates: false");
    if (result.on_pressure_levels && result.writer != Writer::netcdf) {
      reject(asking, "needs writer: netcdf; the others keep the model's own points");
    } else if (result.on_pressure_levels && !has_pressure) {
      reject(asking, flag == "true" ? "this model has no pressure, so only false is accepted"
                                    : "this model has no pressure");
    }
    result.output_name = output_name();
    return result;
  }

  [[nodiscard]] std::vector<Value> short_names() const {
    const Value* const names = field("short_name");
    return names != nullptr ? names->as_list() : std::vector<Value>{};
  }

 private:
  [[nodiscard]] const Value* field(std::string_view name) const {
    const Value* const value = entry_.find(name);
    return value != nullptr && value->kind != Value::Kind::null ? value : nullptr;
  }
  void reject(std::string_view name, std::string_view why) { findings_.error(name, *field(name), why); }

  void check_field_names() {
    findings_.check_fields("a diagnostic", entry_,
                           words("short_name period reduction_time compute_every writer pressure_coordinates "
                                 "pressure_levels with spatial_mean output_name"));
    if (short_names().empty()) findings_.error("diagnostics", entry_, "short_name is missing");
    if (field("period") == nullptr) findings_.error("diagnostics", entry_, "period is missing");
  }

  // Empty if the field is absent or refused.
  std::string text(std::string_view name, const Rule& rule) {
    const Value* const value = field(name);
    return value != nullptr ? findings_.conformed(name, *value, rule) : "";
  }

  Period period(std::string_view name, const Period& fallback) {
    const std::string spelling = text(name, period_rule);
    if (spelling.empty()) return fallback;
    const Period result = parse_period(spelling);
    if (result.kind == Period::Kind::never) reject(name, "must be finite");
    if (result.length % 1s != Duration::zero())
      reject(name, "must be whole seconds, or a count such as 1steps");
    return result;
  }

  Writer writer() {
    const std::string name = text("writer", writer_rule);
    if (name == "dict") return Writer::text;
    if (name != "h5") return Writer::netcdf;
    findings_.notice("writer: h5 is written as NetCDF on the native grid, in files that end in _native.nc.");
    return Writer::native_netcdf;
  }

  std::string second_variable(Reduction reduction, const std::vector<std::string>& known) {
    std::string name = text("with", rules::text);
    if (reduction == Reduction::covariance && field("with") == nullptr) {
      reject("reduction_time", "needs a second variable, as in with: va");
    } else if (!name.empty() && reduction != Reduction::covariance) {
      reject("with", "needs reduction_time: covariance");
    } else if (!name.empty() && std::ranges::count(known, name) == 0) {
      reject("with", "this model writes no such variable" + suggestion(name, known));
    }
    return name;
  }

  Across spatial_mean(Writer of_file) {
    const std::string name = text("spatial_mean", rules::choice("zonal global"));
    if (name == "zonal" && of_file != Writer::netcdf)
      reject("spatial_mean", "needs writer: netcdf; the others keep the model's own points");
    return name.empty() ? Across::nothing : (name == "zonal" ? Across::rows : Across::all);
  }

  std::vector<double> pressures() {
    constexpr std::size_t most_levels = 1000;
    const Value* const list = field("pressure_levels");
    std::vector<double> pascals;
    if (list == nullptr) return pascals;
    for (const Value& item : list->as_list()) {
      const auto hectopascals = parse_number(findings_.conformed("pressure_levels", item, rules::positive));
      if (hectopascals > 2000)
        findings_.error("pressure_levels", item, "is above 2000; give the levels in hPa");
      pascals.push_back(100 * hectopascals.value_or(1));
    }
    std::ranges::sort(pascals);
    pascals.erase(std::ranges::unique(pascals).begin(), pascals.end());
    if (pascals.empty() || pascals.size() > most_levels)
      reject("pressure_levels",
             fmt::format("expected from 1 to {} pressures in hPa, such as [850, 500]", most_levels));
    return pascals;
  }

  std::string output_name() {
    std::string name = text("output_name", rules::text);
    if (name.empty()) return name;
    if (!is_plain_name(name)) reject("output_name", plain_name_rule);
    if (time_of_checkpoint(name + ".nc")) reject("output_name", "is the name of a checkpoint");
    if (short_names().size() > 1) reject("output_name", "needs a single short_name");
    return name;
  }

  const Value& entry_;
  Findings& findings_;
};

// As "m s-1" and "m s-1" give "m2 s-2".
std::string product_of_units(const std::string& first, const std::string& second) {
  std::vector<std::pair<std::string, double>> powers;
  for (const std::string& word : words(first + " " + second)) {
    const std::size_t end = word.find_last_not_of("-0123456789") + 1;
    const std::string base = word.substr(0, end);
    if (base.empty()) continue;
    auto known = std::ranges::find(powers, base, &std::pair<std::string, double>::first);
    if (known == powers.end()) known = powers.insert(known, {base, 0});
    known->second += parse_number(word.substr(end)).value_or(1);
  }
  std::vector<std::string> factors;
  for (const auto& [base, power] : powers) {
    if (power != 0) factors.push_back(power == 1 ? base : fmt::format("{}{}", base, power));
  }
  return factors.empty() ? "1" : fmt::format("{}", fmt::join(factors, " "));
}

}  // namespace

std::string_view label(Reduction reduction) {
  switch (reduction) {
    case Reduction::average:
      return "average";
    case Reduction::minimum:
      return "min";
    case Reduction::maximum:
      return "max";
    case Reduction::variance:
      return "variance";
    case Reduction::covariance:
      return "covariance";
    case Reduction::snapshot:
      break;
  }
  return "inst";
}

std::string Diagnostic::file_name() const {
  const std::string every = period.kind == Period::Kind::never ? "" : "_" + file_label(period);
  const char* const averaged = mean == Across::nothing ? "" : (mean == Across::rows ? "_zonal" : "_global");
  const std::string stem = output_name.empty()
                               ? fmt::format("{}{}_{}{}{}", variable_name(), every, label(reduction),
                                             on_pressure_levels ? "_pressure" : "", averaged)
                               : output_name;
  if (writer == Writer::text) return stem + ".txt";
  return stem + (writer == Writer::native_netcdf ? "_native.nc" : ".nc");
}

Variable variable_of(const Diagnostic& diagnostic, const std::vector<Variable>& variables) {
  const auto named = [&](const std::string& name) {
    const auto listed = std::ranges::find(variables, name, &Variable::short_name);
    return listed == variables.end() ? Variable{} : *listed;
  };
  Variable first = named(diagnostic.short_name);
  if (diagnostic.reduction != Reduction::variance && diagnostic.reduction != Reduction::covariance)
    return first;
  const Variable second = diagnostic.with.empty() ? first : named(diagnostic.with);
  return {
      diagnostic.variable_name(),
      diagnostic.with.empty() ? first.long_name : first.long_name + " with " + lower_case(second.long_name),
      "", product_of_units(first.units, second.units)};
}

std::vector<Diagnostic> read_diagnostics(const Value& list, const Plan& plan, Findings& findings) {
  constexpr std::size_t most_files = 500;  // Each stays open throughout the run.
  std::vector<std::string> known(plan.variables.size());
  std::ranges::transform(plan.variables, known.begin(), &Variable::short_name);
  std::vector<Diagnostic> result;
  for (const Value& entry : list.items) {
    if (entry.kind != Value::Kind::mapping) {
      findings.error("diagnostics", entry, "expected an entry such as {short_name: ta, period: 1days}");
      continue;
    }
    EntryReader reader(entry, findings);
    Diagnostic diagnostic = reader.read(plan.has_pressure, known);
    for (const Value& name : reader.short_names()) {
      diagnostic.short_name = trim(name.text);
      if (std::ranges::find(known, diagnostic.short_name) == known.end()) {
        findings.error(
            "short_name", name,
            fmt::format("this model writes only {}{}", fmt::join(known, " "), suggestion(name.text, known)));
      } else if (const Diagnostic* const earlier = with_same_file(result, diagnostic)) {
        if (*earlier == diagnostic) continue;
        findings.error(
            "short_name", name,
            "an earlier entry writes " + diagnostic.file_name() + " too; give one another output_name");
      } else if (result.size() == most_files) {
        findings.error("diagnostics", list, fmt::format("more than {} files", most_files));
        return result;
      } else {
        result.push_back(diagnostic);
      }
    }
  }
  return result;
}

const Diagnostic* with_same_file(const std::vector<Diagnostic>& diagnostics, const Diagnostic& diagnostic) {
  const auto found = std::ranges::find(diagnostics, diagnostic.file_name(), &Diagnostic::file_name);
  return found == diagnostics.end() ? nullptr : &*found;
}

}  // namespace meltemi::driver::impl
