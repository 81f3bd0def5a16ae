#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include <meltemi/models/driver/checkpoints/stored_grid.hpp>
#include <meltemi/models/driver/simulation/stored_state.hpp>

namespace meltemi::driver::impl {
namespace {

std::vector<Saved> saved_totals(std::vector<double>& totals, const ModelFacts& facts) {
  std::vector<Saved> items;
  for (std::size_t k = 0; k < facts.totals.size(); ++k)
    items.push_back(Saved::numbers("initial " + facts.totals[k].name, {&totals[k], 1}));
  return items;
}

// What a grid's description leaves open.
struct Heights {
  std::string label;
  std::vector<double> values;
  Portion portion{};

  Saved saved() {
    Saved item = Saved::numbers(label, values);
    item.portion = portion;
    if (portion.layer > 0) item.shape.front().size = portion.layer;
    return item;
  }
};

std::vector<Heights> grid_heights(const Runnable& model) {
  const ModelFacts facts = model.facts();
  std::vector<Heights> heights;
  if (!facts.faces.empty()) heights.push_back({faces_label, facts.faces});
  if (facts.ground.layer > 0) heights.push_back({ground_label, model.ground(), facts.ground});
  return heights;
}

// Two builds may round heights differently, so those are compared as numbers.
void check_grid(const Checkpoint& checkpoint, const Runnable& model) {
  const ModelFacts facts = model.facts();
  const auto without_ground = [](const std::string& text) {
    return text.substr(0, text.find(" ground from "));
  };
  if (without_ground(checkpoint.header().grid) != without_ground(facts.description)) {
    checkpoint.refuse(
        fmt::format("is of another grid; use the settings that it was written with\n"
                    "  checkpoint: {}\n  this run:   {}",
                    checkpoint.header().grid, facts.description));
  }
  for (Heights& kept : grid_heights(model)) {
    const std::vector<double> heights = kept.values;
    checkpoint.restore(kept.saved());
    const std::vector<double>& saved = kept.values;
    const double tolerance =
        (facts.single_precision ? 1e-6 : 1e-9) * (facts.faces.back() - facts.faces.front());
    for (std::size_t k = 0; k < saved.size(); ++k) {
      if (std::abs(saved[k] - heights[k]) <= tolerance) continue;
      checkpoint.refuse(
          fmt::format("is of another grid: height {} of the {} is {:.10g} m there, and {:.10g} m in this run",
                      kept.portion.first + k, kept.label, saved[k], heights[k]));
    }
  }
}

}  // namespace

std::vector<Saved> items_of_checkpoint(Runnable& model, std::vector<double>& first_totals) {
  std::vector<Saved> items = model.saved();
  for (Heights& heights : grid_heights(model))
    items.emplace_back(heights.saved()).get = [values = heights.values] { return values; };
  std::ranges::copy(saved_totals(first_totals, model.facts()), std::back_inserter(items));
  return items;
}

std::vector<std::string> restore_state(const Checkpoint& checkpoint, Runnable& model,
                                       std::vector<double>& first_totals) {
  check_grid(checkpoint, model);
  std::vector<Saved> items = model.saved();
  std::ranges::copy(saved_totals(first_totals, model.facts()), std::back_inserter(items));
  // A refusal must leave the model as it was.
  for (const Saved& item : items) checkpoint.check_fit(item);
  std::vector<std::string> unused = checkpoint.labels();
  std::erase_if(
      unused, [](const auto& label) { return !label.starts_with("state ") && !label.starts_with("held "); });
  for (const Saved& item : items) {
    checkpoint.restore(item);
    std::erase(unused, item.label);
  }
  model.restored();
  return unused;
}

}  // namespace meltemi::driver::impl
