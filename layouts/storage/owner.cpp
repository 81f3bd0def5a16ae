#include <memory_resource>
#include <utility>

#include <meltemi/layouts/storage/owner.hpp>

namespace meltemi::impl {
namespace {

thread_local std::vector<const Counted*>* newly_shared = nullptr;

const Counted* share(const Counted* object) {
  if (newly_shared != nullptr) newly_shared->push_back(object);
  object->owners.fetch_add(1, std::memory_order_relaxed);
  return object;
}

/// Each step builds the same expressions again, so a pool spares it the heap.
struct Pair final : Counted {
  Pair(const Counted* a, const Counted* b) : first(a), second(b) {}
  ~Pair() override {
    give_up(first);
    give_up(second);
  }
  [[nodiscard]] std::string subject() const override { return first->subject(); }
  static void* operator new(std::size_t bytes) { return pool().allocate(bytes); }
  static void operator delete(void* memory) { pool().deallocate(memory, sizeof(Pair)); }

  // Never destroyed, since a static expression may outlive it.
  static std::pmr::memory_resource& pool() {
    static auto* const resource = new std::pmr::synchronized_pool_resource;
    return *resource;
  }

  const Counted* first;
  const Counted* second;
};

}  // namespace

// Link-time optimisation must not see the result either.
int kernel_mark() noexcept {
  const volatile int mark = 1;
  return mark;
}

const Counted* share_both(const Counted* owned, const Counted* other) noexcept {
  if (thread_runs_kernel || other == nullptr || other == owned) return owned;
  return share(owned == nullptr ? other : new Pair(owned, share(other)));
}

void give_up(const Counted* owned) noexcept {
  if (owned->owners.fetch_sub(1, std::memory_order_acq_rel) == 1) delete owned;
}

std::vector<const Counted*> shared_during(const std::function<void()>& work) {
  struct Recording {
    std::vector<const Counted*> objects;
    Recording() { newly_shared = &objects; }
    ~Recording() { newly_shared = nullptr; }
  } recording;
  work();
  return std::move(recording.objects);
}

}  // namespace meltemi::impl
