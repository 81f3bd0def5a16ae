#include <algorithm>
#include <cmath>
#include <utility>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/models/atmosphere/config/parameters.hpp>

namespace meltemi::atmosphere {

const Parameters::Entry& Parameters::entry(std::string_view name) const {
  for (const Entry& each : entries) {
    if (each.parameter.name == name) return each;
  }
  throw InputError("No process declares the parameter " + meltemi::impl::in_quotes(name) + ".");
}

Parameters::Entry& Parameters::entry(std::string_view name) {
  return const_cast<Entry&>(std::as_const(*this).entry(name));
}

double Parameters::operator[](std::string_view name) const {
  if (varies(name))
    throw InputError("A process takes " + std::string(name) +
                     " as one number, so the ensemble cannot vary it.");
  return entry(name).parameter.value;
}

double Parameters::least(std::string_view name) const {
  return varies(name) ? std::ranges::min(entry(name).varied) : (*this)[name];
}

double Parameters::greatest(std::string_view name) const {
  return varies(name) ? std::ranges::max(entry(name).varied) : (*this)[name];
}

double Parameters::Entry::of_member(int member, int members) const {
  if (varied.empty()) return parameter.value;
  if (std::ssize(varied) == members) return varied[member];
  return std::lerp(varied.front(), varied.back(), member / (members - 1.0));
}

}  // namespace meltemi::atmosphere
