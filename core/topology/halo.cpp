#include <map>
#include <set>

#include <meltemi/core/topology/halo.hpp>

namespace meltemi::impl {
namespace {

using Items = std::vector<Halo::Item>;

// The nodes of `elements` that have a copy in `others`.
Items shared_nodes(const Mesh& mesh, int nq, const Items& elements, const Items& others) {
  const int nodes = nodes_per_element(mesh, nq);
  const auto id = [&](int element, int node) { return mesh.node_id(element, node % nq, node / nq, nq - 1); };
  std::set<std::int64_t> wanted;
  for (const Halo::Item& other : others) {
    for (int node = 0; node < nodes; ++node) wanted.insert(id(other.element, node));
  }
  Items shared;
  for (const Halo::Item& each : elements) {
    for (int node = 0; node < nodes; ++node) {
      if (wanted.contains(id(each.element, node))) shared.push_back({each.element, node});
    }
  }
  return shared;
}

}  // namespace

Items Halo::all(Items Peer::* list) const {
  Items items;
  for (const Peer& peer : peers) items.insert(items.end(), (peer.*list).begin(), (peer.*list).end());
  return items;
}

int Halo::stored_elements() const {
  return share.count + (static_cast<int>(all(&Peer::received).size()) + nodes - 1) / nodes;
}

Halo halo_of_elements(const Mesh& mesh, int parts, int part) {
  Halo halo{share_of(mesh.elements(), parts, part)};
  if (parts == 1) return halo;
  struct Border {
    std::set<int> own, theirs;
  };
  std::map<int, Border> by_rank;
  for (int element = halo.share.first; halo.share.holds(element); ++element) {
    for (const int other : mesh.neighbours(element)) {
      if (halo.share.holds(other)) continue;
      Border& border = by_rank[owner_of(mesh.elements(), parts, other)];
      border.own.insert(element);
      border.theirs.insert(other);
    }
  }
  for (const auto& [rank, border] : by_rank) {
    Halo::Peer& peer = halo.peers.emplace_back(Halo::Peer{rank});
    for (const int element : border.own) peer.sent.push_back({element, 0});
    for (const int element : border.theirs) peer.received.push_back({element, 0});
  }
  return halo;
}

Halo halo_of_nodes(const Mesh& mesh, int parts, int part, int nq) {
  Halo halo = halo_of_elements(mesh, parts, part);
  halo.nodes = nodes_per_element(mesh, nq);
  for (Halo::Peer& peer : halo.peers) {
    peer = {peer.rank, shared_nodes(mesh, nq, peer.sent, peer.received),
            shared_nodes(mesh, nq, peer.received, peer.sent)};
  }
  return halo;
}

}  // namespace meltemi::impl
