#pragma once

#include <meltemi/core/broadcast/geometric.hpp>
#include <meltemi/core/kernels/assign.hpp>
#include <meltemi/core/reductions/survey.hpp>
#include <meltemi/models/driver/fields/device_field.hpp>

// The only part of the driver that a model compiles for its own fields.
namespace meltemi::driver::impl {

template <class Value, class Space>
class TypedField final : public AnyField {
  using Real = typename Space::Real;
  static constexpr int components = meltemi::impl::components_of<Value>;

 public:
  explicit TypedField(const Field<Value, Space>& field) : field_(field) {}

  [[nodiscard]] const Field<Value, Space>& typed() const { return field_; }
  [[nodiscard]] const std::string& name() const override { return field_.name(); }

  [[nodiscard]] FieldShape shape() const override {
    const auto& grid = field_.space().grid();
    const Extents extents = field_.space().extents();
    FieldShape result{.grid = grid.description(),
                      .levels = extents.levels,
                      .nodes = extents.nodes,
                      .elements = data_of(grid).total_elements,
                      .share = grid.share(),
                      .components = components,
                      .single_precision = std::is_same_v<Real, float>,
                      .over_terrain = Space::warped};
    if constexpr (Space::has_levels) result.faces = grid.levels().faces();
    if constexpr (Space::has_nodes) {
      const auto surface = grid.surface().grid();
      const meltemi::impl::GllRule rule(surface.degree() + 1);
      result.mesh = &surface.mesh();
      result.xi.assign(rule.node, rule.node + rule.points);
    }
    return result;
  }

  [[nodiscard]] std::vector<double> ground() const override {
    std::vector<Real> heights;
    if constexpr (Space::warped)
      heights = evaluate(field_.space().grid().faces(), height()).level(0).values();
    return {heights.begin(), heights.end()};
  }

  [[nodiscard]] std::vector<double> values() const override {
    std::vector<double> all;
    all.reserve(field_.space().extents().points() * components);
    for (int f = 0; f < components; ++f) {
      const std::vector<Real> part = field_.array().component(f).values();
      all.insert(all.end(), part.begin(), part.end());
    }
    return all;
  }

  void set_values(std::span<const double> values) const override {
    const std::size_t points = values.size() / components;
    for (int f = 0; f < components; ++f) {
      const auto part = values.subspan(f * points, points);
      field_.array().component(f).set_values(std::vector<Real>(part.begin(), part.end()));
    }
  }

  [[nodiscard]] std::uint64_t hash() const override { return hash_of(field_); }

  [[nodiscard]] std::optional<PointIndex> first_not_finite() const override {
    const auto index = meltemi::first_not_finite(field_);
    if (!index) return std::nullopt;
    return PointIndex{index->level, index->node, index->element};
  }

 private:
  Field<Value, Space> field_;
};

template <class Space>
class TypedOutputField final : public DeviceField<typename Space::Real> {
  using Real = typename Space::Real;

 public:
  explicit TypedOutputField(const Field<Real, Space>& field) : DeviceField<Real>(field), field_(field) {}

  [[nodiscard]] const Field<Real, Space>& typed() const { return field_.typed(); }
  [[nodiscard]] const AnyField& field() const override { return field_; }

  [[nodiscard]] std::shared_ptr<const OutputField> zeros_like() const override {
    return std::make_shared<TypedOutputField>(make_field(field_.typed().space(), "reduced diagnostic"));
  }

  [[nodiscard]] std::shared_ptr<const OutputField> heights() const override {
    std::shared_ptr<const OutputField> result;
    if constexpr (Space::has_levels)
      result =
          std::make_shared<TypedOutputField>(evaluate(typed().space(), height(), "heights of the output"));
    return result;
  }

 private:
  TypedField<Real, Space> field_;
};

}  // namespace meltemi::driver::impl
