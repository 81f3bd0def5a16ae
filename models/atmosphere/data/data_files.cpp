#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/models/atmosphere/data/data_files.hpp>
#include <meltemi/models/driver/input/axes.hpp>
#include <meltemi/models/driver/netcdf/spelling.hpp>
#include <meltemi/models/driver/text/strings.hpp>

namespace meltemi::atmosphere::impl {
namespace {

using driver::impl::plain, driver::impl::Value, driver::impl::words;
constexpr std::size_t no_match = 1000;

std::size_t place_in(std::string_view list, const std::string& word) {
  const std::vector<std::string> all = words(list);
  const auto found = std::ranges::find(all, plain(word), plain);
  return found == all.end() ? no_match : found - all.begin();
}

std::string shown(const Unit& unit) { return words(unit.spellings).front(); }

/// The least and the greatest number of the first record, as the file has them.
std::pair<double, double> survey(const DataSource& source) {
  const driver::impl::LonLatVariable variable(
      {.file = source.file, .variable = source.variable, .sampling = driver::Sampling::nearest},
      survey_places(), driver::impl::LevelReading::as_stored);
  std::vector<double> values;
  for (const auto& layer : variable.layers(0))
    std::ranges::copy_if(layer, std::back_inserter(values), [](double value) { return !std::isnan(value); });
  if (values.empty()) variable.refuse("has only missing values in its first record.");
  return {std::ranges::min(values), std::ranges::max(values)};
}

}  // namespace

std::vector<Coordinates> survey_places() {
  std::vector<Coordinates> places;
  for (int north = -77; north <= 77; north += 11) {
    for (int east = 0; east < 360; east += 15)
      places.push_back({east * driver::impl::degree, north * driver::impl::degree});
  }
  return places;
}

DataFiles::DataFiles(const driver::Config& config, std::string_view files_key, std::string_view variables_key,
                     std::string_view names)
    : variables_key_(variables_key), choices_(layers_of(config).value(variables_key)) {
  if (choices_.kind != Value::Kind::null && choices_.kind != Value::Kind::mapping)
    throw InputError(
        fmt::format("{} must be a mapping, such as {{{}: NAME}}.", variables_key, words(names).front()));
  for (const Value& choice : choices_.items) {
    if (std::ranges::count(words(names), choice.name) == 0)
      throw InputError(fmt::format("{} mentions {}, and knows only {}.", variables_key, choice.name,
                                   driver::impl::one_of(words(names))));
    const auto is_known = [](const Value& field) {
      return driver::impl::is_among(field.name, {"name", "units", "value"}) && !field.text.empty();
    };
    if (choice.text.empty() && (choice.items.empty() || !std::ranges::all_of(choice.items, is_known)))
      throw InputError(fmt::format(
          "In {}, give {} a variable's name, or a mapping of name and units, or {{value: NUMBER}}.",
          variables_key, choice.name));
  }
  for (const std::filesystem::path& path : files_of(config, files_key)) {
    const driver::impl::NetcdfFile file(path, "The input file " + path.string());
    if (!file.attribute(driver::impl::NetcdfFile::global, "meltemi_checkpoint_format").empty())
      file.refuse("is a checkpoint. To start from it, give it as initial_checkpoint.");
    for (const auto& field : driver::impl::lon_lat_fields(file)) {
      const int id = field.variable;
      const auto [levels, records] = driver::impl::count_levels_and_records(file, field);
      candidates_.push_back({path, file.name(id), file.attribute(id, "standard_name"),
                             file.attribute(id, "units"), levels > 1, records});
    }
  }
}

std::string DataFiles::chosen(const Quantity& quantity, std::string_view field) const {
  const Value* const choice = choices_.find(quantity.name);
  if (choice == nullptr) return "";
  if (choice->kind == Value::Kind::scalar) return field == "name" ? choice->text : "";
  return choice->find(field) != nullptr ? choice->find(field)->text : "";
}

const DataFiles::Candidate* DataFiles::best_for(const Quantity& quantity,
                                                const std::filesystem::path& beside) const {
  const std::string name = chosen(quantity, "name");
  std::vector<std::pair<std::size_t, const Candidate*>> matches;
  std::vector<std::string> others;
  for (const Candidate& each : candidates_) {
    if (each.has_levels != quantity.has_levels) continue;
    others.push_back(each.name);
    std::size_t rank = std::min(place_in(quantity.standard_names, each.standard_name),
                                100 + place_in(quantity.short_names, each.name));
    if (!name.empty()) rank = each.name == name ? 0 : no_match;
    if (rank < no_match) matches.emplace_back(rank + (each.file == beside ? 0 : no_match), &each);
  }
  if (matches.empty() && !name.empty()) {
    throw InputError(fmt::format("{} names {}, but there is no such variable {} levels{}", variables_key_,
                                 name, quantity.has_levels ? "with" : "without",
                                 others.empty() ? "." : ". Choose " + driver::impl::one_of(others) + "."));
  }
  if (matches.empty()) return nullptr;
  std::ranges::sort(matches);
  const Candidate* const best = matches.front().second;
  if (matches.size() > 1 && matches[1].first == matches[0].first) {
    const Candidate& other = *matches[1].second;
    throw InputError(fmt::format("Both {} in {} and {} in {} could be the {}. {}", best->name,
                                 best->file.string(), other.name, other.file.string(), quantity.name,
                                 best->name == other.name
                                     ? "Leave one file out, or join their records with cdo mergetime."
                                     : "Name one in " + variables_key_ + "."));
  }
  return best;
}

void DataFiles::settle_unit(DataSource& source, const std::string& stated) const {
  const Quantity& quantity = source.quantity;
  const auto range = survey(source);
  const auto suits = [&](const Unit& unit) {
    const double peak = unit.to_si(range.second);
    return unit.to_si(range.first) >= quantity.least && peak <= quantity.most && peak >= quantity.least_peak;
  };
  const auto& units = quantity.units;
  const auto suitable = std::ranges::find_if(units, suits);
  const auto named = std::ranges::find_if(
      units, [&](const Unit& unit) { return place_in(unit.spellings, stated) != no_match; });
  const auto found = plain(stated).empty() ? suitable : named;
  if (found != units.end() && suits(*found)) {
    source.unit = *found;
    source.least = found->to_si(range.first);
    return;
  }
  const std::string subject = fmt::format("The variable {} of {} has values from {:.4g} to {:.4g}",
                                          source.variable, source.file.string(), range.first, range.second);
  const std::string problem =
      plain(stated).empty()
          ? "and no units"
          : fmt::format(fmt::runtime(named == units.end() ? "and the unknown units \"{}\""
                                                          : "which contradict its units, \"{}\""),
                        stated);
  if (suitable == units.end()) {
    throw InputError(
        fmt::format("{}, {}. A {} lies between {:g} and {:g} {}. Check that it is the right variable, and "
                    "that missing values are marked as such.",
                    subject, problem, quantity.name, quantity.least, quantity.most, shown(units.front())));
  }
  throw InputError(
      fmt::format("{0}, {1}. They would suit {2}. If that is right, set {3}: {{{4}: {{units: \"{2}\"}}}}",
                  subject, problem, shown(*suitable), variables_key_, quantity.name));
}

std::optional<DataSource> DataFiles::find(const Quantity& quantity,
                                          const std::filesystem::path& beside) const {
  if (const std::string text = chosen(quantity, "value"); !text.empty()) {
    const auto value = driver::impl::parse_number(text);
    if (!value || *value < quantity.least || *value > quantity.most) {
      throw InputError(fmt::format("In {}, the value of {} must be a number from {:g} to {:g}, in {}.",
                                   variables_key_, quantity.name, quantity.least, quantity.most,
                                   shown(quantity.units.front())));
    }
    return DataSource{.quantity = quantity, .constant = value, .least = *value};
  }
  const Candidate* const best = best_for(quantity, beside);
  if (best == nullptr) return std::nullopt;
  DataSource source{
      .quantity = quantity, .file = best->file, .variable = best->name, .records = best->records};
  const std::string units = chosen(quantity, "units");
  settle_unit(source, units.empty() ? best->units : units);
  return source;
}

std::string DataFiles::advice_for(const Quantity& quantity) const {
  return fmt::format(
      "No variable {} levels has the standard name {}, or is called {}. Add a file that has it, or name it, "
      "as in {}: {{{}: NAME}}.",
      quantity.has_levels ? "with" : "without", words(quantity.standard_names).front(),
      driver::impl::one_of(words(quantity.short_names)), variables_key_, quantity.name);
}

DataSource DataFiles::require(const Quantity& quantity, const std::filesystem::path& beside) const {
  if (auto source = find(quantity, beside)) return *source;
  throw InputError(fmt::format("The {} is missing. {}", quantity.name, advice_for(quantity)));
}

}  // namespace meltemi::atmosphere::impl
