#include <set>

#include <fmt/format.h>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/models/driver/fields/field_model.hpp>
#include <meltemi/models/driver/fields/output_grids.hpp>
#include <meltemi/models/driver/fields/probes.hpp>

namespace meltemi::driver::impl {
namespace {

std::int64_t center_points(const FieldShape& at) {
  return std::int64_t{at.levels - (at.on_faces() ? 1 : 0)} * at.nodes * at.elements;
}

bool have_one_shape(const ModelParts::Output& first, const ModelParts::Output& second) {
  if (first.number || second.number) return false;
  const FieldShape a = first.field.latest->field().shape();
  const FieldShape b = second.field.latest->field().shape();
  return std::tie(a.grid, a.faces, a.levels, a.single_precision) ==
         std::tie(b.grid, b.faces, b.levels, b.single_precision);
}

class FieldModel final : public Runnable {
 public:
  explicit FieldModel(ModelParts parts)
      : parts_(std::move(parts)), routes_(parts_.pressure, parts_.member_coordinates) {
    if (!parts_.member_coordinates.empty() && widest_field().shape().mesh != nullptr)
      throw InputError("member_coordinate() is for a model on independent columns");
    for (const Averager& averager : parts_.averagers) {
      for (const auto& [short_name, field, number] : parts_.outputs) {
        if (std::ranges::count(averager.short_names, short_name) > 0 &&
            (number || !averager.accepts(*field.latest)))
          throw InputError("average_together() takes another type of field than output() has for " +
                           short_name);
      }
    }
    std::set<std::string> totals;
    for (const auto& budget : parts_.budgets) {
      if (!totals.insert(budget.total.name).second)
        throw InputError("budget() was called twice for " + budget.total.name);
    }
    for (const auto& [east, north] : parts_.vectors) {
      if (!have_one_shape(output_of(east), output_of(north)))
        throw InputError(
            fmt::format("vector() takes two fields at the same points, unlike {} and {}", east, north));
    }
  }

  [[nodiscard]] ModelFacts facts() const override {
    const FieldShape widest = widest_field().shape();
    ModelFacts facts{.description = widest.grid,
                     .backend = parts_.device.backend,
                     .points = center_points(widest),
                     .ranks = parts_.device.ranks,
                     .single_precision = widest.single_precision,
                     .horizontal_axes = horizontal_axes(widest),
                     .faces = widest.faces};
    if (widest.over_terrain) facts.ground = widest.portion(widest.nodes);
    for (const auto& budget : parts_.budgets) facts.totals.push_back(budget.total);
    facts.checks = parts_.checks;
    return facts;
  }

  [[nodiscard]] std::vector<double> ground() const override { return widest_field().ground(); }

  void step(Duration time, Duration dt) override { parts_.step(seconds(time), seconds(dt)); }
  void wait() override { parts_.device.wait(); }
  void start_profile() override { parts_.device.start_profile(); }
  std::string profile_report() override { return parts_.device.profile_report(); }

  std::unique_ptr<Probe> probe(const std::string& short_name, Reduction reduction,
                               const OutputLayout& places) override {
    const ModelParts::Output& output = output_of(short_name);
    if (output.number) return number_probe(output.number, reduction);
    const bool is_fused = std::ranges::any_of(parts_.averagers, [&](const Averager& averager) {
      return std::ranges::count(averager.short_names, short_name) > 0;
    });
    return std::make_unique<FieldProbe>(follow(output, places), reduction, is_fused);
  }

  std::unique_ptr<Probe> covariance(const std::array<std::string, 2>& short_names,
                                    const std::array<OutputLayout, 2>& places) override {
    const ModelParts::Output &first = output_of(short_names[0]), &second = output_of(short_names[1]);
    if (first.number || second.number)
      throw InputError(short_names[first.number ? 0 : 1] +
                       " is one number, and only fields have a variance or a covariance");
    if (!have_one_shape(first, second))
      throw InputError(fmt::format("{} and {} are not at the same points, so they have no covariance",
                                   short_names[0], short_names[1]));
    std::vector<Followed> variables = {follow(first, places[0])};
    if (&second != &first) variables.push_back(follow(second, places[1]));
    return covariance_probe(variables);
  }

  void sample(std::span<const Sample> samples) override { sample_together(samples, parts_.averagers); }

  void restored() override {
    for (const auto& action : parts_.after_restore) action();
  }

  std::vector<double> budget() override {
    std::vector<double> totals;
    for (const auto& budget : parts_.budgets) totals.push_back(budget.compute());
    return totals;
  }

