#pragma once

#include <meltemi/core/kernels/assign.hpp>
#include <meltemi/models/atmosphere/process/description.hpp>
#include <meltemi/models/atmosphere/process/hooks.hpp>

namespace meltemi::atmosphere {

/// A parameter in expressions and kernels: a constant, or on a ColumnGrid a value for each member.
template <class Grid>
using ParameterValue =
    std::conditional_t<Grid::GridShape::has_nodes, Expression<meltemi::impl::Constant<typename Grid::Real>>,
                       SurfaceField<typename Grid::Real, Grid>>;

/// Several parameters as one operand: a struct for each member of an ensemble, or one for all columns.
template <template <class> class Struct, class Grid>
using ParameterSet = SurfaceField<Struct<typename Grid::Real>, ColumnGrid<typename Grid::Real>>;

/// What a process is given once, to take its fields and to say what it does in a step. The functions that it
/// passes are called much later, so they must capture by value. Fields are handles, which makes that cheap.
template <class GridT>
class Setup {
 public:
  using Grid = GridT;
  using Real = typename Grid::Real;
  using Centers = CenterField<Real, Grid>;
  using Surface = SurfaceField<Real, Grid>;
  using Hook = std::function<void(const Air<Grid>&)>;

  /// These five outlive the functions too.
  const Grid& grid;
  const driver::Config& config;
  const Settings& settings;
  const State<Grid>& state;  ///< As it starts. A species is zero, unless its process assigns to it here.
  Slots<Grid>& slots;

  // `cold` tells the compiler that their callers run once, and so shortens the build.
  [[nodiscard, gnu::cold]] ParameterValue<Grid> parameter(std::string_view name) const;

  /// The names are those of the struct's numbers, in their order.
  template <template <class> class Struct, class... Names>
  [[nodiscard, gnu::cold]] ParameterSet<Struct, Grid> parameters(const Names&... names) const {
    static_assert(sizeof(Struct<Real>) == sizeof...(names) * sizeof(Real),
                  "Name one parameter for each number.");
    const ParameterSet<Struct, Grid> set(columns_for({names...}).surface(), "parameters");
    int place = 0;
    (fill(set.component(place++), names), ...);
    return set;
  }

  /// Allocates zeros for one of the process's `fields`. A checkpoint that lacks a held one is refused, unless
  /// `if_absent` is given: that then runs, after the fields before it were restored.
  template <class Value = void, class Space>
  [[gnu::cold]] auto field(const Space& space, const std::string& name,
                           const std::function<void()>& if_absent = {}) {
    const auto made = make_field<Value>(space, name);
    const On place =
        !Space::has_levels ? On::surface : (Space::position == Position::face ? On::faces : On::centers);
    [[maybe_unused]] const bool is_held =
        is_declared_held(name, place, meltemi::impl::components_of<typename decltype(made)::Value>);
    if constexpr (std::is_constructible_v<decltype(impl::Hooks<Grid>::Held::field), decltype(made)>) {
      if (is_held) hooks_.held.push_back({made, if_absent});
    } else {
      if (is_held)
        throw InputError("The held field '" + name + "' must be one of numbers, on the whole grid.");
    }
    return made;
  }

  /// Its place among the tracers of a state.
  [[nodiscard]] int species(std::string_view short_name) const;
  /// Of a species that falls, in m/s downwards. Set it here or in an update().
  [[nodiscard]] Centers fall_speed(std::string_view short_name) const { return falling(short_name).speed; }
  /// What has reached the ground since the start, in kg/m².
  [[nodiscard]] Surface fallen(std::string_view short_name) const { return falling(short_name).fallen.total; }

  /// Fills slots or derived fields. It runs before each step, also after a restart, and with
  /// `update_cache_every: stage` in each stage.
  void update(const Hook& hook);
  /// Runs at the start, and after each step that completes an interval. Its results must be held.
  void update_every(driver::Duration interval, const Hook& hook);
  /// As update(), but after all of those, and it sets Slots::surface_fluxes. A run has at most one.
  void exchange(const Hook& hook);
  /// Adds to the rates, which are stepped explicitly.
  void tendency(const std::function<void(const State<Grid>& rates, const Air<Grid>&)>& add,
                Conserved conserved = {});
  /// Adds to the rates those of a backward Euler step over `span` seconds, which may be 0. There are none for
  /// rho, which follows the water, or for w. It needs Role::acts_implicitly.
  void implicit_step(const std::function<void(const State<Grid>& rates, const Air<Grid>&, double span)>& add,
                     Conserved conserved = {});
  /// Changes the state that a step has ended in. A DSS follows.
  void after_step(const Hook& hook, Conserved conserved = {});
  /// Finds what follows from the held fields, once they have been replaced.
  void after_restore(const std::function<void()>& action);

  /// Says where one of the process's `variables` is.
  void output(const std::string& short_name, const Centers& field);
  void output(const std::string& short_name, const Surface& field);
  /// Says how to find one on centres.
  void output_profile(const std::string& short_name,
                      const std::function<void(const Centers&, const Air<Grid>&)>& fill);
  /// The same on the surface.
  void output_surface(const std::string& short_name,
                      const std::function<void(const Surface&, const Air<Grid>&)>& fill);
  /// The same for one number.
  void output_total(const std::string& short_name, const std::function<double()>& total);
  /// Runs at the end. Its report is shown; if it fails, the exit code is 1.
  void check(const std::string& name, const std::function<driver::Verdict(const Air<Grid>&)>& test);

  /// The atmosphere's way in; not for programs.
  Setup(const Process& process, const driver::Config& of_run, const Settings& chosen, const State<Grid>& y,
        Slots<Grid>& shared, impl::Hooks<Grid>& hooks);

 private:
  [[nodiscard]] ColumnGrid<Real> columns_for(std::initializer_list<std::string_view> parameter_names) const;
  void fill(const SurfaceField<Real, ColumnGrid<Real>>& field, std::string_view parameter_name) const;
  void expect_parameter(std::string_view name) const;
  [[nodiscard]] bool is_declared_held(const std::string& name, On place, int numbers) const;
  void expect_variable(const std::string& short_name, On place) const;
  [[nodiscard]] const typename impl::Hooks<Grid>::Falling& falling(std::string_view short_name) const;
  void note(Conserved conserved);

  const Process& process_;
  impl::Hooks<Grid>& hooks_;
};

namespace impl {

template <class Grid>
ParameterValue<Grid> parameter_on(const Grid& grid, const Settings& settings, std::string_view name);

}  // namespace impl

}  // namespace meltemi::atmosphere
