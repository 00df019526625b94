// Prints the CPU quota under each root that is given. test/gpu/cores.test.js lays the roots out.
#include "runtime/cores.cpp"

int main(int count, char** roots) {
  for (int i = 1; i < count; i++) printf("%u\n", plonkd::coreQuota(roots[i]));
}
