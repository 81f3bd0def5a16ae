#include <meltemi/layouts/ranks/link.hpp>

namespace meltemi {

int Communicator::rank() const { return link_ ? link_->seat.rank : 0; }

int Communicator::size() const { return link_ ? link_->seat.size : 1; }

}  // namespace meltemi
