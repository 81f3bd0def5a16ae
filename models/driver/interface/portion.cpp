#include <algorithm>
#include <cstring>

#include <meltemi/layouts/ranks/link.hpp>
#include <meltemi/models/driver/interface/portion.hpp>

namespace meltemi::driver::impl {
namespace {

struct IndexedValue {
  std::size_t index;
  double value;
};

std::size_t index_of(const Portion& portion, std::size_t k) {
  const std::size_t in_layer = k % portion.count;
  return k / portion.count * portion.layer + (portion.scattered
                                                  ? static_cast<std::size_t>((*portion.scattered)[in_layer])
                                                  : portion.first + in_layer);
}

}  // namespace

std::vector<double> own_part(const Portion& portion, std::span<const double> whole) {
  std::vector<double> own(whole.size() / portion.layer * portion.count);
  for (std::size_t k = 0; k < own.size(); ++k) own[k] = whole[index_of(portion, k)];
  return own;
}

void collect(const Communicator& ranks, std::size_t size, const Portion& portion, std::span<const double> own,
             const PieceTaker& take) {
  if (ranks.size() == 1 || portion.layer == 0) {
    if (ranks.rank() == 0) take(0, own);
    return;
  }
  std::vector<IndexedValue> entries;
  std::size_t next = 0;
  for (std::size_t first = 0; first < size; first += piece_size) {
    entries.clear();
    for (; next < own.size() && index_of(portion, next) < first + piece_size; ++next)
      entries.push_back({index_of(portion, next), own[next]});
    const std::vector<std::byte> all = link_of(ranks)->gather(std::as_bytes(std::span(entries)));
    if (ranks.rank() != 0) continue;
    std::vector<double> piece(std::min(piece_size, size - first));
    for (std::size_t at = 0; at < all.size(); at += sizeof(IndexedValue)) {
      IndexedValue entry{};
      std::memcpy(&entry, &all[at], sizeof(entry));
      piece[entry.index - first] = entry.value;
    }
    take(first, piece);
  }
}

}  // namespace meltemi::driver::impl
