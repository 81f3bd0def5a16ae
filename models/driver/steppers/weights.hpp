#pragma once

#include <algorithm>
#include <deque>
#include <type_traits>
#include <vector>

namespace meltemi::driver {
namespace impl {

/// A list that continues with zeros, and grows when one of those is set.
template <class Item>
class Unbounded {
 public:
  /// Zero beyond the end.
  const Item& operator[](std::size_t index) const {
    static const Item zero{};
    return index < items_.size() ? items_[index] : zero;
  }
  /// For writing.
  Item& operator[](std::size_t index) {
    if (index >= items_.size()) items_.resize(index + 1);
    return items_[index];
  }
  /// Of the items that have been given.
  [[nodiscard]] std::size_t size() const { return items_.size(); }
  [[nodiscard]] auto begin() const { return items_.begin(); }
  [[nodiscard]] auto end() const { return items_.end(); }

  bool operator==(const Unbounded& other) const {
    for (std::size_t k = 0; k < std::max(size(), other.size()); ++k) {
      if (!((*this)[k] == other[k])) return false;
    }
    return true;
  }

 protected:
  Unbounded() = default;
  explicit Unbounded(const std::vector<Item>& items) : items_(items.begin(), items.end()) {}

 private:
  std::deque<Item> items_;  // Growing keeps references valid, as in row[3] = row[0].
};

}  // namespace impl

/// A weight for each stage, as in {0.25, 0.25}. Those that are left out are zero.
struct StageWeights : impl::Unbounded<double> {
  /// From numbers.
  template <class... Weights>
    requires(std::is_arithmetic_v<Weights> && ...)
  StageWeights(Weights... weights) : Unbounded(std::vector<double>{static_cast<double>(weights)...}) {}
  /// From a list of them.
  StageWeights(const std::vector<double>& weights) : Unbounded(weights) {}
};

/// Rows of those, as in {{{}, {1}, {0.5, 0.5}}}.
struct Tableau : impl::Unbounded<StageWeights> {
  /// All zero.
  Tableau() = default;
  /// From its rows.
  Tableau(const std::vector<StageWeights>& rows) : Unbounded(rows) {}
};

}  // namespace meltemi::driver
