#pragma once

#include <meltemi/core/kernels/state_sum.hpp>
#include <meltemi/models/driver/fields/field_model.hpp>
#include <meltemi/models/driver/fields/typed_field.hpp>

namespace meltemi::driver {

namespace impl {
ModelParts::Device device_calls(const Context& context);
}

/// An average that is due for a sample: `mean += share * (value - mean)`, or `mean = value` if `share` is 1.
template <class F>
struct RunningMean {
  std::string_view short_name;  ///< Of the variable.
  F mean;                       ///< Of the last few samples. The driver gathers these into the period's mean.
  double share;                 ///< The weight of this sample.
};

/// A state, the function that advances it, and what can be written of it. The functions are called long
/// after the model is made, so they must capture by value. Fields are handles, which makes that cheap.
class Model {
 public:
  /// step(t, dt) advances `y` in place from t, in seconds since start_date, to t + dt.
  template <StateVector State>
  Model(const State& y, std::function<void(double t, double dt)> step) {
    parts_.step = std::move(step);
    parts_.device = impl::device_calls(std::get<0>(y.fields()).space().grid().context());
    meltemi::impl::refuse_unlisted_fields(y);
    for_each_field(
        [this](const auto& field) {
          if (!field.empty()) parts_.state.push_back(any_field(field));
        },
        y);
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

  /// Gives the pressure on the centres, in Pa, for `pressure_coordinates`. No variable's `refresh` may change
  /// the field. Set Plan::has_pressure too.
  template <class Space>
  void pressure(const Field<typename Space::Real, Space>& field, std::function<void()> refresh = {}) {
    static_assert(Space::position == Position::center, "Give the pressure on the centres of the levels.");
    parts_.pressure.centers = {std::make_shared<impl::TypedOutputField<Space>>(field), std::move(refresh)};
  }

  /// Gives the pressure at the ground and at the lid, beyond which pressure levels are missing. Without
  /// them, the pressure on the centres is extrapolated. No variable's `refresh` may spoil the fields.
  template <class Space>
  void pressure_at_ends(const Field<typename Space::Real, Space>& ground,
                        const Field<typename Space::Real, Space>& lid, std::function<void()> refresh = {}) {
    static_assert(!Space::has_levels, "Give these pressures as fields on the surface.");
    parts_.pressure.ground = {std::make_shared<impl::TypedOutputField<Space>>(ground), std::move(refresh)};
    parts_.pressure.lid = std::make_shared<impl::TypedOutputField<Space>>(lid);
  }

  /// Says that two variables are the components of one vector, where their standard names do not.
  void vector(std::string eastward, std::string northward) {
    parts_.vectors.push_back({std::move(eastward), std::move(northward)});
  }

  /// Says how a variable continues to the ground and the lid, where its standard name does not.
  void extrapolate(std::string short_name, Extrapolation rule) {
    parts_.extrapolations.emplace_back(std::move(short_name), rule);
  }

  /// Lets one kernel sample the averages of several variables. `update` gets those that are due, each name
  /// at most once, in place of their `refresh`. F is the type of the fields that output() has for them.
  template <class F>
  void average_together(std::vector<std::string> short_names,
                        std::function<void(const std::vector<RunningMean<F>>&)> update) {
    using Typed = impl::TypedOutputField<typename F::Space>;
    parts_.averagers.push_back(
        {std::move(short_names),
         [](const impl::OutputField& field) { return dynamic_cast<const Typed*>(&field) != nullptr; },
         [update = std::move(update)](const std::vector<impl::Averager::Mean>& due) {
           std::vector<RunningMean<F>> means;
           means.reserve(due.size());
           for (const auto& one : due)
             means.push_back({one.short_name, static_cast<const Typed*>(one.mean)->typed(), one.share});
           update(means);
         }});
  }

  /// On a grid of independent columns, writes one value for each, such as its latitude, with every field.
  void member_coordinate(Variable variable, std::vector<double> values) {
    parts_.member_coordinates.push_back({std::move(variable), "", "", std::move(values)});
  }

  /// Reports the relative change of a total, as `<name>_drift`. Give `epsilons` if the total is conserved:
  /// check_conservation then allows a drift of that many machine epsilons, and one more for each step. The
  /// change is relative to the first total, or to `scale` if that is larger, as it is for a total that starts
  /// at zero.
  void budget(std::string name, std::function<double()> total, std::optional<double> epsilons = {},
              std::function<double()> scale = {}) {
    parts_.budgets.push_back({{std::move(name), epsilons, std::move(scale)}, std::move(total)});
  }

  /// Runs at the end. Its report is shown; if it fails, the exit code is 1.
  void check(std::string name, std::function<Verdict()> test) {
    parts_.checks.push_back({std::move(name), std::move(test)});
  }

  /// Puts in checkpoints a field outside the state that one step leaves to the next. An empty one is ignored.
  /// A checkpoint that lacks it is refused, unless `if_absent` is given: that then runs, after the fields
  /// before it were restored.
  template <class Value, class Space>
  void hold(const Field<Value, Space>& field, std::function<void()> if_absent = {}) {
    if (!field.empty()) parts_.held_fields.push_back({any_field(field), std::move(if_absent)});
  }

  /// The same for a number.
  void hold(std::string name, std::function<double()> get, std::function<void(double)> set,
            std::function<void()> if_absent = {}) {
    parts_.held_numbers.push_back({std::move(name), std::move(get), std::move(set), std::move(if_absent)});
  }

  /// Runs once a checkpoint's state and held values are all in place, to compute what follows from them.
  void after_restore(std::function<void()> action) { parts_.after_restore.push_back(std::move(action)); }

  /// The driver's way in; not for programs.
  operator std::shared_ptr<impl::Runnable>() const { return impl::make_runnable(parts_); }

 private:
  template <class Value, class Space>
  static std::shared_ptr<const impl::AnyField> any_field(const Field<Value, Space>& field) {
    return std::make_shared<impl::TypedField<Value, Space>>(field);
  }

  impl::ModelParts parts_;
};

}  // namespace meltemi::driver
