#pragma once

#include <meltemi/layouts/storage/array.hpp>

namespace meltemi::impl {

/// Takes the results of a kernel that reads other points of its own target.
template <class Real>
class Temporary {
 public:
  Temporary();
  ~Temporary();
  Temporary(const Temporary&) = delete;
  Temporary& operator=(const Temporary&) = delete;

  /// Points `target` at new memory.
  void stand_in_for(Strided<Real>& target, const std::string& name, Extents extents, int components,
                    int stored_elements);
  /// Does nothing unless it stands in.
  void copy_back(const Context& context) const;

 private:
  Numbers<Real> own_{};
  Strided<Real> target_{};
};

}  // namespace meltemi::impl
