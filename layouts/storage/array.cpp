#include <limits>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/layouts/launch/launches.hpp>
#include <meltemi/layouts/storage/array.hpp>
#include <meltemi/layouts/storage/buffer.hpp>

namespace meltemi::impl {
namespace {

// Moves numbers between an array and a dense list of whole values.
template <class Real>
struct Transfer {
  Strided<Real> array;
  Real* dense;
  Extents extents;
  int components;
  bool to_dense;

  MELTEMI_INLINE void operator()(int v, int node, int h) const {
    Real* const value = dense + ((std::int64_t{h} * extents.nodes + node) * extents.levels + v) * components;
    for (int f = 0; f < components; ++f) {
      if (to_dense) {
        value[f] = array(v, node, f, h);
      } else {
        array(v, node, f, h) = value[f];
      }
    }
  }
};

template <class Real>
struct Copy {
  Strided<Real> to;
  Strided<Real> from;
  int components;

  MELTEMI_INLINE void operator()(int v, int node, int h) const {
    for (int f = 0; f < components; ++f) to(v, node, f, h) = from(v, node, f, h);
  }
};

template <class Real>
struct Clear {
  Strided<Real> array;
  int nodes;
  int levels;

  MELTEMI_INLINE void operator()(int v, int row, int h) const {
    store_lanes(&array(v, row % nodes, row / nodes, h), NativeLanes<Real>(0), levels - v);
  }
};

template <class Real>
std::size_t dense_bytes(const Numbers<Real>& numbers) {
  return numbers.extents.points() * numbers.components * sizeof(Real);
}

template <class Real>
void transfer(const Numbers<Real>& numbers, void* dense, bool to_dense) {
  const Extents& extents = numbers.extents;
  for_each_tile<Real>(
      Context(Communicator()), {"transfer"}, {extents.levels, extents.nodes, extents.elements},
      Transfer<Real>{numbers.strided, static_cast<Real*>(dense), extents, numbers.components, to_dense});
}

}  // namespace

void check_index(const char* what, int index, int count) {
  if (index >= 0 && index < count) return;
  throw InputError("There is no " + std::string(what) + " " + std::to_string(index) + ": choose from 0 to " +
                   std::to_string(count - 1) + ".");
}

Extents checked_shape(Extents extents, bool has_levels, bool has_nodes, int stored_elements) {
  if (extents.levels < 1 || extents.nodes < 1 || extents.elements < (stored_elements > 0 ? 0 : 1)) {
    throw InputError("An array needs at least one level, one node and one element.");
  }
  if (!has_levels && extents.levels != 1) throw InputError("An IJFH array has one level.");
  if (!has_nodes && extents.nodes != 1) throw InputError("A VF array has one node.");
  return extents;
}

template <class Real>
Numbers<Real> Numbers<Real>::allocate(const std::string& name, Extents extents, int components,
                                      int stored_elements) {
  const std::int64_t per_element = (std::int64_t{extents.levels} + 8) * extents.nodes * components;
  if (per_element > std::numeric_limits<int>::max() / 8) {
    throw InputError("One element of '" + name + "' would hold more than 2^28 numbers.");
  }
  const auto memory = impl::allocate(name, size_for(extents, components, stored_elements) * sizeof(Real));
  Numbers result = over(static_cast<Real*>(memory.get()), extents, components, stored_elements);
  result.memory = memory;
  return result;
}

template <class Real>
std::size_t Numbers<Real>::size_for(Extents extents, int components, int stored_elements) {
  return std::size_t{1} * padded_levels(extents.levels) * extents.nodes * components *
             std::max(extents.elements, stored_elements) +
         std::size_t{2} * guard_numbers;
}

template <class Real>
Numbers<Real> Numbers<Real>::over(Real* memory, Extents extents, int components, int stored_elements) {
  Numbers result{.memory = {}, .strided = {}, .extents = extents, .components = components};
  Strided<Real>& strided = result.strided;
  strided.node_stride = padded_levels(extents.levels);
  strided.component_stride = strided.node_stride * extents.nodes;
  const std::int64_t element_size = std::int64_t{strided.component_stride} * components;
  const int stored = std::max(extents.elements, stored_elements);
  strided.element_bytes = stored > 1 ? static_cast<int>(element_size * sizeof(Real)) : 0;
  strided.data = memory + guard_numbers;
#ifdef MELTEMI_BOUNDS_CHECKS
  const int slack = on_gpu ? 0 : guard_numbers;
  strided.begin = strided.data - slack;
  strided.end = strided.data + element_size * stored + slack;
#endif
  return result;
}

template <class Real>
Numbers<Real> Numbers<Real>::level(int v) const {
  check_index("level", v, extents.levels);
  Numbers view = *this;
  view.strided.data += v;
  view.extents.levels = 1;
  return view;
}

template <class Real>
Numbers<Real> Numbers<Real>::column(int node, int h) const {
  check_index("node", node, extents.nodes);
  check_index("element", h, extents.elements);
  Numbers view = *this;
  view.strided.data = strided.address(h, node * strided.node_stride);
  view.strided.element_bytes = 0;
  view.extents.nodes = view.extents.elements = 1;
  return view;
}

template <class Real>
Numbers<Real> Numbers<Real>::some_components(int first, int count) const {
  check_index("component", first, components - count + 1);
  Numbers view = *this;
  view.strided.data += first * strided.component_stride;
  view.components = count;
  return view;
}

template <class Real>
void Numbers<Real>::read(void* values) const {
  const auto dense = impl::allocate("values for the host", dense_bytes(*this));
  transfer(*this, dense.get(), true);
  copy_to_host(values, dense.get(), dense_bytes(*this));
}

template <class Real>
void Numbers<Real>::write(const void* values, std::size_t count) const {
  if (static_cast<std::int64_t>(count) != extents.points()) {
    throw InputError("Expected " + std::to_string(extents.points()) + " values, but got " +
                     std::to_string(count) + ".");
  }
  const auto dense = impl::allocate("values from the host", dense_bytes(*this));
  copy_to_device(dense.get(), values, dense_bytes(*this));
  transfer(*this, dense.get(), false);
}

template <class Real>
void Numbers<Real>::copy_from(const Context& context, const Numbers& source) const {
  if (source.extents != extents) throw InputError("Cannot copy between arrays of different extents.");
  for_each_tile<Real>(context, {"copy", {}, 2.0 * static_cast<double>(dense_bytes(*this))},
                      {extents.levels, extents.nodes, extents.elements},
                      Copy<Real>{strided, source.strided, components});
}

template <class Real>
void Numbers<Real>::clear(const Context& context) const {
  for_each_tile<NativeLanes<Real>>(context, {"clear", {}, static_cast<double>(dense_bytes(*this))},
                                   {extents.levels, extents.nodes * components, extents.elements},
                                   Clear<Real>{strided, extents.nodes, extents.levels});
}

template struct Numbers<float>;
template struct Numbers<double>;

}  // namespace meltemi::impl
