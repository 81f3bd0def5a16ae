#include <fmt/format.h>

#include <meltemi/models/driver/files/checkpoint_names.hpp>
#include <meltemi/models/driver/text/strings.hpp>

namespace meltemi::driver::impl {

std::string checkpoint_name(Duration time) {
  constexpr std::chrono::days day(1);
  return fmt::format("day{}.{}.nc", time / day, seconds(time % day));
}

std::optional<double> time_of_checkpoint(std::string_view name) {
  if (!name.starts_with("day") || !name.ends_with(".nc")) return std::nullopt;
  name = name.substr(3, name.size() - 6);
  const auto dot = name.find('.');
  if (dot == std::string_view::npos) return std::nullopt;
  const auto days = parse_number(name.substr(0, dot));
  const auto rest = parse_number(name.substr(dot + 1));
  if (!days || !rest) return std::nullopt;
  return 86400 * *days + *rest;
}

}  // namespace meltemi::driver::impl
