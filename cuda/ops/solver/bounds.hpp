// What the gates prove of each variable's size, in every witness that satisfies them.
#pragma once
#include "gates.hpp"

namespace plonkd::solver {

// The value is, modulo r, an integer from `low` to `high`. A variable's are less than r apart.
struct Range {
  Integer low, high;

  Integer span() const { return high - low; }
  bool isWithinR() const { return -Integer::r() < low && high < Integer::r(); }
};

class Bounds {
 public:
  Bounds(Gates& gates, Cancellation cancellation);

  // Equal ranges have the same number, and 0 is that of a variable with no bound.
  u32 numberOf(u32 variable) const { return numbers[variable]; }
  const Range& operator[](u32 variable) const { return ranges[numbers[variable]]; }
  bool isConstant(u32 variable) const { return constants[numbers[variable]]; }
  // Whether a table or a row of its own bounds it, and not only sums.
  bool isDigit(u32 variable) const { return digits[variable]; }

  std::optional<Range> of(const Polynomial& polynomial) const;
  // Whether a polynomial that is 0 modulo r is 0 as an integer too.
  bool isExact(const Polynomial& polynomial) const;
  // With the values of the variables that can have only one.
  Polynomial withConstants(const Polynomial& polynomial) const;

 private:
  struct Outcome {
    u32 numbers[SLOTS];
    bool isDigit;
  };

  std::optional<Range> of(const Term& term) const;
  u32 narrowed(u32 number, const Range& range);
  Outcome infer(u32 row);
  void boundByTables();

  Gates& gates;
  Pool<Range> ranges;
  std::vector<u8> constants;
  std::vector<u32> numbers;
  std::vector<bool> digits;
};

}  // namespace plonkd::solver
