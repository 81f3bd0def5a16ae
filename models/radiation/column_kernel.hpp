#pragma once

#include <meltemi/models/radiation/cloud_optics.hpp>
#include <meltemi/models/radiation/gas_optics.hpp>
#include <meltemi/models/radiation/two_stream.hpp>

// One column's radiation. A GPU gives each term a thread, and a CPU each SIMD lane a term.
namespace meltemi::radiation::impl {

/// Neighbouring terms of one band, as many as a thread takes at once.
struct Group {
  int band, first_term;
};

/// A Spectrum on the device.
template <class Real>
struct SpectrumView {
  const Band<Real>* bands;
  const Minor<Real>* minors;
  const Real *tables, *solar_shares;
  const Group* groups;
  int group_count, terms;
};

/// Scratch with a number for each face and term.
template <class Real>
struct Sheet {
  using Terms = meltemi::impl::NativeLanes<Real>;
  static constexpr int width = meltemi::impl::width_of<Terms>;
  Real* data;
  int pitch;

  MELTEMI_INLINE Terms operator()(int k, int term) const {
    return meltemi::impl::load_lanes<Terms>(data + (k * pitch + term));
  }
  MELTEMI_INLINE void set(int k, int term, const Terms& value) const {
    meltemi::impl::store_lanes(data + (k * pitch + term), value, width);
  }
  [[nodiscard]] MELTEMI_INLINE Real sum(int k, int terms) const {
    Terms lanes(0);
    for (int term = 0; term < terms; term += width) lanes = lanes + (*this)(k, term);
    Real total = 0;
    for (int lane = 0; lane < width; ++lane) total += meltemi::impl::lane_of(lanes, lane);
    return total;
  }
};

template <class Real, Light Kind>
struct ColumnKernel {
  using Terms = typename Sheet<Real>::Terms;
  static constexpr int width = Sheet<Real>::width;
  static constexpr bool is_sunlight = Kind == Light::shortwave;
  static constexpr int sheet_count = 5;

  // Three stages use the same five sheets, each replacing a value once it has read it.
  struct Optics {
    Sheet<Real> depth, albedo, asymmetry, emission, ground_emission;
  };
  /// Of all that lies beneath a face; and what the layer above does to the downward flux.
  struct Beneath {
    Sheet<Real> albedo, sent_up, passed, added, beam;
  };
  struct Results {
    Sheet<Real> up, down, absorbed, unused, direct;
  };

  SpectrumView<Real> spectrum;
  Profiles<Real> profiles;
  ColumnArray<Real> boundaries;
  ColumnArray<Real> up, down, direct, absorbed;  ///< Any may be empty. Sunlight adds to the last.
  std::uint32_t seed;

  [[nodiscard]] MELTEMI_INLINE int layer_count() const { return profiles.cells + profiles.extra_layers; }
  /// A group at the end of a band spills over into the next, which a thread comes to later.
  [[nodiscard]] MELTEMI_INLINE int pitch() const { return spectrum.terms + (width > 1 ? row_length : 0); }
  [[nodiscard]] MELTEMI_INLINE int sheet_size() const { return (layer_count() + 1) * pitch(); }
  [[nodiscard]] std::size_t scratch_bytes() const {
    return sizeof(Real) * sheet_count * sheet_size() + sizeof(LayerState<Real>) * layer_count();
  }

  MELTEMI_INLINE void operator()(const meltemi::impl::ColumnTeam<Real>& team) const {
    const auto ends = boundaries.template get<Boundaries<Real>>(team.site, 0);
    const bool is_lit = !is_sunlight || (ends.cos_zenith > 0 && ends.irradiance > 0);
    auto* const layers = reinterpret_cast<LayerState<Real>*>(team.scratch() + sheet_count * sheet_size());
    const auto results = sheets<Results>(team);
    if (is_lit) {
      team.for_each(layer_count(), [&](int k) { profiles.find(layers[k], team.site, k); });
      team.for_each(spectrum.group_count, [&](int group) {
        find_optics(sheets<Optics>(team), layers, ends, spectrum.groups[group]);
      });
      team.for_each(spectrum.terms / width, [&](int pack) {
        add_upwards(sheets<Beneath>(team), sheets<Optics>(team), layers, ends, pack * width);
        add_downwards(results, sheets<Beneath>(team), ends, pack * width);
      });
    }
    team.for_each(profiles.cells + 1, [&](int k) {
      const auto total = [&](const Sheet<Real>& sheet) {
        return is_lit ? sheet.sum(k, spectrum.terms) : Real(0);
      };
      if (!up.empty()) up(team.site, k) = total(results.up);
      if (!down.empty()) down(team.site, k) = total(results.down);
      if (!direct.empty()) direct(team.site, k) = total(results.direct);
      if (!absorbed.empty() && k < profiles.cells)
        absorbed(team.site, k) = total(results.absorbed) + (is_sunlight ? absorbed(team.site, k) : Real(0));
    });
  }

  template <class Stage>
  MELTEMI_INLINE Stage sheets(const meltemi::impl::ColumnTeam<Real>& team) const {
    const auto sheet = [&](int index) { return Sheet<Real>{team.scratch() + index * sheet_size(), pitch()}; };
    return {sheet(0), sheet(1), sheet(2), sheet(3), sheet(4)};
  }

