#include <algorithm>

#include <meltemi/core/topology/neighbours.hpp>
#include <meltemi/core/topology/node_groups.hpp>

namespace meltemi::impl {

std::vector<Neighbours> find_neighbours(const Mesh& mesh, Share share) {
  // The nodes of degree 1 are the corners.
  const std::size_t corners = nodes_per_element(mesh, 2);
  const std::vector<std::size_t> next = rings_of_copies(mesh, share, 2);
  std::vector<Neighbours> neighbours(share.count);
  for (int h = 0; h < share.count; ++h) {
    auto& list = neighbours[h].element;
    std::ranges::fill(list, h);
    int count = 0;
    for (std::size_t corner = h * corners; corner < (h + 1) * corners; ++corner) {
      for (std::size_t copy = next[corner]; copy != corner; copy = next[copy]) {
        const int other = static_cast<int>(copy / corners);
        if (other != h && std::ranges::count(list, other) == 0) list[count++] = other;
      }
    }
  }
  return neighbours;
}

}  // namespace meltemi::impl
