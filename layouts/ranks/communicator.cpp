#include <meltemi/layouts/ranks/link.hpp>

namespace meltemi {

int Communicator::rank() const { return link_of(*this) != nullptr ? link_of(*this)->seat.rank : 0; }

int Communicator::size() const { return link_of(*this) != nullptr ? link_of(*this)->seat.size : 1; }

}  // namespace meltemi
