#include <meltemi/layouts/storage/download.hpp>
#include <meltemi/models/driver/fields/typed_field.hpp>
#include <meltemi/operators/remap/remap.hpp>

namespace meltemi::driver::impl {
namespace {

using meltemi::impl::PlaceChange;

template <class Space>
OutputField::Pointer zeros_on(const Space& space) {
  return std::make_shared<TypedOutputField<Space>>(make_field(space, "diagnostic on other levels"));
}

}  // namespace

template <class Real>
OutputField::Pointer DeviceField<Real>::zeros_on_levels(int count) const {
  const Levels levels = Levels::uniform(count, count);
  return surface_ ? zeros_on(ExtrudedGrid<Real>(*surface_, levels).centers())
                  : zeros_on(ColumnGrid<Real>(context_, levels, total_elements_).centers());
}

template <class Real>
OutputField::LevelChange DeviceField<Real>::change_to(std::span<const double> targets,
                                                      bool logarithmic) const {
  const meltemi::impl::LevelChange<Real> change(targets, Beyond::nearest, logarithmic);
  return [this, change](const OutputField& from, const OutputField& to) {
    change(context_, extents_, of(to).numbers_, of(from).numbers_, numbers_);
  };
}

template <class Real>
OutputField::AnyRemap DeviceField<Real>::remap_to(const meltemi::impl::Places& places,
                                                  bool is_vector_component) const {
  const auto change = std::make_shared<const PlaceChange<Real>>(
      surface_.value(), places,
      is_vector_component ? Interpolation::vector_component : Interpolation::bilinear);
  return {change,
          {static_cast<std::size_t>(places.count), 0, change->own_places()->size(), change->own_places()}};
}

template <class Real>
OutputField::Sender DeviceField<Real>::sender(const AnyRemap& remap) const {
  const auto change = std::static_pointer_cast<const PlaceChange<Real>>(remap.weights);
  const std::int64_t count = change ? extents_.levels * std::ssize(*change->own_places()) : extents_.points();
  const auto download =
      std::make_shared<meltemi::impl::Download>(context_, "output record", count * sizeof(Real));
  return [change, count, download](const OutputField& any) -> PendingRecord {
    const DeviceField& field = of(any);
    auto* const record = static_cast<Real*>(download->on_device());
    if (change) {
      (*change)(record, field.numbers_, field.extents_.levels);
    } else {
      meltemi::impl::order_by_level(field.context_, field.extents_, record, field.numbers_);
    }
    download->start();
    return [count, download] {
      const auto* const values = static_cast<const Real*>(download->arrived());
      return std::vector<double>(values, values + count);
    };
  };
}

template class DeviceField<float>;
template class DeviceField<double>;

}  // namespace meltemi::driver::impl
