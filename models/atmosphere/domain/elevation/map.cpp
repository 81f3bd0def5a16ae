#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <span>

#include <meltemi/models/atmosphere/domain/elevation/cells.hpp>
#include <meltemi/models/atmosphere/domain/elevation/map.hpp>

namespace meltemi::atmosphere::impl {
namespace {

using std::size_t;
using std::numbers::pi;

constexpr int bands_per_disc = 12;

/// An interval of a rising sequence, and how far along it a value lies.
struct Place {
  size_t index;
  double fraction;
};

Place locate(const std::vector<double>& points, double value) {
  const auto above = std::upper_bound(points.begin() + 1, points.end() - 1, value);
  const double low = *(above - 1), width = *above - low;
  return {static_cast<size_t>(above - points.begin()) - 1, width > 0 ? (value - low) / width : 0};
}

double turns_past(double origin, double longitude) { return std::floor((longitude - origin) / (2 * pi)); }

}  // namespace

ElevationMap::ElevationMap(const std::filesystem::path& path, const std::string& variable) {
  const elevation::Cells cells = elevation::read_cells(path, variable);
  const elevation::Axis &east = cells.east, &north = cells.north;

  columns_ = east.centres.size();
  spacing_ = std::max(east.spacing, north.spacing);
  longitude_edges_ = east.edges;
  sine_edges_ = north.edges;
  longitudes_ = east.centres;
  longitudes_.push_back(east.centres.front() + 2 * pi);
  latitudes_ = north.centres;
  latitudes_.insert(latitudes_.begin(), -pi / 2);
  latitudes_.push_back(pi / 2);

  heights_.resize(latitudes_.size() * columns_);
  std::ranges::copy(cells.heights, &heights_[columns_]);
  close_poles();
  integrate();
}

/// Gives each pole one height: the mean of the nearest row.
void ElevationMap::close_poles() {
  const auto close = [&](size_t pole, size_t nearest) {
    double mean = 0;
    for (size_t i = 0; i < columns_; ++i) {
      mean += heights_[nearest * columns_ + i] * (longitude_edges_[i + 1] - longitude_edges_[i]) / (2 * pi);
    }
    std::fill_n(&heights_[pole * columns_], columns_, static_cast<float>(mean));
    if (std::abs(latitudes_[nearest] - latitudes_[pole]) < 1e-3 * spacing_) {
      std::fill_n(&heights_[nearest * columns_], columns_, static_cast<float>(mean));
    }
  };
  close(0, 1);
  close(latitudes_.size() - 1, latitudes_.size() - 2);
}

void ElevationMap::integrate() {
  const size_t corners = columns_ + 1;
  volumes_.resize(sine_edges_.size() * corners);
  for (size_t j = 1; j < sine_edges_.size(); ++j) {
    double along_row = 0;
    for (size_t i = 1; i < corners; ++i) {
      along_row += heights_[j * columns_ + i - 1] * (longitude_edges_[i] - longitude_edges_[i - 1]);
      volumes_[j * corners + i] =
          volumes_[(j - 1) * corners + i] + along_row * (sine_edges_[j] - sine_edges_[j - 1]);
    }
  }
}

double ElevationMap::mean_around(double longitude, double latitude, double half_width) const {
  latitude = std::clamp(latitude, -pi / 2, pi / 2);
  return 2 * half_width < spacing_ ? interpolated(longitude, latitude)
                                   : disc_mean(longitude, latitude, half_width);
}

double ElevationMap::interpolated(double longitude, double latitude) const {
  const Place x = locate(longitudes_, longitude - 2 * pi * turns_past(longitudes_.front(), longitude));
  const Place y = locate(latitudes_, latitude);
  const auto along = [&](size_t j) {
    const float* row = &heights_[j * columns_];
    return std::lerp(double{row[x.index]}, double{row[(x.index + 1) % columns_]}, x.fraction);
  };
  return std::max(0.0, std::lerp(along(y.index), along(y.index + 1), y.fraction));
}

/// The disc is taken as a stack of latitude bands. Cells count by the part of them that is covered, so the
/// mean varies continuously with the place.
double ElevationMap::disc_mean(double longitude, double latitude, double radius) const {
  radius = std::min(radius, pi);
  const auto volume_at = [&](const Place& y, size_t column) {
    const double* corner = &volumes_[y.index * (columns_ + 1) + column];
    return corner[0] + y.fraction * (corner[columns_ + 1] - corner[0]);
  };
  const double south = std::max(latitude - radius, -pi / 2);
  const double band_width = (std::min(latitude + radius, pi / 2) - south) / bands_per_disc;
  const double sine = std::sin(latitude), cosine = std::cos(latitude), cos_radius = std::cos(radius);

  double volume = 0, area = 0;
  for (int band = 0; band < bands_per_disc; ++band) {
    const double middle = south + (band + 0.5) * band_width;
    const double cos_reach = (cos_radius - sine * std::sin(middle)) / (cosine * std::cos(middle));
    const double reach = std::acos(std::clamp(cos_reach, -1.0, 1.0));
    const double lower_sine = std::sin(middle - band_width / 2),
                 upper_sine = std::sin(middle + band_width / 2);
    const Place lower = locate(sine_edges_, lower_sine), upper = locate(sine_edges_, upper_sine);
    const auto up_to_edge = [&](size_t column) {
      return volume_at(upper, column) - volume_at(lower, column);
    };
    const auto up_to = [&](double end) {
      const double turns = turns_past(longitude_edges_.front(), end);
      const Place x = locate(longitude_edges_, end - 2 * pi * turns);
      return turns * up_to_edge(columns_) +
             std::lerp(up_to_edge(x.index), up_to_edge(x.index + 1), x.fraction);
    };
    volume += up_to(longitude + reach) - up_to(longitude - reach);
    area += 2 * reach * (upper_sine - lower_sine);
  }
  // Rounding in the differences can leave the sea just below 0.
  return std::max(0.0, volume / area);
}

}  // namespace meltemi::atmosphere::impl