  std::uint64_t state_hash() override {
    std::uint64_t hash = 0;
    for (const auto& field : parts_.state) hash = 3 * hash + field->hash();
    return hash;
  }

  std::optional<std::string> find_blow_up() override {
    for (const auto& field : parts_.state) {
      if (const auto index = field->first_not_finite())
        return "the " + field->name() + " is not finite" + describe_point(field->shape(), *index);
    }
    return std::nullopt;
  }

  std::vector<Saved> saved() override {
    std::set<std::string> labels;
    const auto distinct = [&](const std::string& name) {
      std::string label = name;
      for (int count = 2; !labels.insert(label).second; ++count) label = fmt::format("{} {}", name, count);
      return label;
    };
    std::vector<Saved> all;
    for (const auto& field : parts_.state)
      all.push_back(saved_field(distinct("state " + field->name()), *field));
    for (const auto& [field, if_absent] : parts_.held_fields)
      all.emplace_back(saved_field(distinct("held " + field->name()), *field)).if_absent = if_absent;
    for (const auto& number : parts_.held_numbers) {
      all.push_back({distinct("held " + number.name),
                     {{"numbers", 1}},
                     false,
                     [&number] { return std::vector{number.get()}; },
                     [&number](std::span<const double> values) { number.set(values.front()); },
                     {},
                     number.if_absent});
    }
    return all;
  }

 private:
  using Vector = std::array<std::string, 2>;

  [[nodiscard]] const ModelParts::Output& output_of(const std::string& short_name) const {
    const auto output = std::ranges::find(parts_.outputs, short_name, &ModelParts::Output::short_name);
    if (output != parts_.outputs.end()) return *output;
    throw InputError(fmt::format(
        "the model lists the variable {0}, but does not say how to find it; call output(\"{0}\", ...)",
        short_name));
  }

  Followed follow(const ModelParts::Output& output, const OutputLayout& places) {
    const std::string& short_name = output.short_name;
    Remapping remapping = Remapping::scalar;
    std::optional<NamedSource> partner;
    if (!places.native && is_sphere(output.field.latest->field().shape())) {
      if (const auto vector = vector_with(output, places)) {
        const bool is_eastward = vector->front() == short_name;
        remapping = is_eastward ? Remapping::eastward : Remapping::northward;
        const ModelParts::Output& other = output_of(is_eastward ? vector->back() : vector->front());
        partner = {other.short_name, other.field};
      } else if (!places.eastward.empty() || !places.northward.empty()) {
        remapping = Remapping::lone_component;
      }
    }
    Extrapolation extrapolation = places.extrapolation;
    for (const auto& [name, rule] : parts_.extrapolations) {
      if (name == short_name) extrapolation = rule;
    }
    return {{short_name, output.field},
            std::move(partner),
            routes_.find(short_name, *output.field.latest, places, remapping, extrapolation)};
  }

  [[nodiscard]] std::optional<Vector> declared_vector(const std::string& short_name) const {
    for (const Vector& vector : parts_.vectors) {
      if (std::ranges::count(vector, short_name) > 0) return vector;
    }
    return std::nullopt;
  }

  // Unless the model names them, components at the same points pair off in the order of its variables.
  [[nodiscard]] std::optional<Vector> vector_with(const ModelParts::Output& output,
                                                  const OutputLayout& places) const {
    if (auto declared = declared_vector(output.short_name)) return declared;
    const auto free_among = [&](std::vector<std::string> names) {
      std::erase_if(names, [&](const std::string& name) {
        const auto other = std::ranges::find(parts_.outputs, name, &ModelParts::Output::short_name);
        return other == parts_.outputs.end() || declared_vector(name) || !have_one_shape(output, *other);
      });
      return names;
    };
    const auto east = free_among(places.eastward);
    const auto north = free_among(places.northward);
    for (std::size_t k = 0; east.size() == north.size() && k < east.size(); ++k) {
      if (east[k] == output.short_name || north[k] == output.short_name) return Vector{east[k], north[k]};
    }
    return std::nullopt;
  }

  // A state may also have fields on its grid's surface, or on one column of it.
  [[nodiscard]] const AnyField& widest_field() const {
    return *std::ranges::max(parts_.state, {},
                             [](const auto& field) { return center_points(field->shape()); });
  }

  ModelParts parts_;
  Routes routes_;
};

}  // namespace

std::shared_ptr<Runnable> make_runnable(const ModelParts& parts) {
  return std::make_shared<FieldModel>(parts);
}

}  // namespace meltemi::driver::impl
