#include <cmath>

#include <meltemi/models/driver/input/gaps.hpp>

namespace meltemi::driver::impl {

void fill_gaps(std::vector<double>& values, std::size_t columns, bool is_periodic) {
  const auto for_each_neighbour = [&](std::size_t point, const auto& visit) {
    const std::size_t column = point % columns, row_start = point - column;
    if (is_periodic || column > 0) visit(row_start + (column + columns - 1) % columns);
    if (is_periodic || column + 1 < columns) visit(row_start + (column + 1) % columns);
    if (point >= columns) visit(point - columns);
    if (point + columns < values.size()) visit(point + columns);
  };
  std::vector<bool> is_reached(values.size());
  std::vector<std::size_t> ring;
  for (std::size_t point = 0; point < values.size(); ++point) {
    is_reached[point] = !std::isnan(values[point]);
    if (is_reached[point]) ring.push_back(point);
  }
  while (!ring.empty()) {
    std::vector<std::size_t> next;
    for (const std::size_t point : ring) {
      for_each_neighbour(point, [&](std::size_t other) {
        if (!is_reached[other]) next.push_back(other);
        is_reached[other] = true;
      });
    }
    std::vector<double> means;
    for (const std::size_t point : next) {
      double sum = 0, count = 0;
      for_each_neighbour(point, [&](std::size_t other) {
        if (std::isnan(values[other])) return;
        sum += values[other];
        ++count;
      });
      means.push_back(sum / count);
    }
    for (std::size_t k = 0; k < next.size(); ++k) values[next[k]] = means[k];
    ring = std::move(next);
  }
}

}  // namespace meltemi::driver::impl
