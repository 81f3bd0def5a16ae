#include <algorithm>
#include <utility>

#include <meltemi/core/topology/node_groups.hpp>
#include <meltemi/layouts/errors.hpp>

namespace meltemi::impl {

std::vector<std::size_t> rings_of_copies(const Mesh& mesh, Share share, int nq) {
  const int nodes = nodes_per_element(mesh, nq);
  std::vector<std::pair<std::int64_t, std::size_t>> by_id;
  by_id.reserve(std::size_t{1} * share.count * nodes);
  for (int h = 0; h < share.count; ++h) {
    for (int node = 0; node < nodes; ++node) {
      by_id.emplace_back(mesh.node_id(share.first + h, node % nq, node / nq, nq - 1), by_id.size());
    }
  }
  std::ranges::sort(by_id);
  std::vector<std::size_t> next(by_id.size());
  for (std::size_t k = 0, first = 0; k < by_id.size(); ++k) {
    const bool last = k + 1 == by_id.size() || by_id[k + 1].first != by_id[k].first;
    next[by_id[k].second] = by_id[last ? first : k + 1].second;
    if (last) first = k + 1;
  }
  return next;
}

template <class Real>
std::vector<NodeGroup<Real>> group_nodes(const Mesh& mesh, Share share, int nq,
                                         std::span<const double> areas) {
  constexpr int size = NodeGroup<Real>::size;
  const std::vector<std::size_t> next = rings_of_copies(mesh, share, nq);
  const std::size_t nodes = nodes_per_element(mesh, nq);
  std::vector<NodeGroup<Real>> groups;
  std::array<std::size_t, size + 1> open_group{};  // by count of copies
  std::array<int, size + 1> filled{};

  std::vector<std::size_t> copies;
  for (std::size_t first = 0; first < next.size(); ++first) {
    copies.assign(1, first);
    while (next[copies.back()] > first) copies.push_back(next[copies.back()]);
    if (next[copies.back()] != first) continue;
    if (copies.size() > size) throw InputError("At most four elements may meet at a point of a mesh.");
    double area = 0;
    for (const std::size_t copy : copies) area += areas[copy];

    const int count = static_cast<int>(copies.size());
    const int width = count == 3 ? size : count;
    if (filled[width] == 0) {
      open_group[width] = groups.size();
      groups.push_back({.element = {}, .node = {}, .weight = {}, .copies = width});
    }
    // The point fills all remaining slots; later points overwrite the repeats.
    NodeGroup<Real>& group = groups[open_group[width]];
    for (int slot = filled[width]; slot < size; ++slot) {
      const std::size_t copy = copies[slot % width % count];
      group.element[slot] = static_cast<int>(copy / nodes);
      group.node[slot] = static_cast<int>(copy % nodes);
      group.weight[slot] = slot % width < count ? static_cast<Real>(areas[copy] / area) : Real(0);
    }
    filled[width] = (filled[width] + width) % size;
  }
  return groups;
}

template std::vector<NodeGroup<float>> group_nodes(const Mesh&, Share, int, std::span<const double>);
template std::vector<NodeGroup<double>> group_nodes(const Mesh&, Share, int, std::span<const double>);

}  // namespace meltemi::impl
