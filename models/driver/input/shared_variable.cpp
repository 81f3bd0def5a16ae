#include <array>
#include <cmath>
#include <functional>
#include <numbers>

#include <meltemi/core/quadrature/gll.hpp>
#include <meltemi/layouts/errors.hpp>
#include <meltemi/layouts/ranks/link.hpp>
#include <meltemi/models/driver/input/shared_variable.hpp>

namespace meltemi::driver::impl {
namespace {

/// The copies of a node differ in their last bits, which could give them different categories.
Coordinates rounded(const Coordinates& place) {
  constexpr double step = std::numbers::pi / 180 * 1e-7;
  const double east = std::round(place[0] / step), half_turn = std::round(std::numbers::pi / step);
  return {(east == -half_turn ? half_turn : east) * step, std::round(place[1] / step) * step};
}

std::vector<Coordinates> own_places(const InputSource& source, const ColumnLayout& layout) {
  const auto refuse = [&](const std::string& problem) {
    throw InputError("The input file " + source.file.string() + " cannot be read onto this grid: " + problem);
  };
  const Share& share = layout.share;
  if (layout.mesh == nullptr) {
    if (std::ssize(source.places) != layout.elements) {
      refuse("it has " + std::to_string(layout.elements) + " columns, so give as many `places`, not " +
             std::to_string(source.places.size()) + ".");
    }
    return {source.places.begin() + share.first, source.places.begin() + share.first + share.count};
  }
  const int nodes = meltemi::impl::nodes_per_element(*layout.mesh, layout.nq);
  if (std::isinf(layout.mesh->radius())) {
    if (source.places.size() != 1) refuse("it is a plane, so give the one place where it lies in `places`.");
    return std::vector<Coordinates>(std::size_t{1} * nodes * share.count, source.places.front());
  }
  if (!source.places.empty()) refuse("a sphere has its own places, so leave out `places`.");
  return places_of(layout);
}

}  // namespace

std::vector<Coordinates> places_of(const ColumnLayout& layout) {
  std::vector<Coordinates> places;
  if (layout.mesh == nullptr) {
    for (int k = 0; k < layout.share.count; ++k)
      places.push_back({static_cast<double>(layout.share.first + k), 0});
    return places;
  }
  const Mesh& mesh = *layout.mesh;
  const meltemi::impl::GllRule rule(layout.nq);
  for (int element = layout.share.first; element < layout.share.first + layout.share.count; ++element) {
    for (int node = 0; node < meltemi::impl::nodes_per_element(mesh, layout.nq); ++node) {
      const Coordinates place =
          mesh.at({element, {rule.node[node % layout.nq], rule.node[node / layout.nq]}}).coordinates;
      places.push_back(std::isinf(mesh.radius()) ? place : rounded(place));
    }
  }
  return places;
}

void on_all_ranks(const Communicator& ranks, const std::function<void()>& work) {
  if (ranks.size() == 1) return work();
  std::array<char, 1024> message{};
  try {
    work();
  } catch (const InputError& error) {
    std::string_view(error.what()).copy(message.data(), message.size() - 1);
  }
  if (meltemi::impl::on_any_rank(ranks, message[0] != 0 ? 1 : 0) == 0) return;
  for (const auto& each : meltemi::impl::from_each_rank(ranks, message)) {
    if (each[0] != 0) throw InputError(each.data());
  }
}

SharedVariable::SharedVariable(const InputSource& source, const ColumnLayout& layout,
                               const Communicator& ranks)
    : ranks_(ranks) {
  on_all_ranks(ranks, [&] { file_.emplace(source, own_places(source, layout)); });
}

void SharedVariable::require(LevelKind kind) const {
  const LevelKind found = file_->level_kind();
  if (found == kind) return;
  file_->refuse(found == LevelKind::none     ? "has no levels. Read it onto a surface, with read()."
                : found == LevelKind::height ? "lies on heights. Read it onto centres or faces, with read()."
                                             : "lies on pressure levels. Use read_at_pressure().");
}

LonLatVariable::Bracket SharedVariable::bracket(std::optional<double> seconds) const {
  if (!seconds && file_->varies_in_time()) file_->refuse("varies in time. Give InputData::read() the time.");
  return file_->bracket(seconds.value_or(0));
}

std::vector<double> SharedVariable::read(std::size_t record) const {
  std::vector<double> values;
  on_all_ranks(ranks_, [&] { values = file_->read(record); });
  return values;
}

}  // namespace meltemi::driver::impl
