#pragma once

#include <meltemi/core/fields/inspector.hpp>
#include <meltemi/core/geometry/point.hpp>

// A mapping says which nodes of an element one thread holds, and how it reaches the others. All spectral
// operators use its one operation, along<Axis, Kind, Diagonal>(source, term, sink). That calls source once a
// node, and for each of the thread's nodes m calls
//   sink(m, Σ D[m][l] · term(source(m), source(l))),
// summed over the nodes l on the line through m, and without l = m unless Diagonal.
namespace meltemi::impl {

inline constexpr int tuned_nq = 4;

/// What one node offers to the others on its lines.
template <class LanesT, int Count>
struct Offer {
  using Lanes = LanesT;
  static constexpr int count = Count;
  Lanes item[Count];
};

template <class Real>
struct TunedMatrix {
  Real entry[tuned_nq][tuned_nq]{};

  MELTEMI_INLINE constexpr TunedMatrix(Derivative kind, bool diagonal) {
    const GllRule rule(tuned_nq);
    for (int i = 0; i < tuned_nq; ++i) {
      for (int j = 0; j < tuned_nq; ++j) {
        const double value = kind == Derivative::weak ? rule.weak_derivative(i, j) : rule.derivative[i][j];
        entry[i][j] = i != j || diagonal ? static_cast<Real>(value) : Real(0);
      }
    }
  }
};

/// One line of four nodes, all held by this thread, with the matrix as constants.
template <Derivative Kind, bool Diagonal, class Source, class Term, class Sink>
MELTEMI_INLINE void along_own_line(int first, int step, const Source& source, const Term& term,
                                   const Sink& sink) {
  using Offered = decltype(source(0));
  using Lanes = typename Offered::Lanes;
  constexpr TunedMatrix<typename LaneTraits<Lanes>::Real> matrix(Kind, Diagonal);
  Offered offers[tuned_nq];
  MELTEMI_UNROLL
  for (int l = 0; l < tuned_nq; ++l) offers[l] = source(first + l * step);
  MELTEMI_UNROLL
  for (int m = 0; m < tuned_nq; ++m) {
    Lanes sum(-0.0);  // the one number that a compiler may drop from a sum
    MELTEMI_UNROLL
    for (int l = 0; l < tuned_nq; ++l) {
      if (matrix.entry[m][l] != 0) sum = sum + matrix.entry[m][l] * term(offers[m], offers[l]);
    }
    sink(first + m * step, sum);
  }
}

/// One node's sum for any degree, with the matrix from the tables. Node n's offer is offers[n · pitch].
template <int Axis, Derivative Kind, bool Diagonal, class Real, class Offered, class Term>
MELTEMI_INLINE auto along_any_line(const Tables<Real>& grid, int node, const Offered* offers, int pitch,
                                   const Term& term) {
  const int step = Axis == 0 ? 1 : grid.nq;
  const int m = Axis == 0 ? node % grid.nq : node / grid.nq;
  const Real* const row = grid.derivative + (static_cast<int>(Kind) * grid.nq + m) * grid.nq;
  typename Offered::Lanes sum(0);
  if (Axis == 1 && grid.nodes == grid.nq) return sum;  // nothing varies across a line
  MELTEMI_NO_UNROLL
  for (int l = 0; l < grid.nq; ++l) {
    if (Diagonal || l != m)
      sum = sum + row[l] * term(offers[node * pitch], offers[(node + (l - m) * step) * pitch]);
  }
  return sum;
}

/// A column has one node and nothing to differentiate along.
struct LoneNode {
  static constexpr int capacity = 1;

  [[nodiscard]] MELTEMI_INLINE static int nodes() { return 1; }
  [[nodiscard]] MELTEMI_INLINE static int node(int /*n*/) { return 0; }
  template <class Function>
  MELTEMI_INLINE static void for_each_node(const Function& function) {
    function(0);
  }
  template <int Axis, Derivative Kind, bool Diagonal, class Source, class Term, class Sink>
  MELTEMI_INLINE void along(const Source& /*source*/, const Term& /*term*/, const Sink& sink) const {
    sink(0, typename std::invoke_result_t<Source, int>::Lanes(0));
  }
};

/// A thread holds the whole element: on a CPU always, and on a GPU in light kernels.
struct WholeTunedElement {
  static constexpr int capacity = tuned_nq * tuned_nq;

  [[nodiscard]] MELTEMI_INLINE static int nodes() { return capacity; }
  [[nodiscard]] MELTEMI_INLINE static int node(int n) { return n; }
  template <class Function>
  MELTEMI_INLINE static void for_each_node(const Function& function) {
    MELTEMI_UNROLL_ON_GPU
    for (int n = 0; n < capacity; ++n) function(n);
  }
  template <int Axis, Derivative Kind, bool Diagonal, class Source, class Term, class Sink>
  MELTEMI_INLINE void along(const Source& source, const Term& term, const Sink& sink) const {
    MELTEMI_UNROLL_ON_GPU
    for (int line = 0; line < tuned_nq; ++line) {
      along_own_line<Kind, Diagonal>(Axis == 0 ? line * tuned_nq : line, Axis == 0 ? 1 : tuned_nq, source,
                                     term, sink);
    }
  }
};

/// The same for any degree, and on a line: one instantiation serves them all.
template <class Real>
struct WholeElement {
  static constexpr int capacity = GllRule::max_points * GllRule::max_points;
  const Tables<Real>* grid;

  [[nodiscard]] MELTEMI_INLINE int nodes() const { return grid->nodes; }
  [[nodiscard]] MELTEMI_INLINE static int node(int n) { return n; }
  template <class Function>
  MELTEMI_INLINE void for_each_node(const Function& function) const {
    int n = 0;
    do {  // shows the compiler that there is at least one
      function(n);
    } while (++n < grid->nodes);
  }
  template <int Axis, Derivative Kind, bool Diagonal, class Source, class Term, class Sink>
  MELTEMI_INLINE void along(const Source& source, const Term& term, const Sink& sink) const {
    decltype(source(0)) offers[capacity];
    for_each_node([&](int n) { offers[n] = source(n); });
    for_each_node([&](int n) { sink(n, along_any_line<Axis, Kind, Diagonal>(*grid, n, offers, 1, term)); });
  }
};

/// Holds no nodes: a kernel runs through it once on the host, to show which fields it uses.
struct Rehearsal {
  static constexpr int capacity = 1;
  Inspector* inspector;

  [[nodiscard]] MELTEMI_INLINE static int nodes() { return 0; }
  [[nodiscard]] MELTEMI_INLINE static int node(int /*n*/) { return 0; }
  template <class Function>
  MELTEMI_INLINE static void for_each_node(const Function& /*function*/) {}
  template <int Axis, Derivative Kind, bool Diagonal, class Source, class Term, class Sink>
  MELTEMI_INLINE void along(const Source& /*source*/, const Term& /*term*/, const Sink& /*sink*/) const {}
};

}  // namespace meltemi::impl
