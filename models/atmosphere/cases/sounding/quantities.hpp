#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

// What the columns of a sounding can hold, and how people spell their names and units.
namespace meltemi::atmosphere::impl::sounding_file {

enum Quantity : std::size_t {
  z,
  t,
  theta,
  p,
  q,
  mixing_ratio,
  dew_point,
  relative_humidity,
  u,
  v,
  wind_speed,
  wind_direction,
  quantity_count
};

struct Unit {
  const char* name;
  const char* spellings;  ///< As `plain` leaves them.
  double scale = 1, offset = 0;
};

struct Description {
  const char* name;
  const char* spellings;         ///< As `plain` leaves them.
  const char* units;             ///< The first holds unless another is stated.
  double least, most;            ///< In that first unit.
  const char* likely_unit = "";  ///< Of values outside that range.
};

const Description& describe(Quantity quantity);
const Unit& usual_unit(Quantity quantity);
/// Null unless it is a unit of that quantity.
const Unit* find_unit(Quantity quantity, std::string_view text);
/// Of any quantity.
bool is_unit(std::string_view text);
/// "m, km or ft".
std::string list_units(Quantity quantity);

/// In lower case, and without the marks in which spellings differ: "m s**-1" and "M/S" give "ms".
std::string plain(std::string_view text);

struct Column {
  std::string title;
  std::optional<Quantity> quantity{};  ///< None for a column that is not read.
  const Unit* unit = nullptr;          ///< Null unless it is stated.
};

/// From a title such as "T", "Height (ft)" or "wind speed_m/s".
Column column_titled(std::string_view title);

/// What a title that is not understood seems to be about, as "u (furlongs)" and "wind_x" do.
std::optional<Quantity> resembled(std::string_view title);

}  // namespace meltemi::atmosphere::impl::sounding_file
