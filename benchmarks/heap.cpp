// Counts this program's calls of operator new.
#include <atomic>
#include <cstdlib>
#include <new>

namespace {
std::atomic<long> calls;
}

namespace meltemi::benchmarks {
long heap_allocations() { return calls; }
}  // namespace meltemi::benchmarks

void* operator new(std::size_t bytes) {
  ++calls;
  if (void* memory = std::malloc(bytes)) return memory;
  throw std::bad_alloc();
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*bytes*/) noexcept { std::free(memory); }
