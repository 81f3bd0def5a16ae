#include <set>

#include <fmt/format.h>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/models/driver/fields/field_model.hpp>
#include <meltemi/models/driver/fields/places.hpp>
#include <meltemi/models/driver/fields/probes.hpp>

namespace meltemi::driver::impl {
namespace {

std::int64_t center_points(const Placement& at) {
  return std::int64_t{at.levels - (at.on_faces() ? 1 : 0)} * at.nodes * at.elements;
}

class FieldModel final : public Runnable {
 public:
  explicit FieldModel(ModelParts parts)
      : parts_(std::move(parts)), routes_(parts_.pressure, parts_.member_coordinates) {
    if (!parts_.member_coordinates.empty() && widest_field().placement().mesh != nullptr)
      throw InputError("member_coordinate() is for a model on independent columns");
    for (const Averager& averager : parts_.averagers) {
      for (const auto& [short_name, field, number] : parts_.outputs) {
        if (std::ranges::count(averager.short_names, short_name) > 0 &&
            (number || !averager.accepts(*field.latest)))
          throw InputError("average_together() takes another type of field than output() has for " +
                           short_name);
      }
    }
  }

  [[nodiscard]] ModelFacts facts() const override {
    const Placement widest = widest_field().placement();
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
                               const OutputPlaces& places) override {
    const auto output = std::ranges::find(parts_.outputs, short_name, &ModelParts::Output::short_name);
    if (output == parts_.outputs.end()) {
      throw InputError(fmt::format(
          "the model lists the variable {0}, but does not say how to find it; call output(\"{0}\", ...)",
          short_name));
    }
    if (output->number) return number_probe(output->number, reduction);
    return std::make_unique<FieldProbe>(short_name, output->field, reduction,
                                        routes_.find(short_name, *output->field.latest, places));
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
        return "the " + field->name() + " is not finite" + describe_point(field->placement(), *index);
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
    for (const auto& field : parts_.held_fields)
      all.push_back(saved_field(distinct("held " + field->name()), *field));
    for (const auto& number : parts_.held_numbers) {
      all.push_back({distinct("held " + number.name),
                     {{"numbers", 1}},
                     false,
                     [&number] { return std::vector{number.get()}; },
                     [&number](std::span<const double> values) { number.set(values.front()); }});
    }
    return all;
  }

 private:
  // A state may also have fields on its grid's surface, or on one column of it.
  [[nodiscard]] const AnyField& widest_field() const {
    return *std::ranges::max(parts_.state, {},
                             [](const auto& field) { return center_points(field->placement()); });
  }

  ModelParts parts_;
  Routes routes_;
};

}  // namespace

std::shared_ptr<Runnable> make_runnable(const ModelParts& parts) {
  return std::make_shared<FieldModel>(parts);
}

}  // namespace meltemi::driver::impl
