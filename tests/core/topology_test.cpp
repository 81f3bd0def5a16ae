#include <map>
#include <set>

#include <gmock/gmock.h>

#include <meltemi/core/meshes/cubed_sphere.hpp>
#include <meltemi/core/meshes/line.hpp>
#include <meltemi/core/meshes/rectangle.hpp>
#include <meltemi/core/topology/node_groups.hpp>

namespace meltemi::tests {
namespace {

using impl::Halo;

std::vector<std::shared_ptr<Mesh>> meshes() {
  std::vector<std::shared_ptr<Mesh>> all;
  for (const int count : {1, 2, 3, 5}) {
    all.push_back(std::make_shared<CubedSphere>(1, count));
    for (const bool periodic : {true, false}) {
      all.push_back(std::make_shared<Line>(Interval{1, count, periodic}));
      for (const int rows : {1, 2, 7})
        all.push_back(std::make_shared<Rectangle>(Interval{1, count, periodic}, Interval{1, rows}));
    }
  }
  return all;
}

using Node = std::pair<int, int>;

/// By a search through the whole mesh.
std::map<std::int64_t, std::vector<Node>> copies_by_id(const Mesh& mesh, int nq) {
  std::map<std::int64_t, std::vector<Node>> copies;
  for (int element = 0; element < mesh.elements(); ++element) {
    for (int node = 0; node < impl::nodes_per_element(mesh, nq); ++node)
      copies[mesh.node_id(element, node % nq, node / nq, nq - 1)].emplace_back(element, node);
  }
  return copies;
}

std::vector<Node> as_nodes(const std::vector<Halo::Item>& items) {
  std::vector<Node> nodes;
  for (const auto& [element, node] : items) nodes.emplace_back(element, node);
  return nodes;
}

TEST(TopologyProperty, NeighboursAreTheElementsThatShareANode) {
  for (const auto& mesh : meshes()) {
    std::vector<std::set<int>> expected(mesh->elements());
    for (const auto& [id, copies] : copies_by_id(*mesh, 2)) {
      for (const Node& one : copies) {
        for (const Node& other : copies) expected[one.first].insert(other.first);
      }
    }
    for (int element = 0; element < mesh->elements(); ++element) {
      const std::vector<int> listed = mesh->neighbours(element);
      std::set<int> found(listed.begin(), listed.end());
      found.insert(element);
      ASSERT_EQ(found, expected[element]) << mesh->description() << ", element " << element;
    }
  }
}

TEST(TopologyProperty, EachRankSendsWhatItsPeersExpect) {
  for (const auto& mesh : meshes()) {
    for (const int parts : {2, 3, 7, 16}) {
      std::map<Node, std::vector<Node>> sent, received;
      for (int part = 0; part < parts; ++part) {
        for (const Halo::Peer& peer : impl::halo_of_nodes(*mesh, parts, part, 3).peers) {
          sent[{part, peer.rank}] = as_nodes(peer.sent);
          received[{peer.rank, part}] = as_nodes(peer.received);
        }
      }
      ASSERT_EQ(sent, received) << mesh->description() << " in " << parts;
    }
  }
}

TEST(TopologyProperty, EachRankSeesAllCopiesOfItsPointsInTheOrderOfTheMesh) {
  for (const auto& mesh : meshes()) {
    const auto whole = copies_by_id(*mesh, 3);
    for (const int parts : {1, 2, 3, 7, 16}) {
      for (int part = 0; part < parts; ++part) {
        const Halo halo = impl::halo_of_nodes(*mesh, parts, part, 3);
        std::vector<Node> stored;
        for (int k = 0; k < halo.share.count * halo.nodes; ++k)
          stored.emplace_back(halo.share.first + k / halo.nodes, k % halo.nodes);
        for (const Node& node : as_nodes(halo.all(&Halo::Peer::received))) stored.push_back(node);

        std::multiset<std::vector<Node>> found, expected;
        impl::for_each_point(*mesh, halo, 3, [&](std::span<const std::size_t> copies) {
          std::vector<Node> nodes;
          for (const std::size_t copy : copies) nodes.push_back(stored.at(copy));
          found.insert(nodes);
        });
        for (const auto& [id, copies] : whole) {
          if (std::ranges::any_of(copies, [&](const Node& node) { return halo.share.holds(node.first); }))
            expected.insert(copies);
        }
        ASSERT_EQ(found, expected) << mesh->description() << ", part " << part << " of " << parts;
      }
    }
  }
}

TEST(TopologyUnit, AShareOfAHugeMeshIsFoundWithoutTheRest) {
  const CubedSphere mesh(1, 8192);
  // An aligned square of 16 by 16 elements inside a panel.
  const Halo halo = impl::halo_of_nodes(mesh, mesh.elements() / 256, 100'002, 4);
  EXPECT_EQ(halo.peers.size(), 8);
  EXPECT_EQ(halo.all(&Halo::Peer::received).size(), 4 * 16 * 4 + 4);
}

}  // namespace
}  // namespace meltemi::tests
