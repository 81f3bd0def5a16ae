#pragma once

#include <meltemi/core/kernels/mappings.hpp>
#include <meltemi/layouts/launch/launches.hpp>

// The mappings in which several threads of a GPU share an element.
namespace meltemi::impl {

/// The longest Offer.
inline constexpr int most_offered = 2;

/// On a GPU a thread holds one row of four nodes in registers, and the rows meet in scratch. Two buffers take
/// turns, so that one barrier is enough for each exchange.
template <class Real>
class TunedRow {
  static constexpr int per_chunk = 16 / sizeof(Real);
  static constexpr int chunks = tuned_nq / per_chunk;
  struct alignas(16) Chunk {
    Real item[per_chunk];
  };

 public:
  static constexpr int capacity = tuned_nq;
  static constexpr int threads = 128;
  static constexpr int resident = sizeof(Real) == 4 ? 4 : 2;  // teams: 128 or 255 registers a thread
  static constexpr std::size_t scratch_per_thread = sizeof(Real) * 2 * most_offered * tuned_nq;
  [[nodiscard]] MELTEMI_INLINE static int rows(const Tables<Real>& /*grid*/) { return tuned_nq; }

  MELTEMI_INLINE TunedRow(const Tables<Real>& grid, const Team<Real>& team, int lanes, int lane, int row)
      : team_(&team), row_(row & (tuned_nq - 1)) {
    MELTEMI_UNROLL
    for (int k = 0; k < tuned_nq; ++k) {
      partner_[k] = reinterpret_cast<Chunk*>(team.scratch) + ((row_ ^ k) * lanes + lane);
      MELTEMI_UNROLL
      for (int kind = 0; kind < 2; ++kind) {
        weight_[kind][k] = grid.derivative[(kind * tuned_nq + row_) * tuned_nq + (row_ ^ k)];
      }
    }
  }

  [[nodiscard]] MELTEMI_INLINE static int nodes() { return tuned_nq * tuned_nq; }
  [[nodiscard]] MELTEMI_INLINE int node(int n) const { return row_ * tuned_nq + n; }
  template <class Function>
  MELTEMI_INLINE static void for_each_node(const Function& function) {
    MELTEMI_UNROLL
    for (int n = 0; n < capacity; ++n) function(n);
  }

  template <int Axis, Derivative Kind, bool Diagonal, class Source, class Term, class Sink>
  MELTEMI_INLINE void along(const Source& source, const Term& term, const Sink& sink) const {
    if constexpr (Axis == 0) {
      along_own_line<Kind, Diagonal>(0, 1, source, term, sink);
    } else {
      using Offered = decltype(source(0));
      const Real* const weight = weight_[static_cast<int>(Kind)];
      const int buffer = (exchanges_++ % 2) * most_offered * chunks;
      Offered own[tuned_nq];
      Real sum[tuned_nq];
      for_each_node([&](int n) {
        own[n] = source(n);
        sum[n] = Diagonal ? weight[0] * term(own[n], own[n]) : Real(-0.0);
      });
      MELTEMI_UNROLL
      for (int c = 0; c < Offered::count * chunks; ++c) {
        Chunk chunk;
        MELTEMI_UNROLL
        for (int i = 0; i < per_chunk; ++i) chunk.item[i] = own[c % chunks * per_chunk + i].item[c / chunks];
        partner_[0][(buffer + c) * threads] = chunk;
      }
      team_->barrier();
      MELTEMI_UNROLL
      for (int k = 1; k < tuned_nq; ++k) {
        Offered other[tuned_nq];
        MELTEMI_UNROLL
        for (int c = 0; c < Offered::count * chunks; ++c) {
          const Chunk chunk = partner_[k][(buffer + c) * threads];
          MELTEMI_UNROLL
          for (int i = 0; i < per_chunk; ++i)
            other[c % chunks * per_chunk + i].item[c / chunks] = chunk.item[i];
        }
        for_each_node([&](int n) { sum[n] += weight[k] * term(own[n], other[n]); });
      }
      for_each_node([&](int n) { sink(n, sum[n]); });
    }
  }

 private:
  const Team<Real>* team_;
  int row_;
  Chunk* partner_[tuned_nq];  // the k-th belongs to row row_ ^ k
  Real weight_[2][tuned_nq];
  mutable int exchanges_ = 0;
};

/// For any other degree a GPU thread holds one node.
template <class Real>
class OneNode {
 public:
  static constexpr int capacity = 1;
  static constexpr int threads = 256;
  static constexpr int resident = 1;
  static constexpr std::size_t scratch_per_thread = sizeof(Real) * 2 * most_offered;
  [[nodiscard]] MELTEMI_INLINE static int rows(const Tables<Real>& grid) { return grid.nodes; }

  MELTEMI_INLINE OneNode(const Tables<Real>& grid, const Team<Real>& team, int lanes, int lane, int row)
      : grid_(&grid), team_(&team), lanes_(lanes), lane_(lane), node_(row) {}

  [[nodiscard]] MELTEMI_INLINE int nodes() const { return grid_->nodes; }
  [[nodiscard]] MELTEMI_INLINE int node(int /*n*/) const { return node_; }
  template <class Function>
  MELTEMI_INLINE static void for_each_node(const Function& function) {
    function(0);
  }

  template <int Axis, Derivative Kind, bool Diagonal, class Source, class Term, class Sink>
  MELTEMI_INLINE void along(const Source& source, const Term& term, const Sink& sink) const {
    Real* const buffer = team_->scratch + (exchanges_++ % 2) * most_offered * threads;
    auto* const offers = reinterpret_cast<decltype(source(0))*>(buffer) + lane_;
    offers[node_ * lanes_] = source(0);
    team_->barrier();
    sink(0, along_any_line<Axis, Kind, Diagonal>(*grid_, node_, offers, lanes_, term));
  }

 private:
  const Tables<Real>* grid_;
  const Team<Real>* team_;
  int lanes_;
  int lane_;
  int node_;
  mutable int exchanges_ = 0;
};

}  // namespace meltemi::impl
