// The functions of witness.h.
#include "include/witness.h"

#include <atomic>

#include "solver/planner.hpp"
#include "threads.hpp"
#include "tracer/trace.hpp"

using namespace plonkd;
using namespace plonkd::witness;

struct plonkd_program : Program {};

namespace {

// Fresh pages take longer to map and pin than to fill, so committing is shared out too.
Paged committed(const u64* description) {
  std::atomic<u64> next{0};
  const u64 count = Paged::pageCount(description);
  onThreads(count / 4, [&] {
    for (u64 i; (i = next++) < count;) Paged::pageOf(description, i)->commit();
  });
  return Paged(description);
}

class PartialWitness {
  static constexpr u64 WORDS = 9;
  const Paged entries;

 public:
  const u64 count;

  explicit PartialWitness(const u64* description) : entries(description), count(entries.bytes / (4 * WORDS)) {}

  u32 variable(u64 entry) const { return entries.at<u32>(WORDS * entry); }

  Fr value(u64 entry) const {
    auto word = [&](u64 i) { return u64(entries.at<u32>(WORDS * entry + 1 + i)); };
    return Fr::raw(
        {{word(0) | word(1) << 32, word(2) | word(3) << 32, word(4) | word(5) << 32, word(6) | word(7) << 32}});
  }
};

using Fault = std::array<u32, 3>;

Fault checkPartial(const Program& program, const PartialWitness& partial, Cancellation cancellation) {
  u32 found = 0;
  for (u32 entry = 0, last = 0; entry < partial.count; entry++) {
    cancellation.check();
    u32 variable = partial.variable(entry);
    if (!variable || variable > program.variables()) return {PLONKD_NO_SUCH_VARIABLE, variable, entry};
    if (variable <= last) return {variable == last ? PLONKD_REPEATED : PLONKD_UNSORTED, variable, entry};
    if (!partial.value(entry).isReduced()) return {PLONKD_NOT_A_SCALAR, variable, entry};
    found += found < program.given.count && program.given[found] == variable;
    last = variable;
  }
  return found < program.given.count ? Fault{PLONKD_MISSING, program.given[found]} : Fault{};
}

}  // namespace

plonkd_program* plonkd_program_create(void) { return new plonkd_program; }

void plonkd_program_destroy(plonkd_program* program) { delete program; }

int plonkd_program_plan(plonkd_program* program, uint64_t rows, uint64_t inputs, uint64_t variables, uint64_t width,
                        const uint32_t* columns, const uint32_t* table_starts, uint64_t tables,
                        const uint64_t* sections, uint64_t* effort, const uint8_t* cancelled, char* text) {
  auto next = [&] { return Paged(std::exchange(sections, Paged::after(sections))); };
  auto plan = [&] {
    solver::Circuit circuit{u32(rows), u32(inputs), u32(variables), u32(width), columns, {table_starts, tables + 1},
                            next(),    next(),      next(),         next(),     next(),  next()};
    Steps steps = solver::planSteps(circuit, {cancelled}, *effort);
    program->pack(std::move(steps).schedule(variables, {cancelled}));
  };
  return attempt(plan).report(text);
}

int plonkd_program_derive(plonkd_program* program, uint64_t known, const uint32_t* ends, uint64_t added,
                          const uint32_t* terms, uint64_t term_count, plonkd_scalars coefficients,
                          uint64_t coefficient_count, const uint8_t* cancelled, char* text) {
  auto translate = [&] {
    require(known + added < FAR, "a derivation has too many variables");
    std::vector<Fr> factors(coefficient_count);
    if (coefficient_count) memcpy(factors.data(), coefficients, coefficient_count * sizeof(Fr));
    for (Fr& factor : factors) factor = factor.toMontgomery();
    Steps steps;
    for (u64 k = 0, term = 0; k < added; k++) {
      require(ends[k] >= term && ends[k] <= term_count, "a derived variable's terms are out of range");
      Cancellation{cancelled}.check();
      Polynomial value;
      for (; term < ends[k]; term++) {
        u32 coefficient = terms[3 * term], x = terms[3 * term + 1], y = terms[3 * term + 2];
        require(coefficient < coefficient_count && x <= known + k && y <= known + k,
                "a derived variable names a coefficient or a variable that it cannot have");
        value.add(factors[coefficient], x, y);
      }
      steps.add(steps.sum(known + k + 1, value));
    }
    program->pack(std::move(steps).schedule(known + added, {cancelled}));
  };
  return attempt(translate).report(text);
}

