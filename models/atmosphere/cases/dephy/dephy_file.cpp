#include <algorithm>

#include <fmt/format.h>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/models/atmosphere/cases/dephy/dephy_file.hpp>
#include <meltemi/models/driver/netcdf/unpacking.hpp>

namespace meltemi::atmosphere::impl {
namespace {

using driver::impl::NetcdfFile;
using Numbers = std::vector<double>;

constexpr std::size_t most_numbers = 20'000'000;  // in one variable

bool rises(const Numbers& numbers) {
  return std::ranges::adjacent_find(numbers, std::greater_equal()) == numbers.end();
}

}  // namespace

DephyFile::DephyFile(const std::filesystem::path& path)
    : file_(path, "The DEPHY file " + path.string()), names_(file_.variable_names()) {
  if (text("start_date").empty()) refuse("has no start_date, so it is not in version 1 of that format.");
  if (!has("zh") || !has("time") || !has("lev"))
    refuse(
        "has no common axes `time` and `lev` with the heights `zh`. Use the case's *_SCM_driver.nc, not its "
        "*_DEF_driver.nc.");
  start_ = date(text("start_date"), "start_date");
  length_ = driver::seconds(date(text("end_date"), "end_date") - start_);
  if (length_ <= 0) refuse("has an end_date that is not after its start_date.");

  heights_ = values("zh");
  if (heights_.size() < 2 || heights_.size() != values("lev").size())
    refuse("needs one height in zh for each of two or more levels.");
  times_ = values("time");
  constexpr std::string_view prefix = "seconds since ";
  const auto time = static_cast<int>(std::ranges::find(names_, "time") - names_.begin());
  const std::string units = file_.attribute(time, "units");
  if (!units.starts_with(prefix))
    refuse("has its time in '" + units + "', where the format has seconds since a date.");
  const double offset = driver::seconds(date(units.substr(prefix.size()), "origin of time") - start_);
  for (double& t : times_) t += offset;
  if (!rises(times_)) refuse("has times that do not rise.");
}

driver::impl::Date DephyFile::date(const std::string& text, const std::string& what) const {
  try {
    return driver::impl::parse_date(text);
  } catch (const InputError& error) {
    refuse(fmt::format("has the {} '{}': {}.", what, text, error.what()));
  }
}

bool DephyFile::has(const std::string& variable) const { return std::ranges::count(names_, variable) > 0; }

std::string DephyFile::text(const std::string& attribute) const {
  return file_.attribute(NetcdfFile::global, attribute.c_str());
}

double DephyFile::number(const std::string& attribute) const {
  if (const std::string words = text(attribute); !words.empty())
    refuse(fmt::format("has the text '{}' in {}, where the format has a number.", words, attribute));
  return file_.number(NetcdfFile::global, attribute.c_str(), 0);
}

Numbers DephyFile::values(const std::string& variable) const {
  if (!has(variable)) refuse("lacks the variable " + variable + ".");
  const auto id = static_cast<int>(std::ranges::find(names_, variable) - names_.begin());
  if (file_.size(id) == 0 || file_.size(id) > most_numbers)
    refuse(fmt::format("has {} numbers in {}; it may have 1 to {}.", file_.size(id), variable, most_numbers));
  Numbers numbers(file_.size(id));
  file_.read_from(id, 0, numbers);
  const driver::impl::Unpacking unpack(file_, id);
  for (double& number : numbers) {
    const std::optional<double> value = unpack(number);
    if (!value) refuse("has missing values in " + variable + ".");
    number = *value;
  }
  return numbers;
}

Piecewise DephyFile::by_height(Numbers heights, Numbers numbers) const {
  if (heights.front() > heights.back()) {
    std::ranges::reverse(heights);
    std::ranges::reverse(numbers);
  }
  if (!rises(heights)) refuse("has heights that neither rise nor fall.");
  return {heights, numbers};
}

Piecewise DephyFile::profile(const std::string& variable, Numbers numbers) const {
  if (numbers.size() != heights_.size()) refuse("needs one value of " + variable + " on each level.");
  return by_height(heights_, std::move(numbers));
}

Scenario::Section DephyFile::section(const std::string& variable, const Numbers& numbers) const {
  const auto levels = std::ssize(heights_);
  const Numbers heights = has("zh_forc") ? values("zh_forc") : heights_;
  if (numbers.size() != times_.size() * levels || (has("zh_forc") && heights.size() != numbers.size()))
    refuse("needs one value of " + variable + ", and of zh_forc, for each time and level.");
  const auto profiles = std::make_shared<std::vector<Piecewise>>();
  Numbers records;
  for (std::ptrdiff_t first = 0; first < std::ssize(numbers); first += levels) {
    const auto own = heights.begin() + first % std::ssize(heights);
    records.push_back(static_cast<double>(profiles->size()));
    profiles->push_back(
        by_height({own, own + levels}, {numbers.begin() + first, numbers.begin() + first + levels}));
  }
  return [profiles, record_at = Piecewise(times_, records)](double t, double z) {
    const double record = record_at(t);
    const auto earlier = static_cast<std::size_t>(record);
    return std::lerp((*profiles)[earlier](z), (*profiles)[std::min(earlier + 1, profiles->size() - 1)](z),
                     record - static_cast<double>(earlier));
  };
}

Scenario::Series DephyFile::series(const std::string& variable) const {
  const Numbers numbers = values(variable);
  if (numbers.size() == 1) return always(numbers.front());
  if (numbers.size() != times_.size()) refuse("needs one value of " + variable + " for each time.");
  return Piecewise(times_, numbers);
}

}  // namespace meltemi::atmosphere::impl
