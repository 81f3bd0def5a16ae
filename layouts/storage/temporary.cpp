#include <utility>

#include <meltemi/layouts/storage/temporary.hpp>

namespace meltemi::impl {

template <class Real>
Temporary<Real>::Temporary() = default;

template <class Real>
Temporary<Real>::~Temporary() = default;

template <class Real>
void Temporary<Real>::stand_in_for(Strided<Real>& target, const std::string& name, Extents extents,
                                   int components, int stored_elements) {
  own_ = Numbers<Real>::allocate(name, extents, components, stored_elements);
  target_ = std::exchange(target, own_.strided);
}

template <class Real>
void Temporary<Real>::copy_back(const Context& context) const {
  if (!own_.memory) return;
  Numbers<Real> target = own_;
  target.strided = target_;
  target.copy_from(context, own_);
}

template class Temporary<float>;
template class Temporary<double>;

}  // namespace meltemi::impl
