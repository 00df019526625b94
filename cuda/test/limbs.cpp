// Prints field operations on seeded and edge values, computed with the device's limb code and with the host's.
// test/gpu/limbs.test.js checks each line against bigint arithmetic.
#include <cstdio>
#include <cstring>
#include <random>
#include <vector>

#include "math/field.hpp"

using namespace plonkd;

template <class F>
void print(const F& value) {
  Integer256 bits;
  memcpy(&bits, &value, sizeof bits);
  printf(" 0x%016lx%016lx%016lx%016lx", bits.word[3], bits.word[2], bits.word[1], bits.word[0]);
}

template <class F>
void printCases(const char* name) {
  std::mt19937_64 random(1);
  // Limbs of all ones and all zeros, and values just below the modulus, are where carries go wrong.
  auto draw = [&] {
    Integer256 bits;
    for (u64& word : bits.word)
      word = random() % 2 ? random() : random() % 3 ? -(random() % 2) : u64(NONE) << random() % 2 * 32;
    bits.word[3] %= 0x30644e72e131a029;
    if (random() % 4 == 0) bits = {{random() % 3}};
    return random() % 3 ? F::raw(bits) : -F::raw(bits);
  };
  for (int i = 0; i < 3000; i++) {
    const F a[] = {draw(), draw(), draw(), draw()}, b[] = {draw(), draw(), draw(), draw()};
    printf("%s", name);
    for (const F* operands : {a, b}) {
      for (int j = 0; j < 4; j++) print(operands[j]);
    }
    for (const F& result :
         {a[0] + b[0], a[0] - b[0], a[0] * b[0], a[0].squared(), a[0] * b[0].prepared(), a[0].fromMontgomery(),
          F::template dot<2>(a, b), F::template dot<3>(a, b), F::template dot<4>(a, b),
          F::squarePlusProduct(a[0], a[1], b[1])}) {
      print(result);
    }
    printf("\n");
  }
}

int main() {
  printCases<Field<ScalarPrime, Limbs32>>("r 32");
  printCases<Field<CoordinatePrime, Limbs32>>("q 32");
  printCases<Field<ScalarPrime, Limbs64>>("r 64");
  printCases<Field<CoordinatePrime, Limbs64>>("q 64");
}
