#include <algorithm>
#include <map>
#include <utility>

#include <meltemi/core/topology/node_groups.hpp>
#include <meltemi/layouts/errors.hpp>

namespace meltemi::impl {
namespace {

// For each node, the next with the same id, in a ring that rises except where it closes.
std::vector<std::size_t> rings_of_copies(std::vector<std::pair<std::int64_t, std::size_t>> by_id) {
  std::ranges::sort(by_id);
  std::vector<std::size_t> next(by_id.size());
  for (std::size_t k = 0, first = 0; k < by_id.size(); ++k) {
    const bool last = k + 1 == by_id.size() || by_id[k + 1].first != by_id[k].first;
    next[by_id[k].second] = by_id[last ? first : k + 1].second;
    if (last) first = k + 1;
  }
  return next;
}

/// Puts points with the same count of copies together. A compiler may round the two halves of a group
/// differently, so points on edges pair only with those of the same two elements: no partition parts them.
template <class Real>
class Grouper {
  static constexpr int size = NodeGroup<Real>::size;

 public:
  Grouper(const Halo& halo, std::span<const double> areas)
      : share_(halo.share), received_(halo.all(&Halo::Peer::received)), areas_(areas), nodes_(halo.nodes) {}

  void add(std::span<const std::size_t> copies) {
    if (copies.size() > size) throw InputError("At most four elements may meet at a point of a mesh.");
    double area = 0;
    for (const std::size_t copy : copies) area += areas_[copy];

    const int count = static_cast<int>(copies.size());
    const int width = count == 3 ? size : count;
    const Kind kind = width == 2 ? Kind{width, element_of(copies[0]), element_of(copies[1])} : Kind{width};
    const auto [open, is_new] = open_.try_emplace(kind, OpenGroup{groups_.size(), 0});
    if (is_new) groups_.push_back({.element = {}, .node = {}, .weight = {}, .copies = width});
    auto& [index, filled] = open->second;
    // The point fills all remaining slots; later points overwrite the repeats.
    NodeGroup<Real>& group = groups_[index];
    for (int slot = filled; slot < size; ++slot) {
      const std::size_t copy = copies[slot % width % count];
      group.element[slot] = static_cast<int>(copy / nodes_);
      group.node[slot] = static_cast<int>(copy % nodes_);
      group.weight[slot] = slot % width < count ? static_cast<Real>(areas_[copy] / area) : Real(0);
    }
    filled += width;
    if (filled == size) open_.erase(open);
  }

  [[nodiscard]] const std::vector<NodeGroup<Real>>& groups() const { return groups_; }

 private:
  using Kind = std::array<int, 3>;
  struct OpenGroup {
    std::size_t index;
    int filled;
  };

  [[nodiscard]] int element_of(std::size_t copy) const {
    const std::size_t own = share_.count * nodes_;
    return copy < own ? share_.first + static_cast<int>(copy / nodes_) : received_[copy - own].element;
  }

  Share share_;
  std::vector<Halo::Item> received_;
  std::span<const double> areas_;
  std::size_t nodes_;
  std::vector<NodeGroup<Real>> groups_;
  std::map<Kind, OpenGroup> open_;
};

}  // namespace

void for_each_point(const Mesh& mesh, const Halo& halo, int nq,
                    const std::function<void(std::span<const std::size_t>)>& visit) {
  const std::vector<Halo::Item> received = halo.all(&Halo::Peer::received);
  const std::size_t own = std::size_t{1} * halo.share.count * halo.nodes;
  const std::size_t before = std::ranges::count_if(
      received, [&](const Halo::Item& item) { return item.element < halo.share.first; });

  // In the order of the mesh, those of lower ranks come before this rank's own.
  std::vector<std::pair<std::int64_t, std::size_t>> ids;
  ids.reserve(own + received.size());
  const auto list = [&](int element, int node) {
    ids.emplace_back(mesh.node_id(element, node % nq, node / nq, nq - 1), ids.size());
  };
  for (const auto& [element, node] : std::span(received).first(before)) list(element, node);
  for (int element = halo.share.first; halo.share.holds(element); ++element) {
    for (int node = 0; node < halo.nodes; ++node) list(element, node);
  }
  for (const auto& [element, node] : std::span(received).subspan(before)) list(element, node);
  const auto stored = [&](std::size_t k) {
    return k < before ? own + k : (k < before + own ? k - before : k);
  };

  const std::vector<std::size_t> next = rings_of_copies(std::move(ids));
  std::vector<std::size_t> copies;
  for (std::size_t first = 0; first < next.size(); ++first) {
    copies.assign(1, first);
    while (next[copies.back()] > first) copies.push_back(next[copies.back()]);
    if (next[copies.back()] != first) continue;
    std::ranges::transform(copies, copies.begin(), stored);
    visit(copies);
  }
}

template <class Real>
GroupsOfNodes<std::vector<NodeGroup<Real>>> group_nodes(const Mesh& mesh, const Halo& halo, int nq,
                                                        std::span<const double> areas) {
  const std::size_t own = std::size_t{1} * halo.share.count * halo.nodes;
  const Grouper<Real> empty(halo, areas);
  GroupsOfNodes<Grouper<Real>> all{empty, empty, empty, empty};
  for_each_point(mesh, halo, nq, [&](std::span<const std::size_t> copies) {
    if (std::ranges::max(copies) < own) {
      all.interior.add(copies);
      if (copies.size() > 1) all.shared_interior.add(copies);
      return;
    }
    all.border.add(copies);
    for (const std::size_t& copy : copies) {
      if (copy < own) all.own_border.add({&copy, 1});
    }
  });
  return {all.interior.groups(), all.shared_interior.groups(), all.border.groups(), all.own_border.groups()};
}

template GroupsOfNodes<std::vector<NodeGroup<float>>> group_nodes(const Mesh&, const Halo&, int,
                                                                  std::span<const double>);
template GroupsOfNodes<std::vector<NodeGroup<double>>> group_nodes(const Mesh&, const Halo&, int,
                                                                   std::span<const double>);

}  // namespace meltemi::impl
