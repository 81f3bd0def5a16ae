#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <meltemi/models/radiation/tables.hpp>

// RRTMGP's tables for one kind of light, laid out band by band, with a band's terms side by side.
namespace meltemi::radiation::impl {

/// Their places among the gases of the tables.
inline constexpr int water_number = 1, ozone_number = 3;

// The sizes that all versions of the tables share.
inline constexpr int gas_count = 20;  ///< With dry air, which is number 0.
inline constexpr int temperature_nodes = 14;
inline constexpr int pressure_nodes =
    59;  ///< The tables have one more row, as they hold the tropopause twice.
inline constexpr int mixing_nodes = 9;
inline constexpr int planck_nodes = 196;
inline constexpr int liquid_nodes = 20;
inline constexpr int ice_nodes = 18;
/// The rows of a table at one pressure.
inline constexpr int rows_at_a_pressure = temperature_nodes * mixing_nodes;
/// Each row of a table has room for so many terms, so that it is aligned. The count of all terms is a
/// multiple of it.
inline constexpr int row_length = 16;

/// Evenly spaced nodes.
template <class Real>
struct Axis {
  Real first, per_unit;
};

/// What absorbs in a band, below or above the tropopause.
template <class Real>
struct Region {
  int first_gas, second_gas;
  Real usual_ratio[temperature_nodes];  ///< Of the first to the second.
  int first_minor, last_minor;          ///< One past it.
  int rayleigh;                         ///< The start of its table.
};

template <class Real>
struct CloudOptics {
  Real extinction;  ///< m²/kg
  Real albedo, asymmetry;
};

template <class Real>
struct Band {
  int first_term, terms;
  int major, planck_share;  ///< The starts of those tables.
  Region<Real> regions[2];
  Real planck[planck_nodes];  ///< W/m²
  CloudOptics<Real> liquid[liquid_nodes], ice[ice_nodes];
};

/// A minor absorber. Its amount is that of its gas, times plain + density · (base + slope · the partner's
/// share).
template <class Real>
struct Minor {
  int gas, partner;
  Real plain, base, slope;
  int table;
};

template <class Real>
struct Axes {
  Axis<Real> temperature, log_pressure, planck, liquid_radius, ice_radius;
  Real tropopause, least_pressure;  ///< Pa
};

template <class Real>
struct Spectrum {
  std::vector<std::string> gases;
  Axes<Real> axes;
  int terms;
  std::vector<Band<Real>> bands;
  std::vector<Minor<Real>> minors;
  std::vector<Real> tables;        ///< Cross-sections are in cm² per mole.
  std::vector<Real> solar_shares;  ///< Of each term; none in the longwave.
};

/// Throws InputError if a file is not what its name says.
template <class Real>
Spectrum<Real> read_spectrum(const std::filesystem::path& folder, Tables tables, Light light);

}  // namespace meltemi::radiation::impl
