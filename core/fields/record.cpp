#include <algorithm>

#include <meltemi/core/fields/record.hpp>
#include <meltemi/layouts/errors.hpp>

namespace meltemi::impl {

Contents::Contents(int components, std::function<void(int, int)> clear)
    : states_(components, State::zeros), clear_(std::move(clear)) {}

void Contents::discard() {
  if (exposed_) return clear_(0, static_cast<int>(states_.size()));
  std::ranges::replace(states_, State::values, State::discarded);
}

void Contents::settle() {
  for (auto first = states_.begin(); first != states_.end();) {
    first = std::find(first, states_.end(), State::discarded);
    const auto last =
        std::find_if(first, states_.end(), [](State state) { return state != State::discarded; });
    if (last != first) clear_(static_cast<int>(first - states_.begin()), static_cast<int>(last - first));
    first = std::fill_n(first, last - first, State::zeros);
  }
}

void Contents::before_read(int first, int count) {
  if (std::count(states_.begin() + first, states_.begin() + first + count, State::discarded) > 0) settle();
}

void Contents::before_write(int first, int count, bool at_all_points) {
  if (!at_all_points) before_read(first, count);
  std::fill_n(states_.begin() + first, count, State::values);
}

void Contents::expose() {
  settle();
  exposed_ = true;
}

template <class Real>
Recorded::Recorded(const std::string& name, const GridData<Real>& grid, const Numbers<Real>& numbers)
    : record{name,
             &grid.identity,
             grid.shared_from_this(),
             numbers.strided.data,
             numbers.strided.component_stride * sizeof(Real),
             numbers.components,
             std::make_shared<Contents>(numbers.components,
                                        [numbers, context = grid.context](int first, int count) {
                                          numbers.some_components(first, count).clear(context);
                                        })} {}

template Recorded::Recorded(const std::string&, const GridData<float>&, const Numbers<float>&);
template Recorded::Recorded(const std::string&, const GridData<double>&, const Numbers<double>&);

Recorded::Recorded(const FieldRecord& its_record) : record(its_record) {}

Recorded::~Recorded() = default;

std::string Recorded::subject() const { return record.name; }

std::vector<std::string> numbered(const std::string& name, int count) {
  if (count < 0) throw InputError("'" + name + "' cannot have " + std::to_string(count) + " members.");
  std::vector<std::string> names;
  names.reserve(count);
  for (int k = 0; k < count; ++k) names.push_back(name + " " + std::to_string(k));
  return names;
}

int levels_of(const FieldUse& use) {
  if (use.position == Position::none) return 1;
  return use.record->identity->cells + (use.position == Position::face ? 1 : 0);
}

int first_component(const FieldUse& use) {
  const auto offset = static_cast<const char*>(use.data) - static_cast<const char*>(use.record->origin);
  return static_cast<int>(offset / use.record->component_bytes % use.record->components);
}

bool overlap(const FieldUse& a, const FieldUse& b) {
  return a.record->origin == b.record->origin && first_component(a) < first_component(b) + b.components &&
         first_component(b) < first_component(a) + a.components;
}

void before_read(const FieldUse& use) {
  use.record->contents->before_read(first_component(use), use.components);
}

void before_write(const FieldUse& use) {
  const ViewPlace& place = use.record->place;
  use.record->contents->before_write(first_component(use), use.components,
                                     place.level < 0 && place.element < 0);
}

}  // namespace meltemi::impl
