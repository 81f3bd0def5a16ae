#include <algorithm>
#include <functional>
#include <limits>
#include <numeric>
#include <utility>

#include <meltemi/models/driver/input/node_reader.hpp>

namespace meltemi::driver::impl {
namespace {

using std::size_t;

constexpr size_t most_values_per_read = size_t{1} << 22;
constexpr size_t widest_bridged_gap = 32;  // Reading so many values for nothing costs less than another call.

}  // namespace

NodeReader::NodeReader(const NetcdfFile& file, const Axes& axes, const std::vector<GridNode>& nodes)
    : file_(file),
      axes_(axes),
      unpack_(file, axes.field.variable),
      outer_position_(std::min(axes.field.longitude.position, axes.field.latitude.position)),
      inner_position_(std::max(axes.field.longitude.position, axes.field.latitude.position)),
      node_count_(nodes.size()) {
  const bool by_rows = outer_position_ == axes.field.latitude.position;
  std::vector<Point> points;
  for (const auto& [row, column] : nodes)
    points.push_back({by_rows ? row : column, by_rows ? column : row, points.size()});

  // A compressed chunk is unpacked again for each read that touches it, so a box takes in a chunk's lines.
  const std::vector<size_t> chunk = file.chunk_shape(axes.field.variable);
  const size_t line_length = file.shape(axes.field.variable)[inner_position_];
  const size_t lines = std::min(chunk[outer_position_], 1 + most_values_per_read / line_length);
  const size_t widest_gap = std::max(widest_bridged_gap, chunk[inner_position_]);
  std::ranges::sort(points, {},
                    [&](const Point& point) { return std::pair(point.outer / lines, point.inner); });
  for (const Point& point : points) {
    if (boxes_.empty() || boxes_.back().first_outer / lines != point.outer / lines ||
        point.inner - boxes_.back().points.back().inner > widest_gap) {
      boxes_.push_back({point.outer, point.outer, {}});
    }
    Box& box = boxes_.back();
    box.first_outer = std::min(box.first_outer, point.outer);
    box.last_outer = std::max(box.last_outer, point.outer);
    box.points.push_back(point);
  }
}

std::vector<std::vector<double>> NodeReader::read(size_t record) const {
  const size_t level_count = length_of(axes_.level), rank = file_.dimensions(axes_.field.variable).size();
  std::vector<std::vector<double>> layers(level_count, std::vector<double>(node_count_));
  std::vector<size_t> start(rank, 0), count(rank, 1);
  if (axes_.time) start[axes_.time->position] = record;
  const auto stride = [&](size_t position) {
    return std::accumulate(count.begin() + static_cast<std::ptrdiff_t>(position) + 1, count.end(), size_t{1},
                           std::multiplies{});
  };
  std::vector<double> stored;
  for (const Box& box : boxes_) {
    const size_t first_inner = box.points.front().inner;
    start[outer_position_] = box.first_outer;
    count[outer_position_] = box.last_outer - box.first_outer + 1;
    start[inner_position_] = first_inner;
    count[inner_position_] = box.points.back().inner - first_inner + 1;
    const size_t levels_per_read =
        std::max<size_t>(1, most_values_per_read / (count[outer_position_] * count[inner_position_]));
    for (size_t first_level = 0; first_level < level_count; first_level += levels_per_read) {
      const size_t levels = std::min(levels_per_read, level_count - first_level);
      if (axes_.level) {
        start[axes_.level->position] = first_level;
        count[axes_.level->position] = levels;
      }
      file_.read_box(axes_.field.variable, start, count, stored);
      const size_t level_stride = axes_.level ? stride(axes_.level->position) : 0;
      const size_t outer_stride = stride(outer_position_), inner_stride = stride(inner_position_);
      for (size_t k = 0; k < levels; ++k) {
        for (const Point& point : box.points) {
          const size_t at = k * level_stride + (point.outer - box.first_outer) * outer_stride +
                            (point.inner - first_inner) * inner_stride;
          layers[first_level + k][point.node] =
              unpack_(stored[at]).value_or(std::numeric_limits<double>::quiet_NaN());
        }
      }
    }
  }
  return layers;
}

}  // namespace meltemi::driver::impl
