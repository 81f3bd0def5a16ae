#pragma once

#include <memory>
#include <new>
#include <utility>

#include <meltemi/layouts/portability.hpp>

namespace meltemi::impl {

/// Shared ownership of a host object, in a handle that may travel to a device, where it owns nothing.
template <class T>
class HostShared {
  using Pointer = std::shared_ptr<const T>;

 public:
  MELTEMI_INLINE HostShared() { KOKKOS_IF_ON_HOST((new (&pointer_) Pointer();)) }
  explicit HostShared(Pointer pointer) : pointer_(std::move(pointer)) {}
  MELTEMI_INLINE HostShared([[maybe_unused]] const HostShared& other) {
    KOKKOS_IF_ON_HOST((new (&pointer_) Pointer(other.pointer_);))
  }
  MELTEMI_INLINE HostShared& operator=([[maybe_unused]] const HostShared& other) {
    KOKKOS_IF_ON_HOST((if (this != &other) pointer_ = other.pointer_;))
    return *this;
  }
  MELTEMI_INLINE ~HostShared() { KOKKOS_IF_ON_HOST((pointer_.~Pointer();)) }

  [[nodiscard]] const T* get() const { return pointer_.get(); }

 private:
  union {
    Pointer pointer_;
  };
};

}  // namespace meltemi::impl
