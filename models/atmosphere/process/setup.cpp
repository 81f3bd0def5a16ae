#include <meltemi/models/atmosphere/process/setup.hpp>

namespace meltemi::atmosphere {

using meltemi::impl::in_quotes;

namespace {

template <class Real>
void fill_by_member(const SurfaceField<Real, ColumnGrid<Real>>& field, const Settings& settings,
                    std::string_view name) {
  const Share share = field.space().grid().share();
  const Parameters::Entry& entry = settings.parameters.entry(name);
  std::vector<Real> values(share.count);
  for (int k = 0; k < share.count; ++k)
    values[k] = static_cast<Real>(entry.of_member(share.first + k, settings.domain.members));
  field.set_values(values);
}

}  // namespace

template <class Grid>
ParameterValue<Grid> impl::parameter_on([[maybe_unused]] const Grid& grid, const Settings& settings,
                                        std::string_view name) {
  if constexpr (Grid::GridShape::has_nodes) {
    return meltemi::impl::as_expression<typename Grid::Real>(settings.parameters[name]);
  } else {
    const auto field =
        make_field((settings.parameters.varies(name) ? grid : grid.column()).surface(), std::string(name));
    fill_by_member(field, settings, name);
    return field;
  }
}

template <class Grid>
Setup<Grid>::Setup(const Process& process, const driver::Config& of_run, const Settings& chosen,
                   const State<Grid>& y, Slots<Grid>& shared, impl::Hooks<Grid>& hooks)
    : grid(y.rho.space().grid()),
      config(of_run),
      settings(chosen),
      state(y),
      slots(shared),
      process_(process),
      hooks_(hooks) {}

template <class Grid>
void Setup<Grid>::expect_parameter(std::string_view name) const {
  // Otherwise the run might say that it has no effect.
  if (std::ranges::count(process_.parameters, name, &Parameter::name) == 0)
    throw InputError("List " + in_quotes(name) + " among the parameters of " + in_quotes(process_.name) +
                     ".");
}

template <class Grid>
ParameterValue<Grid> Setup<Grid>::parameter(std::string_view name) const {
  expect_parameter(name);
  return impl::parameter_on(grid, settings, name);
}

template <class Grid>
auto Setup<Grid>::columns_for(std::initializer_list<std::string_view> parameter_names) const
    -> ColumnGrid<Real> {
  for (const std::string_view name : parameter_names) expect_parameter(name);
  if constexpr (!Grid::GridShape::has_nodes) {
    if (std::ranges::any_of(parameter_names, [&](auto name) { return settings.parameters.varies(name); }))
      return grid;
  }
  return grid.column();
}

template <class Grid>
void Setup<Grid>::fill(const SurfaceField<Real, ColumnGrid<Real>>& field,
                       std::string_view parameter_name) const {
  fill_by_member(field, settings, parameter_name);
}

template <class Grid>
bool Setup<Grid>::is_declared_held(const std::string& name, On place, int numbers) const {
  for (const Storage& declared : process_.fields) {
    if (declared.name == name && declared.place == place && declared.numbers == numbers)
      return declared.is_held;
  }
  throw InputError("List " + in_quotes(name) + " among the fields of " + in_quotes(process_.name) +
                   ", with its place and its " + std::to_string(numbers) + " number(s) at each point.");
}

template <class Grid>
void Setup<Grid>::expect_variable(const std::string& short_name, On place) const {
  for (const Output& declared : process_.variables) {
    if (declared.variable.short_name == short_name && declared.place == place) return;
  }
  throw InputError("List " + in_quotes(short_name) + " among the variables of " + in_quotes(process_.name) +
                   (place == On::centers ? ", with On::centers." : ", with On::surface."));
}

template <class Grid>
int Setup<Grid>::species(std::string_view short_name) const {
  for (int k = 0; k < std::ssize(settings.species); ++k) {
    if (settings.species[k].variable.short_name == short_name) return k;
  }
  throw InputError("This run has no species " + in_quotes(short_name) + ".");
}

template <class Grid>
auto Setup<Grid>::falling(std::string_view short_name) const -> const typename impl::Hooks<Grid>::Falling& {
  const int wanted = species(short_name);
  for (const auto& each : hooks_.falling) {
    if (each.species == wanted) return each;
  }
  throw InputError("The species " + in_quotes(short_name) + " is not declared to fall.");
}

template <class Grid>
void Setup<Grid>::note(Conserved conserved) {
  Conserved& by_all = hooks_.conserved;
  by_all = {by_all.mass && conserved.mass, by_all.energy && conserved.energy,
            by_all.species && conserved.species};
}

template <class Grid>
void Setup<Grid>::update(const Hook& hook) {
  hooks_.updates.push_back({hook, {}});
}

template <class Grid>
void Setup<Grid>::update_every(driver::Duration interval, const Hook& hook) {
  if (interval <= driver::Duration::zero())
    throw InputError(in_quotes(process_.name) + " needs an interval above zero for update_every().");
  hooks_.updates.push_back({hook, interval});
}

template <class Grid>
void Setup<Grid>::exchange(const Hook& hook) {
  if (hooks_.exchange)
    throw InputError(in_quotes(process_.name) +
                     " gives surface fluxes, and so does another process. Turn that off, as with "
                     "disable_surface_flux_tendency: true.");
  hooks_.exchange = hook;
}

template <class Grid>
void Setup<Grid>::tendency(const std::function<void(const State<Grid>&, const Air<Grid>&)>& add,
                           Conserved conserved) {
  hooks_.tendencies.push_back(add);
  note(conserved);
}

template <class Grid>
void Setup<Grid>::implicit_step(const std::function<void(const State<Grid>&, const Air<Grid>&, double)>& add,
                                Conserved conserved) {
  if (std::ranges::count(process_.roles, Role::acts_implicitly) == 0)
    throw InputError("List Role::acts_implicitly among the roles of " + in_quotes(process_.name) + ".");
  hooks_.implicit_steps.push_back(add);
  note(conserved);
}

template <class Grid>
void Setup<Grid>::after_step(const Hook& hook, Conserved conserved) {
  hooks_.after_steps.push_back(hook);
  note(conserved);
}

template <class Grid>
void Setup<Grid>::after_restore(const std::function<void()>& action) {
  hooks_.after_restores.push_back(action);
}

template <class Grid>
void Setup<Grid>::output(const std::string& short_name, const Centers& field) {
  expect_variable(short_name, On::centers);
  hooks_.profiles.push_back({short_name, field, {}});
}

template <class Grid>
void Setup<Grid>::output(const std::string& short_name, const Surface& field) {
  expect_variable(short_name, On::surface);
  hooks_.surfaces.push_back({short_name, field, {}});
}

template <class Grid>
void Setup<Grid>::output_profile(const std::string& short_name,
                                 const std::function<void(const Centers&, const Air<Grid>&)>& fill) {
  expect_variable(short_name, On::centers);
  hooks_.profiles.push_back({short_name, {}, fill});
}

template <class Grid>
void Setup<Grid>::output_surface(const std::string& short_name,
                                 const std::function<void(const Surface&, const Air<Grid>&)>& fill) {
  expect_variable(short_name, On::surface);
  hooks_.surfaces.push_back({short_name, {}, fill});
}

template <class Grid>
void Setup<Grid>::output_total(const std::string& short_name, const std::function<double()>& total) {
  expect_variable(short_name, On::surface);
  hooks_.totals.emplace_back(short_name, total);
}

template <class Grid>
void Setup<Grid>::check(const std::string& name,
                        const std::function<driver::Verdict(const Air<Grid>&)>& test) {
  hooks_.checks.emplace_back(name, test);
}

#define MELTEMI_INSTANTIATE(Grid) \
  template class Setup<Grid>;     \
  template ParameterValue<Grid> impl::parameter_on(const Grid&, const Settings&, std::string_view);
MELTEMI_ATMOSPHERE_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere
