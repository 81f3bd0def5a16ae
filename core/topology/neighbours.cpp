#include <algorithm>

#include <meltemi/core/topology/neighbours.hpp>
#include <meltemi/layouts/errors.hpp>

namespace meltemi::impl {

std::vector<Neighbours> find_neighbours(const Mesh& mesh, const Halo& halo) {
  const Share share = halo.share;
  const std::vector<Halo::Item> received = halo.all(&Halo::Peer::received);
  const auto stored = [&](int element) {
    if (share.holds(element)) return element - share.first;
    return share.count +
           static_cast<int>(std::ranges::lower_bound(received, element, {}, &Halo::Item::element) -
                            received.begin());
  };
  std::vector<Neighbours> neighbours(share.count);
  for (int h = 0; h < share.count; ++h) {
    const std::vector<int> around = mesh.neighbours(share.first + h);
    if (around.size() > Neighbours::most) throw InputError("An element may have at most eight neighbours.");
    auto& [list, on_border] = neighbours[h];
    std::ranges::fill(list, h);
    std::ranges::transform(around, list, stored);
    on_border = std::ranges::max(list) >= share.count;
  }
  return neighbours;
}

}  // namespace meltemi::impl
