#pragma once

#include <meltemi/core/fields/state.hpp>
#include <meltemi/models/driver/fields/field_model.hpp>
#include <meltemi/models/driver/fields/typed_field.hpp>

namespace meltemi::driver {

namespace impl {
ModelParts::Device device_calls(const Context& context);
}

/// A state, the function that advances it, and what can be written of it. The functions are called long
/// after the model is made, so they must capture by value. Fields are handles, which makes that cheap.
class Model {
 public:
  /// step(t, dt) advances `y` in place from t, in seconds since start_date, to t + dt.
  template <StateVector State>
  Model(const State& y, std::function<void(double t, double dt)> step) {
    parts_.step = std::move(step);
    parts_.device = impl::device_calls(std::get<0>(y.fields()).space().grid().context());
    for_each_field([this](const auto& field) { add_to(parts_.state, field); }, y);
  }

  /// Says where a variable of the definition is. `refresh` is called before each sample; since it may fill
  /// the field, variables can share one.
  template <class Value, class Space>
  void output(std::string short_name, const Field<Value, Space>& field, std::function<void()> refresh = {}) {
    static_assert(std::is_floating_point_v<Value>,
                  "A variable is a field of numbers. Assign one component, in local units, to such a field.");
    parts_.outputs.push_back({std::move(short_name),
                              {std::make_shared<impl::TypedOutputField<Space>>(field), std::move(refresh)},
                              {}});
  }

  /// The same for a variable that is one number.
  void output(std::string short_name, std::function<double()> number) {
    parts_.outputs.push_back({std::move(short_name), {}, std::move(number)});
  }

  /// Reports the relative change of a total, as `<name>_drift`. Give `epsilons` if the total is conserved:
  /// check_conservation then allows a drift of that many machine epsilons.
  void budget(std::string name, std::function<double()> total, std::optional<double> epsilons = {}) {
    parts_.budgets.push_back({{std::move(name), epsilons}, std::move(total)});
  }

  /// Runs at the end. Its report is shown; if it fails, the exit code is 1.
  void check(std::string name, std::function<Verdict()> test) {
    parts_.checks.push_back({std::move(name), std::move(test)});
  }

  /// Puts in checkpoints a field outside the state that one step leaves to the next. An empty one is ignored.
  template <class Value, class Space>
  void hold(const Field<Value, Space>& field) {
    add_to(parts_.held_fields, field);
  }

  /// The same for a number.
  void hold(std::string name, std::function<double()> get, std::function<void(double)> set) {
    parts_.held_numbers.push_back({std::move(name), std::move(get), std::move(set)});
  }

  /// The driver's way in; not for programs.
  operator std::shared_ptr<impl::Runnable>() const { return impl::make_runnable(parts_); }

 private:
  template <class Value, class Space>
  static void add_to(std::vector<std::shared_ptr<const impl::AnyField>>& fields,
                     const Field<Value, Space>& field) {
    if (!field.empty()) fields.push_back(std::make_shared<impl::TypedField<Value, Space>>(field));
  }

  impl::ModelParts parts_;
};

}  // namespace meltemi::driver