  /// A clear layer has no asymmetry, and in the longwave no albedo either; those are not set.
  MELTEMI_INLINE void find_optics(const Optics& optics, const LayerState<Real>* layers,
                                  const Boundaries<Real>& ends, const Group& group) const {
    const Band<Real>& band = spectrum.bands[group.band];
    const int term = group.first_term;
    const auto of_column = static_cast<std::uint32_t>(static_cast<int>(ends.seed));
    Overlap<Real, Terms> overlap(scrambled(seed + scrambled(2 * of_column + (is_sunlight ? 1 : 0))), term);
    Real fraction_above = 0;
    Terms share_above(0);
    for (int k = layer_count() - 1; k >= 0; --k) {
      const LayerState<Real>& layer = layers[k];
      const GasOptics<Real, Terms> gas(layer, band, spectrum.tables + (term - band.first_term));
      Terms scattering(0);
      if constexpr (is_sunlight) scattering = gas.scattering();
      Terms depth = at_least(gas.absorption(spectrum.minors), Real(1e-20)) + scattering;
      if (layer.cloud_fraction > 0) {
        const Depths<Real> cloud = cloud_depths<Kind>(layer, band);
        const Terms is_cloudy =
            where(overlap.descend(k, layer.cloud_fraction, fraction_above), Terms(1), Terms(0));
        depth = depth + cloud.extinction * is_cloudy;
        scattering = scattering + cloud.scattering * is_cloudy;
        optics.asymmetry.set(k, term,
                             cloud.forward * is_cloudy * reciprocal(at_least(scattering, Real(1e-20))));
      }
      fraction_above = layer.cloud_fraction;
      optics.depth.set(k, term, depth);
      if (is_sunlight || layer.cloud_fraction > 0)
        optics.albedo.set(k, term, at_most(scattering * reciprocal(depth), Real(1)));
      if constexpr (!is_sunlight) {
        const Terms share = gas.planck_share();
        const Terms on_face = k == layer_count() - 1 ? share : sqrt(at_least(share * share_above, Real(0)));
        optics.emission.set(k + 1, term, planck(band, layer.planck_above) * on_face);
        share_above = share;
      }
    }
    if constexpr (!is_sunlight) {
      const Cell<Real> ground = cell_on(profiles.axes.planck, planck_nodes, ends.ground_temperature);
      optics.emission.set(0, term, planck(band, layers[0].planck_below) * share_above);
      optics.ground_emission.set(0, term, at_least(planck(band, ground), Real(0)) * share_above);
    }
  }

  /// The adding method. In sunlight, what is sent up or added counts per unit of the beam.
  MELTEMI_INLINE void add_upwards(const Beneath& beneath, const Optics& optics,
                                  const LayerState<Real>* layers, const Boundaries<Real>& ends,
                                  int term) const {
    Terms albedo(is_sunlight ? ends.diffuse_albedo : 1 - ends.emissivity);
    Terms sent_up =
        is_sunlight ? Terms(ends.direct_albedo) : ends.emissivity * optics.ground_emission(0, term);
    Terms emission_below = is_sunlight ? Terms(0) : optics.emission(0, term);
    for (int k = 0; k < layer_count(); ++k) {
      const bool is_clear = !(layers[k].cloud_fraction > 0);
      const Terms depth = optics.depth(k, term);
      LayerResponse<Terms> layer;
      if constexpr (is_sunlight) {
        layer = shortwave_response(depth, optics.albedo(k, term),
                                   is_clear ? Terms(0) : optics.asymmetry(k, term), ends.cos_zenith);
        beneath.beam.set(k, term, layer.beam);
      } else {
        const Terms emission_above = optics.emission(k + 1, term);
        layer = is_clear ? longwave_response<Real>(depth, emission_below, emission_above)
                         : longwave_response<Real>(depth, optics.albedo(k, term), optics.asymmetry(k, term),
                                                   emission_below, emission_above);
        emission_below = emission_above;
      }
      const Terms echoes =
          !is_sunlight && is_clear ? Terms(1) : reciprocal(Real(1) - layer.reflection * albedo);
      const Terms passed = layer.transmission * echoes;
      const Terms from_beneath = sent_up * layer.beam;
      beneath.albedo.set(k, term, albedo);
      beneath.sent_up.set(k, term, sent_up);
      beneath.passed.set(k, term, passed);
      beneath.added.set(k, term, echoes * (layer.reflection * from_beneath + layer.sent_down));
      sent_up = layer.sent_up + passed * (from_beneath + albedo * layer.sent_down);
      albedo = layer.reflection + passed * layer.transmission * albedo;
    }
    beneath.sent_up.set(layer_count(), term, sent_up);
  }

  MELTEMI_INLINE void add_downwards(const Results& results, const Beneath& beneath,
                                    const Boundaries<Real>& ends, int term) const {
    Terms beam(1), diffuse(0);
    if constexpr (is_sunlight)
      beam =
          ends.irradiance * ends.cos_zenith * meltemi::impl::load_lanes<Terms>(spectrum.solar_shares + term);
    const auto store = [&](int k, const Terms& upward) {
      const Terms downward = is_sunlight ? diffuse + beam : diffuse;
      results.up.set(k, term, upward);
      results.down.set(k, term, downward);
      if constexpr (is_sunlight) results.direct.set(k, term, beam);
      return downward - upward;
    };
    Terms net_above = store(layer_count(), beneath.sent_up(layer_count(), term) * beam);
    for (int k = layer_count() - 1; k >= 0; --k) {
      diffuse = beneath.passed(k, term) * diffuse + beneath.added(k, term) * beam;
      if constexpr (is_sunlight) beam = beam * beneath.beam(k, term);
      const Terms net = store(k, beneath.albedo(k, term) * diffuse + beneath.sent_up(k, term) * beam);
      results.absorbed.set(k, term, net_above - net);
      net_above = net;
    }
  }
};

}  // namespace meltemi::radiation::impl
