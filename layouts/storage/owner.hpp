#pragma once

#include <atomic>
#include <functional>
#include <string>
#include <vector>

#include <meltemi/layouts/portability.hpp>

// Fields and expressions keep their values alive. Inside a kernel they only borrow them: the kernel's own
// handles outlive it, and counting owners at each point would cost more than the arithmetic.
namespace meltemi::impl {

/// A host object that lives as long as it has an Owner.
struct Counted {
  Counted() = default;
  Counted(const Counted&) = delete;
  Counted& operator=(const Counted&) = delete;
  virtual ~Counted() = default;
  /// For messages.
  [[nodiscard]] virtual std::string subject() const = 0;
  mutable std::atomic<int> owners{0};
};

inline thread_local bool thread_runs_kernel = false;

/// Returns 1, which a compiler cannot know unless it is told.
[[gnu::const]] int kernel_mark() noexcept;

/// True where the compiler has seen a KernelScope begin. It then drops all that concerns ownership.
inline bool is_compiled_into_kernel() {
  const int mark = kernel_mark();
  return __builtin_constant_p(mark) != 0;
}

/// Says that this thread runs a kernel's body. What follows it in the same function must be a kernel too.
struct KernelScope {
  MELTEMI_INLINE KernelScope() {
    KOKKOS_IF_ON_HOST((thread_runs_kernel = true; if (kernel_mark() != 1) __builtin_unreachable();))
  }
  MELTEMI_INLINE ~KernelScope() { KOKKOS_IF_ON_HOST((thread_runs_kernel = false;)) }
  KernelScope(const KernelScope&) = delete;
  KernelScope& operator=(const KernelScope&) = delete;
};

/// Takes over one share of `owned`, and gives one of both. Either may be null; in a kernel the result is.
const Counted* share_both(const Counted* owned, const Counted* other) noexcept;
void give_up(const Counted* owned) noexcept;

/// The objects that gain an owner while `work` runs.
std::vector<const Counted*> shared_during(const std::function<void()>& work);

/// A share of host objects, in a handle that may travel to a device.
class Owner {
 public:
  Owner() = default;
  template <class... Others>
  MELTEMI_INLINE explicit Owner([[maybe_unused]] const Counted* first,
                                [[maybe_unused]] const Others*... others) {
    KOKKOS_IF_ON_HOST((if (!is_compiled_into_kernel()) {
      object_ = share_both(nullptr, first);
      ((object_ = share_both(object_, others)), ...);
    }))
  }
  MELTEMI_INLINE Owner(const Owner& other) : Owner(other.object_) {}
  MELTEMI_INLINE Owner& operator=(Owner other) {
    const Counted* const old = object_;
    object_ = other.object_;
    other.object_ = old;
    return *this;
  }
  MELTEMI_INLINE ~Owner() { KOKKOS_IF_ON_HOST((if (object_ != nullptr) give_up(object_);)) }

  [[nodiscard]] MELTEMI_INLINE const Counted* get() const { return object_; }

 private:
  const Counted* object_ = nullptr;
};

}  // namespace meltemi::impl
