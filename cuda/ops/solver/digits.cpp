// The rule for digits: Σ wᵢ·xᵢ is known, and the bounds keep the lighter terms below each next weight. That covers bits,
// limbs, carries, and a quotient and remainder by a constant.
#include <unordered_set>

#include "planner.hpp"

namespace plonkd::solver {
namespace {

// Each digit at least doubles the weight.
constexpr u32 MOST_DIGITS = 256;
constexpr u32 MOST_ROWS = 1024;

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
    hasGaps |= reach + 1 != weight;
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
  // A ratio near r can mislead, and a second round mends that.
  for (u32 k = 0; k < 2 * terms.size(); k++) {
    u32 i = k % terms.size();
    if (ratio(lightest, i).bits() < 250 && ratio(lightest, i) < ratio(i, lightest)) lightest = i;
  }
  return inverses[lightest];
}

bool haveSameSize(const Fr& a, const Fr& b) { return a == b || a == -b; }

}  // namespace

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

// Adds up rows so as to cancel the variables that only carry a partial sum from one to the next.
bool Planner::trySumOfRows(u32 first) {
  struct Carry {
    u32 variable, row;
    Fr coefficient;
  };
  std::vector<Carry> carries;
  std::unordered_set<u32> visited;
  Polynomial unknown, sum;

  auto isLinear = [&](const Polynomial& polynomial) {
    return std::all_of(polynomial.begin(), polynomial.end(), [&](const Term& term) { return !term.y || isKnown(term); });
  };
  auto addDigit = [&](u32 variable, const Fr& coefficient) {
    if (!bounds.numberOf(variable) || unknown.size() == MOST_DIGITS) return false;
    if (!unknown.empty() && unknown.back().x != variable && haveSameSize(unknown.back().coefficient, coefficient)) return false;
    unknown.add(coefficient, variable);
    return true;
  };
  auto addRow = [&](u32 row, const Polynomial& polynomial) {
    for (const Term& term : polynomial) {
      if (term.isConstant()) {
        sum.add(term.coefficient);
      } else if (isKnown(term)) {
        sum.push_back(term);
      } else if (Slice<u32> rows = gates.rowsOf(term.x); rows.count == 2 && !bounds.isDigit(term.x)) {
        carries.push_back({term.x, rows[rows[0] == row], term.coefficient});
      } else if (!addDigit(term.x, term.coefficient)) {
        return false;
      }
    }
    return visited.insert(row).second && visited.size() <= MOST_ROWS;
  };

  Polynomial polynomial = read(first);
  if (!isLinear(polynomial) || !addRow(first, polynomial)) return false;
  for (u32 i = 0; i < carries.size(); i++) {
    const Carry carry = carries[i];
    auto [factor, rest] = read(carry.row).splitAt(carry.variable);
    bool cancels = factor.size() == 1 && factor.isConstant() && isLinear(rest);
    if (cancels ? !addRow(carry.row, rest * -(carry.coefficient * gates.inverseIn(carry.row, factor.coefficient())))
                : !addDigit(carry.variable, carry.coefficient)) {
      return false;
    }
  }
  if (unknown.empty()) return false;
  effort -= unknown.size();
  sum.insert(sum.end(), unknown.begin(), unknown.end());
  std::optional<Step> step = digitsOf(sum);
  if (step) take(*step);
  return step.has_value();
}

}  // namespace plonkd::solver
