// The rule for digits: Σ wᵢ·xᵢ is known, and the bounds keep the lighter terms below each next weight. That covers
// bits, limbs, carries, and a quotient and remainder by a constant.
#include "planner.hpp"

namespace plonkd::solver {
namespace {

// A wider ratio of two weights may be a fraction that only looks like an integer.
constexpr u32 RATIO_BITS = 220;

struct Place {
  u32 variable;
  Integer weight;
  // It counts down from its upper bound, which makes the weight positive.
  bool isNegated;
};

// The places, lightest first, if the terms times `scale` are digits.
std::optional<std::vector<Place>> placesOf(const std::vector<Term>& terms, const Fr& scale, const Bounds& bounds) {
  std::vector<Place> places;
  for (const Term& term : terms) {
    // 2^253 is nearer to r than to 0, and still the weight of a scalar's top bit.
    Fr weight = (term.coefficient * scale).fromMontgomery();
    bool isNegated = Integer(-weight).bits() <= 252;
    places.push_back({term.x, Integer(isNegated ? -weight : weight), isNegated});
  }
  std::sort(places.begin(), places.end(), [](const Place& a, const Place& b) { return a.weight < b.weight; });

  Integer reach = 0;
  bool hasGaps = false;
  u32 negated = 0;
  for (const auto& [variable, weight, isNegated] : places) {
    if (reach >= weight) return {};
    hasGaps |= reach + 1 != weight || bounds[variable].isSparse();
    negated += isNegated;
    Integer span = bounds[variable].span();
    reach = weight.bits() + span.bits() > 256 ? Integer::r() : reach + weight * span;
  }
  // A sum that can pass r has several readings. The least is sure to be one of them only if every integer has digits,
  // and it is the integer's own only if they count upwards.
  if (reach >= Integer::r() && (hasGaps || 2 * negated > places.size())) return {};
  return places;
}

// The inverse of the weight that the others are multiples of, in a row that was multiplied by any scalar.
Fr commonScale(const std::vector<Term>& terms) {
  std::vector<Fr> inverses;
  for (const Term& term : terms) inverses.push_back(term.coefficient);
  invertAll(inverses.data(), inverses.size());
  auto ratio = [&](u32 i, u32 j) { return signedValue(terms[i].coefficient * inverses[j]).magnitude(); };
  u32 lightest = 0;
  // A ratio near r could be either way round, so a second round takes it in two steps.
  for (u32 k = 0; k < 2 * terms.size(); k++) {
    u32 i = k % terms.size();
    if (ratio(lightest, i).bits() <= RATIO_BITS && ratio(lightest, i) < ratio(i, lightest)) lightest = i;
  }
  return inverses[lightest];
}

}  // namespace

// Whether one weight is a multiple of the other, and the lighter term can reach it.
bool Planner::overlap(const Term& a, const Term& b) const {
  Fr inverses[] = {a.coefficient, b.coefficient};
  invertAll(inverses, 2);
  auto fits = [&](u32 variable, const Fr& ratio) {
    return bounds[variable].span() < signedValue(ratio).magnitude() && signedValue(ratio).bits() <= RATIO_BITS;
  };
  Fr up = b.coefficient * inverses[0], down = a.coefficient * inverses[1];
  bool isPlain = signedValue(up).bits() <= RATIO_BITS || signedValue(down).bits() <= RATIO_BITS;
  return isPlain && !fits(a.x, up) && !fits(b.x, down);
}

// Every unknown is linear, and has bounds.
std::optional<Step> Planner::digitsOf(const Polynomial& polynomial) {
  std::vector<Term> unknown;
  Polynomial rest;
  for (const Term& term : polynomial) (isKnown(term) ? rest : unknown).push_back(term);
  for (u32 i = 1; i < unknown.size(); i++) {
    if (haveSameSize(unknown[i - 1].coefficient, unknown[i].coefficient)) return {};
  }

  Fr scale = Fr::one();
  std::optional<std::vector<Place>> places;
  for (u32 attempt = 0; !places; attempt++) {
    if (attempt == 4) return {};
    scale = attempt == 2 ? commonScale(unknown) : -scale;
    places = placesOf(unknown, scale, bounds);
  }
  // Either sign may do, and that with fewer negated digits is quicker to run.
  if (places->back().isNegated) {
    if (auto opposite = placesOf(unknown, -scale, bounds)) places = opposite, scale = -scale;
  }

  Polynomial value = rest * -scale;
  std::vector<u32> outputs;
  std::vector<Digit> digits;
  for (auto place = places->rbegin(); place != places->rend(); ++place) {
    const auto& [variable, weight, isNegated] = *place;
    Integer base = isNegated ? bounds[variable].high : bounds[variable].low;
    value.add(coefficientOf(isNegated ? base : -base) * coefficientOf(weight));
    u32 shift = weight.bits() - 1;
    outputs.push_back(variable);
    digits.push_back({weight.scalar(), base.scalar(), weight == Integer::powerOfTwo(shift) ? shift : NONE, isNegated});
  }
  return steps.digits(std::move(outputs), digits, value);
}

}  // namespace plonkd::solver