int plonkd_program_trace(plonkd_program* program, const uint8_t* module, uint64_t bytes, const uint32_t* calls,
                         uint64_t call_count, const uint64_t* limits, const uint8_t* cancelled, char* text) {
  auto trace = [&] {
    tracer::Limits chosen;
    memcpy(&chosen, limits, sizeof chosen);
    program->pack(tracer::trace({module, bytes}, {calls, call_count}, chosen, {cancelled}));
  };
  return attempt(trace).report(text);
}

int plonkd_program_append(plonkd_program* program, const uint8_t* bytes, uint64_t count, uint64_t expected, char* text) {
  // A damaged length may be too large to reserve, and is reported once the bytes have ended.
  attempt([&] { program->bytes.reserve(expected); });
  return attempt([&] { program->bytes.insert(program->bytes.end(), bytes, bytes + count); }).report(text);
}

int plonkd_program_open(plonkd_program* program, char* text) {
  return attempt([&] { program->open(); }).report(text);
}

void plonkd_program_describe(plonkd_program* program, uint64_t facts[7]) {
  const u64 all[] = {program->variables(),
                     program->footprint(),
                     reinterpret_cast<u64>(program->bytes.data()),
                     program->bytes.size(),
                     reinterpret_cast<u64>(program->given.data),
                     program->given.count,
                     program->facts[0].cost};
  std::copy(std::begin(all), std::end(all), facts);
}

void plonkd_program_describe_trace(plonkd_program* program, uint64_t facts[7]) {
  const u64 wires = program->isTraced() ? program->traces[0].wires : 0;
  const u64 all[] = {wires,
                     program->variables() + 1 - wires,
                     program->inputVariables.count,
                     reinterpret_cast<u64>(program->calledFunctions.data),
                     program->calledFunctions.count * sizeof(u32),
                     reinterpret_cast<u64>(program->templateNames.data),
                     program->templateNames.count};
  std::copy(std::begin(all), std::end(all), facts);
}

int plonkd_program_generate(plonkd_program* program, plonkd_scalars inputs, uint64_t count, const uint64_t* wires,
                            const uint64_t* temporaries, uint32_t outcome[3], const uint8_t* cancelled, char* text) {
  auto generate = [&] {
    require(program->isTraced() && count == program->inputVariables.count, "the inputs do not fit the program");
    Site site = program->generate(inputs, committed(wires), committed(temporaries), {cancelled});
    outcome[0] = site.kind, outcome[1] = site.subject, outcome[2] = site.line;
  };
  return attempt(generate).report(text);
}

int plonkd_program_run(plonkd_program* program, const uint64_t* values, const uint8_t* cancelled, char* text) {
  return attempt([&] { program->run(committed(values), {cancelled}); }).report(text);
}

int plonkd_program_check(plonkd_program* program, const uint64_t* partial, uint32_t fault[3], const uint8_t* cancelled,
                         char* text) {
  auto check = [&] {
    Fault found = checkPartial(*program, PartialWitness(partial), {cancelled});
    std::copy(found.begin(), found.end(), fault);
  };
  return attempt(check).report(text);
}

int plonkd_program_solve(plonkd_program* program, const uint64_t* partial, const uint64_t* values, uint64_t inputs,
                         uint32_t fault[3], const uint8_t* cancelled, char* text) {
  auto solve = [&] {
    PartialWitness sent(partial);
    Paged witness = committed(values);
    require(witness.bytes == program->variables() * sizeof(Fr) && inputs <= program->variables(),
            "the witness has the wrong size for the plan");
    for (u64 entry = 0, found = 0; entry < sent.count && found < program->given.count; entry++) {
      if (sent.variable(entry) == program->given[found])
        witness.at<Fr>(program->given[found++] - 1) = sent.value(entry);
    }
    program->run(witness, {cancelled});
    for (u32 entry = 0; entry < sent.count && sent.variable(entry) - 1 < inputs; entry++) {
      if (witness.at<Fr>(sent.variable(entry) - 1) == sent.value(entry)) continue;
      fault[0] = PLONKD_INPUT_DIFFERS, fault[1] = sent.variable(entry), fault[2] = entry;
      return;
    }
  };
  return attempt(solve).report(text);
}
